import random
from types import SimpleNamespace

import pytest

from breadcade import overlap
from breadcade.games.breakout import art, rules
from breadcade.games.breakout.rules import PIXEL, Court


def new_court(seed=0, height=64, layout=0, level=1):
    console = SimpleNamespace(random=random.Random(seed).randrange, play=lambda sound: None)
    court = Court(console, height, art.PLAIN_BRICKS)
    court.build(layout)
    court.ready(level)
    return court


def standing(court):
    return {(x, y) for x in range(32) for y in range(5) if court.wall.get(x, y)}


def throw(court, x, y, dx, dy):
    ball = court.balls[0]
    ball.x, ball.y, ball.dx, ball.dy = int(x * PIXEL), int(y * PIXEL), dx, dy
    return ball


def catch(court, power):
    """Drop a capsule on the paddle, with the ball out of the way."""
    throw(court, 5, 40, 0, 0)
    court.capsule, court.capsule_x, court.capsule_y = power, 60 * PIXEL, 50 * PIXEL
    while court.capsule:
        court.play()


def follow(court, offset=0):
    """A paddle that is always under the lowest ball."""
    ball = max((ball for ball in court.balls if ball.live), key=lambda ball: ball.y)
    court.paddle.x = max(6 * PIXEL, min(ball.x + PIXEL + offset, 122 * PIXEL))


def test_the_first_wall_is_32_by_5_on_a_pitch_of_four_and_the_rest_differ():
    court = new_court()
    assert (court.bricks, court.wall.width, court.wall.height) == (160, 128, 20)
    walls = {frozenset(standing(new_court(layout=n))) for n in range(art.WALLS.frames)}
    assert len(walls) == art.WALLS.frames >= 5


def test_a_brick_turns_the_ball_back_and_scores():
    court = new_court()
    ball = throw(court, 41, 34, 0, -100)
    for _ in range(5):
        court.play()
    assert standing(new_court()) - standing(court) == {(10, 4)}
    assert (ball.dy, court.score, court.bricks) == (100, 10, 159)


def test_the_side_of_a_brick_turns_the_ball_sideways():
    court = new_court()
    court.wall.set(10, 4, 0)
    ball = throw(court, 42, 29, PIXEL, 1)
    court.play()
    assert (ball.dx, ball.dy, court.wall.get(11, 4)) == (-PIXEL, 1, 0)


def test_the_bounce_follows_the_place_on_the_paddle_with_a_little_chance():
    def leaving(offset):
        speeds = set()
        for seed in range(20):
            court = new_court(seed)
            ball = throw(court, 63 + offset, 60, 0, 100)
            court.play()
            assert ball.dy < 0
            speeds.add(ball.dx)
        return speeds

    bounces = [leaving(offset) for offset in (-7, -4, -1, 1, 4, 7)]
    assert all(2 <= len(speeds) <= 3 for speeds in bounces)
    assert all(max(left) <= min(right) for left, right in zip(bounces, bounces[1:]))


def test_a_ball_beside_the_paddle_is_lost():
    court = new_court()
    throw(court, 72, 58, 0, PIXEL)
    assert [court.play() for _ in range(6)] == [True] * 5 + [False]


