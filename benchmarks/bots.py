"""A player for each bundled game, who uses whatever inputs the board has.

A bot watches the game under CPython, and the same moves are made on the emulated board.
"""

import numpy as np

from breadcade import Button
from breadcade.games.breakout import game as breakout
from breadcade.games.dino import game as dino
from breadcade.games.duel.game import Scene
from breadcade.games.snake import game as snake
from tests.games.breakout.bot import lean
from tests.games.dino.bot import buttons as dino_buttons
from tests.games.snake.bot import greedy

# Until then a stick or tilt sensor is left alone, to find its centre.
FIRST_MOVE = 8
# A slow bus drops draws, and not the same ones on both machines.
CATCH_UP = 12
LEANS = {Button.UP: (0, -1), Button.DOWN: (0, 1), Button.LEFT: (-1, 0), Button.RIGHT: (1, 0)}


class Bot:
    """`move(game, number)` gives a button, or 0, or how far to lean to the right."""

    def __init__(self, bench):
        self.analogue = "joystick" in bench.inputs or "tilt" in bench.inputs
        self.directions = self.analogue or bench.buttons & 0x0F == 0x0F
        # A remote's frame takes several updates to arrive, so its keys are no good for timing.
        self.keys = "buttons" in bench.inputs and bench.buttons & Button.A

    def work(self, bench, move):
        leaning = (move, 0) if isinstance(move, float) else LEANS.get(move)
        if self.analogue:
            bench.lean(*leaning or (0, 0))
        bench.hold(0 if self.analogue and leaning else move)

    def tap(self, number, key, direction, period=8):
        return (key if self.keys else direction) if number % period < 4 else 0

    def in_play(self, game):
        return True


class Dino(Bot):
    def in_play(self, game):
        return game.state == dino.RUNNING

    def move(self, game, number):
        if not self.in_play(game):
            return self.tap(number, Button.A, Button.UP)
        button = dino_buttons(game.run)
        return button if self.keys else {Button.A: Button.UP, Button.B: Button.DOWN}.get(button, 0)


class Snake(Bot):
    def in_play(self, game):
        return game.state == snake.PLAYING

    def move(self, game, number):
        if not self.in_play(game):
            return self.tap(number, Button.A, Button.RIGHT)
        rules = game.rules
        way = greedy(rules)
        if rules.queued or way == rules.aim:
            return 0
        if self.directions:
            return snake.STEERING[way]
        return Button.B if way == (rules.aim + snake.TO_THE_RIGHT) & 3 else Button.A


class Breakout(Bot):
    def in_play(self, game):
        return game.state == breakout.PLAYING

    def move(self, game, number):
        if not self.in_play(game):
            return self.tap(number, Button.A, Button.UP)
        push = lean(game.court) / 127
        if self.analogue:
            return push
        left, right = (Button.LEFT, Button.RIGHT) if self.directions else (Button.A, Button.B)
        return left if push < -0.9 else right if push > 0.9 else 0


class Duel(Bot):
    def in_play(self, game):
        return game.scene == Scene.FIGHT

    def move(self, game, number):
        if not self.in_play(game):
            return self.tap(number, Button.A, Button.RIGHT)
        return Button.A if number % 45 < 24 else 0


class Browser(Bot):
    """For the menu and the self-test: the next card, or a key to light, twice a second."""

    def move(self, game, number):
        return self.tap(number - FIRST_MOVE, Button.B, Button.DOWN, period=15)


BOTS = {
    "dino": Dino, "snake": Snake, "breakout": Breakout, "duel": Duel,
    "menu": Browser, "selftest": Browser,
}  # fmt: skip


def play(name, reference, machines, updates):
    """Get past the title, and play this many updates. Returns the numbers of those in play."""
    bot = BOTS[name](reference.bench)
    played = []
    for number in range(updates + 500):
        if number >= FIRST_MOVE:
            if bot.in_play(reference.game):
                played.append(number)
            move = bot.move(reference.game, number)
            for each in reference, *machines:
                bot.work(each.bench, move)
        for each in reference, *machines:
            each.step()
        if len(played) == updates:
            return played
    raise AssertionError(f"the bot could not play {name} on {reference.bench.board.name}")


def same_glass(reference, machine):
    for _ in range(CATCH_UP):
        if reference.glass().any() and np.array_equal(reference.glass(), machine.glass()):
            return True
        reference.step()
        machine.step()
    return False
