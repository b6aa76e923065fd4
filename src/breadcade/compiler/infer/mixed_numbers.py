"""Arithmetic and comparison where an int meets a float, or a value may be either.

Such a value is kept as a float. Its class and its exact int are read only where the float could
give another result than Python's int: above 2**24, or as -0.0.
"""

import math
from array import array

from breadcade.compiler import ir, ranges
from breadcade.compiler.infer import numbers
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.ranges import FLOAT_EXACT, I32, Span, within
from breadcade.compiler.types import BOOL, Float, Int, is_exact_as_float

FLOAT_OVERFLOW = "int too large to mix with floats"
SMALL_STEP = -255, 255


def compute_mixed(f: Flow, op: str, a: Expr, b: Expr) -> Expr:
    """Compute `a op b` where either operand may be a float, but both may be ints."""
    a, b = f.reusable(a), f.reusable(b)
    left, right = numbers.view_integer(a), numbers.view_integer(b)
    are_integers = numbers.conjunction(numbers.test_integer(a), numbers.test_integer(b))
    if result := _get_exact_float_span(op, numbers.span(left), numbers.span(right)):
        args = numbers.compute_float(f, op, a, b), are_integers
        return Expr("tagged", Float(None, Int(*result)), args, (int, float))
    if op in ("+", "-") and _is_small_step(numbers.span(left), numbers.span(right)):
        # Coordinates that start as ints accumulate like this. Stopping an int at 2**24, where a
        # float no longer counts in ones, is far smaller than keeping an exact copy of it.
        step = b if op == "+" else numbers.compute_float(f, "*", b, integer(-1))
        operands = [numbers.to_float(a), numbers.to_float(step), are_integers]
        value = f.do("add_step", operands, Float(), FLOAT_OVERFLOW)
        result = ranges.overlap(
            ranges.OPERATORS[op](numbers.span(left), numbers.span(right)), FLOAT_EXACT
        )
        if result[0] <= result[1]:
            return Expr("tagged", Float(None, Int(*result)), (value, are_integers), (int, float))
    product_span = ranges.OPERATORS["*"](numbers.span(left), numbers.span(right))
    if op == "*" and within(product_span, FLOAT_EXACT):
        product = f.reusable(numbers.compute_float(f, op, a, b))
        # Adding zero turns -0.0, which the int 0 times a negative int would give, into 0.0.
        signless = Expr("+", Float(), (product, ir.constant(Float(0.0))))
        value = Expr("select", Float(), (are_integers, signless, product))
        return Expr("tagged", Float(None, Int(*product_span)), (value, are_integers), (int, float))
    if op == "*" and (result := _get_scaled_span(a, b) or _get_scaled_span(b, a)):
        t = Float(None, Int(*result), is_scaled=True)
        return Expr("tagged", t, (numbers.compute_float(f, op, a, b), are_integers), (int, float))
    if op == "**":
        are_integers = numbers.conjunction(
            are_integers, numbers.compare(f, ">=", right, integer(0))
        )
        right = numbers.assumed(right, ranges.U64)

    def compute_integers() -> Expr:
        return numbers.arithmetic(
            f,
            op,
            numbers.checked(f, left, numbers.STORABLE),
            numbers.checked(f, right, numbers.STORABLE),
        )

    return f.branch(are_integers, compute_integers, lambda: numbers.compute_float(f, op, a, b))


def compute_absolute(f: Flow, e: Expr) -> Expr:
    """Compute `abs(e)` where `e` may be an int or a float."""
    lo, hi = numbers.span(numbers.view_integer(e))
    if not within((lo, hi), FLOAT_EXACT):
        return numbers.branch_on_integer(f, e, lambda number: numbers.absolute(f, number))
    e = f.reusable(e)
    t = Float(None, Int(max(lo, -hi, 0), max(-lo, hi)))
    return Expr("tagged", t, (numbers.helper("fabs", e), numbers.test_integer(e)), (int, float))


def _is_small_step(a: Span, b: Span) -> bool:
    return any(within(x, FLOAT_EXACT) and within(y, SMALL_STEP) for x, y in ((a, b), (b, a)))


def _get_scaled_span(number: Expr, factor: Expr) -> Span | None:
    """Return the range of `number * factor`, if `factor` is a power of two, which is exact."""
    scale = numbers.known(factor) if isinstance(factor.type, Int) else None
    if not scale or scale < 0 or scale.bit_count() > 1 or not is_exact_as_float(number.type):
        return None
    result = ranges.OPERATORS["*"](numbers.span(numbers.view_integer(number)), numbers.span(factor))
    return result if within(result, I32) else None


def _get_exact_float_span(op: str, a: Span, b: Span) -> Span | None:
    """Return the range of `a op b`, if float arithmetic on these ints is exact and never -0.0."""
    if op in ("+", "-"):
        is_exact = True
    elif op == "*":
        is_exact = not any(x[0] <= 0 <= x[1] and y[0] < 0 for x, y in ((a, b), (b, a)))
    else:
        is_exact = op != "**" and b[0] > 0
    if not is_exact:
        return None
    result = ranges.OPERATORS[op](a, b)
    # `//` needs one more bit for an intermediate value.
    limits = ranges.signed(24) if op == "//" else FLOAT_EXACT
    return result if within(ranges.hull(a, b, result), limits) else None


def can_tie_by_rounding(number: Expr, other: Expr) -> bool:
    """Whether `number` may be an int that equals `other` only once it is rounded to a float."""
    if is_exact_as_float(number.type):
        return False
    if other.type.known:
        return bool(FLOAT_EXACT[1] < abs(numbers.known(other)) < math.inf)
    return isinstance(other.type, Float) or not within(numbers.span(other), FLOAT_EXACT)


def compare_exactly(f: Flow, op: str, a: Expr, b: Expr) -> Expr:
    """Compare as floats, and break a tie by what the conversion to float rounded away."""
    a, b = f.reusable(a), f.reusable(b)
    rounded = numbers.to_float(a), numbers.to_float(b)
    tie_break = Expr(op, BOOL, (_get_rounding_error(a, b), _get_rounding_error(b, a)))
    return Expr("select", BOOL, (Expr("==", BOOL, rounded), tie_break, Expr(op, BOOL, rounded)))


def _get_rounding_error(e: Expr, other: Expr) -> Expr:
    zero = ir.constant(Float(0.0))
    if e.type.known and abs(numbers.known(e)) < 1e38:
        error = ir.constant(Float(float(numbers.known(e) - int(array("f", [numbers.known(e)])[0]))))
        # A float constant must still equal a float variable that was assigned it, and rounded.
        applies = ir.TRUE if isinstance(e.type, Int) else numbers.test_integer(other)
        return Expr("select", Float(), (applies, error, zero))
    if e.type.known or is_exact_as_float(e.type):
        return zero
    number = numbers.view_integer(e)
    if not ranges.fits_64_bits(numbers.span(number)):
        raise numbers.describe_too_long()
    high = Expr(
        ">>",
        Int(numbers.span(number)[0] >> 16, numbers.span(number)[1] >> 16),
        (number, integer(16)),
    )
    low = Expr("&", Int(0, 0xFFFF), (number, integer(0xFFFF)))
    error = numbers.helper("rounding_error", high, low)
    return error if number is e else Expr("select", Float(), (numbers.test_integer(e), error, zero))
