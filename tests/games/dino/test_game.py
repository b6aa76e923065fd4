from pathlib import Path

import pytest

from breadcade import Button
from breadcade.errors import UserError
from breadcade.games.dino import Dino, art
from breadcade.games.dino.game import CRASHED, RUNNING, TITLE
from breadcade.games.dino.rules import DINO_X, PIXEL
from breadcade.testing import Play
from tests.games.dino import bot
from tests.games.panels import PIXEL_PRESETS, board

PICTURES = Path(__file__).with_name("pictures")


def running(panel="web", **options):
    play = Play(Dino, panel, draw=False, **options)
    play.press(Button.START)
    return play


def run_to(play, score):
    run = play.game.run
    while run.score < score:
        play.hold(bot.buttons(run))
        assert play.game.state == RUNNING


def crash(play):
    play.until(lambda: play.game.state == CRASHED)


def test_behind_the_title_it_runs_and_jumps_by_itself():
    play = Play(Dino, "web", draw=False)
    heights = set()
    for _ in range(1200):
        play.wait()
        heights.add(play.game.run.dino.height)
        assert not play.game.run.crashed()
    assert play.game.state == TITLE and len(heights) > 10
    assert "Jump to start" in play.texts and not play.tones


@pytest.mark.parametrize("button", [Button.A, Button.UP])
def test_a_or_up_jumps_with_a_sound(button):
    play = running()
    play.wait(30)
    play.tones.clear()
    play.hold(button, 5)
    assert play.game.run.dino.height > 10 * PIXEL and play.tones


@pytest.mark.parametrize("button", [Button.B, Button.DOWN])
def test_b_or_down_ducks_while_held(button):
    play = running()
    play.hold(button, 5)
    assert play.game.run.dino.sprite is art.DUCKING
    play.wait()
    assert play.game.run.dino.sprite is art.RUNNING


def test_the_legs_clouds_and_ground_all_move():
    play = running()
    parts = [(2 * DINO_X, 184, 36, 8), (0, 40, 240, 60), (0, 196, 240, 28)]
    before = [play.art(*part) for part in parts]
    play.wait(28)
    assert all(play.art(*part) != was for part, was in zip(parts, before))


def test_the_score_starts_at_ten_points_a_second():
    play = running()
    play.wait(59)
    assert "00010" in play.texts


def test_speed_up_is_announced_at_100_and_200_only():
    play = running()
    for score, announced in [(99, 0), (100, 1), (150, 0), (200, 1), (250, 0), (300, 0)]:
        run_to(play, score)
        assert ("Speed up!" in play.texts) == announced


def test_a_crash_sounds_stops_the_run_and_keeps_a_better_best():
    play = running(saves={"best": 500})
    crash(play)
    play.tones.clear()
    score = play.game.run.score
    play.wait(120)
    assert {"GAME OVER", "HI 00500", f"{score:05d}"} <= set(play.texts)
    assert play.tones and play.bench.tone == 0 and play.saved("best") == 500


def test_a_new_best_survives_switching_off():
    play = running(saves={"best": 5})
    run_to(play, 40)
    crash(play)
    score = play.game.run.score
    play.wait(20)
    assert "NEW BEST!" in play.texts
    play.restart()
    assert f"HI {score:05d}" in play.texts


@pytest.mark.parametrize("button", [Button.A, Button.B])
def test_a_or_b_restarts_but_not_in_the_moment_of_the_crash(button):
    play = running()
    run_to(play, 110)
    crash(play)
    play.press(button)
    assert play.game.state == CRASHED
    play.wait(20)
    play.press(button)
    run = play.game.run
    assert (play.game.state, run.score, run.speed, len(run.obstacles)) == (RUNNING, 0, 96, 0)


@pytest.mark.parametrize("preset", PIXEL_PRESETS)
def test_it_starts_plays_and_restarts_with_the_boards_own_inputs(preset):
    play = Play(Dino, preset, wired=True, draw=False)
    has_buttons = play.bench.buttons & Button.A
    jump, duck = (Button.A, Button.B) if has_buttons else (Button.UP, Button.DOWN)
    dino = play.game.run.dino
    play.until(lambda: play.game.state == RUNNING, jump, limit=30)
    play.until(lambda: dino.sprite is art.DUCKING, duck, limit=30)
    play.until(lambda: dino.height, jump, limit=30)
    crash(play)
    play.wait(30)
    play.until(lambda: play.game.state == RUNNING, jump, limit=30)


@pytest.mark.parametrize("panel", ["uno-lcd1602", "128x32"])
def test_a_panel_too_small_to_jump_in_is_refused(panel, tmp_path):
    with pytest.raises(UserError, match="needs a screen of 120x64"):
        Play(Dino, board(panel, tmp_path))


@pytest.mark.parametrize(
    "panel", ["pico-st7789", "pico-ssd1306", "pimoroni-pico-display", "320x240", "160x128"]
)
def test_each_screen_looks_as_it_should(panel, tmp_path):
    play = Play(Dino, board(panel, tmp_path), draw=False, saves={"best": 99_999})
    play.wait(300)
    play.assert_picture(PICTURES / f"{panel}-title.png")
    play.press(Button.A)
    run_to(play, 205)
    play.assert_picture(PICTURES / f"{panel}-running.png")
    crash(play)
    play.wait(20)
    play.assert_picture(PICTURES / f"{panel}-crashed.png")


@pytest.mark.parametrize("panel", ["pico-st7789", "pico-ssd1306"])
@pytest.mark.parametrize("state", [TITLE, RUNNING, CRASHED])
def test_the_busiest_frame_fits_the_draw_list_even_with_a_best_beyond_its_digits(panel, state):
    play = Play(Dino, panel, draw=False, saves={"best": 2**31 - 1})
    play.wait()
    game = play.game
    game.state, game.timer, game.run.score = state, int(state == RUNNING), 99_999
    while obstacle := game.run.obstacles.spawn():
        obstacle.x = 50 * PIXEL
    assert "HI 99999" in play.texts
