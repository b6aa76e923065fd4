"""The walk over expressions."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.infer import (
    advice,
    calls,
    conditions,
    formatting,
    numbers,
    objects,
    operators,
    sequences,
    special,
    statements,
    text,
)
from breadcade.compiler.infer.flow import POISON, Flow, Unreachable, sound
from breadcade.compiler.infer.numbers import EXACT, Need
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import NO_HEAP, Refusal, describe_internal_error
from breadcade.compiler.types import Int, Lazy


class InPlaceOperation(ast.BinOp):
    """The operation of an augmented assignment that was joined with its mask."""


def evaluate(f: Flow, node: ast.expr) -> Expr:
    """The value; or POISON, once the reason that there is none has been reported."""
    line, f.line = f.line, node.lineno
    try:
        handler = HANDLERS.get(type(node))
        if handler is None:
            raise advice.for_syntax(node)
        return handler(f, node)
    except Refusal as refusal:
        f.report(refusal)
        return POISON
    except (ArithmeticError, ValueError) as error:
        # From working a constant out, and so just what Python would raise here.
        f.report(Refusal(f"this raises {type(error).__name__}: {error}", "correct the expression"))
        return POISON
    except Unreachable:
        raise
    except Exception as error:
        f.report(describe_internal_error(error))
        return POISON
    finally:
        f.line = line


def _constant(f: Flow, node: ast.Constant) -> Expr:
    return integer(node.value) if type(node.value) is int else objects.lift(f, node.value, "")


def _name(f: Flow, node: ast.Name) -> Expr:
    name = f.scope.mangle(node.id)
    scope = f.scope.owner(name)
    if scope is None:
        return objects.variable(f, name)
    if name == scope.source.keywords_parameter and name + scope.suffix not in f.env.names:
        raise Refusal(f"`**{name}` makes a new dict, and {NO_HEAP}", "name each parameter")
    return f.read(
        name + scope.suffix, scope.kernel and scope.source.annotations.get(name) == "Long"
    )


def _attribute(f: Flow, node: ast.Attribute) -> Expr:
    name, inner = f.scope.mangle(node.attr), node.value
    if isinstance(inner, ast.Call) and getattr(inner.func, "id", "") == "super":
        receiver, found = calls.inherited(f, inner, name)
        if getter := objects.get_property_accessor(found, "fget"):
            return calls.invoke(f, getter, [receiver])
        raise Refusal(f"`super().{name}` is not a property", "name the base class")
    return objects.attribute(f, f.value(inner), name)


def _subscript(f: Flow, node: ast.Subscript) -> Expr:
    if isinstance(node.slice, ast.Slice):
        return sequences.slice_of(f, f.value(node.value), node.slice)
    inner = node.value
    if isinstance(inner, ast.Dict) and (table := _literal(f, inner)) is not None:
        return sequences.subscript(f, table, f.value(node.slice))
    return sequences.subscript(f, *map(sound, f.values([inner, node.slice])))


def _literal(f: Flow, node: ast.expr) -> Expr | None:
    if node not in f.analysis.made:
        try:
            f.analysis.made[node] = ast.literal_eval(node)
        except ValueError, TypeError:
            f.analysis.made[node] = None
    value = f.analysis.made[node]
    return None if value is None else objects.lift(f, value, f"table_{node.lineno}")


def _display(f: Flow, node: ast.Tuple | ast.List) -> Expr:
    if isinstance(node, ast.Tuple) and (table := _literal(f, node)):
        return table
    items = sequences.evaluate_items(f, node.elts)
    return sequences.pack(items, tuple if isinstance(node, ast.Tuple) else list)


def _call(f: Flow, node: ast.Call) -> Expr:
    result = calls.call(f, node)
    if isinstance(result.type, Lazy):
        raise advice.GENERATOR
    return result


def _generator(f: Flow, node: ast.GeneratorExp) -> Expr:
    raise advice.GENERATOR


def _test(f: Flow, node: ast.expr) -> Expr:
    return f.outcome(conditions.condition(f, node))


def _conditional(f: Flow, node: ast.IfExp) -> Expr:
    test = conditions.condition(f, node.test)
    return f.branch(test, partial(f.evaluate, node.body), partial(f.evaluate, node.orelse))


def _logical(f: Flow, node: ast.BoolOp, index: int = 0) -> Expr:
    first = f.evaluate(node.values[index])
    if index + 1 == len(node.values):
        return first
    rest = partial(_logical, f, node, index + 1)
    if first is POISON:
        rest()
        raise Refusal
    plain = isinstance(first.type, Int) and first.type.cls is bool
    if special.has_override(first, "__bool__", "__len__"):
        first = f.copy(first)
    first = first if plain else f.reusable(first)
    test = conditions.truth(f, first)
    if isinstance(node.op, ast.Or):
        return f.branch(test, lambda: ir.TRUE if plain else objects.some(first), rest)
    return f.branch(test, rest, lambda: ir.FALSE if plain else _falsy(first))


def _falsy(e: Expr) -> Expr:
    """The value, given that it is false."""
    if isinstance(e.type, Int) and not special.has_override(e, "__bool__"):
        return ir.view(e, Int(0, 0, e.type.cls))
    return ir.NOTHING if conditions.is_always_true(objects.some(e).type) else e


def _walrus(f: Flow, node: ast.NamedExpr) -> Expr:
    statements.bind_name(f, node.target.id, f.evaluate(node.value))
    return f.value(node.target)


def _text(f: Flow, node: ast.JoinedStr) -> Expr:
    return text.build(f, formatting.gather(f, [node])[0])


def _arithmetic(f: Flow, node: ast.BinOp | ast.UnaryOp) -> Expr:
    e = number(f, node, EXACT)
    if isinstance(e.type, Int) and not ranges.within(e.type.span, numbers.STORABLE):
        return numbers.checked(f, e, numbers.STORABLE)
    return e


def number(f: Flow, node: ast.expr, need: Need) -> Expr:
    """Evaluate, knowing how much of the result matters."""
    if need is not EXACT and (node, Need) in f.variant.unmasked:
        need = EXACT
    if isinstance(node, ast.UnaryOp):
        if isinstance(node.op, ast.Not):
            return _test(f, node)
        wraps = f.wraps
        e = sound(number(f, node.operand, need))
        _check_operands_exact(f, node, wraps, e)
        return operators.apply_unary(f, type(node.op), e, need)
    if not isinstance(node, ast.BinOp):
        return f.evaluate(node)
    op = operators.OPERATORS[type(node.op)][0]
    wraps = f.wraps
    right = None
    if op in ("&", "%", ">>") and isinstance(node.left, (ast.BinOp, ast.UnaryOp)):
        if node not in f.variant.unmasked and isinstance(mask := peek(f, node.right), Int):
            right = None if types.has_custom_class(mask) else mask.span
    left_need = _left_need(op, node.left, right, need)
    held = [number(f, node.left, left_need)]
    right_need = need if op in ("+", "-", "*") else Need(need.bits) if op in "&|^" else EXACT
    if op == "&" and node not in f.variant.unmasked and isinstance(held[0].type, Int):
        right_need = masked(held[0].type.span, right_need)
    b = f.keeping([held], number, f, node.right, right_need)
    f.line = node.lineno
    _check_operands_exact(f, node, wraps, held[0], b)
    in_place = isinstance(node, InPlaceOperation)
    result = operators.apply_binary(f, type(node.op), sound(held[0]), sound(b), need, in_place)
    if f.wraps != wraps and op in ("&", "%", ">>"):
        # Bits were dropped on the strength of this mask: see that it was as expected.
        changed = right and not (isinstance(b.type, Int) and ranges.within(b.type.span, right))
        if (changed or not isinstance(result.type, Int)) and node not in f.variant.unmasked:
            f.variant.unmasked.add(node)
            f.analysis.outdate(f.variant)
    return result


def _check_operands_exact(f: Flow, node: ast.expr, wraps: int, *operands: Expr) -> None:
    """Analyse again without masks if bits were dropped from an operand of a non-int operator."""
    if f.wraps == wraps or (node, Need) in f.variant.unmasked:
        return
    for t in (types.without_none(e.type) for e in operands):
        if not isinstance(t, (Int, types.Bad)) or isinstance(t, Int) and types.has_custom_class(t):
            f.variant.unmasked.update((node, (node, Need)))
            f.analysis.outdate(f.variant)


def peek(f: Flow, node: ast.expr) -> types.Type:
    """The type of an expression before its turn; NEVER if it has a call in it."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return Int(node.value, node.value)
    if any(isinstance(inner, (ast.Call, ast.NamedExpr)) for inner in ast.walk(node)):
        return types.NEVER
    env, effects, problems = f.env, f.effects, len(f.problems)
    spoilt = f.variant.spoilt
    try:
        _, _, e = f.attempt(env.copy(), partial(number, f, node, EXACT))
    except Refusal:
        e = None
    f.env, f.effects, f.variant.spoilt = env, effects, spoilt
    del f.problems[problems:]
    return e.type if e else types.NEVER


