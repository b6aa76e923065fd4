"""Solomon SSD1306 (datasheet revision 1.1) and Sino Wealth SH1106 (version 2.2).

Both are driven in page mode, where moving the pointer costs at most three bytes. There is no
frame buffer: each band is packed and sent as it comes.
"""

from breadcade.chips.base import I2C, NO_PIN, SPI, Chip
from breadcade.drivers.displays.oled_link import I2CLink, Link, SPILink
from breadcade.engine.display import Display
from breadcade.engine.palette import PICO8, Palette
from breadcade.portable import Bytes, kernel

SET_COLUMN_LOW = 0x00
SET_COLUMN_HIGH = 0x10
SET_ADDRESSING = 0x20
PAGE_MODE = 0x02
STOP_SCROLL = 0x2E
SET_START_LINE = 0x40
SET_CONTRAST = 0x81
SET_CHARGE_PUMP = 0x8D
SET_SEGMENT_REMAP = 0xA0
SHOW_RAM = 0xA4
SET_NORMAL = 0xA6
SET_MULTIPLEX = 0xA8
SET_DC_DC = 0xAD
DISPLAY_OFF = 0xAE
DISPLAY_ON = 0xAF
SET_PAGE = 0xB0
SET_COM_DIRECTION = 0xC0
SET_OFFSET = 0xD3
SET_COM_PINS = 0xDA

UNKNOWN = 0xFF


@kernel
def pack(out: bytearray, first: int, band: Bytes, at: int, width: int, lit: Bytes) -> None:
    """Eight rows of inks from `at`, as a byte for each column with bit 0 on top."""
    for x in range(width):
        bits = 0
        pixel = at + x + 8 * width
        for _ in range(8):
            pixel -= width
            bits = bits << 1 | lit[band[pixel]]
        out[first + x] = bits


class OLED(Display):
    colour = False
    page_rows = 8

    # The RAM column at the left of the glass, and the commands that only this controller has.
    first_column = 0
    own_settings = b""

    def __init__(
        self,
        chip: Chip,
        bus: I2C | SPI,
        width: int,
        height: int,
        rotation: int,
        address: int = 0,
        reset: int = NO_PIN,
    ) -> None:
        self.width = width
        self.height = height
        self.link: Link = (
            I2CLink(chip, bus, address) if isinstance(bus, I2C) else SPILink(chip, bus, reset)
        )
        self.region_cost = 8 * self.link.overhead
        upright = 1 if rotation == 0 else 0
        # A reset of the chip does not reset the panel, so nothing is left at its default. A
        # command that was cut short may swallow the first byte or two as its arguments.
        self.settings = bytes((
            DISPLAY_OFF, DISPLAY_OFF, DISPLAY_OFF,
            SET_MULTIPLEX, height - 1, SET_COM_PINS, 0x12 if height == 64 else 0x02,
            SET_OFFSET, 0, SET_START_LINE, SET_SEGMENT_REMAP | upright,
            SET_COM_DIRECTION | upright << 3, SET_CONTRAST, 0xCF, SHOW_RAM, SET_NORMAL,
        )) + self.own_settings  # fmt: skip
        self.lit = PICO8.lit
        self.out = bytearray(1 + max(min(width, chip.band_pixels // 8), 4))
        self.dark = True
        # Where the next band goes.
        self.x = 0
        self.next_page = 0
        # The controller's pointer, and the high half of the column it was last given.
        self.page = UNKNOWN
        self.column = UNKNOWN
        self.high = UNKNOWN

    def start(self) -> None:
        self.link.start()
        self._configure()

    def lost(self) -> bool:
        if self.link.came_back():
            self._configure()
            return True
        return False

    def use_palette(self, palette: Palette) -> None:
        self.lit = palette.lit

    def window(self, x: int, y: int, width: int, height: int) -> None:
        self.x = (x + self.first_column) & 0xFF
        self.next_page = y >> 3 & 7

    @kernel
    def write(self, band: bytearray, width: int, rows: int) -> None:
        link: Link = self.link
        first = link.header
        for page in range(rows >> 3):
            self._seek(width)
            pack(self.out, first, band, 8 * page * width, width, self.lit)
            link.data(self.out, width)

    def finish(self) -> None:
        if self.dark:
            self.dark = False
            self.out[self.link.header] = DISPLAY_ON
            self.link.commands(self.out, 1)
            self.link.switched_on()

    def _configure(self) -> None:
        self.dark = True
        self.page = self.column = self.high = UNKNOWN
        for byte in self.settings:
            self.out[self.link.header] = byte
            self.link.commands(self.out, 1)

    @kernel
    def _seek(self, width: int) -> None:
        """Point at the next page of the window, with only the commands that it takes."""
        link: Link = self.link
        out: bytearray = self.out
        first = link.header
        page = self.next_page
        x = self.x
        old_page = self.page
        column = self.column
        high = self.high
        at = first
        if page != old_page:
            out[at] = SET_PAGE | page
            at += 1
        if page != old_page or x != column:
            out[at] = SET_COLUMN_LOW | x & 15
            at += 1
            # The datasheet leaves open whether a lone low half joins the pointer's high half
            # or the one last given, so it goes alone only when both are right.
            if x >> 4 != high or column >> 4 != high:
                out[at] = SET_COLUMN_HIGH | x >> 4
                at += 1
                self.high = x >> 4
            link.commands(self.out, at - first)
        self.page = page
        self.next_page = page + 1
        self.column = x + width if x + width < 128 else UNKNOWN


class SSD1306(OLED):
    own_settings = bytes((STOP_SCROLL, SET_ADDRESSING, PAGE_MODE, SET_CHARGE_PUMP, 0x14))


class SH1106(OLED):
    first_column = 2
    own_settings = bytes((SET_DC_DC, 0x8B))
