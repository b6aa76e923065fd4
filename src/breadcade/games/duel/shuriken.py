"""The one shuriken. It appears in mid-air, is picked up by touch, and is thrown at the rival."""

from enum import IntEnum
from typing import Final

from breadcade import Console, Screen, overlap
from breadcade.games.duel import art
from breadcade.games.duel.arena import Arena
from breadcade.games.duel.fighter import SIZE, SUB, Fighter

APPEARS_AFTER: Final = 210  # ticks
THROW_SPEED: Final = 3 * SUB  # sub-pixels a tick
BLADE: Final = 4  # pixels: the part of its picture that cuts


class Place(IntEnum):
    AWAY = 0
    HANGING = 1
    FLYING = 2


class Shuriken:
    def __init__(self, thrower: Fighter) -> None:
        self.thrower = thrower
        self.place = Place.AWAY
        self.wait = APPEARS_AFTER
        self.x = self.y = self.across = self.down = 0  # sub-pixels

    def remove(self) -> None:
        self.place = Place.AWAY
        self.wait = APPEARS_AFTER

    def count_down(self, console: Console) -> None:
        self.wait -= 1
        if self.wait == 0:
            self.place = Place.HANGING
            self.x = console.randint(48, 72) * SUB
            self.y = console.randint(24, 72) * SUB

    def throw(self, thrower: Fighter, target: Fighter) -> None:
        """Straight at where the target is now, so a quick leap escapes it."""
        self.place = Place.FLYING
        self.thrower = thrower
        self.x = thrower.x * SUB
        self.y = thrower.y
        across = target.x - thrower.x
        down = target.top() - thrower.top()
        if not target.in_play() or (across == 0 and down == 0):
            across = thrower.facing
            down = 0
        # The longer side and a third of the shorter is close to the true distance.
        distance = max(abs(across), abs(down)) + min(abs(across), abs(down)) // 3
        self.across = across * THROW_SPEED // distance
        self.down = down * THROW_SPEED // distance

    def fly(self, arena: Arena) -> bool:
        """Move on, and say whether it is still in the open."""
        self.x += self.across
        self.y += self.down
        return arena.flags_in(self.x // SUB + 2, self.y // SUB + 2, BLADE) == 0

    def touches(self, fighter: Fighter, size: int) -> bool:
        inset = (SIZE - size) // 2
        return fighter.in_play() and overlap(
            self.x // SUB + inset, self.y // SUB + inset, size, size,
            fighter.x, fighter.top(), SIZE, SIZE,
        )  # fmt: skip

    def draw(self, screen: Screen, spin: int) -> None:
        if self.place != Place.AWAY:
            screen.sprite(art.STAR, self.x // SUB, self.y // SUB, spin)
