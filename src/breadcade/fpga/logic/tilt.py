"""Steering by an ADXL345 on I2C at 100 kHz (Analog Devices ADXL345 data sheet, "I2C")."""

from enum import IntEnum

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from breadcade.fpga.logic.table import table
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP

ADDRESSES = (0x53, 0x1D)  # with SDO low, and high
POWER_CTL, MEASURE = 0x2D, 0x08
DATA_FORMAT, TWO_G = 0x31, 0x00  # 256 counts a g, in 10 bits
DATAX0 = 0x32

# In counts: a direction is held from past the first until back within the second.
ENGAGE = 100
RELEASE = 64


class Op(IntEnum):
    IDLE = 0
    START = 1
    STOP = 2
    ADDRESS = 3
    WRITE = 4
    READ_LOW = 5
    READ_X = 6
    READ_Y = 7  # the last byte, so not acknowledged


START, STOP = (Op.START, 0xFF), (Op.STOP, 0x00)
TO_WRITE, TO_READ = (Op.ADDRESS, 0), (Op.ADDRESS, 1)
READING = (
    *(START, TO_WRITE, (Op.WRITE, DATAX0), START, TO_READ),
    *((Op.READ_LOW, 0xFF), (Op.READ_X, 0xFF), (Op.READ_LOW, 0xFF), (Op.READ_Y, 0xFF), STOP),
)
SET_UP = (
    *(START, TO_WRITE, (Op.WRITE, DATA_FORMAT), (Op.WRITE, TWO_G), STOP),
    *(START, TO_WRITE, (Op.WRITE, POWER_CTL), (Op.WRITE, MEASURE), STOP),
)
# A sensor's first poll skips the reading, as it takes 11 ms to wake. Every poll repeats the set-up,
# which mends one that lost power for a moment.
SCRIPT = ((Op.IDLE, 0xFF), *READING, *SET_UP)
LINE = data.StructLayout({"op": Op, "byte": 8})


class Accelerometer(wiring.Component):
    """Reads X and Y at each `poll`. With no answer it gives `lost`, and tries the other address."""

    def __init__(self) -> None:
        super().__init__(
            {
                "tick": In(1),
                "poll": In(1),
                "scl": Out(1, init=1),  # 1 lets the line go
                "sda": Out(1, init=1),
                "sda_in": In(1, init=1),
                "counts": Out(range(-512, 512)),
                "is_x": Out(1),
                "is_y": Out(1),
                "lost": Out(1),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        sda_in = Signal()
        m.submodules.synchroniser = FFSynchronizer(self.sda_in, sda_in, init=1)

        index = Signal(range(len(SCRIPT)))
        bit = Signal(range(9))  # the ninth is the acknowledge
        quarter = Signal(2)
        other_address, awake = Signal(), Signal()
        received = Signal(8)

        line = table(m, "script", LINE, [{"op": op, "byte": byte} for op, byte in SCRIPT], index)
        op = line.op
        address = Mux(other_address, ADDRESSES[1], ADDRESSES[0])
        byte = Mux(op == Op.ADDRESS, Cat(line.byte[0], address), line.byte)
        acknowledge = (op == Op.READ_LOW) | (op == Op.READ_X)
        condition = (op == Op.START) | (op == Op.STOP)

        m.d.sync += [self.is_x.eq(0), self.is_y.eq(0), self.lost.eq(0)]
        with m.If(op == Op.IDLE):
            with m.If(self.poll):
                m.d.sync += [index.eq(Mux(awake, 1, 1 + len(READING))), awake.eq(1)]
        with m.Elif(self.tick):
            m.d.sync += quarter.eq(quarter + 1)
            with m.Switch(quarter):
                with m.Case(0):
                    m.d.sync += self.sda.eq(Mux(bit[3], ~acknowledge, byte.bit_select(~bit[:3], 1)))
                with m.Case(1):
                    m.d.sync += self.scl.eq(1)
                with m.Case(2):
                    with m.If(condition):
                        m.d.sync += self.sda.eq(~self.sda)
                    with m.If(~bit[3]):
                        m.d.sync += received.eq(Cat(sda_in, received))
                with m.Case(3):
                    m.d.sync += [self.scl.eq(op == Op.STOP), bit.eq(bit + 1)]
                    with m.If(condition | bit[3]):
                        following = Mux(index == len(SCRIPT) - 1, 0, index + 1)
                        m.d.sync += [bit.eq(0), index.eq(following)]
                        m.d.sync += [self.is_x.eq(op == Op.READ_X), self.is_y.eq(op == Op.READ_Y)]
                        with m.If(op == Op.READ_LOW):
                            m.d.sync += self.counts[:8].eq(received)
                        m.d.sync += self.counts[8:].eq(received)
                        with m.If((op == Op.ADDRESS) & sda_in):
                            m.d.sync += [self.lost.eq(1), other_address.eq(~other_address)]
                            m.d.sync += [awake.eq(0), index.eq(len(SCRIPT) - 1)]
        return m


class Tilt(wiring.Component):
    """The directions leant in. `right` and `down` name the axis that rises, such as "-y"."""

    def __init__(self, right: str, down: str) -> None:
        self.axes = ((right, RIGHT, LEFT), (down, DOWN, UP))
        super().__init__(
            {
                "counts": In(range(-512, 512)),
                "is_x": In(1),
                "is_y": In(1),
                "lost": In(1),
                "held": Out(4),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        counts = self.counts
        for rises, forwards, backwards in self.axes:
            if rises.startswith("-"):
                forwards, backwards = backwards, forwards
            rising, falling = self.held[forwards], self.held[backwards]
            with m.If(self.is_x if rises.endswith("x") else self.is_y):
                m.d.sync += [
                    rising.eq((counts > ENGAGE) | rising & (counts > RELEASE)),
                    falling.eq((counts < -ENGAGE) | falling & (counts < -RELEASE)),
                ]
        with m.If(self.lost):
            m.d.sync += self.held.eq(0)
        return m
