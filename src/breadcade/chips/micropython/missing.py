"""The everyday parts of Python's library that MicroPython leaves out.

A board gets only those that its game mentions.
"""

import math
import random
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

from breadcade.chips.micropython.lowered import TEXT_NAMES, IntMember, Row, TextBase, plain
from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.mappings import DictBase
from breadcade.chips.micropython.polyfills.representation import to_repr


def hypot(*sides: float) -> float:
    return math.sqrt(sum([side * side for side in sides]))


def dist(one: Iterable[float], other: Iterable[float]) -> float:
    return hypot(*[a - b for a, b in zip(one, other)])


def gcd(*numbers: int) -> int:
    found = 0
    for number in numbers:
        while number:
            found, number = number, found % number
    return abs(found)


def isqrt(number: int) -> int:
    if number < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = number
    while root * root > number:
        root = (root + number // root) // 2
    return root


def getrandbits(count: int) -> int:
    if count <= 32:
        return random.getrandbits(count)
    return random.getrandbits(32) | getrandbits(count - 32) << 32


def shuffle(items: list[Any]) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = random.randrange(last + 1)
        items[last], items[other] = items[other], items[last]


def sample(population: Any, k: int) -> list[Any]:
    size = len(population)
    if not 0 <= k <= size:
        raise ValueError("Sample larger than population or is negative")
    # The start of a shuffle, which leaves a long range unlisted.
    moved: dict[int, int] = {}
    picked = []
    for place in range(k):
        other = random.randrange(place, size)
        picked.append(population[moved.get(other, other)])
        moved[other] = moved.get(place, place)
    return picked


def choices(population: Any, weights: Any = None, *, k: int = 1) -> list[Any]:
    if weights is None:
        return [random.choice(population) for _ in range(k)]
    picked = []
    for _ in range(k):
        left = random.random() * sum(weights)
        for item, weight in zip(population, weights):
            if weight:
                chosen = item
            left -= weight
            if left < 0:
                break
        picked.append(chosen)
    return picked


class Deque:
    """MicroPython's own needs a greatest length, and takes all that memory at once."""

    _is_sequence = True

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        self.maxlen = None if maxlen is None else int(maxlen)
        self._items: list[Any] = []
        self.extend(iterable)

    def append(self, item: Any) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self._items.pop(0)

    def appendleft(self, item: Any) -> None:
        self._items.insert(0, item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self._items.pop()

    def extend(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.append(item)

    def extendleft(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.appendleft(item)

    def insert(self, index: int, item: Any) -> None:
        self._items.insert(int(index), item)

    def popleft(self) -> Any:
        return self._items.pop(0)

    def rotate(self, n: int = 1) -> None:
        cut = -n % (len(self._items) or 1)
        self._items[:] = self._items[cut:] + self._items[:cut]

    def copy(self) -> Deque:
        return Deque(self._items, self.maxlen)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._items, name)

    def __iadd__(self, items: Iterable[Any]) -> Deque:
        self.extend(items)
        return self

    def __imul__(self, count: int) -> Deque:
        items, self._items = self._items * count, []
        self.extend(items)
        return self

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __reversed__(self) -> Any:
        return reversed(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __getitem__(self, index: int) -> Any:
        return self._items[index]

    def __setitem__(self, index: int, item: Any) -> None:
        self._items[index] = item

    def __delitem__(self, index: int) -> None:
        del self._items[index]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Deque) and self._items == other._items

    def __repr__(self) -> str:
        limit = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        if config.HAS_REPR_POLYFILL:
            return f"deque({to_repr(self._items)}{limit})"
        return f"deque({self._items}{limit})"


class Sentinel:
    def __init__(self, name: str, repr: str | None = None) -> None:
        self.__name__ = name
        self._shown = repr or name

    def __repr__(self) -> str:
        return self._shown


def union(*kinds: Any) -> tuple[Any, ...]:
    """`A | B`, as the flat tuple that MicroPython's `isinstance` takes."""
    found: list[Any] = []
    for kind in kinds:
        if type(kind) is tuple:
            found += union(*kind)
        else:
            found.append(type(None) if kind is None else getattr(kind, "member_class", kind))
    found += [bool] * (int in found)
    if config.HAS_INT_MEMBERS:
        found += [IntMember] * (int in found)
    if config.HAS_STR_MEMBERS:
        found += [TextBase] * (str in found)
    if config.HAS_NAMED_TUPLES:
        found += [Row] * (tuple in found)
    if config.HAS_MAPPING_CLASSES:
        found += [DictBase] * (dict in found)
    return tuple(found)


def fromkeys(keys: Iterable[Any], value: Any = None) -> Any:
    return {key: value for key in keys}


def stepped(items: Any, start: int | None, stop: int | None, step: int | None) -> Any:
    """A slice with a step, which of MicroPython's sequences only a list and a range take."""
    if config.HAS_STR_MEMBERS:
        items = plain(items)
    kind = type(items)
    if kind not in (str, tuple, bytes, bytearray):
        return items[start:stop:step]
    chosen = list(items)[start:stop:step]
    return "".join(chosen) if kind is str else kind(chosen)


def backwards(items: Any) -> Any:
    keyed = isinstance(items, dict) or type(items).__name__ == "dict_view"
    return reversed(list(items) if keyed else items)


def insert_item(items: Any, index: Any, item: Any) -> Any:
    """MicroPython's `list.insert` silently misreads an index that is a bool or an enum member."""
    return items.insert(int(index) if type(items) is list else index, item)


def assign_slice(value: Any, items: Any, start: int | None, stop: int | None) -> None:
    """MicroPython assigns only a list or a tuple to a slice of a list."""
    is_native = type(value) is list or not isinstance(items, list)
    items[start:stop] = value if is_native else list(value)


def holds(item: Any, items: Any) -> bool:
    """MicroPython cannot look for a number in a `bytearray` or an `array`, nor flags in flags."""
    if config.HAS_STR_MEMBERS:
        item = plain(item) if type(items) is str else item
    if type(items) is int:
        return bool(items & item == item)
    if not (type(items) is array or (type(items) is bytearray and not hasattr(item, "find"))):
        return item in items
    for each in items:  # a generator would allocate
        if each == item:
            return True
    return False


def of_member(thing: Any, attribute: str, names: str) -> Any:
    """`thing.name` or `thing.value`, where it may be what stands for a Button or a StrEnum's."""
    if type(thing) is str and thing in TEXT_NAMES:
        if attribute == "name" and not TEXT_NAMES[thing]:
            raise ValueError(f"two enums give {thing!r} different names: change one value")
        return thing if attribute == "value" else TEXT_NAMES[thing]
    if type(thing) is not int:
        return getattr(thing, attribute)
    return thing if attribute == "value" else names.split()[len(bin(thing)) - 3]


def whole(value: Any) -> Any:
    """Something that has the methods which `value` would have under CPython."""
    kind = type(value)
    if kind is str:
        return Text(value)
    return (
        Numbers(value)
        if kind in (int, bool, float, bytes, bytearray, array) or isinstance(value, range)
        else value
    )


class Wrapper:
    def __init__(self, value: Any) -> None:
        self.value = value

    def __getattr__(self, name: str) -> Any:
        return getattr(self.value, name)


class Text(Wrapper):
    def ljust(self, width: int, fill: str = " ") -> Any:
        return self.value + fill * (width - len(self.value))

    def rjust(self, width: int, fill: str = " ") -> Any:
        return fill * (width - len(self.value)) + self.value

    def center(self, width: int, fill: str = " ") -> Any:
        spare = width - len(self.value)
        left = spare // 2 + (spare & width & 1)
        return fill * left + self.value + fill * (spare - left)

    def zfill(self, width: int) -> Any:
        sign = 1 if self.value[:1] in ("+", "-") else 0
        return self.value[:sign] + "0" * (width - len(self.value)) + self.value[sign:]

    def removeprefix(self, prefix: str) -> Any:
        return self.value[len(prefix) :] if self.value.startswith(prefix) else self.value

    def removesuffix(self, suffix: str) -> Any:
        return self.value[: -len(suffix)] if suffix and self.value.endswith(suffix) else self.value


class Numbers(Wrapper):
    """A whole number, or a buffer or range of them."""

    def is_integer(self) -> bool:
        return bool(self.value % 1 == 0)

    def bit_length(self) -> int:
        return len(bin(abs(self.value))) - 2 if self.value else 0

    def bit_count(self) -> int:
        return bin(self.value).count("1")

    def count(self, item: Any, *span: int) -> Any:
        if isinstance(item, bytes | bytearray):
            return self.value.count(item, *span)
        return sum(1 for each in self._within(*span) if self.value[each] == item)

    def index(self, item: Any, *span: int) -> Any:
        if isinstance(item, bytes | bytearray):
            return self.value.index(item, *span)
        for each in self._within(*span):
            if self.value[each] == item:
                return each
        raise ValueError("value not found")

    def reverse(self) -> None:
        items = self.value
        for at in range(len(items) // 2):
            items[at], items[-1 - at] = items[-1 - at], items[at]

    def _within(self, start: int = 0, stop: int | None = None) -> range:
        return range(len(self.value))[start:stop]
