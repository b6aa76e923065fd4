"""Every arcade game under a player who mashes everything."""

import random

import pytest

from breadcade.testing import Play


def numbers(thing, seen):
    """The integers that a game's own objects hold."""
    if id(thing) in seen:
        return
    seen.add(id(thing))
    if isinstance(thing, int):
        yield thing
    elif type(thing).__module__.startswith("breadcade.games."):
        for value in vars(thing).values():
            yield from numbers(value, seen)
    elif isinstance(thing, list) or type(thing).__name__ == "Pool":
        for value in thing:
            yield from numbers(value, seen)


@pytest.mark.slow
@pytest.mark.parametrize("board", ["pico-st7789", "pico-ssd1306"])
@pytest.mark.parametrize("game", ["dino", "snake", "breakout", "selftest"])
def test_random_input_breaks_nothing_and_no_counter_runs_away(game, board):
    play, chance = Play(game, board, draw=False), random.Random(1)
    while play.frames < 60_000:
        play.hold(chance.getrandbits(7) & chance.getrandbits(7), chance.randint(1, 30))
        play.turn(chance.choice([0, 0, 0, 1, -2, 127]))
        play.lean(chance.randint(-127, 127), chance.randint(-127, 127), chance.randint(1, 9))
        if chance.random() < 0.03:
            assert play.texts
    # Anything this large is counting frames or distance.
    assert max(map(abs, numbers(play.game, set()))) < 50_000
