"""What `build` writes, reports and refuses."""

import math
import re
import subprocess

import pytest

from breadcade import boards
from breadcade.errors import UserError
from breadcade.targets import firmware
from breadcade.targets.firmware.usage import TooLarge
from tests.chips.benches import PROBE, board, probe
from tests.emulators.firmware import emulate
from tests.emulators.rig import flash_contents

pytestmark = pytest.mark.slow
UNO = boards.load("uno-ssd1306")


def game(tmp_path, set_up="pass", update="pass", draw="pass"):
    file = tmp_path / "game.py"
    file.write_text(
        "import math\nfrom breadcade import Game\n"
        "class Mine(Game):\n"
        f"    def __init__(self, console):\n        {set_up}\n"
        f"    def update(self, pad):\n        {update}\n"
        f"    def draw(self, screen):\n        {draw}\n"
    )
    return file


@pytest.mark.parametrize("name", ["uno-lcd", "pill-oled"])
def test_each_format_holds_what_binutils_makes_of_the_elf(name, tmp_path):
    image = probe(name).image
    for ending, contents in firmware.platform_of(board(name)).formats.items():
        (tmp_path / f"game{ending}").write_bytes(contents(image))
    objcopy = "avr-objcopy" if name.startswith("uno") else "arm-none-eabi-objcopy"
    for source, kind in ("game.elf", []), ("game.hex", ["-I", "ihex"]):
        command = [objcopy, *kind, "-O", "binary", "--gap-fill", "0xFF", source, "theirs.bin"]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert (tmp_path / "theirs.bin").read_bytes() == (tmp_path / "game.bin").read_bytes()


def test_the_report_has_the_file_s_size_and_the_chip_s_limits(tmp_path):
    out = tmp_path / "new folder" / "probe.hex"
    report = firmware.build(PROBE, board("uno-lcd"), out, 1)
    flash, ram, stack = (int(n.replace(",", "")) for n in re.fullmatch(
        r"wrote .* for the ATmega328P\n"
        r"flash +([\d,]+) of 32,256 bytes \(\d+%\)\n"
        r"RAM +([\d,]+) of 2,048 bytes \(\d+%\), with (\d+) of stack at worst"
        r" and room to draw 1 thing a frame",
        report,
    ).groups())  # fmt: skip
    assert flash_contents(out) == probe("uno-lcd").image.binary
    assert flash == len(flash_contents(out))
    (tmp_path / "probe.elf").write_bytes(probe("uno-lcd").image.elf)
    sizes = subprocess.check_output(["avr-size", tmp_path / "probe.elf"], text=True).split()
    assert ram - stack == int(sizes[7]) + int(sizes[8])


def test_the_c_is_one_file_that_compiles_as_it_is(tmp_path):
    firmware.build(PROBE, board("uno-lcd"), tmp_path / "probe.c", 1)
    command = ["avr-gcc", "-mmcu=atmega328p", "-std=gnu11", "-fsyntax-only", "probe.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "Probe_update" in (tmp_path / "probe.c").read_text()


def test_an_ending_that_the_chip_cannot_use_is_refused_before_any_work(tmp_path):
    with pytest.raises(UserError, match=r"end the name with \.hex, \.bin, \.elf or \.c$"):
        firmware.build(tmp_path / "absent.py", UNO, tmp_path / "game.uf2")


def test_a_missing_compiler_gets_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="needs avr-gcc, .*: sudo apt install gcc-avr avr-libc$"):
        firmware.check(game(tmp_path), UNO)


@pytest.mark.parametrize("size", [1900, 40_000])
def test_too_much_ram_is_refused_naming_the_biggest_user(tmp_path, size):
    file = game(tmp_path, f"self.trail = bytearray({size})", "self.trail[pad.x & 127] ^= 1")
    out = tmp_path / "game.hex"
    out.write_text("the last good build")
    with pytest.raises(TooLarge) as refusal:
        firmware.build(file, UNO, out, force=True)
    first, biggest, *_ = str(refusal.value).splitlines()
    assert re.fullmatch(r"the game needs .* bytes of RAM, and the ATmega328P has 2,048\..*", first)
    assert re.fullmatch(rf" +{size:,}  \S*trail", biggest)
    assert out.read_text() == "the last good build"


def test_too_much_flash_is_refused_naming_the_biggest_user(tmp_path):
    file = game(tmp_path, "self.song = bytes(range(250)) * 120", "print(self.song[pad.x * 200])")
    with pytest.raises(
        TooLarge, match=r"flash, and the ATmega328P has 32,256.*\n +30,000  \S*song"
    ):
        firmware.check(file, UNO)


@pytest.mark.parametrize("name", ["uno-ssd1306", "bluepill-ssd1306"])
def test_the_stack_bound_covers_the_c_library(tmp_path, name):
    update = "self.x = math.sin(self.x) * 7.5 / math.hypot(self.x, 3); print(f'{self.x:.2f}')"
    file = game(tmp_path, "self.x = 1.5", update, "screen.circle(9, 9, self.x + 5, 7)")
    run = emulate(file, boards.load(name), 5)
    assert run.serial.splitlines()[1] == f"{math.sin(1.5) * 7.5 / math.hypot(1.5, 3):.2f}"
    # The bound also allows for interrupts and errors that this run does not have.
    assert run.stack <= run.usage.stack < 2 * run.stack


def draw_list(file):
    platform = firmware.platform_of(UNO)
    items = firmware.translate(firmware.loader.load(file), UNO, platform, 1).runner.items
    return items.capacity, len(items.text)


def test_the_draw_list_is_as_long_as_the_game_can_need(tmp_path):
    draw = "screen.text('Hi', 0, 0)\n        for i in range(3): screen.pixel(i, 9, 7)"
    assert draw_list(game(tmp_path, draw=draw)) == (4, 4)


def test_a_draw_list_with_no_bound_gets_the_chip_s_usual_length_and_a_note(tmp_path):
    draw = "while self.n < 9: self.n += 1; screen.pixel(self.n, 9, 7)"
    usage = firmware.check(game(tmp_path, "self.n = 0", draw=draw), UNO)
    assert usage.items == 20
    assert "The build cannot tell how much one frame draws" in str(usage)


def test_a_draw_list_too_long_for_the_chip_is_refused_rather_than_cut_short(tmp_path):
    draw = "for i in range(100): screen.pixel(i, self.n, 7)"
    with pytest.raises(TooLarge, match=r"Most goes to:\n.* room to draw 100 things .*max_items"):
        firmware.check(game(tmp_path, "self.n = 0", draw=draw), UNO)


def test_max_items_overrides_both(tmp_path):
    assert draw_list(game(tmp_path, "self.max_items = 33"))[0] == 33
