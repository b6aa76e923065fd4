"""A board on the bench: its real drivers, wired to a model of each of its parts."""

from dataclasses import replace
from functools import partial
from typing import Any

from breadcade.boards import Board, Part
from breadcade.drivers.buzzer import Buzzer as BuzzerDriver
from breadcade.engine.hardware import Hardware
from breadcade.sim import bulk, parts
from breadcade.sim.canvas import Canvas, Keyboard
from breadcade.sim.chip import PROFILES, Profile, SimChip
from breadcade.sim.clock import Clock
from breadcade.sim.parts.base import Control, Controls, I2CPart, Panel, Region, SPIPart, Strict
from breadcade.sim.parts.buttons import Buttons
from breadcade.sim.parts.buzzer import Buzzer
from breadcade.sim.wires import Wires

# CPython pays by the call and not by the pixel. On SPI the bytes come out the same.
DESKTOP_BAND_PIXELS = 32768


class Bench:
    """Give `hardware` to the engine, work the inputs, and look at `panel`."""

    def __init__(self, board: Board) -> None:
        bulk.install()
        self.board = board
        self.clock = Clock()
        self.wires = Wires(self.clock)
        profile = PROFILES.get((board.chip, board.runtime), Profile())
        self.chip = SimChip(self.wires, profile)
        self.models: dict[str, Any] = {}  # by the table's name in the board file
        self.hardware = self._wire_up() if board.parts else self._canvas()
        self.panel: Panel = self.models["display"]
        self.buzzer: Buzzer = self.models.get("buzzer") or Buzzer()
        self.inputs: dict[str, Any] = {
            table: model for table, model in self.models.items() if isinstance(model, Controls)
        }
        self.controls = _share_keys(self.inputs)
        self._by_button = {c.pad_button: c for c in reversed(self.controls) if c.pad_button}
        self.buttons = sum(self._by_button)  # the pad buttons that this board can give
        self._held = 0

    # What came out.

    @property
    def bus_bytes(self) -> int:
        """Bytes on the display's bus since power-on, I2C addresses included."""
        return self.panel.bus_bytes

    @property
    def bus_us(self) -> float:
        return self.panel.bus_us

    @property
    def tone(self) -> int:
        return self.buzzer.hertz

    @property
    def faults(self) -> list[str]:
        """Every rule of a datasheet that has been broken."""
        strict: list[Strict] = [*self.models.values(), self.wires, self.chip.store]
        return [*model.faults for model in strict]

    def take_regions(self) -> list[Region]:
        """What was written since the last call, as (x, y, width, height) in `panel.picture`."""
        regions = [self.panel.place(region) for region in self.panel.regions]
        self.panel.regions.clear()
        return regions

    def take_tones(self) -> list[tuple[float, int]]:
        """(time, hertz) of each change of pitch since the last call."""
        tones = list(self.buzzer.changes)
        self.buzzer.changes.clear()
        return tones

    # What goes in.

    def hold(self, buttons: int) -> None:
        """Hold just these pad buttons, each on the first part that has it."""
        for down in (False, True):
            for button, control in self._by_button.items():
                if (buttons ^ self._held) & button and bool(buttons & button) == down:
                    control.work(down)
        self._held = buttons

    def turn(self, detents: int) -> None:
        """Turn the knob, if there is one. Each detent takes a few milliseconds."""
        if "encoder" in self.inputs:
            self.inputs["encoder"].turn(detents)

    def lean(self, x: float, y: float) -> None:
        """Lean the stick, or else the tilt sensor: -1 to 1, right and down being positive."""
        if model := self.inputs.get("joystick") or self.inputs.get("tilt"):
            model.lean(x, y)

    def unplug(self, table: str) -> None:
        self.models[table].connected = False

    def plug(self, table: str) -> None:
        """Plug a part on a bus back in. It has been without power."""
        self.models[table].connected = True
        self.models[table].power_on(self.clock.now)

    def _wire_up(self) -> Hardware:
        if self.board.switches:
            self.models["buttons"] = Buttons(self.wires, self.board.switches)
        for table, part in self.board.parts.items():
            if part.kind.model:
                self.models[table] = parts.model(part, self.wires)
                self._attach(part, self.models[table])
        width, _ = self.board.size
        if self.board.display.bus == "spi" and self.chip.band_pixels >= max(width, 1024):
            self.chip.band_pixels = DESKTOP_BAND_PIXELS
        return self.board.connect(self.chip)

    def _attach(self, part: Part, model: Any) -> None:
        if isinstance(model, SPIPart) and part.bus == "spi":
            self.chip.spi_parts[part.bus_arguments()[:4]] = model
            for key, line in (("reset", model.reset_line), ("backlight", model.backlight_line)):
                if key in part.pins:
                    self.wires.watch(part.pins[key], partial(self._line, model, line))
        elif isinstance(model, I2CPart):
            self.chip.i2c_parts.setdefault(part.bus_arguments()[:2], []).append(model)
        elif isinstance(model, Buzzer):
            self.chip.tone_parts[part.pins["pin"]] = model.sound

    def _line(self, model: SPIPart, line: Any, level: int) -> None:
        if model.connected:
            line(level, self.clock.now)

    def _canvas(self) -> Hardware:
        canvas, keyboard, buzzer = Canvas(*self.board.size), Keyboard(), Buzzer()
        self.models = {"display": canvas, "buttons": keyboard, "buzzer": buzzer}
        self.chip.band_pixels = DESKTOP_BAND_PIXELS
        self.chip.tone_parts[0] = buzzer.sound
        return Hardware(self.chip, canvas, [keyboard], BuzzerDriver(self.chip, 0))


def _share_keys(inputs: dict[str, Controls]) -> list[Control]:
    """Every part's controls. Each gets the first of its keys that is still free."""
    controls = []
    taken: set[str] = set()
    for table, model in inputs.items():
        for control in model.controls:
            keys = tuple(key for key in control.keys if key not in taken)[:1]
            taken.update(keys)
            controls.append(replace(control, name=f"{table}.{control.name}", keys=keys))
    return controls
