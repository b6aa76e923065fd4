"""Hitachi HD44780 with the A00 character set, behind a PCF8574 with the usual wiring.

Its letters are drawn with Breadcade's font, so their shapes differ a little from the ROM's.
"""

from functools import cache

import numpy as np

from breadcade.engine.typeface import FONT
from breadcade.sim.parts.base import Data, I2CPart, Image, Panel, Region, noise

# Times are for the slowest oscillator that the datasheet allows.
POWER_UP_US = 15_000
INSTRUCTION_US = 53
HOME_US = 2_200

# Where the ROM is not ASCII, as columns with bit 0 on top: a yen sign, two arrows and a block.
NOT_ASCII = {
    0x5C: (0x29, 0x2A, 0x7C, 0x2A, 0x29),
    0x7E: (0x08, 0x08, 0x2A, 0x1C, 0x08),
    0x7F: (0x08, 0x1C, 0x2A, 0x08, 0x08),
    0xFF: (0xFF,) * 5,
}

# The picture, in its own pixels: a dot and the gap after it, a cell's extra gap, the margin.
DOT, PITCH, GAP, MARGIN = 4, 5, 4, 14
BACKLIT = np.array([(24, 62, 214), (20, 50, 186), (228, 240, 255)], np.uint8)  # glass, off, on


@cache
def _rom() -> Image:
    columns = np.zeros((256, 1, 5), np.uint8)
    for code, start in zip(FONT.codes, FONT.starts):
        columns[code, 0] = tuple(FONT.bits[start : start + 5])
    for code, drawn in NOT_ASCII.items():
        columns[code, 0] = drawn
    return np.unpackbits(columns, 1, bitorder="little")


