"""A `range` that is stored or compared. MicroPython compares its own by identity."""

import builtins
from typing import Any

_Native: Any = builtins.range


def _get_key(numbers: Any) -> tuple[int, int, int]:
    count = len(numbers)
    return count, numbers.start if count else 0, numbers.step if count > 1 else 0


class range(_Native):  # type: ignore[misc]
    """Iteration is inherited, and so allocates nothing."""

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, _Native) and _get_key(self) == _get_key(other)

    def __hash__(self) -> int:
        return hash(_get_key(self))

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and 0 <= index < len(self):
            return self.start + index * self.step
        item = _Native(self.start, self.stop, self.step)[index]
        return range(item.start, item.stop, item.step) if type(item) is _Native else item
