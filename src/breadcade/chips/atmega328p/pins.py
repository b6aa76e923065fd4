"""Digital and analogue pins: datasheet chapters "I/O-Ports" and "Analog-to-Digital Converter"."""

from typing import Final

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.base import ADC, Pin
from breadcade.portable import mem8, mem16

DDR: Final = 1
PORT: Final = 2

# 500 kHz: a reading takes 26 µs, and loses less than a joystick's own noise.
DIVIDE_BY_32: Final = 5


class PortPin(Pin):
    def __init__(self, number: int, watched: bool) -> None:
        # Ports B, C and D are groups 0, 1 and 2 of the pin-change interrupts.
        self.group, bit = (2, number) if number < 8 else divmod(number - 8, 6)
        self.port = (r.PINB, r.PINC, r.PIND)[self.group]
        self.mask = 1 << bit
        self.watched = watched

    def output(self, level: int) -> None:
        self.write(level)
        r.change(self.port + DDR, self.mask, True)

    def input(self, pull_up: bool) -> None:
        r.change(self.port + DDR, self.mask, False)
        r.change(self.port + PORT, self.mask, pull_up)
        if self.watched:
            r.change(r.PCMSK0 + self.group, self.mask, True)
            # A group with nothing in its mask never interrupts.
            mem8[r.PCICR] = 7

    def write(self, level: int) -> None:
        r.change(self.port + PORT, self.mask, level != 0)

    def read(self) -> int:
        return 1 if mem8[self.port] & self.mask else 0

    def toggle(self) -> None:
        mem8[self.port] = self.mask


def convert(channel: int) -> int:
    """Measure against the supply."""
    mem8[r.ADMUX] = r.REFS0 | channel
    mem8[r.ADCSRA] = r.ADEN | r.ADSC | DIVIDE_BY_32
    while mem8[r.ADCSRA] & r.ADSC:
        pass
    return mem16[r.ADCW] & 0x3FF


class Analogue(ADC):
    def __init__(self, channel: int) -> None:
        self.channel = channel
        self.mask = 1 << channel

    def start(self) -> None:
        mem8[r.DIDR0] = mem8[r.DIDR0] | self.mask
        # The first reading after the reference is connected may be wrong.
        convert(self.channel)

    def read(self) -> int:
        return convert(self.channel)
