"""From contacts to turns. A set of directions has a bit for each, numbered as the rules do."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from breadcade.fpga.logic.rules import DIRECTION
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP

KEYPAD_KEYS = {UP: 2, DOWN: 10, LEFT: 5, RIGHT: 7}  # counted along the rows from 1


class Debouncer(wiring.Component):
    """A bit changes once three samples in a row agree."""

    def __init__(self, width: int) -> None:
        super().__init__({"sample": In(1), "raw": In(width), "steady": Out(width)})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        new, middle, old = (Signal.like(self.raw, name=name) for name in ("new", "middle", "old"))
        m.submodules.synchroniser = FFSynchronizer(self.raw, new)
        with m.If(self.sample):
            m.d.sync += [
                middle.eq(new),
                old.eq(middle),
                self.steady.eq(new & middle & old | self.steady & (new | middle | old)),
            ]
        return m


class Keypad(wiring.Component):
    """Scans a 4x4 matrix, a row each millisecond. A set bit means a line that is low."""

    def __init__(self) -> None:
        super().__init__(
            {"every_ms": In(1), "rows": Out(4, init=1), "columns": In(4), "closed": Out(4)}
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        columns = Signal(4)
        m.submodules.synchroniser = FFSynchronizer(self.columns, columns)
        with m.If(self.every_ms):  # read last, when the row has had longest to settle
            m.d.sync += self.rows.eq(self.rows.rotate_left(1))
            for direction, key in KEYPAD_KEYS.items():
                row, column = divmod(key - 1, 4)
                with m.If(self.rows[row]):
                    m.d.sync += self.closed[direction].eq(columns[column])
        return m


class Turns(wiring.Component):
    """One `turn` for each new press on either input, even of several made at once."""

    def __init__(self) -> None:
        super().__init__(
            {"first": In(4), "second": In(4), "turn": Out(1), "direction": Out(DIRECTION)}
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        held = Cat(self.first, self.second)
        before = Signal(8)
        waiting = Signal(4)  # bit 0 is `direction`'s; the two go round together
        pressed = held & ~before
        m.d.sync += [self.direction.eq(self.direction + 1), waiting.eq(waiting >> 1)]
        with m.If(self.direction == 3):
            m.d.sync += [before.eq(held), waiting.eq(pressed[:4] | pressed[4:])]
        m.d.comb += self.turn.eq(waiting[0])
        return m
