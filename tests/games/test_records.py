"""A record counts even if the player leaves in the middle of a game."""

import pytest

from breadcade import Button
from breadcade.games.snake.game import STEERING
from breadcade.testing import Play
from tests.games.snake.bot import greedy

SCORES = {
    "breakout": lambda game: game.court.score,
    "dino": lambda game: game.run.score,
    "snake": lambda game: game.rules.score(),
}


@pytest.mark.parametrize("name", SCORES)
def test_record_is_saved_before_game_ends(name):
    play = Play(name, "pico-st7789", draw=False)
    play.press(Button.A)
    for _ in range(3000):
        if score := SCORES[name](play.game):
            break
        play.hold(STEERING[greedy(play.game.rules)] if name == "snake" else 0)
    play.restart()
    assert play.saved("best") == score > 0
