"""Operators that give another result on MicroPython."""

from array import array
from typing import Any

from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.dicts import get_pairs

# In MicroPython `True & True` is 1.


def apply_and(left: Any, right: Any) -> Any:
    return left and right if type(left) is bool and type(right) is bool else left & right


def apply_or(left: Any, right: Any) -> Any:
    if config.HAS_MAPPING_CLASSES:
        if type(left) is dict:
            right = get_pairs(right)
    return left or right if type(left) is bool and type(right) is bool else left | right


def apply_xor(left: Any, right: Any) -> Any:
    return left is not right if type(left) is bool and type(right) is bool else left ^ right


def _call_in_place(left: Any, method_name: str, right: Any) -> Any:
    method = getattr(type(left), method_name, None)
    return method(left, right) if method else NotImplemented


def apply_in_place(left: Any, right: Any, method_name: str, fallback: Any) -> Any:
    """Of the in-place methods, MicroPython calls only `__iadd__` and `__isub__`."""
    result = _call_in_place(left, method_name, right)
    return fallback(left, right) if result is NotImplemented else result


def and_in_place(left: Any, right: Any) -> Any:
    if type(left) is bool:
        return apply_and(left, right)
    left &= right
    return left


def or_in_place(left: Any, right: Any) -> Any:
    if type(left) is bool:
        return apply_or(left, right)
    if config.HAS_MAPPING_CLASSES:
        if type(left) is dict:
            right = get_pairs(right)
    left |= right
    return left


def xor_in_place(left: Any, right: Any) -> Any:
    if type(left) is bool:
        return apply_xor(left, right)
    left ^= right
    return left


def multiply_in_place(left: Any, right: Any) -> Any:
    """MicroPython's `items *= 2` makes a new list, which other references do not see."""
    if type(left) is int or type(left) is float:
        return left * right
    return _repeat_in_place(left, right)


def _repeat_in_place(left: Any, right: Any) -> Any:
    """Separate from its caller, because a function this large takes its frame from the heap."""
    if not (isinstance(left, list) or isinstance(left, bytearray) or isinstance(left, array)):
        return left * right
    original: Any = left[:]
    if right <= 0:
        left[:] = original[:0]
    for _ in range(1, int(right)):
        left.extend(original)
    return left


def prefer_reflected(base: Any, subclass: Any, method_name: str, reflected_name: str) -> None:
    """In `base + subclass`, CPython first tries the reflected method that `subclass` overrides."""
    method = getattr(base, method_name)

    # The reflected method may itself call this one.
    active: list[Any] = []

    def dispatch(self: Any, other: Any) -> Any:
        is_derived = type(other) is not type(self) and isinstance(other, type(self))
        if is_derived and isinstance(other, subclass) and (id(self), id(other)) not in active:
            active.append((id(self), id(other)))
            try:
                result = getattr(other, reflected_name)(self)
            finally:
                active.pop()
            if result is not NotImplemented:
                return result
        return method(self, other)

    setattr(base, method_name, dispatch)


def zip_checked(*iterables: Any, strict: bool) -> Any:
    iterators = [iter(iterable) for iterable in iterables]
    while iterators:
        row = []
        for iterator in iterators:
            for item in iterator:
                row.append(item)
                break
            else:
                if not strict:
                    return
        if not row:
            return
        if len(row) < len(iterators):
            raise ValueError("zip() arguments have different lengths")
        yield tuple(row)


def check_item(items: Any, value: Any) -> Any:
    """Return `value`, or raise as CPython does if it does not fit the buffer `items`."""
    if type(items) is bytearray and isinstance(value, int) and not 0 <= value <= 255:
        raise ValueError("byte must be in range(0, 256)")
    if type(items) is array and isinstance(value, int):
        probe = items[:0]
        probe.append(value)
        if type(probe[0]) is int and probe[0] != value:
            raise OverflowError("value does not fit the array's type code")
    return value


def make_checked(constructor: Any, *arguments: Any) -> Any:
    """`bytearray(...)` or `array(...)`, with `check_item` applied to each item."""
    if not arguments or isinstance(arguments[-1], int | str | bytes | bytearray):
        return constructor(*arguments)
    items = constructor(*arguments[:-1])
    CheckedBuffer(items).extend(arguments[-1])
    return items


def wrap_buffer(value: Any) -> Any:
    return CheckedBuffer(value) if type(value) is bytearray or type(value) is array else value


class CheckedBuffer:
    def __init__(self, items: Any) -> None:
        self._items = items

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._items[index] = check_item(self._items, value)

    def append(self, value: Any) -> None:
        self._items.append(check_item(self._items, value))

    def extend(self, values: Any) -> None:
        for value in [check_item(self._items, value) for value in values]:
            self._items.append(value)
