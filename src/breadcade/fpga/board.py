"""An FPGA board file, checked. Nothing here needs Amaranth."""

import re
from dataclasses import dataclass
from typing import Any

from breadcade.boards.values import (
    Mistake,
    Reader,
    between,
    flag,
    is_off,
    listed,
    shown,
    suggest,
    word,
)
from breadcade.fpga.chips import Chip, find_chip
from breadcade.fpga.pll import Dividers, dividers

LANE_PINS = [f"{lane}_{side}" for lane in ("blue", "green", "red", "clock") for side in "pn"]
SEGMENTS = [*"abcdefg", "dot"]
REQUIRED = sentinel("REQUIRED")


def pin(value: object) -> str:
    name = str(value).strip().upper()
    if not re.fullmatch(r"[A-Z]{0,2}[0-9]{1,3}", name):
        raise Mistake(f'{shown(value)} should be a pin of the package, such as "K3".')
    return name


@dataclass(frozen=True)
class Pins:
    """Reads a list of pins, which get these names."""

    names: list[str]
    exactly: bool = True

    def __call__(self, value: object) -> list[str]:
        most = len(self.names)
        if not isinstance(value, list) or len(value) > most or self.exactly and len(value) < most:
            count = most if self.exactly else f"up to {most}"
            raise Mistake(f'this should be a list of {count} pins, such as ["K3", "L3", ...].')
        return [pin(item) for item in value]


def choice(*names: str) -> Reader:
    def read(value: object) -> str:
        if word(value) not in names:
            raise Mistake(f"{shown(value)} should be {listed(map(shown, names))}.")
        return word(value)

    return read


def programmer(value: object) -> str:
    if not re.fullmatch(r"\w[\w.-]*", str(value)):
        raise Mistake(f"{shown(value)} should be a name from `openFPGALoader --list-boards`.")
    return str(value)


AXIS = choice("+x", "-x", "+y", "-y")
PIN, SPARE_PIN, FOUR = (pin, REQUIRED), (pin, None), list("1234")

# Each key's reader and default.
TABLES: dict[str, dict[str, tuple[Reader, Any]]] = {
    "fpga": {
        "clock": PIN,
        "megahertz": (between(8, 200), REQUIRED),
        "programmer": (programmer, REQUIRED),
        "hold_high": (Pins(FOUR, exactly=False), None),
    },
    "keys": dict.fromkeys(("up", "down", "left", "right"), PIN)
    | {"pressed": (choice("low", "high"), "low")},
    "switches": {"display": PIN, "input": PIN, "hdmi": (choice("on", "off"), "on")},
    "lcd": dict.fromkeys(("sck", "mosi", "dc", "reset"), PIN)
    | {"cs": SPARE_PIN, "backlight": SPARE_PIN, "flip": (flag, False), "invert": (flag, True)},
    "hdmi": {"pins": (Pins(LANE_PINS), REQUIRED), "differential": (flag, False)},
    "keypad": {"rows": (Pins(FOUR), REQUIRED), "columns": (Pins(FOUR), REQUIRED)},
    "tilt": {"scl": PIN, "sda": PIN, "right": (AXIS, "-x"), "down": (AXIS, "+y")},
    "digits": {
        "tens": (Pins(SEGMENTS), None),
        "units": (Pins(SEGMENTS), None),
        "cathodes": (Pins(FOUR[:2], exactly=False), None),
    },
    "buzzer": {"pin": SPARE_PIN},
}
TOP_KEYS = ["extends", "description", "chip", "runtime", *TABLES]


