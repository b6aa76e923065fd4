"""`json`. MicroPython's loses the order of keys, and writes an unknown object by its `repr`."""

import json
from typing import Any

from breadcade.chips.micropython.lowered import Row, plain
from breadcade.chips.micropython.polyfills import config

_native: Any = json


def _skip_whitespace(text: bytes, index: int) -> int:
    while index < len(text) and text[index] in (9, 10, 13, 32):
        index += 1
    return index


def _parse_scalar(text: bytes, index: int) -> tuple[Any, int]:
    end = index + 1
    if text[index:end] != b'"':
        while text[end : end + 1] not in b",]}: \t\r\n":
            end += 1
        token = text[index:end].decode()
        is_special = token in ("NaN", "Infinity", "-Infinity")
        return float(token) if is_special else _native.loads(token), end
    while text[end : end + 1] not in b'"':
        end += 2 if text[end] == 92 else 1
    if b"\\u" not in text[index:end]:
        return _native.loads(text[index : end + 1].decode()), end + 1
    codes: list[int] = []
    for code in map(ord, _native.loads(text[index : end + 1].decode())):
        if 0xDC00 <= code < 0xE000 and codes and 0xD800 <= codes[-1] < 0xDC00:
            code += ((codes.pop() - 0xD800) << 10) + 0x2400
        codes.append(code)
    return "".join(map(chr, codes)), end + 1


def _parse_value(text: bytes, index: int) -> tuple[Any, int]:
    """Returns the value at `index`, and the index of the next token."""
    index = _skip_whitespace(text, index)
    opening = text[index : index + 1]
    if opening not in (b"[", b"{"):
        value, index = _parse_scalar(text, index)
        return value, _skip_whitespace(text, index)
    flat = text[index + 1 : text.find(b"]", index) + 1] if opening == b"[" else b""
    if flat and b"[" not in flat and b"{" not in flat and b'"' not in flat:
        # A list of numbers, which the native parser reads many times faster.
        if b"N" not in flat and b"I" not in flat:
            return _native.loads("[" + flat.decode()), _skip_whitespace(text, index + 1 + len(flat))
    closing = b"]" if opening == b"[" else b"}"
    items: list[Any] = []
    index = _skip_whitespace(text, index + 1)
    while text[index : index + 1] != closing:
        item, index = _parse_value(text, _skip_token(text, index, b",") if items else index)
        if opening == b"{":
            value, index = _parse_value(text, _skip_token(text, index, b":"))
            item = item, value
        items.append(item)
    return items if opening == b"[" else dict(items), _skip_whitespace(text, index + 1)


def _skip_token(text: bytes, index: int, token: bytes) -> int:
    if text[index : index + 1] != token:
        raise ValueError(f"expected '{token.decode()}' at byte {index} of JSON text")
    return index + 1


def loads(text: Any) -> Any:
    data = text.encode() if type(text) is str else bytes(text)
    value, index = _parse_value(data, 0)
    if index < len(data):
        raise ValueError(f"extra data at byte {index} of JSON text")
    return value


def load(file: Any) -> Any:
    return loads(file.read())


def _quote(text: str, ensure_ascii: bool) -> str:
    parts = []
    for character in text:
        code, index = ord(character), '"\\\b\f\n\r\t'.find(character)
        if index >= 0:
            character = "\\" + '"\\bfnrt'[index]
        elif ensure_ascii and code > 0xFFFF:
            character = f"\\u{0xD7C0 + (code >> 10):04x}\\u{0xDC00 + (code & 0x3FF):04x}"
        elif code < 32 or (ensure_ascii and code > 126):
            character = f"\\u{code:04x}"
        parts.append(character)
    return '"' + "".join(parts) + '"'


def dumps(
    value: Any, *, indent: Any = None, separators: Any = None, sort_keys: bool = False,
    ensure_ascii: bool = True, default: Any = None,
) -> str:  # fmt: skip
    comma, colon = separators or (", " if indent is None else ",", ": ")
    step = " " * indent if type(indent) is int else indent or ""

    def encode_value(item: Any, margin: str) -> str:
        item = plain(item)
        if config.HAS_NAMED_TUPLES:
            item = list(item) if isinstance(item, Row) else item
        if config.HAS_MAPPING_CLASSES:
            item = getattr(item, "_entries", item)
        if isinstance(item, str):
            return _quote(item, ensure_ascii)
        if item is None or isinstance(item, int | float | bool):
            return str(_native.dumps(item)).replace("nan", "NaN").replace("inf", "Infinity")
        inner, parts = margin + step, []
        if isinstance(item, dict):
            for key in sorted(item) if sort_keys else item:
                name = encode_value(key, inner)
                name = name if name[0] == '"' else f'"{name}"'
                parts.append(name + colon + encode_value(item[key], inner))
        elif isinstance(item, list | tuple):
            for part in item:
                parts.append(encode_value(part, inner))
        elif default:
            return encode_value(default(item), margin)
        else:
            raise TypeError(f"Object of type {type(item).__name__} is not JSON serializable")
        text = inner + (comma + inner).join(parts) + margin if parts else ""
        return "{" + text + "}" if isinstance(item, dict) else "[" + text + "]"

    return encode_value(value, "" if indent is None else "\n")


def dump(value: Any, file: Any, **options: Any) -> None:
    file.write(dumps(value, **options))
