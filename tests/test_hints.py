"""Slips that people make on their first day, and the advice that each one gets."""

import pytest

from breadcade import cli, hints
from breadcade.testing import Play

GAME = """
from breadcade import Align, Button, Game, Pool, Sound, Sprite

DOT = Sprite.from_art("8", "9")
BEEP = Sound.sweep(600, 200, 80)


class Bullet:
    def __init__(self, x, y):
        self.x = x + y


class Slip(Game):
    def update(self, pad):
        self.pad = pad

    def draw(self, screen):
        pad = self.pad
        {line}
"""


def advice_for(line, folder, board="uno-ssd1306"):
    (folder / "slip.py").write_text(GAME.format(line=line), "utf-8")
    with pytest.raises((TypeError, AttributeError, ValueError, IndexError)) as raised:
        Play(folder / "slip.py", board).wait()
    return hints.advice(raised.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("screen.pixel(1, 1, (255, 255, 255))", "`colour` was given (255, 255, 255), and must"),
        ("screen.text('a', 1, 1, 'white')", "7 for white"),
        ("screen.clear(1.5)", "`colour` was given 1.5"),
        ("screen.grid(DOT)", "must be a Grid"),
        ("screen.clear('black')", "`colour` was given 'black'"),
        ("screen.text('a', 1, 1, align='center')", "Align.CENTRE"),
        ("screen.text('a', 1, 1, color=7)", "Did you mean `colour`?"),
        ("screen.text('♥', 1, 1)", "load_font"),
        ("screen.sprite(DOT, 1, 1, 5 / 4)", "`frame` was given 1.25"),
        ("screen.sprite(DOT, 1, 1, scale=1.5)", "`scale` was given 1.5"),
        ("screen.sprite('ship.png', 1, 1)", "load_sprite"),
        ("screen.sprite(1, 1, DOT)", "`sprite` was given 1"),
        ("screen.sprite(DOT, (1, 1))", "It takes sprite, x, y, frame"),
        ("screen.rectangle(1, 1, 2, 2, 7)", "Did you mean `rect`?"),
        ("screen.fill(0)", "screen.clear"),
        ("pad.held('up')", "Button.UP"),
        ("pad.down", "pad.held(Button.DOWN)"),
        ("pad.held(Button.left)", "Did you mean `LEFT`?"),
        ("BEEP.play()", "self.console.play(sound)"),
        ("Pool(Bullet, 8)", "Pool(lambda: Bullet(0, 0), 8)"),
        ("Pool(Bullet(0, 0), 8)", "the class itself"),
        ("Pool(list, 8).append(1)", "pool.spawn()"),
        ("Pool(list, 8).spawn(1, 2)", "It takes nothing"),
        ("Pool(list, 0).spawn().x", "when its Pool is full"),
    ],
)
def test_a_slip_is_told_what_to_write(line, advice, tmp_path):
    assert advice in advice_for(line, tmp_path)


@pytest.mark.parametrize(
    "line",
    ["self.nothing", "None.x", "Bullet(1)", "[][0]", "Pool(lambda: Bullet(1, 'a'), 8)", "1 + ''"],
)
def test_the_games_own_mistakes_get_no_guess(line, tmp_path):
    assert advice_for(line, tmp_path) == ""


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("screen.fill(0)", "'Screen' object has no attribute 'fill'\nUse screen.clear(colour)."),
        ("Pool(list, 8).remove(1)", "has no attribute 'remove'\nUse pool.free(item)."),
        ("self.width", "Did you mean '.console.width' instead of '.width'?"),
    ],
)
def test_the_command_prints_our_advice_or_else_pythons(line, ending, tmp_path, capsys):
    (tmp_path / "slip.py").write_text(GAME.format(line=line))
    assert cli.main(["run", str(tmp_path / "slip.py"), "--frames", "1"]) == 1
    assert capsys.readouterr().err.endswith(ending + "\n")


def test_a_pitch_given_to_play_fails_there_and_not_later_in_the_mixer(tmp_path):
    assert "must be a Sound" in advice_for("self.console.play(440)", tmp_path, "pico-st7789")
