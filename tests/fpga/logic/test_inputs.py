import pytest

from breadcade.fpga.logic.keys import Turns
from breadcade.fpga.logic.tilt import Tilt
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP
from tests.fpga.helpers import simulate


@pytest.mark.parametrize(
    ("right", "down", "axis", "sign", "direction"),
    [
        ("-x", "+y", "x", -1, RIGHT),
        ("-x", "+y", "x", 1, LEFT),
        ("-x", "+y", "y", 1, DOWN),
        ("-x", "+y", "y", -1, UP),
        ("+y", "-x", "y", 1, RIGHT),
        ("+y", "-x", "x", 1, UP),
    ],
)
def test_tilt_holds_from_past_100_counts_until_back_within_64(right, down, axis, sign, direction):
    tilt = Tilt(right, down)

    async def lean(ctx):
        ctx.set(getattr(tilt, f"is_{axis}"), 1)
        for counts, held in ((100, 0), (101, 1), (99, 1), (511, 1), (65, 1), (64, 0), (100, 0)):
            ctx.set(tilt.counts, sign * counts)
            await ctx.tick()
            assert ctx.get(tilt.held) == held << direction

    simulate(tilt, lean)


def test_each_press_is_one_turn_even_at_once_or_while_the_other_input_holds_it():
    turns, made = Turns(), []

    async def press(ctx):
        for first, second in ((1 << UP, 1 << LEFT), (0, 1 << LEFT), (1 << LEFT, 1 << LEFT)):
            ctx.set(turns.first, first)
            ctx.set(turns.second, second)
            for _ in range(11):
                await ctx.tick()
                made.extend([ctx.get(turns.direction)] * ctx.get(turns.turn))

    simulate(turns, press)
    assert made == [LEFT, UP, LEFT]
