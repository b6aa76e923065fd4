"""The f-strings that a game draws, formatted without allocating."""

from typing import Any, Final

from breadcade.chips.micropython.strings import Line, utf8
from breadcade.engine.screen import Screen
from breadcade.portable import Bytes, kernel

# The bytes that describe a field.
FILL: Final = 0
ALIGN: Final = 1
WIDTH: Final = 2
TEN: Final = 3  # the digit for ten, or 0 in decimal
STYLE: Final = 4

# Alignments. Those up to RIGHT are how many halves of the padding go first.
LEFT: Final = 0
RIGHT: Final = 2
NATURAL: Final = 3  # numbers to the right, and strings to the left

SMALL: Final = 0x3FFFFFFF
DIGITS: Final = 11


def field_style(fill: str, align: str, zero: str, width: str, kind: str) -> bytes:
    """For the build: the parts of a format such as `>5d`, as a Template takes them."""
    ten = {"x": ord("a"), "X": ord("A")}.get(kind, 0)
    return bytes((ord(fill or zero or " "), "<^>=".index(align or "="), int(width or 0), ten))


@kernel
def _copy(line: bytearray, at: int, room: int, source: Bytes) -> int:
    i = 0
    while source[i]:
        if at < room:
            line[at] = source[i]
        at += 1
        i += 1
    return at


@kernel
def _pad(line: bytearray, at: int, room: int, fill: int, count: int) -> int:
    while count > 0:
        if at < room:
            line[at] = fill
        at += 1
        count -= 1
    return at


@kernel
def _spell(digits: bytearray, number: int, ten: int) -> int:
    """Write out a number that is not negative. Returns its length."""
    base = 16 if ten else 10
    length = 1
    rest = number // base
    while rest:
        rest //= base
        length += 1
    digits[length] = 0
    at = length
    while at:
        at -= 1
        digit = number % base
        digits[at] = digit + 48 if digit < 10 else digit - 10 + ten
        number //= base
    return length


_digits = bytearray(DIGITS)


class Template:
    """One f-string: the literal text around each field, and each field's format and style."""

    def __init__(self, literals: tuple[str, ...], formats: tuple[str, ...], styles: bytes) -> None:
        self.literals = literals
        self.formats = formats
        self.styles = styles
        self.values: list[Any] = [0] * len(formats)
        self.made = Line(len("".join(literals).encode()) + DIGITS * len(formats) + 4)
        self.stale = True

    def put(self, index: int, value: Any) -> Template:
        if value is not self.values[index]:
            self.values[index] = value if type(value) is str else self._plain(index, value)
            self.stale = True
        return self

    def _plain(self, index: int, value: Any) -> Any:
        small = type(value) is int and -SMALL <= value <= SMALL
        return value if small else self.formats[index].format(value)

    def text(self, receiver: object) -> Any:
        """The text, which only a Screen is trusted not to keep."""
        while self.stale:
            size = self._write(len(self.made))
            self.stale = size > len(self.made)
            if self.stale:
                self.made = Line(size + DIGITS)
        return self.made if type(receiver) is Screen else self._string()

    def _string(self) -> str:
        return bytes(self.made).split(b"\0")[0].decode()

    @kernel
    def _write(self, room: int) -> int:
        """Returns the room that the text needs."""
        line: bytearray = self.made
        styles: Bytes = self.styles
        at = _copy(line, 0, room, utf8(self.literals[0]))
        for index in range(len(self.values)):
            value: object = self.values[index]
            style = index * STYLE
            fill = styles[style + FILL]
            align = styles[style + ALIGN]
            spare = styles[style + WIDTH]
            minus = 0
            if not isinstance(value, str):
                number = int(value)  # type: ignore[call-overload]
                minus = 1 if number < 0 else 0
                spare -= minus + _spell(_digits, -number if minus else number, styles[style + TEN])
                value = _digits
                if align == NATURAL and fill == 48:  # zeros go after the sign
                    at = _pad(line, at, room, 45, minus)
                    minus = 0
                align = RIGHT if align == NATURAL else align
            else:
                spare -= len(value)
                value = utf8(value)
                align = LEFT if align == NATURAL else align
            if spare > 0:
                at = _pad(line, at, room, fill, spare * align >> 1)
                spare -= spare * align >> 1
            if minus:
                at = _pad(line, at, room, 45, 1)
            at = _copy(line, at, room, value)
            if spare > 0:
                at = _pad(line, at, room, fill, spare)
            at = _copy(line, at, room, utf8(self.literals[index + 1]))
        return _pad(line, at, room, 0, 1)
