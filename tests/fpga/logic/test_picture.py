"""What a game at the pins would take too long to reach: high scores and a win."""

import numpy as np
import pytest

from breadcade.fpga.logic.digits import Digits
from breadcade.fpga.logic.game import Stage
from breadcade.fpga.logic.picture import LOOK_CYCLES, PIXEL_CYCLES, Picture
from breadcade.games.snake.rules import WON
from tests.fpga.helpers import cell_of, expected_picture, python_snake, segments, simulate
from tests.games.snake.bot import hamiltonian


def grown(score):
    rules = python_snake()
    rules.reset()
    while rules.score() < score:
        direction = hamiltonian(rules.head, 16, 12)
        rules.food = rules.beside(rules.head, direction)
        free = (cell for cell in range(192) if not rules.occupied(cell) and cell != rules.food)
        rules.source.cell = next(free, None)
        rules.turn(direction)
        rules.step()
    return rules


def decimal(score):
    return {"hundred": score // 100, "tens": score // 10 % 10, "units": score % 10}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("score", "food", "cells"),
    [(12, 14, [14, 15, 189, 190, 191]), (105, None, [13, 14, 15]), (189, None, [13, 52, 58, 150])],
)
def test_the_score_and_the_banner_are_laid_over_the_field(score, food, cells):
    rules, picture = grown(score), Picture()
    rules.food = food or rules.food
    body = {cell: (entered or 0, leaves or 0) for cell, entered, leaves in segments(rules)}
    field, port = picture.field, picture.port

    async def look(ctx):
        ctx.set(picture.stage, Stage.WON if rules.outcome == WON else Stage.PLAYING)
        ctx.set(field.score, decimal(score))
        ctx.set(field.head, rules.head)
        ctx.set(field.tail, rules.tail)
        ctx.set(field.food, max(rules.food, 0))
        ctx.set(field.food_placed, rules.food >= 0)
        for cell in cells:
            entered, leaves = body.get(cell, (0, 0))
            ctx.set(port.cell, cell)
            ctx.set(field.segment, {"occupied": cell in body, "entered": entered, "leaves": leaves})
            await ctx.tick().repeat(LOOK_CYCLES)
            ctx.set(port.paint, ctx.get(port.look))
            pixels = []
            for at in range(400 + PIXEL_CYCLES - 1):
                ctx.set(port.x, at % 20)
                ctx.set(port.y, at // 20 % 20)
                await ctx.tick()
                colour = ctx.get(port.colour)
                pixels.append([colour.red, colour.green, colour.blue])
            expected = cell_of(expected_picture(rules), cell) >> np.array([3, 2, 3])
            assert pixels[-400:] == expected.reshape(-1, 3).tolist()

    simulate(picture, look)


@pytest.mark.parametrize(
    ("score", "tens", "units"),
    [(47, "bcfg", "abc"), (100, "abcdef.", "abcdef"), (189, "abcdefg.", "abcdfg")],
)
def test_a_dot_marks_the_hundred(score, tens, units):
    digits = Digits()

    async def look(ctx):
        ctx.set(digits.score, decimal(score))
        lit = [ctx.get(digit) for digit in digits.segments]
        names = ["".join(n for i, n in enumerate("abcdefg.") if bits >> i & 1) for bits in lit]
        assert names == [tens, units]

    simulate(digits, look, clocked=False)