class HD44780(Panel, I2CPart):
    label = "HD44780"
    rw_grounded = False  # as on backpacks that cannot be read

    def __init__(self, columns: int = 16, rows: int = 2, address: int = 0x27) -> None:
        super().__init__(5 * columns, 8 * rows)
        self.address = address
        self.columns = columns
        self.rows = rows
        self.shift = 0
        self.power_on(0)

    def power_on(self, now: float) -> None:
        self.outputs = 0xFF
        self.cgram = noise(64, now)
        self.eight_bits = True
        self.two_lines = self.on = self.shifting = False
        self.half: int | None = None  # the first nibble of a byte
        self.busy_until = now + POWER_UP_US
        self.waits = [4_100, 100]  # after the first two function sets (figure 24)
        self._clear()

    def slip(self) -> None:
        """A spike on E: from now on it pairs each nibble with the wrong neighbour."""
        if not self.eight_bits:
            self.half = 0 if self.half is None else None

    # The backpack.

    def write(self, data: Data, now: float, hertz: float) -> None:
        if hertz > 100_000:
            self.fault(f"I2C at {hertz:,.0f} Hz; the PCF8574's limit is 100,000")
        for count, byte in enumerate(data, 2):
            self.port(byte, now + count * 9e6 / hertz)

    def port(self, outputs: int, now: float) -> None:
        """The backpack's outputs change: RS, R/W, E, backlight, then D4 to D7."""
        before, self.outputs = self.outputs, outputs
        changed = before ^ outputs
        if changed & outputs & 4 and changed & 3:
            self.warn("RS or R/W changed as E rose")
        if changed & before & 4:
            reading = bool(before & 2) and not self.rw_grounded
            if not before & 2 and changed & 0xF3:
                self.fault("RS, R/W or data changed as E fell")
            if now >= self.busy_until or not before & 2:
                self._pulse(before & 1, reading, before >> 4, now)

    def read(self, count: int, now: float) -> bytes:
        pins = self.outputs
        if pins & 6 == 6 and not self.rw_grounded:
            byte = self._memory() if pins & 1 else self.counter | 0x80 * (now < self.busy_until)
            pins &= (byte if self.half is None else byte << 4) | 0x0F
        return bytes([pins] * count)

    # The controller.

    def _pulse(self, rs: int, reading: bool, nibble: int, now: float) -> None:
        if not reading and now < self.busy_until:
            self.fault("something was sent while it was busy, and was lost")
            return
        if self.eight_bits:
            byte = nibble << 4 | 0x0F  # D0 to D3 are not wired, and are pulled up
        elif self.half is None:
            self.half = nibble
            return
        else:
            byte, self.half = self.half << 4 | nibble, None
        if reading:
            self._step(self.direction * rs)
            return
        self.busy_until = now + INSTRUCTION_US
        if rs:
            self._store(byte)
        else:
            self._instruction(byte, now)

    def _instruction(self, byte: int, now: float) -> None:
        match byte.bit_length():
            case 8:
                self.in_cgram, self.counter = False, byte & 0x7F
            case 7:
                self.in_cgram, self.counter = True, byte & 0x3F
            case 6:
                self.eight_bits, self.two_lines = bool(byte & 0x10), bool(byte & 0x08)
                if self.eight_bits and self.waits:
                    self.busy_until = now + self.waits.pop(0)
                else:
                    self.waits = []
            case 5 if byte & 0x08:
                self.shift += -1 if byte & 0x04 else 1
            case 5:
                self._step(1 if byte & 0x04 else -1)
            case 4:
                self.on = bool(byte & 0x04)
            case 3:
                self.direction, self.shifting = 1 if byte & 2 else -1, bool(byte & 1)
            case 2:
                self.in_cgram, self.counter, self.shift = False, 0, 0
                self.busy_until = now + HOME_US
            case 1:
                self._clear()
                self.busy_until = now + HOME_US

    def _clear(self) -> None:
        self.ddram = np.full(128, 0x20, np.uint8)
        self.in_cgram = False
        self.counter = self.shift = 0
        self.direction = 1

    def _memory(self) -> int:
        return int((self.cgram if self.in_cgram else self.ddram)[self.counter])

    def _store(self, byte: int) -> None:
        at = self.counter
        if self.in_cgram:
            self.cgram[at] = byte
            touched, top, height = self.ddram[self._addresses()] & 0xF7 == at >> 3, at & 7, 1
        else:
            if self.two_lines and at & 0x3F >= 40:
                self.fault(f"there is no cell at address 0x{at:02X}")
            self.ddram[at] = byte
            self.shift += self.direction * self.shifting
            touched, top, height = self._addresses() == at, 0, 8
        for row, column in np.argwhere(touched).tolist():
            self.regions.append((5 * column, 8 * row + top, 5, height))
        self._step(self.direction)

    def _step(self, by: int) -> None:
        at = self.counter + by
        if self.in_cgram:
            self.counter = at % 64
        elif self.two_lines:
            self.counter = {0x28: 0x40, 0x68: 0x00, 0x3F: 0x27, -1: 0x67}.get(at, at % 128)
        else:
            self.counter = at % 80

    # The glass.

    def _addresses(self) -> np.ndarray:
        return _layout(self.columns, self.rows, self.shift % 40)

    def cells(self) -> list[bytes]:
        """The character codes in each row; 0 to 7 are the custom glyphs."""
        return [row.tobytes() for row in self.ddram[self._addresses()]]

    def glass(self) -> Image:
        dots = self._dots().transpose(0, 2, 1, 3).reshape(self.height, self.width, 1)
        return dots.repeat(3, 2) * np.uint8(255)

    def picture(self) -> Image:
        across, down = _spread(self.width, 5), _spread(self.height, 8)
        inks = np.pad(self.glass()[:, :, 0] // 255 + 1, ((0, 1), (0, 1)))
        looks = BACKLIT if self.outputs & 8 and self.connected else BACKLIT // 5
        return looks.take(inks.take(down, 0).take(across, 1), 0)

    def place(self, region: Region) -> Region:
        x, y, width, height = region
        left, top = _start(x, 5), _start(y, 8)
        right, bottom = _start(x + width - 1, 5) + DOT, _start(y + height - 1, 8) + DOT
        return left, top, right - left, bottom - top

    def _dots(self) -> Image:
        """By row, column, then the cell's own row and column."""
        custom = np.unpackbits(self.cgram.reshape(8, 8, 1), 2)[:, :, 3:]
        dots: Image = np.concatenate([custom, custom, _rom()[16:]])[self.ddram[self._addresses()]]
        if not (self.on and self.connected):
            dots[:] = 0
        if not self.two_lines:
            dots[1::2] = 0
        return dots


@cache
def _layout(columns: int, rows: int, shift: int) -> np.ndarray:
    """The address that each cell shows. Rows 2 and 3 carry on from rows 0 and 1."""
    row, column = np.indices((rows, columns))
    addresses: np.ndarray = row % 2 * 0x40 + (row // 2 * columns + column + shift) % 40
    return addresses


def _start(dot: int, per_cell: int) -> int:
    return MARGIN + dot * PITCH + dot // per_cell * GAP


@cache
def _spread(dots: int, per_cell: int) -> np.ndarray:
    """For each pixel across the picture, its dot, or `dots` in a gap."""
    spread = np.full(_start(dots - 1, per_cell) + DOT + MARGIN, dots)
    for dot in range(dots):
        spread[_start(dot, per_cell) : _start(dot, per_cell) + DOT] = dot
    return spread
