"""Analyses functions again and again, until every type holds all that can reach it.

Types first only grow, in strides so that it ends. Then each is cut back to what the last round
really put there. Any change has its readers analysed again, so the final state is checked, not
merely arrived at.
"""

import heapq
from collections.abc import Callable, Iterable
from functools import reduce
from types import FunctionType

from breadcade.compiler import ir, types
from breadcade.compiler.problems import (
    NO_HEAP,
    Place,
    Problem,
    Refusal,
    Refused,
    report_internal_errors,
)
from breadcade.compiler.snapshot import Slot, Snapshot
from breadcade.compiler.source import Source
from breadcade.compiler.target import Target
from breadcade.compiler.types import NEVER, NONE, Ref, Type

# How often one function may enlarge a slot before it is widened, and how often one is cut back.
PATIENCE = 2
SHRINKS = 4

# A mistake that comes to light in these packages is told against the line that called them.
LIBRARY = ("breadcade.engine.", "breadcade.drivers.", "breadcade.chips.", "breadcade.assets")

RECURSION = (
    "a chip has no room for recursion",
    "use a loop, with a fixed list as its stack if needed",
)


class Variant:
    """A function, for arguments of one shape."""

    def __init__(self, function: FunctionType, source: Source, number: int) -> None:
        self.function = function
        self.source = source
        self.number = number
        self.library = (function.__module__ or "").startswith(LIBRARY)
        self.parameters = [Slot() for _ in source.parameters]
        self.result = Slot()
        self.callers: dict[Variant, None] = {}
        self.rooted = False
        self.interrupt = False
        self.stale = True
        self.active = False
        # Sets of attribute names, as bits: those it may write, even by way of a call, and those
        # that it counts on its calls to leave alone.
        self.writes = 0
        self.trusts = 0
        # Lessons from earlier rounds: how fast to widen in loops, and masks not to rely on.
        self.haste: dict[object, int] = {}
        self.unmasked: set[object] = set()
        # The outcome of the last round.
        self.body: list[ir.Statement] = []
        self.calls: dict[Variant, list[Place]] = {}
        self.tried: dict[Variant, None] = {}  # and those that it has since taken back
        self.gives: dict[Slot, Type] = {}
        self.problems: list[Problem] = []
        self.spoilt = False
        self.waiting = False

    @property
    def live(self) -> bool:
        return self.rooted or bool(self.callers)


def _blamed(variants: list[Variant]) -> list[Problem]:
    """All their problems. The library's go to the user's lines that led there, one to a line."""
    problems: list[Problem] = []
    moved: dict[Place, tuple[Variant, list[Problem]]] = {}
    for variant in variants:
        entries = _entries(variant) if variant.library and variant.problems else {}
        problems += [] if entries else variant.problems
        for place, callee in entries.items():
            moved.setdefault(place, (callee, []))[1][:0] = variant.problems
    for place, (callee, inner) in moved.items():
        name = callee.function.__qualname__
        if any(problem.is_set_up_work for problem in inner):
            why = f"`{name}` makes new objects, and {NO_HEAP}"
            instead = "call it once, at module level or in __init__, and keep the result"
        else:
            why, instead = f"in `{name}`, {inner[0].why}", inner[0].instead
        problems.append(Problem(place, why, instead))
    return problems


def _entries(variant: Variant) -> dict[Place, Variant]:
    """Where the user's code enters the library on the way to this function, and by what."""
    found: dict[Place, Variant] = {}
    seen, stack = set(), [variant]
    while stack:
        callee = stack.pop()
        seen.add(callee)
        for caller in [caller for caller in callee.callers if caller not in seen]:
            if caller.library:
                stack.append(caller)
            else:
                found |= dict.fromkeys(caller.calls.get(callee, []), callee)
    return found


