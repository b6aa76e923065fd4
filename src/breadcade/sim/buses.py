"""SPI and I2C for the simulated chip. They deliver bytes to models and take the wire's time."""

from breadcade.chips.base import I2C, NO_REGISTER, SPI
from breadcade.portable import Bytes
from breadcade.sim.clock import Clock
from breadcade.sim.parts.base import I2CPart, Part, SPIPart

I2C_TIME_OUT_US = 2_000


class SimSPI(SPI):
    def __init__(self, clock: Clock, part: SPIPart, hertz: float, mode: int, has_cs: bool) -> None:
        self.clock = clock
        self.part = part
        self.hertz = hertz
        self.mode = mode
        self.has_cs = has_cs
        self.started = False
        self.sending: memoryview | None = None

    def start(self) -> None:
        self.started = True
        self.part.clocked(self.hertz, self.mode, self.has_cs)

    def commands(self, script: Bytes, count: int) -> None:
        self.wait()
        at = 0
        while at < count:
            end = at + 2 + script[at + 1]
            self._deliver(0, script[at : at + 1])
            if end > at + 2:
                self._deliver(1, script[at + 2 : end])
            at = end

    def data(self, buffer: Bytes, count: int) -> None:
        self.wait()
        # Read as late as DMA might, so that a driver that reuses the buffer too soon shows it.
        self.sending = memoryview(buffer)[:count]

    def wait(self) -> None:
        if self.sending is not None:
            sending, self.sending = self.sending, None
            self._deliver(1, sending)

    def _deliver(self, dc: int, data: Bytes | memoryview) -> None:
        if not self.started:
            raise RuntimeError("SPI was used before start()")
        if self.part.connected:
            self.part.receive(dc, data, self.clock.now)
        _spend(self.clock, self.part, len(data), len(data) * 8e6 / self.hertz)


class SimI2C(I2C):
    def __init__(self, clock: Clock, parts: list[I2CPart], hertz: int, pause_us: float) -> None:
        self.clock = clock
        self.parts = parts
        self.hertz = hertz
        self.pause_us = pause_us
        self.started = False

    def start(self) -> None:
        self.started = True

    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        part = self._call(address)
        if part:
            part.write(bytes(buffer[:count]), self.clock.now, self.hertz)
            self._transfer(part, 1 + count)
        return part is not None

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        if register != NO_REGISTER and not self.write(address, bytes([register]), 1):
            return False
        part = self._call(address)
        if part:
            buffer[:count] = part.read(count, self.clock.now)
            self._transfer(part, 1 + count)
        return part is not None

    def _call(self, address: int) -> I2CPart | None:
        """The part that acknowledges this address."""
        if not self.started:
            raise RuntimeError("I2C was used before start()")
        if any(part.holds_sda for part in self.parts):
            self.clock.advance(I2C_TIME_OUT_US)
            return None
        for part in self.parts:
            if part.address == address and part.connected:
                return part
        self.clock.advance(self._micros(1))
        return None

    def _transfer(self, part: Part, count: int) -> None:
        _spend(self.clock, part, count, self._micros(count))

    def _micros(self, count: int) -> float:
        # Nine clocks a byte, and about one each for START and STOP.
        return (9 * count + 2) * 1e6 / self.hertz + count * self.pause_us


def _spend(clock: Clock, part: Part, count: int, micros: float) -> None:
    part.bus_bytes += count
    part.bus_us += micros
    clock.advance(micros)
