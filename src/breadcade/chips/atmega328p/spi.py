"""The SPI unit as a master, on D13 (SCK) and D11 (MOSI)."""

from typing import Final

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.atmega328p.pins import DDR, PORT
from breadcade.chips.bare import BareSPI
from breadcade.chips.base import Pin
from breadcade.portable import Bytes, kernel, mem8

SS: Final = 0x04
MOSI: Final = 0x08
SCK: Final = 0x20


class Spi(BareSPI):
    overhead = 24
    queues = False

    def __init__(self, dc: Pin, cs: Pin | None, hertz: int, mode: int) -> None:
        super().__init__(dc, cs)
        # The clock is divided by 2 << step.
        step = next((n for n in range(6) if r.CPU_HERTZ >> n + 1 <= hertz), 6)
        self.control = r.SPE | r.MSTR | mode << 2 | step >> 1
        self.double_speed = 1 if step in (0, 2, 4) else 0
        self.idle_high = mode >= 2

    def start(self) -> None:
        r.change(r.PINB + PORT, SCK, self.idle_high)
        # As an input, SS going low would turn the unit into a slave.
        r.change(r.PINB + DDR, SS | MOSI | SCK, True)
        mem8[r.SPCR] = self.control
        mem8[r.SPSR] = self.double_speed
        self.select()

    def put(self, byte: int) -> None:
        mem8[r.SPDR] = byte
        while not mem8[r.SPSR] & r.SPIF:
            pass

    @kernel
    def data(self, buffer: Bytes, count: int) -> None:
        for i in range(count):
            self.put(buffer[i])

    def wait(self) -> None:
        """There is no queue: `put` returns when its byte is out."""
