"""Showing why a game stopped, without the draw list, which may be the cause."""

from breadcade.engine import pixels
from breadcade.engine.display import Display
from breadcade.engine.palette import PICO8
from breadcade.engine.shape import AT, ROWS, SCALE_SHIFT, STRIDE, STYLE, WIDTH
from breadcade.engine.typeface import FONT
from breadcade.portable import Bytes, Words, kernel

WHITE_INK = 8
NEWLINE = 10


@kernel
def show(display: Display, message: Bytes, band: bytearray, job: Words) -> None:
    """Write as much of the message as fits over the top of the picture."""
    width = display.cell_width if display.cell_width else 6
    if display.cell_width:
        display.clear_text()
    else:
        display.use_palette(PICO8)
    job[AT] = 0
    job[STRIDE] = job[WIDTH] = width
    job[ROWS] = 8
    job[STYLE] = 1 << SCALE_SHIFT | WHITE_INK
    at = 0
    for row in range(display.height >> 3):
        for column in range(display.width // width):
            code = 32
            if message[at] and message[at] != NEWLINE:
                code = message[at] if message[at] >= 32 and message[at] < 127 else 63
                at += 1
            if display.cell_width:
                display.put_text(column, row, code)
            else:
                pixels.fill(band, 0, 0, width * 8, 1, 0)
                FONT.stamp(band, job, code - 32, 0, 0)
                display.window(column * width, row << 3, width, 8)
                display.write(band, width, 8)
        if message[at] == 0:
            break
        if message[at] == NEWLINE:
            at += 1
    display.finish()
