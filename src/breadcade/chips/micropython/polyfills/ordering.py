"""Ordering of sequences whose items mix plain values with enum members or named tuples.

MicroPython never reflects `a < b` to `b > a`, so it raises for a plain `a` and an object `b`.
"""

from typing import Any

_NO_ITEM = object()
_PLAIN_TYPES = int, float, bool, str, tuple, set, frozenset
_REFLECTED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def compare(left: Any, symbol: str, right: Any) -> Any:
    """Evaluate `left symbol right`, where `symbol` is `<`, `<=`, `>` or `>=`."""
    while type(left) is type(right) and (type(left) is tuple or type(left) is list):
        for index in range(min(len(left), len(right))):
            if left[index] is not right[index] and not left[index] == right[index]:
                left, right = left[index], right[index]
                break
        else:
            left, right = len(left), len(right)
    if type(left) in _PLAIN_TYPES:
        left, symbol, right = right, _REFLECTED[symbol], left
    if symbol == "<":
        return left < right
    if symbol == ">":
        return left > right
    return left <= right if symbol == "<=" else left >= right


def is_less(left: Any, right: Any) -> Any:
    """`left < right`, at native speed unless the operands need `compare`."""
    try:
        return left < right
    except TypeError:
        return compare(left, "<", right)


def find_extreme(symbol: str, *items: Any, key: Any = None, default: Any = _NO_ITEM) -> Any:
    """`min` if `symbol` is `<`, and `max` if it is `>`."""
    best, best_rank = default, _NO_ITEM
    for item in items[0] if len(items) == 1 else items:
        rank = item if key is None else key(item)
        if best_rank is _NO_ITEM or compare(rank, symbol, best_rank):
            best, best_rank = item, rank
    if best is _NO_ITEM:
        raise ValueError("iterable argument is empty")
    return best
