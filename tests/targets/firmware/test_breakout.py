"""Breakout on the Blue Pill and on the Uno, from the files that a user would flash."""

import functools
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards
from breadcade.games.breakout.game import PLAYING
from tests.chips.benches import same, tap
from tests.emulators.firmware import Built
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow
PILL = "bluepill-ssd1306"
UNO = "uno-ssd1306"
SEED = 5


@functools.cache
def breakout(name):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "breakout.elf" if name == PILL else "breakout.hex")
        return Built("breakout", boards.load(name), SEED, file)


def paddle(rig):
    """Its middle, from the bottom row of the glass."""
    return np.flatnonzero(rig.glass()[63, :, 0]).mean()


def follow_the_ball(bench, game, number):
    """Start and serve with the remote or the stick, nudge the knob, and otherwise lean."""
    if number in (10, 15, 40, 45):
        bench.hold(Button.UP if number % 10 == 0 else 0)
    if number == 30:
        bench.turn(2)
    if number > 50:
        ball = max(game.court.balls, key=lambda ball: ball.live * ball.y)
        bench.lean(max(-1, min((ball.x + 8 * ball.dx - game.court.paddle.x) / 1200, 1)), 0)


def replay(name, updates):
    """Play on the chip and the desktop at once. Returns the rig, and its frames of play."""
    built = breakout(name)
    reference = Reference("breakout", built.board, SEED).start()
    in_play = []
    with built.switch_on() as rig:
        rig.start()
        for number in range(updates):
            for each in rig, reference:
                follow_the_ball(each.bench, reference.game, number)
            frame = rig.step()
            if reference.step().drew and frame.drew:
                assert same(rig.glass(), reference.glass()), f"update {number}"
            if reference.game.state == PLAYING:
                in_play.append(frame)
    assert reference.game.court.score >= 50 and len(in_play) > updates * 0.7
    assert rig.faults == []
    assert rig.stack <= built.usage.stack
    return in_play


def test_the_blue_pill_replays_like_the_desktop_within_its_budgets():
    assert breakout(PILL).usage.flash <= 32 * 1024
    assert breakout(PILL).usage.ram <= 4 * 1024
    frames = replay(PILL, 700)
    assert all(frame.drew for frame in frames)
    assert statistics.mean(frame.bytes for frame in frames) <= 50
    assert statistics.mean(frame.micros - frame.sensor_us for frame in frames) <= 2000


def test_the_uno_replays_like_the_desktop_at_sixty_frames_a_second():
    assert breakout(UNO).usage.ram <= 1536
    frames = replay(UNO, 600)
    assert all(frame.drew for frame in frames)
    assert max(frame.micros for frame in frames) < 1e6 / 60


@pytest.mark.parametrize("part", ["remote", "encoder", "tilt"])
def test_each_input_alone_starts_the_game_and_moves_the_paddle(part):
    with breakout(PILL).switch_on() as pill:
        pill.start().step(10)
        places = []
        for way in 1, 1, -1:
            if part == "remote":
                tap(pill, Button.RIGHT if way > 0 else Button.LEFT, 10, 14)
            elif part == "encoder":
                pill.bench.turn(3 * way)
                pill.step(15)
            else:
                pill.bench.lean(way, 0)
                pill.step(8)
                pill.bench.lean(0, 0)
                pill.step(7)
            places.append(paddle(pill))
        assert places[0] + 6 < places[1] > places[2] + 6
        if part == "encoder":
            assert places[1] - places[0] == places[1] - places[2] == 18


def test_steering_by_remote_replays_like_the_desktop():
    reference = Reference("breakout", breakout(PILL).board, SEED).start()
    places = set()
    with breakout(PILL).switch_on() as pill:
        pill.start()
        for updates in range(5, 45, 4):
            button = Button.LEFT if updates & 4 else Button.RIGHT
            for each in pill, reference:
                tap(each, button, updates, 12)
            assert same(pill.glass(), reference.glass())
            places.add(paddle(pill))
    assert len(places) > 3
