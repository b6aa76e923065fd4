"""The members of a StrEnum that stay objects, with the operators and methods of `str`."""

from typing import Any

from breadcade.chips.micropython.lowered import TextBase, plain
from breadcade.chips.micropython.missing import whole
from breadcade.chips.micropython.polyfills.unicode import UnicodeText


def list_values(items: Any) -> list[Any]:
    return [plain(item) for item in items]


class TextMember(TextBase):
    def __getattr__(self, name: str) -> Any:
        if name in ("name", "value") or name.startswith("_"):
            raise AttributeError(name)
        return getattr(UnicodeText(self.value), name, None) or getattr(whole(self.value), name)

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Any:
        return iter(self.value)

    def __getitem__(self, index: Any) -> Any:
        return self.value[index]

    def __contains__(self, text: Any) -> bool:
        return plain(text) in self.value

    def __add__(self, other: Any) -> Any:
        return self.value + plain(other)

    def __radd__(self, other: Any) -> Any:
        return other + self.value

    def __mul__(self, count: Any) -> Any:
        return self.value * count

    def __rmul__(self, count: Any) -> Any:
        return self.value * count

    def __lt__(self, other: Any) -> Any:
        return self.value < plain(other)

    def __le__(self, other: Any) -> Any:
        return self.value <= plain(other)

    def __gt__(self, other: Any) -> Any:
        return self.value > plain(other)

    def __ge__(self, other: Any) -> Any:
        return self.value >= plain(other)
