"""The bare RP2040: a Pico with no MicroPython."""

from typing import Final

from breadcade.chips.bare import BareChip
from breadcade.chips.base import ADC, I2C, NO_PIN, PWM, SPI, Listener, Pin, Storage
from breadcade.chips.rp2040 import gpio, system
from breadcade.chips.rp2040.analogue import Converter, Slice
from breadcade.chips.rp2040.flash import Sectors
from breadcade.chips.rp2040.i2c import Master
from breadcade.chips.rp2040.spi import SPI0, SPI_SPACING, DmaSPI
from breadcade.portable import mem32

UARTDR: Final = 0x40034000
UARTFR: Final = 0x40034018
UARTIBRD: Final = 0x40034024
UARTFBRD: Final = 0x40034028
UARTLCR_H: Final = 0x4003402C
UARTCR: Final = 0x40034030
TX_FULL: Final = 1 << 5
BAUD_DIVISOR: Final = (8 * system.SYSTEM_HZ // 115200 + 1) // 2  # in 64ths

SSPCR1: Final = 0x04
SSPCPSR: Final = 0x10
SSPDMACR: Final = 0x24

ROSC_RANDOMBIT: Final = 0x4006001C


class Bus(DmaSPI):
    overhead = 64

    def __init__(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> None:
        super().__init__(sck, dc, cs, 0)
        self.lines = (sck, mosi)
        self.controls = [gpio.GpioPin(pin) for pin in (dc, cs) if pin != NO_PIN]
        # The clock is the system's over prescale * rate, where prescale is even.
        divisor = -(-system.SYSTEM_HZ // hertz)
        self.prescale = 2 * -(-divisor // 512)
        rate = -(-divisor // self.prescale)
        self.format = (rate - 1) << 8 | (mode & 1) << 7 | (mode & 2) << 5 | 7

    def start(self) -> None:
        base = SPI0 + self.bus * SPI_SPACING
        mem32[base] = self.format
        mem32[base + SSPCPSR] = self.prescale
        mem32[base + SSPDMACR] = 2  # TXDMAE
        mem32[base + SSPCR1] = 2  # SSE
        for pin in self.controls:
            pin.output(1)
        for number in self.lines:
            gpio.connect(number, gpio.FUNCTION_SPI, gpio.PAD_PLAIN)


class RP2040(BareChip):
    # Small bands start the wire sooner, and it is the wire that sets the pace.
    band_pixels = 1024

    def __init__(self) -> None:
        super().__init__()
        self.watches: list[gpio.Watch] = []
        # UART0 can send on any of these; `print` takes the first that no part uses.
        self.serial_pins = [0, 12, 16, 28]

    def start(self) -> None:
        system.start_clocks()
        mem32[UARTIBRD] = BAUD_DIVISOR >> 6
        mem32[UARTFBRD] = BAUD_DIVISOR & 0x3F
        mem32[UARTLCR_H] = 0x70  # 8 bits, with the queue
        mem32[UARTCR] = 0x101  # on, to send only
        if len(self.serial_pins):
            gpio.connect(self.serial_pins[0], gpio.FUNCTION_UART, gpio.PAD_PLAIN)

    def write_byte(self, byte: int) -> None:
        while mem32[UARTFR] & TX_FULL:
            pass
        mem32[UARTDR] = byte

    def on_pin_change(self) -> None:
        for watch in self.watches:
            watch.serve()

    def ticks_us(self) -> int:
        return system.ticks_us()

    def sleep_us(self, micros: int) -> None:
        system.sleep_us(micros)

    def entropy(self) -> int:
        bits = 0
        for _ in range(30):
            system.sleep_us(10)  # the ring oscillator needs time to drift
            bits = (bits << 1 | mem32[ROSC_RANDOMBIT] & 1) & 0x3FFFFFFF
        return bits

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        self._claim(number)
        pin = gpio.GpioPin(number, listener is not None)
        if listener is not None:
            self.watches.append(gpio.Watch(pin, listener))
            self.interrupts[gpio.IO_IRQ_BANK0] = self.on_pin_change
        return pin

    def spi(self, sck: int, mosi: int, dc: int, cs: int, hertz: int, mode: int) -> SPI:
        self._claim(sck, mosi, dc, cs)
        return Bus(sck, mosi, dc, cs, hertz, mode)

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        self._claim(sda, scl)
        return Master(sda, scl, hertz)

    def adc(self, number: int) -> ADC:
        self._claim(number)
        return Converter(number)

    def pwm(self, number: int) -> PWM:
        self._claim(number)
        return Slice(number)

    def storage(self) -> Storage:
        return Sectors()

    def _claim(self, *numbers: int) -> None:
        self.serial_pins = [pin for pin in self.serial_pins if pin not in numbers]
