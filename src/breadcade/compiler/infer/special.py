"""Special-method dispatch: which of the program's own methods an operation runs, if any.

Every operator and built-in asks here before it treats a value as a plain int, float or tuple. The
method is looked up on the class, as Python does, and the class is tested at run time if a value
can have several.
"""

import dataclasses
from array import array
from collections import deque
from collections.abc import Callable
from functools import partial
from types import FunctionType, NoneType, NotImplementedType
from typing import NamedTuple

from breadcade.compiler import ir, types
from breadcade.compiler.classes import ABSENT, find_override, get_builtin_base, look_up
from breadcade.compiler.infer import advice, calls, comparisons, conditions, numbers, objects
from breadcade.compiler.infer.flow import Flow, sound
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import Float, Int, Lazy, Maybe, Ref, Tup, a_or_an, get_classes

COMPARISONS = {
    "__eq__": "__eq__", "__ne__": "__ne__", "__lt__": "__gt__", "__gt__": "__lt__",
    "__le__": "__ge__", "__ge__": "__le__",
}  # fmt: skip

# The right operands for which a built-in class's operators do not return NotImplemented, where
# that is more than the class itself.
ACCEPTED_OPERANDS: dict[type, tuple[type, ...]] = {
    bool: (int,),
    float: (int, float),
    bytearray: (bytes, bytearray, array),
    object: (),
    NoneType: (),
}
ORDERED_CLASSES = int, float, str, tuple, list, bytes, bytearray, array, set, frozenset, deque


def has_override(e: Expr, *names: str) -> bool:
    """Whether `e` may be of a class that overrides one of the special methods `names`."""
    return any(
        find_override(cls, name) is not ABSENT for cls in get_classes(e.type) for name in names
    )


def reject_overrides(e: Expr, *names: str) -> None:
    """Reject an operation that models only the built-in behaviour of `names`."""
    for cls in get_classes(e.type):
        for name in names:
            if find_override(cls, name) is not ABSENT:
                raise Refusal(
                    f"`{cls.__name__}.{name}` cannot be used for this operation on a chip",
                    "call an ordinary method, or use a plain value",
                )


def view_as_builtin(e: Expr) -> Expr:
    """Return a tuple subclass as a plain tuple, for operations that bypass its overrides."""
    t = e.type
    if isinstance(t, Tup) and issubclass(t.cls, tuple) and types.has_custom_class(t):
        plain = Tup(t.items, tuple, t.exact)
        return Expr("tuple", plain, e.args) if e.op == "tuple" else ir.view(e, plain)
    return e


def dispatch_class(
    f: Flow,
    e: Expr,
    action: Callable[[Expr, type], Expr],
    key: Callable[[type], object] = lambda cls: cls,
) -> Expr:
    """Call `action(narrowed, cls)` for whichever class `e` has at run time.

    Classes with equal `key` may share one call, which receives the first of them.
    """
    t, classes = e.type, get_classes(sound(e).type)
    group = tuple(cls for cls in classes if key(cls) == key(classes[0]))
    if isinstance(t, Lazy):
        raise advice.GENERATOR
    if len(group) == len(classes):
        return action(e, classes[0])
    if isinstance(t, Ref):
        return objects.dispatch(f, e, lambda owner, kind: action(owner, kind.cls))
    e = f.reusable(e)
    if isinstance(t, Maybe):
        rest = partial(dispatch_class, f, objects.some(e), action, key)
        return f.branch(objects.is_none(e), partial(action, ir.NOTHING, NoneType), rest)
    if not isinstance(t, (Int, Float)):
        raise Refusal("a chip cannot tell which type this is", "keep to one type here")
    inside, outside = (ir.view(e, types.restrict_number(t, group, keep)) for keep in (True, False))
    return f.branch(
        numbers.test_class(e, group),
        partial(action, inside, group[0]),
        partial(dispatch_class, f, outside, action, key),
    )


