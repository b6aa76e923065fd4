"""Identity, equality, ordering and membership, for values of any type."""

import ast
import math
from array import array
from collections.abc import Callable
from enum import Enum, EnumType, Flag, StrEnum
from functools import partial
from types import BuiltinFunctionType, MethodType
from typing import Any

from breadcade.compiler import ir, types
from breadcade.compiler.classes import get_builtin_base, look_up
from breadcade.compiler.infer import (
    calls,
    conditions,
    hashing,
    library,
    loops,
    methods,
    numbers,
    objects,
    patterns,
    sequences,
    special,
    text,
)
from breadcade.compiler.infer.flow import Flow, Test, sound
from breadcade.compiler.infer.numbers import compare, is_number
from breadcade.compiler.ir import FALSE, TRUE, Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import (
    BOOL,
    NONE,
    Int,
    Maybe,
    Ref,
    Seq,
    Str,
    Tup,
    describe,
    get_classes,
)

OPERATORS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
METHODS = {
    "==": "__eq__", "!=": "__ne__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__",
}  # fmt: skip

# Tuples up to this long are compared item by item, and longer ones in a loop.
SHORT = 6

# The built-in classes of objects whose `__eq__` is the comparison of their numbers on a chip.
EQUAL_BY_IDENTITY = (object, sentinel, MethodType, BuiltinFunctionType)


def _describe_operation(f: Flow, op: str) -> special.BinaryOperation:
    def apply_builtin(a: Expr, b: Expr) -> Expr:
        return f.outcome(_compare_builtin(f, op, a, b))

    def fall_back(a: Expr, b: Expr) -> Expr:
        if op not in ("==", "!="):
            raise _describe_unordered(op, objects.present(f, a), objects.present(f, b))
        same = (
            f.outcome(identical(f, a, b)) if get_classes(a.type) == get_classes(b.type) else FALSE
        )
        return same if op == "==" else ir.negation(same)

    name = METHODS[op]
    return special.BinaryOperation(name, special.COMPARISONS[name], apply_builtin, fall_back)


def compute_comparison(f: Flow, op: str, a: Expr, b: Expr) -> Expr:
    """Return the value of `a op b`, which an override may make any type."""
    operation = _describe_operation(f, op)
    if special.has_binary_override(operation, a, b):
        return special.dispatch_binary(f, operation, a, b)
    return operation.builtin(a, b)


def test_comparison(f: Flow, op: str, a: Expr, b: Expr) -> Test:
    """Return the truth of `a op b`."""
    a, b = sound(a), sound(b)
    operation = _describe_operation(f, op)
    if special.has_binary_override(operation, a, b):
        operation = operation._replace(convert=lambda e: f.outcome(conditions.truth(f, e)))
        return f.test(special.dispatch_binary(f, operation, a, b))
    return _compare_builtin(f, op, a, b)


def equal(f: Flow, a: Expr, b: Expr) -> Test:
    return test_comparison(f, "==", a, b)


def _compare_builtin(f: Flow, op: str, a: Expr, b: Expr) -> Test:
    if op in ("==", "!="):
        test = _equal_builtin(f, a, b)
        return test if op == "==" else ~test
    return _order_builtin(f, op, a, b)


def _optional(f: Flow, a: Expr, b: Expr, same: Callable[[Flow, Expr, Expr], Test]) -> Test | None:
    """Compare, if either may be None."""
    is_none, some = objects.is_none, objects.some
    if a.type is NONE or b.type is NONE:
        return f.test(is_none(b if a.type is NONE else a))
    if not isinstance(a.type, Maybe) and not isinstance(b.type, Maybe):
        return None
    a, b = f.reusable(a), f.reusable(b)
    return f.either(
        f.test(numbers.conjunction(is_none(a), is_none(b))),
        lambda: f.both(
            f.test(numbers.conjunction(ir.negation(is_none(a)), ir.negation(is_none(b)))),
            lambda: same(f, some(a), some(b)),
        ),
    )


def test_identity(f: Flow, a: Expr, b: Expr) -> Test:
    """Return `a is b`, as the program wrote it."""
    s, t = types.without_none(a.type), types.without_none(b.type)
    if isinstance(s, Ref) and isinstance(t, Ref):
        shared = {kind.used() for kind in s.kinds} & {kind.used() for kind in t.kinds}
        if any(kind.duplicated for kind in shared):
            why = "`is` on bound methods is unreliable, as each `object.method` is a new object"
            raise Refusal(why, "use ==")
    return identical(f, a, b)


