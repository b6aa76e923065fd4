"""Arithmetic and comparison of numbers, with only the checks that the ranges leave open."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from enum import Flag
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from breadcade.compiler import ir, ranges
from breadcade.compiler.classes import unite_classes
from breadcade.compiler.infer import mixed_numbers
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.ranges import FLOAT_EXACT, I32, I64, Span, within
from breadcade.compiler.types import (
    BOOL,
    INT,
    Float,
    Int,
    get_classes,
    get_integer_type,
    is_exact_as_float,
)

OVERFLOW = "integer overflow"
ZERO = "division by zero"
STORABLE = I32[0], ranges.U32[1]

PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "<<": operator.lshift,
    ">>": operator.rshift, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
CHECKED = {"+": "add", "-": "subtract", "*": "multiply"}


class Need(NamedTuple):
    """How much of a result matters, where a mask or a remainder is about to cut it down."""

    bits: int = 0  # only this many low bits
    modulus: int = 0  # only its remainder by this
    wide: bool = False  # all of it, but it may take 64 bits


EXACT = Need()


def span(e: Expr) -> Span:
    assert isinstance(e.type, Int)
    return e.type.lo, e.type.hi


def known(e: Expr) -> Any:
    """The number, if it is a constant."""
    t = e.type
    return t.lo if isinstance(t, Int) and t.known else t.value if isinstance(t, Float) else None


def is_number(e: Expr) -> bool:
    return isinstance(e.type, (Int, Float))


def assumed(e: Expr, limits: Span) -> Expr:
    """An integer that a check, or the author of a kernel, keeps within these limits."""
    t = e.type
    if not isinstance(t, Int) or within(t.span, limits):
        return e
    lo, hi = ranges.overlap(t.span, limits)
    return ir.view(e, Int(lo, hi, t.cls) if lo <= hi else Int(*limits))


def checked(f: Flow, e: Expr, limits: Span, cause: str = OVERFLOW) -> Expr:
    if within(span(e), limits):
        return e
    if not f.scope.kernel:
        e = f.reusable(e)
        above, below = (
            compare(f, ">=", e, integer(limits[0])),
            compare(f, "<=", e, integer(limits[1])),
        )
        f.check(conjunction(above, below), cause)
    return assumed(e, limits)


def conjunction(a: Expr, b: Expr) -> Expr:
    if a.type.known or b.type.known:
        fixed, other = (a, b) if a.type.known else (b, a)
        return other if known(fixed) else ir.FALSE
    return Expr("and", BOOL, (a, b))


def disjunction(a: Expr, b: Expr) -> Expr:
    if a.type.known or b.type.known:
        fixed, other = (a, b) if a.type.known else (b, a)
        return ir.TRUE if known(fixed) else other
    return Expr("or", BOOL, (a, b))


def test_class(e: Expr, classes: tuple[type, ...]) -> Expr:
    """Return whether the class of the number `e` is exactly one of `classes`."""
    possible = get_classes(e.type)
    matching = tuple(cls for cls in possible if cls in classes)
    if len(matching) in (0, len(possible)):
        return ir.TRUE if matching else ir.FALSE
    return Expr("class", BOOL, (e,), matching)


def test_integer(e: Expr) -> Expr:
    """Return whether the number `e` is an int in Python."""
    return test_class(e, tuple(cls for cls in get_classes(e.type) if issubclass(cls, int)))


def view_integer(e: Expr) -> Expr:
    """Return the number `e` as the int that it is, given that `test_integer(e)` holds."""
    integer = get_integer_type(e.type)
    assert integer
    return e if integer is e.type else ir.view(e, integer)


def branch_on_integer(f: Flow, e: Expr, action: Callable[[Expr], Expr]) -> Expr:
    """Apply `action` to the number `e` as either an int or a float, whichever it is."""
    e = f.reusable(e)
    return f.branch(test_integer(e), lambda: action(view_integer(e)), lambda: action(to_float(e)))


def to_float(e: Expr) -> Expr:
    if isinstance(e.type, Float):
        return e if e.type == Float(e.type.value) else ir.view(e, Float(e.type.value))
    return ir.constant(Float(float(known(e)))) if e.type.known else Expr("float", Float(), (e,))


def to_int(f: Flow, e: Expr, rounding: str = "") -> Expr:
    """Towards zero, or after the C run-time's floor, ceil or round."""
    if isinstance(e.type, Int):
        return e if e.type.cls is int else ir.view(e, Int(*e.type.span))
    if not is_exact_as_float(e.type):
        return branch_on_integer(f, e, lambda number: to_int(f, number, rounding))
    if e.type.known and math.isfinite(known(e)):
        way: Any = {"floor": math.floor, "ceil": math.ceil, "round": round}.get(rounding, int)
        return integer(way(known(e)))
    return f.do("to_int", [helper(rounding, e) if rounding else e], INT, OVERFLOW)


