"""The plain install, with no extras, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.xvfb import desktop, eventually

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]


def call(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A repository of what git would keep of the work tree."""
    source = tmp_path / "source"
    kept = call(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(lambda name: (ROOT / name).is_file(), kept.split("\0")):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    call(source, "git", "init")
    call(source, "git", "add", ".")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    call(source, "git", *author, "-c", "commit.gpgsign=false", "commit", "-nm", "Copy")
    return source


def install(folder, requirement):
    call(folder, *UV, "venv", "--python", sys.executable, "env")
    call(folder, *UV, "pip", "install", "--python", "env", requirement)
    breadcade = folder / "env/bin/breadcade"
    call(folder, breadcade, "run", "dino", "--frames", "300", "--screenshot", "out.png")
    picture = Image.open(folder / "out.png")
    assert picture.size == (240, 240) and len(picture.getcolors()) > 4
    return breadcade


def test_it_installs_from_a_git_url(source, tmp_path):
    breadcade = install(tmp_path, f"git+{source.as_uri()}")
    assert "pico-st7789" in call(tmp_path, breadcade, "boards")


def test_the_wheel_plays_games_and_serves_micropython_boards(source, tmp_path):
    call(source, *UV, "build", "--wheel", "--python", sys.executable, "-o", tmp_path)
    breadcade = install(tmp_path, next(tmp_path.glob("*.whl")))
    call(tmp_path, breadcade, "new", "hop")
    assert "It is portable" in call(tmp_path, breadcade, "check", "hop", "--board", "pico-st7789")
    call(tmp_path, breadcade, "build", "hop", "--board", "pico-st7789", "-o", "pico")
    assert (tmp_path / "pico/main.py").exists()
    with desktop(tmp_path) as x, x.window(breadcade):
        x.xdotool("key", "F2")
        eventually((tmp_path / "menu-1.png").exists)

    web = [breadcade, "build", "hop", "--board", "web", "-o", "hop.html"]
    refused = subprocess.run(web, cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode == 1 and ".[firmware]" in refused.stderr
