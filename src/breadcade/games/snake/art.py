"""Snake's pictures and sounds. In a picture a hex digit is a colour and a dot is clear."""

from breadcade import Grid, Palette, Sound, Sprite
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP

# fmt: off
GARDEN = Palette((
    0x10222B,                      # 0: night, and unlit on an OLED
    0x1F5C45, 0x24664B, 0x4E9E68,  # 1-3: the lawn and its edge
    0xB4531F, 0xF29A2E, 0xFFD552,  # 4-6: the snake, from its rim to its back
    0xFFFAEB,                      # 7: white
    0xF0384A, 0xA51F42, 0xFF9A9E,  # 8-a: the apple, its shade and its shine
    0x8FE05A,                      # b: leaf
))
# fmt: on
NIGHT = 0
EDGE = 3
GOLD = 6
WHITE = 7

# The tiles of the field. Add a direction to a piece of snake, and 1 to the apple for its blink.
HEAD = 1
GAPE = 5
DAZED = 9
BODY = 13
BEND = 17  # a right turn, made while going in that direction
TAIL = 21
APPLE = 25

# A sheet for each size of cell, with a clear line between its pictures. The snake is going right.
#   head  gape  dazed  body
#   bend  tail  apple  small apple
_SHEETS = [
    Sprite.from_art("""
        555..5555.5..5.....
        5055.50...555..5555
        5555.55...555..5555
        555..5555.5..5.....
        ...................
        ...........88......
        55.....55.8088..88.
        555..5555.8888..88.
        .55........88......
        """),
    Sprite.from_art("""
        .444....4444...444.........
        557054.557055.500054.555555
        555555.65599..555555.565565
        655555.655988.655588.565565
        557054.557055.500058.555555
        .444....4444...444.........
        ...........................
        .................bb........
        555.......555..8488.....b..
        5665...555556.8a8889..8a88.
        56655..555556.888889..8888.
        55665.....555.888899..8899.
        .5555..........9999........
        """),
    Sprite.from_art("""
        .44444....444444...44444...........
        4577054..45770554.4505554..44444444
        55770554.5577047..55505554.55555555
        66555554.6655498..66555554.56655665
        66555554.66554988.66555588.56655665
        55770554.5577047..55505588.55555555
        4577054..45770554.4505554..44444444
        .44444....444444...44444...........
        ...................................
        ......................4bb..........
        444...........444..88488.......bb..
        55544......444555.8a888889...8488..
        566554...44555665.8a888889..8a8889.
        566554...44555665.88888899..888889.
        5556654....444555.88888899..888899.
        4556654.......444..888999....9999..
        .455554.............9999...........
        """),
    Sprite.from_art("""
        ...44444........4444444......44444.................
        4444777544...444477755544.4444050544...444444444444
        55557700554..555577005554.55555055554..555555555555
        555577005554.55557700547..555505055554.455555455555
        556555555454.556555549....556555555454.556555556555
        666666655554.66666549888..666666655554.566655566655
        666666655554.666665498888.666666655588.566655566655
        556555555454.556555549....556555555488.556555556555
        555577005554.55557700547..555505055554.455555455555
        55557700554..555577005554.55555055554..555555555555
        4444777544...444477755544.4444050544...444444444444
        ...44444........4444444......44444.................
        ...................................................
        ................................4.bb...............
        44444.................444......4bbb..........4bb...
        5555544............444555...88849888........4bb....
        45555554........444555555..8aa8888889.....884988...
        556555454.....44555556555.8a7a88888899...8a888889..
        5666555554...455565566655.8aa888888899..8a7a888899.
        5666556654...455565566655.888888888899..88a8888899.
        55555666554...44555556555.888888888899..8888888899.
        55555666554.....444555555.888888888999..8888888999.
        55555565554........444555..8888888999....88888999..
        44555555554...........444...99999999......999999...
        .4545555454..................99..99................
        """),
]
_SIZES = (4, 6, 8, 12, 16, 18, 24, 32, 36, 48)

DOT = Sprite.from_art("7")

# A character LCD's title. Its cells are 5x8 dots, with gaps between.
COBRA = Sprite.from_art("""
    ..........000000....
    .........00000000...
    ........0000.00000..
    ........0000000000.0
    ........00000000..0.
    ........0000.......0
    .........0000.......
    ..........0000......
    0..........0000.....
    0....0000...0000....
    00..000000...0000...
    00..000000....000...
    00..00..000...000...
    000000..000000000...
    .00000...00000000...
    ..000.....000000....
    """)

LOGO = Sprite.from_art("""
    ..777777...777...777.....777.....777...777..77777777.
    .77777777..7777..7770..7777777...7770.77770.777777770
    6666000000.66666.6660.666606666..6660666600.666000000
    6666666....6666666660.66600.6660.666666600..666666...
    .6666666...6666666660.6660..6660.66666600...6666660..
    ..0666666..6660666660.6666666660.6666666....6660000..
    ....055550.5550.55550.5555555550.55505555...5550.....
    5555555500.5550..5550.5550005550.5550.5555..55555555.
    .55555500..5550..5550.5550..5550.5550..5550.555555550
    ..000000....000...000..000...000..000...000..00000000
    """)

# On the title: where each snake's tail is, the way it points, and the way on from each next cell.
TITLE_SNAKES = [
    (2 * 20 + 1, RIGHT, bytes([RIGHT, RIGHT, UP, RIGHT, RIGHT, RIGHT, DOWN, DOWN, RIGHT, RIGHT,
                               RIGHT, UP, UP, RIGHT, RIGHT, RIGHT, DOWN, RIGHT, RIGHT])),
    (14 * 20 + 18, LEFT, bytes([LEFT, LEFT, LEFT, LEFT, UP, LEFT, LEFT, LEFT, DOWN, LEFT, LEFT,
                                LEFT, LEFT])),
]  # fmt: skip
TITLE_APPLE = 2 * 20 + 18

START = Sound.from_notes("G4 C5 E5", 60)
MUNCH = Sound.from_notes("E5 B5 E6", 30)
OUCH = Sound.from_notes("B3 Bb3 A3 Ab3:4", 80)
FANFARE = Sound.from_notes("G4 C5 E5 G5:2 E5 G5:2 C6:4", 80)


def tile_size(room: int) -> int:
    """The largest cell of at most `room` pixels that there are tiles for, or 0."""
    return max([size for size in _SIZES if size <= room] or [0])


def tiles(size: int) -> Sprite:
    """Every tile of the field, `size` pixels square."""
    sheet = [sheet for sheet in _SHEETS if size % (sheet.height // 2) == 0][-1]
    side = sheet.height // 2
    inks = bytearray()
    for picture in range(8):
        left, top = picture % 4 * (side + 1), picture // 4 * (side + 1)
        tile = bytes(sheet.get(left + i % side, top + i // side) + 1 for i in range(side * side))
        for _ in range(4 if picture < 6 else 1):
            inks.extend(tile)
            # A quarter turn clockwise.
            tile = bytes(tile[(side - 1 - i % side) * side + i // side] for i in range(len(tile)))
    return Sprite(side, side, inks).scaled(size // side)


def lawn(columns: int, rows: int, size: int) -> Grid:
    """A chequered lawn, in tiles of two cells by two."""
    squares = Sprite.from_art("12\n21").scaled(size)
    return Grid(columns // 2, rows // 2, squares, cells=[1] * (columns * rows // 4))
