"""The Arduino Uno's chip, flashed through its bootloader by avrdude."""

import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import serial

from breadcade import tools
from breadcade.chips.atmega328p import ATmega328P
from breadcade.chips.atmega328p.eeprom import BANK
from breadcade.chips.atmega328p.eeprom_tool import EepromTool
from breadcade.compiler import Entry, compile_program
from breadcade.errors import UserError
from breadcade.saves.log_codec import LogRepository
from breadcade.targets import ports
from breadcade.targets.firmware.avr import Avr
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.platform import Platform

BOOTLOADER = 512
FLASH_SIZE = 32768 - BOOTLOADER
CORE = Avr("atmega328p")
# Opening the port resets an Uno. Its bootloader then waits 1 s, and rewriting EEPROM takes 4 s.
EEPROM_TIMEOUT_SECONDS = 30
EEPROM_LINE = re.compile(rb"[0-9a-f]{%d}\r?\n" % (4 * BANK))


def install(image: Image, port: str | None) -> str:
    avrdude = tools.program("avrdude")
    port = ports.find(port)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.hex").write_bytes(image.intel_hex())
        tools.send(
            [*avrdude, *_get_avrdude_options(port, "flash:w:game.hex:i")],
            Path(folder),
            f"check that {port} is an Uno, with nothing wired to D0 or D1, and flash again",
        )
    return port


@contextmanager
def open_saves(port: str | None) -> Iterator[LogRepository]:
    """Replace the board's program with `EepromTool`, and put it back afterwards."""
    avrdude = tools.program("avrdude")
    port = ports.find(port)
    print("Reading the Uno. Leave it plugged in until its game restarts.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)

        def run_avrdude(operation: str) -> None:
            command = [*avrdude, *_get_avrdude_options(port, operation)]
            tools.run("avrdude", command, directory, f" on {port}, which must be an Uno's")

        def run_tool(image: bytes) -> bytes:
            (directory / "tool.hex").write_bytes(_build_eeprom_tool(image, directory).intel_hex())
            run_avrdude("flash:w:tool.hex:i")
            return _receive_eeprom(port)

        def write_image(image: bytes) -> None:
            if run_tool(image) != image:
                raise UserError("the EEPROM does not hold what was written: it may be worn out")

        run_avrdude("flash:r:game.bin:r")
        program = directory / "game.bin"
        program.write_bytes(program.read_bytes()[:FLASH_SIZE].ljust(FLASH_SIZE, b"\xff"))
        try:
            yield LogRepository(partial(run_tool, b""), write_image)
        finally:
            run_avrdude("flash:w:game.bin:r")


def _get_avrdude_options(port: str, operation: str) -> list[str]:
    # -D, as the Arduino IDE does: Optiboot has no chip erase, and erases pages as it goes.
    return ["-p", "atmega328p", "-c", "arduino", "-P", port, "-b", "115200", "-D", "-U", operation]


def _build_eeprom_tool(image: bytes, directory: Path) -> Image:
    tool = EepromTool(image)
    interrupts = sorted(tool.chip.interrupts.items())
    entries = [
        Entry("game_start", tool.start, first=True),
        Entry("game_wait", tool.wait),
        Entry("game_tick", tool.print_eeprom),
        *(CORE.interrupt(*interrupt) for interrupt in interrupts),
    ]
    program = compile_program(entries, target=CORE.target, putc=tool.chip.write_byte)
    source = directory / "tool.c"
    source.write_text(f"{program.c_source}\n{CORE.start_up([])}", encoding="utf-8")
    return CORE.link(source)


def _receive_eeprom(port: str) -> bytes:
    """The first line that arrives twice in a row, which rules out noise on the wire."""
    deadline = time.monotonic() + EEPROM_TIMEOUT_SECONDS
    previous_line = b""
    try:
        with serial.Serial(port, ports.BAUD, timeout=EEPROM_TIMEOUT_SECONDS) as link:
            while time.monotonic() < deadline:
                line = link.readline()
                if line == previous_line and EEPROM_LINE.fullmatch(line):
                    return bytes.fromhex(line.decode())
                previous_line = line
    except OSError as error:
        raise UserError(f"cannot read the EEPROM through {port}: {error}") from None
    raise UserError(f"the Uno on {port} did not send its EEPROM: unplug anything on D0 and D1")


PLATFORM = Platform(
    "ATmega328P",
    ATmega328P,
    CORE,
    flash=FLASH_SIZE,
    ram=2048,
    install=install,
    draw_list=(20, 64),
    open_saves=open_saves,
)
