"""One match: what happens when the fighters meet each other, the shuriken or the lava."""

from typing import Final

from breadcade import Console, Particles, Screen, Shake, Sound, overlap
from breadcade.games.duel import art, music
from breadcade.games.duel.arena import SIDE, Arena, Theme
from breadcade.games.duel.fighter import SIZE, SUB, Event, Fighter, State
from breadcade.games.duel.shuriken import BLADE, Place, Shuriken

WINNING_SCORE: Final = 5
FREEZE_TICKS: Final = 5  # everything stops for a moment on a hit, to let it be seen
BLAST_TICKS: Final = 8
MIDDLE: Final = SIZE // 2


class Blast:
    """An explosion: a flash that swells into a ring, and debris."""

    def __init__(self) -> None:
        self.x = self.y = 0
        self.age = BLAST_TICKS
        self.debris = Particles(
            (7, 10, 9, 8, 2), count=9, ticks=20, speed=2, lift=2, gravity=0.25, size=3, bursts=1
        )

    def start(self, x: int, y: int) -> None:
        self.x = x
        self.y = y
        self.age = 0
        self.debris.burst(x, y)

    def update(self) -> None:
        self.age = min(self.age + 1, BLAST_TICKS)
        self.debris.update()

    def draw(self, screen: Screen) -> None:
        if self.age < 2:
            screen.circle(self.x, self.y, 7 + self.age, art.WHITE)
        elif self.age < 5:
            screen.circle(self.x, self.y, 7 + self.age, art.ORANGE)
            screen.circle(self.x, self.y, 10 - self.age, art.YELLOW)
        elif self.age < BLAST_TICKS:
            screen.circle(self.x, self.y, 7 + self.age, art.RED, False)
        self.debris.draw(screen)


class Match:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.arena = Arena()
        self.red = Fighter(art.RED_FIGHTER, art.RED)
        self.blue = Fighter(art.BLUE_FIGHTER, art.BLUE)
        self.shuriken = Shuriken(self.red)
        self.blast = Blast()
        self.sparks = Particles((7, 7, 10, 9), count=8, ticks=10, speed=2.5, size=2, bursts=1)
        self.dust = Particles((6, 13, 5), count=3, ticks=8, speed=0.75, gravity=0.125)
        self.shake = Shake()
        self.frozen = 0
        self.loud = False

    def begin(self, theme: Theme, loud: bool) -> None:
        self.loud = loud
        self.arena.begin(theme)
        self.red.spawn(self.arena, 1)
        self.blue.spawn(self.arena, -1)
        self.red.score = self.blue.score = self.frozen = 0
        self.shuriken.remove()

    def over(self) -> bool:
        return self.red.score == WINNING_SCORE or self.blue.score == WINNING_SCORE

    def update(self, red_held: bool, blue_held: bool) -> None:
        self.shake.update()
        self.sparks.update()
        self.dust.update()
        self.blast.update()
        if self.frozen:
            self.frozen -= 1
            return
        self.arena.update(self.console)
        if self.arena.erupting():
            self.play(music.ROAR)
        self.move(self.red, self.blue, red_held)
        self.move(self.blue, self.red, blue_held)
        if not self.over():
            self.meet(self.red, self.blue)
        if not self.over():
            self.move_shuriken()

    def move(self, fighter: Fighter, rival: Fighter, held: bool) -> None:
        event = fighter.update(self.arena, held)
        if event == Event.LEAPT:
            self.play(music.LEAP)
        elif event == Event.LANDED:
            self.dust.burst(fighter.x + MIDDLE - 3 * fighter.facing, fighter.top() + SIZE)
            self.play(music.CLING)
        elif event == Event.THREW:
            self.shuriken.throw(fighter, rival)
            self.play(music.THROW)
        elif event == Event.BURNED:
            self.blast.start(fighter.x + MIDDLE, fighter.top() + MIDDLE)
            self.play(music.BLAST)
        elif event == Event.RESTED and not self.over():
            # Come back across the shaft from the rival.
            fighter.spawn(self.arena, 1 if rival.x + MIDDLE > SIDE // 2 else -1)
            self.sparks.burst(fighter.x + MIDDLE, fighter.top() + MIDDLE)

    def meet(self, red: Fighter, blue: Fighter) -> None:
        if red.state != State.LEAPING or blue.state != State.LEAPING:
            return
        if not overlap(red.x, red.top(), SIZE, SIZE, blue.x, blue.top(), SIZE, SIZE):
            return
        if red.top() < blue.top():
            self.score(red, blue)
        elif blue.top() < red.top():
            self.score(blue, red)
        else:
            self.bounce(red, blue)

    def bounce(self, red: Fighter, blue: Fighter) -> None:
        if red.facing != blue.facing:
            red.facing = -red.facing
        else:
            red.facing = -1 if red.x <= blue.x else 1
        blue.facing = -red.facing
        # Side by side, or they would meet again at once.
        middle = (red.x + blue.x) // 2
        red.x = middle + MIDDLE * red.facing
        blue.x = middle + MIDDLE * blue.facing
        self.sparks.burst(middle + MIDDLE, red.top() + MIDDLE)
        self.play(music.CLASH)

    def score(self, winner: Fighter, loser: Fighter) -> None:
        winner.score += 1
        loser.knock_out()
        self.frozen = FREEZE_TICKS
        self.shake.start(2, FREEZE_TICKS - 1)
        self.sparks.burst(loser.x + MIDDLE, loser.top())
        self.play(music.STOMP)

    def move_shuriken(self) -> None:
        shuriken = self.shuriken
        if shuriken.place == Place.HANGING:
            self.pick_up(self.red)
            self.pick_up(self.blue)
        elif shuriken.place == Place.FLYING:
            target = self.blue if shuriken.thrower is self.red else self.red
            in_the_open = shuriken.fly(self.arena)
            if shuriken.touches(target, BLADE):
                self.score(shuriken.thrower, target)
                shuriken.remove()
            elif not in_the_open:
                self.dust.burst(shuriken.x // SUB + MIDDLE, shuriken.y // SUB + MIDDLE)
                shuriken.remove()
        elif not self.red.armed and not self.blue.armed:
            shuriken.count_down(self.console)

    def pick_up(self, fighter: Fighter) -> None:
        if self.shuriken.place == Place.HANGING and self.shuriken.touches(fighter, SIZE):
            fighter.armed = True
            self.shuriken.remove()
            self.play(music.PICK_UP)

    def play(self, sound: Sound) -> None:
        if self.loud:
            self.console.play(sound)

    def draw(self, screen: Screen) -> None:
        spin = self.arena.clock // 3
        screen.camera(self.shake.x, self.shake.y)
        self.arena.draw(screen)
        self.shuriken.draw(screen, spin)
        self.blue.draw(screen, spin)
        self.red.draw(screen, spin)
        self.dust.draw(screen)
        self.sparks.draw(screen)
        self.arena.draw_fire(screen)
        self.blast.draw(screen)
        screen.camera()
