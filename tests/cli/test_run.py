import json

import pytest
from PIL import Image

from breadcade.sim.session import GameSession
from tests.cli.samples import WALK, write

HEAD = "breadcade replay 1\n"
WHITE = (255, 243, 239)  # colour 7, through RGB565


@pytest.mark.parametrize(
    "game, size", [("dino", (240, 240)), ("snake", (80, 16)), ("breakout", (128, 64))]
)
def test_the_screenshot_is_the_glass_of_the_games_own_board(breadcade, game, size):
    assert breadcade("run", game, "--frames", 3, "--screenshot", "out/a.png")[:2] == (0, "")
    picture = Image.open("out/a.png")
    assert picture.size == size and len(picture.getcolors()) > 1


def test_the_last_update_is_drawn_even_when_the_bus_is_behind(breadcade, tmp_path):
    write(tmp_path / "a.py", WALK + "\n    fps = 1000\n")
    write(tmp_path / "r", HEAD + "4 RIGHT")
    result = breadcade("run", "a.py", "--replay", "r", "--screenshot", "a.png", "--json")
    assert json.loads(result.out)["draws"] == 2
    assert Image.open("a.png").getbbox() == (14, 5, 16, 7)
    assert Image.open("a.png").getpixel((14, 5)) == WHITE


def test_json_is_alone_on_standard_output(breadcade, tmp_path):
    write(tmp_path / "a.py", "print('loading')\n" + WALK + "        print('drawing')\n")
    result = breadcade("run", "a.py", "--frames", 31, "--seed", 0, "--json")
    report = json.loads(result.out)
    assert (report["frames"], report["seed"], report["worst_bus_bytes"]) == (31, 0, 0)
    assert report["time_ms"] == pytest.approx(1000, abs=1)
    assert 240 * 240 * 2 < report["bus_bytes"] < 240 * 240 * 2 + 50
    assert report["bus_ms"] == pytest.approx(report["bus_bytes"] * 8 / 62_500, abs=0.01)
    assert result.err == "loading\n" + "drawing\n" * 31
    assert breadcade("run", "a.py", "--frames", 1).out == "loading\ndrawing\n"


def test_a_replay_gives_the_seed_board_and_length_unless_options_do(breadcade, tmp_path):
    write(tmp_path / "r", HEAD + "board web\nseed 5\n7")

    def used(*options):
        report = json.loads(breadcade("run", "snake", "--replay", "r", "--json", *options).out)
        return report["board"], report["seed"], report["frames"]

    assert used() == ("web", 5, 7)
    assert used("--board", "uno-ssd1306", "--seed", 0, "--frames", 9) == ("uno-ssd1306", 0, 9)


def test_the_seed_also_fixes_pythons_own_random_numbers(breadcade, tmp_path):
    rolling = "import random\nprint(random.random())\n" + WALK + "        print(random.random())\n"
    game = write(tmp_path / "a.py", rolling)
    runs = [breadcade("run", game, "--frames", 2, "--seed", seed).out for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_the_gif_lasts_as_long_as_the_run(breadcade, tmp_path):
    write(tmp_path / "r", HEAD + "30 RIGHT")
    breadcade("run", write(tmp_path / "a.py"), "--replay", "r", "--gif", "a.gif")
    gif = Image.open("a.gif")
    times = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
    assert len(times) >= 28 and sum(times) == pytest.approx(1000, abs=20)


def test_runs_start_from_fresh_saves_and_keep_none(breadcade, tmp_path):
    saving = "\n    def start(self):\n        print(self.console.load('n'))\n"
    write(tmp_path / "a.py", WALK + saving + "        self.console.save('n', 9)\n")
    assert [breadcade("run", "a.py", "--frames", 2).out for _ in range(2)] == ["0\n", "0\n"]
    assert [file.name for file in tmp_path.iterdir()] == ["a.py"]


def test_a_strict_models_fault_fails_the_run(breadcade, monkeypatch):
    def start_in_a_hurry(session, start=GameSession.start):
        session.bench.chip.sleep_us = lambda micros: None
        start(session)
        del session.bench.chip.sleep_us
        return session

    monkeypatch.setattr(GameSession, "start", start_in_a_hurry)
    result = breadcade("run", "dino", "--frames", 1, "--json")
    assert result.status == 1 and json.loads(result.out)["faults"]
    assert result.err.startswith("fault on pico-st7789: ST7789")


@pytest.mark.slow
def test_an_fpga_runs_its_logic(breadcade):
    result = breadcade("run", "snake", "--board", "ulx3s", "--frames", 3, "--screenshot", "a.png")
    picture = Image.open("a.png")
    assert result.status == 0 and picture.size == (320, 240) and len(picture.getcolors()) > 1
