"""Each model, alone, reports what its datasheet forbids and does what it describes."""

import subprocess
import sys

import numpy as np
import pytest

from breadcade.sim.parts import hd44780, oled, tft, tilt

RED, BLUE, BLACK = [255, 0, 0], [0, 0, 255], [0, 0, 0]


def send(panel, script, now=1e6):
    """Commands with their parameters, in hexadecimal, with commas between."""
    for words in script.split(","):
        command, *parameters = bytes.fromhex(words)
        panel.receive(0, bytes([command]), now)
        panel.receive(1, bytes(parameters), now)


def awake(**glass):
    panel = tft.ST7789(**glass)
    send(panel, "11", 0)
    send(panel, "3A 55, 21, 29, 2C" + "00" * 2 * 240 * 320)
    return panel


def test_ram_is_noise_at_power_up():
    panel = tft.ST7789()
    send(panel, "11", 0)
    send(panel, "29")
    assert len(np.unique(panel.glass())) > 60


@pytest.mark.parametrize(
    ("low_us", "wait_us", "fault"),
    [(4, 120_000, "shorter than 10 us"), (10, 4_000, "too soon"), (10, 119_000, "than 120 ms")],
)
def test_a_broken_reset_is_reported(low_us, wait_us, fault):
    panel = tft.ST7789()
    panel.reset_line(0, 0)
    panel.reset_line(1, low_us)
    send(panel, "11", low_us + wait_us)
    assert [fault in each for each in panel.faults] == [True]


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("2A 0005 0004, 2C", "starts after its end"),
        ("2A 0000 00F0, 2C", "beyond the RAM"),
        ("2C F8, 29", "cut short"),
        ("3A 51", "no colour mode"),
        ("33 0000 00F0 0000", "must total 320"),
    ],
)
def test_a_broken_sequence_is_reported(script, fault):
    panel = awake()
    send(panel, script)
    assert [fault in each for each in panel.faults] == [True]


@pytest.mark.parametrize(
    ("model", "first", "then", "wait_us"),
    [
        (tft.ST7789, "01", "29", 5_000),
        (tft.ST7789, "10", "11", 5_000),
        (tft.ILI9341, "01", "29", 5_000),
        (tft.ILI9341, "10", "29", 5_000),
        (tft.ILI9341, "10", "11", 120_000),
        (tft.ST7735, "01", "29", 120_000),
        (tft.ST7735, "10", "29", 120_000),
    ],
)
def test_each_controller_has_its_own_waits(model, first, then, wait_us):
    for early in (0, 1):
        panel = model(128, 160)
        send(panel, "11", 0)
        send(panel, first, 1e6)
        send(panel, then, 1e6 + wait_us - early)
        assert len(panel.faults) == early


@pytest.mark.parametrize(("model", "low_us"), [(oled.SSD1306, 3), (oled.SH1106, 5)])
def test_each_oled_has_its_own_shortest_reset(model, low_us):
    for early in (0, 1):
        panel = model()
        panel.reset_line(0, 0)
        panel.reset_line(1, low_us - early)
        assert len(panel.faults) == early


def test_spi_modes_and_speeds():
    panel = tft.ST7789()
    panel.clocked(62.5e6, 3, False)
    panel.clocked(62.5e6, 0, True)
    panel.clocked(62.5e6, 2, False)
    assert (panel.faults, len(panel.warnings)) == ([], 1)
    panel.clocked(62.5e6, 0, False)
    panel.clocked(80e6, 3, True)
    assert len(panel.faults) == 2


@pytest.mark.parametrize(
    ("script", "seen"),
    [
        ("2C F800", RED),
        ("2C 00F8", [0, 28, 198]),  # low byte first
        ("36 08, 2C F800", BLUE),
        ("20, 2C F800", [0, 255, 255]),
        ("C0 0C, 2C F800", BLUE),
        ("3A 03, 2C F0000F", RED),
        ("3A 06, 2C 0000FC", BLUE),
        ("28, 2C F800", BLACK),
        ("2A 0000 0000, 2B 0000 0000, 2C F800 001F", BLUE),  # 2C wraps round
        ("2A 0000 0000, 2B 0000 0000, 2C F800, 3C 001F", RED),  # 3C does not
        ("2B 00F5 00F5, 2C F800, 33 0000 0140 0000, 37 00F5", RED),  # a hidden line scrolls in
    ],
)
def test_what_the_first_pixel_shows(script, seen):
    panel = awake()
    send(panel, script)
    assert panel.glass()[0, 0].tolist() == seen


def test_pixels_may_be_split_anywhere():
    panel = awake()
    send(panel, "2A 0001 0003, 2B 0000 0001, 2C")
    for piece in ("F8", "00 001F F8", "00 001F F800 00", "1F"):
        panel.receive(1, bytes.fromhex(piece), 1e6)
    assert panel.glass()[:2, 1:4].tolist() == [[RED, BLUE, RED], [BLUE, RED, BLUE]]


