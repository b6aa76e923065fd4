"""A wiring diagram as SVG: the board in the middle, and each part beside its own pins."""

import textwrap
from html import escape
from itertools import cycle
from statistics import mean

from breadcade.boards.board import Board
from breadcade.boards.connections import Module, header, modules
from breadcade.boards.headers import Header

LEFT, RIGHT = -1, 1
# Places across the page are measured from its middle, and mirrored for the left side.
HALF_WIDTH = 530
PIN_X, BOARD_EDGE, CARD_NEAR, CARD_FAR = 88, 104, 284, 506
TOP, PITCH, CARD_HEAD = 104, 24, 40

PAPER, INK, FAINT, LINE = "#faf8f3", "#22262e", "#6b7280", "#d9d5ca"
RAILS = {"GND": "#22262e", "3V3": "#d6336c", "5V": "#e03131", "VBUS": "#e03131"}
WIRES = "#f59f00 #1c7ed6 #37b24d #9c36b5 #f76707 #0ca6b8 #a9713c #5c5fe0 #82a80f".split()

# Each is drawn about its centre, 56 pixels across at most.
ICONS = {
    "display": '<rect x="-28" y="-24" width="56" height="48" rx="4" fill="#1c4fa8"/>'
    '<rect x="-23" y="-19" width="46" height="38" fill="#0b0e14"/>'
    '<path d="M-16 9h20v-14h12" fill="none" stroke="#51e06a" stroke-width="5"/>'
    '<rect x="-15" y="-12" width="5" height="5" fill="#ff5277"/>',
    "buttons": '<rect x="-19" y="-19" width="38" height="38" rx="4" fill="#adb5bd"/>'
    '<circle r="12" fill="#e03131"/>',
    "joystick": '<circle r="25" fill="#343a40"/><circle r="17" fill="#5c636b"/>'
    '<path d="M0-13l4 5h-8zM0 13l4-5h-8zM13 0l-5 4v-8zM-13 0l5 4v-8z" fill="#dee2e6"/>',
    "encoder": '<circle r="22" fill="#868e96" stroke="#495057" stroke-width="4" '
    'stroke-dasharray="3.45"/><circle r="15" fill="#ced4da"/>'
    '<path d="M0-3v-10" stroke="#343a40" stroke-width="3" stroke-linecap="round"/>',
    "remote": '<path d="M-7 8v18M0 8v18M7 8v18" stroke="#adb5bd" stroke-width="2.5"/>'
    '<rect x="-13" y="-22" width="26" height="32" rx="4" fill="#343a40"/>'
    '<circle cy="-7" r="8" fill="#5f3dc4"/>',
    "keypad": '<rect x="-26" y="-26" width="52" height="52" rx="4" fill="#343a40"/>'
    '<path d="M-22-18h44M-22-6h44M-22 6h44M-22 18h44" stroke="#4dabf7" stroke-width="8" '
    'stroke-dasharray="8 4"/>',
    "tilt": '<rect x="-26" y="-22" width="52" height="44" rx="4" fill="#1c4fa8"/>'
    '<rect x="-4" y="-14" width="17" height="17" fill="#0b0e14"/>'
    '<path d="M-16-12v25h30m-34-21l4-5 4 5m18 17l5 4-5 4" fill="none" stroke="#fff" '
    'stroke-width="2"/>',
    "buzzer": '<circle r="21" fill="#22262e"/><circle r="4" fill="#adb5bd"/>',
}