def _describe_unexplained(variants: list[Variant]) -> list[Problem]:
    """Name the functions that were rejected with no recorded reason, so no failure is silent."""
    return [
        Problem(
            Place(variant.source.path, variant.source.line),
            f"the compiler cannot translate `{variant.function.__name__}`",
            "write it in a simpler form, and report it as a bug in Breadcade",
        )
        for variant in variants
        if variant.spoilt
    ]


def _is_object(t: Type) -> bool:
    return t is NONE or isinstance(types.without_none(t), Ref)


class Analysis:
    def __init__(self, target: Target, infer: Callable[[Analysis, Variant], None]) -> None:
        self.target = target
        self.infer = infer
        self.snapshot = Snapshot(self.outdate)
        self.variants: dict[object, Variant] = {}
        self.roots: list[Variant] = []
        self.stack: list[Variant] = []
        self.queue: list[tuple[int, int, Variant]] = []
        self.position = 0, -1
        self.bits: dict[str, int] = {}
        self.loose: dict[Slot, None] = {}
        self.narrowing = False
        # Set at the end, when an attribute that nothing has assigned never will be.
        self.settled = False
        self.past_problems: list[Problem] = []
        self.putc: Variant | None = None
        self.made: dict[object, object] = {}

    def bit(self, name: str) -> int:
        return self.bits.setdefault(name, 1 << len(self.bits))

    def outdate(self, variant: Variant) -> None:
        if not variant.stale:
            variant.stale = True
            self._enqueue(variant)

    def _enqueue(self, variant: Variant) -> None:
        # Sweep from callers to callees, so that each sees all of a round's changes at once.
        sweep, number = self.position
        heapq.heappush(self.queue, (sweep + (variant.number <= number), variant.number, variant))

    def variant(self, function: FunctionType, source: Source, args: list[Type]) -> Variant:
        key = function, *(
            Ref if name in source.opaque and _is_object(t) else types.shape(t)
            for name, t in zip(source.parameters, args)
        )  # fmt: skip
        if key not in self.variants:
            if sum(outer.function is function for outer in self.stack) > 3:
                raise Refusal(*RECURSION)
            self.variants[key] = Variant(function, source, len(self.variants))
        return self.variants[key]

    def root(self, function: FunctionType, source: Source, args: list[Type]) -> Variant:
        variant = self.variant(function, source, args)
        variant.rooted = True
        for slot, t in zip(variant.parameters, args):
            slot.initial = types.join(slot.initial, t)
            self._change(slot, types.join(slot.type, t))
        self.roots.append(variant)
        self._enqueue(variant)
        return variant

    def call(self, caller: Variant, callee: Variant, args: list[Type]) -> Type:
        """The type of the result so far. A function met for the first time is analysed now."""
        fresh = not callee.live
        callee.callers[caller] = caller.tried[callee] = None
        if caller.interrupt and not callee.interrupt:
            callee.interrupt = True
            self.outdate(callee)
        if fresh and not callee.active:
            for slot, t in zip(callee.parameters, args):
                slot.type = t
            self._analyse(callee)
        self.note_writes(caller, callee.writes)
        callee.result.readers[caller] = None
        return callee.result.type

    def note_writes(self, variant: Variant, names: int) -> None:
        new = names & ~variant.writes
        if new:
            variant.writes |= new
            for caller in variant.callers:
                if caller.trusts & new:
                    self.outdate(caller)
                self.note_writes(caller, new)

    def _analyse(self, variant: Variant) -> None:
        reader, self.snapshot.reader = self.snapshot.reader, variant
        gave, variant.tried = variant.gives, dict.fromkeys(variant.calls)
        variant.stale, variant.active = False, True
        self.stack.append(variant)
        for slot in variant.parameters:
            slot.readers[variant] = None
        self.infer(self, variant)
        self.stack.pop()
        variant.active = False
        self.past_problems += variant.problems
        for slot, t in variant.gives.items():
            self._give(variant, slot, t)
        self._withdraw(variant, [slot for slot in gave if slot not in variant.gives])
        self._hang_up(variant, [callee for callee in variant.tried if callee not in variant.calls])
        self.snapshot.reader = reader

    def _give(self, giver: Variant, slot: Slot, t: Type) -> None:
        before = slot.given.get(giver)
        slot.given[giver] = t
        joined = types.join(slot.type, t)
        if joined != slot.type:
            growths = slot.growths[giver] = slot.growths.get(giver, 0) + 1
            if growths > PATIENCE:
                joined = types.widen(slot.type, joined, growths - PATIENCE - 1)
            self._change(slot, joined)
        if before != t:
            self.loose[slot] = None

    def _withdraw(self, giver: Variant, slots: Iterable[Slot]) -> None:
        for slot in slots:
            slot.given.pop(giver, None)
            self.loose[slot] = None

    def _hang_up(self, caller: Variant, callees: Iterable[Variant]) -> None:
        """Forget these calls, and all that was done by functions that nothing calls any more."""
        for callee in callees:
            callee.callers.pop(caller, None)
            if not callee.live and not callee.active:
                gave, called = callee.gives, callee.calls
                callee.gives, callee.calls = {}, {}
                self._withdraw(callee, gave)
                self._hang_up(callee, called)

    def _change(self, slot: Slot, t: Type) -> None:
        if t != slot.type:
            slot.type = t
            for reader in slot.readers:
                self.outdate(reader)

    def _narrow(self) -> None:
        loose, self.loose = self.loose, {}
        for slot in loose:
            if slot.shrinks < SHRINKS and (slot.given or slot.initial is not NEVER):
                exact = reduce(types.join, slot.given.values(), slot.initial)
                if exact != slot.type:
                    slot.shrinks += 1
                    self._change(slot, exact)

    def _run(self) -> None:
        while self.queue:
            sweep, number, variant = heapq.heappop(self.queue)
            self.position = sweep, number
            if variant.stale and variant.live:
                with report_internal_errors(Place(variant.source.path, variant.source.line)):
                    self._analyse(variant)
                    if self.narrowing:
                        self._narrow()

    def _retry_with_small_integers(self) -> None:
        """Solve again, assuming that the ints which share a slot with floats fit in a float.

        A slot may have been widened as an int before its first float arrived, and a large range
        sustains itself. Every writer is analysed again, so a range that is really large returns.
        """
        self.narrowing = False
        for slot in dict.fromkeys(*variant.gives for variant in self.variants.values()):
            clipped = types.clip_mixed_integers(slot.type)
            if clipped != slot.type:
                self._change(slot, types.join(clipped, slot.initial))
                slot.shrinks = 0
                for writer in slot.given:
                    self.outdate(writer)
        self._run()
        self.narrowing = True
        self._narrow()
        self._run()

    def solve(self) -> list[Variant]:
        """The reachable functions, callees first. Raises Refused with all that is wrong."""
        self._run()
        self.narrowing = True
        self._narrow()
        self._run()
        self._retry_with_small_integers()
        self.settled = True
        for variant in self.variants.values():
            if variant.waiting:
                self.outdate(variant)
        self._run()
        order, problems = self._reachable()
        problems += _blamed(order)
        if problems or any(variant.spoilt for variant in order):
            raise Refused(problems or self.past_problems or _describe_unexplained(order))
        return order

    def _reachable(self) -> tuple[list[Variant], list[Problem]]:
        finished: dict[Variant, bool] = {}
        order: list[Variant] = []
        problems: list[Problem] = []

        def visit(variant: Variant) -> None:
            finished[variant] = False
            for callee, places in variant.calls.items():
                if callee not in finished:
                    visit(callee)
                elif not finished[callee]:
                    why = f"`{callee.function.__name__}` ends up calling itself, and {RECURSION[0]}"
                    problems.extend(Problem(place, why, RECURSION[1]) for place in places)
            finished[variant] = True
            order.append(variant)

        for root in self.roots:
            if root not in finished:
                visit(root)
        return order, problems
