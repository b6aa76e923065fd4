"""Analog Devices ADXL345, on I2C: its CS pin must be high."""

from breadcade.drivers.inputs.tilt import Tilt

DEVID = 0x00
BW_RATE = 0x2C
POWER_CTL = 0x2D
DATA_FORMAT = 0x31
DATAX0 = 0x32

IDENTITY = 0xE5
RATE_100_HZ = 0x0A
MEASURE = 0x08
RANGE_2_G = 0x00


class ADXL345(Tilt):
    address_bits = 0x53 ^ 0x1D
    identity_register = DEVID

    def wake(self) -> bool:
        return (
            self.get(DEVID) == IDENTITY
            and self.set(BW_RATE, RATE_100_HZ)
            and self.set(DATA_FORMAT, RANGE_2_G)
            and self.set(POWER_CTL, MEASURE)
        )

    def is_known_identity(self, identity: int) -> bool:
        return identity == IDENTITY

    def is_awake(self) -> bool:
        return self.get(POWER_CTL) == MEASURE

    def sample(self) -> bool:
        return self.bus.read(self.address, DATAX0, self.buffer, 4)

    def reading(self, at: int) -> int:
        return ((self.buffer[at + 1] ^ 0x80) - 0x80) * 256 + self.buffer[at]
