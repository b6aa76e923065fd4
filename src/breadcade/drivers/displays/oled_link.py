"""The two ways to reach an OLED controller: SSD1306 datasheet, sections 8.1.3 and 8.1.5."""

from breadcade.chips.base import I2C, SPI, Chip
from breadcade.drivers.watch import Watch

COMMANDS = 0x00
DATA = 0x40
STATUS_OFF = 0x40
NOP = 0xE3

CHECK_US = 1_000_000
RESET_US = 10


class Link:
    # Bytes that a buffer leaves free at its front, and bytes spent on starting a page.
    header = 0
    overhead = 0

    def start(self) -> None:
        raise NotImplementedError

    def commands(self, buffer: bytearray, count: int) -> None:
        raise NotImplementedError

    def data(self, buffer: bytearray, count: int) -> None:
        raise NotImplementedError

    def switched_on(self) -> None:
        """The panel has just been lit."""

    def came_back(self) -> bool:
        """Whether the panel is there, and has missed something or lost power."""
        return False


class I2CLink(Link):
    header = 1
    overhead = 7

    def __init__(self, chip: Chip, bus: I2C, address: int) -> None:
        self.bus = bus
        self.address = address
        self.watch = Watch(chip, CHECK_US)
        self.status = bytearray(1)
        self.present = False
        self.readable = False

    def start(self) -> None:
        self.bus.start()
        self.watch.restart()
        self._find()

    def commands(self, buffer: bytearray, count: int) -> None:
        buffer[0] = COMMANDS
        self.present = self.present and self.bus.write(self.address, buffer, count + 1)

    def data(self, buffer: bytearray, count: int) -> None:
        buffer[0] = DATA
        self.present = self.present and self.bus.write(self.address, buffer, count + 1)

    def switched_on(self) -> None:
        # Some controllers have no status to read. Of those we can only ask if they are there.
        self.readable = self.present and self._is_on()

    def came_back(self) -> bool:
        if not self.watch.due():
            return False
        if self.present and (self._is_on() if self.readable else self._answers(self.address)):
            return False
        return self._find()

    def _find(self) -> bool:
        if self._answers(self.address):
            self.present = True
        else:
            self.present = self._answers(self.address ^ 1)
            if self.present:
                self.address ^= 1
        return self.present

    def _answers(self, address: int) -> bool:
        # A control byte and no more, since an RP2040's I2C unit cannot send an address alone.
        self.status[0] = COMMANDS
        return self.bus.write(address, self.status, 1)

    def _is_on(self) -> bool:
        read = self.bus.read(self.address, COMMANDS, self.status, 1)
        return read and self.status[0] & STATUS_OFF == 0


class SPILink(Link):
    """Write-only, so a panel that has lost power cannot be noticed."""

    def __init__(self, chip: Chip, bus: SPI, reset: int) -> None:
        self.chip = chip
        self.bus = bus
        self.reset = chip.pin(reset)
        self.overhead = bus.overhead + 3
        self.script = bytearray(6)

    def start(self) -> None:
        self.bus.start()
        self.reset.output(1)
        # Some chips raise the clock to its idle level only with the first byte, and without CS
        # nothing but the reset undoes that extra edge.
        self.script[0] = NOP
        self.bus.commands(self.script, 2)
        self.bus.wait()
        self.reset.write(0)
        self.chip.sleep_us(RESET_US)
        self.reset.write(1)
        self.chip.sleep_us(RESET_US)

    def commands(self, buffer: bytearray, count: int) -> None:
        # Arguments too are sent with D/C low, so each goes as a command of its own.
        for i in range(count):
            self.script[2 * i] = buffer[i]
        self.bus.commands(self.script, 2 * count)
        self.bus.wait()

    def data(self, buffer: bytearray, count: int) -> None:
        self.bus.data(buffer, count)
        self.bus.wait()
