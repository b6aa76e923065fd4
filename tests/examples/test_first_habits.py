"""What a beginner writes without looking it up gives the same picture on every runtime."""

import numpy as np
import pytest

from breadcade import boards
from breadcade.testing import Play
from tests.emulators import measure
from tests.emulators.firmware import emulate

GAME = """
from breadcade import Align, Game, Sprite

SHAPES = [Sprite.from_art("88"), Sprite.from_art("b.b"), Sprite.from_art("ccc")]


class Habits(Game):
    background = 1

    def __init__(self, console):
        self.reset()

    def reset(self):
        self.x = self.console.width / 2
        self.score = 0

    def update(self, pad):
        self.score += self.console.choice((1, 10, 100))
        self.shape = self.console.choice(SHAPES)

    def draw(self, screen):
        screen.rect(0, 0, 9, 9, 8)
        screen.clear()
        screen.text(self.score, self.x, 10, align=Align.CENTER)
        screen.sprite(self.shape, self.x, 30)
"""
FRAMES = 6


@pytest.fixture
def game(tmp_path):
    (tmp_path / "habits.py").write_text(GAME)
    return tmp_path / "habits.py"


def played(game, board):
    play = Play(game, board)
    play.wait(FRAMES)
    return play


def test_a_helper_of_init_has_the_console(game):
    assert Play(game).game.x == 120


def test_clear_with_no_colour_shows_the_background(game):
    assert played(game, "pico-st7789").picture().getpixel((0, 0)) == (24, 40, 82)


def test_choice_gives_each_item_and_nothing_else(game):
    console = Play(game).game.console
    assert {console.choice("abc") for _ in range(50)} == {"a", "b", "c"}


@pytest.mark.slow
def test_on_an_uno(game):
    glass = emulate(game, boards.load("uno-ssd1306"), FRAMES).glass
    assert (glass == np.asarray(played(game, "uno-ssd1306").picture())).all()


@pytest.mark.slow
def test_under_micropython(game):
    with measure.started(game) as pico:
        measure.step(pico, FRAMES)
        assert (pico.glass() == np.asarray(played(game, "pico-st7789").picture())).all()
