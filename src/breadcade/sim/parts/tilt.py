"""Accelerometers on I2C: the MPU-6050 (register map, revision 4) and the ADXL345."""

import math
from collections.abc import Container

from breadcade.sim.parts.base import Data, I2CPart, Leaning


class Accelerometer(I2CPart, Leaning):
    """A file of registers with a pointer that counts up."""

    defaults: dict[int, int] = {}
    read_only: Container[int] = ()
    outputs: range = range(0)  # where the three axes are
    settle_us = 0  # from waking to the first sample

    def __init__(
        self,
        address: int,
        invert_x: bool = False,
        invert_y: bool = False,
        swap: bool = False,
        degrees: int = 20,
    ) -> None:
        super().__init__()
        self.address = address
        self.signs = -1 if invert_x else 1, -1 if invert_y else 1
        self.swap = swap
        self.degrees = degrees
        self.g = (0.0, 0.0, 1.0)
        self.error = (0.03, -0.04, 0.05)  # at rest, in g
        self.power_on(0)

    def power_on(self, now: float) -> None:
        self.registers = bytearray(128)
        for register, value in self.defaults.items():
            self.registers[register] = value
        self.pointer = 0
        self.woken_at = now

    def move(self, x: float, y: float) -> None:
        """At rest it measures the way up, so the axis that is tipped down reads negative."""
        across = -math.sin(math.radians(1.1 * x * self.degrees)) * self.signs[0]
        along = math.sin(math.radians(1.1 * y * self.degrees)) * self.signs[1]
        up = math.sqrt(max(0, 1 - across**2 - along**2))
        self.g = (along, across, up) if self.swap else (across, along, up)

    def write(self, data: Data, now: float, hertz: float) -> None:
        if hertz > 400_000:
            self.fault(f"I2C at {hertz:,.0f} Hz; the limit is 400,000")
        if data:
            self.pointer = data[0] & 0x7F
        for value in data[1:]:
            was_awake = self.awake()
            if self.pointer in self.read_only:
                self.fault(f"register 0x{self.pointer:02X} is read-only")
            else:
                self.store(self.pointer, value, now)
            if not was_awake:
                self.woken_at = now
            self.pointer = (self.pointer + 1) & 0x7F

    def read(self, count: int, now: float) -> bytes:
        wanted = [(self.pointer + at) & 0x7F for at in range(count)]
        self.pointer = (self.pointer + count) & 0x7F
        if self.awake() and now - self.woken_at >= self.settle_us:
            counts = b"".join(self.encode(g + error) for g, error in zip(self.g, self.error))
            self.registers[self.outputs.start : self.outputs.stop] = counts
        elif any(register in self.outputs for register in wanted):
            self.warn("read while asleep or still waking, when it has no fresh sample")
        return bytes(self.registers[register] for register in wanted)

    def store(self, register: int, value: int, now: float) -> None:
        self.registers[register] = value

    def awake(self) -> bool:
        raise NotImplementedError

    def encode(self, g: float) -> bytes:
        raise NotImplementedError


def _clamp(value: float, bits: int) -> int:
    limit = 1 << bits - 1
    return max(-limit, min(limit - 1, round(value)))


class MPU6050(Accelerometer):
    label = "MPU6050"
    defaults = {0x6B: 0x40, 0x75: 0x68}  # give 0x75 another value to make it a substitute
    read_only = range(0x3A, 0x61)
    outputs = range(0x3B, 0x41)
    settle_us = 30_000

    def store(self, register: int, value: int, now: float) -> None:
        if register == 0x6B and value & 0x80:
            self.power_on(now)
        elif register not in (0x68, 0x75):  # the signal path resets clear themselves
            self.registers[register] = value

    def awake(self) -> bool:
        return not self.registers[0x6B] & 0x40

    def encode(self, g: float) -> bytes:
        per_g = 16384 >> (self.registers[0x1C] >> 3 & 3)
        return _clamp(g * per_g, 16).to_bytes(2, "big", signed=True)


class ADXL345(Accelerometer):
    label = "ADXL345"
    defaults = {0x00: 0xE5, 0x2C: 0x0A, 0x30: 0x02}
    outputs = range(0x32, 0x38)
    read_only = (0x00, 0x2B, 0x30, *outputs)
    settle_us = 11_100

    def awake(self) -> bool:
        return bool(self.registers[0x2D] & 0x08)

    def encode(self, g: float) -> bytes:
        form = self.registers[0x31]
        span = form & 3
        per_g, bits = (256, 10 + span) if form & 0x08 else (256 >> span, 10)
        counts = _clamp(g * per_g, bits) << (16 - bits if form & 0x04 else 0)
        return counts.to_bytes(2, "little", signed=True)
