"""The state of one pass over one function: what is known here, and the statements so far."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, ClassVar, NoReturn

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.analysis import Analysis, Variant
from breadcade.compiler.infer.knowledge import Binding, Env, Fact
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Place, Problem, Refusal
from breadcade.compiler.snapshot import Slot
from breadcade.compiler.source import Source
from breadcade.compiler.types import BOOL, NEVER, SPOILT, Bad, Int, Type

POISON = ir.constant(SPOILT)


class Unreachable(Exception):
    """Control does not get past this point, at least with the types known so far."""


@dataclass
class Scope:
    """The function being analysed, or a generator or library function inlined into it."""

    function: FunctionType
    source: Source
    locals: frozenset[str]
    suffix: str = ""
    # A generator expression sees the variables around it.
    outer: Scope | None = None
    # Library code reports the line that used it.
    place: Place | None = None
    kernel: bool = False
    # Where `break` and `continue` go.
    loops: list[tuple[ir.Label, ir.Label]] = field(default_factory=list)
    iterables: dict[str, Any] = field(default_factory=dict)
    on_yield: Callable[[Expr], None] | None = None
    on_return: Callable[[Expr], None] | None = None

    def owner(self, name: str) -> Scope | None:
        if name in self.locals:
            return self
        return self.outer.owner(name) if self.outer else None

    def mangle(self, name: str) -> str:
        private = name[:2] == "__" and name[-2:] != "__"
        return self.source.private + name if private else name


@dataclass(slots=True)
class Test:
    """A condition, and what is known if it holds and if not; None where that cannot be."""

    expr: Expr
    true: Env | None
    false: Env | None

    def __invert__(self) -> Test:
        return Test(ir.negation(self.expr), self.false, self.true)


class Flow:
    # The walkers of the syntax tree, which is what the other modules here are part of.
    evaluate: ClassVar[Callable[[Any, ast.expr], Expr]]
    execute: ClassVar[Callable[[Any, list[ast.stmt]], None]]

    def __init__(self, analysis: Analysis, variant: Variant) -> None:
        self.analysis = analysis
        self.snapshot = analysis.snapshot
        self.variant = variant
        source = variant.source
        kernel = "kernel" in variant.function.__dict__
        self.scope = Scope(variant.function, source, source.locals, kernel=kernel)
        self.word = ranges.signed(analysis.target.word_bits)
        self.line = source.line
        self.env = Env({}, {})
        self.block: list[ir.Statement] = []
        self.count = 0  # of temporary names
        self.effects = 0  # of statements that change something
        self.wraps = 0  # of results cut down by a mask still to come
        self.clock = 0  # of passes over loops
        # For each store, output or call so far, the names that it writes, as bits.
        self.side_effects: list[int] = []
        self.inlining: tuple[FunctionType, ...] = ()
        self.missed: dict[str, int] = {}  # when each unassigned variable was last read
        # A loop takes back what its earlier passes added to these.
        self.gives: list[tuple[Slot, Type]] = []
        self.calls: list[tuple[Variant, Place]] = []
        self.jumps: list[tuple[ir.Label, Env]] = []
        self.problems: list[Problem] = []

    @property
    def place(self) -> Place:
        return self.scope.place or Place(self.scope.source.path, self.line)

    def report(self, refusal: Refusal) -> None:
        self.variant.spoilt = True
        if refusal.why:
            self.problems.append(Problem(self.place, refusal.why, refusal.instead))

    def note_side_effect(self, name: str) -> None:
        """Record a store to the cell `name`, or output, here and for every caller."""
        self.side_effects.append(self.analysis.bit(name))
        self.analysis.note_writes(self.variant, self.analysis.bit(name))

    def or_poison(self, action: Callable[[], Expr]) -> Expr:
        try:
            return action()
        except Refusal as refusal:
            self.report(refusal)
            return POISON

    # Evaluation in order.

    def value(self, node: ast.expr) -> Expr:
        """Evaluate something that is of no use if it was refused."""
        return sound(self.evaluate(node))

    def values(self, nodes: Iterable[ast.expr], *earlier: Expr) -> list[Expr]:
        """Evaluate these after `earlier`, and return all as they stood at their own turn."""
        done = list(earlier)
        for node in nodes:
            done.append(self.keeping([done], self.evaluate, node))
        return done

    def keeping[Result](
        self, held: list[list[Expr]], action: Callable[..., Result], *args: Any
    ) -> Result:
        """Do the action. If it changes anything, first copy the `held` values that could change."""
        block, at, effects = self.block, len(self.block), self.effects
        result = action(*args)
        if self.effects != effects:
            for exprs in held:
                for index, e in enumerate(exprs):
                    if not self._steady(e):
                        exprs[index] = self.temporary(e.type, e.long)
                        block.insert(at, ir.Assign(exprs[index].detail, e))
        return result

    def _steady(self, e: Expr) -> bool:
        if e.type.known:
            return True
        if e.op == "read":
            return e.detail[0] == "#" or not self.scope.source.walrus
        return e.op != "load" and all(map(self._steady, e.args))

    def temporary(self, t: Type, long: bool = False) -> Expr:
        self.count += 1
        return Expr("read", t, (), f"#{self.count}", None, long)

    def copy(self, e: Expr) -> Expr:
        """The value as it is now, whatever is assigned later."""
        if e.type.known or (e.op == "read" and e.detail[0] == "#"):
            return e
        kept = self.temporary(e.type, e.long)
        kept.about = e.about
        self.block.append(ir.Assign(kept.detail, e))
        return kept

    def apart(self, e: Expr) -> Expr:
        """The value, safe to assign: C goes a leaf at a time, and each may mention the last."""
        scalar = isinstance(e.type, (Int, types.Float, types.Ref)) or e.op == "read"
        return (
            e
            if scalar or isinstance(e.type, types.Seq) and e.type.cls is not tuple
            else self.copy(e)
        )

    def reusable(self, e: Expr) -> Expr:
        """The value, cheap to mention twice before anything else is assigned."""
        inner = e
        while inner.op == "view":
            inner = inner.args[0]
        simple = inner.op == "load" and len(inner.args) == 1 and inner.args[0].type.known
        return e if simple or inner.op == "read" else self.copy(e)

    def do(self, action: Any, args: list[Expr], t: Type, cause: str = "") -> Expr:
        result = self.temporary(t)
        site = ir.Site(self.place, cause) if cause else None
        self.block.append(ir.Do(result, action, args, site))
        return result

    # Variables.

    def read(self, key: str, long: bool = False) -> Expr:
        binding = self.env.names.get(key)
        if binding is None:
            self.missed[key] = self.clock
            self.stop("unset variable")
        binding.mark(self.clock)
        t = usable(binding.type, key.partition("#")[0])
        if binding.unset and not self.scope.kernel:
            self.block.append(ir.Require(key, None, ir.Site(self.place, "unset variable")))
            self.env.names[key] = Binding(t, binding.origin)
        return Expr("read", t, (), key, (key, binding.origin, self.effects), long)

    def assign(self, key: str, e: Expr) -> None:
        e = self.apart(e)
        self.block.append(ir.Assign(key, e))
        self.env.names[key] = Binding(e.type, object())
        self.effects += 1

    def publish(self, facts: Iterable[Any] | None = None) -> None:
        """Let the rest of the program see the attributes that were assigned lately."""
        for cell in list(self.env.facts) if facts is None else facts:
            fact = self.env.facts.get(cell)
            if fact and fact.pending is not NEVER:
                self.gives.append((cell, fact.pending))
                self.env.facts[cell] = Fact(fact.owner, fact.type, NEVER)

    # Control.

    def stop(self, cause: str) -> NoReturn:
        self.block.append(ir.Stop(ir.Site(self.place, cause)))
        raise Unreachable

    def check(self, holds: Expr, cause: str) -> None:
        """Stop the program unless this holds."""
        test = self.test(holds)
        if test.true is None:
            self.stop(cause)
        if test.false is not None:
            self.block.append(ir.If(ir.negation(holds), [ir.Stop(ir.Site(self.place, cause))]))
        self.env = test.true

    def test(self, e: Expr) -> Test:
        assert isinstance(e.type, Int)
        if e.type.known:
            return Test(ir.TRUE, self.env, None) if e.type.lo else Test(ir.FALSE, None, self.env)
        true, false = self.env.given(e, True, self.effects), self.env.given(e, False, self.effects)
        return Test(e if true and false else ir.TRUE if true else ir.FALSE, true, false)

    def attempt[Result](
        self, env: Env | None, action: Callable[[], Result]
    ) -> tuple[list[ir.Statement], Env | None, Result | None]:
        """Do the action apart. Returns its statements and, if it comes to an end, the rest."""
        if env is None:
            return [], None, None
        outer = self.block, self.scope, self.line
        block: list[ir.Statement] = []
        self.env, self.block = env, block
        try:
            result = action()
        except Unreachable:
            return block, None, None
        finally:
            self.block, self.scope, self.line = outer
        return block, self.env, result

    def merge(self, a: Env | None, b: Env | None) -> Env | None:
        return a.merge(b, self.gives) if a and b else a or b

    def resume(self, env: Env | None) -> None:
        if env is None:
            raise Unreachable
        self.env = env

    def branch(
        self, test: Test | Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr]
    ) -> Expr:
        """One action or the other, and its value."""
        test = self.test(test) if isinstance(test, Expr) else test
        if test.true is None or test.false is None:
            self.resume(test.true or test.false)
            return then() if test.true else otherwise()
        first, true, a = self.attempt(test.true, then)
        second, false, b = self.attempt(test.false, otherwise)
        t = types.join(a.type if a else NEVER, b.type if b else NEVER)
        long = any(e.long for e in (a, b) if e)
        if a and b and not first and not second:
            result = _select(test.expr, a, b, t)
            result.long = long
        else:
            result = self.temporary(t, long)
            for block, e in ((first, a), (second, b)):
                if e and not t.known:
                    block.append(ir.Assign(result.detail, e))
            self.block.append(ir.If(test.expr, first, second))
        self.resume(self.merge(true, false))
        usable(t)
        return result

    def both(self, first: Test, second: Callable[[], Test]) -> Test:
        """`first and second`."""
        if first.true is None:
            return first
        block, _, rest = self.attempt(first.true, second)
        if first.false is None:
            self.block += block
            if rest is None:
                raise Unreachable
            return rest
        rest = rest or Test(ir.FALSE, None, None)
        false = self.merge(first.false, rest.false)
        if rest.true is None:
            self.block += [ir.If(first.expr, block)] if block else []
            return Test(ir.FALSE, None, false)
        if not block:
            return Test(_select(first.expr, rest.expr, ir.FALSE, BOOL), rest.true, false)
        result = self.temporary(BOOL)
        block.append(ir.Assign(result.detail, rest.expr))
        self.block.append(ir.If(first.expr, block, [ir.Assign(result.detail, ir.FALSE)]))
        return Test(result, rest.true, false)

    def either(self, first: Test, second: Callable[[], Test]) -> Test:
        return ~self.both(~first, lambda: ~second())

    def outcome(self, test: Test) -> Expr:
        """A test as a value."""
        self.resume(self.merge(test.true, test.false))
        return test.expr

    def jump(self, label: ir.Label) -> NoReturn:
        self.block.append(ir.Jump(label))
        self.jumps.append((label, self.env))
        raise Unreachable

    def labelled(self, action: Callable[[ir.Label], object]) -> None:
        """Do the action, which may jump to its own end."""
        label, start = ir.Label(), len(self.jumps)
        block, env, _ = self.attempt(self.env, lambda: action(label))
        arrivals = [other for to, other in self.jumps[start:] if to is label]
        self.jumps[start:] = [jump for jump in self.jumps[start:] if jump[0] is not label]
        for other in arrivals:
            env = self.merge(env, other)
        self.block += [ir.Block(label, block)] if arrivals else block
        self.resume(env)

    def repeat(
        self, key: object, body: Callable[[], object]
    ) -> tuple[list[ir.Statement], Env | None]:
        """Analyse a loop's body until it holds for every turn. Returns it, and its end's state."""
        self.publish()
        entry = self.env.names
        head = dict(entry)
        logs: list[list[Any]] = [self.gives, self.calls, self.jumps, self.problems]
        marks = [len(log) for log in logs]
        turns = cuts = 0
        spoilt = self.variant.spoilt

        def turn() -> None:
            body()
            self.publish()

        while True:
            for log, mark in zip(logs, marks):
                del log[mark:]
            self.variant.spoilt = spoilt
            start = self.clock = self.clock + 1
            self.effects += 1  # an earlier turn may have changed anything
            block, back, _ = self.attempt(Env(dict(head), {}), turn)
            if back is None:
                return block, None
            changed = {n: new for n, new in back.names.items() if new is not head.get(n)}
            grown, shrunk = {}, {}
            for name, new in changed.items():
                old, first = head.get(name), entry.get(name)
                if (old.stamp if old else self.missed.get(name, 0)) < start:
                    continue
                if first:
                    first.mark(self.clock)
                new.mark(self.clock)
                t = types.join(old.type, new.type) if old else new.type
                if old is None or t != old.type:
                    if old:
                        t = self._widen((key, name), old.type, t, turns)
                    grown[name] = Binding(t, object(), first is None or first.unset)
                elif first and (t := types.join(first.type, new.type)) != old.type:
                    shrunk[name] = Binding(t, object(), first.unset)
            if not grown and (not shrunk or cuts):
                break
            if any(binding.type is SPOILT for binding in grown.values()):
                # Later passes read the rejected value and cannot find its cause again.
                marks[3], spoilt = len(self.problems), self.variant.spoilt
            head.update(grown or shrunk)
            turns += 1
            cuts += not grown
        # Where the body leaves early, it may hold what an earlier turn assigned but never read.
        for _, env in self.jumps[marks[2] :]:
            for name, new in changed.items():
                old = env.names.get(name)
                if old is None or old is head.get(name) or old.parents:
                    env.names[name] = Binding.of(old, new)
        return block, back

    def _widen(self, key: object, old: Type, new: Type, turns: int) -> Type:
        haste = self.variant.haste.get(key, -1)
        if self.scope.kernel:
            haste = max(haste, 1 if self.word[1] < ranges.I32[1] else 2)
        elif turns:
            haste = self.variant.haste[key] = max(haste, turns - 1)
        return new if haste < 0 else types.widen(old, new, haste)


def _select(test: Expr, a: Expr, b: Expr, t: Type) -> Expr:
    if t == BOOL:
        if b.type.known and b.type == ir.FALSE.type:
            return test if a.type.known else Expr("and", t, (test, a))
        if a.type.known and a.type == ir.TRUE.type:
            return Expr("or", t, (test, b))
    return Expr("select", t, (test, a, b))


def usable(t: Type, name: str = "") -> Type:
    if isinstance(t, Bad):
        if not t.why:
            raise Refusal
        raise Refusal(f"{f'`{name}`' if name else 'this'} is {t.why}", t.instead)
    return t


def sound(e: Expr) -> Expr:
    if e.type is SPOILT:
        raise Refusal
    return e