def identical(f: Flow, a: Expr, b: Expr) -> Test:
    s, t = types.without_none(a.type), types.without_none(b.type)
    if isinstance(s, Ref) and isinstance(t, Ref):
        if not {k.used() for k in s.kinds} & {k.used() for k in t.kinds}:
            return f.test(numbers.conjunction(objects.is_none(a), objects.is_none(b)))
        if not (a.type.known and b.type.known):
            return f.test(Expr("==", BOOL, (a, b)))
        return f.test(TRUE if s.exact is t.exact else FALSE)
    if test := _optional(f, a, b, identical):
        return test
    if isinstance(s, Seq) and isinstance(t, Seq):
        if s.kind.used() is not t.kind.used() or (s.exact and t.exact):
            return f.test(TRUE if s.exact and s.exact is t.exact else FALSE)
        return f.test(Expr("==", BOOL, (a, b)))
    shared = [cls for cls in get_classes(s) if cls in get_classes(t)]
    if not shared:
        return f.test(FALSE)
    if is_number(a) and all(issubclass(cls, (bool, Enum)) for cls in shared):
        a, b = f.reusable(a), f.reusable(b)

        def test_both(cls: type) -> Test:
            return f.test(numbers.conjunction(*(numbers.test_class(e, (cls,)) for e in (a, b))))

        same_class = conditions.test_any(f, [partial(test_both, cls) for cls in shared])
        return f.both(same_class, lambda: f.test(compare(f, "==", a, b)))
    raise Refusal("`is` on numbers, text or tuples depends on how Python stores them", "use ==")


def _may_be_nan(e: Expr) -> bool:
    t = types.without_none(e.type)
    return isinstance(t, types.Float) and (t.value is None or math.isnan(t.value))


def test_same_item(f: Flow, a: Expr, b: Expr) -> Test:
    """Inside a container, an object equals itself whatever its `__eq__` says."""
    if _may_be_nan(a) and _may_be_nan(b):
        a, b = f.reusable(a), f.reusable(b)

        def test_nan(e: Expr) -> Test:
            is_float = ~f.test(objects.is_none(e))
            return f.both(
                is_float, lambda: f.test(compare(f, "!=", *[numbers.to_float(objects.some(e))] * 2))
            )

        are_nan = f.outcome(f.both(test_nan(a), partial(test_nan, b)))
        f.check(ir.negation(are_nan), "NaN compared in a container")
    if not special.has_override(a, "__eq__"):
        return equal(f, a, b)
    a, b = f.copy(a), f.copy(b)
    if all(issubclass(cls, Enum) for cls in get_classes(types.without_none(a.type))) or isinstance(
        types.without_none(a.type), Ref
    ):
        return f.either(identical(f, a, b), partial(equal, f, a, b))

    def check_distinct() -> Test:
        # A value has no identity on a chip, and Python's result would depend on it here.
        if set(get_classes(a.type)) & set(get_classes(b.type)):
            same = f.outcome(_equal_builtin(f, a, b))
            f.check(ir.negation(same), "__eq__ is false for identical values")
        return f.test(FALSE)

    return f.either(equal(f, a, b), check_distinct)


def _equal_builtin(f: Flow, a: Expr, b: Expr) -> Test:
    if is_number(a) and is_number(b):
        return f.test(compare(f, "==", a, b))
    if test := _optional(f, a, b, _equal_builtin):
        return test
    s, t = a.type, b.type
    if isinstance(s, Str) and isinstance(t, Str):
        if s.options and t.options:
            # Each constant is stored once, so its address will do.
            if s.options & t.options and not (s.known and t.known):
                return f.test(Expr("==", BOOL, (a, b)))
            return f.test(TRUE if s.options & t.options else FALSE)
        return f.test(Expr("==", BOOL, (_text_order(a, b), integer(0))))
    if isinstance(s, (Seq, Tup)) and isinstance(t, (Seq, Tup)):
        return _equal_items(f, special.view_as_builtin(a), special.view_as_builtin(b))
    for this, other in ((a, b), (b, a)):
        if isinstance(this.type, Ref) and not all(map(_is_equal_by_identity, this.type.kinds)):
            equal_object = partial(_equal_object, f, f.copy(other))
            return f.test(special.dispatch_class(f, this, equal_object))
    return identical(f, a, b) if isinstance(s, Ref) else f.test(FALSE)


