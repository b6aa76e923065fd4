"""An RP2040, whose SPI is driven by registers and DMA once MicroPython has set it up."""

import sys

import machine  # type: ignore[import-not-found]
import rp2  # type: ignore[import-not-found]

from breadcade.chips.base import NO_PIN, SPI
from breadcade.chips.micropython.chip import MachineChip, open_spi
from breadcade.chips.rp2040.spi import DmaSPI

# Before 1.22 a channel cannot be claimed, but MicroPython takes its own from 0 upwards.
LAST_CHANNEL = 11


class PicoSPI(DmaSPI):
    overhead = 256

    def __init__(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> None:
        super().__init__(sck, dc, cs, LAST_CHANNEL)
        self.settings = sck, mosi, dc, hertz, mode
        self.lines = dc, cs
        if "bc_kernels" not in sys.modules:  # viper takes far longer to start a region
            self.overhead = 2048

    def start(self) -> None:
        open_spi(*self.settings)
        for number in self.lines:
            if number != NO_PIN:
                machine.Pin(number, machine.Pin.OUT, value=1)
        if hasattr(rp2, "DMA"):
            self.claim = rp2.DMA()
            self.channel = self.claim.channel


class PicoChip(MachineChip):
    # With DMA, small bands keep the wire as busy as large ones.
    band_pixels = 1024

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        return PicoSPI(sck, mosi, dc, cs, hertz, mode)
