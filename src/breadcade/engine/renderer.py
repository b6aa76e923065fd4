"""Bringing the glass up to date: damage, then bands, then the display."""

from breadcade.engine import pixels
from breadcade.engine.damage import BOX, Damage
from breadcade.engine.display import Display
from breadcade.engine.drawlist import DrawList
from breadcade.engine.palette import Palette
from breadcade.engine.shape import BOTTOM, LEFT, RIGHT, TOP
from breadcade.engine.view import View
from breadcade.portable import Long, Words, kernel

MAX_REGIONS = 128


class Renderer:
    # Off, every frame is a whole one: what the benchmarks measure against.
    track_damage = True

    def __init__(self, display: Display, view: View, items: DrawList, band_pixels: int) -> None:
        self.display = display
        self.view = view
        self.items = items
        # A chip with a small band has little RAM for boxes either.
        regions = min(items.capacity + 3, MAX_REGIONS, max(band_pixels // 8 - 8, 4))
        self.damage = Damage(display, view, regions)
        self.band = bytearray(band_pixels)
        self.small_band = bytearray(band_pixels)  # the picture, before it is scaled
        self.fresh = True
        self.palette: Palette | None = None
        self.background = 0

    def show(self, view: View) -> None:
        """Start on another game's picture."""
        self.view = self.damage.view = view
        self.items.width = view.shown_width
        self.items.height = view.shown_height
        self.fresh = True

    def present(self, palette: Palette) -> None:
        display = self.display
        items = self.items
        damage = self.damage
        if display.lost() or self.fresh or palette is not self.palette:
            display.use_palette(palette)
            damage.everything(1)
            self.palette = palette
            self.background = items.background
            self.fresh = False
        elif items.background != self.background or not self.track_damage:
            damage.everything(0)
            self.background = items.background
        else:
            damage.clear()
            items.compare(damage)
            damage.plan()
        if items.live:
            items.settle()
        if damage.end or display.cell_width:
            self._send(damage.boxes, damage.end)
            display.finish()

    @kernel
    def _send(self, boxes: Words, end: int) -> None:
        display: Display = self.display
        items: DrawList = self.items
        band: bytearray = self.band
        room = len(self.band)
        page = display.page_rows
        scaled = self.view.scaled
        at = 0
        while at < end:
            left = boxes[at + LEFT]
            bottom = boxes[at + BOTTOM]
            # A box too wide for one page of the band goes in strips. An OLED takes them a page
            # at a time, since its pointer then runs on from each strip to the next.
            if page > 1 and (boxes[at + RIGHT] - left) * page > room:
                bottom = boxes[at + TOP] + page
            while left < boxes[at + RIGHT]:
                width = boxes[at + RIGHT] - left
                if width * page > room:
                    width = room // page
                top = boxes[at + TOP]
                rows = bottom - top
                display.window(left, top, width, rows)
                # Most boxes fit in one band, and these chips are slow to divide.
                wide: Long = width
                if wide * rows > room:
                    rows = room // width & -page
                while top < bottom:
                    if rows > bottom - top:
                        rows = bottom - top
                    if scaled:
                        self._compose_scaled(left, top, width, rows)
                    else:
                        items.compose(band, left, top, width, rows)
                    display.write(band, width, rows)
                    top += rows
                left += width
            if page > 1 and bottom < boxes[at + BOTTOM]:
                boxes[at + TOP] = bottom
            else:
                at += BOX

    @kernel
    def _compose_scaled(self, left: int, top: int, width: int, rows: int) -> None:
        view: View = self.view
        columns: Words = view.columns
        lines: Words = view.lines
        # From here on, places count from the corner of the picture's box.
        left -= view.left
        top -= view.top
        x = left if left > 0 else 0
        y = top if top > 0 else 0
        across = view.right - view.left
        down = view.bottom - view.top
        across = (left + width if left + width < across else across) - x
        down = (top + rows if top + rows < down else down) - y
        if across != width or down != rows:
            pixels.fill(self.band, 0, 0, width * rows, 1, 0)
        if across > 0 and down > 0:
            small_width = columns[x + across - 1] + 1 - columns[x]
            small_rows = lines[y + down - 1] + 1 - lines[y]
            self.items.compose(self.small_band, columns[x], lines[y], small_width, small_rows)
            pixels.stretch(
                self.band, (y - top) * width + x - left, width, across, down,
                self.small_band, small_width, columns, x, lines, y,
            )  # fmt: skip
