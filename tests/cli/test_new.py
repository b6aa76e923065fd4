import subprocess
import sys

import pytest

from breadcade import Button, boards
from breadcade.testing import Play
from tests.cli.samples import write

PIXEL_BOARDS = [
    board.name
    for board in map(boards.load, boards.presets())
    if board.runtime != "fpga" and board.size[1] >= 32
]


@pytest.mark.parametrize(
    "name, title",
    [
        ("star-catch", "StarCatch"),
        ("my game", "MyGame"),
        ("game", "MyGame"),
        ("2048", "My2048"),
        ("none", "MyNone"),
        ("STAR", "MySTAR"),
        ("接星星", "MyGame"),
        ('a"""$b', "MyAB"),
        ("deep/down", "Down"),
    ],
)
def test_any_name_makes_a_game(breadcade, name, title):
    assert breadcade("new", name).status == 0
    play = Play(name)
    assert type(play.game).__name__ == title and play.texts == ["0"]


@pytest.mark.parametrize("existing", ["hop", "hop/notes.txt", "hop/__init__.py"])
def test_nothing_is_overwritten(breadcade, tmp_path, existing):
    file = write(tmp_path / existing, "mine")
    result = breadcade("new", "hop")
    assert result.status == 1 and "hop already exists" in result.err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [file]
    assert file.read_text() == "mine"


@pytest.mark.parametrize("board", PIXEL_BOARDS)
def test_it_can_be_won_lost_and_restarted_with_each_boards_own_inputs(breadcade, board):
    breadcade("new", "hop")
    play = Play("hop", board, wired=True, draw=False)
    game, has = play.game, play.bench.buttons
    left, right = (Button.LEFT, Button.RIGHT) if has & Button.LEFT else (Button.B, Button.A)
    while game.score < 3 and game.lives:
        gap = 2 * (game.star_x - game.basket_x) + game.star_size - game.basket_width
        play.hold(0 if abs(gap) < game.basket_width else right if gap > 0 else left)
    assert game.lives == 3
    play.until(lambda: game.lives == 0)
    play.hold(Button.UP if has & Button.UP else Button.START, 10)
    assert (game.lives, game.score, game.best >= 3) == (3, 0, True)


@pytest.mark.slow
def test_its_own_tests_pass(breadcade):
    breadcade("new", "star-catch")
    breadcade("new", "hop")
    command = [sys.executable, "-m", "pytest", "-q", "--renew-pictures", "star-catch", "hop"]
    assert "6 passed" in subprocess.run(command, capture_output=True, text=True).stdout