def _is_equal_by_identity(kind: Any) -> bool:
    return look_up(get_builtin_base(kind.cls), "__eq__")[0] in EQUAL_BY_IDENTITY


def _equal_object(f: Flow, other: Expr, e: Expr, cls: type) -> Expr:
    assert isinstance(e.type, Ref)
    if issubclass(cls, StrEnum):
        return f.outcome(_equal_builtin(f, objects.attribute(f, e, "_value_"), other))
    if not _is_equal_by_identity(e.type.kinds[0]):
        raise Refusal(
            f"{describe(e.type)} cannot be compared on a chip", "use `is`, or plain values"
        )
    return f.outcome(_equal_builtin(f, e, other))


def compare_fields(f: Flow, a: Expr, b: Expr, names: list[str]) -> Expr:
    """Return what the `__eq__` that `dataclass` generates returns. Each operand has one class."""
    if get_classes(a.type) != get_classes(b.type):
        return objects.lift(f, NotImplemented, "")

    def test_field(name: str) -> Test:
        left = f.copy(objects.attribute(f, a, name))
        return equal(f, left, objects.attribute(f, b, name))

    fields = partial(conditions.test_all, f, [partial(test_field, name) for name in names])
    return f.outcome(f.either(identical(f, a, b), fields))


def _text_order(a: Expr, b: Expr) -> Expr:
    return Expr("helper", Int(-255, 255), (a, b), "text_order")


def _can_be_equal(a: Expr, b: Expr) -> bool:
    """Whether sequences of these classes are compared by their items, rather than unequal."""
    outcomes = set()
    for left in map(get_builtin_base, get_classes(a.type)):
        for right in map(get_builtin_base, get_classes(b.type)):
            pair = {left, right}
            if pair == {array, bytearray}:
                # A bytearray compares the other's raw bytes, which differ from wider items.
                if any(not isinstance(e.type, Seq) or e.type.kind.key != "B" for e in (a, b)):
                    why = "only an array of type 'B' can be compared with a bytearray on a chip"
                    raise Refusal(why, "compare the items in a loop")
            outcomes.add(left is right or pair in ({bytes, bytearray}, {array, bytearray}))
    if len(outcomes) > 1:
        names = " or ".join(cls.__name__ for e in (a, b) for cls in get_classes(e.type))
        raise Refusal(f"a chip cannot tell whether this is a {names}", "make them all the same")
    return outcomes.pop()


def _equal_items(f: Flow, a: Expr, b: Expr) -> Test:
    if not _can_be_equal(a, b):
        return f.test(FALSE)
    a, b = (e if e.op == "tuple" else f.copy(e) for e in (a, b))
    sizes = [sequences.length(f, e) for e in (a, b)]
    count = max(numbers.known(size) or 0 for size in sizes)
    if not (isinstance(a.type, Tup) or isinstance(b.type, Tup) or 0 < count <= SHORT):
        return f.test(calls.library(f, library.same, a, b))
    same_size = compare(f, "==", *sizes)
    if any(types.holds(e.type, Ref) or _has_custom_items(e) for e in (a, b)):
        # An item's `__eq__` may assign what later items are read from.
        a, b = f.copy(a), f.copy(b)

    def same(index: int) -> Test:
        return test_same_item(f, sequences.part(f, a, index), sequences.part(f, b, index))

    rest = [partial(same, index) for index in range(count)]
    return f.both(f.test(same_size), partial(conditions.test_all, f, rest))


def _has_custom_items(e: Expr) -> bool:
    parts = types.holds(e.type, types.Type)
    return any(isinstance(t, (Int, types.Float, Tup)) and types.has_custom_class(t) for t in parts)


