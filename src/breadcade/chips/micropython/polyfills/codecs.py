"""`encode` and `decode`. MicroPython ignores the encoding and always uses UTF-8."""

from typing import Any

ASCII_LIMIT = 128
LATIN_1_LIMIT = 256


def get_code_limit(encoding: str) -> int:
    """The number of characters in a one-byte encoding, or 0 for UTF-8."""
    name = encoding.lower().replace("-", "").replace("_", "")
    if name in ("latin1", "latin", "iso88591"):
        return LATIN_1_LIMIT
    if name in ("ascii", "usascii"):
        return ASCII_LIMIT
    if name != "utf8":
        raise LookupError(f"MicroPython has no encoding {encoding}: use utf-8, ascii or latin-1")
    return 0


def _convert_codes(codes: Any, limit: int, errors: str, replacement: int) -> list[int]:
    result = []
    for code in codes:
        if code < limit or errors == "replace":
            result.append(code if code < limit else replacement)
        elif errors != "ignore":
            raise UnicodeError(f"code {code} is not in range({limit})")
    return result


def wrap_codec(value: Any) -> Any:
    return Codec(value) if type(value) in (str, bytes, bytearray, memoryview) else value


class Codec:
    def __init__(self, value: Any) -> None:
        self._value = value

    def encode(self, encoding: str = "utf-8", errors: str = "strict") -> Any:
        limit = get_code_limit(encoding)
        if not limit:
            return self._value.encode()
        return bytes(_convert_codes(map(ord, self._value), limit, errors, 0x3F))

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        limit = get_code_limit(encoding)
        if not limit:
            return bytes(self._value).decode()
        return "".join(map(chr, _convert_codes(self._value, limit, errors, 0xFFFD)))
