"""The bare Pico: the UF2 file on rp2040py from the boot ROM on, and on rp2040js in play."""

import functools
import struct
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

import psutil
import pytest
from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.device.load_flash import load_uf2
from rp2040py.simulator import Simulator

from breadcade import Button, boards
from breadcade.boards.catalogue import KINDS
from breadcade.errors import UserError
from breadcade.targets import firmware
from breadcade.targets.firmware import rp2040
from tests.chips.benches import PROBE, board_from, same, tap
from tests.chips.test_parts import work_every_control
from tests.emulators.bare_pico import BarePico
from tests.emulators.measure import scene_file
from tests.emulators.rig import Reference
from tests.games.dino import bot

pytestmark = pytest.mark.slow

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
PICO = boards.load("pico-st7789")
BOARDS = {
    "st7789": 'extends = "pico-st7789"',
    "hd44780": 'extends = "pico-lcd1602"',
    "ssd1306": """chip = "rp2040"
        display = { part = "ssd1306", sda = 4, scl = 5 }
        tilt = { part = "mpu6050", sda = 6, scl = 7 }
        remote = { pin = 22 }
        buzzer = { pin = 15 }""",
    "ili9341": """chip = "rp2040"
        display = { part = "ili9341", sck = 10, mosi = 11, dc = 8, cs = 9 }
        tilt = { part = "adxl345", sda = 20, scl = 21 }""",
    "st7735": """chip = "rp2040"
        display = { part = "st7735", sck = 18, mosi = 19, dc = 16, cs = 17, reset = 20 }
        keypad = { rows = [2, 3, 4, 5], columns = [6, 7, 8, 9] }""",
    "sh1106": """chip = "rp2040"
        display = { part = "sh1106", sck = 14, mosi = 15, dc = 12, cs = 13, reset = 11 }
        joystick = { x = 26, y = 28, press = 22 }""",
}


def board(name):
    return board_from(name, BOARDS[name])


@functools.cache
def probe(name, seed=1):
    return firmware.make(PROBE, board(name), seed).image


