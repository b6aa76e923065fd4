"""How often one function can call another, at most: what a small chip's draw list is sized by."""

from collections.abc import Callable, Iterable, Iterator
from math import inf

from breadcade.compiler import ir
from breadcade.compiler.analysis import Variant
from breadcade.compiler.types import Int

NEVER = -inf  # the count where control never arrives


class Counter:
    """`weigh` gives the cost of a call that counts, and None for any other."""

    def __init__(self, weigh: Callable[[ir.Call], float | None]) -> None:
        self.weigh = weigh
        self.totals: dict[Variant, float] = {}

    def total(self, variant: Variant) -> float:
        if variant not in self.totals:
            exits: dict[ir.Label | None, float] = {}
            self._block(variant.body, 0, exits)
            self.totals[variant] = exits.get(None, 0)
        return self.totals[variant]

    def _block(
        self, body: list[ir.Statement], count: float, exits: dict[ir.Label | None, float]
    ) -> float:
        """The count at the end. `exits` gets the greatest at each label; None is for returns."""
        for statement in body:
            if count == NEVER:
                break
            match statement:
                case ir.Call():
                    weight = self.weigh(statement)
                    count += self.total(statement.callee) if weight is None else weight
                case ir.Line():
                    count = self._block(statement.body, count, exits)
                case ir.If():
                    then = self._block(statement.then, count, exits)
                    count = max(then, self._block(statement.otherwise, count, exits))
                case ir.Block():
                    count = self._block(statement.body, count, exits)
                    count = max(count, exits.pop(statement.label, NEVER))
                case ir.Loop():
                    count = self._loop(statement, count, exits)
                case ir.Jump() | ir.Return() | ir.Stop():
                    label = statement.label if isinstance(statement, ir.Jump) else None
                    exits[label] = max(exits.get(label, NEVER), count)
                    count = NEVER
        return count

    def _loop(self, loop: ir.Loop, count: float, exits: dict[ir.Label | None, float]) -> float:
        early: dict[ir.Label | None, float] = {}
        turn = max(self._block(loop.body, 0, early), 0)
        trips = loop.trips or inf
        whole = min(trips, _whole_turns(loop)) if turn else 0
        before_exit = count + (min(trips - 1, whole) * turn if turn else 0)
        for label, extra in early.items():
            exits[label] = max(exits.get(label, NEVER), before_exit + extra)
        if not loop.count:
            exits[None] = max(exits.get(None, NEVER), count + whole * turn)
        return count + whole * turn if loop.count else NEVER


def _whole_turns(loop: ir.Loop) -> float:
    """How many turns can run to their end, going by a number that moves one way in every turn.

    Each turn gives it a new value, so there are no more turns than values that it is seen to have:
    `items[i]` limits a loop over any range, and `x += 8` limits `while x < 128`.
    """
    every_turn = list(_unconditional(loop.body))
    assigned = [s.name for s in ir.walk(loop.body) if isinstance(s, ir.Assign)]
    counter = loop.count[0].detail if loop.count else None
    strides = {counter: abs(loop.count[3])} if loop.count else {}
    most = inf
    for statement in every_turn:
        for e in _evaluated(ir.expressions(statement)):
            if (name := _variable(e)) in strides and isinstance(e.type, Int):
                most = min(most, (e.type.hi - e.type.lo) // strides[name] + 1)
        if isinstance(statement, ir.Assign) and assigned.count(statement.name) == 1:
            value = statement.value
            if counter and _variable(value) == counter:
                strides[statement.name] = strides[counter]
            elif value.op in ("+", "-") and _variable(value.args[0]) == statement.name:
                old, step = (arg.type for arg in value.args)
                if isinstance(old, Int) and isinstance(step, Int) and step.lo > 0:
                    most = min(most, (old.hi - old.lo) // step.lo + 1)
    return most


def _unconditional(body: list[ir.Statement]) -> Iterator[ir.Statement]:
    for statement in body:
        yield from _unconditional(statement.body) if isinstance(statement, ir.Line) else [statement]


def _evaluated(exprs: Iterable[ir.Expr]) -> Iterator[ir.Expr]:
    """These and their parts, but for those that depend on a condition."""
    for e in exprs:
        yield e
        yield from _evaluated(e.args[:1] if e.op in ("select", "and", "or") else e.args)


def _variable(e: ir.Expr) -> str | None:
    while e.op == "view":
        e = e.args[0]
    return e.detail if e.op == "read" else None
