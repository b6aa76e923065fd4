"""A fighter: cling, charge, leap, and cling again. All it takes is one button."""

from enum import IntEnum
from typing import Final

from breadcade import Animation, Screen, Sprite
from breadcade.games.duel import art
from breadcade.games.duel.arena import CEILING, LAVA, WALL, Arena

# Heights are in sub-pixels, so that every chip agrees on them. A tick is 1/30 of a second.
SUB: Final = 16  # sub-pixels in a pixel
SIZE: Final = 8  # pixels
GRAVITY: Final = SUB // 4  # sub-pixels a tick, each tick
LEAP_SPEED: Final = 5  # pixels a tick, sideways
TOP_SPEED: Final = 7 * SUB  # sub-pixels a tick, upwards, from a full charge
FULL_CHARGE: Final = 60  # ticks
RESPAWN_WAIT: Final = 40  # ticks
SPAWN_HEIGHT: Final = 48  # pixels from the top
CLING_TICKS: Final = 10  # for each of the two clinging frames
CHARGE_FRAMES: Final = 4
AIM_DOTS: Final = 4


class State(IntEnum):
    CLINGING = 0
    CHARGING = 1
    LEAPING = 2
    FALLING = 3
    DEAD = 4


class Event(IntEnum):
    """What a fighter did in one tick."""

    NOTHING = 0
    LEAPT = 1
    LANDED = 2
    THREW = 3
    BURNED = 4
    RESTED = 5


def rise_speed(charge: int) -> int:
    return TOP_SPEED * charge // FULL_CHARGE


def height_after(y: int, speed: int, ticks: int) -> int:
    """Where a leap from `y`, going down at `speed`, will be in so many ticks. In sub-pixels."""
    for _ in range(ticks):
        y += speed
        speed += GRAVITY
        if y < CEILING * SUB:
            y = CEILING * SUB
            speed = 0
    return y


class Fighter:
    def __init__(self, sprite: Sprite, colour: int) -> None:
        self.sprite = sprite
        self.colour = colour
        self.breathing = Animation((art.CLING_FRAME, art.CLING_FRAME + 1), CLING_TICKS)
        self.state = State.DEAD
        self.x = 0  # pixels
        self.y = 0  # sub-pixels
        self.speed = 0  # sub-pixels a tick, downwards
        self.facing = 1  # 1 is right and -1 is left
        self.charge = 0
        self.wait = 0
        self.held = False
        self.armed = False
        self.score = 0

    def spawn(self, arena: Arena, facing: int) -> None:
        self.facing = facing
        self.y = SPAWN_HEIGHT * SUB
        self.armed = False
        self.cling(arena)

    def top(self) -> int:
        return self.y // SUB

    def on_wall(self) -> bool:
        return self.state == State.CLINGING or self.state == State.CHARGING

    def in_play(self) -> bool:
        return self.state != State.FALLING and self.state != State.DEAD

    def cling(self, arena: Arena) -> None:
        self.state = State.CLINGING
        self.speed = self.charge = 0
        self.breathing.restart()
        self.keep_to_wall(arena)

    def keep_to_wall(self, arena: Arena) -> None:
        self.x = arena.left if self.facing > 0 else arena.right - SIZE

    def knock_out(self) -> None:
        """Stop dead, and fall."""
        self.state = State.FALLING
        self.speed = 0
        self.armed = False

    def update(self, arena: Arena, held: bool) -> Event:
        pressed = held and not self.held
        self.held = held
        if self.state == State.DEAD:
            self.wait = max(self.wait - 1, 0)
            return Event.NOTHING if self.wait else Event.RESTED
        if self.on_wall():
            return self.hold_on(arena)
        event = self.fly(arena)
        if pressed and self.armed and self.state == State.LEAPING:
            self.armed = False
            return Event.THREW
        return event

    def hold_on(self, arena: Arena) -> Event:
        self.keep_to_wall(arena)
        if self.state == State.CLINGING:
            self.breathing.update()
            if self.held:
                self.state = State.CHARGING
        elif self.held:
            self.charge = min(self.charge + 1, FULL_CHARGE)
        else:
            self.state = State.LEAPING
            self.speed = -rise_speed(self.charge)
            return Event.LEAPT
        return Event.NOTHING

    def fly(self, arena: Arena) -> Event:
        # A moving wall pushes whoever is in its way.
        self.x = max(arena.left, min(self.x, arena.right - SIZE))
        self.y += self.speed
        self.speed += GRAVITY
        flags = arena.flags_in(self.x, self.top(), SIZE)
        if flags & LAVA:
            self.state = State.DEAD
            self.wait = RESPAWN_WAIT
            self.armed = False
            return Event.BURNED
        if flags & WALL:
            self.y = CEILING * SUB
            self.speed = 0
        if self.state == State.LEAPING:
            self.x += self.facing * LEAP_SPEED
            # Touching is enough, so feel one pixel ahead.
            if arena.flags_in(self.x + self.facing, self.top(), SIZE) & WALL:
                self.facing = -self.facing
                self.cling(arena)
                return Event.LANDED
        return Event.NOTHING

    def frame(self) -> int:
        if self.state == State.CLINGING:
            return self.breathing.frame
        if self.state == State.CHARGING:
            stage = self.charge * CHARGE_FRAMES // FULL_CHARGE
            return art.CHARGE_FRAME + min(stage, CHARGE_FRAMES - 1)
        if self.state == State.LEAPING:
            return art.RISE_FRAME if self.speed < 0 else art.DIVE_FRAME
        return art.FALL_FRAME

    def draw(self, screen: Screen, spin: int) -> None:
        if self.state == State.DEAD:
            return
        if self.state == State.CHARGING:
            self.draw_aim(screen)
        elif self.state == State.LEAPING:
            self.draw_trail(screen)
        screen.sprite(self.sprite, self.x, self.top(), self.frame(), self.facing < 0)
        if self.armed:
            screen.sprite(art.SMALL_STAR, self.x + 2 + 5 * self.facing, self.top() - 4, spin)

    def draw_aim(self, screen: Screen) -> None:
        """Dots along the start of the leap that letting go now would make."""
        colour = art.WHITE if self.charge == FULL_CHARGE else self.colour
        speed = -rise_speed(self.charge)
        for dot in range(1, AIM_DOTS + 1):
            x = self.x + 3 + self.facing * LEAP_SPEED * 2 * dot
            y = height_after(self.y, speed, 2 * dot) // SUB + 3
            size = 2 if dot <= 2 else 1
            screen.rect(x, y, size, size, colour)

    def draw_trail(self, screen: Screen) -> None:
        for back in range(1, 3):
            x = self.x + 2 - self.facing * (LEAP_SPEED * back + 1)
            y = (self.y - (self.speed - GRAVITY * back) * back) // SUB + 3
            screen.rect(x, y, 4 - back, 3 - back, self.colour)
