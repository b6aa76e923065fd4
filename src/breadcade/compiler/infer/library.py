"""Built-ins that loop, in portable Python. Each is inlined where it is used.

`items` is something to loop over; the other parameters are values. Here `==` compares as a
container does, identity first.
"""

from typing import Any


def contains(items: Any, wanted: Any) -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def find(items: Any, wanted: Any) -> int:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return -1


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        if item == wanted:
            found += 1
    return found


def same(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for left, right in zip(a, b):
        if not left == right:
            return False
    return True


def total(items: Any, start: Any) -> Any:
    for item in items:
        start = start + item
    return start


# These four return None if there are no items, and otherwise a tuple that starts with the result,
# which may itself be None.


def least(items: Any) -> Any:
    best = None
    for item in items:
        best = (item if best is None else min(best[0], item),)
    return best


def greatest(items: Any) -> Any:
    best = None
    for item in items:
        best = (item if best is None else max(best[0], item),)
    return best


def least_by(items: Any, key: Any) -> Any:
    best = None
    for item in items:
        rank = key(item)
        if best is None or rank < best[1]:
            best = item, rank
    return best


def greatest_by(items: Any, key: Any) -> Any:
    best = None
    for item in items:
        rank = key(item)
        if best is None or rank > best[1]:
            best = item, rank
    return best


def any_of(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


def any_of_list(items: Any) -> bool:
    found = False
    for item in items:
        if not found and item:
            found = True
    return found


def all_of_list(items: Any) -> bool:
    holds = True
    for item in items:
        if holds and not item:
            holds = False
    return holds


def find_subsequence(data: Any, pattern: Any) -> int:
    for start in range(len(data) - len(pattern) + 1):
        if all(data[start + offset] == byte for offset, byte in enumerate(pattern)):
            return start
    return -1


def count_subsequence(data: Any, pattern: Any) -> int:
    found = end = 0
    for start in range(len(data) - len(pattern) + 1):
        if start >= end and all(data[start + n] == byte for n, byte in enumerate(pattern)):
            found += 1
            end = start + len(pattern)
    return found


def wrap_flag(value: int, all_bits: int) -> int:
    """Return `value` as a flag class that keeps undeclared bits stores it: not negative."""
    if value >= 0:
        return value
    if value >= ~all_bits:
        return value & all_bits
    return value & 0xFFFFFFFF >> max(32 - value.bit_length(), 0)


def reverse(values: Any) -> None:
    for at in range(len(values) // 2):
        values[at], values[-1 - at] = values[-1 - at], values[at]


def round_to(number: int, unit: int) -> int:
    units, rest = divmod(number, unit)
    return (units + (2 * rest + (units & 1) > unit)) * unit


def gcd(a: int, b: int) -> int:
    a, b = abs(a), abs(b)
    while b:
        a, b = b, a % b
    return a


def isqrt(number: int) -> int:
    root = 0
    for bit in range(15, -1, -1):
        trial = (root | 1 << bit) & 0xFFFF
        if trial <= number // max(trial, 1):
            root = trial
    return root


def bit_length(number: int) -> int:
    number = abs(number)
    bits = 0
    while number:
        number >>= 1
        bits = (bits + 1) & 0x7F
    return bits