def _order_builtin(f: Flow, op: str, a: Expr, b: Expr) -> Test:
    a, b = (special.view_as_builtin(objects.present(f, e)) for e in (a, b))
    if is_number(a) and is_number(b):
        return f.test(compare(f, op, a, b))
    if isinstance(a.type, Str) and isinstance(b.type, Str):
        return f.test(compare(f, op, _text_order(a, b), integer(0)))
    if types.by_value(a.type) and types.by_value(b.type) and _can_be_equal(a, b):
        return _ordered_items(f, op, sequences.unpack(f, a), sequences.unpack(f, b))
    raise _describe_unordered(op, a, b)


def _describe_unordered(op: str, a: Expr, b: Expr) -> Refusal:
    return Refusal(
        f"`{op}` cannot compare {describe(a.type)} with {describe(b.type)}", "compare numbers"
    )


def _ordered_items(f: Flow, op: str, a: list[Expr], b: list[Expr]) -> Test:
    if not a or not b:
        return f.test(compare(f, op, integer(len(a)), integer(len(b))))
    rest = partial(_ordered_items, f, op, a[1:], b[1:])
    return f.test(
        f.branch(
            test_same_item(f, a[0], b[0]),
            lambda: f.outcome(rest()),
            lambda: f.outcome(test_comparison(f, op, a[0], b[0])),
        )
    )


def contains(f: Flow, container: Expr, item: Expr) -> Test:
    container = objects.present(f, container)
    if not special.has_override(container, "__contains__"):
        return _contains_builtin(f, container, item)
    return f.test(
        special.dispatch_method(
            f,
            container,
            "__contains__",
            [item],
            lambda *operands: f.outcome(_contains_builtin(f, *operands)),
            lambda result: f.outcome(conditions.truth(f, result)),
        )
    )


def _contains_builtin(f: Flow, container: Expr, item: Expr) -> Test:
    container = special.view_as_builtin(container)
    t = container.type
    if isinstance(t, Str):
        return f.test(compare(f, ">=", text.find(f, container, item), integer(0)))
    if isinstance(t, Int) and issubclass(t.cls, Flag):
        item = f.reusable(objects.present(f, item))
        if t.cls not in get_classes(item.type):
            raise Refusal(f"only a {t.cls.__name__} can be `in` one", "test the bits with &")
        f.check(numbers.test_class(item, (t.cls,)), f"not a {t.cls.__name__}")
        return f.test(compare(f, "==", numbers.arithmetic(f, "&", container, item), item))
    if isinstance(t, Ref) and t.exact and isinstance(t.exact.value, EnumType):
        return _in_enum(f, t.exact.value, f.copy(item))
    if isinstance(t, Ref) and sequences.is_table(container):
        hashing.check_table_key(f, t, item.type)
    elif isinstance(t, Ref) and any(look_up(k.cls, "__contains__")[0] for k in t.kinds):
        raise Refusal(f"`in` cannot search {describe(t)} on a chip", "use a plain list or dict")
    if methods.is_byte_string(container):
        return f.test(compare(f, ">=", methods.find_in_bytes(f, container, item), integer(0)))
    if isinstance(t, Tup) or (isinstance(t, Seq) and t.exact and t.cls is tuple and t.hi <= SHORT):
        item = f.copy(item)
        members = sequences.unpack(f, container)
        return conditions.test_any(f, [partial(test_same_item, f, each, item) for each in members])
    items = loops.over(f, container)
    if items.check_key:
        items.check_key(item)
    if items.count and items.count[2] == 1 and isinstance(item.type, Int):
        if not special.has_override(item, "__eq__"):
            item = f.reusable(item)
            start, stop, _ = items.count
            above, below = compare(f, ">=", item, start), compare(f, "<", item, stop)
            return f.test(numbers.conjunction(above, below))
    return f.test(calls.library(f, library.contains, items, item))


def _in_enum(f: Flow, enum: Any, item: Expr) -> Test:
    """An enum holds its members, and their values too."""
    if issubclass(enum, Flag):
        raise Refusal("`in` a class of flags is not available on a chip", "test the bits with &")
    if get_classes(item.type) == (enum,):
        return f.test(TRUE)
    special.reject_overrides(item, "__eq__", "__hash__")
    values = [objects.lift(f, member._value_, member._name_) for member in enum]
    tests = [partial(test_same_item, f, value, item) for value in values]
    return conditions.test_any(f, [partial(patterns.instance_of, f, item, (enum,)), *tests])
