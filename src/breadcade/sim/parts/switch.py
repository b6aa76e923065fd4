"""A metal contact, which bounces."""

from functools import partial

from breadcade.sim.wires import Wires


class Switch:
    def __init__(self, wires: Wires, pin: int, other: int, bounce_us: tuple[float, ...]) -> None:
        """It springs back and forth at these times after each move: an even number of them."""
        self.wires = wires
        self.ends = pin, other
        self.bounce_us = bounce_us
        self.closed = False
        self._moves = 0

    def set(self, closed: bool) -> None:
        if closed != self.closed:
            self.closed = closed
            self._moves += 1
            for bounce, delay in enumerate(self.bounce_us):
                touching = closed == bool(bounce & 1)
                self.wires.clock.after(delay, partial(self._bounce, self._moves, touching))
            self.wires.switch(*self.ends, closed)

    def _bounce(self, move: int, touching: bool) -> None:
        if move == self._moves:
            self.wires.switch(*self.ends, touching)
