"""The simulated board as something to play."""

import math

from breadcade.engine.pad import Button
from breadcade.fpga.board import FpgaBoard
from breadcade.fpga.font import SEVEN_SEGMENTS
from breadcade.fpga.logic.timebase import CLOCK_HZ, TICK_HZ
from breadcade.fpga.simulator import HDMI_SWITCH, TILT_SWITCH, Simulator
from breadcade.sim.parts.base import Image

KEYS = (Button.RIGHT, Button.DOWN, Button.LEFT, Button.UP)
KEYPAD = {Button.UP: 2, Button.DOWN: 10, Button.LEFT: 5, Button.RIGHT: 7}
LEAN_G = math.sin(math.radians(35))

# Cycles a tick, in place of 63, so that a PC keeps up: 2.4 million cycles a second are plenty for
# the LCD's changed cells, and 6.4 million give 15 frames a second on HDMI.
CELL_SCALE = 6
FRAME_SCALE = 16
WAKE_LIMIT_MS = 3000
SPI_BYTE_US = 16 * 1e6 / CLOCK_HZ


class Machine:
    """Directions work the keypad or tip the sensor. A and B flip the two switches."""

    fps = 30
    help = "arrows steer   Z: LCD or HDMI   X: keypad or tilt"

    def __init__(self, board: FpgaBoard, seed: int) -> None:
        self.settings = board.settings
        self.simulator = Simulator(board, seed)
        self.frames = 0
        self.tone = 0
        self._buttons = 0
        self.sent_bytes = 0  # to the LCD in the last frame
        self._wait_for_picture()

    def step(self, buttons: int) -> None:
        wires = self.simulator.wires
        pressed, self._buttons = buttons & ~self._buttons, buttons
        if pressed & Button.B:
            wires.switches ^= TILT_SWITCH
        if pressed & Button.A:
            wires.switches ^= HDMI_SWITCH
        whole_frames = wires.switches & HDMI_SWITCH or not self.simulator.panel.on
        wires.scale = FRAME_SCALE if whole_frames else CELL_SCALE
        wires.contacts = sum(1 << key - 1 for button, key in KEYPAD.items() if buttons & button)
        self._lean(*(bool(buttons & key) for key in KEYS))

        rises, sent = wires.rises, self.simulator.spi_bytes
        self.simulator.run(1000 / self.fps)
        self.sent_bytes = self.simulator.spi_bytes - sent
        sounding = wires.rises - rises >= 2
        self.tone = round(TICK_HZ * wires.scale / wires.period) if sounding else 0
        self.frames += 1

    def image(self) -> Image:
        simulator = self.simulator
        return simulator.monitor() if simulator.wires.hdmi else simulator.panel.glass()

    @property
    def sent_us(self) -> float:
        """How long the real bus would take over `sent_bytes`."""
        return self.sent_bytes * SPI_BYTE_US

    @property
    def faults(self) -> list[str]:
        return self.simulator.panel.faults + self.simulator.sensor.faults

    @property
    def digits(self) -> str:
        """What the seven-segment display reads."""
        return "".join(
            str(SEVEN_SEGMENTS.index(lit & 0x7F)) + "." * (lit >> 7)
            for lit in self.simulator.wires.segments.to_bytes(2, "little")
            if lit
        )

    @property
    def caption(self) -> str:
        switches = self.simulator.wires.switches
        display = "HDMI" if switches & HDMI_SWITCH else "LCD"
        return f"{display}, {'tilt' if switches & TILT_SWITCH else 'keypad'} {self.digits}".strip()

    def _lean(self, right: bool, down: bool, left: bool, up: bool) -> None:
        g = {
            axis[1]: LEAN_G * (-lean if axis[0] == "-" else lean)
            for axis, lean in (
                (self.settings["tilt.right"], right - left),
                (self.settings["tilt.down"], down - up),
            )
        }
        self.simulator.sensor.g = (g["x"], g["y"], math.sqrt(1 - g["x"] ** 2 - g["y"] ** 2))

    def _wait_for_picture(self) -> None:
        """Play begins once the LCD has started."""
        self.simulator.wires.scale = FRAME_SCALE
        while not self.simulator.panel.on and self.simulator.now < 1000 * WAKE_LIMIT_MS:
            self.simulator.run(20)
