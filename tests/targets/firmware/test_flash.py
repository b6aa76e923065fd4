"""`flash`, through the real avrdude and stm32loader."""

import sys

import pytest

from breadcade.errors import UserError
from breadcade.targets import firmware
from breadcade.targets.firmware import atmega328p, stm32f103
from tests.chips.benches import PROBE, board, probe
from tests.targets.firmware.bootloaders import Optiboot, StmRom

pytestmark = pytest.mark.slow


def test_avrdude_writes_an_uno_without_erasing_its_eeprom():
    program = probe("uno-lcd").image.binary
    with Optiboot() as uno:
        report = firmware.flash(PROBE, board("uno-lcd"), uno.port, seed=1)
    assert report == "flashed probe to uno-lcd"
    assert uno.flash[: len(program)] == program
    assert not uno.chip_erased


@pytest.fixture
def adapter(monkeypatch):
    """A pseudo-terminal has no parity."""
    monkeypatch.setattr(stm32f103, "PARITY", "N")


def test_a_broken_off_flash_of_a_blue_pill_is_mended_by_the_next_and_saves_stay(adapter):
    image = probe("pill-oled").image
    with StmRom() as pill:
        pill.writes_left = 5
        with pytest.raises(UserError, match="the board was not flashed .* set BOOT0 to 1"):
            stm32f103.install(image, pill.port)
        assert pill.started_at is None
        stm32f103.install(image, pill.port)
    assert pill.flash[: len(image.binary)] == image.binary
    assert pill.flash[-2048:] == b"\xa5" * 2048
    assert pill.started_at == 0x08000000


def test_another_chip_is_left_alone(adapter):
    with StmRom() as other:
        other.identity = b"\x04\x31"
        with pytest.raises(UserError, match="is not an STM32F103C8: its ID is 0x431$"):
            stm32f103.install(probe("pill-oled").image, other.port)
    assert set(other.flash) == {0xA5}


def test_an_st_link_gets_the_command_of_st_flash_s_manual(tmp_path, monkeypatch):
    image = probe("pill-oled").image
    tool = tmp_path / "st-flash"
    tool.write_text(
        f"#!{sys.executable}\nimport shutil, sys\n"
        "assert sys.argv[1:3] + sys.argv[4:] == ['--reset', 'write', '0x8000000']\n"
        f"shutil.copy(sys.argv[3], {str(tmp_path / 'written')!r})\n"
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert stm32f103.install(image, "ST-Link") is None
    assert (tmp_path / "written").read_bytes() == image.binary


def test_a_missing_avrdude_gets_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="needs avrdude, .* sudo apt install avrdude$"):
        atmega328p.install(None, None)
