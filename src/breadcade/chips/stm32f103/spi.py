"""SPI1 or SPI2 as a master that only sends, with DMA: RM0008 sections 25 and 13."""

from typing import Final

from breadcade.chips.bare import BareSPI
from breadcade.chips.base import Pin
from breadcade.chips.stm32f103 import registers as r
from breadcade.chips.stm32f103.pins import ALTERNATE_FAST, PortPin
from breadcade.portable import Bytes, address, mem32

FASTEST: Final = 18_000_000
PB3: Final = 19
PB13: Final = 29


class Spi(BareSPI):
    overhead = 32

    def __init__(self, sck: int, mosi: int, dc: Pin, cs: Pin | None, hertz: int, mode: int) -> None:
        super().__init__(dc, cs)
        self.sck = PortPin(sck)
        self.mosi = PortPin(mosi)
        self.remap = r.AFIO_MAPR_SPI1_REMAP if sck == PB3 else 0
        if sck == PB13:
            self.unit, bus_hertz, channel = r.SPI2, 36_000_000, 5
            self.gate, self.enable = r.RCC + r.RCC_APB1ENR, r.RCC_APB1ENR_SPI2EN
        else:
            self.unit, bus_hertz, channel = r.SPI1, 72_000_000, 3
            self.gate, self.enable = r.RCC + r.RCC_APB2ENR, r.RCC_APB2ENR_SPI1EN
        self.dma = r.DMA1 + (channel - 1) * r.DMA_STRIDE
        # The clock is divided by 2 << step.
        step = next((n for n in range(7) if bus_hertz >> n + 1 <= min(hertz, FASTEST)), 7)
        self.control = r.SPI_CR1_SSM | r.SPI_CR1_SSI | r.SPI_CR1_MSTR | step << 3 | mode

    def start(self) -> None:
        r.switch_on(self.gate, self.enable)
        r.switch_on(r.RCC + r.RCC_AHBENR, r.RCC_AHBENR_DMA1EN)
        r.remap(self.remap)
        mem32[self.unit + r.SPI_CR1] = self.control
        mem32[self.unit + r.SPI_CR2] = r.SPI_CR2_TXDMAEN
        mem32[self.unit + r.SPI_CR1] = self.control | r.SPI_CR1_SPE
        mem32[self.dma + r.DMA_CPAR1] = self.unit + r.SPI_DR
        self.sck.configure(ALTERNATE_FAST)
        self.mosi.configure(ALTERNATE_FAST)
        self.select()

    def put(self, byte: int) -> None:
        while not mem32[self.unit + r.SPI_SR] & r.SPI_SR_TXE:
            pass
        mem32[self.unit + r.SPI_DR] = byte

    def data(self, buffer: Bytes, count: int) -> None:
        self._drain()
        mem32[self.dma + r.DMA_CCR1] = 0
        mem32[self.dma + r.DMA_CMAR1] = address(buffer)
        mem32[self.dma + r.DMA_CNDTR1] = count
        r.barrier()
        mem32[self.dma + r.DMA_CCR1] = r.DMA_CCR1_MINC | r.DMA_CCR1_DIR | r.DMA_CCR1_EN

    def wait(self) -> None:
        self._drain()
        # BSY rises a moment after a byte is written, so it means nothing until TXE is back.
        while not mem32[self.unit + r.SPI_SR] & r.SPI_SR_TXE:
            pass
        while mem32[self.unit + r.SPI_SR] & r.SPI_SR_BSY:
            pass

    def _drain(self) -> None:
        while mem32[self.dma + r.DMA_CNDTR1]:
            pass
        r.barrier()
