"""What a `for` can loop over. Nothing here exists at run time: each becomes a plain loop."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from types import FunctionType

from breadcade.compiler import ir, ranges
from breadcade.compiler.infer import (
    advice,
    calls,
    conditions,
    enums,
    numbers,
    objects,
    sequences,
    special,
    statements,
)
from breadcade.compiler.infer.flow import POISON, Flow, Scope, sound
from breadcade.compiler.infer.knowledge import Env
from breadcade.compiler.infer.numbers import arithmetic, assumed, compare, known, span
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.source import Source
from breadcade.compiler.types import INT, Int, Lazy, Ref, Seq, Str, Tup, describe, get_classes

Body = Callable[[Expr], object]


@dataclass
class Iterable:
    # Loops, giving each item to the body. The key names the loop from one pass to the next.
    run: Callable[[object, Body], None]
    # Only if the items can be had in any order: how many there are, and the one at an offset.
    size: Callable[[], Expr] | None = None
    item: Callable[[Expr], Expr] | None = None
    # Only for a range: its start, stop and step.
    count: tuple[Expr, Expr, int] | None = None
    # Whether Python allows len() and reversed() of it, as it does not for zip or enumerate.
    has_length: bool = False
    is_reversible: bool = False
    # Only for a view that Python searches by hash: rejects an item that `==` would misjudge.
    check_key: Callable[[Expr], None] | None = None


def lazy(items: Iterable) -> Expr:
    return Expr("lazy", Lazy(), (), items)


def lazy_or_value(f: Flow, node: ast.expr) -> Expr:
    """Evaluate something in a place where a generator, `range` or `zip` may stand."""
    if isinstance(node, ast.Call):
        f.line = node.lineno
        return sound(calls.call(f, node))
    if isinstance(node, ast.GeneratorExp):
        return lazy(_comprehension(f, node))
    if isinstance(node, ast.Name) and node.id in f.scope.iterables:
        return lazy(f.scope.iterables[node.id])
    return f.value(node)


def iterable(f: Flow, node: ast.expr) -> Iterable:
    try:
        return over(f, lazy_or_value(f, node))
    except Refusal as refusal:
        f.report(refusal)
        return _indexed(f, f.temporary(INT), lambda at: POISON)


def over(f: Flow, e: Expr) -> Iterable:
    e = objects.present(f, e)
    if isinstance(e.type, Lazy):
        if not isinstance(e.detail, Iterable):
            raise advice.GENERATOR
        return e.detail
    if special.has_override(e, "__iter__"):
        return iterate_override(f, e, "__iter__")
    if sequences.is_table(e):
        is_ordered = not {set, frozenset} & set(get_classes(e.type))
        return replace(over(f, sequences.column(f, e)), is_reversible=is_ordered)
    if isinstance(e.type, (Seq, Tup, Str)):
        e = special.view_as_builtin(f.copy(e))
        items = _indexed(f, f.copy(sequences.length(f, e)), partial(sequences.item, f, e))
        return replace(items, is_reversible=True)
    if isinstance(e.type, Ref) and e.type.exact and isinstance(e.type.exact.value, type):
        return over(f, enums.get_members(f, e))
    raise Refusal(
        f"{describe(e.type)} cannot be looped over", "loop over a list, a tuple or range()"
    )


def iterate_override(f: Flow, e: Expr, name: str) -> Iterable:
    """Return the items of the generator method `name` of `e`."""
    e = f.copy(e)

    def run(key: object, body: Body) -> None:
        def consume(items: Expr) -> Expr:
            over(f, items).run(key, body)
            return ir.NOTHING

        def consume_builtin(owner: Expr) -> Expr:
            items = over(f, owner)
            return consume(lazy(items if name == "__iter__" else backwards(f, items)))

        special.dispatch_method(f, e, name, [], consume_builtin, consume)

    return Iterable(run)


def _count(f: Flow, start: Expr, stop: Expr, step: int, key: object, body: Body) -> None:
    (first_lo, first_hi), (stop_lo, stop_hi) = span(start), span(stop)
    most = max(0, -(((first_lo - stop_hi) if step > 0 else (stop_lo - first_hi)) // abs(step)))
    if not most:
        return
    lo, hi = (first_lo, stop_hi - 1) if step > 0 else (stop_lo + 1, first_hi)
    if start.type.known:
        lo, hi = sorted((first_lo, first_lo + (most - 1) * step))
    entered = ranges.decide("<" if step > 0 else ">", span(start), span(stop))
    counter = f.temporary(Int(lo, hi), start.long or stop.long)
    f.publish()
    skipped = None if entered else Env(dict(f.env.names), {})
    block, back = f.repeat(key, partial(body, counter))
    # The counter itself goes one step further than the body sees.
    reach = ranges.hull(span(start), (lo + min(step, 0), hi + max(step, 0)))
    if f.scope.kernel:
        reach = ranges.overlap(reach, ranges.I32 if counter.long else f.word)
    f.block.append(ir.Loop(block, most, (replace(counter, type=Int(*reach)), start, stop, step)))
    f.resume(f.merge(skipped, back))


def _indexed(f: Flow, size: Expr, item: Callable[[Expr], Expr]) -> Iterable:
    def run(key: object, body: Body) -> None:
        _count(f, integer(0), size, 1, key, lambda at: body(item(at)))

    return Iterable(run, lambda: size, item)


def range_of(f: Flow, args: list[Expr]) -> Iterable:
    args = [f.copy(numbers.to_int(f, sequences.whole(f, e, "a range's limit"))) for e in args]
    if f.scope.kernel:
        args = [e if e.long else assumed(e, f.word) for e in args]
    start, stop = args[:2] if len(args) > 1 else (integer(0), args[0])
    step = args[2] if len(args) > 2 else integer(1)
    f.check(compare(f, "!=", step, integer(0)), "range step is zero")

    def size() -> Expr:
        steps = arithmetic(f, "//", arithmetic(f, "-", start, stop), step)
        return f.copy(numbers.extreme(f, ">", numbers.negate(f, steps), integer(0)))

    def item(at: Expr) -> Expr:
        value = arithmetic(f, "+", start, arithmetic(f, "*", at, step))
        lo, hi = ranges.hull(span(start), span(stop))
        return assumed(value, (lo, hi - 1) if span(step)[0] > 0 else (lo, hi))

    if not step.type.known:
        return replace(_indexed(f, size(), item), has_length=True, is_reversible=True)
    count = start, stop, known(step)
    return Iterable(
        partial(_count, f, *count), size, item, count, has_length=True, is_reversible=True
    )


def enumerated(f: Flow, items: Iterable, start: Expr) -> Iterable:
    start = f.copy(numbers.to_int(f, sequences.whole(f, start, "the start")))
    if items.size and (item := items.item):
        return _indexed(f, items.size(), lambda at: _pair(arithmetic(f, "+", start, at), item(at)))

    def run(key: object, body: Body) -> None:
        f.count += 1
        name = f"index#{f.count}"
        f.assign(name, start)

        def counted(e: Expr) -> None:
            index = f.copy(f.read(name))
            f.assign(name, arithmetic(f, "+", index, integer(1)))
            body(_pair(index, e))

        items.run(key, counted)

    return Iterable(run)


def _pair(*items: Expr) -> Expr:
    return POISON if any(item is POISON for item in items) else sequences.pack(list(items))


def _in_any_order(items: Iterable, use: str) -> tuple[Expr, Callable[[Expr], Expr]]:
    if not items.size or not items.item:
        raise Refusal(f"{use}() cannot take a generator or a pool on a chip", "use a plain `for`")
    return items.size(), items.item


def zipped(f: Flow, each: list[Iterable]) -> Iterable:
    sizes, items = zip(*(_in_any_order(one, "zip") for one in each))
    size = f.copy(reduce(partial(numbers.extreme, f, "<"), sizes))
    return _indexed(f, size, lambda at: _pair(*(item(at) for item in items)))


def backwards(f: Flow, items: Iterable) -> Iterable:
    if items.size and not items.is_reversible:
        raise Refusal(
            "reversed() cannot take a set, a zip, an enumerate or another reversed",
            "reverse the list itself, or loop over a range that counts down",
        )
    if items.count and abs(items.count[2]) == 1:
        start, stop, step = items.count
        ends = [arithmetic(f, "-", end, integer(step)) for end in (stop, start)]
        return replace(range_of(f, [*ends, integer(-step)]), has_length=False, is_reversible=False)
    size, item = _in_any_order(items, "reversed")
    last = f.copy(arithmetic(f, "-", size, integer(1)))
    offsets = 0, max(span(last)[1], 0)
    return _indexed(f, size, lambda at: item(assumed(arithmetic(f, "-", last, at), offsets)))


def _within(f: Flow, body: Body) -> Body:
    """The body, which runs in this scope wherever it is called from."""
    scope, line = f.scope, f.line
    loops = list(scope.loops)

    def resumed(e: Expr) -> None:
        saved = f.scope, f.line, scope.loops
        f.scope, f.line, scope.loops = scope, line, list(loops)
        try:
            body(e)
        finally:
            f.scope, f.line, scope.loops = saved

    return resumed


def generator(f: Flow, function: FunctionType, source: Source, args: list[Expr]) -> Iterable:
    """The generator's code, with the loop's body in the place of each `yield`."""
    args = [f.copy(arg) for arg in args]
    if function in f.inlining:
        raise Refusal("a generator cannot call itself on a chip", "write a loop")

    def run(key: object, body: Body) -> None:
        resumed, outer = _within(f, body), f.inlining

        def on_yield(e: Expr) -> None:
            inner, f.inlining = f.inlining, outer
            try:
                resumed(f.copy(e))
            finally:
                f.inlining = inner

        f.inlining = (*outer, function)
        try:
            calls.inline(f, Scope(function, source, source.locals, on_yield=on_yield), list(args))
        finally:
            f.inlining = outer

    return Iterable(run)


def _comprehension(f: Flow, node: ast.GeneratorExp) -> Iterable:
    outer = f.scope
    first = iterable(f, node.generators[0].iter)
    targets = [*ast.walk(clause.target) for clause in node.generators]
    names = frozenset(outer.mangle(name.id) for name in targets if isinstance(name, ast.Name))
    f.count += 1
    scope = replace(outer, locals=names, suffix=f"#{f.count}", outer=outer, loops=[])

    def clause(index: int, body: Body, e: Expr) -> None:
        saved, f.scope = f.scope, scope
        statements.assign(f, node.generators[index].target, e)

        def rest() -> Expr:
            if index + 1 < len(node.generators):
                inner = node.generators[index + 1]
                iterable(f, inner.iter).run(inner, partial(clause, index + 1, body))
            elif isinstance(node.elt, ast.Starred):
                iterable(f, node.elt.value).run(node.elt, body)
            else:
                body(f.evaluate(node.elt))
            return ir.NOTHING

        tests = node.generators[index].ifs
        test = conditions.condition(f, ast.BoolOp(ast.And(), tests)) if tests else ir.TRUE
        f.branch(test, rest, lambda: ir.NOTHING)
        f.scope = saved

    return Iterable(lambda key, body: first.run(key, partial(clause, 0, _within(f, body))))


def for_loop(f: Flow, node: ast.For) -> None:
    items = iterable(f, node.iter)

    def whole(end: ir.Label) -> None:
        def turn(e: Expr) -> None:
            statements.assign(f, node.target, e)
            _loop_body(f, node.body, end)

        items.run(node, turn)
        f.execute(node.orelse)

    f.labelled(whole)


def while_loop(f: Flow, node: ast.While) -> None:
    def turns(end: ir.Label, done: ir.Label) -> None:
        def turn() -> None:
            test = conditions.condition(f, node.test)
            f.branch(~test, lambda: f.jump(done), lambda: ir.NOTHING)
            _loop_body(f, node.body, end)

        block, back = f.repeat(node, turn)
        f.block.append(ir.Loop(block, None if back else 1))
        f.resume(None)

    def whole(end: ir.Label) -> None:
        f.labelled(partial(turns, end))
        f.execute(node.orelse)

    f.labelled(whole)


def _loop_body(f: Flow, body: list[ast.stmt], end: ir.Label) -> None:
    def once(next_turn: ir.Label) -> None:
        loops = f.scope.loops
        loops.append((end, next_turn))
        try:
            f.execute(body)
        finally:
            loops.pop()

    f.labelled(once)
