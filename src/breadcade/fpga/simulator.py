"""The compiled logic, wired to the models of an ST7789 and an ADXL345."""

import ctypes
import weakref

import numpy as np
from numpy.typing import NDArray

from breadcade.fpga import library
from breadcade.fpga.board import FpgaBoard
from breadcade.fpga.i2c import I2CTarget
from breadcade.fpga.logic.game import first_noise
from breadcade.fpga.logic.timebase import CYCLES_PER_TICK, TICK_HZ
from breadcade.sim.parts.base import Image
from breadcade.sim.parts.tft import ST7789
from breadcade.sim.parts.tilt import ADXL345

BATCH = 1 << 16  # cycles
SERIALISER_START = 8
DATA_EVENT, RESET_EVENT = 0x100, 0x200
HDMI_SWITCH, TILT_SWITCH = 1, 2


class Wires(ctypes.Structure):
    """As in bench.cc."""

    _fields_ = [
        *((name, ctypes.c_uint32) for name in "scale seed keys contacts switches sensor".split()),
        *((name, ctypes.c_uint32) for name in "i2c segments backlight hdmi".split()),
        *((name, ctypes.c_uint32) for name in "spi_count rises period".split()),
        *((name, ctypes.c_void_p) for name in "spi frame pairs".split()),
    ]


class Simulator:
    """Set `wires.keys`, `.contacts` and `.switches`, then `run`.

    `wires.scale` is the number of clock cycles that the logic takes for 2.5 microseconds: 63 in a
    real chip. With fewer, its timers run as usual while the displays are drawn more slowly.
    """

    def __init__(self, board: FpgaBoard, seed: int = 0, serialiser: bool = False) -> None:
        settings = board.settings
        self.panel = ST7789(320, 240, 270 if settings["lcd.flip"] else 90, settings["lcd.invert"])
        self.sensor = ADXL345(0x53)
        self.now = 0.0  # microseconds, by the logic's timers
        self.spi_bytes = 0
        self._port = I2CTarget(self.sensor)
        self._spi = np.zeros(BATCH, np.uint32)
        self._frame = np.zeros((480, 640, 4), np.uint8)
        self.wires = Wires(scale=CYCLES_PER_TICK, seed=first_noise(seed), i2c=3)
        self.wires.spi, self.wires.frame = self._spi.ctypes.data, self._frame.ctypes.data

        self._library = code = ctypes.CDLL(str(library.compiled(board, serialiser)))
        code.create.restype = ctypes.c_void_p
        self._model = ctypes.c_void_p(code.create())
        weakref.finalize(self, code.destroy, self._model)

    def run(self, ms: float) -> None:
        cycles = round(ms * TICK_HZ / 1000 * self.wires.scale)
        for done in range(0, cycles, BATCH):
            self._run(min(BATCH, cycles - done))

    def record_hdmi(self, cycles: int) -> NDArray[np.uint8]:
        """The eight HDMI pins in each bit time, the first pin lowest. Needs the `serialiser`.

        That is slow to simulate, so it is clocked only here, and its first words are left out.
        """
        cycles += SERIALISER_START
        pins = np.zeros(10 * cycles, np.uint8)
        for done in range(0, cycles, BATCH):
            self.wires.pairs = pins[10 * done :].ctypes.data
            self._run(min(BATCH, cycles - done))
        self.wires.pairs = None
        return pins[10 * SERIALISER_START :]

    def monitor(self) -> Image:
        """The last whole frame that went to the TMDS encoders."""
        return self._frame[:, :, 2::-1].copy()

    def _run(self, cycles: int) -> None:
        wires, port = self.wires, self._port
        cycle_us = 1e6 / TICK_HZ / wires.scale
        pointer = ctypes.byref(wires)
        done = wires.spi_count = 0
        while done < cycles:
            done = self._library.run(self._model, pointer, done, cycles)
            port.see(wires.i2c & 1, wires.i2c >> 1, self.now + done * cycle_us)
            wires.sensor = port.pulling
        if wires.spi_count:
            self._feed_panel(self._spi[: wires.spi_count].reshape(-1, 2), cycle_us)
        self.now += cycles * cycle_us
        self.panel.backlight_line(wires.backlight, self.now)

    def _feed_panel(self, events: NDArray[np.uint32], cycle_us: float) -> None:
        """Pass on each run of data bytes whole, and anything else alone."""
        data = events[:, 1] >> 8 == DATA_EVENT >> 8
        for part in np.split(events, np.flatnonzero(~(data[1:] & data[:-1])) + 1):
            cycle, event = map(int, part[0])
            now = self.now + cycle * cycle_us
            if event & RESET_EVENT:
                self.panel.reset_line(event & 1, now)
            else:
                self.spi_bytes += len(part)
                self.panel.receive(event >> 8, part[:, 1].astype(np.uint8).tobytes(), now)
