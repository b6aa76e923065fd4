"""What a breadboard does to an I2C bus. The game goes on, and is whole within 2 s of the repair."""

import pytest

from breadcade import Button
from tests.chips.benches import PROBE, board, picture, probe, same, tap
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow
each_display = pytest.mark.parametrize("name", ["uno-oled", "uno-lcd", "pill-oled", "pill-lcd"])
each_sensor = pytest.mark.parametrize("name", ["uno-oled", "pill-oled"])


def move_meanwhile(rig):
    """Half a second of play, at full speed, in which the picture changes."""
    began = rig.now
    tap(rig, Button.RIGHT, 10, 15)
    assert rig.now - began < 530_000
    assert rig.serial.endswith("pressed 8\n")


def assert_whole_soon(rig, name):
    reference = Reference(PROBE, board(name), 1).start().step(10)
    tap(reference, Button.RIGHT, 10, 15)
    assert not same(reference.glass(), picture(name))
    rig.run_for(2e6)
    assert same(rig.glass(), reference.glass())


@each_display
def test_a_display_that_is_absent_at_the_start(name):
    with probe(name).switch_on() as rig:
        rig.bench.unplug("display")
        rig.start().step(10)
        move_meanwhile(rig)
        rig.bench.plug("display")
        assert_whole_soon(rig, name)


@each_display
def test_a_display_that_is_unplugged_and_plugged_in_again(name):
    with probe(name).switch_on() as rig:
        rig.start().step(10)
        rig.bench.unplug("display")
        move_meanwhile(rig)
        rig.bench.plug("display")
        assert_whole_soon(rig, name)


@each_display
def test_a_display_that_stops_acknowledging_in_mid_transfer(name):
    with probe(name).switch_on() as rig:
        rig.start().step(10)
        rig.acknowledges = 7
        move_meanwhile(rig)
        assert rig.acknowledges == 0
        rig.acknowledges = None
        assert_whole_soon(rig, name)


@each_display
def test_a_display_that_holds_sda_low_for_a_while(name):
    with probe(name).switch_on() as rig:
        rig.start().step(10)
        rig.bench.panel.holds_sda = True
        move_meanwhile(rig)
        rig.bench.panel.holds_sda = False
        assert_whole_soon(rig, name)


@each_sensor
def test_a_part_left_in_mid_byte_by_a_reset_is_clocked_free(name):
    with probe(name).switch_on() as rig:
        rig.bench.panel.holds_sda = True
        rig.lets_go_after = 8
        rig.start().step(10)
        assert same(rig.glass(), picture(name))
        assert rig.faults == []


@each_sensor
@pytest.mark.parametrize("at_start", [True, False])
def test_a_sensor_that_comes_back_is_heard_again(name, at_start):
    with probe(name).switch_on() as rig:
        if not at_start:
            rig.start().step(10)
        rig.bench.unplug("tilt")
        rig.start().step(20)
        assert same(rig.glass(), picture(name))
        rig.bench.plug("tilt")
        rig.run_for(1e6)
        rig.bench.lean(1, 0)
        rig.step(5)
        assert rig.serial.endswith("seed 1\npressed 8\n")


@pytest.mark.parametrize("at_start", [True, False])
def test_the_stuck_busy_flag_of_the_stm32_gets_its_remedy(at_start):
    with probe("pill-oled").switch_on() as rig:
        if not at_start:
            rig.start().step(10)
        for unit in rig.i2cs:
            unit.stuck = True
        rig.start().step(10)
        move_meanwhile(rig)
        assert [unit.stuck for unit in rig.i2cs] == [False, False]
        assert_whole_soon(rig, "pill-oled")
        assert rig.faults == []


@pytest.mark.parametrize("name", ["uno-lcd", "pill-lcd"])
def test_a_character_lcd_thrown_out_of_nibble_step(name):
    with probe(name).switch_on() as rig:
        rig.start().step(10)
        rig.bench.panel.slip()
        move_meanwhile(rig)
        assert_whole_soon(rig, name)
