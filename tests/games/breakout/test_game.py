from pathlib import Path

import pytest

from breadcade import Button
from breadcade.errors import UserError
from breadcade.games.breakout import Breakout, art
from breadcade.games.breakout.game import CLEARED, OVER, PLAYING, SERVING, TITLE
from breadcade.games.breakout.rules import FIRE, PIXEL
from breadcade.testing import Play
from tests.games.breakout import bot
from tests.games.panels import PIXEL_PRESETS, board

PICTURES = Path(__file__).with_name("pictures")


def serving(panel="bluepill-ssd1306", draw=False, **options):
    play = Play(Breakout, panel, draw=draw, **options)
    play.press(Button.START)
    return play


def rally(play, frames):
    for _ in range(frames):
        play.lean(bot.lean(play.game.court))


def miss(play):
    """Serve, and put the ball behind the paddle."""
    play.until(lambda: play.game.state == PLAYING)
    for ball in play.game.court.balls:
        ball.y, ball.dy = play.game.court.height * PIXEL, 1
    play.wait()


def hearts(play):
    return [play.game.look.hearts.get(i, 0) for i in range(3)].count(art.FULL_HEART)


def test_the_ball_waits_on_a_12_pixel_paddle_under_the_wall():
    play = serving()
    play.assert_art("......##......\n" * 2 + ".############.\n" * 2, 57, 60)
    play.assert_art("###.###.\n" * 3 + "........", 120, 28)
    assert {"00000", "LEVEL 1"} <= set(play.texts) and hearts(play) == 3


@pytest.mark.parametrize("button", [Button.A, Button.UP, Button.START])
def test_a_button_serves_at_once(button):
    play = serving()
    play.press(button)
    assert play.game.court.balls[0].dy < 0


def test_with_no_button_it_serves_after_two_seconds():
    play = serving()
    assert play.until(lambda: play.game.state == PLAYING) == pytest.approx(120, abs=2)


def test_a_and_b_steer_only_until_something_better_has():
    play = serving()
    paddle = play.game.court.paddle
    play.hold(Button.B, 10)
    assert paddle.x > 70 * PIXEL
    play.hold(Button.A, 20)
    assert paddle.x < 58 * PIXEL
    play.press(Button.RIGHT)
    before = paddle.x
    play.hold(Button.A, 10)
    assert paddle.x == before


def test_three_misses_end_the_game_and_the_best_survives_switching_off():
    play = serving(saves={"best": 10})
    rally(play, 500)
    for left in (2, 1, 0):
        miss(play)
        assert (hearts(play), play.game.state) == (left, SERVING if left else OVER)
    score = play.game.court.score
    assert "NEW BEST!" in play.texts and len(set(play.tones)) > 5
    play.restart()
    assert f"BEST {score:05d}" in play.texts


def test_a_worse_game_keeps_the_best_and_a_last_lunge_does_not_restart():
    play = serving(saves={"best": 9000})
    rally(play, 500)
    for _ in range(3):
        miss(play)
    play.turn(3)
    assert "GAME OVER" in play.texts and play.saved("best") == 9000
    play.wait(60)
    play.turn(3)
    court = play.game.court
    assert (play.game.state, court.score, court.bricks, hearts(play)) == (SERVING, 0, 160, 3)


def test_clearing_the_wall_brings_a_heart_and_a_faster_level_with_another_wall():
    play = serving()
    court = play.game.court
    pace = court.pace
    miss(play)
    while court.bricks:
        rally(play, 1)
        assert play.game.lives
    lives = play.game.lives
    assert play.game.state == CLEARED and "WALL CLEARED!" in play.texts
    play.until(lambda: play.game.state == SERVING)
    assert "LEVEL 2" in play.texts and court.score == play.saved("best") == 1600
    assert 0 < court.bricks < 160 and court.pace > pace and hearts(play) == lives + 1


def test_the_walls_go_round_and_the_level_stops_at_99():
    play = serving()
    for _ in range(18 * art.WALLS.frames):
        play.game.next_level()
    assert "LEVEL 99" in play.texts and play.game.court.bricks == 160


@pytest.mark.slow
def test_a_frame_averages_at_most_50_bytes_on_the_oleds_bus():
    play = serving(draw=True)
    before = play.bench.bus_bytes
    rally(play, 3600)
    assert play.game.level > 1 and play.game.lives
    assert (play.bench.bus_bytes - before) / 3600 <= 50


def work(play, control, way, frames):
    """Use one wired input for a while, leftwards (-1) or rightwards (1), then let go."""
    for frame in range(frames):
        if control == "knob":
            play.turn(way if frame % 4 == 0 else 0)
        elif control == "lean":
            play.lean(120 * way)
        elif control == "arrows":
            play.hold(Button.RIGHT if way > 0 else Button.LEFT)
        else:
            play.hold(Button.B if way > 0 else Button.A)
    play.wait(15)


@pytest.mark.parametrize(
    ("preset", "control"),
    [("bluepill-ssd1306", control) for control in ("knob", "lean", "arrows")]
    + [(preset, "arrows" if "uno" in preset else "A and B") for preset in PIXEL_PRESETS],
)
def test_any_one_input_starts_plays_and_restarts(preset, control):
    play = Play(Breakout, preset, wired=True, draw=False)
    paddle = play.game.court.paddle
    play.wait(30)
    assert play.game.state == TITLE
    work(play, control, 1, 25)
    assert paddle.x > 80 * PIXEL
    work(play, control, -1, 60)
    assert paddle.x < 48 * PIXEL
    while play.game.state != OVER:
        miss(play)
    play.wait(60)
    work(play, control, 1, 20)
    assert play.game.state == SERVING


@pytest.mark.parametrize("panel", ["uno-lcd1602", "128x32", "80x160"])
def test_a_panel_smaller_than_the_court_is_refused(panel, tmp_path):
    with pytest.raises(UserError, match="needs a screen of 128x64"):
        Play(Breakout, board(panel, tmp_path))


@pytest.mark.parametrize(
    "panel",
    ["uno-ssd1306", "pico-st7789", "pimoroni-pico-display", "160x128", "320x240", "135x240"],
)
def test_each_screen_looks_as_it_should(panel, tmp_path):
    play = Play(Breakout, board(panel, tmp_path), draw=False, saves={"best": 99_999})
    play.assert_picture(PICTURES / f"{panel}-title.png")
    play.press(Button.START)
    rally(play, 700)
    play.assert_picture(PICTURES / f"{panel}-playing.png")
    while play.game.state != OVER:
        miss(play)
    play.wait(60)
    play.assert_picture(PICTURES / f"{panel}-over.png")


@pytest.mark.parametrize("panel", ["uno-ssd1306", "pico-st7789"])
def test_the_busiest_frame_fits_the_draw_list_even_with_a_best_beyond_its_digits(panel):
    play = Play(Breakout, panel, saves={"best": 2**31 - 1})
    assert "BEST 99999" in play.texts
    play.press(Button.START)
    play.press(Button.START)
    court = play.game.court
    court.score = 99_999
    court.split()
    court.empower(FIRE)
    court.shot_y, court.capsule = court.paddle_top, FIRE
    for column in range(3):
        court.smash(column, 0)
        play.wait()
    assert "99999" in play.texts and court.shot_y and court.capsule
