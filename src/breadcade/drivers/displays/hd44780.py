"""Hitachi HD44780 character LCD in 4-bit mode, behind a PCF8574 I2C backpack.

The eight custom glyphs fill the top left four by two cells and make a 20x16 bitmap. Every byte
for the LCD costs four on the bus, so copies of its memory decide what needs sending.
"""

from breadcade.chips.base import I2C, NO_REGISTER, Chip
from breadcade.drivers.watch import Watch
from breadcade.engine.display import Display
from breadcade.engine.palette import PICO8, Palette
from breadcade.portable import Bytes, kernel

# The backpack's outputs. P4 to P7 are the LCD's D4 to D7.
RS = 0x01
RW = 0x02
E = 0x04
BACKLIGHT = 0x08
COMMAND = BACKLIGHT
DATA = BACKLIGHT | RS
READ = BACKLIGHT | RW | 0xF0

CLEAR = 0x01
ENTRY_RIGHTWARDS = 0x06
DISPLAY_OFF = 0x08
DISPLAY_ON = 0x0C
FOUR_BITS = 0x20
TWO_LINES = 0x08
EIGHT_BITS = 0x30
SET_CGRAM = 0x40
SET_DDRAM = 0x80
SECOND_LINE = 0x40
LINE_LENGTH = 40

# Waits allow for the slowest oscillator, 190 kHz.
POWER_UP_US = 40_000
FIRST_NIBBLE_US = 4_100
CLEAR_US = 2_200
CHECK_US = 1_000_000
EARLY_CHECK_US = 750_000

GLYPH_ROWS = 64
SPACE = 0x20
STALE = 0x80  # on a glyph row that the LCD has yet to get
UNKNOWN = 0
# Where the cursor waits to be read back: with its nibbles swapped it is no address at all.
PARKED = 0x47
OUT_BYTES = 28  # two glyph rows, at their dearest


