import pytest

from tests.drivers.rig import Rig


@pytest.fixture(params=[2, 4])
def rig(request):
    return Rig("bluepill-ssd1306", encoder=f"transitions = {request.param}")


def test_no_bouncing_detent_is_lost_while_the_display_is_written(rig):
    for detents in (1, -1, 7, -3, *[11] * 24):  # past the counter's wrap
        rig.turn(detents)
        rig.clock.advance(1_000)
        if abs(detents) < 10:
            rig.paint()
        assert rig.poll(25_000).knob == detents
    assert rig.poll().knob == 0
    assert rig.faults == []


def test_rocking_between_detents_counts_nothing(rig):
    knob = rig.inputs["encoder"]
    for way in (1, -1, -1, 1) * 3:
        for _ in range(knob.transitions - 1):
            knob.step(way)
            assert rig.poll().knob == 0


def test_a_missed_state_neither_loses_the_detent_nor_shifts_later_ones():
    rig = Rig("pico-st7789")
    knob, counter = rig.inputs["encoder"], rig.hardware.inputs[0].counter
    edge = counter.edge
    for heard in (True, False, True, True):
        counter.edge = edge if heard else lambda: None
        knob.step(1)
        rig.clock.advance(1_000)
    assert rig.poll().knob == 1
    rig.turn(-1)
    assert rig.poll().knob == -1


def test_a_knob_that_rests_with_both_contacts_closed():
    rig = Rig("pico-st7789", start=False)
    rig.inputs["encoder"].step(2)
    rig.start()
    for detents in (1, -1, -1):
        rig.turn(detents)
        assert rig.poll().knob == detents
