import pytest

from breadcade import Button
from tests.drivers.rig import Rig

A0, A1 = 14, 15


@pytest.mark.parametrize(
    ("pin", "share", "button"),
    [(A0, 1, Button.DOWN), (A0, 0, Button.UP), (A1, 1, Button.RIGHT), (A1, 0, Button.LEFT)],
)
def test_on_the_uno_a0_high_is_down_and_a1_high_is_right(pin, share, button):
    rig = Rig("uno-lcd1602")
    rig.wires.voltages[pin] = share
    assert rig.poll().buttons == button


@pytest.mark.parametrize("rest", [0.39, 0.5, 0.61])
def test_wherever_it_rests_it_is_still_and_reaches_both_ends(rest):
    rig = Rig("uno-lcd1602", start=False)
    rig.inputs["joystick"].rest = [rest, rest]
    rig.lean(0, 0)
    rig.start()
    for lean, expected in ((0, 0), (0.07, 0), (-0.07, 0), (1, 127), (-1, -127)):
        rig.lean(lean, -lean)
        assert (rig.poll().x, rig.pad.y) == (expected, -expected)


def test_a_stick_that_is_pushed_at_power_on_is_not_taken_for_centred():
    rig = Rig("uno-lcd1602", start=False)
    rig.lean(1, 0)
    rig.start()
    assert rig.poll().buttons == Button.RIGHT
    rig.lean(0, 0)
    assert (rig.poll().buttons, rig.pad.x) == (0, 0)


def test_a_shaky_push_is_one_press_and_grows_smoothly():
    rig = Rig("uno-lcd1602")
    presses, leans = 0, []
    for step in range(100):
        for shake in (0.04, -0.04, 0):
            rig.lean(step / 100 + shake, 0)
            presses += rig.poll().pressed(Button.RIGHT)
        leans.append(rig.pad.x)
    assert presses == 1
    assert all(0 <= after - before <= 3 for before, after in zip(leans, leans[1:]))


def test_axes_can_be_inverted():
    rig = Rig("uno-lcd1602", joystick="invert_y = true")
    rig.wires.voltages[A0] = 1
    assert rig.poll().buttons == Button.UP