class HD44780(Display):
    colour = False
    cell_width = 5
    cell_height = 8
    bitmap_width = 20
    bitmap_height = 16
    region_cost = 8  # only the chip's time: unchanged rows are never sent

    def __init__(self, chip: Chip, bus: I2C, columns: int, rows: int, address: int) -> None:
        self.chip = chip
        self.bus = bus
        self.address = address
        self.columns = columns
        self.width = 5 * columns
        self.height = 8 * rows
        # Cells are kept in the LCD's own order, in which rows 2 and 3 continue rows 0 and 1.
        self.line = columns * rows // 2
        self.wanted = bytearray(columns * rows)
        self.shown = bytearray(columns * rows)
        self.glyphs = bytearray(GLYPH_ROWS)
        self.glyphs_changed = False
        self.lit = PICO8.lit
        self.x = 0
        self.y = 0

        self.watch = Watch(chip, CHECK_US)
        self.present = False
        self.readable = False
        self.dark = True
        self.cursor = UNKNOWN  # as the command that would put it there
        self.mode = READ
        self.out = bytearray(OUT_BYTES)
        self.count = 0

    def start(self) -> None:
        self.bus.start()
        self.clear_text()
        self._connect()

    def lost(self) -> bool:
        return self.watch.due() and not (self.present and self._healthy()) and self._connect()

    def use_palette(self, palette: Palette) -> None:
        self.lit = palette.lit

    def window(self, x: int, y: int, width: int, height: int) -> None:
        self.x = x & 0xFF
        self.y = y & 0xFF

    @kernel
    def write(self, band: bytearray, width: int, rows: int) -> None:
        glyphs: bytearray = self.glyphs
        lit: Bytes = self.lit
        left = self.x
        top = self.y
        pixel = 0
        for y in range(top, top + rows):
            at = (y & 8) << 2 | y & 7
            skip = left
            while skip >= 5:
                skip -= 5
                at += 8
            bit = 16 >> skip
            for _ in range(width):
                if (bit if lit[band[pixel]] else 0) != glyphs[at] & bit:
                    glyphs[at] = glyphs[at] ^ bit | STALE
                pixel += 1
                bit >>= 1
                if bit == 0:
                    bit = 16
                    at += 8
        self.y = top + rows
        self.glyphs_changed = True

    @kernel
    def clear_text(self) -> None:
        wanted: bytearray = self.wanted
        line = self.line
        for at in range(2 * line):
            wanted[at] = SPACE
        for glyph in range(4):
            wanted[glyph] = glyph
            wanted[line + glyph] = 4 + glyph

    def put_text(self, column: int, row: int, code: int) -> None:
        at = column + (self.line if row & 1 else 0) + (self.columns if row & 2 else 0)
        self.wanted[at] = code

    def finish(self) -> None:
        if self.glyphs_changed:
            self.glyphs_changed = False
            self._send_glyphs()
        self._send_cells()
        if self.dark:
            self.dark = False
            self._send(COMMAND, DISPLAY_ON)
        # The frame after a change usually has the bus to itself, so the check prefers that one.
        self.watch.period_us = EARLY_CHECK_US if self.count else CHECK_US
        self._flush()

    @kernel
    def _send_glyphs(self) -> None:
        glyphs: bytearray = self.glyphs
        before = 0
        for at in range(GLYPH_ROWS):
            row = glyphs[at] & 0x1F
            if glyphs[at] != row:
                glyphs[at] = row
                self._store(SET_CGRAM | at, before, row)
            before = row

    @kernel
    def _send_cells(self) -> None:
        wanted: bytearray = self.wanted
        shown: bytearray = self.shown
        line = self.line
        before = 0
        for at in range(2 * line):
            code = wanted[at]
            if shown[at] != code:
                shown[at] = code
                self._store(
                    SET_DDRAM | (at if at < line else SECOND_LINE + at - line), before, code
                )
            before = code

    def _store(self, place: int, before: int, value: int) -> None:
        """Write a byte where the command `place` points. `before` is in the place before."""
        if place & 0x3F and place == self.cursor + 1:
            self._send(DATA, before)  # cheaper than moving the cursor
        elif place != self.cursor and place & 0x0F == FOUR_BITS >> 4:
            # To an LCD that has slipped into 8-bit mode this nibble would be FOUR_BITS. It
            # would then pass the next check, with its picture spoilt.
            self._send(COMMAND, place - 1)
            self._send(DATA, before)
        elif place != self.cursor:
            self._send(COMMAND, place)
        self._send(DATA, value)
        wraps = place == SET_DDRAM - 1 or place & ~SECOND_LINE == SET_DDRAM + LINE_LENGTH - 1
        self.cursor = UNKNOWN if wraps else (place + 1) & 0xFF

    def _connect(self) -> bool:
        """Find the backpack, and bring the LCD from any state to a blank, dark screen."""
        self.count = 0
        self.present = self._try(self.address) or self._try(0x27) or self._try(0x3F)
        if self.present:
            self._pause(POWER_UP_US)
            # Three of these end in 8-bit mode, even from half-way through a byte (figure 24).
            for _ in range(3):
                self._nibble(COMMAND, EIGHT_BITS)
                self._pause(FIRST_NIBBLE_US)
            self._nibble(COMMAND, FOUR_BITS)
            self._send(COMMAND, FOUR_BITS | TWO_LINES)
            self._send(COMMAND, DISPLAY_OFF)
            self._send(COMMAND, ENTRY_RIGHTWARDS)
            self._send(COMMAND, CLEAR)
            self._pause(CLEAR_US)
            for at in range(len(self.shown)):
                self.shown[at] = SPACE
            for at in range(GLYPH_ROWS):
                self.glyphs[at] |= STALE
            self.glyphs_changed = self.dark = True
            self.cursor = UNKNOWN
            # Some backpacks tie R/W to ground. Of those we can only ask if they are there.
            self.readable = self._in_step()
            self.cursor = UNKNOWN
        self.watch.restart()
        return self.present

    def _try(self, address: int) -> bool:
        """Whether a backpack is here. It is left with E low and the LCD not being written."""
        self.mode = self.out[0] = READ
        found = self.bus.write(address, self.out, 1)
        if found:
            self.address = address
        return found

    def _healthy(self) -> bool:
        return self._in_step() if self.readable else self._try(self.address)

    def _in_step(self) -> bool:
        """Read the cursor back. After a lost nibble or a loss of power it comes out wrong."""
        if self.cursor != SET_DDRAM | PARKED:
            self.cursor = SET_DDRAM | PARKED
            self._send(COMMAND, SET_DDRAM | PARKED)
        self.mode = READ
        status = 0
        for _ in range(2):
            self._put(READ)
            self._put(READ | E)
            self._flush()
            self.present = self.present and self.bus.read(self.address, NO_REGISTER, self.out, 1)
            status = (status << 4 | self.out[0] >> 4) & 0xFF
        self._put(READ)
        self._flush()
        return self.present and status == PARKED

    def _send(self, mode: int, byte: int) -> None:
        self._nibble(mode, byte & 0xF0)
        self._nibble(mode, byte << 4 & 0xF0)

    def _nibble(self, mode: int, bits: int) -> None:
        if mode != self.mode:
            self.mode = mode
            self._put(mode)  # RS and R/W must be steady before E rises
        self._put(mode | bits | E)
        self._put(mode | bits)

    def _put(self, outputs: int) -> None:
        if self.count == OUT_BYTES:
            self._flush()
        self.out[self.count] = outputs
        self.count = (self.count + 1) & 0xFF

    def _flush(self) -> None:
        if self.count:
            self.present = self.present and self.bus.write(self.address, self.out, self.count)
            self.count = 0

    def _pause(self, micros: int) -> None:
        self._flush()
        self.chip.sleep_us(micros)
