"""Pictures with transparency and animation frames."""

from math import floor
from typing import TYPE_CHECKING

from breadcade.engine import art, guards, pixels
from breadcade.engine.palette import ink_of
from breadcade.engine.shape import (
    AT,
    FLIP_X,
    FLIP_Y,
    LEFT,
    LIVE,
    ROWS,
    SCALE_SHIFT,
    SKIP_X,
    SKIP_Y,
    STRIDE,
    STYLE,
    TOP,
    VALUE,
    WIDTH,
    Shape,
)
from breadcade.portable import ON_HOST, Bytes, Words, kernel

if TYPE_CHECKING:
    from breadcade.engine.damage import Damage

# Below this many pixels a frame, a sprite is sent whole whenever its frame changes.
LARGE = 1024


class Sprite(Shape):
    """One or more frames of the same size. Make sprites in set-up; they never change."""

    # Only a Canvas is ever dirty.
    dirty = False

    # The box that changes: on a Canvas, since it was last shown; otherwise, between frames.
    left = top = right = bottom = 0

    def __init__(self, width: int, height: int, inks: Bytes) -> None:
        """`inks` has a byte a pixel, frame after frame: 0 is transparent and n + 1 is colour n."""
        if width < 1 or height < 1 or not inks or len(inks) % (width * height):
            raise ValueError(f"{len(inks)} pixels do not make whole {width}x{height} frames")
        self.width = width
        self.height = height
        self.frames = len(inks) // (width * height)
        self.inks: Bytes = bytes(inks)
        if self.frames > 1 and width * height >= LARGE:
            self._find_moving_part()

    def _find_moving_part(self) -> None:
        """If the frames differ only in a small box, animation need send no more than that."""
        inks, width, size = self.inks, self.width, self.width * self.height
        left, top, right, bottom = width, self.height, 0, 0
        for start in range(size, len(inks), width):
            first = start % size
            if inks[start : start + width] != inks[first : first + width]:
                for x in range(width):
                    if inks[start + x] != inks[first + x]:
                        left, right = min(left, x), max(right, x + 1)
                top, bottom = min(top, first // width), max(bottom, first // width + 1)
                if 2 * (right - left) * (bottom - top) > size:
                    return
        self.live = LIVE
        self.left, self.top, self.right, self.bottom = (
            min(left, right),
            top,
            right,
            max(top, bottom),
        )

    @staticmethod
    def from_art(*frames: str) -> Sprite:
        """One string a frame, in which a hex digit is a colour and `.` is transparent."""
        pictures = [art.rows_of(frame.lower()) for frame in frames or ("",)]
        width, height = len(pictures[0][0]), len(pictures[0])
        for number, rows in enumerate(pictures):
            if (len(rows[0]), len(rows)) != (width, height):
                raise ValueError(
                    f"art {number + 1} is {len(rows[0])}x{len(rows)}, but the first is"
                    f" {width}x{height}: a sprite's frames are all one size"
                )
        inks = b"".join([art.read(rows, ".0123456789abcdef") for rows in pictures])
        return Sprite(width, height, inks)

    def swapped(self, colours: dict[int, int | None]) -> Sprite:
        """A copy in other colours: `{8: 12}` turns red to blue, `{0: None}` black to clear."""
        table = list(range(17))
        for old, new in colours.items():
            table[ink_of(old)] = 0 if new is None else ink_of(new)
        return Sprite(self.width, self.height, bytes(table[ink] for ink in self.inks))

    def scaled(self, scale: int) -> Sprite:
        """A larger copy. It draws faster than `scale=` does, and takes more memory."""
        if ON_HOST:
            guards.check_scale(scale, len(self.inks))
        width, rows = self.width * scale, self.height * self.frames * scale
        inks = bytearray(width * rows)
        pixels.zoom(inks, 0, width, width, rows, self.inks, 0, self.width, 1, scale, 0, 0)
        return Sprite(width, self.height * scale, inks)

    def get(self, x: float, y: float, frame: int = 0) -> int:
        """A pixel's colour, or -1 if it is transparent or outside the sprite."""
        if 0 <= x < self.width and 0 <= y < self.height:
            return self.inks[(frame % self.frames * self.height + int(y)) * self.width + int(x)] - 1
        return -1

    def touches(
        self, x: float, y: float, other: Sprite, other_x: float, other_y: float,
        frame: int = 0, other_frame: int = 0,
    ) -> bool:  # fmt: skip
        """Whether the two, drawn at these places, would share a pixel that is not transparent."""
        right = floor(other_x) - floor(x)
        down = floor(other_y) - floor(y)
        if not (-other.width < right < self.width and -other.height < down < self.height):
            return False
        return self._meets(frame % self.frames, other, other_frame % other.frames, right, down) != 0

    @kernel
    def _meets(self, frame: int, other: Sprite, other_frame: int, right: int, down: int) -> int:
        mine: Bytes = self.inks
        theirs: Bytes = other.inks
        width, height = self.width, self.height
        other_width, other_height = other.width, other.height
        first = right if right > 0 else 0
        last = right + other_width if right + other_width < width else width
        for y in range(height):
            if y >= down and y < down + other_height:
                here = (frame * height + y) * width
                there = (other_frame * other_height + y - down) * other_width - right
                for x in range(first, last):
                    if mine[here + x] and theirs[there + x]:
                        return 1
        return 0

    def changes(self, damage: Damage, items: Words, at: int, old_value: int) -> None:
        if not self.dirty and items[at + VALUE] == old_value:
            return
        style = items[at + STYLE]
        scale = style >> SCALE_SHIFT
        x = self.width - self.right if style & FLIP_X else self.left
        y = self.height - self.bottom if style & FLIP_Y else self.top
        x = items[at + LEFT] + x * scale
        y = items[at + TOP] + y * scale
        damage.add(x, y, x + (self.right - self.left) * scale, y + (self.bottom - self.top) * scale)

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        style = job[STYLE]
        scale = style >> SCALE_SHIFT
        width = self.width
        height = self.height
        x = job[SKIP_X]
        y = job[SKIP_Y]
        phase_x = 0
        phase_y = 0
        if scale > 1:
            phase_x = x % scale
            phase_y = y % scale
            x //= scale
            y //= scale
        step_x = 1
        step_y = width
        if style & FLIP_X:
            x = width - 1 - x
            step_x = -1
        if style & FLIP_Y:
            y = height - 1 - y
            step_y = -width
        start = (job[VALUE] * height + y) * width + x
        if scale == 1 and step_x == 1:
            pixels.blit(band, job[AT], job[STRIDE], job[WIDTH], job[ROWS], self.inks, start, step_y)
        else:
            pixels.zoom(
                band, job[AT], job[STRIDE], job[WIDTH], job[ROWS],
                self.inks, start, step_y, step_x, scale, phase_x, phase_y,
            )  # fmt: skip


class Canvas(Sprite):
    """A sprite whose pixels can change in play. It lives in RAM, a byte a pixel."""

    live = LIVE

    def __init__(self, width: int, height: int) -> None:
        if ON_HOST:
            guards.check_area("a Canvas", width, height, "pixels")
        super().__init__(width, height, bytes(width * height))
        self.inks: bytearray = bytearray(width * height)
        self.dirty = False
        self.left = self.top = self.right = self.bottom = 0

    @staticmethod
    def of(sprite: Sprite, frame: int = 0) -> Canvas:
        """A canvas that starts as a copy of one frame."""
        canvas = Canvas(sprite.width, sprite.height)
        size = sprite.width * sprite.height
        start = frame % sprite.frames * size
        canvas.inks = bytearray(sprite.inks[start : start + size])
        return canvas

    def set(self, x: float, y: float, colour: int) -> None:
        """Colour a pixel; -1 makes it transparent. Pixels outside the canvas are ignored."""
        ink = 0 if colour == -1 else ink_of(colour)
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        column = int(x)
        row = int(y)
        index = row * self.width + column
        if self.inks[index] != ink:
            self.inks[index] = ink
            if not self.dirty:
                self.dirty = True
                self.left = self.right = column
                self.top = self.bottom = row
            if column < self.left:
                self.left = column
            if row < self.top:
                self.top = row
            if column >= self.right:
                self.right = column + 1
            if row >= self.bottom:
                self.bottom = row + 1

    def settle(self) -> None:
        self.dirty = False
