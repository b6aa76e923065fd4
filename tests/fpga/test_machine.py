import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from breadcade import Button, boards
from breadcade.fpga.simulator import Simulator
from breadcade.games.snake.rules import DOWN, LEFT, UP
from breadcade.targets import fpga
from tests.fpga.helpers import expected_picture, find_cake, preset, python_snake

pytestmark = pytest.mark.slow


def tap(machine, button, frames=6):
    """A press of one frame. Six frames are one step."""
    tones = set()
    for frame in range(frames):
        machine.step(0 if frame else button)
        tones.add(machine.tone)
    return tones


def test_the_window_steers_by_keypad_and_tilt_and_flips_both_switches():
    machine, rules = fpga.simulate("snake", boards.load("step-mxo2"), seed=3), python_snake()
    assert tap(machine, Button.RIGHT, frames=4) >= {524, 784}  # C5 and G5, to the nearest tick
    rules.source.cell = find_cake(machine.image())
    rules.reset()
    for button, direction in (
        (Button.UP, UP),
        (Button.B, UP),
        (Button.LEFT, LEFT),
        (Button.DOWN, DOWN),
    ):
        tap(machine, button)
        rules.turn(direction)
        rules.step()
        assert np.array_equal(machine.image(), expected_picture(rules))
    assert machine.faults == []
    assert machine.caption == "LCD, tilt 00"
    tap(machine, Button.A)
    assert machine.caption == "HDMI, tilt 00"
    assert find_cake(machine.image()[::2, ::2]) == rules.food


def test_the_bytes_of_a_step_are_counted():
    machine = fpga.simulate("snake", boards.load("step-mxo2"), seed=3)
    tap(machine, Button.RIGHT, frames=4)
    sent = []
    for _ in range(6):
        machine.step(0)
        sent.append(machine.sent_bytes)
    assert sum(sent) == 4 * (11 + 2 * 20 * 20)  # four cells, each a window and its pixels


def test_the_seed_decides_the_first_cake():
    def first_cake(seed):
        simulator = Simulator(preset("step-mxo2"), seed)
        simulator.wires.keys = 1
        simulator.run(20)
        simulator.wires.switches = 1
        simulator.run(50)
        return find_cake(simulator.monitor()[::2, ::2])

    assert first_cake(1) == first_cake(1) != first_cake(2)


def test_run_takes_a_screenshot_of_the_lcd(tmp_path):
    shot = tmp_path / "title.png"
    command = "-m breadcade run snake --board step-mxo2 --frames 2 --screenshot".split()
    subprocess.run([sys.executable, *command, shot], check=True)
    rules = python_snake()
    rules.reset()
    assert np.array_equal(Image.open(shot).convert("RGB"), expected_picture(rules, title=True))
