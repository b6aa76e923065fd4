"""The rules of `breadcade.games.snake.rules`, as a state machine around one block RAM."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from breadcade.games.snake.rules import (
    DOWN,
    FASTEST_STEP_MS,
    FIRST_STEP_MS,
    LEFT,
    MS_GAINED_PER_FOOD,
    RIGHT,
    START_LENGTH,
    UP,
)

COLUMNS = 16
ROWS = 12
FIRST_HEAD = ROWS // 2 * COLUMNS + COLUMNS // 2
FIRST_TAIL = FIRST_HEAD - (START_LENGTH - 1)
TOP_SCORE = COLUMNS * ROWS - START_LENGTH

# With 16 columns a cell's number, y * 16 + x, is just its two coordinates side by side.
CELL = 8
DIRECTION = 2
SEGMENT = data.StructLayout({"occupied": 1, "entered": DIRECTION, "leaves": DIRECTION})
SCORE = data.StructLayout({"units": 4, "tens": 4, "hundred": 1})

# What a drawer may know. `segment` is the content of `cell`, a cycle later.
FIELD = wiring.Signature(
    {
        "cell": In(CELL),
        "segment": Out(SEGMENT),
        "head": Out(CELL, init=FIRST_HEAD),
        "tail": Out(CELL, init=FIRST_TAIL),
        "food": Out(CELL),
        "food_placed": Out(1),
        "score": Out(SCORE),
    }
)


def beside(m: Module, cell: Value, direction: Value) -> Signal:
    """The next cell in that direction, round the edge if need be."""
    x, y = cell[:4], cell[4:]
    result = Signal(CELL)
    m.d.comb += result.eq(cell)
    with m.Switch(direction):
        with m.Case(RIGHT):
            m.d.comb += result[:4].eq(x + 1)
        with m.Case(LEFT):
            m.d.comb += result[:4].eq(x - 1)
        with m.Case(DOWN):
            m.d.comb += result[4:].eq(Mux(y == ROWS - 1, 0, y + 1))
        with m.Case(UP):
            m.d.comb += result[4:].eq(Mux(y == 0, ROWS - 1, y - 1))
    return result


class Rules(wiring.Component):
    """Reset it to begin a game. `step` counts only while `ready`; `turn` counts at any time.

    Food goes on the first free cell that `candidate` names, so a random one makes all as likely.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "turn": In(1),
                "direction": In(DIRECTION),
                "step": In(1),
                "candidate": In(CELL),
                "ready": Out(1),
                "ate": Out(1),
                "bitten": Out(1),
                "won": Out(1),
                "step_ms": Out(range(FIRST_STEP_MS + 1), init=FIRST_STEP_MS),
                "heading": Out(DIRECTION, init=RIGHT),  # of the last step
                "upcoming": Out(DIRECTION, init=RIGHT),  # of the next step
                "aim": Out(DIRECTION, init=RIGHT),  # of the one after
                "field": Out(FIELD),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        field = self.field
        head, tail, food = field.head, field.tail, field.food

        # Nothing uses what it reads from a cell in the cycle that cell is written.
        m.submodules.body = body = Memory(
            shape=SEGMENT, depth=1 << CELL, init=[], attrs={"no_rw_check": 1}
        )
        write, read, view = body.write_port(), body.read_port(), body.read_port()
        m.d.comb += [
            read.addr.eq(write.addr),
            view.addr.eq(field.cell),
            field.segment.eq(view.data),
        ]

        def store(cell: Value, occupied: Value, entered: Value, leaves: Value) -> None:
            m.d.comb += [
                write.en.eq(1),
                write.addr.eq(cell),
                write.data.occupied.eq(occupied),
                write.data.entered.eq(entered),
                write.data.leaves.eq(leaves),
            ]

        # The queue of turns needs no count: a place is free when it repeats the one before.
        turning = self.turn & (self.direction ^ self.aim)[0] & (self.aim == self.upcoming)
        aim = Mux(turning, self.direction, self.aim)
        upcoming = Mux(self.upcoming == self.heading, aim, self.upcoming)
        m.d.sync += [self.aim.eq(aim), self.upcoming.eq(upcoming)]

        target = beside(m, head, self.heading)
        next_tail = beside(m, tail, read.data.leaves)

        with m.FSM():
            with m.State("CLEAR"):  # `food` is free to count the cells
                first_body = food.matches(*range(FIRST_TAIL, FIRST_HEAD + 1))
                store(food, first_body, RIGHT, RIGHT)
                m.d.sync += food.eq(food + 1)
                with m.If(food.all()):
                    m.next = "PICK"

            with m.State("PICK"):
                m.d.sync += food.eq(self.candidate)
                m.next = "READ FOOD"

            with m.State("READ FOOD"):
                m.d.comb += write.addr.eq(food)
                m.next = "PLACE"

            with m.State("PLACE"):
                with m.If(read.data.occupied | (food[4:] >= ROWS)):
                    m.next = "PICK"
                with m.Else():
                    m.d.sync += field.food_placed.eq(1)
                    m.next = "READY"

            with m.State("READY"):
                m.d.comb += self.ready.eq(1)
                with m.If(self.step):
                    store(head, 1, self.heading, upcoming)
                    m.d.sync += [self.heading.eq(upcoming), self.upcoming.eq(aim)]
                    m.next = "READ TARGET"

            with m.State("READ TARGET"):
                m.d.comb += write.addr.eq(target)
                m.next = "MOVE"

            with m.State("MOVE"):
                m.d.comb += write.addr.eq(tail)
                with m.If(read.data.occupied & (target != tail)):
                    m.next = "BITTEN"
                with m.Else():
                    m.d.sync += head.eq(target)
                    m.next = "FOLLOW"

            with m.State("FOLLOW"):
                with m.If(head == food):
                    m.d.comb += self.ate.eq(1)
                    m.d.sync += field.food_placed.eq(0)
                with m.Else():
                    store(tail, 0, self.heading, self.heading)
                    m.d.sync += tail.eq(next_tail)
                m.next = "LAY"

            with m.State("LAY"):
                store(head, 1, self.heading, self.heading)
                with m.If(field.food_placed):
                    m.next = "READY"
                with m.Elif(field.score.as_value() == int(str(TOP_SCORE), 16)):
                    m.next = "WON"
                with m.Else():
                    m.next = "PICK"

            with m.State("BITTEN"):
                m.d.comb += self.bitten.eq(1)

            with m.State("WON"):
                m.d.comb += self.won.eq(1)

        with m.If(self.ate):
            self._count(m)
        return m

    def _count(self, m: Module) -> None:
        """The score is kept in decimal, since it is only ever shown."""
        score = self.field.score
        m.d.sync += score.units.eq(score.units + 1)
        with m.If(score.units == 9):
            m.d.sync += [score.units.eq(0), score.tens.eq(score.tens + 1)]
            with m.If(score.tens == 9):
                m.d.sync += Cat(score.tens, score.hundred).eq(0x10)
        with m.If(self.step_ms != FASTEST_STEP_MS):
            m.d.sync += self.step_ms.eq(self.step_ms - MS_GAINED_PER_FOOD)