@pytest.mark.parametrize("height", [64, 200])
@pytest.mark.parametrize("seed", range(6))
def test_at_top_speed_no_ball_enters_or_skips_a_brick_or_leaves_the_court(seed, height):
    court, chance = new_court(seed, height, layout=seed, level=99), random.Random(seed)
    court.serve()
    for _ in range(1500):
        follow(court, chance.randint(-6 * PIXEL, 6 * PIXEL))
        before = [(ball.live, ball.x, ball.y) for ball in court.balls]
        assert court.play()
        for ball, (was_live, x, y) in zip(court.balls, before):
            if ball.live and was_live:
                assert max(abs(ball.x - x), abs(ball.y - y)) <= 2 * PIXEL
                left, top = ball.x // PIXEL, ball.y // PIXEL - court.wall_top
                assert 0 <= left <= 126 and ball.y >= rules.CEILING * PIXEL
                assert not any(
                    court.wall.get(column, row)
                    and overlap(left, top, 2, 2, 4 * column, 4 * row, 4, 4)
                    for column in range(left // 4 - 1, left // 4 + 2)
                    for row in range(5)
                )
    assert court.bricks == len(standing(court)) and court.score > 0


@pytest.mark.parametrize("layout", range(art.WALLS.frames))
@pytest.mark.parametrize("offset", [0, 5 * PIXEL])
def test_even_a_paddle_that_always_hits_alike_clears_the_wall_in_a_few_minutes(layout, offset):
    court = new_court(layout, layout=layout)
    court.serve()
    frames = 0
    while court.bricks:
        follow(court, offset)
        assert court.play()
        frames += 1
        assert frames < 4 * 60 * rules.FPS


def test_the_ball_gains_speed_with_hits_and_levels_up_to_a_limit():
    assert [new_court(level=level).pace for level in (1, 2, 99)] == [12, 14, rules.TOP_PACE]
    court = new_court()
    for hit in range(1, 500):
        court.bounce(court.balls[0])
        assert court.pace == min(12 + hit // 8, rules.TOP_PACE)


def test_wide_widens_the_paddle_for_a_while():
    court = new_court()
    catch(court, rules.WIDE)
    assert court.paddle.width == 20
    for _ in range(15 * rules.FPS):
        court.play()
    assert court.paddle.width == 12


def test_triple_serves_two_more_balls_and_play_goes_on_while_one_is_up():
    court = new_court()
    catch(court, rules.TRIPLE)
    assert sorted(ball.dx > 0 for ball in court.balls[1:] if ball.live) == [False, True]
    ball = throw(court, 5, 63, 0, PIXEL)
    assert court.play() and not ball.live


def test_fire_burns_through_the_wall():
    court = new_court()
    catch(court, rules.FIRE)
    throw(court, 41, 34, 0, -PIXEL)
    for _ in range(22):
        court.play()
    assert standing(new_court()) - standing(court) == {(10, row) for row in range(5)}


def test_the_laser_takes_the_column_above_and_then_seeks_the_next():
    court = new_court()
    catch(court, rules.LASER)
    while court.bricks > 154:
        assert court.power == rules.LASER
        court.play()
    assert standing(new_court()) - standing(court) == {(16, row) for row in range(5)} | {(15, 4)}


def test_returns_that_break_nothing_earn_the_laser():
    court = new_court()
    for _ in range(rules.DRY_HITS):
        assert court.power == rules.NO_POWER
        court.bounce(court.balls[0])
    assert court.power == rules.LASER


def test_a_missed_capsule_does_nothing():
    court = new_court()
    court.paddle.x = 20 * PIXEL
    catch(court, rules.WIDE)
    assert court.power == rules.NO_POWER


def test_the_score_stops_at_its_last_digit():
    court = new_court()
    court.score = 99_985
    for column in range(5):
        court.smash(column, 0)
    assert court.score == 99_999


def glide(paddle, frames, push=0, knob=0):
    """The paddle's move in each frame."""
    moves = []
    for frame in range(frames):
        before = paddle.x
        paddle.move(SimpleNamespace(knob=0 if frame else knob), push)
        moves.append((paddle.x - before) / PIXEL)
    return moves


def test_the_knob_is_positional_and_winds_up_no_slack_at_the_wall():
    paddle = rules.Paddle()
    assert sum(glide(paddle, 8, knob=3)) == 18
    assert sum(glide(paddle, 8, knob=-3)) == -18
    assert sum(glide(paddle, 8, knob=127)) == 58
    assert sum(glide(paddle, 8, knob=-1)) == -6


def test_a_lean_sets_the_speed_in_proportion():
    speeds = [glide(rules.Paddle(), 12, push)[-1] for push in (-120, 30, 60, 120)]
    assert [speed / speeds[1] for speed in speeds] == [-4, 1, 2, 4]


def test_a_held_button_speeds_up_smoothly_and_stops_dead():
    paddle = rules.Paddle()
    moves = glide(paddle, 15, 127)
    assert moves == sorted(moves) and moves[0] < 0.5 and moves[-1] > 1.9
    assert glide(paddle, 3) == [0, 0, 0]
