"""Interval arithmetic holds every result that Python can give."""

from hypothesis import given, settings
from hypothesis import strategies as st

from breadcade.compiler import ranges
from breadcade.compiler.infer.numbers import PYTHON

NUMBERS = st.integers(-9, 9) | st.integers(-(2**33), 2**33)
# A value and a range around it.
SAMPLES = st.lists(NUMBERS, min_size=3, max_size=3).map(sorted).map(lambda n: (n[1], (n[0], n[2])))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SAMPLES, SAMPLES)
def test_results_and_narrowed_operands_stay_inside_their_ranges(left, right):
    (a, a_span), (b, b_span) = left, right
    for op, operate in ranges.OPERATORS.items():
        if not (op in ("//", "%") and b == 0 or op in ("<<", ">>") and not 0 <= b < 100):
            lo, hi = operate(a_span, b_span)
            assert lo <= PYTHON[op](a, b) <= hi, op
    for op in ranges.OPPOSITE:
        outcome = PYTHON[op](a, b)
        assert ranges.decide(op, a_span, b_span) in (None, outcome), op
        lo, hi = ranges.given(op if outcome else ranges.OPPOSITE[op], a_span, b_span)
        assert lo <= a <= hi, op
