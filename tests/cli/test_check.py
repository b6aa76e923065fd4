import json
from itertools import islice
from pathlib import Path
from statistics import median_high

import pytest

from breadcade import boards, loader
from breadcade.sim import trial
from breadcade.sim.session import GameSession
from tests.cli.samples import WALK, write
from tests.cli.test_new import PIXEL_BOARDS
from tests.emulators.firmware import emulate
from tests.emulators.measure import measure

pytestmark = pytest.mark.slow
GROWING = WALK.replace("= 10", "= 10\n        self.trail = []") + "        self.trail.append(1)\n"


def check(breadcade, *arguments):
    result = breadcade("check", *arguments, "--json")
    return result.status, json.loads(result.out)


def test_a_new_game_passes_on_every_preset_with_a_pixel_display(breadcade):
    breadcade("new", "hop")
    status, report = check(breadcade, "hop", "--frames", 200)
    rows = {row["board"]: row for row in report["boards"]}
    assert (status, report["portable"]) == (0, True)
    assert {name: rows[name]["problem"] for name in PIXEL_BOARDS} == dict.fromkeys(PIXEL_BOARDS)
    assert not rows["uno-lcd1602"]["runs"] and "80x16" in rows["uno-lcd1602"]["problem"]
    uno = rows["uno-ssd1306"]
    assert 0 < uno["ram"] < uno["ram_limit"] == 2048 and 0 < uno["flash"] < uno["flash_limit"]
    assert 0 < uno["bus"]["typical_ms"] <= uno["bus"]["worst_ms"] < uno["bus"]["budget_ms"]


def test_a_game_that_is_not_portable_runs_on_micropython_only(breadcade, tmp_path):
    write(tmp_path / "game.py", GROWING)
    pico = breadcade("check", "game.py", "--board", "pico-st7789", "--frames", 9)
    uno = breadcade("check", "game.py", "--board", "uno-ssd1306", "--frames", 9)
    assert (pico.status, uno.status) == (0, 1)
    assert pico.out.splitlines()[1].split()[:3] == ["pico-st7789", "micropython", "yes"]
    assert uno.out.splitlines()[1].split()[:3] == ["uno-ssd1306", "firmware", "no"]
    for text in pico.out, uno.err:
        assert "not portable" in text and "game.py:15" in text and "Pool" in text


def test_check_explains_micropython_failure_of_game_that_is_not_portable(breadcade, tmp_path):
    write(
        tmp_path / "game.py", f"import statistics\n{GROWING}        statistics.mean(self.trail)\n"
    )
    result = breadcade("check", "game.py", "--board", "pico-st7789", "--frames", 2)
    assert result.status == 1 and "not portable" in result.err
    assert "MicroPython has no module 'statistics'" in result.err


def test_a_game_too_large_for_the_chip_fails(breadcade, tmp_path):
    text = WALK.replace("= 10", "= 10\n        self.map = bytearray(1900)")
    write(tmp_path / "game.py", text.replace("self.x += 1", "self.map[self.x] += 1; self.x += 1"))
    status, report = check(breadcade, "game.py", "--board", "uno-ssd1306", "--frames", 9)
    (uno,) = report["boards"]
    assert (status, report["portable"], uno["runs"]) == (1, True, False)
    assert uno["ram"] > uno["ram_limit"] and "RAM" in uno["problem"]


def test_a_game_that_outgrows_the_chips_draw_list_fails(breadcade, tmp_path):
    crowd = "        n = 0\n        while n != self.x * 10:\n"
    write(tmp_path / "game.py", WALK + crowd + "            screen.pixel(n, 0, 7); n += 1\n")
    result = breadcade("check", "game.py", "--board", "uno-ssd1306", "--frames", 2)
    assert result.status == 1 and "max_items = 101" in result.err


def test_a_crash_in_play_fails_with_its_traceback(breadcade, tmp_path):
    write(tmp_path / "game.py", WALK.replace("+= 1", "//= 0"))
    result = breadcade("check", "game.py", "--board", "pico-st7789")
    assert result.status == 1 and "line 10" in result.err and "ZeroDivisionError" in result.err


def test_a_slow_bus_drops_draws_but_the_game_runs(tmp_path):
    flashing = WALK + "        self.x += 1\n        screen.clear(self.x & 1)\n    fps = 100\n"
    game = loader.load(write(tmp_path / "game.py", flashing))
    session = GameSession(game, boards.load("uno-ssd1306")).start()
    load, _ = trial.measure(session, islice(trial.monkey(1), 100))
    # A whole frame is at least 1,024 bytes of nine clocks each, at 400 kHz.
    assert load.typical_ms > 23.04 and (load.budget_ms, load.frames) == (10, 100)
    assert load.draws == pytest.approx(1000 / load.typical_ms, abs=2)


def test_a_game_too_large_for_micropythons_heap_fails(breadcade, tmp_path):
    write(tmp_path / "game.py", "MAP = [[0] * 250 for _ in range(250)]\n" + WALK)
    result = breadcade("check", "game.py", "--board", "pico-st7789", "--frames", 2)
    assert result.status == 1 and "MicroPython has 235 KB of heap" in result.err


def idle_check(breadcade, game, board, frames):
    write(Path("idle"), f"breadcade replay 1\n{frames}")
    return check(breadcade, game, "--board", board, "--replay", "idle")[1]["boards"][0]


@pytest.mark.parametrize("board", ["uno-ssd1306", "bluepill-ssd1306"])
def test_bus_figures_are_within_a_tenth_of_emulated_firmwares(breadcade, board):
    breadcade("new", "hop")
    bus = idle_check(breadcade, "hop", board, 30)["bus"]
    times = [frame.wire_us / 1000 for frame in emulate("hop", boards.load(board), 30).frames[1:]]
    assert bus["typical_ms"] == pytest.approx(median_high(filter(None, times)), rel=0.1)
    assert bus["worst_ms"] == pytest.approx(max(times), rel=0.1)


def test_bus_and_heap_figures_are_within_a_tenth_of_emulated_micropythons(breadcade):
    row = idle_check(breadcade, "dino", "pico-st7789", 31)
    emulated = measure("dino", frames=30, warm_up=1)
    assert row["bus"]["mean_ms"] == pytest.approx(emulated.wire_ms, rel=0.1)
    assert row["ram"] == pytest.approx(row["ram_limit"] - emulated.heap_free, rel=0.1)
