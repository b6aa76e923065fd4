"""The Pico's chip, flashed by copying a UF2 file to the drive that its boot ROM shows."""

import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import psutil

from breadcade import tools
from breadcade.chips.rp2040.chip import RP2040
from breadcade.chips.rp2040.flash import BANK_SIZE, SAVES, SAVES_END, SECTOR, XIP, get_flash_offset
from breadcade.errors import UserError
from breadcade.saves.log_codec import LogRepository
from breadcade.targets.firmware.cortex_m import CortexM
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.platform import FORMATS, Platform

RAM_SIZE = 264 * 1024
BOOT_SIZE = 256
UF2_PAYLOAD = 256
UF2_HAS_FAMILY = 0x2000
UF2_RP2040 = 0xE48BFF56
SSI = 0x18000000


def boot_crc(data: bytes) -> int:
    """The ROM's CRC-32: unlike zlib's, it is neither reflected nor inverted at the end."""
    total = 0xFFFFFFFF
    for byte in data:
        total ^= byte << 24
        for _ in range(8):
            total = total << 1 ^ (0x104C11DB7 if total >> 31 else 0)
    return total


def boot_stage() -> bytes:
    """What the ROM runs first: map the flash with command 03, which every chip knows, and go."""
    code = (
        0xA004,  # adr r0, table
        0xC806,  # next: ldm r0!, {r1, r2}
        0x2900,  # cmp r1, #0
        0xD001,  # beq go
        0x600A,  # str r2, [r1]
        0xE7FA,  # b next
        0xCA03,  # go: ldm r2!, {r0, r1}
        0xF380, 0x8808,  # msr msp, r0
        0x4708,  # bx r1
    )  # fmt: skip
    table = (
        SSI + 0x08, 0,  # SSIENR: off
        SSI + 0x14, 4,  # BAUDR: a quarter of the system clock
        SSI + 0x00, 31 << 16 | 3 << 8,  # CTRLR0: 32-bit frames, send a command and then read
        SSI + 0xF4, 0x03 << 24 | 2 << 8 | 6 << 2,  # SPI_CTRLR0: 8-bit command, 24-bit address
        SSI + 0x04, 0,  # CTRLR1: one frame a read
        SSI + 0x08, 1,  # SSIENR: on
        0, XIP + BOOT_SIZE,  # the vector table
    )  # fmt: skip
    body = struct.pack(f"<{len(code)}H{len(table)}I", *code, *table).ljust(BOOT_SIZE - 4, b"\0")
    return body + struct.pack("<I", boot_crc(body))


def uf2(image: Image) -> bytes:
    starts = range(0, len(image.binary), UF2_PAYLOAD)
    return b"".join(
        struct.pack(
            "<8I476sI", 0x0A324655, 0x9E5D5157, UF2_HAS_FAMILY, image.origin + start, UF2_PAYLOAD,
            number, len(starts), UF2_RP2040, image.binary[start : start + UF2_PAYLOAD], 0x0AB16F30,
        )
        for number, start in enumerate(starts)
    )  # fmt: skip


def _is_pico(drive: Path) -> bool:
    try:
        return b"Board-ID: RPI-RP2" in (drive / "INFO_UF2.TXT").read_bytes()
    except OSError:
        return False


def install(image: Image, port: str | None) -> None:
    """`port` is the drive. The ROM erases only the sectors that it writes, so saves stay."""
    if port is None:
        tools.require("firmware", "psutil")
        places = [Path(partition.mountpoint) for partition in psutil.disk_partitions()]
    else:
        places = [Path(port)]
    drives = [place for place in places if _is_pico(place)]
    if not drives:
        raise UserError(
            f"no Pico's drive at {port or 'any mount point'}: hold BOOTSEL while you plug the"
            " Pico in, open the RPI-RP2 drive that appears, and flash again"
        )
    if len(drives) > 1:
        raise UserError(f"several Picos: choose with --port {' or '.join(map(str, drives))}")
    try:
        (drives[0] / "game.uf2").write_bytes(uf2(image))
    except OSError as error:
        raise UserError(f"cannot copy to {drives[0]}: {error.strerror}") from None


@contextmanager
def open_saves(port: str | None) -> Iterator[LogRepository]:
    """The boot ROM's drive cannot be read, so this goes through picotool, which needs no port."""
    if port is not None:
        raise UserError("picotool finds the Pico that is in BOOTSEL mode: leave out --port")
    picotool = tools.program("picotool")
    # Where each sector of the log's image is in the saves' part of the flash.
    sectors = [
        get_flash_offset(bank, offset) - SAVES
        for bank in range(2)
        for offset in range(0, BANK_SIZE, SECTOR)
    ]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "saves.bin")

        def run_picotool(*arguments: str) -> None:
            advice = " (hold BOOTSEL while you plug the Pico in)"
            tools.run("picotool", [*picotool, *arguments], path.parent, advice)

        def read_image() -> bytes:
            run_picotool("save", "-r", hex(XIP + SAVES), hex(XIP + SAVES_END), path.name)
            flash = path.read_bytes()
            return b"".join(flash[start : start + SECTOR] for start in sectors)

        def write_image(image: bytes) -> None:
            flash = bytearray(len(image))
            for index, start in enumerate(sectors):
                flash[start : start + SECTOR] = image[index * SECTOR : (index + 1) * SECTOR]
            path.write_bytes(flash)
            run_picotool("load", "-v", path.name, "-o", hex(XIP + SAVES))

        yield LogRepository(read_image, write_image)
        run_picotool("reboot")


PLATFORM = Platform(
    "RP2040",
    RP2040,
    # From RAM the code never waits for the flash cache, and runs on while saves are written.
    CortexM("cortex_m0plus", XIP, 0x20000000, RAM_SIZE, "-O2", boot_stage(), code_in_ram=True),
    flash=SAVES,
    ram=RAM_SIZE,
    install=install,
    formats={**FORMATS, ".uf2": uf2},
    open_saves=open_saves,
)
