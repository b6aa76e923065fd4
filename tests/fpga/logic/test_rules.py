"""The logic and the Python Snake, step by step, with the same turns and the same food."""

import random

import pytest

from breadcade.fpga.logic.rules import Rules
from breadcade.games.snake.rules import ATE, BITTEN, WON
from tests.fpga.helpers import python_snake, segments, simulate
from tests.games.snake.bot import greedy, hamiltonian

pytestmark = pytest.mark.slow


class Pair:
    def __init__(self, seed):
        self.logic = Rules()
        self.python = python_snake()
        self.chance = random.Random(seed)

    async def settle(self, ctx):
        """Offer cells at random, on the field or not, until the logic is done. Did it eat?"""
        logic, ate = self.logic, False
        for _ in range(10_000):
            if ctx.get(logic.ready) or ctx.get(logic.bitten) or ctx.get(logic.won):
                self.python.source.cell = ctx.get(logic.field.food)
                return ate
            ate |= ctx.get(logic.ate)
            if not ctx.get(logic.field.food_placed):
                ctx.set(logic.candidate, self.chance.randrange(256))
            await ctx.tick()
        raise AssertionError("the logic is stuck")

    async def begin(self, ctx):
        await self.settle(ctx)
        self.python.reset()
        self.compare(ctx)

    def turn(self, ctx, direction):
        """The logic takes it on the next edge."""
        ctx.set(self.logic.turn, 1)
        ctx.set(self.logic.direction, direction)
        self.python.turn(direction)

    async def edge(self, ctx):
        await ctx.tick()
        ctx.set(self.logic.turn, 0)

    async def step(self, ctx):
        ctx.set(self.logic.step, 1)
        await self.edge(ctx)
        ctx.set(self.logic.step, 0)
        ate = await self.settle(ctx)
        assert ate == (self.python.step() in (ATE, WON))
        self.compare(ctx)

    def compare(self, ctx):
        logic, field, python = self.logic, self.logic.field, self.python
        assert ctx.get(field.head) == python.head
        assert ctx.get(field.tail) == python.tail
        assert (ctx.get(field.food) if ctx.get(field.food_placed) else -1) == python.food
        assert ctx.get(logic.heading) == python.heading
        assert ctx.get(logic.step_ms) == python.step_ms()
        assert f"{ctx.get(field.score.as_value()):x}" == str(python.score())
        assert ctx.get(logic.bitten) == (python.outcome == BITTEN)
        assert ctx.get(logic.won) == (python.outcome == WON)

    async def compare_every_cell(self, ctx):
        body = {cell: ways for cell, *ways in segments(self.python)}
        for cell in range(192):
            ctx.set(self.logic.field.cell, cell)
            await ctx.tick()
            segment = ctx.get(self.logic.field.segment)
            assert segment.occupied == (cell in body)
            entered, leaves = body.get(cell, (None, None))
            assert entered in (None, segment.entered)
            assert leaves in (None, segment.leaves)


@pytest.mark.parametrize("seed", range(6))
def test_they_agree_under_random_input_until_the_bite(seed):
    pair = Pair(seed)

    async def play(ctx):
        await pair.begin(ctx)
        while not pair.python.over():
            if pair.chance.random() < 0.25:
                for _ in range(pair.chance.randrange(5)):
                    pair.turn(ctx, pair.chance.randrange(4))
                    await pair.edge(ctx)
            pair.turn(ctx, greedy(pair.python))  # in the very cycle of the step
            await pair.step(ctx)
        await pair.compare_every_cell(ctx)
        await pair.step(ctx)

    simulate(pair.logic, play)
    assert pair.python.outcome == BITTEN


def test_they_agree_that_the_head_may_follow_the_tail():
    pair = Pair(0)

    async def play(ctx):
        await pair.begin(ctx)
        while pair.python.length < 4:
            pair.turn(ctx, greedy(pair.python))
            await pair.step(ctx)
        for _ in range(12):
            pair.turn(ctx, (pair.python.heading + 1) % 4)
            await pair.step(ctx)
        await pair.compare_every_cell(ctx)

    simulate(pair.logic, play)
    assert (pair.python.length, pair.python.vacated, pair.python.over()) == (4, -1, False)


def test_they_agree_over_a_whole_game_to_192_cells():
    pair = Pair(1)

    async def play(ctx):
        await pair.begin(ctx)
        while not pair.python.over():
            pair.turn(ctx, hamiltonian(pair.python.head, 16, 12))
            await pair.step(ctx)
            if pair.python.outcome >= ATE and pair.python.length % 32 == 0:
                await pair.compare_every_cell(ctx)

    simulate(pair.logic, play)
    assert (pair.python.outcome, pair.python.length) == (WON, 192)