def from_the_rom(file, until, instructions):
    """What rp2040py prints, started at the ROM's reset vector."""
    simulator = Simulator()
    mcu = simulator.rp2040
    mcu.load_bootrom(BOOTROM_B1)
    load_uf2(file, mcu)
    mcu.core.reset()
    heard = bytearray()
    mcu.uart[0].on_byte = heard.append
    for _ in range(instructions // 1000):
        if until in heard:
            break
        for _ in range(1000):
            mcu.step()
        # The waits for the panel need not take all day.
        simulator.clock.tick(1e6)
    return bytes(heard)


def test_the_uf2_boots_through_the_rom_which_refuses_a_wrong_checksum(tmp_path):
    file = tmp_path / "dino.uf2"
    firmware.build("dino", PICO, file, seed=7)
    assert from_the_rom(file, b"\n", 2_000_000).strip() == b"seed 7"
    spoilt = bytearray(file.read_bytes())
    spoilt[32 + 252] ^= 1
    file.write_bytes(spoilt)
    assert from_the_rom(file, b"\n", 1_000_000) == b""


def test_every_block_is_one_that_the_rom_takes():
    data = rp2040.uf2(probe("st7789"))
    count = len(data) // 512
    for number in range(count):
        block = data[512 * number : 512 * number + 512]
        assert block[:8] + block[-4:] == b"UF2\nWQ]\x9e0o\xb1\n"
        assert struct.unpack_from("<6I", block, 8) == (
            0x2000, 0x10000000 + 256 * number, 256, number, count, 0xE48BFF56,
        )  # fmt: skip
    assert rp2040.boot_crc(b"123456789") == 0x0376E6E7


def test_dino_plays_to_a_crash_with_the_same_pixels_as_cpython():
    reference = Reference("dino", PICO, 3).start().step(3)
    with BarePico.with_game("dino", PICO, 3) as pico:
        pico.start().step(3)
        for frame in range(480):
            held = Button.A if frame < 2 else bot.buttons(reference.game.run) * (frame < 240)
            for each in reference, pico:
                each.bench.hold(held)
                each.step()
            if frame % 40 == 39:
                assert same(pico.glass(), reference.glass()), f"frame {frame}"
        assert pico.spi_hertz == 62_500_000
        assert pico.flash_writes and pico.tones[-1][1] == 0


@pytest.mark.parametrize(
    ("module", "scene", "limit_us"),
    [("scenes", "Runner", 2200), ("scenes", "Swarm", 5500), ("stress", "Map", 16_600)],
)
def test_scenes_keep_to_their_time(module, scene, limit_us, tmp_path):
    game = scene_file(tmp_path, BENCHMARKS / f"{module}.py", scene)
    with BarePico.with_game(game, PICO) as pico:
        pico.start().step(20 if scene == "Map" else 70)
        frames = pico.frames[5:]
    assert all(frame.drew for frame in frames)
    assert mean(frame.micros for frame in frames) <= limit_us


def test_the_boards_here_have_every_part():
    names = {part.name for name in BOARDS for part in board(name).parts.values()}
    assert names == {kind.name for kind in KINDS}


@pytest.mark.parametrize("name", BOARDS)
def test_every_input_is_heard_and_the_glass_matches_the_desktop(name, capsys):
    reference = Reference(PROBE, board(name), 1)
    work_every_control(reference)
    printed = capsys.readouterr().out.splitlines()
    with BarePico(probe(name), board(name)) as pico:
        work_every_control(pico)
        assert pico.serial.splitlines() == [printed[0], "seed 1", *printed[1:]]
        assert same(pico.glass(), reference.glass())


def test_saves_survive_resets_and_a_power_cut_at_each_write():
    flash, boots = None, []
    for cut in (*range(0, 12, 2), None, 0, 1, None, None):
        with BarePico(probe("st7789"), PICO, flash) as pico:
            if cut is not None:
                pico.cut_power(cut)
            pico.run(1, mark="game_tick", count=4)
            boots.append(int(pico.serial.split()[1]))
            flash = pico.image()
    steps = [after - before for before, after in zip(boots, boots[1:])]
    assert boots[0] == 1 and set(steps) == {0, 1} and steps[-1] == 1


def test_an_error_names_its_line_and_stops_the_sound():
    with BarePico(probe("ssd1306"), board("ssd1306")) as pico:
        pico.start().step(10)
        before = pico.glass().copy()
        tap(pico, Button.DOWN, 8, 12)
        assert pico.tones[-1][1] == 440
        for _ in range(2):
            tap(pico, Button.UP, 8, 12)
        pico.bench.hold(Button.UP)
        pico.run(0.4)
        assert pico.serial.splitlines()[-1].startswith("probe.py:32: ")
        assert pico.tones[-1][1] == 0 and not same(pico.glass(), before)


@pytest.mark.parametrize("name", ["ssd1306", "hd44780"])
def test_a_display_that_is_absent_and_then_plugged_in_gets_its_picture(name):
    whole = Reference(PROBE, board(name), 1).start().step(3).glass()
    with BarePico(probe(name), board(name)) as pico:
        pico.bench.unplug("display")
        pico.start().step(20)
        pico.bench.plug("display")
        pico.run(2)
        assert same(pico.glass(), whole)


def test_flash_copies_to_the_one_drive_that_is_a_pico(tmp_path, monkeypatch):
    drives = [tmp_path / name for name in ("camera", "pico", "other")]
    for drive in drives:
        drive.mkdir()
    mounted = [SimpleNamespace(mountpoint=str(drive)) for drive in drives]
    monkeypatch.setattr(psutil, "disk_partitions", lambda: mounted)
    image = probe("st7789")
    with pytest.raises(UserError, match="hold BOOTSEL"):
        rp2040.install(image, None)
    (drives[1] / "INFO_UF2.TXT").write_text("UF2 Bootloader v3.0\nBoard-ID: RPI-RP2\n")
    rp2040.install(image, None)
    assert [path.parent for path in tmp_path.glob("*/game.uf2")] == [drives[1]]
    assert (drives[1] / "game.uf2").read_bytes() == rp2040.uf2(image)
    (drives[2] / "INFO_UF2.TXT").write_text("Board-ID: RPI-RP2\n")
    with pytest.raises(UserError, match="several Picos: choose with --port"):
        rp2040.install(image, None)


def test_a_monitor_with_no_adapter_says_that_the_flash_itself_worked(tmp_path, monkeypatch):
    (tmp_path / "INFO_UF2.TXT").write_text("Board-ID: RPI-RP2\n")
    monkeypatch.setattr("breadcade.targets.ports.comports", list)
    with pytest.raises(UserError, match="is flashed, but --monitor needs a USB serial adapter"):
        firmware.flash(PROBE, PICO, str(tmp_path), monitor=True)
    assert (tmp_path / "game.uf2").exists()
