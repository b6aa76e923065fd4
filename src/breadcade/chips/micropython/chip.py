"""What all MicroPython boards share, through the `machine` module. A subclass adds SPI."""

import os
import sys
import time
from typing import Any, Final

import machine  # type: ignore[import-not-found]

from breadcade.chips.base import ADC, I2C, PWM, TICKS_MASK, Chip, Listener, Pin
from breadcade.chips.micropython.i2c import BUSES, MachineI2C
from breadcade.chips.micropython.storage import FileStore

clock: Any = time

ESP32_APB_HZ: Final = 80_000_000


def open_spi(sck: int, mosi: int, spare: int, hertz: int, mode: int) -> Any:
    """Before 1.25 a Pico takes a MISO pin regardless, so set other pins up afterwards."""
    if sys.platform == "esp32":
        # It would round up. And on most pins ESP-IDF refuses more than a third of this clock,
        # which MicroPython does not notice until it crashes.
        hertz = ESP32_APB_HZ // max(3, -(-ESP32_APB_HZ // hertz))
    wiring = {"sck": machine.Pin(sck), "mosi": machine.Pin(mosi)}
    for bus in range(BUSES):
        try:
            return machine.SPI(bus, hertz, polarity=mode >> 1, phase=mode & 1, miso=None, **wiring)
        except ValueError:  # not the bus that has these pins
            pass
    miso = machine.Pin(spare)
    return machine.SoftSPI(hertz, polarity=mode >> 1, phase=mode & 1, miso=miso, **wiring)


class MachinePin(Pin):
    def __init__(self, number: int, listener: Listener | None) -> None:
        self.pin = machine.Pin(number)
        self.listener = listener
        # Straight to C, with no Python in between.
        self.read = self.write = self.pin.value  # type: ignore[method-assign]

    def output(self, level: int) -> None:
        self.pin.init(machine.Pin.OUT, value=level)

    def input(self, pull_up: bool) -> None:
        self.pin.init(machine.Pin.IN, machine.Pin.PULL_UP if pull_up else None)
        if self.listener is not None:
            self._watch(self.listener.edge)
            self.listener = None

    def _watch(self, edge: Any) -> None:
        both = machine.Pin.IRQ_RISING | machine.Pin.IRQ_FALLING
        try:
            # A deferred handler would wait for a kernel to finish, and miss edges.
            self.pin.irq(lambda _: edge(), both, hard=True)
        except TypeError:  # an ESP32 has only the deferred kind
            self.pin.irq(lambda _: edge(), both)


class MachineADC(ADC):
    def __init__(self, number: int) -> None:
        self.number = number

    def start(self) -> None:
        # From a Pin, not a channel's number, which would leave the pull-down on.
        self.adc = machine.ADC(machine.Pin(self.number))
        if hasattr(machine.ADC, "ATTN_11DB"):  # or an ESP32 reads only up to 1 V
            self.adc.atten(machine.ADC.ATTN_11DB)

    def read(self) -> int:
        value: int = self.adc.read_u16()
        return value >> 6


class MachinePWM(PWM):
    def __init__(self, number: int) -> None:
        self.number = number

    def start(self) -> None:
        self.pwm = machine.PWM(machine.Pin(self.number))
        self.pwm.duty_u16(0)

    def tone(self, hertz: int) -> None:
        if hertz:
            self.pwm.freq(hertz)
        self.pwm.duty_u16(0x8000 if hertz else 0)


class MachineChip(Chip):
    def __init__(self) -> None:
        # An older Pico's sleep waits for an alarm, which never comes inside a pin's interrupt.
        if sys.platform != "rp2" or sys.implementation.version >= (1, 24):
            self.sleep_us = clock.sleep_us  # type: ignore[method-assign]
        if clock.ticks_add(0, -1) == TICKS_MASK:
            self.ticks_us = clock.ticks_us  # type: ignore[method-assign]

    def start(self) -> None:
        if sys.platform == "rp2" and sys.implementation.version >= (1, 24):
            # These versions start with the peripherals at 48 MHz, which caps SPI at 24.
            machine.freq(machine.freq(), machine.freq())

    def ticks_us(self) -> int:
        ticks: int = clock.ticks_us()
        return ticks & TICKS_MASK

    def sleep_us(self, micros: int) -> None:
        began = self.ticks_us()
        while (self.ticks_us() - began) & TICKS_MASK <= micros:
            pass

    def entropy(self) -> int:
        return int.from_bytes(os.urandom(3), "big") << 6 ^ self.ticks_us()

    def pin(self, number: int, listener: Listener | None = None) -> Pin:
        return MachinePin(number, listener)

    def i2c(self, sda: int, scl: int, hertz: int) -> I2C:
        return MachineI2C(sda, scl, hertz)

    def adc(self, number: int) -> ADC:
        return MachineADC(number)

    def pwm(self, number: int) -> PWM:
        return MachinePWM(number)

    def create_save_store(self) -> FileStore:
        return FileStore()