def helper(name: str, *args: Expr) -> Expr:
    return Expr("helper", Float(), tuple(map(to_float, args)), name)


def _words(f: Flow, a: Expr, b: Expr) -> tuple[Expr, Expr, bool]:
    """In a kernel, operands are words unless one is a Long."""
    long = any(e.long or (e.type.known and not within(span(e), f.word)) for e in (a, b))
    return (a, b, True) if long else (assumed(a, f.word), assumed(b, f.word), False)


def compare(f: Flow, op: str, a: Expr, b: Expr) -> Expr:
    if isinstance(a.type, Int) and isinstance(b.type, Int):
        if f.scope.kernel:
            a, b, _ = _words(f, a, b)
        outcome = ranges.decide(op, span(a), span(b))
        if outcome is None and not ranges.fits_64_bits(ranges.hull(span(a), span(b))):
            raise describe_too_long()
    elif a.type.known and b.type.known:
        outcome = PYTHON[op](known(a), known(b))
    elif mixed_numbers.can_tie_by_rounding(a, b) or mixed_numbers.can_tie_by_rounding(b, a):
        return mixed_numbers.compare_exactly(f, op, a, b)
    else:
        a, b, outcome = to_float(a), to_float(b), None
    return Expr(op, BOOL, (a, b)) if outcome is None else ir.TRUE if outcome else ir.FALSE


def arithmetic(f: Flow, op: str, a: Expr, b: Expr, need: Need = EXACT) -> Expr:
    if op in ("/", "//", "%"):
        b = _divisor(f, b)
    if op == "/" or isinstance(a.type, Float) or isinstance(b.type, Float):
        if op in ("&", "|", "^", "<<", ">>"):
            raise Refusal(f"`{op}` needs ints, and this may be a float", "convert it with int()")
        if op != "/" and get_integer_type(a.type) and get_integer_type(b.type):
            return mixed_numbers.compute_mixed(f, op, a, b)
        return compute_float(f, op, a, b)
    if op == "**":
        return _power(f, a, b, need)
    if op in "&|^":
        return _compute_bitwise(f, op, a, b, need)
    if op in ("<<", ">>"):
        b = checked(f, b, (0, max(span(b)[1], 0)), "negative shift count")
    return _compute_integer(f, op, a, b, need, int)


def _get_bitwise_class(left: type, right: type) -> type:
    """Return the class of `left & right`, `left | right` and `left ^ right`."""
    if issubclass(left, Flag) or left is right is bool:
        return left
    return right if left is int and issubclass(right, Flag) else int


def _compute_bitwise(f: Flow, op: str, a: Expr, b: Expr, need: Need) -> Expr:
    pairs: dict[type, list[tuple[type, type]]] = {}
    for pair in product(get_classes(a.type), get_classes(b.type)):
        pairs.setdefault(_get_bitwise_class(*pair), []).append(pair)
    classes = sorted(pairs, key=lambda cls: len(pairs[cls]))
    if len(classes) == 1:
        return _compute_integer(f, op, a, b, need, classes[0])
    a, b = f.reusable(a), f.reusable(b)
    tests = [
        reduce(
            disjunction,
            (conjunction(test_class(a, (x,)), test_class(b, (y,))) for x, y in pairs[cls]),
        )
        for cls in classes[:-1]
    ]
    value = _compute_integer(f, op, a, b, need, int)
    t = Int(*span(value), unite_classes(*classes))
    return Expr("tagged", t, (value, *tests), tuple(classes), long=value.long)


def _compute_integer(f: Flow, op: str, a: Expr, b: Expr, need: Need, cls: type) -> Expr:
    if a.type.known and b.type.known and not (op == "<<" and known(b) > ranges.LONGEST_SHIFT):
        value = PYTHON[op](known(a), known(b))
        return Expr("constant", Int(value, value, cls), long=a.long or b.long)
    if f.scope.kernel:
        return _unchecked(f, op, a, b, need, cls)
    return _integer(f, op, a, b, need, cls)


def _divisor(f: Flow, b: Expr) -> Expr:
    if f.scope.kernel and isinstance(b.type, Int):
        return assumed(b, (1, I32[1]))
    if isinstance(b.type, Int) and not b.type.lo <= 0 <= b.type.hi:
        return b
    b = f.reusable(b)
    f.check(compare(f, "!=", b, integer(0)), ZERO)
    return assumed(b, ranges.given("!=", span(b), (0, 0))) if isinstance(b.type, Int) else b


