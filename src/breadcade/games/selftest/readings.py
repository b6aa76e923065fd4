"""The lines of live values, each at most ten characters long, and the I2C scan."""

from typing import TYPE_CHECKING, cast

from breadcade import Pad, Screen

if TYPE_CHECKING:
    from breadcade.chips.base import I2C
    from breadcade.drivers.inputs.tilt import Tilt
    from breadcade.engine.hardware import Hardware
    from breadcade.engine.pad import Input

KNOB_LIMIT = 9999
ANALOGUE_NOISE = 40  # of 1023
UNREAD = -2  # an identity; -1 means no answer
FIRST_ADDRESS = 0x08  # those outside this range are reserved
LAST_ADDRESS = 0x77

# First address, last address, and what usually answers there.
USUAL_PARTS = [
    (0x1D, 0x1D, "ADXL345"),
    (0x20, 0x27, "character LCD"),
    (0x3C, 0x3D, "OLED"),
    (0x38, 0x3F, "character LCD"),
    (0x53, 0x53, "ADXL345"),
    (0x68, 0x69, "MPU6050"),
]


class Reading:
    """A name and a number. A change of more than `noise` is news."""

    def __init__(self, name: str, noise: int) -> None:
        self.name = name
        self.noise = noise
        self.value = self.noticed = 0

    def start(self) -> None:
        self.value = self.noticed = 0

    def read(self, pad: Pad) -> int:
        raise NotImplementedError

    def update(self, pad: Pad) -> bool:
        """Says whether there is news."""
        self.value = self.read(pad)
        if abs(self.value - self.noticed) <= self.noise:
            return False
        self.noticed = self.value
        return True

    def draw(self, screen: Screen, x: int, y: int, scale: int) -> None:
        screen.text(f"{self.name} {self.value}", x, y, scale=scale)


class Knob(Reading):
    def read(self, pad: Pad) -> int:
        return max(-KNOB_LIMIT, min(self.value + pad.knob, KNOB_LIMIT))


class Lean(Reading):
    """The pad's x or y, as games see it."""

    def __init__(self, name: str, index: int) -> None:
        super().__init__(name, 8)
        self.index = index

    def read(self, pad: Pad) -> int:
        return pad.y if self.index else pad.x


class Raw(Reading):
    """A number straight from a part."""

    def __init__(self, name: str, noise: int, source: Input, index: int) -> None:
        super().__init__(name, noise)
        self.source = source
        self.index = index

    def read(self, pad: Pad) -> int:
        return self.source.raw(self.index)


class Travel(Raw):
    """The least and the most that a stick has given."""

    low = high = 0

    def start(self) -> None:
        super().start()
        self.low = 1023
        self.high = 0

    def update(self, pad: Pad) -> bool:
        value = self.read(pad)
        self.low = min(self.low, value)
        self.high = max(self.high, value)
        return False

    def draw(self, screen: Screen, x: int, y: int, scale: int) -> None:
        screen.text(f"{self.name} {self.low}-{self.high}", x, y, scale=scale)


class Code(Raw):
    """A remote's address or key, written as a board file wants it. It is printed too."""

    def update(self, pad: Pad) -> bool:
        news = super().update(pad) and self.value >= 0
        if news and self.index:
            print(f"remote: address 0x{self.source.raw(0):02X}, key 0x{self.value:02X}")
        return news

    def start(self) -> None:
        self.value = self.noticed = -1

    def draw(self, screen: Screen, x: int, y: int, scale: int) -> None:
        if self.value < 0:
            screen.text(f"{self.name} ?", x, y, scale=scale)
        else:
            screen.text(f"{self.name} 0x{self.value:02X}", x, y, scale=scale)


class Acceleration(Reading):
    """An axis of a tilt sensor, or a failure if its identity register has an unknown value."""

    def __init__(self, name: str, sensor: Tilt, index: int) -> None:
        super().__init__(name, 0)
        self.sensor = sensor
        self.index = index
        self.identity = UNREAD
        self.has_failed = False

    def start(self) -> None:
        super().start()
        self.identity = UNREAD
        self.has_failed = False

    def update(self, pad: Pad) -> bool:
        self.value = self.sensor.raw(self.index)
        return self.check_identity()

    def check_identity(self) -> bool:
        """Read the identity, and print a new failure. Returns whether there is one."""
        identity = self.sensor.get(self.sensor.identity_register)
        if identity == self.identity:
            return False
        self.identity = identity
        self.has_failed = not self.sensor.is_known_identity(identity)
        if self.has_failed and self.index == 0:
            address = self.sensor.address
            if identity < 0:
                print(f"tilt: FAIL, no answer at 0x{address:02X}")
            else:
                print(f"tilt: FAIL, invalid identity 0x{identity:02X} at 0x{address:02X}")
        return self.has_failed

    def draw(self, screen: Screen, x: int, y: int, scale: int) -> None:
        if not self.has_failed:
            super().draw(screen, x, y, scale)
        elif self.index == 0:
            screen.text("tilt FAIL", x, y, scale=scale)
        elif self.identity < 0:
            screen.text("no answer", x, y, scale=scale)
        else:
            screen.text(f"id 0x{self.identity:02X}", x, y, scale=scale)


def readings_for(hardware: Hardware) -> list[Reading]:
    """In pairs. When several have news at once, the last is the one shown."""
    readings: list[Reading] = [Lean("pad x", 0), Lean("pad y", 1)]
    for part in hardware.inputs:
        if part.label == "stick":
            readings += [Raw("VRx", ANALOGUE_NOISE, part, 0), Raw("VRy", ANALOGUE_NOISE, part, 1)]
            readings += [Travel("x", 0, part, 0), Travel("y", 0, part, 1)]
        elif part.label == "tilt":
            sensor = cast("Tilt", part)
            readings += [Acceleration("ax", sensor, 0), Acceleration("ay", sensor, 1)]
        elif part.label == "remote":
            readings += [Code("adr", 0, part, 0), Code("key", 0, part, 1)]
        elif part.label == "keypad":
            readings += [Raw("row", 0, part, 0), Raw("column", 0, part, 1)]
    return readings + [Knob("knob", 0)]


def scan(bus: I2C, number: int) -> None:
    """Print every address that answers."""
    found = False
    for address in range(FIRST_ADDRESS, LAST_ADDRESS + 1):
        if bus.write(address, b"\0", 0):
            found = True
            print(f"I2C bus {number}: 0x{address:02X} answers ({usual_part(address)})")
    if not found:
        print(f"I2C bus {number}: nothing answers; check SDA, SCL and the power")


def usual_part(address: int) -> str:
    for first, last, name in USUAL_PARTS:
        if first <= address <= last:
            return name
    return "unknown part"
