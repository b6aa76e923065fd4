import re
from pathlib import Path

import pytest
from PIL import Image

from breadcade import Button, Game
from breadcade.errors import UserError
from breadcade.pytest_plugin import RENEW
from breadcade.testing import Play
from tests.cli.samples import Probe


@pytest.fixture(autouse=True)
def comparing(monkeypatch, tmp_path):
    monkeypatch.delenv(RENEW, raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def test_scripted_inputs_reach_the_pad():
    play = Play(Probe)
    play.press(Button.A)
    play.hold(Button.LEFT | Button.B, 2)
    play.turn(-3)
    play.lean(40, 100)
    assert play.frames == 6
    assert play.game.seen == [
        (16, 0, 0, 0), (0, 0, 0, 0), (36, -127, 0, 0), (36, -127, 0, 0), (0, 0, 0, -3),
        (2, 40, 100, 0),
    ]  # fmt: skip


def test_until_counts_updates_and_gives_up():
    play = Play(Probe)
    assert play.until(lambda: play.game.x == 7, holding=Button.RIGHT) == 7
    with pytest.raises(AssertionError, match="did not happen in 5 updates"):
        play.until(lambda: False, limit=5)


def test_wired_inputs_go_through_the_boards_own_parts():
    play = Play(Probe, "pico-st7789", wired=True)
    play.press(Button.A)
    play.turn(2)
    play.wait(3)
    assert (play.game.count, play.game.x) == (1, 2)
    with pytest.raises(UserError, match="pico-st7789 has no input that gives UP"):
        play.press(Button.UP)


def test_a_wired_stick_gives_both_directions_and_a_lean():
    play = Play(Probe, "uno-lcd1602", wired=True)
    play.hold(Button.RIGHT, 2)
    assert play.game.seen[-1][:2] == (Button.RIGHT, 127)
    play.lean(0, -80, 2)
    assert play.game.seen[-1][:2] == (Button.UP, 0)
    assert -127 < play.game.seen[-1][2] < -64


def test_tones_are_heard():
    play = Play(Probe)
    play.press(Button.A)
    assert play.tones == [440, 880]


def test_saves_start_fresh_and_outlast_a_restart():
    play = Play(Probe, saves={"count": 4})
    play.press(Button.A)
    play.restart()
    assert (play.game.count, play.saved("count"), play.game.seen) == (5, 5, [])
    assert Play(Probe).game.count == 0


def test_a_game_that_is_not_drawn_still_shows_when_looked_at():
    play = Play(Probe, draw=False)
    play.press(Button.A)
    assert play.session.draws == 0
    assert play.texts == ["count 1"]


@pytest.mark.parametrize(
    "board, ink", [("pico-st7789", "8"), ("web", "8"), ("uno-ssd1306", "#"), ("uno-lcd1602", "#")]
)
def test_the_glass_reads_as_text_art(board, ink):
    play = Play(Probe, board)
    play.hold(Button.RIGHT)
    assert play.art(0, 0, 4, 3).split() == ["....", f".{ink * 2}.", f".{ink * 2}."]


def test_art_is_in_the_games_own_pixels_however_it_is_scaled():
    class Small(Game):
        size = (7, 3)
        fill = True
        background = 1

        def draw(self, screen):
            screen.line(1, 1, 6, 1, 10)

    play = Play(Small)
    play.assert_art("""
        ...111?
        .AAAAAA
    """)
    with pytest.raises(AssertionError, match=r"\n\.\.   \.\.\naa   \.a   <"):
        play.assert_art(".. aa")
    with pytest.raises(AssertionError, match="does not lie within the picture"):
        play.assert_art("???", x=5)


def test_reference_pictures_fail_until_they_are_renewed(tmp_path, monkeypatch):
    file = tmp_path / "pictures/start.png"
    play = Play(Probe)
    with pytest.raises(AssertionError, match="does not exist.*--renew-pictures"):
        play.assert_picture(file)
    with monkeypatch.context() as patch:
        patch.setenv(RENEW, "1")
        play.assert_picture(file)
    play.assert_picture(file)
    assert Image.open(file).size == (240, 240)
    play.hold(Button.RIGHT)
    with pytest.raises(AssertionError, match="differs in 4 pixels, between 0, 1 and 2, 2"):
        play.assert_picture(file)


def test_a_misused_part_fails_the_test():
    play = Play(Probe)
    play.bench.panel.fault("too soon")
    with pytest.raises(AssertionError, match="too soon"):
        play.wait()


def test_a_recording_plays_to_the_same_place(tmp_path):
    play = Play(Probe, "uno-ssd1306", seed=99, saves={"count": 7})
    play.press(Button.A | Button.B)
    play.session.recording.write(tmp_path / "a.replay")
    again = Play.replay(Probe, tmp_path / "a.replay")
    assert (again.game.x, again.game.count) == (play.game.x, 8)
    assert again.picture() == play.picture()


def test_the_manuals_examples_pass():
    manual = (Path(__file__).parents[1] / "docs/testing.md").read_text()
    names = {"__name__": "manual"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), names)
    assert [test() for name, test in names.items() if name.startswith("test_")] == [None, None]
