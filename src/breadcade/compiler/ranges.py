"""Interval arithmetic: the least and greatest result of each of Python's integer operators."""

from collections.abc import Callable

Span = tuple[int, int]


def signed(bits: int) -> Span:
    return -(1 << bits - 1), (1 << bits - 1) - 1


def unsigned(bits: int) -> Span:
    return 0, (1 << bits) - 1


I32, U32, I64, U64 = signed(32), unsigned(32), signed(64), unsigned(64)

# A 32-bit float holds each of these integers, and no larger integer rounds to one of them.
FLOAT_EXACT = 1 - (1 << 24), (1 << 24) - 1

# Any shift this long is out of every range, so longer ones need not be worked out.
LONGEST_SHIFT = 130

CEILINGS = (127, 255, 32767, 65535, I32[1], U32[1], I64[1], U64[1])
FLOORS = (0, -1, -128, -32768, I32[0], I64[0])


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def fits_64_bits(span: Span) -> bool:
    return within(span, I64) or within(span, U64)


def hull(*spans: Span) -> Span:
    return min(span[0] for span in spans), max(span[1] for span in spans)


def overlap(a: Span, b: Span) -> Span:
    """Empty, with its ends crossed, if they do not meet."""
    return max(a[0], b[0]), min(a[1], b[1])


def widen(old: Span, new: Span, haste: int) -> Span:
    """Push each end that moved on to the limit of a C type, so that growth comes to an end.

    Each degree of haste passes over the types of one more size.
    """
    lo, hi = new
    if lo < old[0]:
        reach = min(lo, (0, -32768, I32[0])[min(haste, 2)]) if lo < -1 else lo
        lo = next((floor for floor in FLOORS if floor <= reach), lo)
    if hi > old[1]:
        reach = max(hi, (0, 32767, I32[1])[min(haste, 2)])
        hi = next((ceiling for ceiling in CEILINGS if ceiling >= reach), hi)
    return lo, hi


def window(op: str, a: Span, b: Span, result: Span, bits: int) -> Span:
    """The values that a result may take before it has left `bits` bits.

    Integers are signed. The top bit is a value bit only for what a mask, a shift, a constant or
    a register put there, so that hashes and addresses work while counters stay cheap to mix.
    """
    lo, hi = signed(bits)
    if a[1] > hi or b[1] > hi or (op == "<<" and result[0] >= 0):
        hi = unsigned(bits)[1]
        if op in "&|^":
            lo = -hi - 1
    return lo, hi


def _corners(operate: Callable[[int, int], int], a: Span, b: Span) -> Span:
    results = operate(a[0], b[0]), operate(a[0], b[1]), operate(a[1], b[0]), operate(a[1], b[1])
    return min(results), max(results)


def _divide(a: Span, b: Span) -> Span:
    sides = [side for side in ((b[0], min(b[1], -1)), (max(b[0], 1), b[1])) if side[0] <= side[1]]
    return hull(*(_corners(int.__floordiv__, a, side) for side in sides))


def _modulo(a: Span, b: Span) -> Span:
    if a[0] >= 0 and b[0] >= 0:
        return a if a[1] < b[0] else (0, min(a[1], b[1] - 1))
    return min(0, b[0] + 1), max(0, b[1] - 1)


def _bits(a: Span, b: Span) -> Span:
    """All that two's complement numbers as long as the longer of these can be."""
    top = 1 << max(a[1], b[1], ~a[0], ~b[0]).bit_length()
    return (-top if a[0] < 0 or b[0] < 0 else 0), top - 1


def _and(a: Span, b: Span) -> Span:
    if a[0] >= 0:
        return 0, (min(a[1], b[1]) if b[0] >= 0 else a[1])
    return (0, b[1]) if b[0] >= 0 else (_bits(a, b)[0], max(a[1], b[1]))


def _or(a: Span, b: Span) -> Span:
    if a[0] >= 0 and b[0] >= 0:
        return max(a[0], b[0]), min(_bits(a, b)[1], a[1] + b[1])
    return min(a[0], b[0]), _bits(a, b)[1]


def _counts(b: Span) -> Span:
    return min(max(b[0], 0), LONGEST_SHIFT), min(b[1], LONGEST_SHIFT)


# Division assumes a divisor other than zero, and shifts a count that is not negative.
OPERATORS: dict[str, Callable[[Span, Span], Span]] = {
    "+": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "-": lambda a, b: (a[0] - b[1], a[1] - b[0]),
    "*": lambda a, b: _corners(int.__mul__, a, b),
    "//": _divide,
    "%": _modulo,
    "&": _and,
    "|": _or,
    "^": _bits,
    "<<": lambda a, b: _corners(int.__lshift__, a, _counts(b)),
    ">>": lambda a, b: _corners(int.__rshift__, a, _counts(b)),
}


def decide(op: str, a: Span, b: Span) -> bool | None:
    """The outcome of a comparison, if the ranges settle it."""
    if op in ("==", "!="):
        if a[1] < b[0] or b[1] < a[0]:
            return op == "!="
        return op == "==" if a[0] == a[1] == b[0] == b[1] else None
    if op in (">", ">="):
        a, b = b, a
    gap = op in ("<", ">")
    if a[1] + gap <= b[0]:
        return True
    return False if a[0] + gap > b[1] else None


def given(op: str, a: Span, b: Span) -> Span:
    """What is left of `a` once `a op b` is known to hold."""
    if op == "==":
        return overlap(a, b)
    if op == "!=":
        return (a[0] + (a[0] == b[0]), a[1] - (a[1] == b[0])) if b[0] == b[1] else a
    if op in ("<", "<="):
        return a[0], min(a[1], b[1] - (op == "<"))
    return max(a[0], b[0] + (op == ">")), a[1]


OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", ">=": "<=", "<=": ">="}
