"""Rectangles, lines and circles."""

from breadcade.engine import pixels
from breadcade.engine.shape import (
    AT,
    FLIP_Y,
    FULL_HEIGHT,
    FULL_WIDTH,
    INK,
    ROWS,
    SKIP_X,
    SKIP_Y,
    STRIDE,
    STYLE,
    VALUE,
    WIDTH,
    Shape,
)
from breadcade.portable import Long, Words, kernel


@kernel
def _box(band: bytearray, job: Words, left: int, top: int, right: int, bottom: int) -> None:
    """Fill as much of a box, given in the item's own pixels, as lies in the job."""
    left -= job[SKIP_X]
    right -= job[SKIP_X]
    top -= job[SKIP_Y]
    bottom -= job[SKIP_Y]
    if left < 0:
        left = 0
    if top < 0:
        top = 0
    if right > job[WIDTH]:
        right = job[WIDTH]
    if bottom > job[ROWS]:
        bottom = job[ROWS]
    if left < right and top < bottom:
        at = job[AT] + top * job[STRIDE] + left
        pixels.fill(band, at, job[STRIDE], right - left, bottom - top, job[STYLE] & INK)


class Block(Shape):
    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        pixels.fill(band, job[AT], job[STRIDE], job[WIDTH], job[ROWS], job[STYLE] & INK)


class Outline(Shape):
    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        width = job[FULL_WIDTH]
        height = job[FULL_HEIGHT]
        _box(band, job, 0, 0, width, 1)
        _box(band, job, 0, height - 1, width, height)
        _box(band, job, 0, 1, 1, height - 1)
        _box(band, job, width - 1, 1, width, height - 1)


class Line(Shape):
    """From the box's top left corner to its bottom right, or with FLIP_Y from its top right.

    Each step along the longer side lights the pixel nearest the true line.
    """

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        across = job[FULL_WIDTH] - 1
        down = job[FULL_HEIGHT] - 1
        width = job[WIDTH]
        rows = job[ROWS]
        skip_x = job[SKIP_X]
        at = job[AT]
        step_x = 1
        if job[STYLE] & FLIP_Y:
            skip_x = across + 1 - skip_x - width
            at += width - 1
            step_x = -1
        if across >= down:
            major, first, count, step = across, skip_x, width, step_x
            minor, skip, room, side_step = down, job[SKIP_Y], rows, job[STRIDE]
        else:
            major, first, count, step = down, job[SKIP_Y], rows, job[STRIDE]
            minor, skip, room, side_step = across, skip_x, width, step_x
        # Jump straight to the first step in this band.
        reach: Long = first
        reach = reach * minor + (major >> 1)
        side = reach // major - skip
        error = reach % major
        ink = job[STYLE] & INK
        for _ in range(count):
            if side >= room:
                return
            if side >= 0:
                band[at + side * side_step] = ink
            at += step
            error += minor
            if error >= major:
                error -= major
                side += 1


class Circle(Shape):
    """The pixels whose x*x + y*y is at most r*r + r; only their rim unless VALUE is set."""

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        radius = job[FULL_WIDTH] >> 1
        limit: Long = radius
        limit *= radius + 1
        outer: Long = 0
        inner: Long = 0
        for y in range(job[SKIP_Y], job[SKIP_Y] + job[ROWS]):
            away: Long = y - radius
            if away < 0:
                away = -away
            # Half-widths of this row and of the next one out, walked on from the row before.
            room: Long = limit - away * away
            while outer * outer <= room:
                outer += 1
            while outer * outer > room:
                outer -= 1
            room -= 2 * away + 1
            if job[VALUE] or room < 0:
                _box(band, job, radius - outer, y, radius + outer + 1, y + 1)
                continue
            while inner * inner <= room:
                inner += 1
            while inner * inner > room or inner >= outer:
                inner -= 1
            _box(band, job, radius - outer, y, radius - inner, y + 1)
            _box(band, job, radius + inner + 1, y, radius + outer + 1, y + 1)


BLOCK = Block()
OUTLINE = Outline()
LINE = Line()
CIRCLE = Circle()
