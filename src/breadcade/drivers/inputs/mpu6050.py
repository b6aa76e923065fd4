"""InvenSense MPU-6050 (register map, revision 4), and the relatives sold under its name."""

from breadcade.drivers.inputs.tilt import Tilt

CONFIG = 0x1A
ACCEL_CONFIG = 0x1C
ACCEL_XOUT_H = 0x3B
PWR_MGMT_1 = 0x6B
WHO_AM_I = 0x75

GYRO_CLOCK = 0x01
LOW_PASS_44_HZ = 0x03
RANGE_2_G = 0x00


class MPU6050(Tilt):
    address_bits = 0x68 ^ 0x69
    identity_register = WHO_AM_I

    def wake(self) -> bool:
        # The real part says 0x68. Substitutes say 0x70, 0x72, 0x98 and more, and work the same.
        return (
            0 < self.get(WHO_AM_I) < 0xFF
            and self.set(PWR_MGMT_1, GYRO_CLOCK)
            and self.set(CONFIG, LOW_PASS_44_HZ)
            and self.set(ACCEL_CONFIG, RANGE_2_G)
        )

    def is_known_identity(self, identity: int) -> bool:
        return identity in (0x68, 0x19, 0x70, 0x71, 0x72, 0x73, 0x98)

    def is_awake(self) -> bool:
        # Some substitutes power up awake, but none with the filter on.
        return self.get(CONFIG) == LOW_PASS_44_HZ

    def sample(self) -> bool:
        return self.bus.read(self.address, ACCEL_XOUT_H, self.buffer, 4)

    def reading(self, at: int) -> int:
        return ((self.buffer[at] ^ 0x80) - 0x80) * 4 + (self.buffer[at + 1] >> 6)
