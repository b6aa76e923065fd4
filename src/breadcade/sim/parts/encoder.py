"""A mechanical rotary encoder: two contacts to ground, of which A closes first going clockwise."""

from functools import partial

from breadcade.sim.parts.base import Control, Controls
from breadcade.sim.parts.switch import Switch
from breadcade.sim.wires import GROUND, Wires

CLOSED = [(False, False), (True, False), (True, True), (False, True)]
BOUNCE_US = (60, 150)
# A held key turns the knob steadily, after a pause that lets a tap be one detent.
FIRST_REPEAT_US = 200_000
REPEAT_US = 50_000


class Encoder(Controls):
    label = "encoder"
    transition_us = 500.0

    def __init__(self, wires: Wires, a: int, b: int, transitions: int = 4) -> None:
        super().__init__()
        self.clock = wires.clock
        self.contacts = [Switch(wires, pin, GROUND, BOUNCE_US) for pin in (a, b)]
        self.transitions = transitions
        self.position = 0
        self._free_at = 0.0
        self._holds = {-1: 0, 1: 0}
        self.controls = [
            Control("left", "knob left", ("q",), partial(self._hold, -1)),
            Control("right", "knob right", ("e",), partial(self._hold, 1)),
        ]

    def turn(self, detents: int) -> None:
        """Clockwise is positive. It follows any turn that is still under way."""
        for _ in range(abs(detents) * self.transitions):
            self._free_at = max(self._free_at, self.clock.now) + self.transition_us
            self.clock.at(self._free_at, partial(self.step, 1 if detents > 0 else -1))

    def step(self, transitions: int) -> None:
        self.position += transitions
        for contact, closed in zip(self.contacts, CLOSED[self.position % 4]):
            contact.set(closed)

    def _hold(self, way: int, down: bool) -> None:
        self._holds[way] += 1
        if down:
            self._repeat(way, self._holds[way], FIRST_REPEAT_US)

    def _repeat(self, way: int, hold: int, delay: float) -> None:
        if hold == self._holds[way]:
            self.turn(way)
            self.clock.after(delay, partial(self._repeat, way, hold, REPEAT_US))
