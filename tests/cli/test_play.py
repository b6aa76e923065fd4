"""The window as a user meets it: its own process, an X server and real key presses."""

import subprocess
import sys

import pytest
from PIL import Image

from breadcade import Button
from breadcade.sim import replay
from tests.cli.samples import WALK, write
from tests.cli.xvfb import desktop, eventually

pytestmark = pytest.mark.slow
BREADCADE = [sys.executable, "-m", "breadcade"]


def test_what_is_played_and_recorded_replays_to_the_same_pixels(breadcade, tmp_path):
    with desktop(tmp_path) as x, x.window(*BREADCADE, "play", "dino", "--record", "r") as window:
        x.xdotool("windowsize", window, 700, 620, "key", "Up", "sleep", 0.3, "key", "space")
        eventually(lambda: "best" in breadcade("saves", "dino").out)
        x.xdotool("key", "p", "key", "F2")
        eventually((tmp_path / "dino-1.png").exists)
    assert {Button.UP, Button.A} <= {state.buttons for state in replay.read("r")}
    assert breadcade("run", "dino", "--replay", "r", "--screenshot", "again.png").status == 0
    assert Image.open("again.png").tobytes() == Image.open("dino-1.png").tobytes()


@pytest.mark.parametrize("layout, expected", [("fr", "W"), ("de", "Y"), ("ru", "Я")])
def test_view_labels_keys_by_keyboard_layout(tmp_path, layout, expected):
    script = (
        "import numpy, pygame; from breadcade.sim.window.view import View; pygame.init();"
        " view = View('', numpy.zeros((8, 8, 3)), (), '');"
        " print(ascii(view.localize_keys('Z Space F2 num 8')))"
    )
    with desktop(tmp_path) as x:
        subprocess.run(["setxkbmap", layout], env=x.environment, check=True)
        output = subprocess.check_output([sys.executable, "-c", script], env=x.environment)
    assert output.decode().splitlines()[-1] == ascii(f"{expected} Space F2 num 8")


def test_a_watched_game_survives_a_mistake_and_resumes(tmp_path):
    noting = WALK.replace("self.x += 1", "open('note', 'w').write('first')")
    game, note = write(tmp_path / "game.py", noting), tmp_path / "note"
    with desktop(tmp_path) as x, x.window(*BREADCADE, "play", "game.py", "--resume"):
        x.xdotool("key", "Right")
        eventually(note.exists)
        write(game, "open('broken', 'w').close()\n1 / 0")
        eventually((tmp_path / "broken").exists)
        write(game, noting.replace("first", "second"))
        eventually(lambda: note.read_text() == "second")
