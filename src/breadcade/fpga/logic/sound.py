"""Four short tunes for a passive buzzer."""

from enum import IntEnum

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga.logic.table import table
from breadcade.fpga.logic.timebase import TICK_HZ


class Tune(IntEnum):
    START = 0
    ATE = 1
    BITTEN = 2
    WON = 3


# In hertz, 64 ms a note.
G4, A4, C5, E5, G5, C6, E6, G6 = 392, 440, 523, 659, 784, 1047, 1319, 1568
TUNES = {
    Tune.START: (C5, G5, C6),
    Tune.ATE: (C6, G6),
    Tune.BITTEN: (G5, E5, C5, A4, G4, G4, G4),
    Tune.WON: (C5, E5, G5, C6, E6, G6, G6),
}
NOTES = 8  # the last is always silence, where a tune stops


class Sound(wiring.Component):
    def __init__(self) -> None:
        super().__init__(
            {
                "tick": In(1),
                "every_16ms": In(1),
                "play": In(1),
                "tune": In(Tune),  # held while it plays
                "buzzer": Out(1),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        half_periods = [
            round(TICK_HZ / 2 / notes[i]) if i < len(notes) else 0
            for notes in TUNES.values()
            for i in range(NOTES)
        ]
        elapsed = Signal(range(4 * NOTES), init=4 * NOTES - 1)
        ticks = Signal(range(max(half_periods) + 1))
        half_period = table(m, "notes", len(ticks), half_periods, Cat(elapsed[2:], self.tune))

        with m.If(self.play):
            m.d.sync += elapsed.eq(0)
        with m.Elif(self.every_16ms & ~elapsed.all()):
            m.d.sync += elapsed.eq(elapsed + 1)

        with m.If(self.tick):
            m.d.sync += ticks.eq(ticks - 1)
            with m.If(ticks[1:] == 0):
                # It rests low, so that no current flows in the coil.
                m.d.sync += [ticks.eq(half_period), self.buzzer.eq(~self.buzzer & (ticks != 0))]
        return m
