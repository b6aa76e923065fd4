"""The tiles, 20 pixels square and facing right, and their colours."""

import math
from enum import IntEnum

TILE = 20

# The first two are the lawn's squares, which show through wherever a tile has a dot.
COLOURS = {
    ".": 0x102838,
    ",": 0x183040,
    "#": 0x081018,  # outlines
    "d": 0x187848,  # the snake, dark to light
    "g": 0x30B050,
    "l": 0x78E060,
    "y": 0xF8E060,
    "w": 0xFFF8F0,
    "r": 0xF03048,
    "p": 0xF890B8,  # icing
    "m": 0xC85888,
    "s": 0xF0B870,  # sponge
    "b": 0x985030,
    "c": 0x98B0C8,  # the plate
    "o": 0xF8A030,
}
INKS = {letter: ink for ink, letter in enumerate(COLOURS)}
STROKES = [INKS[letter] for letter in ".#wy"]  # by the font's numbers

Rows = list[list[int]]


class Tile(IntEnum):
    EMPTY = 0
    CAKE = 1
    HEAD = 2
    DAZED = 3
    BODY = 4
    BEND = 5
    TAIL = 6


CAKE = """
    ...........#l#......
    .........##l#.......
    ........#rrr#.......
    .......#rwrrr#......
    ....####rrrrr###....
    ..##pppp#rrr#ppp##..
    .#ppwwppp###ppppyp#.
    .#pwppppppppppwppp#.
    .#ppppyppppppppppp#.
    .#mppppppppwpppppm#.
    .#mmmppmmpppmmppmm#.
    .#smmmmssmmmssmmsb#.
    .#ssmmssssmssssssb#.
    .#wwssssssssssssww#.
    .#rrwwwwwwwwwwwwrr#.
    .#ssrrrrrrrrrrrrsb#.
    #c#ssssssssssssbb#c#
    #wc##bbbbbbbbbb##cc#
    .#wwc##########ccc#.
    ..################..
"""

# The snake is the same on both sides, so these are upper halves.
HEAD = """
    .......#####........
    .....##wwwww##......
    ...##d#wwwwww#......
    ###ddg#www##w##.....
    dddggg#www##w#d##...
    gggggg#wwwwww#ggd#..
    gggglll#wwww#ggggd#.
    llllllll####lllg#g#r
    lllyllllllllllllgg#r
    llyoyllllllllllllrr.
"""
DAZED = """
    .......#####........
    .....##wwwww##......
    ...##d#w#w#ww#......
    ###ddg#ww#www##.....
    dddggg#w#w#ww#d##...
    gggggg#wwwwww#ggd#..
    gggglll#wwww#ggg##..
    llllllll####llg#w#..
    lllyllllllllll#rrr#.
    llyoyllllllll#rrppp#
"""
BODY = """
    ....................
    ....................
    ....................
    ####################
    dddddddddddddddddddd
    ggggddggggggggddgggg
    gggggggggggggggggggg
    llllyyllllllllyyllll
    lllyooyllllllyooylll
    llyoddoyllllyoddoyll
"""
TAIL = """
    ....................
    ....................
    ....................
    ................####
    ............####dddd
    .........###ddddgggg
    ......###dddgggggggg
    ...###dddggggllyllll
    .##dddgggglllyyoylll
    #dggggllyyllyoodoyll
"""


def tiles() -> dict[Tile, Rows]:
    body = _mirrored(BODY)
    return {
        Tile.EMPTY: [[0] * TILE] * TILE,
        Tile.CAKE: _rows(CAKE),
        Tile.HEAD: _mirrored(HEAD),
        Tile.DAZED: _mirrored(DAZED),
        Tile.BODY: body,
        Tile.BEND: _bent(body),
        Tile.TAIL: _mirrored(TAIL),
    }


def rgb565() -> list[int]:
    return [rgb >> 8 & 0xF800 | rgb >> 5 & 0x07E0 | rgb >> 3 & 0x001F for rgb in COLOURS.values()]


def _rows(art: str) -> Rows:
    return [[INKS[letter] for letter in line] for line in art.split()]


def _mirrored(half: str) -> Rows:
    return _rows(half) + _rows(half)[::-1]


def _bent(straight: Rows) -> Rows:
    """The body curved round the bottom left corner: in from the left, out at the bottom."""

    def ink(x: float, y: float) -> int:
        across = TILE - math.hypot(x, TILE - y)
        along = math.atan2(x, TILE - y) / (math.pi / 2) * TILE
        return straight[int(across)][int(along)] if across >= 0 else 0

    return [[ink(x + 0.5, y + 0.5) for x in range(TILE)] for y in range(TILE)]
