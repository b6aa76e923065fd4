"""The `Chip` that drivers get in the simulator."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from breadcade.chips.base import ADC, I2C, NO_PIN, PWM, SPI, TICKS_MASK, Chip, Listener, Pin
from breadcade.sim.buses import SimI2C, SimSPI
from breadcade.sim.parts.base import I2CPart, SPIPart
from breadcade.sim.save_store import SimSaveStore
from breadcade.sim.wires import Wires


@dataclass(frozen=True)
class Profile:
    """What sets one chip apart from another, as far as drivers and the wire can tell."""

    band_pixels: int = 2048
    bank_size: int | None = None  # of the save log; None where saves are files
    spi_overhead: int = 2048
    spi_source: int = 125_000_000
    spi_divider: Callable[[float], int] = lambda least: 2 * math.ceil(least / 2)
    i2c_pause_us: float = 0  # for which the chip holds SCL while it loads each byte


def _power_of_two(least: float) -> int:
    return max(2, 1 << math.ceil(math.log2(max(least, 1))))


# By chip and runtime. The defaults are those of any other MicroPython board.
PROFILES = {
    ("atmega328p", "firmware"): Profile(128, 512, 24, 16_000_000, _power_of_two, 3),
    ("stm32f103", "firmware"): Profile(1024, 1024, 32, 36_000_000, _power_of_two),
    ("rp2040", "firmware"): Profile(1024, 32768, 64),
    ("rp2040", "micropython"): Profile(1024, spi_overhead=256),
    ("rp2350", "micropython"): Profile(spi_source=150_000_000),
    ("esp32", "micropython"): Profile(
        spi_source=80_000_000, spi_divider=lambda least: max(3, math.ceil(least))
    ),
}


class SimChip(Chip):
    def __init__(self, wires: Wires, profile: Profile) -> None:
        self.wires = wires
        self.clock = wires.clock
        self.profile = profile
        self.band_pixels = profile.band_pixels
        self.store = SimSaveStore(profile.bank_size)
        self.ticks_at_start = 0  # raise it to bring the clock's wrap closer
        # What is wired where: by (SCK, MOSI, D/C, CS), by (SDA, SCL), and by pin.
        self.spi_parts: dict[tuple[int, ...], SPIPart] = {}
        self.i2c_parts: dict[tuple[int, ...], list[I2CPart]] = {}
        self.tone_parts: dict[int, Callable[[int, float], None]] = {}
        self._interrupts: list[Listener] = []

    def start(self) -> None:
        pass

    def ticks_us(self) -> int:
        return (int(self.clock.now) + self.ticks_at_start) & TICKS_MASK

    def sleep_us(self, micros: int) -> None:
        self.clock.advance(micros)

    def entropy(self) -> int:
        return secrets.randbits(30)

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        return SimPin(self, number, listener)

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        source = self.profile.spi_source
        actual = source / self.profile.spi_divider(source / hertz)
        bus = SimSPI(self.clock, self.spi_parts[sck, mosi, dc, cs], actual, mode, cs != NO_PIN)
        bus.overhead = self.profile.spi_overhead
        return bus

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        return SimI2C(
            self.clock, self.i2c_parts.setdefault((sda, scl), []), hertz, self.profile.i2c_pause_us
        )

    def adc(self, number: int) -> ADC:
        return SimADC(self.wires, number)

    def pwm(self, number: int) -> PWM:
        return SimPWM(self, number)

    def create_save_store(self) -> SimSaveStore:
        return self.store

    def interrupt(self, listener: Listener) -> None:
        """Run a listener now, or after the one that is running: interrupts do not nest."""
        waiting = self._interrupts
        if listener not in waiting[1:]:
            waiting.append(listener)
            if len(waiting) == 1:
                while waiting:
                    waiting[0].edge()
                    del waiting[0]


class SimPin(Pin):
    def __init__(self, chip: SimChip, number: int, listener: Listener | None) -> None:
        self.chip = chip
        self.wires = chip.wires
        self.number = number
        self.listener = listener

    def output(self, level: int) -> None:
        self.wires.output(self.number, level)

    def input(self, pull_up: bool) -> None:
        self.wires.input(self.number, pull_up)
        listener, self.listener = self.listener, None
        if listener:
            self.wires.watch(self.number, lambda _: self.chip.interrupt(listener))

    def write(self, level: int) -> None:
        if self.wires.is_output(self.number):
            self.wires.output(self.number, level)
        else:
            self.wires.fault(f"pin {self.number} was written while it was an input")

    def read(self) -> int:
        level = self.wires.level(self.number)
        if level is None:
            self.wires.fault(f"pin {self.number} was read while it was floating")
        return level or 0


class SimADC(ADC):
    def __init__(self, wires: Wires, number: int) -> None:
        self.wires = wires
        self.number = number
        self.started = False

    def start(self) -> None:
        self.started = True

    def read(self) -> int:
        if not self.started:
            raise RuntimeError("the ADC was used before start()")
        return max(0, min(1023, int(1024 * self.wires.voltages[self.number])))


class SimPWM(PWM):
    def __init__(self, chip: SimChip, number: int) -> None:
        self.chip = chip
        self.number = number
        self.started = False

    def start(self) -> None:
        self.started = True

    def tone(self, hertz: int) -> None:
        if hertz and not self.started:
            raise RuntimeError("PWM was used before start()")
        self.chip.tone_parts[self.number](hertz, self.chip.clock.now)
