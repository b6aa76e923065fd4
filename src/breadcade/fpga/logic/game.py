"""A game's course: the title, the pace of the steps, the ending and the restart."""

from enum import IntEnum

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga.logic.rules import CELL, DIRECTION, FIELD, Rules
from breadcade.fpga.logic.sound import Tune

NOISE_BITS = 17  # x^17 + x^14 + 1, whose period is prime: no fixed stride sees only part of it
ENDING_MS = 768  # a last desperate turn must not wipe the score away


def first_noise(seed: int) -> int:
    """Any number but zero, which the generator would never leave."""
    return seed % ((1 << NOISE_BITS) - 1) + 1


class Stage(IntEnum):
    TITLE = 0
    PLAYING = 1
    BITTEN = 2
    WON = 3


class Game(wiring.Component):
    """Any `turn` starts a game. Steps wait for `hidden`, so that no picture is torn."""

    def __init__(self) -> None:
        self.rules = Rules()
        super().__init__(
            {
                "seed": In(NOISE_BITS, init=first_noise(0)),
                "every_ms": In(1),
                "turn": In(1),
                "direction": In(DIRECTION),
                "hidden": In(1, init=1),
                "stage": Out(Stage),
                "field": Out(FIELD),
                "play": Out(1),
                "tune": Out(Tune),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        restart = Signal()
        rules = self.rules
        m.submodules.rules = ResetInserter(restart)(rules)
        wiring.connect(m, wiring.flipped(self.field), rules.field)

        # It runs on every cycle, a byte at a time, so the player's timing decides the food.
        noise = Signal(NOISE_BITS)
        seeded = Signal()
        following = Cat(noise[CELL:], noise[:CELL] ^ noise[3 : 3 + CELL])
        m.d.sync += [noise.eq(Mux(seeded, following, self.seed)), seeded.eq(1)]

        ms = Signal(range(ENDING_MS + 1))
        due = Signal()
        m.d.comb += [
            rules.candidate.eq(noise[:CELL]),
            rules.turn.eq(self.turn),
            rules.direction.eq(self.direction),
            rules.step.eq(due & self.hidden),
        ]
        m.d.sync += [restart.eq(0), self.play.eq(0)]
        with m.If(rules.step & rules.ready):
            m.d.sync += due.eq(0)

        def enter(stage: Stage, tune: Tune) -> None:
            m.d.sync += [self.stage.eq(stage), ms.eq(0), due.eq(0)]
            m.d.sync += [self.play.eq(1), self.tune.eq(tune)]

        with m.If(self.stage == Stage.PLAYING):
            with m.If(ms >= rules.step_ms):
                m.d.sync += [ms.eq(0), due.eq(1)]
            with m.Elif(self.every_ms):
                m.d.sync += ms.eq(ms + 1)
            with m.If(rules.ate):
                m.d.sync += [self.play.eq(1), self.tune.eq(Tune.ATE)]
            with m.If(rules.bitten & ~restart):
                enter(Stage.BITTEN, Tune.BITTEN)
            with m.If(rules.won & ~restart):
                enter(Stage.WON, Tune.WON)
        with m.Elif((self.stage == Stage.TITLE) | (ms == ENDING_MS)):
            with m.If(self.turn):
                m.d.sync += restart.eq(1)
                enter(Stage.PLAYING, Tune.START)
        with m.Elif(self.every_ms):
            m.d.sync += ms.eq(ms + 1)
        return m
