"""Colour controllers on 4-line SPI: ST7789VW (datasheet version 1.0), ILI9341 and ST7735.

RAM is kept as RGB565, so 18-bit pixels lose the last bit of their red and blue.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from breadcade.sim.parts.base import Data, Image, Panel, SPIPart, noise

Size = tuple[int, int]
Pixels = NDArray[np.uint16]

# Commands that take effect once they have this many parameters. Others tune the analogue side.
PARAMETERS = {0x33: 6, 0x36: 1, 0x37: 2, 0x3A: 1, 0xC0: 1}
GROUP_BYTES = {3: 3, 5: 2, 6: 3}  # by colour mode: two pixels in mode 3, and one in the others


@cache
def _colours(inverted: bool, swapped: bool) -> Image:
    """RGB for each pixel as it lies in RAM, which is with its two bytes in the wire's order."""
    value = np.arange(65536, dtype=np.uint16).view(">u2") ^ np.uint16(0xFFFF * inverted)
    red, green, blue = value >> 11, value >> 5 & 63, value & 31
    channels = [red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2]
    return np.stack(channels[:: -1 if swapped else 1], 1).astype(np.uint8)


class TFT(Panel, SPIPart):
    """The arguments describe the glass: its size as mounted, turned by `rotation` degrees."""

    rated_hertz = 0
    working_hertz = 0
    settle_us = 5_000  # before any command, after a software reset or a change of sleep
    nap_us = 0  # from sleep in to sleep out
    colour_modes: tuple[int, ...] = (3, 5, 6)
    # Which ways the glass is mirrored against the RAM, as steps along rows and columns.
    mounting: Size = (1, 1)
    ram_size: Size = (240, 320)
    corners: dict[Size, Size] = {}  # where in RAM each size of glass begins

    def __init__(
        self,
        width: int = 240,
        height: int = 240,
        rotation: int = 0,
        invert: bool = True,
        bgr: bool = False,
        offset: Size | None = None,
        backlight: int | None = None,
    ) -> None:
        """With a `backlight` pin, it is dark until `backlight_line` says otherwise."""
        super().__init__(width, height)
        self.turns = rotation // 90
        self.glass_inverts = invert
        self.glass_is_bgr = bgr
        self.lit = backlight is None
        across, down = self.ram_size
        self.ram: Pixels = np.zeros((down, across), np.uint16)
        if offset is None:
            size = (height, width) if self.turns & 1 else (width, height)
            x, y = self.corners.get(size, (0, 0))
            self.ram[y : y + size[1], x : x + size[0]] = 1
            top, left = np.unravel_index(self._mounted(self.ram).argmax(), self._shape())
            offset = int(left), int(top)
        self.offset = offset
        if offset[0] + width > self._shape()[1] or offset[1] + height > self._shape()[0]:
            self.fault(f"glass at the offset {offset} would reach beyond the RAM")
            self.offset = 0, 0
        self.reset_since: float | None = None
        self.power_on(0)

    def power_on(self, now: float) -> None:
        self.ram[:] = noise(self.ram.nbytes, now).view(np.uint16).reshape(self.ram.shape)
        self._reset(now, hardware=True)
        self.ready_at = self.may_wake_at = now

    def clocked(self, hertz: float, mode: int, has_cs: bool) -> None:
        if hertz > self.rated_hertz:
            report = self.fault if hertz > self.working_hertz else self.warn
            report(f"SPI at {hertz:,.0f} Hz; the limit is {self.rated_hertz:,}")
        if mode == 2:
            self.warn("in SPI mode 2, data changes on the edge that samples it")
        elif mode == 1 or (mode == 0 and not has_cs):
            self.fault(f"SPI mode {mode} does not work{'' if has_cs else ' without CS'}; use 3")

    def reset_line(self, level: int, now: float) -> None:
        if not level:
            self.reset_since = now if self.reset_since is None else self.reset_since
        elif self.reset_since is not None:
            if now - self.reset_since < 10:
                self.fault("a reset pulse was shorter than 10 us")
            else:
                self._reset(now, hardware=True)
            self.reset_since = None

    def backlight_line(self, level: int, now: float) -> None:
        self.lit = bool(level)

    def receive(self, dc: int, data: Data, now: float) -> None:
        if self.reset_since is not None:
            self.fault("bytes were sent while reset was low")
        elif not dc:
            for command in data:
                self._command(command, now)
        elif self.command in (0x2C, 0x3C):
            self._pixels(data)
        else:
            self.parameters += data
            self._parameters()

    def glass(self) -> Image:
        if not (self.awake and self.on and self.lit and self.connected):
            return np.zeros((self.height, self.width, 3), np.uint8)
        lines = self.ram
        top, height, first = self.scroll
        if first != top:
            lines = lines.copy()
            lines[top : top + height] = np.roll(lines[top : top + height], top - first, 0)
        x, y = self.offset
        seen = self._mounted(lines)[y : y + self.height, x : x + self.width]
        swapped = (bool(self.madctl & 0x08) != self.flip_bgr) != self.glass_is_bgr
        return _colours(self.inverted != self.glass_inverts, swapped).take(seen, 0)

    def _mounted(self, ram: Pixels) -> Pixels:
        return np.rot90(ram[:: self.mounting[0], :: self.mounting[1]], self.turns)

    def _shape(self) -> tuple[int, ...]:
        return self._mounted(self.ram).shape

    def _reset(self, now: float, hardware: bool) -> None:
        if hardware:
            self.colour_mode = 6
            self._steer(0)
        self.awake = self.on = self.inverted = self.flip_bgr = False
        self.scroll = 0, len(self.ram), 0
        self.ready_at = now + (5_000 if hardware else self.settle_us)
        self.may_wake_at = now + 120_000
        self.may_sleep_at = now
        self.command = 0
        self.parameters = self.part_pixel = b""
        rows, columns = self.addressed.shape
        self.limits = {
            0x2A: (columns - 1).to_bytes(4),
            0x2B: (rows - 1).to_bytes(4),
        }
        self.window = 0, 0, columns, rows
        self.written = 0

    def _steer(self, madctl: int) -> None:
        """Swap first, then mirror. `addressed` is the RAM as the host's rows and columns see it."""
        self.madctl = madctl
        view = self.ram[:: -1 if madctl & 0x80 else 1, :: -1 if madctl & 0x40 else 1]
        self.addressed = view.T if madctl & 0x20 else view

    def _command(self, command: int, now: float) -> None:
        if command and now < self.ready_at:
            self.fault(f"command 0x{command:02X} came too soon after a reset or a change of sleep")
            self.command = 0
            return
        if self.part_pixel:
            self.fault("a pixel was cut short by a command")
        self.command = command
        self.parameters = self.part_pixel = b""
        match command:
            case 0x2C:
                self._open_window()
            case 0x01:
                self._reset(now, hardware=False)
            case 0x10:
                if now < self.may_sleep_at:
                    self.fault("sleep in (0x10) came less than 120 ms after sleep out")
                if self.awake:
                    self.ready_at, self.may_wake_at = now + self.settle_us, now + self.nap_us
                self.awake = False
            case 0x11:
                if now < self.may_wake_at:
                    self.fault("sleep out (0x11) came less than 120 ms after a reset or sleep in")
                self.awake = True
                self.ready_at, self.may_sleep_at = now + self.settle_us, now + 120_000
            case 0x13:
                self.scroll = self.scroll[0], self.scroll[1], self.scroll[0]
            case 0x20 | 0x21:
                self.inverted = command == 0x21
            case 0x28 | 0x29:
                self.on = command == 0x29

    def _parameters(self) -> None:
        command, given = self.command, self.parameters
        if command in self.limits:
            # Those not yet sent keep their old values.
            self.limits[command] = given[:4] + self.limits[command][len(given) :]
            return
        if len(given) < PARAMETERS.get(command, math.inf):
            return
        words = [int.from_bytes(given[at : at + 2]) for at in (0, 2, 4)]
        if command == 0x36:
            self._steer(given[0])
        elif command == 0x3A and given[0] & 7 in self.colour_modes:
            self.colour_mode = given[0] & 7
        elif command == 0x3A:
            self.fault(f"there is no colour mode 0x{given[0]:02X}")
        elif command == 0x33 and sum(words) == len(self.ram):
            self.scroll = words[0], words[1], words[0]
        elif command == 0x33:
            self.fault(f"the scrolling areas must total {len(self.ram)} lines")
        elif command == 0x37 and 0 <= words[0] - self.scroll[0] < self.scroll[1]:
            self.scroll = self.scroll[0], self.scroll[1], words[0]
        elif command == 0x37:
            self.fault("the first line to show lies outside the scrolling area")
        elif isinstance(self, ST7789):
            self.flip_bgr = not given[0] & 0x20

    def _open_window(self) -> None:
        x, right = divmod(int.from_bytes(self.limits[0x2A]), 0x10000)
        y, bottom = divmod(int.from_bytes(self.limits[0x2B]), 0x10000)
        if x > right or y > bottom:
            self.fault("a window starts after its end")
            self.command = 0
            return
        rows, columns = self.addressed.shape
        if right >= columns or bottom >= rows:
            self.fault("a window reaches beyond the RAM")
        self.window = x, y, right + 1 - x, bottom + 1 - y
        self.written = 0
        self.regions.append((x - self.offset[0], y - self.offset[1], *self.window[2:]))

    def _pixels(self, data: Data) -> None:
        size = GROUP_BYTES[self.colour_mode]
        if self.part_pixel:
            data = self.part_pixel + data
        whole = len(data) - len(data) % size
        self.part_pixel = bytes(data[whole:])
        pixels = self._decode(data[:whole])
        x, y, width, height = self.window
        while len(pixels):
            if self.written == width * height:
                if self.command == 0x3C:
                    return
                self.warn("more pixels were sent than the window holds")
                self.written = 0
            row, column = divmod(self.written, width)
            if column == 0 and len(pixels) >= width:
                across, down = width, min(len(pixels) // width, height - row)
            else:
                across, down = min(width - column, len(pixels)), 1
            count = across * down
            target = self.addressed[y + row : y + row + down, x + column : x + column + across]
            target[:] = pixels[:count].reshape(down, across)[: len(target), : target.shape[1]]
            pixels = pixels[count:]
            self.written += count

    def _decode(self, data: Data) -> Pixels:
        if self.colour_mode == 5:
            return np.frombuffer(data, np.uint16)
        channels: Pixels = np.frombuffer(data, np.uint8).astype(np.uint16)
        if self.colour_mode == 3:
            channels = np.stack([channels >> 4, channels & 15], 1) * np.uint16(17)
        red, green, blue = channels.reshape(-1, 3).T
        packed: Pixels = (
            (red >> 3 << 11 | green >> 2 << 5 | blue >> 3).astype(">u2").view(np.uint16)
        )
        return packed


class ST7789(TFT):
    label = "ST7789"
    rated_hertz = 62_500_000
    working_hertz = 75_000_000
    corners = {(135, 240): (52, 40), (240, 280): (0, 20), (172, 320): (34, 0)}


class ILI9341(TFT):
    label = "ILI9341"
    rated_hertz = 10_000_000
    working_hertz = 40_000_000
    nap_us = 120_000
    colour_modes = (5, 6)
    mounting = (1, -1)


class ST7735(TFT):
    label = "ST7735"
    rated_hertz = 15_151_515
    working_hertz = 27_000_000
    settle_us = 120_000
    mounting = (-1, -1)
    corners = {(128, 128): (2, 1), (80, 160): (26, 1)}

    def __init__(
        self,
        width: int = 128,
        height: int = 160,
        rotation: int = 0,
        invert: bool = False,
        bgr: bool = False,
        offset: Size | None = None,
        backlight: int | None = None,
    ) -> None:
        # Strap pins size the RAM. Full-size glass with no offset has none to spare.
        full = {width, height} == {128, 160} and offset in (None, (0, 0))
        self.ram_size = (128, 160) if full else (132, 132 if width == height else 162)
        super().__init__(width, height, rotation, invert, bgr, offset, backlight)
