import os
import random
import sys

import pytest

from breadcade import loader
from breadcade.errors import UserError
from tests.cli.samples import WALK, command, write


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(game):
    with pytest.raises(UserError) as caught:
        loader.load(game)
    return str(caught.value)


@pytest.mark.parametrize(
    "name, board",
    [
        ("dino", "pico-st7789"),
        ("duel", "pico-st7789"),
        ("menu", "pico-st7789"),
        ("snake", "uno-lcd1602"),
        ("breakout", "bluepill-ssd1306"),
    ],
)
def test_a_bundled_game_is_found_with_the_board_it_was_made_for(name, board):
    game = loader.load(name.title())
    assert game.__name__ == name.title()
    assert loader.load(loader.locate(name)) is game
    assert loader.home_board(name) == loader.home_board(game) == board


def test_a_users_game_wins_over_a_bundled_one_but_a_build_folder_does_not(tmp_path):
    write(tmp_path / "snake/__init__.py")
    write(tmp_path / "dino/main.py")
    assert loader.load("snake").__name__ == "Walk"
    assert loader.home_board("snake") == "pico-st7789"
    assert loader.load("dino").__name__ == "Dino"


@pytest.mark.parametrize("name", ["walk", "my game", "2048", "class", "random", "pytest", "贪吃蛇"])
def test_any_file_name_loads_and_replaces_no_other_module(tmp_path, name):
    write(tmp_path / f"{name}.py", "import random\nrandom.random()\n" + WALK)
    game = loader.load(f"{name}.py")
    assert vars(sys.modules[game.__module__])["Walk"] is game
    assert sys.modules["pytest"] is pytest


@pytest.mark.parametrize(
    "line", ["from .art import N", "from art import N", "from hop.art import N"]
)
@pytest.mark.parametrize("given", ["hop", "hop/", "hop/__init__.py"])
def test_a_package_imports_its_own_files(tmp_path, line, given):
    write(tmp_path / "hop/art.py", "N = 12")
    write(tmp_path / "hop/__init__.py", f"{line}\n{WALK}\n    fps = N\n")
    assert loader.load(given).fps == 12
    assert {file.name for file in loader.user_modules().values()} == {"__init__.py", "art.py"}


def test_two_games_each_get_their_own_sibling(tmp_path):
    for rate in (11, 22):
        write(tmp_path / f"{rate}/utils.py", f"N = {rate}")
        write(tmp_path / f"{rate}/game.py", f"from utils import N\n{WALK}\n    fps = N\n")
    assert [loader.load(f"{rate}/game.py").fps for rate in (11, 22, 11)] == [11, 22, 11]


def test_a_sibling_can_be_imported_after_loading(tmp_path):
    write(tmp_path / "levels.py", "N = 3")
    late = "\n    def level():\n        import levels\n        return levels.N\n"
    assert loader.load(write(tmp_path / "game.py", WALK + late)).level() == 3


def test_an_edit_of_the_same_length_in_the_same_second_is_seen(tmp_path):
    game = write(tmp_path / "game.py", f"from rates import N\n{WALK}\n    fps = N\n")
    for rate in (10, 20):
        os.utime(write(tmp_path / "rates.py", f"N = {rate}"), (1e9, 1e9))
        assert loader.load(game).fps == rate


