"""An NEC remote, as seen at the output of a 38 kHz receiver: low during each burst."""

from functools import partial

from breadcade.sim.parts.base import Controls
from breadcade.sim.wires import Wires

UNIT_US = 562.5
PERIOD_US = 108_000
REPEAT = [16 * UNIT_US, 4 * UNIT_US, UNIT_US]


def frame(address: int, command: int) -> list[float]:
    """Microseconds of burst, gap, burst and so on. An address over 0xFF is an extended one."""
    if address <= 0xFF:
        address |= (address ^ 0xFF) << 8
    word = address | command << 16 | (command ^ 0xFF) << 24
    units = [16, 8]
    for bit in range(32):
        units += [1, 3 if word >> bit & 1 else 1]
    return [UNIT_US * count for count in [*units, 1]]


class Remote(Controls):
    label = "remote"
    stretch_us = 60.0  # a receiver lengthens bursts at the expense of gaps
    repeats_frames = False  # the NEC2 variant

    def __init__(
        self, wires: Wires, pin: int, keys: tuple[tuple[int, int], ...] = (), address: int = 0
    ) -> None:
        super().__init__()
        self.wires = wires
        self.pin = pin
        self.address = address
        self._held: list[int] = []
        self._unsent: list[int] = []
        self._sent: int | None = None
        self._sending = False
        wires.drive(pin, 1)
        self.map_keys(keys, self.press)

    def press(self, command: int, down: bool) -> None:
        """Even the shortest press sends a whole frame. Of several keys, the last pressed counts."""
        self._held = [key for key in self._held if key != command] + [command] * down
        if down:
            self._unsent = [*self._unsent[-1:], command]
            if not self._sending:
                self._next()

    def send(self, lengths: list[float]) -> None:
        """Play any train of bursts and gaps, starting now."""
        time = self.wires.clock.now
        for edge, length in enumerate([*lengths, 0]):
            level = edge & 1
            at = time + self.stretch_us * level
            self.wires.clock.at(at, partial(self.wires.drive, self.pin, level))
            time += length

    def _next(self) -> None:
        self._sending = bool(self._unsent or self._held)
        if not self._sending:
            return
        if self._unsent and self._unsent[0] == self._sent:
            self._sent = None  # a finger needs a moment to press one key twice
        else:
            command = self._unsent.pop(0) if self._unsent else self._held[-1]
            again = command == self._sent and not self.repeats_frames
            self.send(REPEAT if again else frame(self.address, command))
            self._sent = command
        self.wires.clock.after(PERIOD_US, self._end_period)

    def _end_period(self) -> None:
        if not (self._unsent or self._held):
            self._sent = None
        self._next()
