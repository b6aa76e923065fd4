"""Ports and versions of MicroPython that we cannot run, played by a stand-in for `machine`."""

import itertools
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from breadcade import chips
from breadcade.boards.catalogue import KINDS
from breadcade.chips.base import NO_REGISTER, TICKS_MASK
from breadcade.sim.chip import PROFILES

FOLDER = Path(chips.__file__).parent / "micropython"


@pytest.fixture
def load(monkeypatch):
    """Runs one of the chip's files as on that port, and gives its names."""

    def load(name, platform, version=(1, 25, 0)):
        monkeypatch.setitem(sys.modules, "machine", Mock())
        names = runpy.run_path(FOLDER / f"{name}.py")
        sys.modules.pop("breadcade.chips.micropython.i2c", None)
        live = names["MachineI2C" if name == "i2c" else "MachineChip"].start.__globals__
        implementation = SimpleNamespace(version=version)
        live |= {"sys": SimpleNamespace(platform=platform, implementation=implementation)}
        live["clock"] = Mock(ticks_add=lambda ticks, by: (ticks + by) & TICKS_MASK)
        return SimpleNamespace(**live)

    return load


@pytest.mark.parametrize(
    "asked", sorted({kind.settings["hertz"].default for kind in KINDS if kind.bus == "spi"})
)
def test_an_esp32_is_asked_for_a_speed_that_it_has_and_accepts(load, asked):
    port = load("chip", "esp32")
    port.open_spi(18, 19, 16, asked, 3)
    hertz = port.machine.SPI.call_args.args[1]
    assert hertz <= min(asked, 26_666_666)
    assert hertz == 80_000_000 // PROFILES["esp32", "micropython"].spi_divider(80e6 / asked)


def test_an_older_pico_waits_without_an_alarm_since_the_keypad_waits_in_an_interrupt(load):
    port = load("chip", "rp2", (1, 21, 0))
    ticks = itertools.count(TICKS_MASK - 5)
    port.clock.ticks_us = lambda: next(ticks) & TICKS_MASK
    port.MachineChip().sleep_us(20)
    assert next(ticks) - (TICKS_MASK - 5) == 22
    port.clock.sleep_us.assert_not_called()


@pytest.mark.parametrize("reading", [False, True])
def test_a_part_that_holds_sda_low_in_play_is_clocked_free(load, reading):
    def transfer(*arguments):
        if not sda():
            raise OSError("ETIMEDOUT")
        return 1

    def attempt():
        byte = bytearray(1)
        return bus.read(0x3C, NO_REGISTER, byte, 1) if reading else bus.write(0x3C, byte, 1)

    port = load("i2c", "rp2")
    sda, scl = port.machine.Pin.side_effect = Mock(return_value=1), Mock()
    port.machine.I2C.return_value = Mock(writevto=transfer, readfrom_into=transfer)
    bus = port.MachineI2C(4, 5, 400_000)
    bus.start()
    sda.side_effect = lambda: scl.init.call_count >= 2 * 8  # down and up, eight times
    assert [attempt(), attempt()] == [False, True]
