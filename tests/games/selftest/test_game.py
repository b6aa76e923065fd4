from pathlib import Path

import numpy as np
import pytest

from breadcade import Button
from breadcade.games.selftest import SelfTest
from breadcade.testing import Play
from tests.games.panels import PANELS, PIXEL_PRESETS, WIRED_PRESETS, board

PICTURES = Path(__file__).with_name("pictures")


def wired(panel):
    play = Play(SelfTest, panel, wired=True, draw=False)
    play.wait(2)
    return play


@pytest.mark.parametrize("preset", PIXEL_PRESETS)
def test_the_border_is_the_outermost_pixels_and_no_more(preset):
    white = (np.asarray(wired(preset).picture()) == 255).all(axis=2)
    assert white[[0, -1]].all() and white[:, [0, -1]].all()
    assert not white[[1, -2], 20].any() and not white[20, [1, -2]].any()


def test_the_bars_are_the_pure_colours_that_they_are_named():
    play = wired("pico-st7789")
    bars = [play.picture().getpixel((10 + 59 * i, 30)) for i in range(4)]
    assert bars == [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
    assert play.texts[:5] == ["TOP 240x240", "RED", "GREEN", "BLUE", "WHITE"]


@pytest.mark.parametrize("button", Button)
def test_a_held_button_lights_its_own_key(button):
    play = wired("waveshare-pico-lcd-1.3")
    play.hold(button, 3)
    lit = [play.game.keys.get(bit, 0) > 7 for bit in range(7)]
    assert lit == [other == button for other in Button]


def test_the_buzzer_plays_three_notes_and_then_clicks_for_each_press():
    play = wired("pico-st7789")
    play.wait(30)
    play.hold(Button.A, 5)
    assert play.tones == [523, 659, 784, 1047]


def test_a_stick_shows_its_readings_and_remembers_its_travel():
    play = wired("uno-ssd1306")
    play.lean(-127, 0, 3)
    assert {"pad x -127", "VRx 0"} <= set(play.texts)
    play.lean(127, 0, 3)
    play.wait(3)
    assert {"pad x 0", "x 0-1023"} <= set(play.texts)


def test_the_knob_is_counted_up_to_what_fits():
    play = Play(SelfTest, "pico-st7789", draw=False)
    play.turn(-3)
    assert "knob -3" in play.texts
    for _ in range(100):
        play.turn(127)
    assert "knob 9999" in play.texts


def test_a_remotes_unknown_key_and_address_are_shown_and_printed(capsys):
    play = wired("bluepill-ssd1306")
    assert "key ?" in play.texts
    remote = play.bench.inputs["remote"]
    remote.address = 0xBF00
    remote.press(0xA7, True)
    play.wait(10)
    assert {"adr 0xBF00", "key 0xA7"} <= set(play.texts)
    assert capsys.readouterr().out.count("remote: address 0xBF00, key 0xA7\n") == 1


def test_the_scan_names_what_answers_on_each_bus(capsys):
    play = wired("bluepill-ssd1306")
    assert [line for line in capsys.readouterr().out.split("\n") if "I2C" in line] == [
        "I2C bus 1: 0x3C answers (OLED)",
        "I2C bus 2: 0x68 answers (MPU6050)",
    ]
    play.bench.unplug("tilt")
    play.game.start()
    assert "I2C bus 2: nothing answers; check SDA, SCL" in capsys.readouterr().out


def test_on_a_character_lcd_the_readings_take_turns_and_news_comes_first():
    play = wired("pico-lcd1602")
    names = set()
    for _ in range(7):
        play.wait(45)
        names.add(play.texts[-1].rsplit(" ", 1)[0])
    assert names == {"pad x", "pad y", "VRx", "VRy", "x", "y", "knob"}
    play.lean(0, -127, 2)
    assert "".join(play.texts[:7]) == "U------" and play.texts[-1] == "VRy 0"


@pytest.mark.parametrize("panel", [*WIRED_PRESETS, *PANELS])
def test_the_card_looks_as_it_should(panel, tmp_path):
    play = Play(SelfTest, board(panel, tmp_path), draw=False)
    play.hold(Button.A | Button.LEFT)
    play.assert_picture(PICTURES / f"{panel}.png")


@pytest.mark.parametrize(
    "part, register, identity",
    [("mpu6050", 0x75, 0x00), ("mpu6050", 0x75, 0x42), ("adxl345", 0x00, 0xE4)],
)
def test_selftest_fails_sensor_with_invalid_identity(tmp_path, capsys, part, register, identity):
    board_file = tmp_path / "board.toml"
    board_file.write_text(
        f'extends = "pico-st7789"\n[tilt]\npart = "{part}"\nsda = "GP20"\nscl = "GP21"\n'
    )
    play = wired(board_file)
    assert "tilt FAIL" not in play.texts
    play.bench.inputs["tilt"].registers[register] = identity
    play.wait(3)
    assert {"tilt FAIL", f"id 0x{identity:02X}"} <= set(play.texts)
    assert capsys.readouterr().out.count(f"tilt: FAIL, invalid identity 0x{identity:02X}") == 1


def test_selftest_accepts_substitute_sensor_and_fails_unplugged_one():
    play = wired("bluepill-ssd1306")
    play.bench.inputs["tilt"].registers[0x75] = 0x70
    play.wait(2)
    assert "tilt FAIL" not in play.texts
    play.bench.unplug("tilt")
    play.wait(2)
    assert {"tilt FAIL", "no answer"} <= set(play.texts)
