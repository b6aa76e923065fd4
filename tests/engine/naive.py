"""Random scenes, and a full redraw of them, pixel by pixel, that shares no code with the engine."""

from fractions import Fraction
from math import floor

import numpy as np

from breadcade import Align, Canvas, Font, Grid, Sprite

GLYPHS = {"a": [1, 2, 0x3FF, 0], "b": [0x155, 0], "1": [7, 5, 0x200, 0], "蛇": [0x3C3] * 7}
FONT_HEIGHT = 10
FONT = Font.from_columns(FONT_HEIGHT, GLYPHS)


class Naive:
    """Has Screen's drawing methods. `colours` is the picture."""

    def __init__(self, width, height, background):
        self.colours = np.full((height, width), background, np.uint8)
        self.camera(0, 0)

    def camera(self, x, y):
        self.left, self.top = x, y

    def pixel(self, x, y, colour):
        x, y = x - self.left, y - self.top
        if colour >= 0 and 0 <= y < self.colours.shape[0] and 0 <= x < self.colours.shape[1]:
            self.colours[y, x] = colour

    def _region(self, inside, colour, filled):
        for x, y in inside:
            if filled or not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= inside:
                self.pixel(x, y, colour)

    def rect(self, x, y, width, height, colour, filled=True):
        self._region({(x + i, y + j) for i in range(width) for j in range(height)}, colour, filled)

    def circle(self, x, y, radius, colour, filled=True):
        span = range(-radius, radius + 1)
        disc = {(x + i, y + j) for i in span for j in span if i * i + j * j <= radius**2 + radius}
        self._region(disc, colour, filled)

    def line(self, x0, y0, x1, y1, colour):
        if y1 < y0:
            x0, y0, x1, y1 = x1, y1, x0, y0
        steps = max(abs(x1 - x0), y1 - y0, 1)
        for step in range(steps + 1):
            x, y = (floor(Fraction(step * d, steps) + 0.5) for d in (abs(x1 - x0), y1 - y0))
            self.pixel(x0 + (x if x1 > x0 else -x), y0 + y, colour)

    def sprite(self, sprite, x, y, frame=0, flip_x=False, flip_y=False, scale=1):
        for j in range(sprite.height):
            for i in range(sprite.width):
                colour = sprite.get(
                    sprite.width - 1 - i if flip_x else i,
                    sprite.height - 1 - j if flip_y else j,
                    frame,
                )
                self.rect(x + i * scale, y + j * scale, scale, scale, colour)

    def grid(self, grid, x, y):
        tiles = grid.tiles
        for (column, row), cell in grid.cells.items():
            if cell:
                self.sprite(tiles, x + column * tiles.width, y + row * tiles.height, cell - 1)

    def text(self, text, x, y, colour, scale, align, font):
        lines = [[column for c in line for column in GLYPHS[c]] for line in text.split("\n")]
        widest = max(map(len, lines)) * scale
        for columns in lines:
            left = x - widest * align // 2 + (widest - len(columns) * scale) * align // 2
            for i, column in enumerate(columns):
                for j in range(FONT_HEIGHT):
                    if column >> j & 1:
                        self.rect(left + i * scale, y + j * scale, scale, scale, colour)
            y += (FONT_HEIGHT + 1) * scale


class KnownGrid(Grid):
    """Keeps its own plain record of what was put in it."""

    def __init__(self, columns, rows, tiles):
        super().__init__(columns, rows, tiles)
        self.tiles = tiles
        self.cells = {}

    def set(self, column, row, value):
        super().set(column, row, value)
        self.cells[column, row] = value

    def use(self, tiles):
        super().use(tiles)
        self.tiles = tiles


class Scene:
    """A list of drawing calls that `change` disturbs in every way a game can."""

    def __init__(self, random, width, height):
        self.random, self.width, self.height = random, width, height
        self.background = 0
        self.canvas = Canvas.of(self._sprite(1))
        self.sprites = [self._sprite(3), self._sprite(1), self.canvas]
        self.grids = [KnownGrid(7, 5, self._sprite(frames)) for frames in (1, 3, 9, 40)]
        self.grids.append(KnownGrid(3, 2, self.canvas))
        self.calls = [self._call() for _ in range(random.randrange(14))]

    def _sprite(self, frames):
        width, height = self.random.randint(1, 9), self.random.randint(1, 9)
        inks = self.random.choices(range(17), [9] + [1] * 16, k=width * height * frames)
        return Sprite(width, height, bytes(inks))

    def _place(self):
        number = self.random.randint
        return number(-12, self.width + 4), number(-12, self.height + 4)

    def _words(self, count):
        return "".join(self.random.choices("ab1蛇\n", [5, 3, 5, 2, 1], k=count))

    def _call(self):
        number, pick = self.random.randint, self.random.choice
        x, y = self._place()
        colour, yes, also = number(0, 15), number(0, 1), number(0, 1)
        scale = pick([1, 1, 2, 3])
        return pick([
            ["pixel", x, y, colour],
            ["rect", x, y, number(-1, 30), number(-1, 30), colour, yes],
            ["circle", x, y, number(-1, 14), colour, yes],
            ["line", x, y, *self._place(), colour],
            ["sprite", pick(self.sprites), x, y, number(-1, 4), yes, also, scale],
            ["sprite", pick(self.sprites), x, y, 0, False, False, 1],
            ["grid", pick(self.grids), x, y],
            ["text", self._words(number(0, 5)), x, y, colour, scale, pick(list(Align)), FONT],
            ["text", self._words(3), x, y, colour, 1, Align.LEFT, FONT],
        ] * 3 + [["camera", number(-3, 3), number(-3, 3)]])  # fmt: skip

    def change(self):
        number, pick, calls = self.random.randint, self.random.choice, self.calls
        for _ in range(pick([1, 1, 2, 6])):
            kind = number(0, 30)
            if kind < 4 or not calls:
                calls.insert(number(0, len(calls)), self._call())
            elif kind < 6:
                calls.insert(number(0, len(calls)), list(pick(calls)))
            elif kind < 11:
                calls.remove(pick(calls))
            elif kind < 13:
                calls.insert(number(0, len(calls)), calls.pop(number(0, len(calls) - 1)))
            elif kind < 19:
                pick(calls)[2] += number(-2, 2)
            elif kind < 22:
                for call in calls:
                    if call[0] == "text":
                        at = number(0, len(call[1]))
                        call[1] = call[1][:at] + self._words(1) + call[1][at + 1 :]
            elif kind < 26:
                for grid in self.grids * 4:
                    cell = number(0, grid.columns - 1), number(0, grid.rows - 1)
                    grid.set(*cell, number(0, grid.tiles.frames))
            elif kind < 29:
                self.canvas.set(number(-1, 5), number(-1, 5), number(-1, 15))
            elif kind < 30:
                grid = pick(self.grids)
                grid.use(grid.tiles.swapped({number(0, 15): number(0, 15)}))
            else:
                self.background = number(0, 15)

    def draw(self, screen):
        for name, *arguments in self.calls:
            getattr(screen, name)(*arguments)

    def redraw(self):
        naive = Naive(self.width, self.height, self.background)
        self.draw(naive)
        return naive.colours