def svg(board: Board) -> str:
    """Signals are drawn as wires. Power and ground are tags, to be joined by name."""
    parts = modules(board)
    sheet = _Sheet(header(board), parts)
    bottom = max(sheet.board(), sheet.side(LEFT), sheet.side(RIGHT)) + 36
    notes = [("Tags", "Join the tags that have the same name, along the breadboard's rails.")]
    notes += [(module.title, caution) for module in parts for caution in module.cautions]
    if board.tables.get("ready_made"):
        notes = [("Ready made", "It comes wired like this.")]
    for title, note in notes:
        sheet.text(-CARD_FAR, bottom, title, 13, bold=True)
        for line in textwrap.wrap(note, 108):
            sheet.text(-CARD_FAR + 200, bottom, line, 13)
            bottom += 20
    sheet.text(-CARD_FAR, 38, board.name, 24, bold=True)
    sheet.text(-CARD_FAR, 60, board.description, 14, FAINT)
    size = f'width="{2 * HALF_WIDTH}" height="{bottom + 4:g}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="{-HALF_WIDTH} 0 {2 * HALF_WIDTH} {bottom + 4:g}" '
        'font-family="Helvetica, Arial, sans-serif">',
        f"<title>{_plain(board.name)}: wiring</title>",
        f'<rect x="{-HALF_WIDTH}" {size} rx="12" fill="{PAPER}"/>',
        *sheet.shapes,
        *sheet.wires,
        "</svg>\n",
    ]
    return "\n".join(lines)


def _plain(text: str) -> str:
    return escape("".join(c if c.isprintable() else " " for c in text))


