"""The models show the right thing under drivers that other people wrote for the real parts."""

import time
from types import SimpleNamespace

import adafruit_adxl34x
import adafruit_mpu6050
import luma.lcd.device
import luma.oled.device
import numpy as np
import pytest
import RPLCD.i2c
from adafruit_rgb_display import ili9341, st7735, st7789
from PIL import Image

from breadcade.sim.clock import Clock
from breadcade.sim.parts import hd44780, oled, tft, tilt

# Most of them leave out the datasheet's waits, and count on a slow computer.
SLOW_HOST_US = 150_000


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in (time, adafruit_mpu6050):
        monkeypatch.setattr(module, "sleep", lambda seconds: clock.advance(seconds * 1e6))
    return clock


def colours(width, height):
    """Random pixels that 16 bits can hold."""
    bits = np.random.default_rng(5).integers(0, 256, (height, width, 3), np.uint8)
    bits &= np.array([0xF8, 0xFC, 0xF8], np.uint8)
    return bits | bits >> np.array([5, 6, 5], np.uint8)


class Bus:
    """Enough of CircuitPython's SPI and I2C, and of luma's serial interface."""

    def __init__(self, model, clock, gap_us=SLOW_HOST_US):
        self.model, self.clock, self.gap_us = model, clock, gap_us
        self.dc = SimpleNamespace(switch_to_output=lambda value: None, value=0)

    def send(self, dc, data):
        self.clock.advance(self.gap_us)
        self.model.receive(dc, bytes(data), self.clock.now)

    def command(self, *data):
        self.send(0, data)

    def data(self, data):
        self.send(1, data)

    def write(self, data):
        self.send(self.dc.value, data)

    def writeto(self, address, data, start=0, end=None):
        assert address == self.model.address
        self.model.write(bytes(data[start:end]), self.clock.now, 400_000)

    def readfrom_into(self, address, buffer, start=0, end=None):
        buffer[start:end] = self.model.read(len(buffer[start:end]), self.clock.now)

    def writeto_then_readfrom(self, address, out, into, out_start, out_end, in_start, in_end):
        self.writeto(address, out, out_start, out_end)
        self.readfrom_into(address, into, in_start, in_end)

    def try_lock(self, **_):
        return True

    unlock = configure = cleanup = try_lock


class LumaI2C(Bus):
    def send(self, dc, data):
        self.writeto(0x3C, [0x40 * dc, *data])


@pytest.mark.parametrize(
    ("model", "driver", "settings"),
    [
        # Adafruit's upright is MADCTL 0xC0, which for an ST7789 is our 180 degrees.
        (tft.ST7789(240, 320, 180), st7789.ST7789, {}),
        (tft.ST7789(240, 240, 180), st7789.ST7789, dict(height=240, y_offset=80)),
        (
            tft.ST7789(135, 240, 180),
            st7789.ST7789,
            dict(width=135, height=240, x_offset=53, y_offset=40),
        ),
        (tft.ILI9341(240, 320, invert=False, bgr=True), ili9341.ILI9341, {}),
        (tft.ST7735(128, 160, bgr=True), st7735.ST7735R, {}),
        (tft.ST7735(128, 128, bgr=True), st7735.ST7735R, dict(height=128, x_offset=2, y_offset=3)),
    ],
)
def test_adafruits_colour_drivers(clock, model, driver, settings):
    bus = Bus(model, clock)
    picture = colours(model.width, model.height)
    driver(bus, bus.dc, None, **settings).image(Image.fromarray(picture))
    assert np.array_equal(model.glass(), picture)
    assert model.faults == []


def test_the_waits_that_adafruit_leaves_out_are_reported_on_a_fast_host(clock):
    bus = Bus(tft.ST7789(240, 320, 180), clock, gap_us=10)
    st7789.ST7789(bus, bus.dc, None)
    assert "command 0x11 came too soon" in bus.model.faults[0]


def test_luma_on_the_st7789_in_18_bit_colour(clock):
    model = tft.ST7789(240, 240, 90)  # it sends MADCTL 0x70
    picture = colours(240, 240)
    device = luma.lcd.device.st7789(Bus(model, clock), backlight=lambda on: None)
    device.display(Image.fromarray(picture))
    assert np.array_equal(model.glass(), picture)
    assert model.faults == []


@pytest.mark.filterwarnings("ignore:.*getdata:DeprecationWarning")
@pytest.mark.parametrize("link", [Bus, LumaI2C])
@pytest.mark.parametrize(("name", "height"), [("ssd1306", 64), ("ssd1306", 32), ("sh1106", 64)])
def test_luma_on_the_oleds(clock, link, name, height):
    model = getattr(oled, name.upper())(128, height)
    picture = colours(128, height)[:, :, 0] > 127
    device = getattr(luma.oled.device, name)(link(model, clock), height=height)
    device.display(Image.fromarray(picture))
    assert np.array_equal(model.glass()[:, :, 0] == 255, picture)
    # It sends the SH1106 two of the SSD1306's commands, which that chip does not have.
    expected = ["0x20", "0x8D"] if name == "sh1106" else []
    assert [
        fault.removeprefix("SH1106: there is no command ") for fault in model.faults
    ] == expected


@pytest.mark.parametrize(("columns", "rows"), [(16, 2), (20, 4)])
def test_rplcd_on_the_character_lcd(clock, monkeypatch, columns, rows):
    model = hd44780.HD44780(columns, rows)

    def write_byte(address, byte):
        model.write(bytes([byte]), clock.now, 100_000)
        clock.advance(200)

    monkeypatch.setattr(RPLCD.i2c, "SMBus", lambda port: SimpleNamespace(write_byte=write_byte))
    lcd = RPLCD.i2c.CharLCD("PCF8574", 0x27, cols=columns, rows=rows, charmap="A00")
    lcd.create_char(3, (0b10000, 0b01000, 0, 0, 0, 0, 0, 0b00011))
    for row in range(rows):
        lcd.cursor_pos = row, row
        lcd.write_string(f"\x03Row {row}")
    expected = [f"{' ' * row}\x03Row {row}".ljust(columns).encode() for row in range(rows)]
    assert model.cells() == expected
    assert np.argwhere(model.glass()[:8, :5, 0]).tolist() == [[0, 0], [1, 1], [7, 3], [7, 4]]
    lcd.shift_display(2)
    assert model.cells()[0].startswith(b"  \x03Row 0")
    assert model.faults == []


@pytest.mark.parametrize("span", range(4))
@pytest.mark.parametrize("part", ["MPU6050", "ADXL345"])
def test_adafruits_accelerometer_drivers_in_every_range(clock, part, span):
    if part == "MPU6050":
        model = tilt.MPU6050(0x68)
        sensor = adafruit_mpu6050.MPU6050(Bus(model, clock))
        sensor.accelerometer_range = span
    else:
        model = tilt.ADXL345(0x53)
        sensor = adafruit_adxl34x.ADXL345(Bus(model, clock))
        sensor.range = span
    model.g, model.error = (0.25, -1.5, 0.75), (0, 0, 0)
    clock.advance(50_000)
    assert np.array(sensor.acceleration) / 9.80665 == pytest.approx(model.g, rel=0.03)
    assert model.faults == []
