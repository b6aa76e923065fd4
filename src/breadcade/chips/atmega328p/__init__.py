"""The ATmega328P at 16 MHz, as on an Arduino Uno. Pins 0 to 13 are D0 to D13, and A0 is 14."""

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.atmega328p.eeprom import Eeprom
from breadcade.chips.atmega328p.i2c import Twi
from breadcade.chips.atmega328p.pins import Analogue, PortPin, convert
from breadcade.chips.atmega328p.spi import Spi
from breadcade.chips.atmega328p.timer import Clock, Tone
from breadcade.chips.bare import BareChip, Watchers, stir
from breadcade.chips.base import ADC, I2C, NO_PIN, PWM, SPI, Listener, Pin, Storage
from breadcade.portable import mem8, mem16

FIRST_ANALOGUE = 14


class ATmega328P(BareChip):
    band_pixels = 128

    def __init__(self) -> None:
        super().__init__()
        self.clock = Clock()
        self.interrupts[r.TIMER1_OVF_vect_num] = self.clock.overflow
        self.interrupts[r.TIMER1_COMPB_vect_num] = self.clock.alarm

    def start(self) -> None:
        # 117,647 baud is the nearest to 115,200, and what the Uno's USB bridge really uses.
        mem8[r.UCSR0A] = r.U2X0
        mem16[r.UBRR0] = 16
        mem8[r.UCSR0C] = r.UCSZ01 | r.UCSZ00
        mem8[r.UCSR0B] = r.TXEN0
        self.clock.start()
        r.unlock(r.SREG_I)

    def write_byte(self, byte: int) -> None:
        while not mem8[r.UCSR0A] & r.UDRE0:
            pass
        mem8[r.UDR0] = byte

    def ticks_us(self) -> int:
        return self.clock.now()

    def sleep_us(self, micros: int) -> None:
        self.clock.sleep(micros)

    def entropy(self) -> int:
        """What unused RAM woke up holding, and the noise on the analogue pins."""
        total = 0
        for at in range(r.RAMSTART, r.RAMEND + 1):
            total = stir(total, mem8[at] if at & 7 else convert(at >> 3 & 7))
        return total

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        pin = PortPin(number, listener is not None)
        if listener is not None:
            self.watch(r.PCINT0_vect_num + pin.group, listener, Watchers())
        return pin

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        return Spi(self.pin(dc), None if cs == NO_PIN else self.pin(cs), hertz, mode)

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        return Twi(hertz)

    def adc(self, number: int) -> ADC:
        return Analogue(number - FIRST_ANALOGUE)

    def pwm(self, number: int) -> PWM:
        tone = Tone(PortPin(number, False))
        self.interrupts[r.TIMER1_COMPA_vect_num] = tone.flip
        return tone

    def storage(self) -> Storage:
        return Eeprom()
