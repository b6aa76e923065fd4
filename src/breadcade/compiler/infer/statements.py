"""The walk over statements."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.infer import (
    advice,
    conditions,
    expressions,
    formatting,
    loops,
    numbers,
    objects,
    operators,
    patterns,
    sequences,
    text,
)
from breadcade.compiler.infer.flow import POISON, Flow, Unreachable, sound
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal, describe_internal_error
from breadcade.compiler.types import Ref, Seq

SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Raise, ast.Assert)


def execute(f: Flow, body: list[ast.stmt]) -> None:
    skip = None
    for node, following in zip(body, [*body[1:], None]):
        if node is skip:
            continue
        if isinstance(following, (ast.AugAssign, ast.Assign)) and (
            both := _masked(f, node, following)
        ):
            node, skip = both, following
        f.line = node.lineno
        outer, scope = f.block, f.scope
        if isinstance(node, SIMPLE) and scope.place is None and not scope.on_yield:
            f.block = []
            outer.append(ir.Line(f.place, f.block))
        try:
            handler = HANDLERS.get(type(node))
            if handler is None:
                raise advice.for_syntax(node)
            handler(f, node)
        except Refusal as refusal:
            f.scope = scope
            f.report(refusal)
            _salvage(f, node)
        except Unreachable:
            raise
        except Exception as error:
            f.scope = scope
            f.report(describe_internal_error(error))
            _salvage(f, node)
        finally:
            f.block = outer


def _salvage(f: Flow, node: ast.stmt) -> None:
    """Go on as well as possible after a refused statement, to find the other problems."""
    if isinstance(node, (ast.Try, ast.TryStar, ast.With)):
        before = f.test(f.temporary(types.BOOL))
        f.branch(before, partial(_suite, f, node.body), lambda: ir.NOTHING)
    if isinstance(node, ast.Delete) and isinstance(node.targets[0], ast.Subscript):
        sequences.spoil(f, f.evaluate(node.targets[0].value))
    for inner in ast.walk(node):
        name = None
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
            name = inner.id
        elif isinstance(inner, (ast.FunctionDef, ast.ClassDef, ast.alias)):
            name = getattr(inner, "asname", None) or inner.name.partition(".")[0]
        if name and f.scope.owner(name):
            bind_name(f, name, POISON)
    if isinstance(node, (ast.Return, ast.Raise)):
        leave(f, POISON)


def _masked(f: Flow, first: ast.stmt, second: ast.AugAssign | ast.Assign) -> ast.stmt | None:
    """`x *= k` and then `x &= mask` as one statement, so that the mask covers the product."""
    last = second if isinstance(second, ast.AugAssign) else second.value
    if not isinstance(getattr(last, "op", None), (ast.BitAnd, ast.Mod)):
        return None
    if first not in f.analysis.made:
        f.analysis.made[first] = _joined(_plain_assignment(first), _plain_assignment(second))
    joined = f.analysis.made[first]
    if not isinstance(joined, ast.Assign):
        return None
    target = joined.targets[0]
    if isinstance(target, ast.Attribute):
        # Not if it is a property, which would see both values.
        call_count = len(f.calls)
        owner = expressions.peek(f, target.value)
        if not isinstance(t := types.without_none(owner), Ref) or len(f.calls) != call_count:
            return None
        # Nor if a call may rebind the owner between its read and its write.
        is_local = isinstance(target.value, ast.Name) and f.scope.owner(target.value.id)
        if not (is_local or t.known) and any(isinstance(n, ast.Call) for n in ast.walk(first)):
            return None
        if any(isinstance(getattr(kind.cls, target.attr, None), property) for kind in t.kinds):
            return None
    return joined


def _plain_assignment(node: ast.stmt) -> tuple[ast.expr, ast.BinOp] | None:
    if isinstance(node, ast.AugAssign):
        return node.target, ast.copy_location(
            expressions.InPlaceOperation(node.target, node.op, node.value), node
        )
    if (
        isinstance(node, ast.Assign)
        and len(node.targets) == 1
        and isinstance(node.value, ast.BinOp)
    ):
        return node.targets[0], node.value
    return None


def _joined(
    first: tuple[ast.expr, ast.BinOp] | None, second: tuple[ast.expr, ast.BinOp] | None
) -> ast.Assign | None:
    if not first or not second or not isinstance(first[0], (ast.Name, ast.Attribute)):
        return None
    name, mask = ast.unparse(first[0]), second[1].right
    simple = all(
        isinstance(inner, (ast.Constant, ast.BinOp, ast.operator, ast.Load, ast.Name))
        and getattr(inner, "id", None) != name
        for inner in ast.walk(mask)
    )
    if not simple or not name == ast.unparse(second[0]) == ast.unparse(second[1].left):
        return None
    value = ast.copy_location(type(second[1])(first[1], second[1].op, mask), second[1])
    return ast.copy_location(ast.Assign([first[0]], value), first[1])


def bind_name(f: Flow, name: str, e: Expr) -> None:
    name = f.scope.mangle(name)
    scope = f.scope.owner(name)
    if scope:
        f.assign(name + scope.suffix, as_declared(f, name, e))
    else:
        module = f.snapshot.module(f.scope.function.__globals__)
        objects.store(f, objects.use(f, module.kinds[0], name), (ir.constant(module),), e)


def as_declared(f: Flow, name: str, e: Expr) -> Expr:
    """In a kernel, an integer is a word unless it is annotated as a Long."""
    if not f.scope.kernel:
        return e
    return numbers.assumed(
        e, ranges.I32 if f.scope.source.annotations.get(name) == "Long" else f.word
    )


def assign(f: Flow, target: ast.expr, e: Expr) -> None:
    if isinstance(target, ast.Name):
        bind_name(f, target.id, e)
    elif isinstance(target, (ast.Tuple, ast.List)):
        for inner, item in zip(target.elts, _shares(f, target.elts, e)):
            assign(f, inner.value if isinstance(inner, ast.Starred) else inner, item)
    elif isinstance(target, ast.Attribute):
        e, owner = f.values([target.value], e)
        objects.set_attribute(f, owner, f.scope.mangle(target.attr), e)
    elif isinstance(target, ast.Subscript):
        e, owner, index = f.values([target.value, target.slice], e)
        sequences.set_subscript(f, owner, sound(index), e)
    else:
        raise advice.for_syntax(target)


def _shares(f: Flow, targets: list[ast.expr], e: Expr) -> list[Expr]:
    """What each target of an unpacking gets."""
    if e is POISON:
        return [e] * len(targets)
    star = next((at for at, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if star is None:
        return sequences.unpack(f, e, len(targets))
    items = sequences.unpack(f, e)
    end = len(items) - (len(targets) - star - 1)
    if end < star:
        f.stop("wrong number of values to unpack")
    return [*items[:star], sequences.pack(items[star:end], list), *items[end:]]


def _assign(f: Flow, node: ast.Assign) -> None:
    first = node.targets[0]
    bits = _register_bits(f, first) if len(node.targets) == 1 else 0
    e = expressions.number(f, node.value, numbers.Need(bits)) if bits else f.evaluate(node.value)
    if len(node.targets) > 1:
        e = f.copy(e)
    for target in node.targets:
        assign(f, target, e)


def _register_bits(f: Flow, target: ast.expr) -> int:
    """Return the width of the register that `target` names, or 0 if it is no register."""
    if not isinstance(target, ast.Subscript):
        return 0
    return sequences.register_bits(ir.constant(expressions.peek(f, target.value)))


def _annotated(f: Flow, node: ast.AnnAssign) -> None:
    if node.value:
        assign(f, node.target, f.evaluate(node.value))


def _augmented(f: Flow, node: ast.AugAssign) -> None:
    target, op = node.target, type(node.op)
    place: list[Expr] = []
    old: Callable[[], Expr] = partial(f.evaluate, target)
    if isinstance(target, ast.Attribute):
        name = f.scope.mangle(target.attr)
        place.append(f.reusable(objects.present(f, f.value(target.value))))
        old = partial(objects.attribute, f, place[0], name)
    elif isinstance(target, ast.Subscript):
        place += [f.reusable(sound(e)) for e in f.values([target.value, target.slice])]
        if isinstance(place[0].type, Seq):
            place[1] = f.reusable(sequences.position(f, place[0], place[1]))
        old = partial(sequences.subscript, f, *place)
    held = [f.keeping([place], f.or_poison, old)]
    need = numbers.Need(sequences.register_bits(place[0]) if place else 0)
    operand_need = need if op in (ast.BitAnd, ast.BitOr, ast.BitXor) else numbers.EXACT
    old_type = held[0].type
    if (
        op is ast.BitAnd
        and isinstance(old_type, types.Int)
        and not types.has_custom_class(old_type)
    ):
        operand_need = expressions.masked(old_type.span, need)
    operand = f.keeping([place, held], expressions.number, f, node.value, operand_need)
    new = f.keeping([place], f.or_poison, partial(_updated, f, op, held[0], operand, need))
    if isinstance(target, ast.Attribute):
        objects.set_attribute(f, place[0], name, new)
    elif isinstance(target, ast.Subscript):
        sequences.set_subscript(f, place[0], place[1], new)
    else:
        assign(f, target, new)


def _updated(f: Flow, op: type, old: Expr, operand: Expr, need: numbers.Need) -> Expr:
    new = operators.apply_binary(f, op, sound(old), sound(operand), need, in_place=True)
    storable = isinstance(new.type, types.Int) and not need.bits
    return numbers.checked(f, new, numbers.STORABLE) if storable else new


def _expression(f: Flow, node: ast.Expr) -> None:
    value, on_yield = node.value, f.scope.on_yield
    if isinstance(value, ast.Yield) and on_yield:
        on_yield(f.evaluate(value.value) if value.value else ir.NOTHING)
    elif isinstance(value, ast.YieldFrom) and on_yield:
        loops.iterable(f, value.value).run(node, on_yield)
    elif not isinstance(value, ast.Constant):
        f.evaluate(value)


def _suite(f: Flow, body: list[ast.stmt]) -> Expr:
    execute(f, body)
    return ir.NOTHING


def _if(f: Flow, node: ast.If) -> None:
    test = conditions.condition(f, node.test)
    f.branch(test, partial(_suite, f, node.body), partial(_suite, f, node.orelse))


def _match(f: Flow, node: ast.Match) -> None:
    subject = f.copy(f.value(node.subject))

    def cases(rest: list[ast.match_case]) -> Expr:
        if not rest:
            return ir.NOTHING
        case = rest[0]
        f.line = case.pattern.lineno
        test = patterns.matches(f, subject, case.pattern)
        if case.guard:
            test = f.both(test, partial(conditions.condition, f, case.guard))
        return f.branch(test, partial(_suite, f, case.body), partial(cases, rest[1:]))

    cases(node.cases)


def leave(f: Flow, e: Expr) -> None:
    if f.scope.on_return:
        f.scope.on_return(e)
    e = as_declared(f, "return", e)
    f.publish()
    f.gives.append((f.variant.result, e.type))
    f.block.append(ir.Return(e))
    raise Unreachable


def _return(f: Flow, node: ast.Return) -> None:
    leave(f, f.evaluate(node.value) if node.value else ir.NOTHING)


def _fail(f: Flow, otherwise: str, message: ast.expr | None) -> Expr:
    pieces = formatting.resolve_deferred(f, formatting.gather(f, [message])[0]) if message else []
    cause = ""
    while pieces and pieces[0].type.known:
        cause += pieces.pop(0).type.text
    site = ir.Site(f.place, cause if cause or pieces else otherwise)
    f.block.append(ir.Stop(site, text.steps(f, pieces), sum(piece.type.size for piece in pieces)))
    raise Unreachable


def _raise(f: Flow, node: ast.Raise) -> None:
    error, message = node.exc, None
    if isinstance(error, ast.Call):
        message = error.args[0] if error.args else None
        error = error.func
    _fail(f, ast.unparse(error) if error else "error", message)


def _assert(f: Flow, node: ast.Assert) -> None:
    fail = partial(_fail, f, "assertion failed", node.msg)
    f.branch(~conditions.condition(f, node.test), fail, lambda: ir.NOTHING)


HANDLERS: dict[type, Callable[[Flow, Any], object]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.Expr: _expression,
    ast.If: _if,
    ast.Match: _match,
    ast.For: lambda f, node: loops.for_loop(f, node),
    ast.While: lambda f, node: loops.while_loop(f, node),
    ast.Break: lambda f, node: f.jump(f.scope.loops[-1][0]),
    ast.Continue: lambda f, node: f.jump(f.scope.loops[-1][1]),
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.Pass: lambda f, node: None,
    ast.Global: lambda f, node: None,
}