def call_override(f: Flow, cls: type, name: str, args: list[Expr]) -> Expr:
    """Call the override `name` of `cls`. `args` starts with the receiver."""
    method = find_override(cls, name)
    if not isinstance(method, FunctionType):
        state = "is disabled" if method is None else "is not a plain method"
        raise Refusal(f"`{name}` of {a_or_an(cls.__name__)} {state}", "define it with `def`")
    if name == "__eq__" and method.__code__.co_filename[0] == "<":
        holder = look_up(cls, name)[0]
        if holder and dataclasses.is_dataclass(holder):
            names = [field.name for field in dataclasses.fields(holder) if field.compare]
            return comparisons.compare_fields(f, args[0], args[1], names)
    result = calls.invoke(f, method, args)
    if isinstance(result.type, Lazy) != (name in ("__iter__", "__reversed__")):
        if isinstance(result.type, Lazy):
            raise advice.GENERATOR
        raise Refusal(f"`{cls.__name__}.{name}` must be a generator on a chip", "use `yield`")
    return result


def dispatch_method(
    f: Flow,
    e: Expr,
    name: str,
    args: list[Expr],
    builtin: Callable[..., Expr],
    convert: Callable[[Expr], Expr] = lambda result: result,
) -> Expr:
    """Return `convert(e.name(*args))` if the class overrides `name`, else `builtin(e, *args)`."""
    if not has_override(e, name):
        return builtin(e, *args)

    def call(receiver: Expr, cls: type) -> Expr:
        if find_override(cls, name) is not ABSENT:
            return convert(call_override(f, cls, name, [receiver, *args]))
        if isinstance(receiver.type, Ref) and look_up(cls, name)[0] is None:
            cause = f"{cls.__name__} has no {name}"
            return _stop_if_rejected(f, cause, partial(builtin, receiver, *args))
        return builtin(receiver, *args)

    return dispatch_class(f, e, call)


def _stop_if_rejected(f: Flow, cause: str, action: Callable[[], Expr]) -> Expr:
    """Do `action` for one of an operand's several classes, which may never arrive at run time."""
    try:
        return action()
    except Refusal as refusal:
        if not refusal.why:
            raise
        f.stop(cause)


def require_result(f: Flow, name: str, expected: type, result: Expr) -> Expr:
    """Check the class of what the special method `name` returned, as Python does."""
    result = objects.present(f, result)
    classes = get_classes(result.type)
    if isinstance(result.type, Ref) or not all(issubclass(cls, expected) for cls in classes):
        raise Refusal(
            f"`{name}` must return {a_or_an(expected.__name__)},"
            f" and returns {types.describe(result.type)}",
            f"convert the result with {expected.__name__}()",
        )
    return result


class BinaryOperation(NamedTuple):
    name: str
    reflected_name: str
    # Runs when a built-in method accepts the operands.
    builtin: Callable[[Expr, Expr], Expr]
    # Runs when every method is missing or returns NotImplemented.
    fallback: Callable[[Expr, Expr], Expr]
    # Applied to the result of an override.
    convert: Callable[[Expr], Expr] = lambda result: result
    in_place_name: str = ""


class _Candidate(NamedTuple):
    cls: type
    name: str
    is_reflected: bool = False


def has_binary_override(operation: BinaryOperation, a: Expr, b: Expr) -> bool:
    implied = ("__eq__",) if operation.name == "__ne__" else ()
    own = (operation.in_place_name,) if operation.in_place_name else ()
    return has_override(a, operation.name, *own, *implied) or has_override(
        b, operation.reflected_name, *implied
    )


