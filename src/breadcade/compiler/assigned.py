"""Finds the checks for unset attributes that cannot fail, as when `start` has assigned them.

It follows only objects that are alone of their kind. Sets of attributes are bits.
"""

from breadcade.compiler import ir
from breadcade.compiler.analysis import Variant
from breadcade.compiler.snapshot import Cell
from breadcade.compiler.target import Entry

EVERYTHING = -1  # holds where control never arrives


class _Walk:
    def __init__(self) -> None:
        self.bits: dict[Cell, int] = {}
        self.on_entry: dict[Variant, int] = {}
        self.on_return: dict[Variant, int] = {}
        self.exits: dict[ir.Label | None, int] = {}

    def bit(self, cell: Cell | str) -> int:
        if isinstance(cell, str) or not cell.missing or len(cell.kind.things) > 1:
            return 0
        return self.bits.setdefault(cell, 1 << len(self.bits))

    def function(self, variant: Variant, assigned: int) -> int:
        self.exits = {}
        self.block(variant.body, assigned)
        return self.exits.get(None, EVERYTHING)

    def block(self, body: list[ir.Statement], assigned: int) -> int:
        for statement in body:
            match statement:
                case ir.Line():
                    assigned = self.block(statement.body, assigned)
                case ir.Store():
                    assigned |= self.bit(statement.cell)
                case ir.Require():
                    statement.needless = bool(assigned & self.bit(statement.what))
                    assigned |= self.bit(statement.what)
                case ir.Call(callee=callee):
                    self.on_entry[callee] = self.on_entry.get(callee, EVERYTHING) & assigned
                    assigned |= self.on_return[callee]
                case ir.If():
                    then = self.block(statement.then, assigned)
                    assigned = then & self.block(statement.otherwise, assigned)
                case ir.Loop():
                    self.block(statement.body, assigned)
                    assigned = assigned if statement.count else EVERYTHING
                case ir.Block():
                    assigned = self.block(statement.body, assigned)
                    assigned &= self.exits.pop(statement.label, EVERYTHING)
                case ir.Jump() | ir.Return():
                    label = statement.label if isinstance(statement, ir.Jump) else None
                    self.exits[label] = self.exits.get(label, EVERYTHING) & assigned
                    assigned = EVERYTHING
                case ir.Stop():
                    assigned = EVERYTHING
        return assigned


def drop_needless_checks(variants: list[Variant], entries: list[tuple[Entry, Variant]]) -> None:
    """`variants` has callees before their callers."""
    walk = _Walk()
    for variant in variants:
        walk.on_return[variant] = walk.function(variant, 0)
    started = next((walk.on_return[variant] for entry, variant in entries if entry.first), 0)
    walk.on_entry = {variant: 0 for variant in variants if variant.rooted}
    walk.on_entry |= {v: started for entry, v in entries if not (entry.first or entry.interrupt)}
    for variant in reversed(variants):
        walk.function(variant, walk.on_entry.get(variant, 0))
