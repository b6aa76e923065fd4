"""Setting a duel up for a test."""

from breadcade import Button
from breadcade.games.duel.fighter import SUB, State
from breadcade.games.duel.game import Scene
from breadcade.testing import Play

ROOKIE, RONIN, MASTER, TWO_PLAYERS = range(4)
WELL, VICE, FORGE = range(3)


def fight(rival=TWO_PLAYERS, arena=WELL, seed=1, **options):
    """From power-on to the first tick of a match, by A and B alone."""
    play = Play("duel", "pico-st7789", seed=seed, draw=False, **options)
    for choice in (rival, arena):
        for _ in range(choice):
            play.press(Button.B)
        play.press(Button.A)
    play.until(lambda: play.game.scene == Scene.FIGHT)
    return play, play.game.match


def leap(play, charge, button=Button.A):
    """Leaves the fighter at the wall, about to fly."""
    play.hold(button, 1 + charge)
    play.wait()


def in_the_air(fighter, x, y, facing, speed=0):
    fighter.state = State.LEAPING
    fighter.x, fighter.y, fighter.facing, fighter.speed = x, y * SUB, facing, speed * SUB


def stomp(play, winner, loser):
    play.until(lambda: not play.game.match.frozen)
    in_the_air(winner, 50, 40, 1)
    in_the_air(loser, 62, 44, -1)
    play.wait()
