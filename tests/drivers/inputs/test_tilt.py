import math

import pytest

from breadcade import Button
from tests.drivers.rig import Rig


@pytest.fixture(params=["mpu6050", "adxl345"])
def rig(request):
    return Rig("bluepill-ssd1306", start=False, tilt=f"part = '{request.param}'")


def tip(rig, right=0, towards=0):
    """Degrees by which the right edge and the near edge are lowered."""
    rig.inputs["tilt"].g = (-math.sin(math.radians(right)), math.sin(math.radians(towards)), 0.9)


def test_it_is_both_an_axis_and_a_direction_pad(rig):
    rig.start()
    assert (rig.poll().x, rig.pad.y, rig.pad.buttons) == (0, 0, 0)
    tip(rig, right=7)
    assert (rig.poll().x, rig.pad.buttons) == (pytest.approx(36, abs=4), 0)
    tip(rig, right=21, towards=-21)
    assert (rig.poll().x, rig.pad.y, rig.pad.buttons) == (127, -127, Button.RIGHT | Button.UP)
    assert rig.faults == rig.inputs["tilt"].warnings == []


def test_however_it_is_first_held_is_level(rig):
    tip(rig, right=-10, towards=30)
    rig.start()
    assert (rig.poll().x, rig.pad.y) == (0, 0)
    tip(rig, right=-10, towards=10)
    assert rig.poll().buttons == Button.UP


def test_it_finds_the_other_address(rig):
    sensor = rig.inputs["tilt"]
    sensor.address = {0x68: 0x69, 0x53: 0x1D}[sensor.address]
    rig.start()
    tip(rig, right=25)
    assert rig.poll().x == 127


def test_absent_at_start_it_joins_in_when_plugged_in(rig):
    rig.unplug("tilt")
    rig.start()
    assert rig.presses(0x7F, 60) == 0
    rig.plug("tilt")
    assert rig.presses(0x7F, 40) == 0
    tip(rig, right=25)
    assert rig.poll().x == 127


@pytest.mark.parametrize("polls_out", [0, 30])
def test_unplugged_it_lets_go_and_replugged_it_keeps_its_level(rig, polls_out):
    rig.start()
    tip(rig, right=25)
    rig.unplug("tilt")
    assert all(rig.poll().x == 0 for _ in range(polls_out))
    rig.plug("tilt")
    assert rig.presses(Button.RIGHT, 40) == 1
    assert rig.pad.x == 127


def test_a_sensor_that_holds_sda_low_costs_the_game_almost_nothing(rig):
    rig.start()
    rig.inputs["tilt"].holds_sda = True
    before = rig.clock.now
    rig.turn(2)
    assert sum(rig.poll(10_000).knob for _ in range(100)) == 2
    assert rig.clock.now - before < 1_025_000


@pytest.mark.parametrize("identity", [0x70, 0x72, 0x98, 0x71, 0x73, 0x19])
def test_substitutes_for_the_mpu6050_work(identity):
    rig = Rig("bluepill-ssd1306", start=False)
    rig.inputs["tilt"].registers[0x75] = identity
    rig.start()
    tip(rig, right=-25)
    assert rig.poll().x == -127


def test_mounted_sideways_on_the_displays_bus():
    rig = Rig(
        "pico-lcd1602", tilt="part = 'mpu6050'; sda = 4; scl = 5; swap = true; invert_y = true"
    )
    tip(rig, right=25)
    assert (rig.poll().x, rig.pad.y) == (0, 127)
    assert rig.whole()
    assert rig.faults == []
