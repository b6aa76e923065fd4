"""A checked board, and the portable module that connects its drivers."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from breadcade.boards.kinds import Kind
from breadcade.boards.values import BUTTONS
from breadcade.chips.base import NO_PIN, Chip
from breadcade.engine.hardware import Hardware

BUS_ARGUMENTS = {
    "": (),
    "i2c": ("sda", "scl", "hertz"),
    "spi": ("sck", "mosi", "dc", "cs", "hertz", "mode"),
}
BUTTONS_DRIVER = "inputs.buttons.Buttons"
CANVAS = (240, 240)


@dataclass(frozen=True)
class Part:
    kind: Kind
    pins: dict[str, Any]  # the wired ones: a number, or a tuple of them
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def bus(self) -> str:
        return self.kind.bus

    def wires(self) -> list[tuple[str, int]]:
        """Each wired pin, with its key in the board file."""
        return [
            (key, pin)
            for key, pins in self.pins.items()
            for pin in (pins if isinstance(pins, tuple) else (pins,))
        ]

    def bus_arguments(self) -> tuple[int, ...]:
        """What `Chip.spi` or `Chip.i2c` is called with."""
        known = self.pins | self.settings
        return tuple(known.get(key, NO_PIN) for key in BUS_ARGUMENTS[self.bus])

    def arguments(self) -> dict[str, Any]:
        """The driver's keyword arguments."""
        pins = {key: pin for key, pin in self.pins.items() if not self.kind.leads[key].button}
        return {k: v for k, v in (pins | self.settings).items() if k not in BUS_ARGUMENTS[self.bus]}


@dataclass(frozen=True)
class Board:
    name: str
    path: Path
    description: str
    chip: str
    runtimes: tuple[str, ...]  # the default first
    tables: dict[str, Any]  # the file as written, over those that it extends
    parts: dict[str, Part] = field(default_factory=dict)  # by table

    @property
    def runtime(self) -> str:
        return self.runtimes[0]

    def on(self, runtime: str) -> Board:
        """The same board, with another of its runtimes as the default."""
        others = (other for other in self.runtimes if other != runtime)
        return replace(self, runtimes=(runtime, *others))

    @property
    def display(self) -> Part:
        """The browser and FPGA boards have none."""
        return self.parts["display"]

    @property
    def size(self) -> tuple[int, int]:
        """The width and height that games see."""
        if "display" not in self.parts:
            return CANVAS
        settings = self.display.settings
        if "columns" in settings:
            return 5 * settings["columns"], 8 * settings["rows"]
        return settings["width"], settings["height"]

    @property
    def switches(self) -> tuple[tuple[int, int], ...]:
        """(pin, pad button) for every push button, those inside knobs and sticks included."""
        return tuple(
            (pin, BUTTONS[part.kind.leads[key].button])
            for part in self.parts.values()
            for key, pin in part.wires()
            if part.kind.leads[key].button
        )

    def source(self) -> str:
        """A portable module whose `connect(chip)` returns this board's `Hardware`."""
        buses: dict[tuple[str, tuple[int, ...]], str] = {}
        calls = {}
        for table, part in self.parts.items():
            if part.kind.driver:
                arguments = ["chip"]
                if part.bus:
                    bus = part.bus, part.bus_arguments()
                    arguments.append(buses.setdefault(bus, f"{table}_bus"))
                arguments += [f"{key}={value!r}" for key, value in part.arguments().items()]
                calls[table] = f"{_split(part.kind.driver)[1]}({', '.join(arguments)})"
        if self.switches:
            calls["buttons"] = f"Buttons(chip, {self.switches!r})"
        inputs = ", ".join(table for table in calls if table not in ("display", "buzzer"))
        i2c = ", ".join(name for (bus, _), name in buses.items() if bus == "i2c")
        speaker = "buzzer" if "buzzer" in calls else "None"
        lines = [
            *("from {} import {}".format(*_split(driver)) for driver in self._drivers()),
            "from breadcade.engine.hardware import Hardware",
            "\n\ndef connect(chip):",
            *(f"    {name} = chip.{bus}{arguments}" for (bus, arguments), name in buses.items()),
            *(f"    {table} = {call}" for table, call in calls.items()),
            f"    return Hardware(chip, display, [{inputs}], {speaker}, [{i2c}])\n",
        ]
        return "\n".join(lines)

    def connect(self, chip: Chip) -> Hardware:
        """Run `source`: this board's drivers, made for this chip."""
        module: dict[str, Any] = {}
        exec(compile(self.source(), f"<board {self.name}>", "exec"), module)
        hardware: Hardware = module["connect"](chip)
        return hardware

    def _drivers(self) -> list[str]:
        drivers = [part.kind.driver for part in self.parts.values() if part.kind.driver]
        return sorted(drivers + [BUTTONS_DRIVER] * bool(self.switches))


def _split(driver: str) -> tuple[str, str]:
    module, name = driver.rsplit(".", 1)
    return f"breadcade.drivers.{module}", name
