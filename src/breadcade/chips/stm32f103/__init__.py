"""The STM32F103C8 at 72 MHz, as on a Blue Pill. PA0 is pin 0, PB0 is 16 and PC13 is 45."""

from breadcade.chips.bare import BareChip, stir
from breadcade.chips.base import ADC, I2C, NO_PIN, PWM, SPI, Listener, Pin, Storage
from breadcade.chips.stm32f103 import registers as r
from breadcade.chips.stm32f103.analogue import TEMPERATURE, Analogue, convert, start_converter
from breadcade.chips.stm32f103.clock import Clock
from breadcade.chips.stm32f103.flash import Flash
from breadcade.chips.stm32f103.i2c import I2c
from breadcade.chips.stm32f103.pins import ALTERNATE, Lines, PortPin
from breadcade.chips.stm32f103.spi import Spi
from breadcade.chips.stm32f103.tone import CHANNELS, InterruptTone, TimerTone
from breadcade.portable import mem16, mem32

BAUD = 115200
PA9 = 9


class STM32F103(BareChip):
    band_pixels = 1024

    def __init__(self) -> None:
        super().__init__()
        self.clock = Clock()
        self.transmit = PortPin(PA9)
        self.interrupts[r.TIM2_IRQ] = self.clock.interrupt

    def start(self) -> None:
        self.clock.start()
        ports = r.RCC_APB2ENR_IOPAEN | r.RCC_APB2ENR_IOPBEN | r.RCC_APB2ENR_IOPCEN
        r.switch_on(r.RCC + r.RCC_APB2ENR, ports | r.RCC_APB2ENR_AFIOEN | r.RCC_APB2ENR_USART1EN)
        r.remap(0)
        mem32[r.USART1 + r.USART_BRR] = (self.clock.megahertz * 1_000_000 + BAUD // 2) // BAUD
        mem32[r.USART1 + r.USART_CR1] = r.USART_CR1_UE | r.USART_CR1_TE
        self.transmit.configure(ALTERNATE)

    def write_byte(self, byte: int) -> None:
        while not mem32[r.USART1 + r.USART_SR] & r.USART_SR_TXE:
            pass
        mem32[r.USART1 + r.USART_DR] = byte

    def ticks_us(self) -> int:
        return self.clock.now()

    def sleep_us(self, micros: int) -> None:
        self.clock.sleep(micros)

    def entropy(self) -> int:
        """What unused RAM woke up holding, and the noise of hasty temperature readings."""
        start_converter(self.clock)
        total = 0
        for at in range(r.SRAM + r.SRAM_SIZE - 4096, r.SRAM + r.SRAM_SIZE, 2):
            total = stir(total, mem16[at] if at & 31 else convert(TEMPERATURE))
        return total

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        pin = PortPin(number, listener is not None)
        if listener is not None:
            self.watch(pin.interrupt, listener, Lines(pin.interrupt))
        return pin

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        return Spi(sck, mosi, self.pin(dc), None if cs == NO_PIN else self.pin(cs), hertz, mode)

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        return I2c(self.clock, sda, scl, hertz)

    def adc(self, number: int) -> ADC:
        return Analogue(self.clock, number)

    def pwm(self, number: int) -> PWM:
        if number in CHANNELS:
            return TimerTone(self.clock, number)
        tone = InterruptTone(self.clock, number)
        self.interrupts[r.TIM3_IRQ] = tone.flip
        return tone

    def storage(self) -> Storage:
        return Flash()
