"""The score on two seven-segment digits. The first one's dot marks the hundred."""

from amaranth import Cat, Module
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga.font import SEVEN_SEGMENTS
from breadcade.fpga.logic.rules import SCORE
from breadcade.fpga.logic.table import table


class Digits(wiring.Component):
    """`segments` has a to g and the dot, of the tens and then the units."""

    def __init__(self) -> None:
        super().__init__({"score": In(SCORE), "segments": Out(data.ArrayLayout(8, 2))})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        tens = table(m, "tens", 7, SEVEN_SEGMENTS, self.score.tens)
        units = table(m, "units", 7, SEVEN_SEGMENTS, self.score.units)
        m.d.comb += self.segments.eq(Cat(tens, self.score.hundred, units))
        return m
