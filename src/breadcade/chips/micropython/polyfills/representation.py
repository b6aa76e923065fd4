"""`repr` and `str` for exceptions, and for text outside ASCII, which MicroPython escapes."""

from typing import Any

from breadcade.chips.micropython.polyfills.config import PRINTABLE
from breadcade.chips.micropython.polyfills.unicode import has_property

# The identities of the containers being formatted, to detect one that holds itself.
_active: list[int] = []


def to_str(value: Any = "") -> str:
    if isinstance(value, KeyError) and len(value.args) == 1:
        return to_repr(value.args[0])
    return to_repr(value) if type(value) in (list, tuple, dict, set, frozenset) else str(value)


def to_repr(value: Any) -> str:
    value_type = type(value)
    if value_type is str:
        return _quote(value)
    if isinstance(value, Exception) and repr(value).endswith(",)"):
        return f"{value_type.__name__}({to_repr(value.args[0])})"
    if value_type not in (list, tuple, dict, set, frozenset) or not value:
        return repr(value)
    pattern = "[{}]" if value_type is list else "({})" if value_type is tuple else "{{{}}}"
    if id(value) in _active:
        return pattern.format("...")
    _active.append(id(value))
    try:
        if value_type is dict:
            parts = [to_repr(key) + ": " + to_repr(item) for key, item in value.items()]
        else:
            parts = [to_repr(item) for item in value]
    finally:
        _active.pop()
    text = pattern.format(", ".join(parts) + "," * (value_type is tuple and len(parts) == 1))
    return f"frozenset({text})" if value_type is frozenset else text


def to_ascii(value: Any) -> str:
    return "".join([one if one < "\x80" else _escape(one) for one in to_repr(value)])


def _escape(character: str) -> str:
    code = ord(character)
    return ("\\x{:02x}" if code < 256 else "\\u{:04x}" if code < 65536 else "\\U{:08x}").format(
        code
    )


def _quote(text: str) -> str:
    quote = '"' if "'" in text and '"' not in text else "'"
    parts = []
    for character in text:
        if character == quote:
            character = "\\" + quote
        elif character < "\x80":
            character = repr(character)[1:-1]
        elif not has_property(character, PRINTABLE):
            character = _escape(character)
        parts.append(character)
    return quote + "".join(parts) + quote
