"""Baked assets, on emulated chips that have none of the files."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards
from breadcade.targets.firmware import make as make_firmware
from breadcade.testing import Play
from tests.assets.make import OVERHANGS, bdf, cart, layer, picture, tiled_map
from tests.emulators import firmware, measure
from tests.emulators.rp2040 import Pico

pytestmark = pytest.mark.slow

EVERYTHING = """
from breadcade import Game
from breadcade.assets import load_animation, load_cart, load_font, load_map, load_palette
from breadcade.assets import load_sprite

OWN = load_palette("a.gif", "art/tiles.png")
BLINK = load_sprite("a.gif", palette=OWN)
TIMING = load_animation("a.gif")
LEVEL = load_map("maps/level.tmx", palette=OWN)
LAVA = LEVEL.flag("lava")
CART = load_cart("game.p8")
FONT = load_font("tiny.bdf")
ITALIC = load_font("art/tiny.bdf")


class Everything(Game):
    palette = OWN

    def __init__(self, console):
        self.hero = CART.sprite(1)
        self.room = CART.map(0, 0, 3, 2)
        self.beep = CART.sound(0)

    def start(self):
        self.console.play(self.beep)

    def update(self, pad):
        TIMING.update()

    def draw(self, screen):
        LEVEL.draw(screen, 2, 2)
        screen.sprite(BLINK, 12, 2, TIMING.frame)
        screen.sprite(self.hero, 20, 2)
        screen.grid(self.room, 30, 2)
        screen.text(f"中文{LEVEL.flags_in(6, 0) & LAVA}", 2, 30, 3, font=FONT)
        screen.text(f"文A中g{TIMING.frame}中", 40, 30, 3, font=ITALIC)
        screen.text("gA\\n文中", 90, 30, 3, scale=2, font=ITALIC)
"""


@pytest.fixture
def everything(tmp_path):
    picture("89 a.").save(tmp_path / "a.gif", append_images=[picture("12 34")], duration=[70, 200])
    tiled_map(tmp_path, layer([1, 0, 2, 3]))
    cart(tmp_path)
    bdf(tmp_path)
    bdf(tmp_path / "art", metrics=OVERHANGS)
    (tmp_path / "everything.py").write_text(EVERYTHING, "utf-8")
    return tmp_path / "everything.py"


def on_the_desktop(game, board, frames):
    play = Play(game, board)
    play.wait(frames)
    glass = np.asarray(play.picture())
    assert len(np.unique(glass)) > 1
    return glass


def test_every_kind_of_asset_shows_on_micropython(everything):
    with measure.started(everything) as pico:
        measure.step(pico, 4)
        assert (pico.glass() == on_the_desktop(everything, "pico-st7789", 4)).all()
        assert any(abs(hertz - 440) < 2 for _, hertz in pico.tones)
        assert pico.marks[-1].allocations == pico.marks[2].allocations


def test_every_kind_of_asset_shows_on_an_uno(everything):
    run = firmware.emulate(everything, boards.load("uno-ssd1306"), 6)
    assert not run.faults and (run.glass == on_the_desktop(everything, "uno-ssd1306", 6)).all()


def test_a_whole_chinese_font_is_cut_down_to_fit_an_uno(tmp_path):
    font = Path("/usr/share/fonts/X11/misc/wenquanyi_9pt.pcf")
    (tmp_path / "poem.py").write_text(
        f"""
from breadcade import Game
from breadcade.assets import load_font

SONG = load_font({str(font)!r})

class Poem(Game):
    def draw(self, screen):
        screen.text("床前明月光，\\n疑是地上霜。\\n举头望明月，\\n低头思故乡。", 28, 0, font=SONG)
""",
        "utf-8",
    )
    run = firmware.emulate(tmp_path / "poem.py", boards.load("uno-ssd1306"), 2)
    assert font.stat().st_size > 100 * run.usage.flash
    assert not run.faults
    assert (run.glass == on_the_desktop(tmp_path / "poem.py", "uno-ssd1306", 2)).all()


def test_the_example_in_the_docs_runs(tmp_path):
    page = (Path(__file__).parents[2] / "docs/assets.md").read_text("utf-8")
    (tmp_path / "cave.py").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0], "utf-8")
    start = '<objectgroup><object id="1" name="start" x="0" y="0"/></objectgroup>'
    text = tiled_map(tmp_path, layer([1, 1, 1, 2]), start).read_text()
    (tmp_path / "level.tmx").write_text(text.replace("../", ""))
    picture("8").resize((16, 8)).save(tmp_path / "hero.png")
    bdf(tmp_path).rename(tmp_path / "chinese.bdf")
    play = Play(tmp_path / "cave.py")
    play.hold(Button.RIGHT, 10)
    assert play.texts == ["中文0"]


SCROLLING = """
from breadcade import Game
from breadcade.assets import load_cart

MAP = load_cart("noise.p8").map(0, 0, 64, 32)


class Scroll(Game):
    fps = 60

    def __init__(self, console):
        self.x = 0

    def update(self, pad):
        self.x = (self.x + 1) % 200

    def draw(self, screen):
        screen.camera(self.x, self.x // 16)
        screen.grid(MAP)
"""


def test_a_full_screen_scrolling_map_holds_60_fps_as_pico_firmware(tmp_path):
    noise = random.Random(1).randbytes
    gfx, cells = (noise(size).hex("\n", width) for size, width in ((8192, 64), (4096, 128)))
    (tmp_path / "noise.p8").write_text(f"pico-8 cartridge\n__gfx__\n{gfx}\n__map__\n{cells}\n")
    game = tmp_path / "scroll.py"
    game.write_text(SCROLLING)
    board = boards.load("pico-st7789").on("firmware")
    image = make_firmware(game, board, 1).image
    flash = image.binary.ljust(2 << 20, b"\xff")
    with Pico(flash, board, marks={"tick": image.address("game_tick")}) as pico:
        pico.run(3, mark="tick", count=13)
        first, last = pico.marks[2], pico.marks[12]
        assert last.bytes - first.bytes >= 10 * 240 * 240 * 2
        assert last.time - first.time == pytest.approx(10 / 60, abs=1e-4)
        assert (pico.glass() == on_the_desktop(game, "pico-st7789", 12)).all()
