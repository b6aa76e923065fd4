"""An accelerometer lying face up, X to the right and Y away from the player, as a stick."""

from breadcade.chips.base import I2C, Chip
from breadcade.drivers.inputs.axis import Axis
from breadcade.drivers.watch import Watch
from breadcade.engine.pad import Button, Input, Pad

CHECK_US = 250_000
WAKE_US = 50_000
SAMPLE_US = 2_500


class Tilt(Input):
    """Readings have 256 counts to 1 g. However the sensor is first held counts as level."""

    label = "tilt"
    # Between them, the part's two addresses differ in these bits.
    address_bits = 0
    identity_register = 0

    def __init__(
        self,
        chip: Chip,
        bus: I2C,
        address: int,
        invert_x: bool,
        invert_y: bool,
        swap: bool,
        degrees: int,
    ) -> None:
        self.chip = chip
        self.bus = bus
        self.address = address
        self.swap = swap
        reach = degrees * 9 // 2 - degrees**3 // 4600  # 256 sin(degrees), near enough
        dead = reach // 12 + 2
        # An axis reads positive when it points up, so leaning right makes X negative.
        self.x = Axis(int(Button.LEFT), int(Button.RIGHT), not invert_x, dead, reach)
        self.y = Axis(int(Button.UP), int(Button.DOWN), invert_y, dead, reach)
        self.watch = Watch(chip, CHECK_US)
        self.buffer = bytearray(4)
        self.woken = False
        self.running = False
        self.levelled = False

    def wake(self) -> bool:
        """Check that the part at `address` is this one, and start it measuring."""
        raise NotImplementedError

    def is_known_identity(self, identity: int) -> bool:
        """Whether `identity`, read from `identity_register`, is this part's or a substitute's."""
        raise NotImplementedError

    def is_awake(self) -> bool:
        raise NotImplementedError

    def sample(self) -> bool:
        """Read X and Y into `buffer`, in one burst."""
        raise NotImplementedError

    def reading(self, at: int) -> int:
        """The axis whose two bytes start here in `buffer`."""
        raise NotImplementedError

    def start(self) -> None:
        self.bus.start()
        self.running = self.levelled = False
        if self._find():
            self.chip.sleep_us(WAKE_US)
            self._level()
        self.watch.restart()

    def poll(self, pad: Pad) -> None:
        if self.watch.due():
            self._check()
        self.running = self.running and self.sample()
        if self.running:
            x = self.x.lean(self.reading(2 if self.swap else 0))
            y = self.y.lean(self.reading(0 if self.swap else 2))
            if x or y:
                pad.lean(x, y, self.x.direction | self.y.direction)

    def raw(self, index: int) -> int:
        return self.y.reading if index else self.x.reading

    def get(self, register: int) -> int:
        """A register's value, or -1 if nothing answers."""
        return self.buffer[0] if self.bus.read(self.address, register, self.buffer, 1) else -1

    def set(self, register: int, value: int) -> bool:
        self.buffer[0] = register
        self.buffer[1] = value
        return self.bus.write(self.address, self.buffer, 2)

    def _check(self) -> None:
        """A part that lost power comes back asleep. It is woken now, and read from next time."""
        if self.woken and self.is_awake():
            self.running = True
            if not self.levelled:
                self._level()
        else:
            self.running = False
            self._find()

    def _find(self) -> bool:
        self.woken = self.wake()
        if not self.woken:
            self.address ^= self.address_bits
            self.woken = self.wake()
            if not self.woken:
                self.address ^= self.address_bits
        return self.woken

    def _level(self) -> None:
        x = y = 0
        for _ in range(4):
            self.chip.sleep_us(SAMPLE_US)
            if not self.sample():
                return
            x += self.reading(2 if self.swap else 0)
            y += self.reading(0 if self.swap else 2)
        self.x.centre = x >> 2
        self.y.centre = y >> 2
        self.running = self.levelled = True