def _plain(op: str, a: Expr, b: Expr, t: Int) -> Expr:
    if known(b) == (1 if op in ("*", "//") else 0) and op not in "&%":
        return ir.view(a, t)
    return ir.view(b, t) if op == "+" and known(a) == 0 else Expr(op, t, (a, b))


def _unchecked(f: Flow, op: str, a: Expr, b: Expr, need: Need, cls: type) -> Expr:
    a, b, long = _words(f, a, b)
    limits = I32 if long else f.word
    if op in ("//", "%"):
        a = assumed(a, (0, limits[1]))
    elif op in ("<<", ">>"):
        b = assumed(b, (0, limits[1].bit_length()))
    result = ranges.OPERATORS[op](span(a), span(b))
    if need.bits and not within(result, limits):
        e = _wrap(f, op, a, b, need.bits)
    else:
        lo, hi = result if op in "&|^" or op == ">>" else ranges.overlap(result, limits)
        e = _plain(op, a, b, Int(lo, hi, cls) if lo <= hi else Int(*limits))
    e.long = long or not within(span(e), f.word)
    return e


def _integer(f: Flow, op: str, a: Expr, b: Expr, need: Need, cls: type) -> Expr:
    result = ranges.OPERATORS[op](span(a), span(b))
    limits = ranges.window(op, span(a), span(b), result, 32)
    whole = ranges.hull(span(a), span(b), result)
    if need.bits and not (within(result, limits) and ranges.fits_64_bits(whole)):
        if op not in ("//", "%", ">>"):
            return _wrap(f, op, a, b, need.bits)
    if need.modulus and op in CHECKED and not within(result, limits):
        if reduced := _reduced(f, op, a, b, need.modulus, whole):
            return reduced
    if op == "&" and not ranges.fits_64_bits(whole) and within(result, ranges.U64):
        return ir.view(_wrap(f, op, a, b, result[1].bit_length()), Int(*result))
    if not (ranges.fits_64_bits(span(a)) and ranges.fits_64_bits(span(b))):
        raise describe_too_long()
    wide = need.wide or op in ("%", ">>") or (need.modulus and op != "//")
    if op == "<<" and span(b)[1] > 31 and not (wide and ranges.fits_64_bits(whole)):
        a, b = f.reusable(a), f.reusable(b)
        long = compare(f, ">", b, integer(31))
        f.check(ir.negation(conjunction(long, compare(f, "!=", a, integer(0)))), OVERFLOW)
        b = Expr("&", Int(0, 31), (b, integer(31)))
        return _integer(f, op, a, b, need, cls)
    if ranges.fits_64_bits(whole) and (wide or within(result, limits)):
        return _plain(op, a, b, Int(*result, cls))
    lo, hi = ranges.overlap(result, limits)
    if lo > hi:
        f.stop(OVERFLOW)
    if limits == I32 and within(ranges.hull(span(a), span(b)), I32):
        if op in CHECKED:
            return f.do(CHECKED[op], [a, b], Int(lo, hi), OVERFLOW)
        if op == "//":
            a, b = f.reusable(a), f.reusable(b)
            lowest, minus = compare(f, "==", a, integer(I32[0])), compare(f, "==", b, integer(-1))
            f.check(ir.negation(conjunction(lowest, minus)), OVERFLOW)
            return Expr(op, Int(lo, hi), (a, b))
    if ranges.fits_64_bits(whole):
        return checked(f, Expr(op, Int(*result, cls), (a, b)), limits)
    a, b = checked(f, a, I64), checked(f, b, I64)
    if op == "<<":
        op, b = "*", Expr("<<", Int(1, 1 << 31), (integer(1), b))
    if op in CHECKED:
        return checked(f, f.do(CHECKED[op] + "64", [a, b], Int(*I64), OVERFLOW), limits)
    a = checked(f, a, (I64[0] + 1, I64[1]))
    return checked(f, Expr(op, Int(*ranges.OPERATORS[op](span(a), span(b))), (a, b)), limits)


def _reduced(f: Flow, op: str, a: Expr, b: Expr, modulus: int, whole: Span) -> Expr | None:
    """A smaller number with the same remainder, where 64 bits are dearer or too few."""
    small = modulus**2 <= I32[1]
    if not small and ranges.fits_64_bits(whole):
        return None
    f.wraps += 1
    if small and op != "*" and within(ranges.hull(span(a), span(b)), I32):
        return Expr("helper", INT, (a, b, integer(modulus)), CHECKED[op] + "_modulo")
    a, b = (arithmetic(f, "%", e, integer(modulus)) for e in (a, b))
    return arithmetic(f, op, a, b, Need(wide=True))