def masked(mask: ranges.Span, otherwise: Need) -> Need:
    bits = max(mask[1].bit_length(), 1)
    return Need(min(bits, otherwise.bits or 64)) if mask[0] >= 0 and bits <= 64 else otherwise


def _left_need(op: str, left: ast.expr, right: ranges.Span | None, need: Need) -> Need:
    if op in ("+", "-", "*"):
        return need
    if op in ("&", "|", "^", "<<"):
        passed = Need(
            need.bits, 0, need.wide or need.modulus > 0xFFFF or op != "<<" and need.modulus > 0
        )
        return masked(right, passed) if op == "&" and right else passed
    if op == "%" and right and right[0] == right[1] > 0 and right[0].bit_count() == 1:
        return masked((0, right[0] - 1), EXACT)
    if op == ">>" and right and need.bits and need.bits + right[1] <= 64:
        return Need(need.bits + max(right[1], 0))
    if op in ("%", ">>") and isinstance(left, ast.BinOp):
        # Only what looks like a hash or a fixed-point product gets 64 bits, which are slow.
        grows = any(isinstance(inner, (ast.Mult, ast.LShift, ast.Pow)) for inner in ast.walk(left))
        if op == "%" and right and right[0] == right[1] > 0:
            return Need(modulus=right[0]) if right[0] <= ranges.U32[1] else Need(wide=True)
        return Need(wide=grows)
    return EXACT


HANDLERS: dict[type, Callable[[Flow, Any], Expr]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Tuple: _display,
    ast.List: _display,
    ast.Call: _call,
    ast.GeneratorExp: _generator,
    ast.Compare: lambda f, node: conditions.evaluate_comparison(f, node),
    ast.IfExp: _conditional,
    ast.BoolOp: _logical,
    ast.NamedExpr: _walrus,
    ast.JoinedStr: _text,
    ast.BinOp: _arithmetic,
    ast.UnaryOp: _arithmetic,
    InPlaceOperation: _arithmetic,
}
