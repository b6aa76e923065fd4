"""An I2C display that goes away has its whole picture within two seconds of coming back."""

import pytest

from tests.drivers.rig import Rig


@pytest.fixture(params=["ssd1306", "sh1106", "hd44780"])
def rig(request):
    return Rig("uno-ssd1306", start=False, display=f"part = '{request.param}'")


def test_absent_at_start(rig):
    rig.unplug("display")
    rig.start()
    assert rig.clock.now < 10_000
    rig.idle(1.05)
    rig.plug("display")
    rig.idle(1.9)
    assert rig.whole()
    assert rig.faults == []


@pytest.mark.parametrize("seconds_out", [0, 1.05])
def test_unplugged_while_nothing_is_drawn(rig, seconds_out):
    rig.start()
    rig.unplug("display")
    rig.idle(seconds_out)
    rig.plug("display")
    assert not rig.whole()
    rig.idle(1.9)
    assert rig.whole()


def test_replugged_between_two_frames_of_play(rig):
    rig.start()
    rig.plug("display")
    for step in range(15):
        rig.inks[:8, step] ^= 2
        rig.paint((step, 0, 1, 8))
        rig.idle(0.1)
    assert rig.whole()


@pytest.mark.parametrize(("fault", "bad"), [("connected", False), ("holds_sda", True)])
def test_deaf_or_jammed_for_one_frame(rig, fault, bad):
    rig.start()
    setattr(rig.panel, fault, bad)
    rig.inks ^= 2
    before = rig.clock.now
    rig.paint()
    assert rig.clock.now - before < 5_000  # one failed transfer, not one for each band
    setattr(rig.panel, fault, not bad)
    assert not rig.whole()
    rig.idle(1.9)
    assert rig.whole()
    assert rig.faults == []


def test_a_still_picture_costs_only_a_status_read_each_second(rig):
    rig.start()
    rig.idle(1.1)
    rig.take_regions()
    before = rig.bus_bytes
    rig.idle(5)
    assert rig.take_regions() == []
    assert rig.bus_bytes - before == 5 * (12 if rig.display.cell_width else 4)


def test_an_oled_with_no_status_is_not_restarted_for_ever():
    rig = Rig("uno-ssd1306", start=False)
    rig.panel.has_status = False
    rig.start()
    before = rig.bus_bytes
    rig.idle(3.1)
    assert rig.bus_bytes - before == 3 * 2
    rig.unplug("display")
    rig.idle(1.1)
    rig.plug("display")
    rig.idle(1.9)
    assert rig.whole()
