import random

import pytest

from tests.drivers.rig import Rig

SPI = "sck = 2; mosi = 3; dc = 1; reset = 0"


@pytest.mark.parametrize("rotation", [0, 180])
@pytest.mark.parametrize(
    ("preset", "lines"),
    [
        ("pico-ssd1306", "size = '128x64'"),
        ("pico-ssd1306", "size = '128x32'"),
        ("pico-ssd1306", SPI),
        ("pico-ssd1306", SPI + "; cs = 9; size = '128x32'"),
        ("pico-ssd1306", "part = 'sh1106'"),
        ("pico-ssd1306", "part = 'sh1106'; " + SPI),
        ("uno-ssd1306", "address = 0x3D"),
    ],
)
def test_any_run_of_regions_leaves_the_whole_picture(preset, lines, rotation):
    rig = Rig(preset, display=f"{lines}; rotation = {rotation}")
    chance = random.Random(2)
    for _ in range(60):
        x, page = chance.randrange(128), chance.randrange(rig.display.height // 8)
        width = chance.randint(1, min(20, 128 - x))
        rows = 8 * chance.randint(1, min(2, rig.display.height // 8 - page))
        rig.inks[8 * page : 8 * page + rows, x : x + width] ^= 2
        rig.paint((x, 8 * page, width, rows))
    assert rig.whole()
    assert rig.faults == []


def test_only_the_commands_that_are_needed_are_sent():
    rig = Rig("bluepill-ssd1306")
    assert rig.paint((36, 8, 3, 8)) == 5 + 2 + 3  # page and both halves of the column
    assert rig.paint((39, 8, 3, 8)) == 2 + 3  # the pointer is there already
    assert rig.paint((33, 8, 3, 8)) == 3 + 2 + 3  # the low half
    assert rig.paint((33, 16, 3, 8)) == 4 + 2 + 3  # page and the low half


def test_it_finds_a_panel_at_the_other_address():
    rig = Rig("uno-ssd1306", start=False)
    rig.panel.address = 0x3D
    rig.start()
    assert rig.whole()


@pytest.mark.parametrize("left_over", [b"\x20\x00\x21\x10", b"\xa7\xa5\xd3\x07\x2f", b"\x81"])
def test_it_starts_from_whatever_the_last_program_left(left_over):
    rig = Rig("uno-ssd1306", start=False)
    rig.panel.write(b"\0" + left_over, 0, 400_000)
    rig.start()
    assert rig.whole()
    assert rig.faults == []
