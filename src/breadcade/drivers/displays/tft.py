"""What the colour controllers share: the MIPI display commands, over SPI with a D/C line.

Nothing can be read back, so a panel that has lost power or been unplugged cannot be noticed.
"""

from breadcade.chips.base import NO_PIN, SPI, Chip
from breadcade.engine import pixels
from breadcade.engine.display import Display
from breadcade.engine.palette import COLOURS, Palette
from breadcade.portable import kernel

NOP = 0x00
SWRESET = 0x01
SLPOUT = 0x11
INVOFF = 0x20
INVON = 0x21
DISPON = 0x29
CASET = 0x2A
RASET = 0x2B
RAMWR = 0x2C
MADCTL = 0x36
COLMOD = 0x3A

MY = 0x80
MX = 0x40
MV = 0x20
BGR = 0x08
RGB565 = 0x55

RESET_PULSE_US = 20
RESET_US = 120_000
WINDOW_BYTES = 11


class TFT(Display):
    # The MADCTL bits that show the picture upright, and the wait after SLPOUT.
    upright = 0
    wake_us = 5_000

    def __init__(
        self,
        chip: Chip,
        spi: SPI,
        width: int,
        height: int,
        rotation: int,
        invert: bool,
        bgr: bool,
        reset: int = NO_PIN,
        backlight: int = NO_PIN,
        offset: tuple[int, int] | None = None,
    ) -> None:
        self.chip = chip
        self.spi = spi
        self.width = width
        self.height = height
        self.reset = None if reset == NO_PIN else chip.pin(reset)
        self.backlight = None if backlight == NO_PIN else chip.pin(backlight)
        self.region_cost = (spi.overhead + WINDOW_BYTES) // 2
        self.dark = True
        self.moved = False

        turn = self.upright ^ (0, MV | MX, MX | MY, MV | MY)[rotation // 90]
        self.left, self.top = offset or self._offset(turn)
        madctl = turn | (BGR if bgr else 0)
        self.settings = bytes(
            (COLMOD, 1, RGB565, MADCTL, 1, madctl, INVON if invert else INVOFF, 0)
        )
        self.script = bytearray((CASET, 4, 0, 0, 0, 0, RASET, 4, 0, 0, 0, 0, RAMWR, 0))
        self.single = bytearray(2)
        self.table = bytearray(2 * (COLOURS + 1))
        # One is filled while the other is on its way out.
        self.idle = bytearray(2 * chip.band_pixels)
        self.busy = bytearray(len(self.idle)) if spi.queues else self.idle

    def margins(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Unseen RAM to the left, right, top and bottom of glass of this size, at MADCTL 0."""
        return 0, 0, 0, 0

    def _offset(self, turn: int) -> tuple[int, int]:
        across = min(self.width, self.height)
        left, right, top, bottom = self.margins(across, max(self.width, self.height))
        x = right if turn & MX else left
        y = bottom if turn & MY else top
        return (y, x) if turn & MV else (x, y)

    def start(self) -> None:
        chip = self.chip
        self.spi.start()
        self.dark = True
        if self.backlight is not None:
            self.backlight.output(0)
        if self.reset is not None:
            self.reset.output(1)
        # Some chips raise the clock to its idle level only with the first byte, which the extra
        # edge spoils. A rising CS realigns the bit counter, and without one the reset does.
        self._command(NOP)
        if self.reset is None:
            self._command(SWRESET)
        else:
            self.reset.write(0)
            chip.sleep_us(RESET_PULSE_US)
            self.reset.write(1)
        chip.sleep_us(RESET_US)
        self._command(SLPOUT)
        chip.sleep_us(self.wake_us)
        self.spi.commands(self.settings, len(self.settings))

    def use_palette(self, palette: Palette) -> None:
        for i in range(len(self.table)):
            self.table[i] = palette.rgb565[i]

    @kernel
    def window(self, x: int, y: int, width: int, height: int) -> None:
        script: bytearray = self.script
        first = self.left
        first += x
        last = first + width - 1
        script[2] = first >> 8
        script[3] = first & 0xFF
        script[4] = last >> 8
        script[5] = last & 0xFF
        first = self.top
        first += y
        last = first + height - 1
        script[8] = first >> 8
        script[9] = first & 0xFF
        script[10] = last >> 8
        script[11] = last & 0xFF
        # Sent by `write`, so that the first band is made while the last region is on the wire.
        self.moved = True

    def write(self, band: bytearray, width: int, rows: int) -> None:
        out = self.idle
        self.idle = self.busy
        self.busy = out
        count = width * rows
        pixels.expand(out, band, count, self.table)
        if self.moved:
            self.moved = False
            self.spi.commands(self.script, 14)
        self.spi.data(out, 2 * count)

    def finish(self) -> None:
        self.spi.wait()
        if self.dark:
            self.dark = False
            self._command(DISPON)
            if self.backlight is not None:
                self.backlight.write(1)

    def _command(self, command: int) -> None:
        self.single[0] = command
        self.spi.commands(self.single, 2)
        self.spi.wait()
