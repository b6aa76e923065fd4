"""Two bytes copied from an even place to an even place, as one 16-bit move."""

from typing import TYPE_CHECKING

from breadcade.compiler import ir
from breadcade.compiler.ir import Expr
from breadcade.compiler.snapshot import ITEMS, Cell

if TYPE_CHECKING:
    from breadcade.compiler.c.expressions import Expressions


def _bare(e: Expr) -> Expr:
    return _bare(e.args[0]) if e.op == "view" else e


def _is(e: Expr, op: str) -> bool:
    return e.op == op or (e.op == "wrap" and e.detail == op)


def _copy(s: ir.Statement) -> list[tuple[Cell, tuple[Expr, ...]]]:
    """Where a line that only copies an item writes, and where it reads."""
    match s:
        case ir.Line(body=[ir.Store() as store]) if (value := _bare(store.value)).op == "load":
            return [(store.cell, store.target), (value.detail, value.args)]
    return []


def joined(c: Expressions, first: ir.Statement, second: ir.Statement) -> str | None:
    """One statement for `a[2 * i] = b[2 * j]` and `a[2 * i + 1] = b[2 * j + 1]`."""
    places = []
    for (cell, low), (other, high) in zip(_copy(first), _copy(second)):
        if cell is not other or cell.name != ITEMS:
            return None
        storage = c.layout.storage(cell)
        leaves = list(storage.leaves.values())
        even, odd = _bare(low[1]), _bare(high[1])
        # Only `fixed` items are sure to start on an even address.
        if not (storage.fixed and list(map(storage.size, leaves)) == [1]):
            return None
        if not (_is(even, "*") and _is(odd, "+")):
            return None
        if (c.scalar(even.args[0]).value, c.scalar(odd.args[1]).value) != (2, 1):
            return None
        places.append(c.place(cell, low, leaves[0]))
        if places[-1] != c.place(cell, (high[0], odd.args[0]), leaves[0]):
            return None
    return "BC_PAIR({}) = BC_PAIR({});".format(*places) if places else None
