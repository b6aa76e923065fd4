"""The example shooter, played by one pilot under CPython and on each kind of target."""

from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards
from breadcade.targets import web
from breadcade.testing import Play
from tests.emulators import measure
from tests.emulators.bare_pico import BarePico
from tests.emulators.firmware import Built
from tests.targets.test_web import KEYS, Tab, browser  # noqa: F401

pytestmark = pytest.mark.slow

SHOOTER = Path(__file__).parents[2] / "examples" / "shooter"
SEED = 3


def steer(game, go, up, down):
    """Leave the title, then line up with the nearest enemy and never dodge."""
    if game.state != 1:
        return go if game.ticks % 16 > 11 else 0
    ahead = [enemy for enemy in game.enemies if enemy.health and enemy.x > game.x]
    if not ahead:
        return 0
    target = min(ahead, key=lambda enemy: enemy.x)
    gap = target.y + target.kind.size / 2 - game.y - 6
    return down if gap > 2 else up if gap < -2 else 0


def flight(board, stretches, keys=(Button.A, Button.B, Button.A)):
    """What was held in each update of some stretches of play, and the picture after each."""
    play = Play(SHOOTER, board, seed=SEED, draw=False)
    record = []
    for length in stretches:
        inputs = []
        for _ in range(length):
            inputs.append(steer(play.game, *keys))
            play.hold(inputs[-1])
        record.append((inputs, np.asarray(play.picture())))
    assert play.game.score or play.game.best, "nothing was shot"
    return play.game, record


def follow(rig, record):
    for inputs, picture in record:
        for buttons in inputs:
            rig.bench.hold(buttons)
            rig.step()
        assert (rig.glass() == picture).all()


def test_on_an_uno_from_the_title_to_the_boss_and_game_over():
    game, record = flight("uno-ssd1306", [8] + [100] * 15, (Button.RIGHT, Button.UP, Button.DOWN))
    assert game.best > 500
    with Built(SHOOTER, boards.load("uno-ssd1306"), SEED).switch_on() as uno:
        follow(uno.start(), record)
        assert not uno.faults
        assert sum(frame.drew for frame in uno.frames) >= 0.99 * len(uno.frames)


def test_on_a_pico_as_firmware():
    _, record = flight("pico-st7789", [8, 70, 70])
    with BarePico.with_game(SHOOTER, boards.load("pico-st7789").on("firmware"), SEED) as pico:
        follow(pico.start(), record)


def test_on_a_pico_under_micropython():
    _, record = flight("pico-st7789", [8, 70, 40])
    inputs = [buttons for stretch, _ in record for buttons in stretch]
    following = iter([*inputs[1:], 0])
    with measure.started(SHOOTER, seed=SEED) as pico:
        for stretch, picture in record:
            measure.play(pico, [next(following) for _ in stretch])
            assert (pico.glass() == picture).all()


def test_in_a_browser(browser, tmp_path):  # noqa: F811
    _, record = flight("web", [8, 150, 150])
    web.build(SHOOTER, boards.load("web"), tmp_path / "shooter.html", seed=SEED)
    with browser.new_context() as context:
        tab = Tab(context, tmp_path / "shooter.html")
        held = 0
        for inputs, picture in record:
            for buttons, run in groupby(inputs):
                if held and buttons != held:
                    tab.page.keyboard.up(KEYS[held])
                if held := buttons:
                    tab.page.keyboard.down(KEYS[buttons])
                tab.crank(len(list(run)))
            assert (tab.pixels() == picture).all()
