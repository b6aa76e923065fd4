import errno

import pytest
from PIL import Image

from breadcade import boards
from breadcade.errors import UserError
from breadcade.targets import micropython
from breadcade.targets.micropython.folder import is_generated
from breadcade.targets.micropython.mpy import Abi, Listing, compile_module
from breadcade.targets.micropython.usage import TooLarge
from tests.emulators.measure import started, step
from tests.emulators.rp2040 import files_under

PICO = boards.load("pico-st7789")
EMPTY = "from breadcade import Game\n\n\nclass Empty(Game):\n    pass\n"


@pytest.fixture
def game(tmp_path):
    (tmp_path / "empty.py").write_text(EMPTY)
    return tmp_path / "empty.py"


def test_a_main_py_of_the_users_is_never_replaced(game, tmp_path):
    (tmp_path / "main.py").write_text("mine")
    with pytest.raises(UserError, match="main.py is not Breadcade's"):
        micropython.build(game, PICO, tmp_path)
    assert sorted(files_under(tmp_path)) == ["empty.py", "main.py"]


@pytest.mark.parametrize(("out", "message"), [("empty.py", "is a file"), ("a.uf2", "--runtime")])
def test_the_output_must_be_a_folder(game, tmp_path, out, message):
    with pytest.raises(UserError, match=message):
        micropython.build(game, PICO, tmp_path / out)


@pytest.mark.slow
def test_building_again_replaces_only_our_own_files(game, tmp_path):
    out = tmp_path / "out"
    theirs = {
        "notes.txt": b"a",
        "breadcade/notes.txt": b"b",
        "breadcade/sensor.mpy": b"c",
        "breadcade/my_notes.mpy": b"d",
        "breadcade/my_sensor.mpy": compile_module(Listing("pass", [1, 1], "my_sensor.py"), None),
    }
    old = compile_module(Listing("pass", [1, 1], "old.py"), None)
    (out / "breadcade").mkdir(parents=True)
    for name, data in (theirs | {"breadcade/my_old.mpy": old}).items():
        (out / name).write_bytes(data)
    micropython.build(game, PICO, out)
    files = files_under(out)
    assert theirs.items() <= files.items()
    assert "breadcade/my_old.mpy" not in files
    assert all(is_generated(name, files[name]) for name in files.keys() - theirs.keys())
    # Each of these says in its header which MicroPython it is for: 1.20, 1.22, and 1.23 on.
    for revision in 1, 2, 3:
        header = files[f"breadcade/native-{Abi('armv6m', revision).code:x}/bc_engine.mpy"][:3]
        assert header == bytes([ord("M"), 6, 4 << 2 | revision])
    assert (
        files["breadcade/my_empty.mpy"][:3]
        == files["breadcade/bytecode/bc_engine.mpy"][:3]
        == b"M\6\0"
    )


@pytest.mark.slow
def test_build_keeps_user_file_that_has_a_generated_name(game, tmp_path):
    module = tmp_path / "breadcade" / "my_empty.mpy"
    module.parent.mkdir()
    module.write_bytes(b"mine")
    with pytest.raises(UserError, match="my_empty.mpy is not Breadcade's"):
        micropython.build(game, PICO, tmp_path)
    assert files_under(module.parent) == {"my_empty.mpy": b"mine"}


@pytest.mark.slow
def test_build_names_file_that_cannot_be_written(game, tmp_path, monkeypatch):
    def fail_sync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail_sync)
    with pytest.raises(UserError, match=r"cannot write .*\.mpy: No space left on device"):
        micropython.build(game, PICO, tmp_path / "out")
    assert not files_under(tmp_path / "out")


@pytest.mark.slow
def test_build_and_flash_reject_game_that_cannot_fit(game, tmp_path):
    game.write_text(EMPTY + "WORLD = bytearray(300_000)\n")
    with pytest.raises(TooLarge, match="235 KB of heap"):
        micropython.build(game, PICO, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    with pytest.raises(TooLarge, match="235 KB of heap"):
        micropython.flash(game, PICO, str(tmp_path / "absent-port"))


@pytest.mark.slow
@pytest.mark.parametrize(("chip", "pins"), [("esp32", (18, 23, 4)), ("rp2350", (2, 3, 1))])
def test_every_kernel_compiles_for_other_processors(tmp_path, chip, pins):
    board = tmp_path / "board.toml"
    display = 'part = "st7789"\nsck = {}\nmosi = {}\ndc = {}\nreset = 5'.format(*pins)
    board.write_text(f'chip = "{chip}"\n[display]\n{display}\n')
    micropython.build("duel", boards.load(board), tmp_path / "out")
    assert len(list((tmp_path / "out").glob("breadcade/native-*/bc_engine.mpy"))) == 2


@pytest.mark.slow
def test_a_package_with_modules_and_a_picture_runs(tmp_path):
    package = tmp_path / "space-race"
    (package / "parts").mkdir(parents=True)
    Image.new("RGB", (4, 3), (255, 0, 77)).save(package / "ship.png")
    sources = {
        "__init__.py": "from .game import Race\n",
        "settings.py": "SPEED = 2\nLIVES = 3\nclass Rules: pass\n",
        "parts/wing.py": "from ..settings import *\n\ndef span():\n    return SPEED * 10\n",
        "helper.py": "print('helper ran')\nNAME = 'beside'\n",
        "unused.py": "import numpy\n",
        "game.py": "import breadcade as bc\nimport helper\n"
        "from breadcade.assets import load_sprite\n"
        "from . import settings\nfrom .parts import wing\n\n"
        "SHIP = load_sprite('ship.png')\n\n"
        "class Race(bc.Game):\n"
        "    def start(self):\n"
        "        settings.LIVES -= 1\n"
        "        print(helper.NAME, wing.span(), settings.LIVES, bc.Button.A + 0)\n"
        "    def draw(self, screen):\n"
        "        screen.sprite(SHIP, 1, 2)\n",
    }
    for name, source in sources.items():
        (package / name).write_text(source)
    with started(package) as pico:
        step(pico, 2)
    assert pico.text == "helper ran\nbeside 20 2 16\nseed 1\n"
    assert pico.glass().any(axis=2).sum() == 12 and pico.glass()[2, 1, 0] == 255
