"""`flash`, with real mpremote, against MicroPython on the emulated Pico."""

import os
import time

import pytest

from breadcade import boards
from breadcade.errors import UserError
from breadcade.targets import micropython, ports
from breadcade.targets.micropython import install
from breadcade.targets.micropython.rewrite import MAIN
from tests.emulators.measure import built
from tests.emulators.rp2040 import Pico, files_in
from tests.emulators.serial_board import plugged_in

pytestmark = pytest.mark.slow

BOARD = boards.load("pico-st7789")
GAME = """
from breadcade import Game

class Hello(Game):
    fps = 5
    background = 8

    def start(self):
        print("{}")
"""
THEIRS = {"lib/sensor.py": b"pass\n", "breadcade/notes.txt": b"mine", "breadcade-saves-0.bin": b"x"}


def game_saying(folder, words):
    (folder / "hello.py").write_text(GAME.format(words))
    return folder / "hello.py"


@pytest.fixture(scope="module")
def game_directory(tmp_path_factory):
    """The same for every build, since a game's default save namespace depends on its path."""
    return tmp_path_factory.mktemp("game")


@pytest.fixture(scope="module")
def installed(game_directory):
    """A board as the last flash of a game left it."""
    files = built(game_saying(game_directory, "old"))
    others = ("bytecode", "native-1106", "native-1206")
    return {path: data for path, data in files.items() if not any(o in path for o in others)}


def flash(pico, game, board=BOARD, **options):
    with plugged_in(pico) as port:
        return micropython.flash(game, board, port, seed=1, **options)


def test_a_first_flash_starts_the_game_and_backs_up_the_users_main(
    game_directory, installed, capsys
):
    theirs = {"main.py": b"while True:\n    pass\n", "main.backup.py": b"earlier", "data.txt": b"1"}
    with Pico.with_micropython(theirs, BOARD) as pico:
        flash(pico, game_saying(game_directory, "old"))
        pico.run(2)
        assert pico.text.endswith("old\nseed 1\n")
        assert (pico.glass() == (255, 0, 74)).all()
        assert files_in(pico.image()) == theirs | installed | {"main.backup2.py": theirs["main.py"]}
    progress = capsys.readouterr().err
    assert "is now main.backup2.py" in progress and "  0% breadcade/" in progress


def test_only_what_changed_is_copied(game_directory, installed, monkeypatch, capsys):
    def interrupt(text="", **options):
        heard.append(text)
        if "seed" in "".join(heard):
            raise KeyboardInterrupt

    heard = []
    monkeypatch.setattr(ports, "print", interrupt, raising=False)
    before = installed | THEIRS | {"breadcade/my_other.mpy": b"stale"}
    with Pico.with_micropython(before, BOARD) as pico:
        flash(pico, game_saying(game_directory, "new"), monitor=True)
        after = files_in(pico.image())
        assert "Copied 2 of" in capsys.readouterr().err
        assert "new\nseed" in "".join(heard)
        assert "Copied 0 of" in flash(pico, game_directory / "hello.py")
    assert {path for path in before if before[path] != after.get(path)} == {
        "breadcade/my_hello.mpy",
        "breadcade/my_other.mpy",
    }


def test_an_interrupted_flash_is_repaired_by_the_next(game_directory, installed):
    game = game_saying(game_directory, "new" + " " * 2000)
    mine = b"print('mine')\n"
    with Pico.with_micropython(installed | THEIRS | {"main.py": mine}, BOARD) as pico:
        pico.cut_power(after_writes=5)
        with pytest.raises(UserError, match="lost touch with the board .* flash again"):
            flash(pico, game)
        image = pico.image()
    with Pico(image, BOARD) as pico:
        flash(pico, game)
        pico.run(2)
        assert pico.text.split()[-3:] == ["new", "seed", "1"]
        files = files_in(pico.image())
    assert (THEIRS | {"main.py": MAIN, "main.backup.py": mine}).items() <= files.items()
    assert "main.backup2.py" not in files


def test_a_board_that_is_deaf_while_it_starts_is_still_reached(
    game_directory, installed, monkeypatch
):
    def hear(data):
        deaf_until.append(time.monotonic() + 0.5)
        if time.monotonic() > deaf_until[0]:
            type_in(data)

    with Pico.with_micropython(installed, BOARD) as pico:
        deaf_until, type_in = [], pico.type
        monkeypatch.setattr(pico, "type", hear)
        monkeypatch.setattr(install, "ANSWER_S", 5)
        assert "Copied 0 of" in flash(pico, game_saying(game_directory, "old"))


def test_a_board_of_another_kind_is_left_alone(game_directory):
    board = game_directory / "pico2.toml"
    board.write_text('extends = "pico-st7789"\nchip = "rp2350"\n')
    with Pico.with_micropython({"main.py": b"pass"}) as pico:
        with pytest.raises(UserError, match="Pico with RP2040, but pico2 is for an RP2350"):
            flash(pico, game_saying(game_directory, ""), boards.load(board))
        assert files_in(pico.image()) == {"main.py": b"pass"}


def test_a_board_without_micropython_gets_the_remedy(game_directory, monkeypatch):
    monkeypatch.setattr(install, "ANSWER_S", 0.2)
    ours, theirs = os.openpty()
    with pytest.raises(UserError, match="MicroPython does not answer .* hold BOOTSEL"):
        micropython.flash(game_saying(game_directory, ""), BOARD, os.ttyname(theirs))
    os.close(ours)
    os.close(theirs)
