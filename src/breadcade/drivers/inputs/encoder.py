"""A rotary encoder with its common pin on ground. A leads B when it turns clockwise."""

from breadcade.chips.base import Chip, Listener
from breadcade.engine.pad import Input, Pad

PULL_UP_US = 50


class Quadrature(Listener):
    """Counts every transition up or down, so that bounce cancels itself."""

    def __init__(self, chip: Chip, a: int, b: int, transitions: int) -> None:
        self.a = chip.pin(a, self)
        self.b = chip.pin(b, self)
        self.transitions = transitions
        self.phase = 0
        self.rest = 0
        self.travel = 0
        self.detents = 0

    def read(self) -> int:
        """The place in the cycle, 0 to 3 clockwise; 0 is both contacts open."""
        b = self.b.read()
        return ((1 - b) << 1 | (self.a.read() ^ b)) & 3

    def edge(self) -> None:
        phase = self.read()
        step = (phase - self.phase) & 3
        self.phase = phase
        # A step of two is a missed state, and tells no direction.
        if step == 1:
            self.travel = min(self.travel + 1, 4)
        elif step == 3:
            self.travel = max(self.travel - 1, -4)
        if (phase - self.rest) & (self.transitions - 1) == 0:
            if 2 * self.travel >= self.transitions:
                self.detents = (self.detents + 1) & 0xFF
            elif -2 * self.travel >= self.transitions:
                self.detents = (self.detents - 1) & 0xFF
            self.travel = 0


class Encoder(Input):
    def __init__(self, chip: Chip, a: int, b: int, transitions: int) -> None:
        self.chip = chip
        self.counter = Quadrature(chip, a, b, transitions)
        self.reported = 0

    def start(self) -> None:
        counter = self.counter
        counter.a.input(True)
        counter.b.input(True)
        self.chip.sleep_us(PULL_UP_US)
        counter.phase = counter.read()
        # Most knobs rest with both contacts open, a few with both closed.
        counter.rest = 2 if counter.phase == 2 else 0
        counter.travel = 0
        self.reported = counter.detents

    def poll(self, pad: Pad) -> None:
        detents = self.counter.detents
        if detents != self.reported:
            pad.turn(((detents - self.reported + 128) & 0xFF) - 128)
            self.reported = detents
