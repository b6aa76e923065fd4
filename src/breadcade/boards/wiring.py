"""How to connect a board: a table for the terminal, and a drawing."""

import textwrap

from breadcade.boards.board import Board
from breadcade.boards.connections import header, modules
from breadcade.boards.diagram import svg
lazy from breadcade.fpga.board import parse  # which imports this package

__all__ = ["svg", "table"]


def table(board: Board) -> str:
    if "fpga" in board.tables:
        return parse(board.tables).wiring()
    lines = [f"{board.name}: {board.description}".rstrip(": "), ""]
    if not board.parts:
        return "\n".join([*lines, "There is nothing to wire."])
    ready_made = board.tables.get("ready_made")
    if ready_made:
        lines += ["It comes ready wired, like this.", ""]
    pins = header(board)
    for module in modules(board):
        lines.append(module.title)
        for wire in module.wires:
            number = pins.number(wire.pin)
            notes = [f"pin {number}"] if number else []
            notes += ["through a level shifter"] if module.shifted and not wire.power else []
            lines.append(f"  {wire.label:<10}{wire.pin:<8}{', '.join(notes)}".rstrip())
        for caution in [] if ready_made else module.cautions:
            lines += textwrap.wrap(caution, 78, initial_indent="  ! ", subsequent_indent="    ")
        lines.append("")
    return "\n".join(lines).rstrip()
