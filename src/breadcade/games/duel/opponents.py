"""Three computer players. Like a person, all that each can do is hold the button or let it go."""

from typing import Final

from breadcade import Console
from breadcade.games.duel.fighter import (
    FULL_CHARGE,
    LEAP_SPEED,
    SIZE,
    SUB,
    Fighter,
    State,
    height_after,
    rise_speed,
)
from breadcade.games.duel.match import Match
from breadcade.games.duel.shuriken import Place

LEVEL_CHARGE: Final = 19  # ticks: this much lands about as high as it left
PATIENCE: Final = 25  # ticks past its plan for which the master waits for a leap to answer


class Rookie:
    """Charges for a random time from 0 to 2 s, whatever is going on."""

    name = "ROOKIE"

    def __init__(self, console: Console, match: Match, me: Fighter, rival: Fighter) -> None:
        self.console = console
        self.match = match
        self.me = me
        self.rival = rival
        self.plan = 0  # ticks of charge

    def holds(self) -> bool:
        """Whether the button is down in this tick."""
        me = self.me
        if me.state == State.CLINGING:
            self.plan = self.choose()
            return True
        if me.state == State.CHARGING:
            return not self.lets_go()
        return me.armed and self.throws()

    def choose(self) -> int:
        return self.console.randint(0, FULL_CHARGE)

    def lets_go(self) -> bool:
        return self.me.charge >= self.plan

    def throws(self) -> bool:
        return self.console.random(60) == 0


class Ronin(Rookie):
    """Keeps out of the fire and goes for the shuriken. It aims, but it is slow to notice."""

    name = "RONIN"
    reaction = 9  # ticks

    def __init__(self, console: Console, match: Match, me: Fighter, rival: Fighter) -> None:
        super().__init__(console, match, me, rival)
        self.watched = 0  # ticks for which something has been coming this way

    def choose(self) -> int:
        self.watched = 0
        return self.console.randint(LEVEL_CHARGE - 4, LEVEL_CHARGE + 16)

    def lets_go(self) -> bool:
        aimed = self.notices(self.coming()) and 0 < self.lead() < SIZE
        return (aimed or self.me.charge >= self.plan or self.would_fetch()) and self.safe()

    def throws(self) -> bool:
        return self.rival.on_wall() and self.console.random(8) == 0

    def coming(self) -> bool:
        return self.rival.state == State.LEAPING and self.rival.facing != self.me.facing

    def notices(self, something: bool) -> bool:
        self.watched = min(self.watched + 1, self.reaction) if something else 0
        return self.watched == self.reaction

    def lead(self) -> int:
        """How many pixels above the rival a leap made now would be, as the two meet."""
        rival = self.rival
        # The rival flies on during the tick of letting go.
        gap = abs(rival.x - self.me.x) - LEAP_SPEED - SIZE
        ticks = max(gap // (2 * LEAP_SPEED) + 1, 0)
        return height_after(rival.y, rival.speed, ticks + 1) // SUB - self.height_in(ticks)

    def height_in(self, ticks: int) -> int:
        """In pixels, where letting go now would lead."""
        return height_after(self.me.y, -rise_speed(self.me.charge), ticks) // SUB

    def safe(self) -> bool:
        arena = self.match.arena
        crossing = (arena.right - arena.left) // LEAP_SPEED
        lowest = max(self.height_in(crossing // 4), self.height_in(crossing))
        return lowest + SIZE < arena.danger_top() or self.me.charge == FULL_CHARGE

    def would_fetch(self) -> bool:
        shuriken = self.match.shuriken
        if shuriken.place != Place.HANGING:
            return False
        ticks = abs(shuriken.x // SUB - self.me.x) // LEAP_SPEED
        return abs(self.height_in(ticks) - shuriken.y // SUB) < SIZE // 2


class Master(Ronin):
    """Waits for the rival's leap and aims just above it, and dodges stomps and throws."""

    name = "MASTER"
    reaction = 3

    def lets_go(self) -> bool:
        me = self.me
        shuriken = self.match.shuriken
        thrown = shuriken.place == Place.FLYING and shuriken.thrower is self.rival
        coming = self.coming()
        if self.notices(thrown or coming):
            lead = self.lead() if coming else SIZE
            if -SIZE < lead <= 0:
                return False
            if thrown or 0 < lead < SIZE:
                return self.safe()
        if me.armed or self.would_fetch():
            return me.charge >= LEVEL_CHARGE - 4 and self.safe()
        return me.charge >= min(self.plan + PATIENCE, FULL_CHARGE) and self.safe()

    def throws(self) -> bool:
        return self.rival.on_wall() and abs(self.rival.x - self.me.x) < 6 * SIZE
