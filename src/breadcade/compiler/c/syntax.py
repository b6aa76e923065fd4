"""Spelling things in C: names, integer types, literals and comments."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from breadcade.compiler import ranges

RESERVED = frozenset(
    """alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual
    union unsigned void volatile while linux unix i386 main memcpy memset cli sei reti errno
    offsetof sinf cosf tanf expf logf sqrtf floorf ceilf fabsf fmodf""".split()
)


class Integer(NamedTuple):
    bits: int
    signed: bool

    @property
    def span(self) -> ranges.Span:
        return ranges.signed(self.bits) if self.signed else ranges.unsigned(self.bits)

    def __str__(self) -> str:
        return f"{'' if self.signed else 'u'}int{self.bits}_t"


@lru_cache(maxsize=4096)
def integer_for(span: ranges.Span, least: int = 8) -> Integer:
    """The smallest type for the range: unsigned if it can be for a byte, else signed."""
    for bits in (8, 16, 32, 64):
        for signed in (bits > 8, bits == 8):
            if bits >= least and ranges.within(span, Integer(bits, signed).span):
                return Integer(bits, signed)
    return Integer(64, span[0] < 0)


class Code(NamedTuple):
    """A C expression. `value` is set for an integer literal, and `array` for a text buffer."""

    text: str
    type: Integer | None = None
    atom: bool = True
    value: int | None = None
    array: str = ""

    def __str__(self) -> str:
        """As an operand."""
        return self.text if self.atom else f"({self.text})"


def number(value: int, t: Integer, word: int) -> Code:
    lo, hi = t.span
    value = (value - lo) % (hi - lo + 1) + lo
    suffix = ("" if t.signed else "u") + ("ll" if t.bits == 64 else "l" if t.bits > word else "")
    if value == lo < 0:
        return Code(f"-{hi}{suffix} - 1", t, False, value)
    mask = value > 255 and (value & (value + 1) == 0 or value % 256 == 0 or value > 0xFFFFFF)
    return Code(f"{f'0x{value:X}' if mask else value}{suffix}", t, value >= 0, value)


def real(value: float) -> Code:
    if math.isnan(value):
        return Code('__builtin_nanf("")')
    if abs(value) > 3.4028234e38:
        return Code(f"{'-' if value < 0 else ''}__builtin_inff()", None, value > 0)
    text = repr(value if abs(value) > 1e-44 else math.copysign(0, value))
    return Code(text + "f", None, text[0] != "-")


def string(text: str) -> str:
    plain = [chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in text.encode()]
    return '"' + "".join(plain).replace("\\012", "\\n") + '"'


def comment(text: str) -> str:
    safe = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", text)
    return f"/* {''.join(char if char.isprintable() else ' ' for char in safe)} */"


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    name = "".join(char if char.isascii() else f"u{ord(char):x}" for char in name)
    return re.sub(r"[\W_]+", "_", name).strip("_")


class Names:
    """Hands out distinct names. Globals begin with a capital and locals do not, so none can hide
    another; and neither looks like a macro of a chip's header."""

    def __init__(self, taken: frozenset[str] = frozenset()) -> None:
        self.taken = set(taken)
        self.counts: dict[str, int] = {}

    def local(self, wish: str) -> str:
        name = _plain(wish).lower()
        if not name[:1].isalpha() or name.startswith("bc_"):
            name = "v" + name
        return self._unique(name + "_" if name in RESERVED or name.endswith("_t") else name)

    def outer(self, wish: str) -> str:
        name = _plain(wish)
        name = name[:1].upper() + name[1:] if name[:1].isalpha() else "V" + name
        return self._unique(name + "_v" if name.isupper() else name)

    def _unique(self, name: str) -> str:
        result, count = name, self.counts.get(name, 1)
        while result in self.taken:
            count += 1
            result = f"{name}_{count}"
        self.taken.add(result)
        self.counts[name] = count
        return result
