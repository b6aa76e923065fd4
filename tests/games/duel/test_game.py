from pathlib import Path

import pytest

from breadcade import Button
from breadcade.games.duel import music
from breadcade.games.duel.game import Scene
from breadcade.testing import Play
from tests.games.duel.ring import FORGE, RONIN, VICE, WELL, fight, leap, stomp

PICTURES = Path(__file__).parent / "pictures"


def finish(play, winner, loser):
    for _ in range(5):
        stomp(play, winner, loser)
    play.wait(45)


def test_the_title_fills_the_panel():
    play = Play("duel", "pico-st7789", draw=False)
    play.wait(30)
    assert (play.game.console.width, play.game.console.height) == (128, 128)
    assert play.picture().getbbox()[::2] == (0, 240)
    play.assert_picture(PICTURES / "title.png")


@pytest.mark.parametrize(("name", "arena"), [("well", WELL), ("vice", VICE), ("forge", FORGE)])
def test_the_arenas_look_as_they_should(name, arena):
    play, _ = fight(arena=arena)
    play.wait(30)
    play.hold(Button.A | Button.B, 25)
    play.hold(Button.B, 7)
    play.assert_picture(PICTURES / f"{name}.png")


@pytest.mark.slow
@pytest.mark.parametrize(("go", "other"), [(Button.A, Button.B), (Button.RIGHT, Button.LEFT)])
def test_two_buttons_or_a_stick_start_play_and_restart_it(go, other):
    play = Play("duel", "pico-st7789", draw=False)
    game = play.game
    for button in (other, other, go, go):
        play.press(button)
    while game.scene != Scene.RESULT:
        leap(play, 22, go)
        assert play.frames < 10_000
    play.wait(45)
    assert "MASTER" in play.texts
    play.press(go)
    assert (game.scene, game.match.red.score, game.match.blue.score) == (Scene.READY, 0, 0)


def test_the_knob_chooses_too():
    play = Play("duel", "pico-st7789", draw=False)
    play.turn(-1)
    play.press(Button.START)
    play.turn(2)
    assert (play.game.rival, play.game.match.arena.theme.name) == (3, "THE FORGE")


def test_points_add_up_over_wins_and_the_best_is_saved():
    play, match = fight(RONIN)
    finish(play, match.red, match.blue)
    assert "SCORE 200" in play.texts
    play.press(Button.A)
    assert match.arena.theme.name == "THE VICE"
    play.until(lambda: play.game.scene == Scene.FIGHT)
    stomp(play, match.red, match.blue)
    finish(play, match.blue, match.red)
    play.press(Button.A)
    assert (play.game.points, play.saved("best")) == (0, 220)
    play.restart()
    assert "BEST 220" in play.texts


def test_two_players_set_no_record_and_a_late_press_does_not_skip_the_result():
    play, match = fight()
    for _ in range(5):
        stomp(play, match.red, match.blue)
    play.press(Button.A)
    play.wait(45)
    assert "RED WINS" in play.texts and play.saved("best") == 0
    play.press(Button.B)
    assert play.game.scene == Scene.TITLE


def test_the_demonstration_is_silent_under_the_tune_and_a_fight_is_not():
    play = Play("duel", "pico-st7789", draw=False)
    play.wait(200)
    assert len(play.tones) > 10 and set(play.tones) <= set(music.TITLE.tones[::2])
    play, _ = fight()
    leap(play, 30)
    play.wait(30)
    assert {music.FIGHT.tones[0], music.LEAP.tones[0], music.CLING.tones[0]} <= set(play.tones)
