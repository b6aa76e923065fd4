"""Push buttons and the keypad, which share their debouncing."""

import random

import pytest

from breadcade import Button
from breadcade.chips.base import TICKS_MASK
from tests.drivers.rig import Rig

KEYPAD = "rows = [10, 11, 12, 13]; columns = [14, 15, 16, 17]"


def keypad(more=""):
    return Rig("pico-st7789", keypad=KEYPAD + more, buttons="a = false; b = false")


@pytest.fixture(params=["buttons", "keypad"])
def rig(request):
    rig = keypad() if request.param == "keypad" else Rig("pico-st7789")
    yield rig
    assert rig.faults == []


def test_a_press_is_seen_at_once_and_lasts_until_its_release(rig):
    rig.hold(Button.A)
    assert rig.poll(0).buttons == Button.A
    assert all(rig.poll().buttons == Button.A for _ in range(5))
    rig.hold(0)
    assert rig.poll(0).buttons == 0


def test_bounce_makes_no_second_press_however_fast_the_polls(rig):
    seen = []
    for down in (Button.A, 0, Button.A, 0):
        rig.hold(down)
        seen += [rig.poll(100).pressed(Button.A) for _ in range(200)]
    assert sum(seen) == 2


def test_taps_during_one_long_frame_are_each_reported(rig):
    for start in (0, 20_000, 40_000):
        rig.clock.after(start, lambda: rig.hold(Button.B))
        rig.clock.after(start + 4_000, lambda: rig.hold(0))
    rig.clock.advance(60_000)
    assert [rig.poll().held(Button.B) for _ in range(7)] == [1, 0, 1, 0, 1, 0, 0]


def test_no_press_is_lost_or_doubled_as_the_clock_and_the_counters_wrap(rig):
    rig.chip.ticks_at_start = TICKS_MASK - 2_000_000
    chance = random.Random(4)
    time = rig.clock.now
    for _ in range(270):
        rig.clock.at(time := time + chance.uniform(12e3, 40e3), lambda: rig.hold(Button.A))
        rig.clock.at(time := time + chance.uniform(3e3, 40e3), lambda: rig.hold(0))
    assert rig.presses(Button.A, 900) == 270
    assert rig.pad.buttons == 0


def test_a_button_that_is_down_at_power_on_is_held(rig):
    rig.hold(Button.A)
    rig.start()
    assert rig.poll().buttons == Button.A


def test_edges_from_a_floating_pin_before_start_are_no_press():
    rig = Rig("pico-st7789", start=False)
    rig.hardware.inputs[-1].keys[0].edge()
    rig.start()
    assert rig.presses(Button.A, 3) == 0


def test_several_pins_may_be_one_button():
    rig = Rig("waveshare-pico-lcd-1.3")
    for pin in (3, 19, 21):
        rig.inputs["buttons"].press(pin, True)
        assert rig.poll().buttons == Button.START
        rig.inputs["buttons"].press(pin, False)
        assert rig.poll().buttons == 0


def test_each_keypad_key_is_told_from_the_others():
    rig = keypad()
    mapped = {"2": 1, "8": 2, "4": 4, "6": 8, "5": 16, "A": 16, "B": 32, "#": 64}
    driver = next(source for source in rig.hardware.inputs if source.label == "keypad")
    for place, legend in enumerate("123A456B789C*0#D"):
        rig.inputs["keypad"].press(legend, True)
        assert rig.poll().buttons == mapped.get(legend, 0)
        assert (driver.raw(0), driver.raw(1)) == divmod(place, 4)
        rig.inputs["keypad"].press(legend, False)
        assert rig.poll().buttons == 0


def test_two_keys_in_one_column_are_both_held_and_short_nothing():
    rig = keypad()
    for legend in "25":
        rig.inputs["keypad"].press(legend, True)
        rig.poll()
    assert rig.pad.buttons == Button.UP | Button.A
    assert rig.faults == []


def test_the_fourth_corner_of_three_keys_is_not_pressed():
    rig = keypad("; keys = { up = 1, down = 2, left = 4, start = 5 }")
    for legend in "124":
        rig.inputs["keypad"].press(legend, True)
        assert rig.presses(Button.START, 3) == 0
    assert rig.pad.buttons == Button.UP | Button.DOWN
