"""The loops that touch every pixel. A buffer holds one ink a byte, and ink 0 is transparent.

Each writes a box of `out` that starts at `at`, with `stride` bytes from one row to the next.
Call them through the module: the simulator swaps in array operations that do the same.
"""

from breadcade.portable import Bytes, Words, kernel


@kernel
def fill(out: bytearray, at: int, stride: int, width: int, rows: int, ink: int) -> None:
    for _ in range(rows):
        for i in range(width):
            out[at + i] = ink
        at += stride


@kernel
def blit(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, start: int, step_y: int,
) -> None:  # fmt: skip
    for _ in range(rows):
        for i in range(width):
            ink = source[start + i]
            if ink:
                out[at + i] = ink
        at += stride
        start += step_y


@kernel
def zoom(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, start: int, step_y: int, step_x: int, scale: int, phase_x: int, phase_y: int,
) -> None:  # fmt: skip
    """`blit`, mirrored or enlarged. The phases say how much of the first pixel is cut off."""
    for _ in range(rows):
        here = start
        to = at
        end = at + width
        edge = at + scale - phase_x
        while to < end:
            if edge > end:
                edge = end
            ink = source[here]
            if ink:
                while to < edge:
                    out[to] = ink
                    to += 1
            to = edge
            edge += scale
            here += step_x
        at += stride
        phase_y += 1
        if phase_y == scale:
            phase_y = 0
            start += step_y


@kernel
def stretch(
    out: bytearray, at: int, stride: int, width: int, rows: int,
    source: Bytes, source_width: int, columns: Words, x: int, lines: Words, y: int,
) -> None:  # fmt: skip
    """Enlarge a band: columns[x:] and lines[y:] give each pixel's place in the picture."""
    for row in range(y, y + rows):
        if row > y and lines[row] == lines[row - 1]:
            above = at - stride
            for i in range(width):
                out[at + i] = out[above + i]
        else:
            start = (lines[row] - lines[y]) * source_width - columns[x]
            for i in range(width):
                out[at + i] = source[start + columns[x + i]]
        at += stride


@kernel
def expand(out: bytearray, band: Bytes, count: int, table: Bytes) -> None:
    """Turn inks into the two bytes that `table` has for each."""
    for i in range(count):
        ink = band[i]
        out[2 * i] = table[2 * ink]
        out[2 * i + 1] = table[2 * ink + 1]
