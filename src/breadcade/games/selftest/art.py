"""The test card's pictures and sounds."""

from breadcade import Palette, Sound, Sprite

# Pure colours, so that a fault turns each into another that has a name.
PURE = Palette((0x000000, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0x000000, 0x808080, 0xFFFFFF))
BLACK = 0
RED = 1
GREEN = 2
BLUE = 3
WHITE = 7

BARS = [
    ("RED", RED, WHITE),
    ("GREEN", GREEN, BLACK),
    ("BLUE", BLUE, WHITE),
    ("WHITE", WHITE, BLACK),
]

# In the order of the buttons' bits.
BUTTON_LETTERS = ["U", "D", "L", "R", "A", "B", "S"]
_BUTTON_ICONS = """
    ..7.. ..7.. ..7.. ..7.. .777. 7777. .7777
    .777. ..7.. .7... ...7. 7...7 7...7 7....
    7.7.7 7.7.7 77777 77777 77777 7777. .777.
    ..7.. .777. .7... ...7. 7...7 7...7 ....7
    ..7.. ..7.. ..7.. ..7.. 7...7 7777. 7777.
    """


def _key(number: int, ink: str, face: str) -> str:
    rows = (
        ["....."] + [row.split()[number] for row in _BUTTON_ICONS.strip().split("\n")] + ["....."]
    )
    return "\n".join([f".{row}.".replace(".", face).replace("7", ink) + ".." for row in rows])


# Each button's key when it is up, then each when it is down.
KEYS = Sprite.from_art(
    *[
        _key(number, ink, face)
        for ink, face in ("70", "02")
        for number in range(len(BUTTON_LETTERS))
    ]
)

CORNER = Sprite.from_art("""
    44444
    4444.
    444..
    44...
    4....
    """)

# For the eight glyphs of a character LCD.
FLAG = Sprite.from_art("""
    77777777777777777777
    77777..............7
    7777...............7
    777......77........7
    77......7777.......7
    7......777777......7
    7.....77777777.....7
    7....7777777777....7
    7.......7777.......7
    7.......7777.......7
    7.......7777.......7
    7.......7777.......7
    7.......7777.......7
    7..................7
    7..................7
    77777777777777777777
    """)

HELLO = Sound.from_notes("C5 E5 G5", 90)
CLICK = Sound.from_notes("C6", 30)
