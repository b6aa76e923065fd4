import random
from types import SimpleNamespace

import pytest

from breadcade import Button
from breadcade.games.dino import art, rules
from breadcade.games.dino.rules import DINO_X, PIXEL, Run, Runner
from tests.games.dino import bot

NEVER = 10**9


def new_run(seed=0, width=120):
    return Run(SimpleNamespace(random=random.Random(seed).randrange), width)


def meeting(sprite, height=0, x=120, speed=rules.FIRST_SPEED):
    """A run with just this obstacle."""
    run = new_run()
    run.speed, run.gap = speed, NEVER
    obstacle = run.obstacles.spawn()
    obstacle.sprite, obstacle.height, obstacle.x = sprite, height, x * PIXEL
    return run


def survives(run, jump_at=NEVER, hold=99, duck=False):
    frame = 0
    while len(run.obstacles):
        run.dino.move(frame == jump_at, jump_at <= frame < jump_at + hold, duck)
        run.scroll()
        if run.crashed():
            return False
        frame += 1
    return True


def flight(hold, duck_from=NEVER):
    dino, heights = Runner(), []
    while not heights or dino.height:
        dino.move(not heights, len(heights) < hold, len(heights) >= duck_from)
        heights.append(dino.height // PIXEL)
    return heights


def test_the_longer_the_button_is_held_the_higher_the_jump():
    peaks = [max(flight(hold)) for hold in (1, 8, 12, 99)]
    assert peaks == sorted(set(peaks))
    assert peaks[-1] > 1.5 * peaks[0]


def test_ducking_in_the_air_dives():
    assert len(flight(99, duck_from=10)) < len(flight(99)) * 2 // 3


@pytest.mark.parametrize(("early", "jumps"), [(5, True), (15, False)])
def test_a_press_just_before_landing_jumps_again_but_never_in_the_air(early, jumps):
    dino, landing = Runner(), len(flight(0))
    take_offs = [f for f in range(60) if dino.move(f in (0, landing - early), False, False)]
    assert take_offs == ([0, landing] if jumps else [0])


def test_cacti_come_in_three_sizes_and_in_groups():
    assert len({cactus.height for cactus in art.CACTI}) == 3
    assert sum(cactus.width > art.TALL_CACTUS.width for cactus in art.CACTI) >= 3


@pytest.mark.parametrize("cactus", art.CACTI, ids=lambda c: f"{c.width}x{c.height}")
@pytest.mark.parametrize("speed", [rules.FIRST_SPEED, rules.TOP_SPEED])
def test_a_cactus_must_be_jumped_and_leaves_a_sixth_of_a_second_to_do_it(cactus, speed):
    assert not survives(meeting(cactus, speed=speed))
    assert not survives(meeting(cactus, speed=speed), duck=True)
    assert sum(survives(meeting(cactus, speed=speed), frame) for frame in range(70)) >= 10


def test_a_tap_clears_a_small_cactus():
    assert sum(survives(meeting(art.SMALL_CACTUS), frame, hold=1) for frame in range(70)) >= 10


@pytest.mark.parametrize(
    ("height", "running", "ducking"),
    [(bot.LOW, False, False), (bot.MIDDLE, False, True), (bot.HIGH, True, True)],
)
def test_birds_call_for_a_jump_a_duck_or_a_cool_head(height, running, ducking):
    assert survives(meeting(art.BIRD, height)) == running
    assert survives(meeting(art.BIRD, height), duck=True) == ducking
    assert survives(meeting(art.BIRD, height), jump_at=55) == (height != bot.HIGH)


def test_a_crash_is_a_shared_pixel_and_not_a_shared_box():
    def pixels(sprite, left, bottom):
        places = [(x, y) for x in range(sprite.width) for y in range(sprite.height)]
        return {(left + x, bottom + sprite.height - y) for x, y in places if sprite.get(x, y) >= 0}

    near_misses = 0
    for height in range(0, 18, 3):
        for x in range(DINO_X - 11, DINO_X + 18):
            run = meeting(art.TALL_CACTUS, x=x)
            run.dino.height = height * PIXEL
            shared = pixels(art.RUNNING, DINO_X, height) & pixels(art.TALL_CACTUS, x, 0)
            assert run.crashed() == bool(shared)
            near_misses += not shared
    assert near_misses > 20


def test_the_speed_leaps_at_100_and_200_then_creeps_to_its_top():
    run, rises = new_run(), {}
    while run.score < 1500:
        before = run.speed
        run.count()
        if run.speed != before:
            rises[run.score] = run.speed - before
    assert (rises.pop(100), rises.pop(200)) == (16, 16)
    assert min(rises) > 200 and set(rises.values()) == {1}
    assert run.speed == rules.TOP_SPEED


def test_the_score_stops_at_its_last_digit():
    run = new_run()
    run.score = 99_990
    for _ in range(600):
        run.count()
    assert run.score == 99_999 and run.distance < rules.POINT


@pytest.mark.slow
@pytest.mark.parametrize(("width", "late"), [(120, 0), (128, -3), (160, 3), (239, 0)])
def test_a_bot_clears_everything_up_to_top_speed_and_beyond(width, late):
    seen = set()
    for seed in range(15):
        run, before = new_run(seed * 1000 + width, width), 0
        while run.score < 1700:
            held = bot.buttons(run, late)
            jump = held == Button.A
            run.dino.move(jump and before != Button.A, jump, held == Button.B)
            run.scroll()
            run.count()
            assert not run.crashed(), f"seed {seed}, score {run.score}"
            seen.update((obstacle.sprite, obstacle.height) for obstacle in run.obstacles)
            before = held
        assert run.speed == rules.TOP_SPEED
    assert len(seen) == len(art.CACTI) + len(rules.BIRD_HEIGHTS)
