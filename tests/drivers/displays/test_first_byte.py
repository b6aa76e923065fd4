"""On an RP2040 or an ESP32, a clock that should idle high may stay low until the first byte."""

import pytest

from tests.drivers.rig import Rig

SPI = "sck = 18; mosi = 19; dc = 20"


@pytest.mark.parametrize(
    "part, line, expected",
    [
        ("st7789", "reset", [0x00, "reset"]),
        ("st7789", "cs", [0x00, 0x01]),
        ("ssd1306", "reset", [0xE3, "reset"]),
        ("sh1106", "reset", [0xE3, "reset"]),
    ],
)
def test_the_first_byte_is_a_nop_and_comes_before_the_reset(part, line, expected, monkeypatch):
    rig = Rig("pico-lcd1602", start=False, display=f"part = '{part}'; {SPI}; {line} = 21")
    panel, seen = rig.panel, []
    receive = panel.receive

    def record(dc, data, now):
        seen.extend(data)
        receive(dc, data, now)

    monkeypatch.setattr(panel, "receive", record)
    rig.wires.watch(21, lambda level: level or seen.append("reset"))
    rig.start()
    assert seen[:2] == expected
    assert rig.whole()
    assert rig.faults == []
