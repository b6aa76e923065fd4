"""Boards that between them put every display and input on both chips, and the probe for each."""

import functools
import tempfile
from pathlib import Path

import numpy as np

from breadcade import boards
from tests.emulators.firmware import Built
from tests.emulators.rig import Reference

PROBE = Path(__file__).with_name("probe.py")
UNO = 'chip = "atmega328p"\n'
PILL = 'chip = "stm32f103"\n'
UNO_SPI = 'sck = "D13", mosi = "D11", dc = "D9", cs = "D10", reset = "D8"'
UNO_I2C = 'sda = "A4", scl = "A5"'

BOARDS = {
    "uno-oled": f"""{UNO}
        display = {{ part = "ssd1306", {UNO_I2C} }}
        tilt = {{ part = "mpu6050", {UNO_I2C} }}
        encoder = {{ a = "D2", b = "D8" }}
        remote = {{ pin = "A2" }}
        buzzer = {{ pin = "D7" }}""",
    "uno-lcd": 'extends = "uno-lcd1602"\nbuzzer = { pin = "A3" }',
    "uno-st7789": f"""{UNO}
        display = {{ part = "st7789", size = "135x240", {UNO_SPI} }}
        keypad = {{ rows = ["D2", "D3", "D4", "D5"], columns = ["D6", "D7", "A0", "A1"] }}""",
    "uno-ili9341": f"""{UNO}
        display = {{ part = "ili9341", {UNO_SPI} }}
        tilt = {{ part = "adxl345", {UNO_I2C} }}""",
    "uno-st7735": f"""{UNO}
        display = {{ part = "st7735", {UNO_SPI} }}
        buttons = {{ left = "D2", right = "D12", a = "A0" }}""",
    "uno-sh1106": f"""{UNO}
        display = {{ part = "sh1106", {UNO_SPI} }}
        joystick = {{ x = "A2", y = "A3", press = "D5" }}""",
    "pill-oled": 'extends = "bluepill-ssd1306"',
    "pill-lcd": f"""{PILL}
        display = {{ part = "hd44780", size = "20x4", sda = "PB7", scl = "PB6" }}
        joystick = {{ x = "PA0", y = "PB1" }}
        buzzer = {{ pin = "PA15" }}""",
    "pill-st7789": f"""{PILL}
        display = {{ part = "st7789", sck = "PA5", mosi = "PA7", dc = "PB0", reset = "PB1" }}
        [keypad]
        rows = ["PA0", "PA1", "PA2", "PA3"]
        columns = ["PB12", "PB13", "PB4", "PA8"]""",
    "pill-ili9341": f"""{PILL}
        display = {{ part = "ili9341", sck = "PB13", mosi = "PB15", dc = "PA8", cs = "PB12" }}
        tilt = {{ part = "adxl345", sda = "PB7", scl = "PB6" }}""",
    "pill-st7735": f"""{PILL}
        display = {{ part = "st7735", sck = "PB3", mosi = "PB5", dc = "PB4", cs = "PA15" }}
        buttons = {{ left = "PA0", right = "PC14", a = "PB7" }}""",
    "pill-sh1106": f"""{PILL}
        display = {{ part = "sh1106", sck = "PA5", mosi = "PA7", dc = "PA3", reset = "PA2" }}
        encoder = {{ a = "PB0", b = "PB10", press = "PA1", transitions = 2 }}""",
}


@functools.cache
def board_from(name, text):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{name}.toml")
        file.write_text(text)
        return boards.load(file)


def board(name):
    return board_from(name, BOARDS[name])


@functools.cache
def probe(name, seed=1):
    return Built(PROBE, board(name), seed)


def picture(name):
    """What the probe shows while nobody touches it."""
    return Reference(PROBE, board(name), 1).start().step(3).glass()


def same(one, other):
    return np.array_equal(one, other)


def tap(rig, button, down=3, up=3):
    rig.bench.hold(button)
    rig.step(down)
    rig.bench.hold(0)
    rig.step(up)
