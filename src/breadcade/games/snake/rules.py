"""The rules of Snake, with no drawing. A cell is numbered `y * width + x`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Protocol

    class FoodSource(Protocol):
        def random(self, limit: int, /) -> int:
            """Which of the `limit` free cells gets the food, counting in reading order from 0."""


# Clockwise, so `(direction + 1) & 3` is a right turn and `direction ^ 2` is the opposite.
RIGHT = 0
DOWN = 1
LEFT = 2
UP = 3
ACROSS = (1, 0, -1, 0)
DOWNWARDS = (0, 1, 0, -1)

# What a step came to.
MOVED = 0
ATE = 1
BITTEN = 2
WON = 3

NOWHERE = -1
START_LENGTH = 3
QUEUED_TURNS = 2  # enough for a U-turn between two steps

FIRST_STEP_MS = 200
FASTEST_STEP_MS = 80
MS_GAINED_PER_FOOD = 2


class Rules:
    """One snake on a field whose edges wrap. Call `reset` to begin each game.

    A step changes at most the cells `head`, `neck`, `tail`, `vacated` and `food`; the last two may
    be NOWHERE. The body is stored as each cell's direction towards the head.
    """

    def __init__(self, width: int, height: int, source: FoodSource) -> None:
        if width <= START_LENGTH or height < 2:
            raise ValueError(f"Snake needs a field of at least 4x2 cells, not {width}x{height}")
        self.width = width
        self.height = height
        self.cells = width * height
        self.source = source
        self.directions = bytearray((self.cells + 3) >> 2)  # two bits a cell
        self.body = bytearray((self.cells + 7) >> 3)  # one bit a cell
        self.head = self.neck = self.tail = self.vacated = self.food = NOWHERE
        self.length = 0
        self.outcome = BITTEN
        self.heading = RIGHT  # of the last step
        self.upcoming = RIGHT  # of the next step
        self.aim = RIGHT  # once every queued turn has been made
        self.queued = 0

    def reset(self) -> None:
        for i in range(len(self.body)):
            self.body[i] = 0
        self.head = (self.height >> 1) * self.width + (self.width >> 1)
        self.neck = self.head - 1
        self.tail = self.head - (START_LENGTH - 1)
        for i in range(START_LENGTH):
            self._lay(self.tail + i, RIGHT)
        self.vacated = NOWHERE
        self.length = START_LENGTH
        self.outcome = MOVED
        self.heading = self.upcoming = self.aim = RIGHT
        self.queued = 0
        self._place_food()

    def turn(self, direction: int) -> None:
        """Queue a quarter turn, one being made each step. Going on or going back is no turn."""
        if (direction ^ self.aim) & 1 and self.queued < QUEUED_TURNS:
            if self.queued == 0:
                self.upcoming = direction
            self.aim = direction
            self.queued += 1

    def step(self) -> int:
        """Move one cell, and return MOVED, ATE, BITTEN or WON. A finished game stays as it is."""
        if self.over():
            return self.outcome
        self.heading = self.upcoming
        self.upcoming = self.aim
        if self.queued:
            self.queued -= 1
        self._lay(self.head, self.heading)
        self.vacated = NOWHERE
        target = self.beside(self.head, self.heading)
        if self.occupied(target) and target != self.tail:
            self.outcome = BITTEN
            return BITTEN

        if target != self.food:
            tail = self.tail
            self.tail = self.beside(tail, self.direction(tail))
            self.body[tail >> 3] ^= 1 << (tail & 7)
            if target != tail:
                self.vacated = tail
        self.neck = self.head
        self.head = target
        self._lay(target, self.heading)

        self.outcome = MOVED
        if target == self.food:
            self.length = min(self.length + 1, self.cells)
            if self.length == self.cells:
                self.food = NOWHERE
                self.outcome = WON
            else:
                self._place_food()
                self.outcome = ATE
        return self.outcome

    def over(self) -> bool:
        return self.outcome >= BITTEN

    def score(self) -> int:
        return self.length - START_LENGTH

    def step_ms(self) -> int:
        """How long a step lasts at this length."""
        return max(FASTEST_STEP_MS, FIRST_STEP_MS - MS_GAINED_PER_FOOD * self.score())

    def occupied(self, cell: int) -> bool:
        return self.body[cell >> 3] >> (cell & 7) & 1 != 0

    def direction(self, cell: int) -> int:
        """The way from this body cell to the next one nearer the head; the head's is `heading`."""
        return self.directions[cell >> 2] >> ((cell & 3) << 1) & 3

    def beside(self, cell: int, direction: int) -> int:
        """The next cell in that direction, round the edge if need be."""
        x = (cell + ACROSS[direction]) % self.width
        y = (cell // self.width + DOWNWARDS[direction]) % self.height
        return y * self.width + x

    def _lay(self, cell: int, direction: int) -> None:
        shift = (cell & 3) << 1
        others = self.directions[cell >> 2] & (0xFF ^ 3 << shift)
        self.directions[cell >> 2] = others | direction << shift
        self.body[cell >> 3] |= 1 << (cell & 7)

    def _place_food(self) -> None:
        # Counting free cells gives each the same chance, and takes no longer on a crowded field.
        skip = self.source.random(self.cells - self.length)
        for cell in range(self.cells):
            if not self.occupied(cell):
                if skip == 0:
                    self.food = cell
                    return
                skip -= 1
