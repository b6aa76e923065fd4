"""OLED controllers on I2C or SPI: SSD1306 (datasheet revision 1.1) and SH1106 (version 2.2)."""

import numpy as np

from breadcade.sim.parts.base import Data, I2CPart, Image, Panel, SPIPart, noise

HORIZONTAL, VERTICAL, PAGE = range(3)
LOOKS = np.array([(6, 8, 14), (214, 240, 255)], np.uint8)  # unlit and lit
ONE_ARGUMENT = dict.fromkeys((0x81, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)


class OLED(Panel, I2CPart, SPIPart):
    columns = 128
    spi_hertz = 0
    reset_us = 3
    supply_after_reset = False
    arguments: dict[int, int] = {}
    ignored: tuple[int, ...] = ()
    has_status = True  # clear it for a clone that reads as 0xFF

    def __init__(
        self, width: int = 128, height: int = 64, rotation: int = 0, address: int = 0x3C
    ) -> None:
        super().__init__(width, height)
        self.address = address
        self.upside_down = rotation == 180
        self.reset_since: float | None = None
        self.power_on(0)

    def power_on(self, now: float) -> None:
        self.ram = noise(8 * self.columns, now).reshape(8, self.columns)  # by page and segment
        self._reset()

    def clocked(self, hertz: float, mode: int, has_cs: bool) -> None:
        if hertz > self.spi_hertz:
            self.fault(f"SPI at {hertz:,.0f} Hz; the limit is {self.spi_hertz:,}")
        if mode in (1, 2):
            self.fault(f"SPI mode {mode} changes data on the edge that samples it")

    def reset_line(self, level: int, now: float) -> None:
        if not level:
            self.reset_since = now if self.reset_since is None else self.reset_since
        elif self.reset_since is not None:
            if now - self.reset_since < self.reset_us:
                self.fault(f"a reset pulse was shorter than {self.reset_us} us")
            self.reset_since = None
            self._reset()

    def receive(self, dc: int, data: Data, now: float) -> None:
        if self.reset_since is not None:
            self.fault("bytes were sent while reset was low")
        elif dc:
            self._data(data)
        else:
            for byte in data:
                self._command_byte(byte)

    def write(self, data: Data, now: float, hertz: float) -> None:
        if hertz > 400_000:
            self.fault(f"I2C at {hertz:,.0f} Hz; the limit is 400,000")
        while data:
            control = data[0]
            if control & 0x3F:
                self.fault(f"0x{control:02X} is not a control byte")
            end = 2 if control & 0x80 else len(data)
            self.receive(control & 0x40, data[1:end], now)
            data = data[end:]

    def read(self, count: int, now: float) -> bytes:
        status = (0 if self.on else 0x40) if self.has_status else 0xFF
        return bytes([status] * count)

    def glass(self) -> Image:
        lit: Image = self._lit()[:, :, None].repeat(3, 2) * np.uint8(255)
        return lit

    def picture(self) -> Image:
        return LOOKS.take(self._lit(), 0)

    def _lit(self) -> Image:
        pins = np.zeros((64, self.columns), np.uint8)  # what each COM pin's row shows
        if self.on and self.supply and self.connected:
            bits = np.unpackbits(self.ram, 0, bitorder="little") ^ self.inverse | self.all_on
            rows = np.arange(self.rows)
            com = rows[::-1] if self.scan_back else rows
            pins[_com_pin(com, self.alternate)] = bits[(rows + self.start + self.offset) % 64]
        # On the glass, COM 0 is the bottom row and segment 0 the right-hand column.
        wired = _com_pin(np.arange(self.height)[::-1], self.height == 64)
        margin = (self.columns - self.width) // 2
        seen: Image = pins[wired, margin : margin + self.width][:, ::-1]
        return seen[::-1, ::-1] if self.upside_down else seen

    def _reset(self) -> None:
        self.on = self.inverse = self.all_on = False
        self.remap = self.scan_back = self.scrolling = False
        self.supply = self.supply_after_reset
        self.alternate = True
        self.rows = 64
        self.start = self.offset = 0
        self.mode = PAGE
        self.page = self.column = self.start_column = 0
        self.column_in_doubt = False
        self.column_range, self.page_range = (0, 127), (0, 7)
        self.pending = bytearray()

    def _command_byte(self, byte: int) -> None:
        self.pending.append(byte)
        if len(self.pending) > self.arguments.get(self.pending[0], 0):
            command, *arguments = self.pending
            self.pending.clear()
            self._command(command, arguments)

    def _command(self, command: int, arguments: list[int]) -> None:
        if command < 0x20 or 0xB0 <= command <= 0xB7:
            self._point(command)
        elif 0x40 <= command < 0x80:
            self.start = command & 63
        elif command in (0xA0, 0xA1):
            self.remap = command == 0xA1
        elif command in (0xA4, 0xA5):
            self.all_on = command == 0xA5
        elif command in (0xA6, 0xA7):
            self.inverse = command == 0xA7
        elif command in (0xAE, 0xAF):
            self.on = command == 0xAF
            if self.on and not self.supply:
                self.fault("switched on without the panel's supply, so it stays dark")
        elif command & 0xF0 == 0xC0:
            self.scan_back = bool(command & 8)
        elif command == 0xA8:
            self.rows = (arguments[0] & 63) + 1
        elif command == 0xD3:
            self.offset = arguments[0] & 63
        elif command == 0xDA:
            self.alternate = bool(arguments[0] & 0x10)
        elif command not in self.arguments and command not in self.ignored:
            self.fault(f"there is no command 0x{command:02X}")

    def _point(self, command: int) -> None:
        if self.mode != PAGE:
            self.fault(f"command 0x{command:02X} is defined only in page mode")
        elif command >= 0xB0:
            self.page = command & 7
        else:
            # Half of a column may join the pointer's other half, or the one last given.
            keep, half = (0x0F, command << 4 & 0xF0) if command & 0x10 else (0xF0, command)
            self.column = self.column & keep | half
            self.start_column = self.start_column & keep | half
            self.column_in_doubt = self.column != self.start_column

    def _data(self, data: Data) -> None:
        if self.pending:
            self.fault(f"pixels came while command 0x{self.pending[0]:02X} lacked an argument")
        if self.scrolling:
            self.fault("RAM was written while it was scrolling")
        if self.column_in_doubt:
            self.fault("only half of a column address was given, and the rest is in doubt")
        ram = self.ram[:, ::-1] if self.remap else self.ram
        left, right = (0, self.columns - 1) if self.mode == PAGE else self.column_range
        while data:
            count = 1 if self.mode == VERTICAL else min(len(data), right + 1 - self.column)
            if count <= 0:
                self.fault("pixels were sent beyond the last column")
                return
            ram[self.page, self.column : self.column + count] = np.frombuffer(
                data[:count], np.uint8
            )
            margin = (self.columns - self.width) // 2
            self.regions.append((self.column - margin, 8 * self.page, count, 8))
            data = data[count:]
            self._advance(count, left, right)

    def _advance(self, count: int, left: int, right: int) -> None:
        self.column += count


def _com_pin(com: np.ndarray, alternate: bool) -> np.ndarray:
    return com // 2 + 32 * (com % 2) if alternate else com


class SSD1306(OLED):
    label = "SSD1306"
    spi_hertz = 10_000_000
    arguments = ONE_ARGUMENT | {
        0x20: 1, 0x21: 2, 0x22: 2, 0x26: 6, 0x27: 6, 0x29: 5, 0x2A: 5, 0x8D: 1, 0xA3: 2,
    }  # fmt: skip
    ignored = (0xE3,)

    def _command(self, command: int, arguments: list[int]) -> None:
        if command == 0x20:
            self.mode = min(arguments[0] & 3, PAGE)
        elif command in (0x21, 0x22) and self.mode == PAGE:
            self.fault(f"command 0x{command:02X} is not defined in page mode")
        elif command == 0x21:
            self.column_range = arguments[0] & 127, arguments[1] & 127
            self.column, self.column_in_doubt = self.column_range[0], False
        elif command == 0x22:
            self.page_range = arguments[0] & 7, arguments[1] & 7
            self.page = self.page_range[0]
        elif command in (0x2E, 0x2F):
            self.scrolling = command == 0x2F
        elif command == 0x8D:
            self.supply = bool(arguments[0] & 4)
        else:
            super()._command(command, arguments)

    def _advance(self, count: int, left: int, right: int) -> None:
        top, bottom = self.page_range
        next_page = top if self.page >= bottom else self.page + 1
        if self.mode == VERTICAL:
            self.page = next_page
            count = next_page == top
        self.column += count
        if self.column > right:
            self.column = left
            if self.mode == HORIZONTAL:
                self.page = next_page


class SH1106(OLED):
    label = "SH1106"
    columns = 132
    spi_hertz = 4_000_000
    reset_us = 5  # tRW, from 2.4 V up
    supply_after_reset = True
    arguments = ONE_ARGUMENT
    ignored = (0x30, 0x31, 0x32, 0x33, 0xE0, 0xE3, 0xEE)

    def _command(self, command: int, arguments: list[int]) -> None:
        if command == 0xAD:
            self.supply = bool(arguments[0] & 1)
        else:
            super()._command(command, arguments)