@pytest.mark.parametrize(
    ("transfers", "fault"),
    [
        ("00 AF", "without the panel's supply"),
        ("00 21 00 7F", "not defined in page mode"),
        ("00 20 00 B1", "only in page mode"),
        ("00 81, 40 FF", "lacked an argument"),
        ("00 0F, 40 FF FF, 00 00, 40 FF", "half of a column"),
        ("AE", "not a control byte"),
        ("00 2F, 40 FF", "scrolling"),
    ],
)
def test_the_ssd1306_reports(transfers, fault):
    panel = oled.SSD1306()
    for transfer in transfers.split(","):
        panel.write(bytes.fromhex(transfer), 0, 400_000)
    assert [fault in each for each in panel.faults] == [True]


def lit_after(panel, transfers):
    panel.ram[:] = 0
    for transfer in transfers.split(","):
        panel.write(bytes.fromhex(transfer), 0, 400_000)
    return [(x, y) for y, x in np.argwhere(panel.glass()[:, :, 0]).tolist()]


@pytest.mark.parametrize(
    ("transfers", "lit"),
    [
        ("80 B1, 80 81, 80 7F, C0 02", [(0, 9)]),  # an argument in a transfer of its own
        ("40 01, 00 A0", [(0, 0)]),  # A0 moves only what is written later
        ("40 01, 00 C0", [(0, 63)]),  # C0 flips at once
        ("00 20 01 21 05 06 22 00 01, 40 01 01 01", [(5, 0), (6, 0), (5, 8)]),
        ("00 20 00 21 05 06 22 07 FF, 40 01 01 02", [(6, 56), (5, 57)]),
    ],
)
def test_the_ssd1306_addresses(transfers, lit):
    assert lit_after(oled.SSD1306(), "00 8D 14 A1 C8 AF," + transfers) == lit


def test_the_wrong_com_pins_lose_every_other_row():
    lit = lit_after(oled.SSD1306(128, 32), "00 8D 14 A1 C8 A8 1F DA 12 AF, 40 FF")
    assert len(lit) == 4


def test_an_sh1106_driven_as_an_ssd1306_is_two_pixels_to_the_left():
    assert lit_after(oled.SH1106(), "00 A1 C8 AF 05 10, 40 01") == [(3, 0)]


def nibbles(lcd, text, now, rs=0, hertz=100_000):
    outputs = [int(digit, 16) << 4 | 8 | rs for digit in text]
    lcd.write(bytes([8 | rs, *(byte | e for byte in outputs for e in (4, 0))]), now, hertz)


def started_lcd():
    lcd = hd44780.HD44780(20, 4)
    for step, text in enumerate(["3", "3", "32280C01"]):
        nibbles(lcd, text, 40_000 + 5_000 * step)
    assert lcd.faults == []
    return lcd


def test_long_text_fills_rows_one_three_two_four():
    lcd = started_lcd()
    nibbles(lcd, b"".join(digit * 20 for digit in (b"1", b"2", b"3", b"4")).hex(), 1e6, rs=1)
    assert [row[:1] for row in lcd.cells()] == [b"1", b"3", b"2", b"4"]


@pytest.mark.parametrize(("text", "hertz"), [("010C", 100_000), ("0C0C", 400_000)])
def test_the_lcd_reports_being_hurried(text, hertz):
    lcd = started_lcd()
    nibbles(lcd, text, 1e6, hertz=hertz)
    assert "HD44780: something was sent while it was busy, and was lost" in lcd.faults


@pytest.mark.parametrize(("text", "now"), [("3", 10_000), ("33", 40_000)])
def test_the_lcd_reports_a_hurried_start(text, now):
    lcd = hd44780.HD44780()
    nibbles(lcd, text, now)
    assert len(lcd.faults) == 1


def test_raising_e_with_rs_only_warns_but_moving_data_as_it_falls_is_a_fault():
    lcd = started_lcd()
    lcd.write(bytes([0x4D, 0x49, 0x1D, 0x19]), 1e6, 100_000)
    assert (lcd.cells()[0][:1], lcd.faults, len(lcd.warnings)) == (b"A", [], 1)
    lcd.write(bytes([0x4D, 0x09]), 2e6, 100_000)
    assert len(lcd.faults) == 1


@pytest.mark.parametrize(("model", "register"), [(tilt.MPU6050, 0x3B), (tilt.ADXL345, 0x32)])
def test_an_accelerometer_that_was_not_woken_gives_no_sample(model, register):
    sensor = model(0)
    sensor.write(bytes([register]), 1e6, 400_000)
    assert sensor.read(6, 1e6) == bytes(6)


@pytest.mark.parametrize("register", [0x00, 0x2B, 0x30, 0x32, 0x37])
def test_the_adxl345_reports_a_write_to_a_read_only_register(register):
    sensor = tilt.ADXL345(0x53)
    sensor.write(bytes([register, 0x55]), 1e6, 400_000)
    assert sensor.faults == [f"ADXL345: register 0x{register:02X} is read-only"]
    assert sensor.registers[register] != 0x55


@pytest.mark.slow
def test_models_load_no_driver():
    code = (
        "import importlib, pkgutil, sys, breadcade.sim.parts as parts\n"
        "for m in pkgutil.iter_modules(parts.__path__):\n"
        "    importlib.import_module(f'{parts.__name__}.{m.name}')\n"
        "print([name for name in sys.modules if name.startswith(('breadcade.drivers', 'pygame'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
