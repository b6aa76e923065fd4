"""The Blue Pill's chip, flashed through its serial bootloader or an ST-Link."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import serial
lazy from progress.bar import Bar  # type: ignore[import-untyped]
lazy from stm32loader import bootloader  # type: ignore[import-untyped]

from breadcade import tools
from breadcade.chips.stm32f103 import STM32F103
from breadcade.chips.stm32f103.flash import PAGE, SAVES
from breadcade.errors import UserError
from breadcade.saves.log_codec import LogRepository
from breadcade.targets import ports
from breadcade.targets.firmware.cortex_m import CortexM
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.platform import Platform

FLASH = 0x08000000
RAM_SIZE = 20 * 1024

# The serial bootloader, from ST's AN2606 and AN3155. Erasing 62 pages may take 2.5 s.
MEDIUM_DENSITY = 0x410
PARITY = serial.PARITY_EVEN
REPLY_SECONDS = 4


def install(image: Image, port: str | None) -> str | None:
    """Either way only the program's pages are erased, so the saves after them stay."""
    if _is_st_link(port):
        _write_by_st_link(FLASH, image.binary)
        return None
    port = _find_serial_port(port)
    with _open_bootloader(port, "the board was not flashed", "flash again") as rom:
        _write_by_bootloader(rom, FLASH, image.binary)
    return port


@contextmanager
def open_saves(port: str | None) -> Iterator[LogRepository]:
    if _is_st_link(port):
        yield LogRepository(_read_saves_by_st_link, partial(_write_by_st_link, SAVES))
        return
    with _open_bootloader(_find_serial_port(port), "cannot reach the saves", "try again") as rom:
        yield LogRepository(
            lambda: bytes(rom.read_memory_data(SAVES, 2 * PAGE)),
            partial(_write_by_bootloader, rom, SAVES),
        )


def _is_st_link(port: str | None) -> bool:
    return port is not None and port.lower() in ("stlink", "st-link")


def _write_by_st_link(address: int, data: bytes) -> None:
    command = [*tools.program("st-flash"), "--reset", "write", "game.bin", hex(address)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.bin").write_bytes(data)
        tools.send(command, Path(folder), "check the ST-Link's SWDIO, SWCLK and ground wires")


def _read_saves_by_st_link() -> bytes:
    arguments = ["--reset", "read", "saves.bin", hex(SAVES), str(2 * PAGE)]
    with tempfile.TemporaryDirectory() as directory:
        tools.run("st-flash", [*tools.program("st-flash"), *arguments], Path(directory))
        return Path(directory, "saves.bin").read_bytes()


def _find_serial_port(port: str | None) -> str:
    tools.require("firmware", "stm32loader")
    return ports.find(port, "With an ST-Link, use --port stlink.")


@contextmanager
def _open_bootloader(port: str, failure: str, retry_advice: str) -> Iterator[Any]:
    """Yield stm32loader's client, and start the program afterwards."""
    # As a library: stm32loader's command can erase everything, but not some pages of this chip.
    try:
        with serial.Serial(port, ports.BAUD, parity=PARITY, timeout=REPLY_SECONDS) as link:
            bar = bootloader.ShowProgress(partial(Bar, file=sys.stderr))
            rom = bootloader.Stm32Bootloader(link, "F1", verbosity=0, show_progress=bar)
            rom.reset_from_system_memory()
            rom.get()
            if (chip := rom.get_id()) != MEDIUM_DENSITY:
                raise UserError(f"the chip on {port} is not an STM32F103C8: its ID is {chip:#x}")
            yield rom
            rom.go(FLASH)
    except (bootloader.Stm32LoaderError, OSError, IndexError) as error:
        raise UserError(
            f"{failure} ({error}): wire the adapter's RX to PA9 and its TX to PA10,"
            f" set BOOT0 to 1, press reset and {retry_advice}. With an ST-Link, use --port stlink"
        ) from None


def _write_by_bootloader(rom: Any, address: int, data: bytes) -> None:
    first_page = (address - FLASH) // PAGE
    rom.erase_memory(range(first_page, first_page - (-len(data) // PAGE)))
    rom.write_memory_data(address, data)
    rom.verify_data(rom.read_memory_data(address, len(data)), data)


PLATFORM = Platform(
    "STM32F103",
    STM32F103,
    CortexM("cortex_m3", FLASH, 0x20000000, RAM_SIZE),
    flash=SAVES - FLASH,
    ram=RAM_SIZE,
    install=install,
    draw_list=(128, 512),
    open_saves=open_saves,
)
