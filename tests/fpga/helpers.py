"""Boards, Amaranth's simulator, and the picture that a game of the Python Snake should give."""

import numpy as np
from amaranth.sim import Simulator

from breadcade import boards
from breadcade.fpga import art, font
from breadcade.fpga.art import Tile
from breadcade.fpga.board import parse
from breadcade.games.snake.rules import BITTEN, DOWN, LEFT, RIGHT, UP, WON, Rules
from tests.games.snake.bot import ChosenFood

BANNERS = {None: "SNAKE!", BITTEN: "GAME OVER!", WON: "YOU WIN!"}
# Clockwise quarter turns of the bend, which as drawn joins the left side to the bottom.
BENDS = [{LEFT, DOWN}, {UP, LEFT}, {RIGHT, UP}, {DOWN, RIGHT}]
TILES = {tile: np.array(rows) for tile, rows in art.tiles().items()}
GLYPHS = np.array(font.glyphs()).repeat(2, 1).repeat(2, 2)


def preset(name):
    return parse(boards.load(name).tables)


def simulate(design, testbench, clocked=True):
    simulator = Simulator(design)
    if clocked:
        simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()


def python_snake():
    """The reference game. Its food goes where `rules.source.cell` says."""
    rules = Rules(16, 12, ChosenFood())
    rules.source.rules = rules
    return rules


def segments(rules):
    """Each body cell with the directions by which the snake entered and left it, tail first."""
    cell, entered = rules.tail, None
    while cell != rules.head:
        yield cell, entered, rules.direction(cell)
        entered = rules.direction(cell)
        cell = rules.beside(cell, entered)
    yield cell, entered, None


def colours(inks):
    """Inks as a display shows them: cut to RGB565, then widened by repeating the top bits."""
    rgb = np.array([list(colour.to_bytes(3)) for colour in art.COLOURS.values()], np.uint8)
    bits = np.array([5, 6, 5], np.uint8)
    cut = rgb >> 8 - bits << 8 - bits
    return (cut | cut >> bits)[inks]


def cell_of(picture, cell):
    y, x = divmod(cell, 16)
    return picture[20 * y : 20 * y + 20, 20 * x : 20 * x + 20]


def find_cake(picture):
    cake = TILES[Tile.CAKE]
    matches = ((cell_of(picture, cell) == colours(cake))[cake > 0].all() for cell in range(192))
    (cell,) = np.flatnonzero(list(matches))
    return int(cell)


def expected_picture(rules, title=False):
    inks = (np.indices((240, 320)) // 20).sum(0) % 2

    def draw(cell, pixels):
        np.copyto(cell_of(inks, cell), pixels, where=pixels > 0)

    def write(text, row, column):
        for i, character in enumerate(text):
            draw(16 * row + column + i, np.take(art.STROKES, GLYPHS[font.code(character)]))

    for cell, entered, leaves in segments(rules):
        if leaves is None:
            tile, turns = Tile.DAZED if rules.outcome == BITTEN else Tile.HEAD, entered
        elif entered in (None, leaves):
            tile, turns = Tile.TAIL if entered is None else Tile.BODY, leaves
        else:
            tile, turns = Tile.BEND, BENDS.index({entered ^ 2, leaves})
        draw(cell, np.rot90(TILES[tile], -turns))
    if not title:
        if rules.outcome != WON:
            draw(rules.food, TILES[Tile.CAKE])
        write(f"{rules.score():3}", 11 if rules.food in (13, 14, 15) else 0, 13)
    if banner := BANNERS.get(None if title else rules.outcome):
        write(banner.center(16), 3, 0)
        write("<^v>".center(16), 9, 0)
    return colours(inks)
