"""Any MicroPython board, with SPI through `machine.SPI`."""

import machine  # type: ignore[import-not-found]

from breadcade.chips.base import NO_PIN, SPI
from breadcade.chips.micropython.chip import MachineChip, open_spi
from breadcade.chips.micropython.views import STEP, Views
from breadcade.portable import Bytes


class PlainSPI(SPI):
    overhead = 2048

    def __init__(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> None:
        self.settings = sck, mosi, dc, hertz, mode
        self.dc = machine.Pin(dc)
        self.cs = None if cs == NO_PIN else machine.Pin(cs)
        self.views = Views()

    def start(self) -> None:
        self.bus = open_spi(*self.settings)
        self.dc.init(machine.Pin.OUT, value=1)
        if self.cs:
            self.cs.init(machine.Pin.OUT, value=1)

    def commands(self, script: Bytes, count: int) -> None:
        if self.cs:
            self.cs(0)
        at = 0
        while at < count:
            self.dc(0)
            self.bus.write(self.views.tail(script, at, 1))
            self.dc(1)
            arguments = script[at + 1]
            at += 2
            while arguments:
                some = min(arguments, STEP)
                self.bus.write(self.views.tail(script, at, some))
                at += some
                arguments -= some

    def data(self, buffer: Bytes, count: int) -> None:
        if self.cs:
            self.cs(0)
        if count >= STEP:
            self.bus.write(self.views.head(buffer, count))
        if count % STEP:
            self.bus.write(self.views.tail(buffer, count - count % STEP, count % STEP))

    def wait(self) -> None:
        if self.cs:
            self.cs(1)


class PlainChip(MachineChip):
    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        return PlainSPI(sck, mosi, dc, cs, hertz, mode)
