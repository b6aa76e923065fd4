"""Snake on the Uno, from the file that a user would flash."""

import statistics

import pytest

from breadcade import Button, boards
from breadcade.games.snake.game import PLAYING, STEERING
from tests.chips.benches import board, same, tap
from tests.emulators.firmware import Built
from tests.emulators.rig import Reference
from tests.games.snake.bot import greedy

pytestmark = pytest.mark.slow
BOARD = boards.load("uno-lcd1602")


def stick(game, frame):
    """Eat six apples, then turn in a circle until bitten."""
    if game.state != PLAYING:
        return Button.RIGHT if frame == 20 else 0
    rules = game.rules
    way = greedy(rules) if rules.score() < 6 else (rules.heading + 1) & 3
    return STEERING[way] if rules.queued == 0 and way != rules.aim else 0


def test_snake_plays_by_joystick_like_the_desktop_within_its_budgets(tmp_path):
    snake = Built("snake", BOARD, 7, tmp_path / "snake.hex")
    assert snake.usage.flash <= 16 * 1024
    assert snake.usage.ram <= 1024
    reference = Reference("snake", BOARD, 7).start()
    game = reference.game
    steps = []
    with snake.switch_on() as uno:
        assert uno.start().serial == "seed 7\n"
        for number in range(2000):
            head, buttons = game.rules.head, stick(game, number)
            for each in uno, reference:
                each.bench.hold(buttons)
            frame = uno.step()
            if reference.step().drew and frame.drew:
                assert same(uno.glass(), reference.glass()), f"update {number}"
            if game.rules.head != head:
                steps.append(frame)
            if game.best:
                break
        uno.step(10)
        assert game.best == 6 and same(uno.glass(), reference.step(10).glass())
        assert sum(frame.drew for frame in uno.frames) > 0.95 * len(uno.frames)
        assert uno.faults == []
        assert snake.usage.stack - 80 <= uno.stack <= snake.usage.stack
        saved = uno.storage
    assert statistics.median(frame.bytes for frame in steps) <= 30
    assert statistics.median(frame.micros for frame in steps) <= 5000

    with snake.switch_on(storage=saved) as uno:
        uno.start().step(20)
        uno.bench.hold(Button.RIGHT)
        uno.step(10)
        assert b"Best     6" in uno.bench.panel.cells()[1]


def test_it_also_fits_with_a_colour_panel():
    panel = board("uno-st7735")
    reference = Reference("snake", panel, 1)
    with Built("snake", panel).switch_on() as uno:
        for each in uno, reference:
            each.start().step(60)
            tap(each, Button.A, 3, 100)
        assert reference.game.state == PLAYING and same(uno.glass(), reference.glass())
