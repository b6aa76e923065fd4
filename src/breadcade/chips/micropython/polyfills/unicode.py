"""The methods of `str` that depend on Unicode's tables. MicroPython's know only ASCII."""

from typing import Any

from breadcade.chips.micropython.polyfills import config

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


def _read_code(table: bytes, offset: int) -> int:
    return table[offset] << 16 | table[offset + 1] << 8 | table[offset + 2]


def _count_entries_up_to(code: int, table: bytes, entry_size: int) -> int:
    low, high = 0, len(table) // entry_size
    while low < high:
        middle = (low + high) >> 1
        if _read_code(table, middle * entry_size) <= code:
            low = middle + 1
        else:
            high = middle
    return low


def has_property(character: str, table: bytes) -> bool:
    return _count_entries_up_to(ord(character), table, 3) & 1 == 1


def _convert(character: str, mapping: tuple[bytes, str]) -> str:
    runs, expansions = mapping
    code = ord(character)
    offset = 8 * (_count_entries_up_to(code, runs, 8) - 1)
    if offset >= 0:
        distance, step = code - _read_code(runs, offset), runs[offset + 7]
        if distance % step == 0 and distance // step < runs[offset + 6]:
            return chr(_read_code(runs, offset + 3) + distance)
    start = expansions.find("\0" + character) if code > 127 else -1
    return character if start < 0 else expansions[start + 2 : expansions.find("\0", start + 1)]


def _has_cased_neighbour(text: str, index: int, step: int) -> bool:
    index += step
    while 0 <= index < len(text) and has_property(text[index], config.CASE_IGNORABLE):
        index += step
    return 0 <= index < len(text) and has_property(text[index], config.CASED)


def _to_lower(text: str, index: int) -> str:
    character = text[index]
    if character == "Σ" and _has_cased_neighbour(text, index, -1):
        return "σ" if _has_cased_neighbour(text, index, 1) else "ς"
    return _convert(character, config.TO_LOWER)


def wrap_unicode(value: Any) -> Any:
    return UnicodeText(value) if type(value) is str else value


def wrap_non_ascii(value: Any) -> Any:
    """For the methods that MicroPython has, which are right and much faster on ASCII."""
    is_special = type(value) is str and value and (min(value) < " " or max(value) > "~")
    return UnicodeText(value) if is_special else value


class UnicodeText:
    def __init__(self, text: str) -> None:
        self._text = text

    def _is_all(self, table: bytes) -> bool:
        return self._text != "" and all([has_property(one, table) for one in self._text])

    def _is_only_case(self, table: bytes) -> bool:
        cased = [one for one in self._text if has_property(one, config.CASED)]
        return UnicodeText("".join(cased))._is_all(table)

    def isalpha(self) -> bool:
        return self._is_all(config.ALPHA)

    def isalnum(self) -> bool:
        return self._is_all(config.ALNUM)

    def isdecimal(self) -> bool:
        return self._is_all(config.DECIMAL)

    def isdigit(self) -> bool:
        return self._is_all(config.DIGIT)

    def isnumeric(self) -> bool:
        return self._is_all(config.NUMERIC)

    def isspace(self) -> bool:
        return self._is_all(config.SPACE)

    def isprintable(self) -> bool:
        return not self._text or self._is_all(config.PRINTABLE)

    def isascii(self) -> bool:
        return len(self._text.encode()) == len(self._text)

    def isidentifier(self) -> bool:
        is_word = self._is_all(config.IDENTIFIER_PART)
        return is_word and has_property(self._text[0], config.IDENTIFIER_START)

    def isupper(self) -> bool:
        return self._is_only_case(config.UPPERCASE)

    def islower(self) -> bool:
        return self._is_only_case(config.LOWERCASE)

    def istitle(self) -> bool:
        is_in_word = has_word = False
        for character in self._text:
            is_cased = has_property(character, config.CASED)
            if is_cased and has_property(character, config.LOWERCASE) != is_in_word:
                return False
            is_in_word = is_cased
            has_word = has_word or is_cased
        return has_word

    def upper(self) -> str:
        return "".join([_convert(one, config.TO_UPPER) for one in self._text])

    def lower(self) -> str:
        return "".join([_to_lower(self._text, index) for index in range(len(self._text))])

    def casefold(self) -> str:
        return "".join([_convert(one, config.TO_FOLDED) for one in self._text])

    def capitalize(self) -> str:
        text = self._text
        rest = [_to_lower(text, index) for index in range(1, len(text))]
        return text and _convert(text[0], config.TO_TITLE) + "".join(rest)

    def title(self) -> str:
        parts = []
        for index, character in enumerate(self._text):
            if index and has_property(self._text[index - 1], config.CASED):
                parts.append(_to_lower(self._text, index))
            else:
                parts.append(_convert(character, config.TO_TITLE))
        return "".join(parts)

    def swapcase(self) -> str:
        parts = []
        for index, character in enumerate(self._text):
            if has_property(character, config.UPPERCASE):
                character = _to_lower(self._text, index)
            elif has_property(character, config.LOWERCASE):
                character = _convert(character, config.TO_UPPER)
            parts.append(character)
        return "".join(parts)

    # MicroPython strips bytes rather than characters.

    def lstrip(self, characters: str | None = None) -> str:
        return self._text[_count_leading(self._text, characters) :]

    def rstrip(self, characters: str | None = None) -> str:
        count = _count_leading(reversed(self._text), characters)
        return self._text[: len(self._text) - count]

    def strip(self, characters: str | None = None) -> str:
        return UnicodeText(self.lstrip(characters)).rstrip(characters)

    def split(self, sep: str | None = None, maxsplit: int = -1) -> list[str]:
        if sep is not None:
            return self._text.split(sep, maxsplit)
        words: list[str] = []
        start = -1
        for index, character in enumerate(self._text + " "):
            if has_property(character, config.SPACE):
                if start >= 0:
                    words.append(self._text[start:index])
                start = -1
            elif start < 0:
                if len(words) == maxsplit:
                    return words + [self._text[index:]]
                start = index
        return words

    def rsplit(self, sep: str | None = None, maxsplit: int = -1) -> list[str]:
        if sep is not None and maxsplit >= 0:
            return self._text.rsplit(sep, maxsplit)
        words = UnicodeText(_reverse(self._text)).split(sep and _reverse(sep), maxsplit)
        return [_reverse(word) for word in reversed(words)]

    def splitlines(self, keepends: bool = False) -> list[str]:
        text = self._text
        lines: list[str] = []
        start = 0
        for index, character in enumerate(text):
            if index >= start and character in LINE_BREAKS:
                end = index + (2 if text[index : index + 2] == "\r\n" else 1)
                lines.append(text[start : end if keepends else index])
                start = end
        return lines + [text[start:]] if start < len(text) else lines

    def replace(self, old: str, new: str, count: int = -1) -> str:
        if old:
            return self._text.replace(old, new, count)
        parts = list(self._text) + [""]
        return "".join(
            [new + one if count < 0 or i < count else one for i, one in enumerate(parts)]
        )


def _reverse(text: str) -> str:
    return "".join(reversed(text))


def _count_leading(text: Any, characters: str | None) -> int:
    count = 0
    for one in text:
        if not (has_property(one, config.SPACE) if characters is None else one in characters):
            break
        count += 1
    return count
