from pathlib import Path
from statistics import mean

import pytest

from breadcade import Button
from breadcade.games.snake import Snake, art
from breadcade.games.snake.game import OVER, PLAYING, STEERING, TITLE
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP
from breadcade.testing import Play
from tests.games.panels import WIRED_PRESETS, board
from tests.games.snake.bot import greedy, hamiltonian

PICTURES = Path(__file__).with_name("pictures")


def playing(panel="uno-lcd1602", draw=False, **options):
    play = Play(Snake, panel, draw=draw, **options)
    play.hold(Button.RIGHT)
    return play


def step(play, direction=None):
    """Steer, and wait for the snake to move. Returns the frames that it took."""
    rules = play.game.rules
    head = rules.head
    holding = 0 if direction is None else STEERING[direction]
    return play.until(lambda: rules.head != head or rules.over(), holding, limit=12)


def grow(play, score):
    while play.game.rules.score() < score:
        step(play, greedy(play.game.rules))
        assert play.game.state == PLAYING


def bite(play):
    while play.game.state == PLAYING:
        step(play, (play.game.rules.aim + 1) & 3)


def lit(play):
    return {cell for cell, dot in enumerate("".join(play.art(0, 0, 20, 16).split())) if dot == "#"}


def test_the_title_waits_for_a_push_which_also_steers():
    play = Play(Snake, "uno-lcd1602")
    play.wait(100)
    assert play.game.state == TITLE
    assert [row[5:].strip() for row in play.bench.panel.cells()] == [b"S N A K E", b"Push to go"]
    play.lean(0, -127)
    step(play)
    assert (play.game.rules.length, play.game.rules.heading) == (3, UP)


def test_it_starts_at_five_steps_a_second_and_speeds_up_as_it_grows():
    play = playing()
    assert sum(step(play) for _ in range(5)) == Snake.fps
    grow(play, 10)
    assert step(play, greedy(play.game.rules)) == Snake.fps * 180 // 1000


@pytest.mark.parametrize(
    ("presses", "headings"),
    [
        ([Button.LEFT], [RIGHT, RIGHT]),
        ([Button.UP, Button.LEFT], [UP, LEFT]),
        ([Button.UP | Button.LEFT], [UP, LEFT]),
        ([Button.DOWN | Button.LEFT], [DOWN, LEFT]),
        ([Button.A], [UP, UP]),
        ([Button.B, Button.B], [DOWN, LEFT]),
    ],
)
def test_presses_between_two_steps_are_queued_and_never_reverse(presses, headings):
    play = playing()
    for buttons in presses:
        play.press(buttons)
    for heading in headings:
        step(play)
        assert play.game.rules.heading == heading


@pytest.mark.parametrize(("detents", "aim"), [(1, DOWN), (-1, UP), (2, LEFT), (-90, LEFT)])
def test_a_detent_of_the_knob_is_a_quarter_turn(detents, aim):
    play = playing()
    play.turn(detents)
    assert play.game.rules.aim == aim


def test_on_the_lcd_the_snake_is_steady_and_the_food_blinks():
    play = playing()
    grow(play, 4)
    rules, food_shown = play.game.rules, set()
    for _ in range(Snake.fps):
        play.wait()
        dots = lit(play)
        assert dots - {rules.food} == {cell for cell in range(320) if rules.occupied(cell)}
        food_shown.add(rules.food in dots)
    assert food_shown == {True, False}


def test_every_piece_of_the_snake_joins_the_next():
    play = playing("web")
    rules, field = play.game.rules, play.game.look.field

    def open_sides(cell):
        tile = field.get(cell % 20, cell // 20)
        if tile == 0 or tile >= art.APPLE:
            return set()
        way = (tile - 1) & 3
        sides = {art.BODY: {way, way ^ 2}, art.BEND: {way ^ 2, (way + 1) & 3}, art.TAIL: {way}}
        return sides.get(tile - way, {way ^ 2})

    while rules.score() < 12:
        step(play, greedy(rules))
        wanted, cell = {cell: set() for cell in range(320)}, rules.tail
        while cell != rules.head:
            way = rules.direction(cell)
            wanted[cell].add(way)
            cell = rules.beside(cell, way)
            wanted[cell].add(way ^ 2)
        assert {cell: open_sides(cell) for cell in range(320)} == wanted


def test_a_step_costs_the_lcd_at_most_30_bytes_on_average():
    play = playing(draw=True)
    costs = []
    for _ in range(100):
        before = play.bench.bus_bytes
        step(play, greedy(play.game.rules))
        costs.append(play.bench.bus_bytes - before)
    assert play.game.rules.score() > 5
    assert mean(costs[1:]) <= 30


def test_a_bite_ends_the_game_and_the_best_survives_switching_off():
    play = playing("web", saves={"best": 2})
    grow(play, 5)
    bite(play)
    score = play.game.rules.score()
    assert "NEW BEST!" in play.texts
    play.restart()
    assert f"BEST {score}" in play.texts


def test_a_worse_game_keeps_the_best_and_a_late_turn_does_not_restart():
    play = playing(saves={"best": 200})
    grow(play, 2)
    bite(play)
    play.wait()
    play.press(Button.UP)
    assert "GAME OVER" in play.texts and play.saved("best") == 200
    play.wait(30)
    play.press(Button.UP)
    assert (play.game.state, play.game.rules.score()) == (PLAYING, 0)


@pytest.mark.slow
def test_a_bot_fills_all_320_cells_and_wins():
    play = playing()
    rules = play.game.rules
    while not rules.over():
        step(play, hamiltonian(rules.head, 20, 16))
    assert len(lit(play)) == 320
    assert {"YOU WIN!", "Score  317"} <= set(play.texts)
    assert play.saved("best") == 317


@pytest.mark.parametrize("preset", WIRED_PRESETS)
def test_it_starts_steers_and_restarts_with_the_boards_own_inputs(preset):
    play = Play(Snake, preset, wired=True, draw=False)
    rules = play.game.rules
    button = Button.A if play.bench.buttons & Button.A else Button.UP
    play.until(lambda: play.game.state == PLAYING, button, limit=30)
    play.wait(15)
    play.until(lambda: rules.heading == UP, button, limit=30)
    play.game.state = OVER
    play.wait(15)
    play.until(lambda: play.game.state == PLAYING, button, limit=30)


@pytest.mark.parametrize(
    "panel",
    ["uno-lcd1602", "uno-ssd1306", "pico-st7789", "pimoroni-pico-display"]
    + ["128x32", "160x128", "320x240", "80x160"],
)
def test_each_screen_looks_as_it_should(panel, tmp_path):
    play = Play(Snake, board(panel, tmp_path), draw=False, saves={"best": 317})
    play.assert_picture(PICTURES / f"{panel}-title.png")
    play.hold(Button.RIGHT)
    grow(play, 12)
    play.assert_picture(PICTURES / f"{panel}-playing.png")
    bite(play)
    play.assert_picture(PICTURES / f"{panel}-over.png")


@pytest.mark.parametrize("panel", ["uno-ssd1306", "pico-st7789", "128x32"])
def test_the_longest_texts_fit_the_draw_list_even_with_a_best_beyond_its_digits(panel, tmp_path):
    play = Play(Snake, board(panel, tmp_path), saves={"best": 2**31 - 1})
    assert "Push to go" in play.texts and play.game.best == 320
    play.press(Button.A)
    play.game.rules.length, play.game.state = 320, OVER
    play.wait()
    assert "GAME OVER" in play.texts and any("317" in text for text in play.texts)
