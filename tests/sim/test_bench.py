import re
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards, chips
from breadcade.sim.bench import Bench
from breadcade.sim.chip import PROFILES
from tests.drivers.rig import Rig

WIRED = [name for name in boards.presets() if boards.load(name).runtime != "fpga"]


@pytest.mark.parametrize("preset", WIRED)
def test_every_preset_shows_a_picture_and_every_control_reaches_the_pad(preset):
    rig = Rig(preset)
    assert rig.whole()
    assert (rig.display.width, rig.display.height) == rig.board.size
    for control in rig.controls:
        control.work(True)
        assert rig.poll(100_000).buttons == control.pad_button, control.name
        assert rig.pad.knob == {"encoder.left": -1, "encoder.right": 1}.get(control.name, 0)
        control.work(False)
        rig.poll(200_000)
        assert rig.poll().buttons == 0
    keys = [control.keys for control in rig.controls]
    assert all(keys) and len(set(keys)) == len(keys)
    assert rig.faults == []


@pytest.mark.parametrize(
    ("key", "files"),
    [
        (("atmega328p", "firmware"), "atmega328p/*.py"),
        (("stm32f103", "firmware"), "stm32f103/*.py"),
        (("rp2040", "firmware"), "rp2040/*.py"),
        (("rp2040", "micropython"), "micropython/pico.py"),
        (("esp32", "micropython"), "micropython/plain.py"),
    ],
)
def test_regions_are_merged_and_split_as_on_the_real_chip(key, files):
    # Read as text, since MicroPython's chips cannot be imported here.
    folder = Path(chips.__file__).parent
    text = "".join(path.read_text() for path in [folder / "base.py", *folder.glob(files)])
    stated = dict(re.findall(r"^    (overhead|band_pixels) = (\d+)", text, re.M))
    assert PROFILES[key].spi_overhead == int(stated["overhead"])
    assert PROFILES[key].band_pixels == int(stated["band_pixels"])


def test_all_of_a_boards_inputs_work_at_once():
    rig = Rig("bluepill-ssd1306")
    rig.hold(Button.A)
    rig.turn(-3)
    rig.lean(0, 1)
    assert (rig.poll(80_000).buttons, rig.pad.knob, rig.pad.y) == (Button.A | Button.DOWN, -3, 127)


def test_tones_are_recorded_with_their_times():
    bench = Bench(boards.load("pico-st7789"))
    speaker = bench.hardware.speaker
    speaker.start()
    speaker.tone(440)
    bench.chip.sleep_us(1500)
    assert bench.tone == 440
    speaker.tone(0)
    assert bench.take_tones() == [(0, 440), (1500, 0)]


def test_a_driver_that_refills_a_buffer_in_flight_shows_the_wrong_picture():
    rig = Rig("pico-st7789", start=False)
    rig.display.idle = rig.display.busy
    rig.start()
    assert not rig.whole()


def test_a_floating_input_and_a_short_circuit_are_faults():
    bench = Bench(boards.load("pico-st7789"))
    pin = bench.chip.pin(7)
    pin.input(False)
    pin.read()
    pin.output(1)
    bench.hold(Button.A)
    pin.read()
    assert bench.faults == [
        "wiring: pin 7 was read while it was floating",
        "wiring: pin 7 is driven high and low at once",
    ]


def test_the_character_lcd_is_drawn_with_gaps_and_regions_follow():
    rig = Rig("uno-lcd1602")
    rig.inks[:] = 0
    rig.paint()
    blank = rig.panel.picture()
    rig.take_regions()
    rig.inks[9, 5:10] = 2
    rig.paint()
    rows, columns = np.nonzero((rig.panel.picture() != blank).any(2))
    assert len(rows) == 5 * 4 * 4
    assert rig.take_regions() == [(columns.min(), rows.min(), 5 * 4 + 4, 4)]
