"""Conditions: the truth of a value, `and`, `or`, `not` and chains of comparisons."""

import ast
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import partial

from breadcade.compiler import types
from breadcade.compiler.classes import ABSENT, find_override, get_overridden_names, look_up
from breadcade.compiler.infer import comparisons, hashing, loops, objects, sequences, special
from breadcade.compiler.infer.flow import Flow, Test, sound
from breadcade.compiler.infer.numbers import compare, is_number
from breadcade.compiler.ir import FALSE, TRUE, Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import BOOL, NONE, Int, Maybe, Ref, Tup, get_classes


def condition(f: Flow, node: ast.expr) -> Test:
    if isinstance(node, ast.BoolOp):
        tests = [partial(condition, f, value) for value in node.values]
        return _chain(f.both if isinstance(node.op, ast.And) else f.either, tests)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return ~condition(f, node.operand)
    try:
        if isinstance(node, ast.Compare):
            f.line = node.lineno
            return _comparisons(f, f.evaluate(node.left), node, 0)
        return truth(f, f.value(node))
    except Refusal as refusal:
        f.report(refusal)
        return f.test(f.temporary(BOOL))


def _chain(combine: Callable[..., Test], tests: Sequence[Callable[[], Test]]) -> Test:
    first = tests[0]()
    return combine(first, partial(_chain, combine, tests[1:])) if tests[1:] else first


def test_all(f: Flow, tests: Sequence[Callable[[], Test]]) -> Test:
    return _chain(f.both, tests) if tests else f.test(TRUE)


def test_any(f: Flow, tests: Sequence[Callable[[], Test]]) -> Test:
    return _chain(f.either, tests) if tests else f.test(FALSE)


def truth(f: Flow, e: Expr) -> Test:
    t = sound(e).type
    if t is NONE:
        return f.test(FALSE)
    if isinstance(t, Maybe):
        e = f.reusable(e)
        return f.both(~f.test(objects.is_none(e)), lambda: truth(f, objects.some(e)))
    if isinstance(t, Int) and t.cls is bool:
        return f.test(e)
    if is_always_true(t):
        return f.test(TRUE)
    if isinstance(t, Ref) or special.has_override(e, "__bool__", "__len__"):
        return f.test(special.dispatch_class(f, e, partial(_compute_truth, f)))
    return f.test(compare(f, "!=", e if is_number(e) else sequences.length(f, e), integer(0)))


def is_always_true(t: types.Type) -> bool:
    if isinstance(t, Tup):
        return bool(t.items) and not get_overridden_names(t.cls) & {"__bool__", "__len__"}
    return isinstance(t, Ref) and all(map(_has_default_truth, get_classes(t)))


def _has_default_truth(cls: type) -> bool:
    holder = look_up(cls, "__bool__")[0] or look_up(cls, "__len__")[0]
    return holder is None or holder is EnumType


def _compute_truth(f: Flow, e: Expr, cls: type) -> Expr:
    if _has_default_truth(cls):
        return TRUE
    if find_override(cls, "__bool__") is not ABSENT:
        result = special.call_override(f, cls, "__bool__", [e])
        return special.require_result(f, "__bool__", bool, result)
    if is_number(e):
        return compare(f, "!=", e, integer(0))
    if look_up(cls, "__bool__")[0]:
        why = f"the truth of {types.describe(e.type)} is not available on a chip"
        raise Refusal(why, "test a number or a bool")
    return compare(f, "!=", sequences.length(f, e), integer(0))


def evaluate_comparison(f: Flow, node: ast.Compare) -> Expr:
    """Return the value of a comparison, which is a bool unless an override says otherwise."""
    op = comparisons.OPERATORS.get(type(node.ops[0]))
    if len(node.ops) == 1 and op and not f.scope.place:
        left, right = map(sound, f.values([node.left, node.comparators[0]]))
        return comparisons.compute_comparison(f, op, left, right)
    return f.outcome(_comparisons(f, f.evaluate(node.left), node, 0, as_value=True))


def _comparisons(
    f: Flow, left: Expr, node: ast.Compare, index: int, as_value: bool = False
) -> Test:
    op, operand = node.ops[index], node.comparators[index]
    is_membership = isinstance(op, (ast.In, ast.NotIn))
    is_set = is_membership and isinstance(operand, ast.Set)
    if is_set and isinstance(operand, ast.Set):
        operand = ast.copy_location(ast.Tuple(operand.elts, ast.Load()), operand)
    more = index + 1 < len(node.ops)
    held = [left]
    evaluate = partial(loops.lazy_or_value, f) if is_membership and not more else f.value
    right = f.keeping([held], evaluate, operand)
    left = sound(held[0])
    if more:
        # This step and later ones may run calls before they use it.
        right = right if right.op == "read" else f.copy(right)
    if is_set and (members := types.by_value(right.type)):
        hashing.check_keys(f, left.type, list(members.items))
    if is_membership:
        test = comparisons.contains(f, right, left)
    elif isinstance(op, (ast.Is, ast.IsNot)):
        test = comparisons.test_identity(f, left, right)
    elif f.scope.place and isinstance(op, ast.Eq):
        test = comparisons.test_same_item(f, left, right)
    elif as_value and special.has_override(left, *special.COMPARISONS) | special.has_override(
        right, *special.COMPARISONS
    ):
        result = comparisons.compute_comparison(f, comparisons.OPERATORS[type(op)], left, right)
        if get_classes(result.type) != (bool,):
            raise Refusal("a chain of comparisons must give a bool on a chip", "compare in pairs")
        test = f.test(result)
    else:
        test = comparisons.test_comparison(f, comparisons.OPERATORS[type(op)], left, right)
    if isinstance(op, (ast.NotIn, ast.IsNot)):
        test = ~test
    return (
        f.both(test, partial(_comparisons, f, right, node, index + 1, as_value)) if more else test
    )
