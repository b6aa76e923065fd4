"""Migration, namespaces and `breadcade saves`, on each emulated board."""

import json
import re
import sys

import pytest

from breadcade import boards
from breadcade.chips.rp2040.flash import SAVES, SAVES_END, SECTOR
from breadcade.saves.log_codec import decode_log, encode_log
from breadcade.targets import firmware
from breadcade.targets.firmware import stm32f103
from breadcade.targets.firmware.rp2040 import uf2
from tests.cli.conftest import breadcade as breadcade
from tests.emulators.bare_pico import BarePico
from tests.emulators.firmware import Built
from tests.emulators.measure import built
from tests.emulators.rp2040 import Pico, files_in, uf2_image
from tests.emulators.serial_board import plugged_in
from tests.saves.samples import (
    BOOT_COUNTER,
    FORMAT_1_BANKS,
    create_entry,
    create_format_1_image,
    write_counter,
)
from tests.targets.firmware.bootloaders import EmulatedUno, StmRom

pytestmark = pytest.mark.slow
PICO = boards.load("pico-st7789")
SHARED_SAVE_NAME = """
from breadcade import Game

class Level(Game):
    save_name = "quest"

class Title(Game):
    save_name = "quest"

    def __init__(self, console):
        self.level = console.add(Level)

    def start(self):
        self.console.save("visits", 1)
        self.level.save("coins", 77)
        print("coins", self.console.load("coins"))
"""


@pytest.fixture
def games(tmp_path):
    return [write_counter(tmp_path / name, BOOT_COUNTER) for name in ("space", "farm")]


def parse_count(text):
    return int(re.findall(r"count (-?\d+)", text)[-1])


def install_tool(directory, monkeypatch, name, source):
    tool = directory / name
    tool.write_text(f"#!{sys.executable}\nimport shutil, sys\n{source}")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(directory), prepend=":")


@pytest.mark.parametrize("board, bank_size", [("uno-lcd1602", 512), ("bluepill-ssd1306", 1024)])
def test_small_chip_migrates_format_1_and_separates_games(games, board, bank_size):
    space, farm = (Built(game, boards.load(board)) for game in games)
    storage, counts = create_format_1_image(bank_size), []
    for game in space, farm, space, farm, space:
        with game.switch_on(storage=storage) as rig:
            rig.start().step(3)
            counts.append(parse_count(rig.serial))
            storage = rig.storage
            assert rig.faults == []
    assert counts == [-70000, 0, -69999, 1, -69998]
    assert {900, 6} <= {entry.value for entry in decode_log(storage)}


def test_uno_with_full_store_shows_message_and_keeps_running(games):
    entries = [create_entry("old", f"level{n}", n) for n in range(50)]
    with Built(games[0], boards.load("uno-lcd1602")).switch_on(
        storage=encode_log(entries, 512)
    ) as uno:
        uno.start().step()
        assert uno.bench.panel.cells() == [b"Saves full. Run ", b"breadcade saves "]
        uno.step(3)
        assert b"full" not in b"".join(uno.bench.panel.cells())
        assert [entry.value for entry in decode_log(uno.storage)] == list(range(50))


def test_pico_firmware_migrates_format_1_and_picotool_clears_one_game(
    games, breadcade, tmp_path, monkeypatch
):
    images = [firmware.make(game, PICO, 1).image for game in games]
    region = tmp_path / "region.bin"
    region.write_bytes(create_format_1_image(SECTOR).rjust(SAVES_END - SAVES, b"\xa5"))

    def boot(index):
        flash = bytes(uf2_image(uf2(images[index]))[:SAVES]).ljust(SAVES, b"\xff")
        with BarePico(images[index], PICO, flash + region.read_bytes()) as pico:
            pico.run(3, mark="game_tick", count=3)
            region.write_bytes(pico.image()[SAVES:SAVES_END])
            return parse_count(pico.serial)

    assert [boot(index) for index in (0, 1, 0, 1)] == [-70000, 0, -69999, 1]
    # picotool's own synopsis, with the flash in a file.
    install_tool(tmp_path, monkeypatch, "picotool", f"""
match sys.argv[1:]:
    case ["save", "-r", "0x10090000", "0x100a0000", file]: shutil.copy({str(region)!r}, file)
    case ["load", "-v", file, "-o", "0x10090000"]: shutil.copy(file, {str(region)!r})
    case arguments: assert arguments == ["reboot"]
""")  # fmt: skip
    options = "--board", "pico-st7789", "--runtime", "firmware"
    listing = breadcade("saves", *options).out
    assert re.search(r"dino +best +900", listing)
    (label,) = re.findall(r"(space-\w{8}/main\.MyGame) +count +-69998", listing)
    assert breadcade("saves", label, *options, "--clear").out == "Cleared 1 value.\n"
    assert [boot(0), boot(1)] == [0, 2]