def dispatch_binary(f: Flow, operation: BinaryOperation, a: Expr, b: Expr) -> Expr:
    """Try the in-place, plain and reflected methods of `a` and `b` in Python's order."""
    a, b = f.copy(a), f.copy(b)
    if any(isinstance(t := types.without_none(e.type), Ref) and t.kinds[1:] for e in (a, b)):
        fallback, cause = operation.fallback, f"operands have no {operation.name}"
        operation = operation._replace(
            fallback=lambda *operands: _stop_if_rejected(f, cause, partial(fallback, *operands))
        )

    def dispatch_left(left: Expr, left_class: type) -> Expr:
        def dispatch_right(tried_count: int) -> Expr:
            def run(right: Expr, right_class: type) -> Expr:
                candidates = _order_candidates(operation, left_class, right_class)
                return _try_candidates(f, operation, left, right, candidates[tried_count:])

            return dispatch_class(f, b, run)

        # One call serves every class of `b`, unless the outcome may depend on that class.
        first = _order_candidates(operation, left_class, object)[0]
        method = find_override(first.cls, _resolve_name(first))
        if (
            isinstance(method, FunctionType)
            and "NotImplemented" not in method.__code__.co_names
            and all(
                _order_candidates(operation, left_class, cls)[0] == first
                for cls in get_classes(b.type)
            )
        ):
            return _call_candidate(f, operation, first, [left, b], partial(dispatch_right, 1))
        return dispatch_right(0)

    return dispatch_class(f, a, dispatch_left)


def _order_candidates(operation: BinaryOperation, left: type, right: type) -> list[_Candidate]:
    name, reflected_name = operation.name, operation.reflected_name
    candidates = [_Candidate(left, name)]
    if left is not right or name in COMPARISONS:
        has_priority = left in right.__mro__[1:] and (
            name in COMPARISONS
            or look_up(left, reflected_name)[1] is not look_up(right, reflected_name)[1]
        )
        candidates.insert(0 if has_priority else 1, _Candidate(right, reflected_name, True))
    if operation.in_place_name and find_override(left, operation.in_place_name) is not ABSENT:
        candidates.insert(0, _Candidate(left, operation.in_place_name))
    return candidates


def _resolve_name(candidate: _Candidate) -> str:
    """`object.__ne__` inverts `__eq__`. The `__ne__` of int, tuple and the rest does not."""
    is_implied = candidate.name == "__ne__" and look_up(candidate.cls, "__ne__")[0] is object
    return "__eq__" if is_implied else candidate.name


def _try_candidates(
    f: Flow, operation: BinaryOperation, a: Expr, b: Expr, candidates: list[_Candidate]
) -> Expr:
    if not candidates:
        return operation.fallback(a, b)
    candidate = candidates[0]
    operands = [b, a] if candidate.is_reflected else [a, b]
    try_rest = partial(_try_candidates, f, operation, a, b, candidates[1:])
    if find_override(candidate.cls, _resolve_name(candidate)) is not ABSENT:
        return _call_candidate(f, operation, candidate, operands, try_rest)
    if _accepts_operand(candidate, get_classes(operands[1].type)[0]):
        return operation.builtin(view_as_builtin(a), view_as_builtin(b))
    return try_rest()


def _accepts_operand(candidate: _Candidate, operand_class: type) -> bool:
    """Whether the built-in method `candidate` gives a result for this other operand."""
    base = get_builtin_base(candidate.cls)
    if candidate.name == "__mod__" and issubclass(base, (str, bytes, bytearray)):
        return True
    if candidate.name not in COMPARISONS and not issubclass(base, (int, float)):
        # A sequence concatenates or repeats only after both operands' methods have declined.
        return False
    if candidate.name not in ("__eq__", "__ne__") and not issubclass(base, ORDERED_CLASSES):
        return False
    holder = look_up(candidate.cls, candidate.name)[0]
    accepted = ACCEPTED_OPERANDS.get(base, (base,))
    return holder not in (None, object) and issubclass(operand_class, accepted)


def _call_candidate(
    f: Flow,
    operation: BinaryOperation,
    candidate: _Candidate,
    operands: list[Expr],
    otherwise: Callable[[], Expr],
) -> Expr:
    name = _resolve_name(candidate)

    def finish(result: Expr, cls: type) -> Expr:
        if cls is NotImplementedType:
            return otherwise()
        if name != candidate.name:
            return ir.negation(f.outcome(conditions.truth(f, result)))
        return operation.convert(result)

    result = call_override(f, candidate.cls, name, operands)
    return dispatch_class(f, result, finish, lambda cls: cls is NotImplementedType)
