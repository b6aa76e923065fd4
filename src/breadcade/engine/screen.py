"""What a game draws with. Nothing is painted yet: each call adds an item to the draw list."""

from math import floor

from breadcade.engine.display import Display
from breadcade.engine.drawlist import MAX_TEXT, DrawList
from breadcade.engine.figures import BLOCK, CIRCLE, LINE, OUTLINE
from breadcade.engine.font import (
    ALIGN_SHIFT,
    MEASURES,
    NEWLINE,
    TEXT_END,
    TEXT_HEIGHT,
    TEXT_WIDTH,
    Align,
    Font,
)
from breadcade.engine.grid import Grid
from breadcade.engine.shape import FLIP_X, FLIP_Y, LIVE, MAX_SCALE, SCALE_SHIFT, TEXT
from breadcade.engine.sprite import Sprite
from breadcade.engine.typeface import FONT
from breadcade.engine.view import View
from breadcade.portable import Bytes, Long, kernel, utf8, words


def _scale_bits(scale: int) -> int:
    if not 1 <= scale <= MAX_SCALE:
        raise ValueError(f"scale must be from 1 to 63, not {scale}")
    return scale << SCALE_SHIFT


def _not_ascii() -> None:
    raise ValueError("a character LCD shows only ASCII")


class Screen:
    """Coordinates are pixels from the top left, rounded down. The edges clip."""

    def __init__(self, display: Display, view: View, items: DrawList) -> None:
        self.width = view.width
        self.height = view.height
        self._display = display
        self._items = items
        self._measures = words(MEASURES)

    def clear(self, colour: int | None = None) -> None:
        """Cover all drawn so far. A colour replaces the background, for this frame."""
        self._items.clear(self._items.background - 1 if colour is None else colour)
        if self._display.cell_width:
            self._display.clear_text()

    def camera(self, x: float = 0, y: float = 0) -> None:
        """From here to the end of the frame, show this point at the top left corner."""
        self._items.camera_x = floor(x)
        self._items.camera_y = floor(y)

    def pixel(self, x: float, y: float, colour: int) -> None:
        self._items.add(BLOCK, floor(x), floor(y), 1, 1, colour, 0, 0)

    def rect(
        self, x: float, y: float, width: float, height: float, colour: int, filled: bool = True
    ) -> None:
        shape = BLOCK if filled else OUTLINE
        self._items.add(shape, floor(x), floor(y), int(width), int(height), colour, 0, 0)

    def line(self, x0: float, y0: float, x1: float, y1: float, colour: int) -> None:
        """Both ends are drawn."""
        across = floor(x1) - floor(x0)
        down = floor(y1) - floor(y0)
        self._items.add(
            LINE if across and down else BLOCK,
            floor(x1 if across < 0 else x0), floor(y1 if down < 0 else y0),
            abs(across) + 1, abs(down) + 1, colour, FLIP_Y if (across < 0) != (down < 0) else 0, 0,
        )  # fmt: skip

    def circle(self, x: float, y: float, radius: float, colour: int, filled: bool = True) -> None:
        reach = int(radius)
        side = 2 * reach + 1
        self._items.add(
            CIRCLE, floor(x) - reach, floor(y) - reach, side, side, colour, 0, 1 if filled else 0
        )

    def sprite(
        self, sprite: Sprite, x: float, y: float, frame: int = 0,
        flip_x: bool = False, flip_y: bool = False, scale: int = 1,
    ) -> None:  # fmt: skip
        """Frames count from 0 and go round, so any counter animates a sprite."""
        style = sprite.live | (1 << SCALE_SHIFT if scale == 1 else _scale_bits(scale))
        if flip_x:
            style |= FLIP_X
        if flip_y:
            style |= FLIP_Y
        self._items.add(
            sprite, floor(x), floor(y), sprite.width * scale, sprite.height * scale,
            0, style, frame % sprite.frames if frame else 0,
        )  # fmt: skip

    def grid(self, grid: Grid, x: float = 0, y: float = 0) -> None:
        # Asking for `columns` fails here for a sprite, which a kernel would paint from anywhere.
        if grid.columns:
            self._items.add(grid, floor(x), floor(y), grid.width, grid.height, 0, LIVE, 0)

    def text(
        self, text: str, x: float, y: float, colour: int = 7,
        scale: int = 1, align: Align = Align.LEFT, font: Font = FONT,
    ) -> None:  # fmt: skip
        """On a character LCD it is the LCD's own text, starting in the cell under x, y."""
        items = self._items
        if self._display.cell_width:
            self._cells(utf8(text), floor(x) - items.camera_x, floor(y) - items.camera_y, align)
            return
        style = TEXT | align << ALIGN_SHIFT | _scale_bits(scale)
        measures = self._measures
        start = items.text_end
        font.lay(utf8(text), items.text, start, len(items.text), measures)
        width = measures[TEXT_WIDTH] * scale
        height = measures[TEXT_HEIGHT] * scale
        left = floor(x) - (width * align >> 1)
        if font.overhang:
            # The item's box includes what the first and last glyphs draw beyond their advances.
            left -= font.overhang * scale
            width += 2 * font.overhang * scale
        if items.add(font, left, floor(y), width, height, colour, style, start):
            if measures[TEXT_END] > len(items.text):
                if len(items.text) == MAX_TEXT:
                    raise RuntimeError("max_text is at its limit of 32000: draw less text")
                raise RuntimeError("too much text in a frame: raise the game's max_text")
            items.text_end = measures[TEXT_END]

    def text_width(self, text: str, scale: int = 1, font: Font = FONT) -> int:
        """How wide `text` would be, in pixels."""
        if self._display.cell_width:
            return self._cells(utf8(text), 0, self.height, Align.LEFT)
        font.lay(utf8(text), self._items.text, 0, 0, self._measures)
        return self._measures[TEXT_WIDTH] * scale

    @kernel
    def _cells(self, source: Bytes, x: Long, y: Long, halves: int) -> int:
        """Put text in a character display's cells. Returns its width."""
        display: Display = self._display
        cell = display.cell_width
        at = widest = 0
        while True:
            end = at
            while source[end] and source[end] != NEWLINE:
                if source[end] < 32 or source[end] > 126:
                    _not_ascii()
                end += 1
            width = (end - at) * cell
            if width > widest:
                widest = width
            left: Long = x - (width * halves >> 1)
            if y >= 0 and y < self.height and left > -width and left < self.width:
                # Both now fit a word, which an 8-bit chip divides far faster.
                top = y
                place = left
                row = top // display.cell_height
                column = place // cell if place > 0 else 0
                for i in range(at, end):
                    if place >= 0 and place < self.width:
                        display.put_text(column, row, source[i])
                        column += 1
                    place += cell
            if source[end] == 0:
                return widest
            at = end + 1
            y += display.cell_height
