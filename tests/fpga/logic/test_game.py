import pytest

from breadcade.fpga.logic.game import ENDING_MS, Game, Stage
from breadcade.fpga.logic.sound import Tune
from tests.fpga.helpers import simulate

pytestmark = pytest.mark.slow


async def press(ctx, game):
    ctx.set(game.turn, 1)
    await ctx.tick()
    ctx.set(game.turn, 0)


async def start(ctx, game):
    await press(ctx, game)
    await ctx.tick()
    await ctx.tick().until(game.rules.ready)


async def wait(ctx, game, ms):
    for _ in range(ms):
        for level in (1, 0):
            ctx.set(game.every_ms, level)
            await ctx.tick()


async def ms_to_next_step(ctx, game):
    head, ms = ctx.get(game.field.head), 0
    while ctx.get(game.field.head) == head:
        await wait(ctx, game, 1)
        ms += 1
    return ms


def test_steps_come_sooner_after_a_cake():
    game = Game()

    async def play(ctx):
        await start(ctx, game)
        ctx.set(game.rules.field.food, ctx.get(game.field.head) + 3)
        await ms_to_next_step(ctx, game)
        assert [await ms_to_next_step(ctx, game) for _ in range(3)] == [200, 200, 198]

    simulate(game, play)


def test_a_step_waits_until_the_picture_is_hidden():
    game = Game()

    async def play(ctx):
        await start(ctx, game)
        head = ctx.get(game.field.head)
        ctx.set(game.hidden, 0)
        await wait(ctx, game, 215)
        assert ctx.get(game.field.head) == head
        ctx.set(game.hidden, 1)
        assert await ms_to_next_step(ctx, game) <= 2
        assert await ms_to_next_step(ctx, game) <= 186  # the wait does not slow the game

    simulate(game, play)


def test_the_last_cake_wins_and_a_later_turn_starts_afresh():
    game = Game()

    async def play(ctx):
        await start(ctx, game)
        ctx.set(game.rules.field.score, {"hundred": 1, "tens": 8, "units": 8})
        ctx.set(game.rules.field.food, ctx.get(game.field.head) + 1)
        await wait(ctx, game, 210)
        await press(ctx, game)
        assert (ctx.get(game.stage), ctx.get(game.tune)) == (Stage.WON, Tune.WON)
        await wait(ctx, game, ENDING_MS)
        await start(ctx, game)
        assert ctx.get(game.stage) == Stage.PLAYING
        assert ctx.get(game.field.score.as_value()) == 0

    simulate(game, play)


def test_the_noise_names_every_cell_about_equally_often():
    game, counts = Game(), [0] * 256

    async def watch(ctx):
        for _ in range(256 * 40):
            await ctx.tick()
            counts[ctx.get(game.rules.candidate)] += 1

    simulate(game, watch)
    assert 15 <= min(counts) and max(counts) <= 70
