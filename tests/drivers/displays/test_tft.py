import numpy as np
import pytest

from breadcade.engine.palette import PICO8
from tests.drivers.rig import Rig

GLASS = [
    *(("st7789", size) for size in ("240x240", "240x320", "135x240", "240x280", "172x320")),
    ("ili9341", "240x320"),
    *(("st7735", size) for size in ("128x160", "128x128", "80x160")),
]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(("part", "size"), GLASS)
def test_every_glass_shows_the_picture_at_every_rotation(part, size, rotation):
    rig = Rig("pico-st7789", display=f"part = '{part}'; size = '{size}'; rotation = {rotation}")
    assert rig.whole()
    rig.inks[70:77, 3:60] = 9
    rig.paint((3, 70, 57, 7))
    assert rig.whole()
    assert rig.faults == []


@pytest.mark.parametrize(
    ("size", "offsets"),
    [
        ("240x240", [(0, 0), (0, 0), (0, 80), (80, 0)]),
        ("135x240", [(52, 40), (40, 53), (53, 40), (40, 52)]),
        ("240x280", [(0, 20), (20, 0), (0, 20), (20, 0)]),
        ("172x320", [(34, 0), (0, 34), (34, 0), (0, 34)]),
    ],
)
def test_st7789_offsets_are_those_that_other_libraries_publish(size, offsets):
    for rotation, madctl, offset in zip((0, 90, 180, 270), (0, 0x60, 0xC0, 0xA0), offsets):
        rig = Rig("pico-st7789", display=f"size = '{size}'; rotation = {rotation}")
        assert (rig.panel.madctl, rig.panel.window[:2]) == (madctl, offset)


@pytest.mark.parametrize(
    "lines",
    [
        "cs = 9",
        "cs = 9; reset = false",
        "backlight = 9",
        "invert = false; bgr = true",
        "part = 'ili9341'; cs = 9",
        "part = 'st7735'; offset = [2, 1]; bgr = true",
        "part = 'st7735'; size = '160x80'; offset = [0, 24]; invert = false",
    ],
)
def test_other_wiring_and_glass(lines):
    rig = Rig("pico-st7789", display=lines)
    assert rig.whole()
    assert rig.faults == []


def test_an_uno_drives_a_colour_panel_through_its_small_band():
    rig = Rig("uno-ssd1306", display="part = 'st7735'; sck = 13; mosi = 11; dc = 9; cs = 10")
    assert rig.chip.band_pixels == 128
    assert rig.whole()
    assert rig.faults == []


def test_the_noise_in_ram_is_never_shown():
    rig = Rig("pico-st7789", start=False)
    rig.display.start()
    rig.display.use_palette(PICO8)
    rig.display.window(0, 0, 10, 10)
    rig.display.write(bytearray([8] * 100), 10, 10)
    rig.clock.advance(50_000)
    assert not rig.panel.glass().any()


def test_a_region_costs_its_pixels_and_eleven_bytes():
    rig = Rig("pico-st7789")
    rig.take_regions()
    before = rig.bus_us
    assert rig.paint((5, 6, 16, 16)) == 2 * 16 * 16 + 11
    assert rig.bus_us - before == pytest.approx(523 * 8 / 62.5)
    assert rig.take_regions() == [(5, 6, 16, 16)]


def test_a_window_may_be_abandoned_half_way():
    rig = Rig("pico-st7789")
    rig.display.window(0, 0, 8, 8)
    rig.display.write(bytearray(np.ascontiguousarray(rig.inks[:2, :8])), 8, 2)
    rig.inks[20:30, 20:30] = 3
    rig.paint((20, 20, 10, 10))
    assert rig.whole()


def test_an_idle_panel_is_sent_nothing():
    rig = Rig("pico-st7789")
    before = rig.bus_bytes
    rig.idle(3)
    assert rig.bus_bytes == before
