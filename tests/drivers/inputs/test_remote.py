import pytest

from breadcade import Button
from breadcade.chips.base import TICKS_MASK
from breadcade.sim.parts.remote import REPEAT, frame
from tests.drivers.rig import Rig

LEFT, RIGHT, FIVE = 0x44, 0x40, 0x1C


@pytest.fixture
def rig():
    return Rig("bluepill-ssd1306")


def test_a_frame_has_the_bits_that_older_tables_print_as_ffa25d():
    gaps = frame(0, 0x45)[3::2]
    assert int("".join("01"[gap > 1000] for gap in gaps), 2) == 0x00FFA25D


@pytest.mark.parametrize("pace", [0.85, 1, 1.15])
@pytest.mark.parametrize("stretch_us", [-200, 0, 200])
def test_a_distorted_frame_arrives_while_the_display_is_written(rig, pace, stretch_us):
    rig.inputs["remote"].stretch_us = stretch_us
    rig.inputs["remote"].send([length * pace for length in frame(0, FIVE)])
    for _ in range(8):
        rig.paint()
    assert [rig.poll().buttons for _ in range(2)] == [Button.A, 0]


@pytest.mark.parametrize("whole_frames", [False, True])
def test_a_held_key_stays_down_without_a_flicker(rig, whole_frames):
    rig.chip.ticks_at_start = TICKS_MASK - 600_000
    rig.inputs["remote"].repeats_frames = whole_frames
    rig.hold(Button.LEFT)
    rig.clock.advance(70_000)
    assert all(rig.poll(2_000).buttons == Button.LEFT for _ in range(500))
    rig.hold(0)
    assert rig.poll(150_000).buttons == 0


def test_frames_queue_up_through_a_long_stall(rig):
    for command in (LEFT, FIVE, FIVE, RIGHT):
        rig.inputs["remote"].send(frame(0, command))
        rig.clock.advance(250_000)
    seen = [rig.poll().buttons for _ in range(6)]
    assert seen == [Button.LEFT, Button.A, 0, Button.A, Button.RIGHT, 0]


def test_quick_taps_of_one_key_are_separate_presses(rig):
    presses = 0
    for _ in range(4):
        rig.hold(Button.A)
        presses += rig.presses(Button.A, 4)
        rig.hold(0)
        presses += rig.presses(Button.A, 8)
    assert presses + rig.presses(Button.A, 20) == 4


def test_a_spoilt_frame_and_its_repeats_are_no_key_at_all(rig):
    remote = rig.inputs["remote"]
    remote.send(frame(0, LEFT))
    assert rig.presses(Button.LEFT, 7) == 1
    spoilt = frame(0, RIGHT)
    spoilt[35] = 2250 - spoilt[35]
    for train in (spoilt, REPEAT, REPEAT, frame(0, RIGHT)[:41], [300, 200, 90]):
        remote.send(train)
        assert rig.poll(108_000).buttons == 0


def test_another_remote_is_ignored_but_its_codes_can_be_read(rig):
    driver = rig.hardware.inputs[1]
    assert (driver.raw(0), driver.raw(1)) == (-1, -1)
    rig.inputs["remote"].send(frame(0x04, LEFT))
    assert rig.poll(80_000).buttons == 0
    assert (driver.raw(0), driver.raw(1)) == (0x04, LEFT)


def test_an_extended_address_and_a_key_map_of_ones_own():
    rig = Rig("bluepill-ssd1306", remote="address = 0xEF00; keys = { b = [0x02, 0xFF] }")
    for address, expected in ((0xEF00, Button.B), (0x00, 0)):
        rig.inputs["remote"].send(frame(address, 0xFF))
        assert rig.poll(200_000).buttons == expected


@pytest.mark.parametrize(
    ("keys", "button"),
    [("car-mp3", Button.RIGHT), ("elegoo", Button.A), ("arrows-on-top", Button.A)]
    + [("digits-on-top", 0)],
)
def test_one_code_is_a_different_key_on_each_kit_remote(keys, button):
    rig = Rig("bluepill-ssd1306", remote=f"keys = '{keys}'")
    rig.inputs["remote"].send(frame(0, 0x40))
    assert rig.poll(80_000).buttons == button
