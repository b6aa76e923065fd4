"""Text for kernels to read."""

from typing import Any

from breadcade.chips.micropython import NATIVE


class Line(bytearray):
    """Text that ends at a zero."""


def utf8(text: Any) -> Any:
    """MicroPython keeps a zero after every string, and machine code can read one in place."""
    if type(text) is Line or (NATIVE and type(text) is str):
        return text
    return _convert(text)


def _convert(text: Any) -> Any:
    return str(text) if NATIVE else str(text).encode() + b"\0"