class _Sheet:
    def __init__(self, pins: Header, parts: list[Module]) -> None:
        self.header = pins
        self.parts = parts
        self.shapes: list[str] = []
        self.wires: list[str] = []
        self.holes = [
            (name, side, TOP + 28 + row * PITCH)
            for side, names in ((LEFT, pins.left), (RIGHT, pins.right))
            for row, name in enumerate(names)
            if name != "-"
        ]
        self.places = {name: (side, y) for name, side, y in self.holes}
        used = [*module.wires for module in parts]
        signals = dict.fromkeys(wire.pin for wire in used if not wire.power)
        self.colours = dict(zip(signals, cycle(WIRES)))
        self.colours |= {wire.pin: RAILS[wire.pin] for wire in used if wire.power}

    def board(self) -> float:
        """Draw it, and return where it ends."""
        bottom = max(y for _, _, y in self.holes) + 44
        self.box(-BOARD_EDGE, TOP, 2 * BOARD_EDGE, bottom - TOP, self.header.colour, 10)
        self.box(-24, TOP - 12, 48, 36, "#c4c9d0", 4)
        self.text(0, TOP + 11, "USB", 10, FAINT, "middle")
        self.text(0, bottom - 12, self.header.title, 14, "#fff", "middle", bold=True)
        # Any ground will do, so only one of each rail is tagged.
        tagged = {name: (side, y) for name, side, y in self.holes if name in RAILS}
        for name, side, y in self.holes:
            used = name in self.colours and tagged.get(name, (side, y)) == (side, y)
            self.shapes.append(
                f'<circle cx="{side * PIN_X}" cy="{y}" r="5.5" fill="{INK}" stroke="#e6c36a" '
                'stroke-width="3"/>'
            )
            shade = "#fff" if used else "#ffffff80"
            self.text(side * (PIN_X - 14), y + 4, name, 12, shade, _towards(-side), used)
            if used and name in RAILS:
                self.tag(side * PIN_X, side * (BOARD_EDGE + 32), y, name)
        return bottom

    def side(self, side: int) -> float:
        """Draw the parts that have most of their pins on this side, and return where they end."""
        here = [module for module in self.parts if self._side_of(module) == side]
        free = TOP - 12.0
        for module in sorted(here, key=lambda module: min(self._heights(module))):
            top = max(free, min(self._heights(module)) - CARD_HEAD - PITCH / 2)
            free = self.card(module, side, top) + 14
        return free - 14

    def card(self, module: Module, side: int, top: float) -> float:
        height = CARD_HEAD + max(len(module.wires) * PITCH, 52) + 8
        left = min(side * CARD_NEAR, side * CARD_FAR)
        self.box(left, top, CARD_FAR - CARD_NEAR, height, "#fff", 10, LINE)
        self.text(
            left + (CARD_FAR - CARD_NEAR) / 2, top + 25, module.title, 15, INK, "middle", True
        )
        middle = top + (CARD_HEAD + height - 8) / 2
        icon = ICONS.get(module.table, "")
        self.shapes.append(
            f'<g transform="translate({side * (CARD_FAR - 42)} {middle:g})">{icon}</g>'
        )
        ordered = sorted(module.wires, key=lambda w: 1e9 if w.power else self.places[w.pin][1])
        for row, wire in enumerate(ordered):
            y = top + CARD_HEAD + (row + 0.5) * PITCH
            self.text(side * (CARD_NEAR + 14), y + 4.5, wire.label, 13, INK, _towards(side))
            if wire.power:
                self.tag(side * CARD_NEAR, side * (CARD_NEAR - 37), y, wire.pin)
            else:
                self.wire(wire.pin, side, y, CARD_NEAR - (100 if module.shifted else 62))
        if module.shifted:
            self.shifter(side, top + CARD_HEAD, sum(not wire.power for wire in ordered) * PITCH)
        return top + height

    def shifter(self, side: int, top: float, height: float) -> None:
        x = side * (CARD_NEAR - 84)
        self.wires.append(
            f'<rect x="{x - 15}" y="{top - 4:g}" width="30" height="{height + 8:g}" rx="4" '
            f'fill="#fff3bf" stroke="{RAILS["5V"]}" stroke-width="2"/>'
            f'<g transform="translate({x} {top + height / 2:g}) rotate(-90)" font-size="11" '
            f'font-weight="bold" fill="{INK}" text-anchor="middle">'
            '<text y="-2">level</text><text y="10">shifter</text></g>'
        )

    def wire(self, pin: str, side: int, y: float, straight_from: int) -> None:
        pin_side, pin_y = self.places[pin]
        x, end = pin_side * PIN_X, side * CARD_NEAR
        path = f"M{x} {pin_y}"
        level: float = pin_y
        if pin_side != side:  # over the board, between two rows of pins
            level += PITCH / 2
            path += f"Q{x} {level:g} {x + side * 12} {level:g}"
        start, stop = side * (BOARD_EDGE + 8), side * straight_from
        bend = (start + stop) / 2
        path += f"H{start}C{bend:g} {level:g} {bend:g} {y:g} {stop} {y:g}H{end}"
        colour = self.colours[pin]
        self.wires.append(
            f'<g fill="none"><path d="{path}" stroke="{PAPER}" stroke-width="6"/>'
            f'<path d="{path}" stroke="{colour}" stroke-width="3.5"/></g>'
            f'<circle cx="{x}" cy="{pin_y}" r="5.5" fill="{colour}"/>'
        )
        self.tag(end, side * (CARD_NEAR - 37), y, pin)

    def tag(self, x: float, centre: float, y: float, name: str) -> None:
        colour = self.colours[name]
        self.wires.append(
            f'<g fill="{colour}"><path d="M{x} {y:g}H{centre}" stroke="{colour}" '
            f'stroke-width="3.5"/><circle cx="{x}" cy="{y:g}" r="5"/>'
            f'<rect x="{centre - 26}" y="{y - 8.5:g}" width="52" height="17" rx="8.5"/></g>'
            f'<text x="{centre}" y="{y + 3.7:g}" font-size="10.5" font-weight="bold" fill="#fff" '
            f'text-anchor="middle">{name}</text>'
        )

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, corner: int,
        outline: str = "none",
    ) -> None:  # fmt: skip
        self.shapes.append(
            f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{corner}" '
            f'fill="{fill}" stroke="{outline}"/>'
        )

    def text(
        self, x: float, y: float, words: str, size: int, fill: str = INK, anchor: str = "start",
        bold: bool = False,
    ) -> None:  # fmt: skip
        weight = ' font-weight="bold"' if bold else ""
        self.shapes.append(
            f'<text x="{x:g}" y="{y:g}" font-size="{size}" fill="{fill}" text-anchor="{anchor}"'
            f"{weight}>{_plain(words)}</text>"
        )

    def _heights(self, module: Module) -> list[float]:
        return [self.places[wire.pin][1] for wire in module.wires if not wire.power] or [TOP]

    def _side_of(self, module: Module) -> int:
        sides = [self.places[wire.pin][0] for wire in module.wires if not wire.power]
        return RIGHT if mean(sides or [LEFT]) > 0 else LEFT


def _towards(side: int) -> str:
    return "start" if side == RIGHT else "end"
