"""A display's SPI bus with DMA. RP2040 datasheet: 2.3.1 (SIO), 2.5 (DMA) and 4.4 (SPI)."""

from typing import Final

from breadcade.chips.base import NO_PIN, SPI
from breadcade.portable import Bytes, address, kernel, mem32

SPI0: Final = 0x4003C000
SPI_SPACING: Final = 0x4000
SSPDR: Final = 0x08
SSPSR: Final = 0x0C
TNF: Final = 1 << 1
BSY: Final = 1 << 4

DMA: Final = 0x50000000
DMA_SPACING: Final = 0x40
READ_ADDR: Final = 0x00
WRITE_ADDR: Final = 0x04
TRANS_COUNT: Final = 0x08
CTRL_TRIG: Final = 0x0C
EN: Final = 1 << 0
INCR_READ: Final = 1 << 4
CHAIN_TO_SHIFT: Final = 11
TREQ_SEL_SHIFT: Final = 15
IRQ_QUIET: Final = 1 << 21
BUSY: Final = 1 << 24
DREQ_SPI0_TX: Final = 16

GPIO_OUT_SET: Final = 0xD0000014
GPIO_OUT_CLR: Final = 0xD0000018


class DmaSPI(SPI):
    """A subclass's `start` enables the bus and its transmit DMA, and sets D/C and CS high.

    Nothing is read, so the receive queue is left to overflow, which does no harm.
    """

    def __init__(self, sck: int, dc: int, cs: int, channel: int) -> None:
        self.bus = sck >> 3 & 1
        self.channel = channel
        self.dc_mask = 1 << dc
        self.cs_mask = 0 if cs == NO_PIN else 1 << cs

    @kernel
    def commands(self, script: Bytes, count: int) -> None:
        spi = SPI0 + self.bus * SPI_SPACING
        dma = DMA + self.channel * DMA_SPACING
        dc = self.dc_mask
        # DMA is done while bytes are still queued, so both must be idle before D/C moves.
        while mem32[dma + CTRL_TRIG] & BUSY or mem32[spi + SSPSR] & BSY:
            pass
        mem32[GPIO_OUT_CLR] = self.cs_mask
        at = 0
        while at < count:
            mem32[GPIO_OUT_CLR] = dc
            mem32[spi + SSPDR] = script[at]
            end = at + 2 + script[at + 1]
            at += 2
            while mem32[spi + SSPSR] & BSY:
                pass
            mem32[GPIO_OUT_SET] = dc
            while at < end:
                if mem32[spi + SSPSR] & TNF:
                    mem32[spi + SSPDR] = script[at]
                    at += 1
            while mem32[spi + SSPSR] & BSY:
                pass

    @kernel
    def data(self, buffer: Bytes, count: int) -> None:
        bus = self.bus
        channel = self.channel
        dma = DMA + channel * DMA_SPACING
        # A channel that chains to itself does not chain.
        control = (DREQ_SPI0_TX + 2 * bus) << TREQ_SEL_SHIFT | channel << CHAIN_TO_SHIFT
        mem32[GPIO_OUT_CLR] = self.cs_mask
        while mem32[dma + CTRL_TRIG] & BUSY:
            pass
        if count:
            mem32[dma + READ_ADDR] = address(buffer)
            mem32[dma + WRITE_ADDR] = SPI0 + SSPDR + bus * SPI_SPACING
            mem32[dma + TRANS_COUNT] = count
            mem32[dma + CTRL_TRIG] = control | (IRQ_QUIET | INCR_READ | EN)

    @kernel
    def wait(self) -> None:
        spi = SPI0 + self.bus * SPI_SPACING
        dma = DMA + self.channel * DMA_SPACING
        while mem32[dma + CTRL_TRIG] & BUSY or mem32[spi + SSPSR] & BSY:
            pass
        mem32[GPIO_OUT_SET] = self.cs_mask
