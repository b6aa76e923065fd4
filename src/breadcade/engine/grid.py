"""A field of tiles that is drawn as one item: bricks, a snake, a level."""

from collections.abc import Sequence
from math import floor
from typing import TYPE_CHECKING

from breadcade.engine import art, guards, pixels
from breadcade.engine.shape import (
    AT,
    BOTTOM,
    LEFT,
    LIVE,
    RIGHT,
    ROWS,
    SKIP_X,
    SKIP_Y,
    STRIDE,
    TOP,
    WIDTH,
    Shape,
)
from breadcade.engine.sprite import Sprite
from breadcade.portable import ON_HOST, Bytes, Words, kernel

if TYPE_CHECKING:
    from breadcade.engine.damage import Damage


class Grid(Shape):
    """A cell is 0 when empty, or n to show the nth frame of `tiles`, counting from 1.

    `flags` gives each of those frames up to eight bits that mean whatever the game likes.
    `cells` fills the grid, row after row. A cell takes as few bits as its tiles allow.
    """

    live = LIVE

    def __init__(
        self, columns: int, rows: int, tiles: Sprite,
        flags: Sequence[int] = (), cells: Sequence[int] = (),
    ) -> None:  # fmt: skip
        if columns < 1 or rows < 1:
            raise ValueError(f"a grid needs at least one cell, and {columns}x{rows} has none")
        if ON_HOST:
            guards.check_area("a Grid", columns, rows, "cells")
        if tiles.frames > 255:
            raise ValueError(f"a grid takes up to 255 tiles, not {tiles.frames}")
        if len(flags) > tiles.frames:
            raise ValueError(f"there are {len(flags)} flags for only {tiles.frames} tiles")
        if len(cells) not in (0, columns * rows):
            raise ValueError(f"{len(cells)} cells do not fill a grid of {columns}x{rows}")
        self.columns = columns
        self.rows = rows
        self._tiles = tiles
        self.width = columns * tiles.width
        self.height = rows * tiles.height
        self._flags = bytes([0] + list(flags) + [0] * (tiles.frames - len(flags)))
        # A cell has 1 << depth bits.
        self._depth = 0
        while tiles.frames >> (1 << self._depth):
            self._depth += 1
        self._mask = (1 << (1 << self._depth)) - 1
        self._cells = bytearray(((columns * rows << self._depth) + 7) >> 3)
        self._changed = bytearray((columns * rows + 7) >> 3)
        self._dirty = self._retiled = False
        for index, value in enumerate(cells):
            self.set(index % columns, index // columns, value)
        self.settle()

    @staticmethod
    def from_art(picture: str, tiles: Sprite, legend: str, flags: Sequence[int] = ()) -> Grid:
        """`legend` has a character for each tile, in order; `.` is an empty cell."""
        rows = art.rows_of(picture)
        return Grid(len(rows[0]), len(rows), tiles, flags, art.read(rows, "." + legend))

    def get(self, column: int, row: int) -> int:
        """A cell's value; outside the grid, 0."""
        if 0 <= column < self.columns and 0 <= row < self.rows:
            return self._read(row * self.columns + column) & self._mask
        return 0

    def set(self, column: int, row: int, value: int) -> None:
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            raise IndexError(f"the grid has no cell {column}, {row}")
        self._put(row * self.columns + column, 1, value)

    def fill(self, value: int) -> None:
        self._put(0, self.columns * self.rows, value)

    def use(self, tiles: Sprite) -> None:
        """Show the same cells with other tiles of the same size and number."""
        old = self._tiles
        if tiles.width != old.width or tiles.height != old.height or tiles.frames != old.frames:
            raise ValueError("a grid's new tiles must match the old in size and number")
        if tiles is not old:
            self._tiles = tiles
            self._retiled = True

    def flags_in(self, x: float, y: float, width: float = 1, height: float = 1) -> int:
        """The flags of all tiles under a box, given in pixels from the grid's corner."""
        tiles = self._tiles
        left = max(floor(x), 0)
        top = max(floor(y), 0)
        right = min(floor(x) + int(width), self.width)
        bottom = min(floor(y) + int(height), self.height)
        found = 0
        if left < right and top < bottom:
            for row in range(top // tiles.height, (bottom - 1) // tiles.height + 1):
                for column in range(left // tiles.width, (right - 1) // tiles.width + 1):
                    found |= self._flags[self._read(row * self.columns + column) & self._mask]
        return found

    def _put(self, first: int, count: int, value: int) -> None:
        if not 0 <= value <= self._tiles.frames:
            raise ValueError(f"the grid has no tile {value}")
        self._write(first, count, value)

    @kernel
    def _read(self, index: int) -> int:
        """The cell, in the low bits."""
        cells: Bytes = self._cells
        depth = self._depth
        return cells[index >> (3 - depth)] >> ((index & 7) << depth & 7)

    @kernel
    def _write(self, first: int, count: int, value: int) -> None:
        cells: bytearray = self._cells
        changed: bytearray = self._changed
        depth = self._depth
        mask = self._mask
        for index in range(first, first + count):
            at = index >> (3 - depth)
            shift = (index & 7) << depth & 7
            difference = (cells[at] >> shift ^ value) & mask
            if difference:
                cells[at] = cells[at] ^ difference << shift
                changed[index >> 3] = changed[index >> 3] | 1 << (index & 7)
                self._dirty = True

    @kernel
    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        tiles: Sprite = self._tiles
        inks: Bytes = tiles.inks
        cells: Bytes = self._cells
        depth, mask, columns = self._depth, self._mask, self.columns
        tile_width, tile_height = tiles.width, tiles.height
        stride = job[STRIDE]
        first = job[SKIP_Y] // tile_height * columns + job[SKIP_X] // tile_width
        first_cut = job[SKIP_X] % tile_width
        cut_y = job[SKIP_Y] % tile_height
        y = 0
        while y < job[ROWS]:
            rows = tile_height - cut_y
            if rows > job[ROWS] - y:
                rows = job[ROWS] - y
            index = first
            cut_x = first_cut
            x = 0
            while x < job[WIDTH]:
                width = tile_width - cut_x
                if width > job[WIDTH] - x:
                    width = job[WIDTH] - x
                cell = cells[index >> (3 - depth)] >> ((index & 7) << depth & 7) & mask
                if cell:
                    start = ((cell - 1) * tile_height + cut_y) * tile_width + cut_x
                    at = job[AT] + y * stride + x
                    pixels.blit(band, at, stride, width, rows, inks, start, tile_width)
                x += width
                index += 1
                cut_x = 0
            y += rows
            first += columns
            cut_y = 0

    def changes(self, damage: Damage, items: Words, at: int, old_value: int) -> None:
        if self._retiled or self._tiles.dirty:
            damage.add(items[at + LEFT], items[at + TOP], items[at + RIGHT], items[at + BOTTOM])
        elif self._dirty:
            self._changed_cells(damage, items[at + LEFT], items[at + TOP])

    @kernel
    def _changed_cells(self, damage: Damage, left: int, top: int) -> None:
        changed: Bytes = self._changed
        tiles: Sprite = self._tiles
        columns, width, height = self.columns, tiles.width, tiles.height
        for byte in range(len(self._changed)):
            bits = changed[byte]
            index = byte << 3
            while bits:
                if bits & 1:
                    x = left + index % columns * width
                    y = top + index // columns * height
                    if damage.add(x, y, x + width, y + height):
                        return
                bits >>= 1
                index += 1

    def settle(self) -> None:
        if self._dirty:
            pixels.fill(self._changed, 0, 0, len(self._changed), 1, 0)
        self._dirty = self._retiled = False
        if self._tiles.dirty:
            self._tiles.settle()
