"""One axis of a stick or tilt sensor, as both a lean and a pair of direction buttons."""

from breadcade.engine.pad import FULL_LEAN

# A direction starts further out than it ends, so that it cannot flicker.
ENGAGE = 64
RELEASE = 40


class Axis:
    def __init__(self, negative: int, positive: int, invert: bool, dead: int, reach: int) -> None:
        """Readings within `dead` of the centre are nothing, and at `reach` a full lean."""
        self.negative = negative
        self.positive = positive
        self.invert = invert
        self.dead = dead
        self.reach = reach
        self.centre = 0
        self.reading = 0
        self.direction = 0

    def lean(self, reading: int) -> int:
        """From -127 to 127. Also sets `direction`."""
        self.reading = reading
        away = reading - self.centre
        dead = self.dead
        if -dead <= away <= dead:
            self.direction = 0
            return 0
        if self.invert:
            away = -away
        size = min(FULL_LEAN, (abs(away) - dead) * FULL_LEAN // (self.reach - dead))
        direction = self.positive if away > 0 else self.negative
        needed = RELEASE if direction == self.direction else ENGAGE
        self.direction = direction if size >= needed else 0
        return size if away > 0 else -size
