"""The whole design on the STEP board's pins, played beside the Python Snake."""

import random

import numpy as np
import pytest

from breadcade.fpga.simulator import HDMI_SWITCH, TILT_SWITCH, Simulator
from breadcade.games.snake.rules import ATE, BITTEN, DOWN, LEFT, RIGHT, UP
from tests.fpga import dvi
from tests.fpga.helpers import expected_picture, find_cake, preset, python_snake
from tests.games.snake.bot import greedy

pytestmark = pytest.mark.slow

KEYPAD = {UP: 2, DOWN: 10, LEFT: 5, RIGHT: 7}
DIGITS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
REAL_TIME, QUICK = 63, 6  # clock cycles a tick
FRAME = 800 * 525


class Player:
    """Keeps the Python Snake in step by the clock alone, and looks 70 ms after each step."""

    def __init__(self, board="step-mxo2"):
        self.sim = Simulator(preset(board), seed=3, serialiser=True)
        self.wires = self.sim.wires
        self.sim.sensor.error = (0, 0, 0)
        self.chance = random.Random(0)
        self.rules = python_snake()
        self.rules.reset()
        self.sim.run(260)
        self.wires.scale = QUICK

    def press(self, direction, wire="contacts", key=None):
        """For 25 ms, with 4 ms of bounce at each end."""
        bit = 1 << (direction if wire == "keys" else (key or KEYPAD[direction]) - 1)
        for level in (bit, 0):
            for _ in range(16):
                setattr(self.wires, wire, self.chance.choice((0, bit)))
                self.sim.run(0.25)
            setattr(self.wires, wire, level)
            self.sim.run(21)

    def lean(self, right, down):
        self.sim.sensor.g = (-right / 256, down / 256, 0.9)
        self.sim.run(40)

    def start(self, push=None):
        self.last_step = self.sim.now / 1000 + 15
        (push or (lambda: self.press(RIGHT)))()
        self.sim.run(self.last_step + 140 - self.sim.now / 1000)
        self.rules.source.cell = find_cake(self.sim.panel.glass())
        self.rules.reset()
        self.check()

    def step(self, turn=None, look=True):
        rules = self.rules
        if turn is not None:
            rules.turn(turn)
        self.last_step += rules.step_ms()
        self.sim.run(self.last_step + 70 - self.sim.now / 1000)
        if look:
            rules.source.cell = find_cake(self.sim.panel.glass())
        rules.step()
        if rules.over():
            self.sim.run(100)
        if look:
            self.check()

    def steer(self, direction):
        if direction != self.rules.heading:
            self.press(direction)
        self.step(direction)

    def check(self, title=False):
        assert np.array_equal(self.sim.panel.glass(), expected_picture(self.rules, title))
        for part in (self.sim.panel, self.sim.sensor):
            assert part.faults + part.warnings == []

    def digits(self):
        return "".join(
            str(DIGITS.index("".join(name for i, name in enumerate("abcdefg.") if lit >> i & 1)))
            for lit in self.wires.segments.to_bytes(2, "little")
        )


@pytest.fixture
def player():
    return Player()


def test_the_lcd_starts_by_its_data_sheet_and_shows_the_title(player):
    player.check(title=True)
    assert len(player.sim.panel.regions) == 192


def test_a_game_on_a_bouncing_keypad_from_start_to_bite_to_restart(player):
    rules = player.rules
    player.start()
    while rules.length < 6:
        rises = player.wires.rises
        player.steer(greedy(rules))
        assert player.digits() == f"{rules.score():02}"
        assert rules.outcome != ATE or player.wires.rises > rises + 30
    while not rules.over():
        player.steer((rules.heading + 1) % 4)
    assert rules.outcome == BITTEN

    player.press(UP)  # too soon to be meant
    player.sim.run(700)
    player.check()
    rises = player.wires.rises
    player.sim.run(50)
    assert player.wires.rises == rises, "the buzzer has not stopped"
    player.start()
    player.steer(UP)
    assert player.digits() == "00"


def test_a_step_sends_only_the_cells_that_changed(player):
    player.start()
    player.sim.panel.regions.clear()
    player.step()
    assert sorted(player.sim.panel.regions) == [(x, 120, 20, 20) for x in (120, 140, 160, 180)]


def test_the_other_twelve_keys_and_brief_contacts_do_nothing(player):
    for key in set(range(1, 17)) - set(KEYPAD.values()):
        player.press(None, key=key)
    player.wires.contacts, player.wires.keys = 0xFFFF, 0xF
    player.sim.run(5)
    player.wires.contacts = player.wires.keys = 0
    player.sim.run(100)
    player.check(title=True)


@pytest.mark.parametrize("switches", [0, TILT_SWITCH])
def test_the_core_boards_keys_always_work(player, switches):
    player.wires.switches = switches
    player.start(lambda: player.press(UP, "keys"))
    for direction in (UP, LEFT, DOWN, RIGHT):
        player.press(direction, "keys")
        player.step(direction)


def test_the_switch_chooses_between_keypad_and_tilt(player):
    player.start()
    player.lean(0, 150)
    player.step()
    player.lean(0, 0)
    player.wires.switches = TILT_SWITCH
    player.sim.run(20)
    player.press(UP)
    player.step()
    player.lean(0, 150)
    player.step(DOWN)


@pytest.mark.parametrize("address", [0x53, 0x1D])
def test_tilt_steers_past_100_counts_each_way(player, address):
    player.sim.sensor.address = address
    player.wires.switches = TILT_SWITCH
    player.sim.run(80)
    player.start(lambda: player.lean(101, 0))
    for direction, right, down in ((UP, 0, -1), (LEFT, -1, 0), (DOWN, 0, 1), (RIGHT, 1, 0)):
        player.lean(100 * right, 100 * down)
        player.step()
        player.lean(101 * right, 101 * down)
        player.step(direction)


def test_tilt_recovers_when_the_sensor_comes_back_from_losing_power(player):
    sensor = player.sim.sensor
    player.wires.switches = TILT_SWITCH
    player.start(lambda: player.press(UP, "keys"))
    sensor.connected = False
    player.step()
    sensor.connected = True
    sensor.power_on(player.sim.now)
    player.step()
    player.lean(0, -200)
    player.step(UP)


def test_switching_hands_the_pins_to_hdmi_and_back_while_the_game_carries_on(player):
    sim, rules = player.sim, player.rules
    player.start()
    player.steer(UP)

    player.wires.switches, player.wires.scale = HDMI_SWITCH, REAL_TIME
    player.press(LEFT)
    player.step(LEFT, look=False)
    frame = dvi.receive(sim.record_hdmi(2 * FRAME + 4000))
    assert np.array_equal(frame, expected_picture(rules).repeat(2, 0).repeat(2, 1))
    assert np.array_equal(frame, sim.monitor())

    sim.panel.power_on(sim.now)  # who knows what it made of the video on its pins
    player.wires.switches = 0
    player.step(look=False)
    player.step()


def test_it_also_plays_on_the_ulx3s_pins():
    player = Player("ulx3s")
    player.check(title=True)
    player.start(lambda: player.press(UP, "keys"))
    player.press(DOWN, "keys")
    player.step(DOWN)
