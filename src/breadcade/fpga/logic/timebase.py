"""The clock, and the strobes that everything slow keeps time by."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

CLOCK_HZ = 25_200_000  # 800 x 525 pixel times, 60 times a second
TICK_HZ = 400_000
CYCLES_PER_TICK = CLOCK_HZ // TICK_HZ


class Timebase(wiring.Component):
    """A simulation lowers `cycles_per_tick` to spend fewer cycles on each second of play."""

    def __init__(self) -> None:
        super().__init__(
            {
                "cycles_per_tick": In(range(CYCLES_PER_TICK + 1), init=CYCLES_PER_TICK),
                "tick": Out(1),
                "every_ms": Out(1),
                "every_4ms": Out(1),
                "every_16ms": Out(1),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        cycles = Signal.like(self.cycles_per_tick, init=1)
        ticks = Signal(range(TICK_HZ // 1000))
        ms = Signal(4)

        m.d.sync += [cycles.eq(cycles - 1), self.tick.eq(0), self.every_ms.eq(0)]
        with m.If(cycles == 1):
            m.d.sync += [cycles.eq(self.cycles_per_tick), self.tick.eq(1), ticks.eq(ticks + 1)]
            with m.If(ticks == TICK_HZ // 1000 - 1):
                m.d.sync += [ticks.eq(0), self.every_ms.eq(1), ms.eq(ms + 1)]
        m.d.comb += [
            self.every_4ms.eq(self.every_ms & (ms[:2] == 0)),
            self.every_16ms.eq(self.every_ms & (ms == 0)),
        ]
        return m
