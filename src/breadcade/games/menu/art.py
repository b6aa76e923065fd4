"""The menu's pictures and sounds. A hex digit is a colour and a dot is transparent."""

from typing import Final

from breadcade import Sound, Sprite

BLACK: Final = 0
NAVY: Final = 1
PLUM: Final = 2
GREEN: Final = 3
BROWN: Final = 4
SLATE: Final = 5
GREY: Final = 6
WHITE: Final = 7
RED: Final = 8
ORANGE: Final = 9
YELLOW: Final = 10
LIME: Final = 11
BLUE: Final = 12
MAUVE: Final = 13
PINK: Final = 14
PEACH: Final = 15

MOVE = Sound.from_notes("G5", step=25)

HOLE = Sprite.from_art("""
    ........
    ........
    ........
    ...d6...
    ...66...
    ........
    ........
    ........
""")
PINS = Sprite.from_art("""
    .6...6...6...6.
    .6...6...6...6.
    0a0.0a0.0a0.0a0
    090.090.090.090
""")
LOAF = Sprite.from_art("""
    ..4444444444..
    .499999999994.
    49ffffffffff94
    49ffffffffff94
    49ff1ffff1ff94
    .49f1ffff1f94.
    .49effffffe94.
    .49fff11fff94.
    .49ffffffff94.
    .49ffffffff94.
    .499999999994.
    ..4444444444..
""")
CUP = Sprite.from_art("""
    aa7aaaa
    a.7aa.a
    .aaaa9.
    ..aa9..
    ...9...
    ...9...
    .aaa99.
""")
SEGMENT = Sprite.from_art("""
    .999.
    99a99
    9aaa9
    99a99
    .999.
""")
HEAD = Sprite.from_art("""
    .99999.
    9779779
    9709079
    9999999
    99aaa99
    9998999
    .99899.
""")
APPLE = Sprite.from_art("""
    ...4b..
    .8848b.
    8e88888
    8788882
    8888882
    .88882.
    ..222..
""")
