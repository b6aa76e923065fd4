"""Games in everyday Python, through the whole build and onto an emulated Uno."""

from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards
from tests.emulators.firmware import Built
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow

BOARD = boards.load("uno-ssd1306")
TURNS = (Button.RIGHT, Button.DOWN, Button.RIGHT, Button.UP, Button.LEFT, Button.UP)
PLAYERS = {
    "flappy": lambda frame: Button.UP if frame % 15 == 5 else 0,
    "snake_of_tuples": lambda frame: TURNS[frame // 7 % len(TURNS)],
}

BAD_COLOUR = """\
from breadcade import Game

class Fade(Game):
    colour = 13

    def draw(self, screen):
        self.colour = %s
        screen.pixel(0, 0, self.colour)
"""


@pytest.mark.parametrize("name", PLAYERS)
def test_a_game_shows_and_prints_what_it_does_under_cpython(name, capsys):
    game = Path(__file__).with_name("games") / f"{name}.py"
    reference = Reference(game, BOARD, 1).start()
    with Built(game, BOARD, 1).switch_on() as rig:
        rig.start()
        for frame in range(90):
            for each in rig, reference:
                each.bench.hold(PLAYERS[name](frame))
            if rig.step().drew & reference.step().drew:
                assert np.array_equal(rig.glass(), reference.glass()), f"frame {frame}"
        rig.run_for(10_000)
        printed = capsys.readouterr().out.splitlines()
        assert printed
        assert rig.serial.splitlines()[-len(printed) :] == printed


@pytest.mark.parametrize(
    ("colour", "cause"),
    [("self.colour + 1", "16"), ("14 if self.colour == 13 else None", "value is None")],
)
def test_a_mistake_found_inside_the_engine_names_the_games_line(tmp_path, colour, cause):
    game = tmp_path / "fade.py"
    game.write_text(BAD_COLOUR % colour)
    with Built(game, BOARD, 1).switch_on() as rig:
        rig.start()
        rig.run_for(500_000)
        message = rig.serial.splitlines()[-1]
    assert message.startswith("fade.py:8: ")
    assert cause in message