def test_a_file_beside_the_game_does_not_hide_the_standard_library(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    write(tmp_path / "colorsys.py", "raise SystemExit")
    loader.load(write(tmp_path / "game.py", "__import__('colorsys').rgb_to_hsv\n" + WALK))


@pytest.mark.parametrize("start", ["from", "lazy from"])
def test_importing_a_sibling_that_has_a_standard_name_says_so(tmp_path, start):
    write(tmp_path / "platform.py", "class Platform: pass")
    game = write(tmp_path / "game.py", f"\n{start} platform import Platform\n" + WALK)
    assert refusal(game) == (
        f"{game}:2: Python has a module of its own called platform:"
        " give your platform.py another name"
    )


def test_a_file_beside_the_game_wins_over_an_imported_library_until_it_is_forgotten(tmp_path):
    import progress.bar
    import serial

    write(tmp_path / "progress.py", "LEVEL = 1")
    write(tmp_path / "serial.py", "raise SystemExit")
    loader.load(write(tmp_path / "quest.py", "from progress import LEVEL\n" + WALK))
    assert set(loader.user_modules()) == {"quest", "progress"}
    assert sys.modules["serial"] is serial
    loader.forget()
    assert (sys.modules["progress"], sys.modules["progress.bar"]) == (progress, progress.bar)


def test_a_lazy_import_is_part_of_set_up(tmp_path):
    write(tmp_path / "art.py", "lazy import colours")
    write(tmp_path / "colours.py", "")
    loader.load(write(tmp_path / "idle.py", "lazy import art\n" + WALK))
    assert set(loader.user_modules()) == {"idle", "art", "colours"}


def test_so_is_one_in_a_module_that_a_constructor_imports(tmp_path):
    write(tmp_path / "levels.py", "lazy import tiles")
    write(tmp_path / "tiles.py", "")
    source = "from breadcade import Game\nclass Late(Game):\n def __init__(self, _): import levels"
    loader.load(write(tmp_path / "late.py", source))(None)
    assert set(loader.user_modules()) == {"late", "levels", "tiles"}


@pytest.mark.parametrize("method", ["async def draw(self, screen): pass", "def draw(s, _): yield"])
def test_a_method_that_would_never_run_is_refused(tmp_path, method):
    game = write(tmp_path / "a.py", f"from breadcade import Game\nclass A(Game):\n    {method}")
    assert refusal(game) == f"{game}:3: draw would never run: write it with no `async` or `yield`"


def test_an_annotation_need_not_be_imported(tmp_path):
    source = "from breadcade import Game\nclass Mine(Game):\n    def update(self, pad: Pad): pass"
    assert loader.load(write(tmp_path / "game.py", source)).__name__ == "Mine"


def test_a_file_saved_on_windows_loads(tmp_path):
    (tmp_path / "a.py").write_bytes(WALK.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "b.py").write_bytes(WALK.encode("utf-16"))
    assert loader.load("a.py").__name__ == "Walk"
    assert refusal("b.py").endswith("b.py is not UTF-8 text: save it with that encoding")


@pytest.mark.parametrize(
    "more",
    [
        "class Mine(Walk): pass",
        "from breadcade.games.dino import Dino\nclass Mine(Walk): pass",
        "class Mine(Game):\n    def __init__(self, console): console.add(Walk)",
    ],
)
def test_the_game_is_told_from_its_bases_its_imports_and_the_games_it_offers(tmp_path, more):
    assert loader.load(write(tmp_path / "game.py", WALK + more)).__name__ == "Mine"


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "has no game: write `class MyGame(Game):`"),
        (WALK + "class Run(Game): pass", "has several games (Run, Walk)"),
        (WALK.replace("self, pad", "self"), "game.py:8: update has the wrong parameters: write"),
        (WALK.replace("self, console", "self"), "`def __init__(self, console):`"),
        (WALK + "    size = 128", "Walk.size cannot be 128: write (width, height), or None"),
        (WALK + "    fps = '30'", "Walk.fps cannot be '30': write a number"),
        (WALK + "    background = (0, 0, 80)", "Walk.background cannot be (0, 0, 80): write 0 to"),
    ],
)
def test_a_file_that_is_no_game_is_refused_with_the_fix(tmp_path, text, message):
    assert message in refusal(write(tmp_path / "game.py", text))


@pytest.mark.parametrize("seed", [None, 0, 7])
def test_pythons_random_gives_set_up_the_same_in_a_build_as_in_a_run(tmp_path, capsys, seed):
    dice = "print(random.random())"
    text = f"import random\n{dice}\n" + WALK.replace("self.x = 10", f"self.x = 10; {dice}")
    write(tmp_path / "game.py", text)
    same = ["game.py", "--board", "uno-ssd1306", *([] if seed is None else ["--seed", seed])]
    chance = random.Random(1 if seed is None else seed)
    expected = f"{chance.random()}\n{chance.random()}\n"
    assert command(capsys, "run", *same, "--frames", 1).out == expected
    assert command(capsys, "build", *same, "-o", "game.c").out.startswith(expected + "wrote")


def test_a_wrong_name_gets_a_suggestion(tmp_path):
    write(tmp_path / "shooter.py")
    write(tmp_path / "work/hop.py")
    assert refusal("dinno") == "there is no game 'dinno': did you mean dino?"
    assert refusal("DINNO").endswith("did you mean dino?")
    assert refusal("shoter.py") == "there is no game 'shoter.py': did you mean shooter.py?"
    assert "one of breakout, dino" in refusal("zzz")
    assert refusal("work").endswith("name the game's file, such as work/hop.py")
