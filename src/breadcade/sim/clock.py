"""Virtual time, in microseconds. It passes only while the chip sleeps or a bus is busy."""

import heapq
from collections.abc import Callable
from itertools import count


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()

    def at(self, time: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._events, (time, next(self._order), action))

    def after(self, delay: float, action: Callable[[], object]) -> None:
        self.at(self.now + delay, action)

    def advance(self, micros: float) -> None:
        """Let time pass, running each action as its moment comes. Actions may call this too."""
        end = self.now + micros
        events = self._events
        while events and events[0][0] <= end:
            time, _, action = heapq.heappop(events)
            self.now = max(self.now, time)
            action()
        self.now = max(self.now, end)
