"""Bitmap fonts: laying text out as glyph numbers, comparing it and painting it.

Laid-out text is, for each line, its width in pixels and its glyph numbers, then BREAK; the last
line ends with END instead.
"""

from array import array
from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Final

from breadcade.engine import art, guards
from breadcade.engine.shape import (
    AT,
    BOTTOM,
    FULL_WIDTH,
    INK,
    LEFT,
    MAX_SPAN,
    RIGHT,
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
from breadcade.portable import ON_HOST, Bytes, Long, Words, kernel

if TYPE_CHECKING:
    from breadcade.engine.damage import Damage

BREAK: Final = 0x7FFE
END: Final = 0x7FFF
NEWLINE: Final = 10
LINE_GAP: Final = 1

# Text keeps its alignment where a sprite keeps its flips.
ALIGN_SHIFT: Final = 5

# What `lay` measures.
TEXT_WIDTH: Final = 0
TEXT_HEIGHT: Final = 1
TEXT_END: Final = 2
MEASURES: Final = 3


class Align(IntEnum):
    """Which part of a text is at x. The value is how many halves of its width lie to the left."""

    LEFT = 0
    CENTRE = 1
    CENTER = 1
    RIGHT = 2


def missing_glyph(code: int) -> None:
    raise ValueError(f"the font has no glyph for U+{code:04X}")


class Font(Shape):
    def __init__(
        self, height: int, codes: Sequence[int], starts: Sequence[int], bits: Bytes
    ) -> None:
        """Glyph n is character codes[n], in rising order, and columns starts[n] to starts[n + 1].

        A column takes whole bytes of `bits`, with bit 0 of its first on top.
        """
        self.height = height
        self.codes = array("H", codes)
        self.starts = array("H", starts)
        self.bits = bytes(bits)
        self.overhang = 0  # see OverhangFont

    @staticmethod
    def from_columns(height: int, glyphs: dict[str, list[int]]) -> Font:
        """Each character's columns, the gap after it included, as numbers with bit 0 on top."""
        characters = sorted(glyphs)
        starts = [0]
        bits = bytearray()
        for character in characters:
            if ord(character) > 0xFFFF:
                raise ValueError(f"'{character}' is past U+FFFF, the last that a font can hold")
            starts.append(starts[-1] + len(glyphs[character]))
            for column in glyphs[character]:
                bits.extend(column.to_bytes((height + 7) // 8, "little"))
        return Font(height, [ord(character) for character in characters], starts, bits)

    @staticmethod
    def from_art(sheets: dict[str, str], gap: int = 1) -> Font:
        """For each run of characters, their pictures side by side with a space between.

        `#` is ink and `.` is not. Glyphs may differ in width, but not in height.
        """
        if ON_HOST:
            guards.check_count("a Font's gap", gap, MAX_SPAN)
        glyphs = {}
        heights = set()
        for characters, sheet in sheets.items():
            rows = [row.split() for row in art.rows_of(sheet)]
            heights.add(len(rows))
            if len(heights) > 1 or any(len(row) != len(characters) for row in rows):
                raise ValueError(
                    f"the art for '{characters}' must have {len(characters)} glyphs in every row,"
                    " and as many rows as the rest of the font"
                )
            for number, character in enumerate(characters):
                picture = art.rows_of("\n".join([row[number] for row in rows]))
                width = len(picture[0])
                columns = [0] * (width + gap)
                for index, lit in enumerate(art.read(picture, ".#")):
                    columns[index % width] |= lit << index // width
                glyphs[character] = columns
        return Font.from_columns(heights.pop(), glyphs)

    @kernel
    def lay(self, source: Bytes, text: Words, at: int, limit: int, measures: Words) -> None:
        """Lay UTF-8 out in text[at:limit]. What does not fit there is only measured."""
        codes: Words = self.codes
        starts: Words = self.starts
        count = len(self.codes)
        widest = width = read = 0
        height = self.height
        line = at
        while True:
            code: Long = source[read]
            read += 1
            if code >= 0xC0:
                code &= 0x1F if code < 0xE0 else 0x0F
                while source[read] & 0xC0 == 0x80:
                    code = code << 6 | source[read] & 0x3F
                    read += 1
            at += 1
            if code == 0 or code == NEWLINE:
                if at < limit:
                    text[line] = width
                    text[at] = BREAK if code else END
                if width > widest:
                    widest = width
                at += 1
                if code == 0:
                    break
                line = at
                width = 0
                if height <= MAX_SPAN:
                    height += self.height + LINE_GAP
                continue
            # Most fonts start with an unbroken run of characters; otherwise, bisect.
            guess: Long = code - codes[0]
            low = 0
            if guess >= 0 and guess < count and codes[guess] == code:
                low = guess
            else:
                high = count - 1
                while low < high:
                    middle = (low + high) >> 1
                    if codes[middle] < code:
                        low = middle + 1
                    else:
                        high = middle
                if codes[low] != code:
                    missing_glyph(code)
            if at < limit:
                text[at] = low
            if width <= MAX_SPAN:
                width += starts[low + 1] - starts[low]
        measures[TEXT_WIDTH] = widest
        measures[TEXT_HEIGHT] = height
        measures[TEXT_END] = at if at < END else END

    @kernel
    def text_changes(
        self, damage: Damage, items: Words, at: int, text: Words, old_text: Words, old: int
    ) -> None:
        starts: Words = self.starts
        scale = items[at + STYLE] >> SCALE_SHIFT
        new = items[at + VALUE]
        top = items[at + TOP]
        bottom = items[at + BOTTOM]
        one_line = bottom - top == self.height * scale
        x = items[at + LEFT]
        first = last = 0
        while text[new + 1] != END or old_text[old + 1] != END:
            new += 1
            old += 1
            glyph = text[new]
            was = old_text[old]
            if not one_line:
                if glyph != was:
                    first = items[at + LEFT]
                    last = items[at + RIGHT]
                    break
                continue
            width = -1 if glyph == END else (starts[glyph + 1] - starts[glyph]) * scale
            if glyph != was:
                if last == 0:
                    first = x
                last = x + width
                if was == END or (starts[was + 1] - starts[was]) * scale != width:
                    last = items[at + RIGHT]  # all that follows has shifted
                    break
            x += width
        if last:
            damage.add(first, top, last, bottom)

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        starts: Words = self.starts
        scale = job[STYLE] >> SCALE_SHIFT
        halves = job[STYLE] >> ALIGN_SHIFT & 3
        pitch = (self.height + LINE_GAP) * scale
        at = job[VALUE]
        y = -job[SKIP_Y]
        glyph = BREAK
        while glyph == BREAK and y < job[ROWS]:
            x = ((job[FULL_WIDTH] - text[at] * scale) * halves >> 1) - job[SKIP_X]
            glyph = text[at + 1]
            at += 2
            while glyph < BREAK:
                end = x + (starts[glyph + 1] - starts[glyph]) * scale
                if end > 0 and x < job[WIDTH] and y + pitch > 0:
                    if scale == 1:
                        self.stamp(band, job, glyph, x, y)
                    else:
                        self._stamp_large(band, job, glyph, x, y)
                x = end
                glyph = text[at]
                at += 1
            y += pitch

    @kernel
    def stamp(self, band: bytearray, job: Words, glyph: int, x: int, y: int) -> None:
        """Paint one glyph, whose corner is this far from the job's."""
        starts: Words = self.starts
        bits: Bytes = self.bits
        depth = (self.height + 7) >> 3
        ink = job[STYLE] & INK
        stride = job[STRIDE]
        first = starts[glyph]
        count = starts[glyph + 1] - first
        if count > job[WIDTH] - x:
            count = job[WIDTH] - x
        if x < 0:
            first -= x
            count += x
            x = 0
        for part in range(depth):
            # Of these eight rows, those above the job are shifted out and those below masked.
            above = -y if y < 0 else 0
            rows = job[ROWS] - y - above
            if above < 8 and rows > 0:
                mask = (1 << rows) - 1 if rows < 8 else 0xFF
                corner = job[AT] + (y + above) * stride + x
                for column in range(count):
                    pattern = bits[(first + column) * depth + part] >> above & mask
                    at = corner + column
                    while pattern:
                        if pattern & 1:
                            band[at] = ink
                        pattern >>= 1
                        at += stride
            y += 8

    @kernel
    def _stamp_large(self, band: bytearray, job: Words, glyph: int, x: int, y: int) -> None:
        starts: Words = self.starts
        bits: Bytes = self.bits
        depth = (self.height + 7) >> 3
        scale = job[STYLE] >> SCALE_SHIFT
        ink = job[STYLE] & INK
        stride = job[STRIDE]
        for column in range(starts[glyph], starts[glyph + 1]):
            left = x if x > 0 else 0
            x += scale
            right = x if x < job[WIDTH] else job[WIDTH]
            if left >= right:
                continue
            for part in range(depth):
                pattern = bits[column * depth + part]
                bottom = y + (part << 3) * scale
                while pattern:
                    # Paint a whole run of lit pixels at once.
                    while pattern & 1 == 0:
                        pattern >>= 1
                        bottom += scale
                    top = bottom if bottom > 0 else 0
                    while pattern & 1:
                        pattern >>= 1
                        bottom += scale
                    rows = (bottom if bottom < job[ROWS] else job[ROWS]) - top
                    if rows > 0:
                        for across in range(left, right):
                            at = job[AT] + top * stride + across
                            for _ in range(rows):
                                band[at] = ink
                                at += stride


class OverhangFont(Font):
    """A font in which a glyph may reach over its neighbours, as an italic f or a j does."""

    def __init__(
        self, codes: Sequence[int], starts: Sequence[int],
        bitmaps: Font, offsets: Sequence[int], overhang: int,
    ) -> None:  # fmt: skip
        """Glyph n advances the pen by starts[n + 1] - starts[n].

        Its pixels are glyph n of `bitmaps`, drawn offsets[n] - overhang to the right of the pen.
        No glyph passes either end of its advance by more than `overhang` pixels.
        """
        super().__init__(bitmaps.height, codes, starts, b"")
        self.bitmaps = bitmaps
        self.offsets = array("H", offsets)
        self.overhang = overhang

    @kernel
    def text_changes(
        self, damage: Damage, items: Words, at: int, text: Words, old_text: Words, old: int
    ) -> None:
        """Glyphs share columns, so any difference damages the whole item."""
        new = items[at + VALUE]
        while text[new] == old_text[old]:
            if text[new] == END:
                return
            new += 1
            old += 1
        damage.add(items[at + LEFT], items[at + TOP], items[at + RIGHT], items[at + BOTTOM])

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        starts: Words = self.starts
        offsets: Words = self.offsets
        bitmaps: Font = self.bitmaps
        bitmap_starts: Words = bitmaps.starts
        scale = job[STYLE] >> SCALE_SHIFT
        alignment = job[STYLE] >> ALIGN_SHIFT & 3
        pitch = (self.height + LINE_GAP) * scale
        # The box has a margin of `overhang` at each side, and `offsets` count from its edge.
        widest_line = job[FULL_WIDTH] - 2 * self.overhang * scale
        index = job[VALUE]
        y = -job[SKIP_Y]
        glyph = BREAK
        while glyph == BREAK and y < job[ROWS]:
            x = ((widest_line - text[index] * scale) * alignment >> 1) - job[SKIP_X]
            glyph = text[index + 1]
            index += 2
            while glyph < BREAK:
                left = x + offsets[glyph] * scale
                right = left + (bitmap_starts[glyph + 1] - bitmap_starts[glyph]) * scale
                if right > 0 and left < job[WIDTH] and y + pitch > 0:
                    if scale == 1:
                        bitmaps.stamp(band, job, glyph, left, y)
                    else:
                        bitmaps._stamp_large(band, job, glyph, left, y)
                x += (starts[glyph + 1] - starts[glyph]) * scale
                glyph = text[index]
                index += 1
            y += pitch
