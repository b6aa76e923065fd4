"""Run these with `pytest`. They play the game on modelled boards, with no window."""

from pathlib import Path

import pytest

from breadcade import Button
from breadcade.testing import Play

GAME = Path(__file__).parent
BOSS_WAVE = 6


def started(board=None, wave=0):
    """A game in which the first enemy of this wave has just appeared."""
    play = Play(GAME, board, draw=False)
    play.press(Button.START)
    play.game.wave = wave
    play.until(lambda: play.game.enemies)
    return play, next(iter(play.game.enemies))


def chase(play, enemy, done):
    """Keep the ship level with an enemy."""
    for _ in range(1000):
        if done():
            return
        play.game.y = enemy.y + enemy.kind.size / 2 - 6
        play.wait()
    raise AssertionError("the chase never ended")


@pytest.mark.parametrize(
    ("board", "go", "up"),
    [("pico-st7789", Button.A, Button.B), ("uno-ssd1306", Button.RIGHT, Button.UP)],
)
def test_a_boards_own_controls_leave_the_title_and_fly(board, go, up):
    play = Play(GAME, board, wired=True, draw=False)
    play.wait(2)
    assert play.texts == ["Best 0", "Push right or A"]
    play.press(go)
    assert play.texts == ["00000"]
    play.hold(up, 60)
    assert play.game.y == 7


def test_a_laser_destroys_a_saucer():
    play, saucer = started()
    chase(play, saucer, lambda: saucer.health == 0)
    assert play.texts == ["00010"]


def test_the_power_up_is_collected_and_not_shot():
    play, power = started(wave=2)
    chase(play, power, lambda: play.game.power == 1)
    assert (play.game.score, play.game.lives) == (50, 3)


def test_one_crash_costs_one_life():
    play, rock = started(wave=1)
    rock.x, rock.y, rock.health = play.game.x, play.game.y, 99
    play.wait(20)
    assert play.game.lives == 2


def test_beating_the_boss_starts_a_faster_round():
    play, boss = started("uno-ssd1306", BOSS_WAVE)
    play.game.shield = 1000
    chase(play, boss, lambda: play.game.level == 1)
    assert play.game.score == 500
    play.until(lambda: play.game.enemies)
    assert next(iter(play.game.enemies)).speed == 1


def test_the_best_score_outlasts_the_power():
    play, _ = started()
    play.until(lambda: play.game.lives == 0)
    score = play.game.score
    assert score > 0 and "GAME OVER" in play.texts
    play.press(Button.A)  # still steering: too soon to count
    assert "GAME OVER" in play.texts
    play.restart()
    play.wait()
    assert f"Best {score}" in play.texts
