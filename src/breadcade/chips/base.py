"""What drivers need from a chip. Each chip, and the simulator, implements these classes.

Constructors and the factories of `Chip` run in set-up and touch no hardware; a driver calls
`start` (or `output`, `input`) from its own `start`. Pins are the chip's numbers.
"""

from typing import TYPE_CHECKING

from breadcade.portable import Bytes

if TYPE_CHECKING:
    from breadcade.engine.saves import SaveStore

NO_PIN = -1
NO_REGISTER = -1

# The clock wraps early enough to stay a MicroPython small integer.
TICKS_MASK = 0x3FFFFFFF
TICKS_HALF = 0x20000000


def elapsed(since: int, now: int) -> int:
    """Microseconds from one `ticks_us` to another; negative if `since` is still to come."""
    gap = (now - since) & TICKS_MASK
    return gap if gap < TICKS_HALF else gap - TICKS_MASK - 1


def later(ticks: int, micros: int) -> int:
    """The clock's reading this long after `ticks`. No sum leaves the small integers."""
    return (ticks - TICKS_MASK - 1 + micros) & TICKS_MASK


class Listener:
    def edge(self) -> None:
        """A watched pin changed. Runs in an interrupt, perhaps also when nothing did."""
        raise NotImplementedError


class Pin:
    def output(self, level: int) -> None:
        """Become an output at this level."""
        raise NotImplementedError

    def input(self, pull_up: bool) -> None:
        """Become an input, and start the interrupt if the pin has a listener."""
        raise NotImplementedError

    def write(self, level: int) -> None:
        raise NotImplementedError

    def read(self) -> int:
        raise NotImplementedError


class SPI:
    """A display's write-only bus, with its D/C and CS lines.

    They are one object because a window command toggles D/C six times, and on MicroPython a
    call for each would cost more than the pixels of a sprite.
    """

    # How many bytes could be sent in the time it takes to start one more region.
    overhead = 16
    # False if `data` is done with its buffer when it returns.
    queues = True

    def start(self) -> None:
        raise NotImplementedError

    def commands(self, script: Bytes, count: int) -> None:
        """Wait for the bus, then send `count` bytes' worth of: command, n, n arguments, ...

        D/C is low for each command and high otherwise.
        """
        raise NotImplementedError

    def data(self, buffer: Bytes, count: int) -> None:
        """Wait for the bus, then begin to send; `buffer` is in use until the next call."""
        raise NotImplementedError

    def wait(self) -> None:
        """Return when the last bit is out."""
        raise NotImplementedError


class I2C:
    """Transfers never hang or raise: they return False. Several parts may share one bus."""

    def start(self) -> None:
        raise NotImplementedError

    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        """One transfer. With a count of 0 it only asks whether the part is there."""
        raise NotImplementedError

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        """Write the register's number, unless it is NO_REGISTER, then read."""
        raise NotImplementedError


class ADC:
    def start(self) -> None:
        raise NotImplementedError

    def read(self) -> int:
        """0 to 1023 on every chip."""
        raise NotImplementedError


class PWM:
    def start(self) -> None:
        raise NotImplementedError

    def tone(self, hertz: int) -> None:
        """A square wave of 31 to 8,000 Hz; 0 holds the pin low."""
        raise NotImplementedError


class Storage:
    """Two banks that behave like flash: erased to 0xFF, then each byte written at most once.

    Offsets and counts are even, and `bank_size` is a power of two, up to 32,768.
    """

    bank_size = 0
    has_fast_writes = False  # whether a save nearly always fits in a frame

    def read(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        raise NotImplementedError

    def write(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        raise NotImplementedError

    def erase(self, bank: int, count: int) -> None:
        """Erase at least the first `count` bytes of `bank`."""
        raise NotImplementedError

    def erase_in_background(self, bank: int) -> None:
        """Called between frames while `bank` is unused, so that `erase` can have less to do."""


class Chip:
    # Pixels composed at a time, at least 128; drivers size their own buffers from it.
    band_pixels = 2048

    def start(self) -> None:
        """Bring up clocks, the timer and the serial port."""
        raise NotImplementedError

    def ticks_us(self) -> int:
        """Microseconds, masked with TICKS_MASK."""
        raise NotImplementedError

    def sleep_us(self, micros: int) -> None:
        raise NotImplementedError

    def entropy(self) -> int:
        """Up to 30 bits that differ from one power-on to the next."""
        raise NotImplementedError

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        raise NotImplementedError

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        """The bus that has these pins, no faster than `hertz`. `cs` may be NO_PIN."""
        raise NotImplementedError

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        raise NotImplementedError

    def adc(self, number: int) -> ADC:
        raise NotImplementedError

    def pwm(self, number: int) -> PWM:
        raise NotImplementedError

    def create_save_store(self) -> SaveStore:
        raise NotImplementedError
