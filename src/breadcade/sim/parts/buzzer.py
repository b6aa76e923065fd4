"""A passive buzzer: it sounds whatever pitch its pin is given."""

from collections import deque

from breadcade.sim.parts.base import HISTORY, Strict


class Buzzer(Strict):
    label = "buzzer"

    def __init__(self) -> None:
        super().__init__()
        self.hertz = 0
        self.changes: deque[tuple[float, int]] = deque(maxlen=HISTORY)

    def sound(self, hertz: int, now: float) -> None:
        if hertz and not 31 <= hertz <= 8000:
            self.fault(f"{hertz} Hz is outside the 31 to 8,000 that every chip can make")
        if hertz != self.hertz:
            self.hertz = hertz
            self.changes.append((now, hertz))
