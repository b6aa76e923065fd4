"""What is known at one point in a function, and what a test or a meeting of paths makes of it."""

import math
from dataclasses import dataclass, replace
from typing import Any

from breadcade.compiler import ranges, types
from breadcade.compiler.ir import Expr
from breadcade.compiler.snapshot import Cell, Kind, Slot
from breadcade.compiler.types import NEVER, NONE, Float, Int, Maybe, Ref, Type


class Binding:
    """A variable's value. `origin` is the same for as long as the value is."""

    __slots__ = ("_type", "origin", "parents", "stamp", "unset")

    def __init__(self, t: Type | None, origin: object, unset: bool = False) -> None:
        self._type = t
        self.origin = origin
        self.unset = unset
        self.parents: tuple[Binding, ...] = ()
        self.stamp = 0

    @staticmethod
    def of(a: Binding | None, b: Binding | None) -> Binding:
        """Either. They are joined only if read, so a name may be used again for something else."""
        parents = tuple(parent for parent in (a, b) if parent)
        same = a and b and a.origin is b.origin
        unset = not a or not b or a.unset or b.unset
        either = Binding(None, parents[0].origin if same else object(), unset)
        either.parents = parents
        return either

    @property
    def type(self) -> Type:
        if self._type is None:
            self._type = types.join(self.parents[0].type, self.parents[-1].type)
        return self._type

    def mark(self, clock: int) -> None:
        """Note that it has been read."""
        if self.stamp != clock:
            self.stamp = clock
            for parent in self.parents:
                parent.mark(clock)


@dataclass(slots=True)
class Fact:
    """What one object's attribute holds just now.

    `pending` is what was assigned but not yet added to the attribute's own type. No other function
    can see it, so `self.x += 1` followed by `if self.x > 9: self.x = 0` keeps x from 0 to 9.
    """

    owner: object
    type: Type
    pending: Type


@dataclass(slots=True)
class Env:
    names: dict[str, Binding]
    facts: dict[Cell, Fact]
    # Attributes that some objects lack, each with an object that is sure to have it.
    assigned: frozenset[tuple[Cell, object]] = frozenset()

    def copy(self) -> Env:
        return Env(dict(self.names), dict(self.facts), self.assigned)

    def merge(self, other: Env, gives: list[tuple[Slot, Type]]) -> Env:
        names, theirs = dict(self.names), other.names
        if names != theirs:
            for name, mine in self.names.items():
                if theirs.get(name) is not mine:
                    names[name] = Binding.of(mine, theirs.get(name))
            for name in [name for name in theirs if name not in names]:
                names[name] = Binding.of(None, theirs[name])
        facts = {}
        for cell in self.facts | other.facts:
            a, b = self.facts.get(cell), other.facts.get(cell)
            if a and a is b:
                facts[cell] = a
            elif a and b and a.owner is b.owner:
                t, pending = types.join(a.type, b.type), types.join(a.pending, b.pending)
                facts[cell] = Fact(a.owner, t, pending)
            elif a and b:
                gives += [(cell, fact.pending) for fact in (a, b) if fact.pending is not NEVER]
            elif (fact := a or b) and fact.pending is not NEVER:
                facts[cell] = Fact(fact.owner, types.join(fact.type, cell.type), fact.pending)
        return Env(names, facts, self.assigned & other.assigned)

    def given(self, test: Expr, outcome: bool, effects: int) -> Env | None:
        """What is known if the test comes out so; None if it cannot."""
        env = self.copy()
        return env if env._assume(test, outcome, effects) else None

    def _assume(self, test: Expr, outcome: bool, effects: int) -> bool:
        op, args = test.op, test.args
        if op == "not":
            return self._assume(args[0], not outcome, effects)
        if op == ("and" if outcome else "or"):
            return all(self._assume(arg, outcome, effects) for arg in args)
        if op in ranges.OPPOSITE:
            a, b = args
            op = op if outcome else ranges.OPPOSITE[op]
            if isinstance(b.type, Float) and (bound := b.type.value) is not None:
                if abs(bound) < ranges.FLOAT_EXACT[1]:
                    nearest = Int(math.floor(bound), math.ceil(bound))
                    return self._narrow(a, effects, _compared, op, nearest)
            elif isinstance(a.type, Int) and isinstance(b.type, Int):
                return self._narrow(a, effects, _compared, op, b.type) and self._narrow(
                    b, effects, _compared, ranges.MIRRORED[op], a.type
                )
        elif op == "none":
            return self._narrow(args[0], effects, _none, outcome)
        elif op == "class":
            return self._narrow(args[0], effects, types.restrict_number, test.detail, outcome)
        elif op == "kind":
            return self._narrow(args[0], effects, of_kind, test.detail, outcome)
        elif test.about:
            return self._narrow(test, effects, _compared, "==", Int(outcome, outcome))
        return True

    def _narrow(self, e: Expr, effects: int, narrowed: Any, *how: object) -> bool:
        if not e.about or e.about[2] != effects:
            return True
        what, owner, _ = e.about
        if isinstance(what, str):
            t = narrowed(self.names[what].type, *how)
            if t != self.names[what].type:
                self.names[what] = Binding(t, owner)
            return t is not NEVER
        fact = self.facts.get(what) or Fact(owner, what.type, NEVER)
        if fact.owner is not owner:
            return True
        t = narrowed(fact.type, *how)
        self.facts[what] = Fact(owner, t, narrowed(fact.pending, *how))
        return t is not NEVER


def _compared(t: Type, op: str, other: Int) -> Type:
    if isinstance(t, Int):
        lo, hi = ranges.given(op, t.span, other.span)
        return Int(int(lo), int(hi), t.cls) if lo <= hi else NEVER
    if isinstance(t, Float) and t.integer:
        return replace(t, integer=types.get_integer_type(_compared(t.integer, op, other)))
    return t


def _none(t: Type, outcome: bool) -> Type:
    if isinstance(t, types.Bad):
        return t
    if outcome:
        return NONE if t is NONE or isinstance(t, Maybe) else NEVER
    return types.without_none(t)


def of_kind(t: Type, kind: Kind, outcome: bool) -> Type:
    if not isinstance(t, Ref):
        return t
    kinds = tuple(each.used() for each in t.kinds if (each.key == kind.key) == outcome)
    if len(kinds) == 1 and len(kinds[0].things) == 1:
        return Ref(kinds, kinds[0].things[0])
    return Ref(kinds, t.exact) if kinds else NEVER
