"""The engine's five pixel loops as array operations, since CPython takes 50 ns a pixel.

They are to the desktop what memcpy is to C: all drawing decisions stay in the engine.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from breadcade.engine import pixels
from breadcade.portable import Bytes, Words


def _box(
    buffer: Bytes, at: int, step_y: int, width: int, rows: int, step_x: int = 1
) -> NDArray[np.uint8]:
    return np.ndarray((rows, width), np.uint8, buffer, at, (step_y, step_x))


def fill(out: bytearray, at: int, stride: int, width: int, rows: int, ink: int) -> None:
    _box(out, at, stride, width, rows).fill(ink)


def blit(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, start: int, step_y: int,
) -> None:  # fmt: skip
    inks = _box(source, start, step_y, width, rows)
    np.copyto(_box(out, at, stride, width, rows), inks, where=inks.astype(bool))


def zoom(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, start: int, step_y: int, step_x: int, scale: int, phase_x: int, phase_y: int,
) -> None:  # fmt: skip
    right, bottom = phase_x + width, phase_y + rows
    inks = _box(source, start, step_y, -(-right // scale), -(-bottom // scale), step_x)
    if scale > 1:
        inks = inks.repeat(scale, 1).repeat(scale, 0)[phase_y:bottom, phase_x:right]
    np.copyto(_box(out, at, stride, width, rows), inks, where=inks.astype(bool))


def stretch(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, source_width: int, columns: Words, x: int, lines: Words, y: int,
) -> None:  # fmt: skip
    across = np.frombuffer(columns, np.uint16, width, 2 * x) - columns[x]
    down = np.frombuffer(lines, np.uint16, rows, 2 * y) - lines[y]
    small = _box(source, 0, source_width, source_width, int(down[-1]) + 1)
    _box(out, at, stride, width, rows)[:] = small.take(across, 1).take(down, 0)


def expand(out: bytearray, band: Bytes, count: int, table: Bytes) -> None:
    inks = np.frombuffer(band, np.uint8, count)
    np.frombuffer(out, np.uint16, count)[:] = np.frombuffer(table, np.uint16).take(inks)


def install() -> None:
    """Swap them in. Each keeps the loop it stands for, which is what the compiler compiles."""
    twin: Any
    for twin in (fill, blit, zoom, stretch, expand):
        loop = getattr(pixels, twin.__name__)
        if loop is not twin:
            twin.portable = loop
            setattr(pixels, twin.__name__, twin)
