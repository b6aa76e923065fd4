"""A board as the wires that someone has to plug in."""

from dataclasses import dataclass

from breadcade.boards.board import Board, Part
from breadcade.boards.chips import CHIPS, ChipSpec
from breadcade.boards.headers import HEADERS, Header
from breadcade.errors import UserError


@dataclass(frozen=True)
class Wire:
    label: str  # on the part
    pin: str  # on the board
    power: bool = False


@dataclass(frozen=True)
class Module:
    table: str
    part: Part
    wires: list[Wire]
    cautions: list[str]
    shifted: bool  # its signals go through a level shifter

    @property
    def title(self) -> str:
        return self.part.kind.title


def header(board: Board) -> Header:
    """The board that this chip usually comes on, if it has all the pins; or else just those."""
    spec = CHIPS[board.chip]
    pins = sorted({pin for part in board.parts.values() for _, pin in part.wires()})
    names = [spec.names[pin] for pin in pins]
    usual = HEADERS.get(board.chip)
    if usual and set(names) <= {*usual.left, *usual.right}:
        return usual
    shown = {spec.names[pin] for _, pin in board.display.wires()}
    left = [name for name in names if name in shown]
    right = [name for name in names if name not in shown]
    return Header(spec.title, "#3b4252", [*left, "-", "3V3", "5V", "GND"], right)


def modules(board: Board) -> list[Module]:
    if not board.parts:
        raise UserError(f"{board.name} has no parts on a breadboard to draw.")
    spec = CHIPS[board.chip]
    five = header(board).five_volts
    rails = {"3V3": "3V3", "5V": five, "logic": five if spec.volts == 5 else "3V3"}
    found = []
    for table, part in board.parts.items():
        supply = part.kind.supply
        wires = _signals(part, spec)
        if supply:
            wires.append(Wire("VCC", rails[supply], power=True))
        if supply is not None:
            wires.append(Wire("GND", "GND", power=True))
        cautions = [text for volts, text in part.kind.cautions.items() if volts in (0, spec.volts)]
        if part.bus == "spi" and "cs" not in part.pins:
            cautions.append("If the module has a CS pin, join it to ground.")
        if part.bus == "spi" and "reset" not in part.pins:
            cautions.append("If the module has a RES pin, join it to VCC.")
        if "backlight" in part.kind.leads and "backlight" not in part.pins:
            cautions.append("If the module has a BLK or LED pin, join it to 3V3.")
        shifted = (supply, spec.volts) in (("5V", 3.3), ("3V3", 5.0))
        found.append(Module(table, part, wires, cautions, shifted))
    return found


def _signals(part: Part, spec: ChipSpec) -> list[Wire]:
    wires = []
    for key, pins in part.pins.items():
        lead = part.kind.leads[key]
        for number, pin in enumerate(pins if isinstance(pins, tuple) else (pins,), 1):
            wires.append(
                Wire(lead.label + (str(number) if lead.count > 1 else ""), spec.names[pin])
            )
    return wires