def _wrap(f: Flow, op: str, a: Expr, b: Expr, bits: int) -> Expr:
    width = next(width for width in (16, 32, 64) if width >= max(bits, f.word[1].bit_length()))
    f.wraps += 1
    if a.type.known:
        a = integer(known(a) % (1 << width))
    if b.type.known and op != "<<":
        b = integer(known(b) % (1 << width))
    return Expr("wrap", Int(*ranges.unsigned(width)), (a, f.reusable(b) if op == "<<" else b), op)


def describe_too_long() -> Refusal:
    return Refusal("this number needs more than 64 bits", "keep integers within 32 bits")


def _power(f: Flow, a: Expr, b: Expr, need: Need) -> Expr:
    lo, hi = span(b)
    if hi < 0:
        return compute_float(f, "**", a, b)
    if a.type.known and lo == hi <= ranges.LONGEST_SHIFT:
        return integer(known(a) ** lo)
    if lo == hi <= 4:
        a = f.reusable(a)
        result = integer(1)
        for _ in range(lo):
            result = arithmetic(f, "*", a, result, need)
        return assumed(result, (0, ranges.U64[1])) if lo % 2 == 0 else result
    b = checked(f, b, (0, I32[1]), "negative power of an int")
    if known(a) == 2:
        return arithmetic(f, "<<", integer(1), b, need)
    a = checked(f, a, I32)
    top = min(max(-span(a)[0], span(a)[1], 1) ** min(hi, 32), I32[1])
    return f.do("power", [a, b], Int(-top - 1 if span(a)[0] < 0 else 0, top), OVERFLOW)


def compute_float(f: Flow, op: str, a: Expr, b: Expr) -> Expr:
    t = Float()
    if op == "**":
        if known(b) == 2:
            a = f.reusable(a)
            return Expr("*", t, (to_float(a), to_float(a)))
        if not (a.type.known and b.type.known and 0 < known(a) < 1e6 and abs(known(b)) < 32):
            return f.do("float_power", [to_float(a), to_float(b)], t, "math domain error")
    if a.type.known and b.type.known:
        return ir.constant(Float(float(PYTHON[op](known(a), known(b)))))
    if op == "-" and a.type.known and repr(float(known(a))) == "0.0":
        # GCC folds `0.0f - (float)n` to `-(float)n`, which is -0.0 for n = 0.
        zero, b = to_float(a), to_float(f.reusable(b))
        return Expr("select", t, (Expr("==", BOOL, (b, zero)), zero, Expr(op, t, (zero, b))))
    if op in ("//", "%"):
        name = "float_floor_divide" if op == "//" else "float_modulo"
        return Expr("helper", t, (to_float(a), to_float(b)), name)
    return Expr(op, t, (to_float(a), to_float(b)))


def negate(f: Flow, e: Expr, need: Need = EXACT) -> Expr:
    if isinstance(e.type, Float):
        return arithmetic(f, "*", e, integer(-1))
    return arithmetic(f, "-", integer(0), e, need)


def absolute(f: Flow, e: Expr) -> Expr:
    if isinstance(e.type, Float):
        if e.type.known:
            return ir.constant(Float(abs(known(e))))
        if e.type.integer:
            return mixed_numbers.compute_absolute(f, e)
        return helper("fabs", e)
    e = to_int(f, f.reusable(e))
    if span(e)[0] == I32[0]:
        e = checked(f, e, (-I32[1], span(e)[1]))
    negative = compare(f, "<", e, integer(0))
    return f.branch(
        negative, lambda: negate(f, assumed(e, (I64[0], -1))), lambda: assumed(e, ranges.U64)
    )


def extreme(f: Flow, op: str, best: Expr, other: Expr) -> Expr:
    """`other` if `other op best`, else `best`: a step of min or max."""
    best, other = f.reusable(best), f.reusable(other)
    result = f.branch(compare(f, op, other, best), lambda: other, lambda: best)
    pick = min if op == "<" else max
    if isinstance(result.type, Float) and (whole := result.type.integer):
        limits = whole.span
        for e in (best, other):
            if isinstance(e.type, Int):
                limits = ranges.given(op + "=", limits, e.type.span)
            elif e.type.known and abs(known(e)) < FLOAT_EXACT[1]:
                limits = ranges.given(op + "=", limits, (math.floor(known(e)), math.ceil(known(e))))
        narrowed = Int(*limits, whole.cls) if limits[0] <= limits[1] else None
        return ir.view(result, replace(result.type, integer=narrowed))
    if isinstance(best.type, Int) and isinstance(other.type, Int):
        return assumed(
            result, (pick(best.type.lo, other.type.lo), pick(best.type.hi, other.type.hi))
        )
    return result
