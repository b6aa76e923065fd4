"""I2C through the `machine` module."""

from typing import Any, Final

import machine  # type: ignore[import-not-found]

from breadcade.chips.base import I2C, NO_REGISTER
from breadcade.chips.micropython.views import STEP, Views, copy
from breadcade.portable import Bytes

BUSES: Final = 4


class MachineI2C(I2C):
    taken: list[int] = []

    def __init__(self, sda: int, scl: int, hertz: int) -> None:
        self.wiring = {"sda": machine.Pin(sda), "scl": machine.Pin(scl), "freq": hertz}
        self.number = -1
        self.views = Views()
        self.parts: list[Any] = [None, None]

    def start(self) -> None:
        self._release()
        for number in range(BUSES) if self.number < 0 else (self.number,):
            if number == self.number or number not in self.taken:
                try:
                    self.bus = machine.I2C(number, **self.wiring)
                except ValueError, TypeError:  # not the bus that has these pins
                    continue
                if self.number < 0:
                    self.taken.append(number)
                self.number = number
                return
        self.bus = machine.SoftI2C(**self.wiring)

    def _release(self) -> None:
        """A part that was cut off mid-byte holds SDA low until it has had up to nine clocks."""
        sda, scl = self.wiring["sda"], self.wiring["scl"]
        sda.init(machine.Pin.IN, machine.Pin.PULL_UP)
        for _ in range(9):
            if not sda():
                scl.init(machine.Pin.OUT, value=0)
                scl.init(machine.Pin.IN, machine.Pin.PULL_UP)

    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        if count == 0:
            # An RP2040's unit cannot send an address alone.
            return self.read(address, NO_REGISTER, self.views.small, 1)
        parts = self.parts
        parts[0] = self.views.head(buffer, count)
        parts[1] = self.views.tail(buffer, count - count % STEP, count % STEP)
        try:
            acknowledged: int = self.bus.writevto(address, parts)
        except OSError:
            return self._give_up()
        return acknowledged == count

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        short = count <= STEP
        view = self.views.tails[count] if short else memoryview(buffer)[:count]
        try:
            if register == NO_REGISTER:
                self.bus.readfrom_into(address, view)
            else:
                self.bus.readfrom_mem_into(address, register, view)
        except OSError:
            return self._give_up()
        if short:
            copy(buffer, self.views.small, 0, count)
        return True

    def _give_up(self) -> bool:
        if not self.wiring["sda"]():
            self.start()
        return False
