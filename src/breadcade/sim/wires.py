"""The pins of the simulated chip, and what pulls on them from either side."""

from collections.abc import Callable

from breadcade.sim.clock import Clock
from breadcade.sim.parts.base import Strict

GROUND = -2


class Wires(Strict):
    label = "wiring"

    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self.clock = clock
        self.voltages: dict[int, float] = {}  # as a share of the supply
        self._outputs: dict[int, int] = {}
        self._pull_ups: set[int] = set()
        self._driven: dict[int, int] = {}
        self._switches: set[tuple[int, int]] = set()
        self._watchers: dict[int, list[Callable[[int], None]]] = {}
        self._seen: dict[int, int | None] = {}

    # The chip's side.

    def output(self, pin: int, level: int) -> None:
        self._outputs[pin] = level
        self._changed()

    def input(self, pin: int, pull_up: bool) -> None:
        self._outputs.pop(pin, None)
        (self._pull_ups.add if pull_up else self._pull_ups.discard)(pin)
        self._changed()

    def is_output(self, pin: int) -> bool:
        return pin in self._outputs

    # The parts' side.

    def drive(self, pin: int, level: int) -> None:
        self._driven[pin] = level
        self._changed()

    def switch(self, pin: int, other: int, closed: bool) -> None:
        """Join two pins, or a pin and GROUND, or part them."""
        (self._switches.add if closed else self._switches.discard)((pin, other))
        self._changed()

    # Both.

    def level(self, pin: int) -> int | None:
        """0 or 1, or None while it floats."""
        joined = {pin}
        while more := {*pair for pair in self._switches if joined & {*pair}} - joined:
            joined |= more
        sources = (self._outputs, self._driven, {GROUND: 0})
        levels = {source[p] for source in sources for p in joined if p in source}
        if len(levels) > 1:
            self.fault(f"pin {pin} is driven high and low at once")
        if levels:
            return min(levels)
        return 1 if joined & self._pull_ups else None

    def watch(self, pin: int, changed: Callable[[int], None]) -> None:
        """Call this with the pin's new level whenever it goes high or low."""
        self._watchers.setdefault(pin, []).append(changed)
        self._seen[pin] = self.level(pin)

    def _changed(self) -> None:
        for pin, watchers in self._watchers.items():
            level = self.level(pin)
            if level is not None and level != self._seen[pin]:
                self._seen[pin] = level
                for watcher in watchers:
                    watcher(level)