@dataclass(frozen=True)
class FpgaBoard:
    chip: Chip
    settings: dict[str, Any]  # by "table.key"
    pins: dict[str, str]  # from a signal, such as "keypad_rows_3", to its package pin
    doubts: dict[str, str]  # what is unconfirmed, by "table.key"

    @property
    def pll(self) -> Dividers:
        return dividers(self.settings["fpga.megahertz"])

    def cautions(self) -> list[str]:
        """For each unconfirmed setting, the line of a board file that would correct it."""
        return [
            f"Unconfirmed: {doubt}. To correct it, put this line in a board file and edit it:\n"
            f"    {key} = [{', '.join(map(shown, self.settings[key]))}]"
            for key, doubt in self.doubts.items()
        ]

    def wiring(self) -> str:
        width = max(map(len, self.pins))
        rows = [f"{name.replace('_', ' '):{width}}  {site}" for name, site in self.pins.items()]
        return "\n".join([self.chip.name, "", *rows, "", *self.cautions()]).rstrip()


def parse(tables: dict[str, Any]) -> FpgaBoard:
    """Raises Mistake, which the board loader turns into a file and line."""
    for name in tables:
        if name not in TOP_KEYS:
            raise Mistake(f"an FPGA board has no such table. {suggest(name, TOP_KEYS)}", name)
    if str(tables.get("runtime", "fpga")).lower() != "fpga":
        raise Mistake("an FPGA runs logic and nothing else. Take this line out.", "runtime")
    board = FpgaBoard(find_chip(str(tables.get("chip", ""))), {}, {}, {})
    places: dict[str, tuple[str, str]] = {}
    for table, keys in TABLES.items():
        written = tables.get(table, {})
        if is_off(written):
            if any(default is REQUIRED for _, default in keys.values()):
                raise Mistake("the FPGA design needs this table, so it cannot be removed.", table)
            written = {}
        if not isinstance(written, dict):
            raise Mistake(f"this should be a table: [{table}], then its settings.", table)
        for key in written:
            if key not in keys:
                raise Mistake(f"there is no such setting. {suggest(key, keys)}", table, key)
        for key in keys:
            try:
                places |= dict.fromkeys(_read(board, table, key, written.get(key)), (table, key))
            except Mistake as mistake:
                raise Mistake(str(mistake), table, key) from None
    _check(board, places)
    return board


def _read(board: FpgaBoard, table: str, key: str, value: object) -> list[str]:
    """Put one setting in the board, and return the signals that it gave pins to."""
    read, default = TABLES[table][key]
    if isinstance(value, dict) and value.keys() == {"guess", "doubt"} and isinstance(read, Pins):
        board.doubts[f"{table}.{key}"] = str(value["doubt"])
        value = value["guess"]
    if value is None and default is REQUIRED:
        raise Mistake("this is missing. Add it, or extend step-mxo2 or ulx3s.")
    if value is None or default is None and is_off(value):
        board.settings[f"{table}.{key}"] = default
        return []
    setting = board.settings[f"{table}.{key}"] = read(value)
    prefix = f"{table}_{key}".removeprefix("fpga_").removesuffix("_pins").removesuffix("_pin")
    pins = {prefix: setting} if read is pin else {}
    if isinstance(read, Pins):
        pins = {f"{prefix}_{name}": site for name, site in zip(read.names, setting)}
    board.pins.update(pins)
    return list(pins)


def _check(board: FpgaBoard, places: dict[str, tuple[str, str]]) -> None:
    settings = board.settings
    dividers(settings["fpga.megahertz"])
    if settings["tilt.right"][1] == settings["tilt.down"][1]:
        message = "right and down are on the same axis. Make one x and the other y."
        raise Mistake(message, "tilt", "right", "tilt", "down")
    if settings["hdmi.differential"] and board.chip.family != "ecp5":
        message = "the open tools have differential DDR outputs only on an ECP5. Use false."
        raise Mistake(message, "hdmi", "differential")
    users: dict[str, list[str]] = {}
    for signal, site in board.pins.items():
        for other in users.setdefault(site, []):
            displays = {places[signal][0], places[other][0]} == {"lcd", "hdmi"}
            if not displays or settings["hdmi.differential"]:
                message = f"pin {site} is both {other} and {signal}. Give one of them another."
                raise Mistake(message, *places[signal], *places[other])
        users[site].append(signal)