def test_micropython_migrates_format_1_and_repl_clears_one_game(games, breadcade):
    programs = [built(game) for game in games]
    saves = {f"breadcade-saves-{bank}.bin": data for bank, data in enumerate(FORMAT_1_BANKS)}

    def boot(index, *arguments):
        nonlocal saves
        with Pico.with_micropython(programs[index] | saves, PICO) as pico:
            assert pico.run(5, until="seed")
            pico.run(0.3)
            if arguments:
                with plugged_in(pico) as port:
                    result = breadcade("saves", *arguments, "--board", PICO.name, "--port", port)
                assert result.out == "Cleared 1 value.\n"
                pico.run(2)
            saves = {
                name: data for name, data in files_in(pico.image()).items() if "saves-" in name
            }
            return re.findall(r"count (-?\d+)", pico.text)

    # Format 1 had one value for both games, so each starts from it.
    assert [boot(0), boot(1)] == [["-70000"], ["-70000"]]
    assert boot(0, games[0], "--clear") == ["-69999", "0"]
    documents = [json.loads(data) for name, data in saves.items() if name.endswith(".json")]
    assert sorted(document["values"]["count"] for document in documents) == [-69999, 1]
    image = b"".join(saves.get(f"breadcade-saves-{n}.bin", b"").ljust(512, b"\xff") for n in (0, 1))
    assert {900, 6} <= {entry.value for entry in decode_log(image)}


def test_micropython_games_with_one_save_name_share_their_file(tmp_path):
    game = write_counter(tmp_path, SHARED_SAVE_NAME)
    with Pico.with_micropython(built(game), PICO) as pico:
        assert pico.run(5, until="seed")
        pico.run(0.3)
        assert "coins 77" in pico.text
        (data,) = (data for name, data in files_in(pico.image()).items() if "saves-" in name)
    assert json.loads(data)["values"] == {"visits": 1, "coins": 77}


def test_saves_command_edits_uno_eeprom_and_restores_its_program(games, breadcade):
    entries = [create_entry("old", f"level{n}", n) for n in range(30)]
    with EmulatedUno(encode_log([*entries, create_entry("dino", "best", 900)], 512)) as uno:
        program = bytes(uno.flash)
        options = "--board", "uno-ssd1306", "--port", uno.port
        result = breadcade("saves", f"id-{entries[0].namespace_id:04x}", *options, "--clear")
    assert result.out == "Cleared 30 values.\n"
    assert [entry.value for entry in decode_log(uno.eeprom)] == [900]
    assert uno.flash == program


def test_saves_command_edits_blue_pill_through_bootloader(games, breadcade, monkeypatch):
    monkeypatch.setattr(stm32f103, "PARITY", "N")  # a pseudo-terminal has none
    with StmRom() as pill:
        pill.flash[-2048:] = create_format_1_image(1024)
        options = "--board", "bluepill-ssd1306", "--port", pill.port
        assert re.search(r"MyGame +count +-70000", breadcade("saves", games[0], *options).out)
        assert "Cleared 1 value." in breadcade("saves", "dino", *options, "--clear").out
    assert sorted(entry.value for entry in decode_log(pill.flash[-2048:])) == [-70000, -70000, 6]
    assert set(pill.flash[:-2048]) == {0xA5} and pill.started_at == 0x08000000


def test_saves_command_reads_blue_pill_through_st_link(breadcade, tmp_path, monkeypatch):
    (tmp_path / "pages.bin").write_bytes(create_format_1_image(1024))
    install_tool(tmp_path, monkeypatch, "st-flash", f"""
assert sys.argv[1:3] + sys.argv[4:] == ["--reset", "read", "0x800f800", "2048"]
shutil.copy({str(tmp_path / "pages.bin")!r}, sys.argv[3])
""")  # fmt: skip
    listing = breadcade("saves", "--board", "bluepill-ssd1306", "--port", "stlink").out
    assert re.search(r"dino +best +900", listing)
