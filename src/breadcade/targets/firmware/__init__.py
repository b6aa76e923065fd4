"""Standalone firmware: the game, the engine and the drivers, compiled for a bare chip."""

import importlib
import io
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from intelhex import IntelHex, IntelHexError

from breadcade import loader, outputs
from breadcade.boards.board import Board
from breadcade.errors import UserError
from breadcade.targets import ports
from breadcade.targets.firmware import stack
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.platform import Platform
from breadcade.targets.firmware.program import Source, translate
from breadcade.targets.firmware.usage import Usage, refuse_huge_data, refuse_if_over

NO_ADAPTER = "The game is flashed, but --monitor needs a USB serial adapter on the chip's TX pin."
C_SIGNATURE = re.compile(rb"/\* Compiled from Python by Breadcade\. \*/\n").match
# Intel HEX has no comments, but every image has a table of Python file names and error messages.
PANIC_TABLE = re.compile(rb"\.py\0([^\0]*\0)*?(integer overflow|index out of range)\0")


@dataclass(frozen=True)
class Firmware:
    source: Source
    image: Image
    usage: Usage


def platform_of(board: Board) -> Platform:
    """Each chip's module here is named as board files name the chip."""
    if "firmware" not in board.runtimes:
        raise UserError(f"{board.name} cannot run firmware: use --runtime {board.runtime}")
    platform: Platform = importlib.import_module(f"{__name__}.{board.chip}").PLATFORM
    return platform


def make(game: Path | str, board: Board, seed: int | None = None) -> Firmware:
    """Compile, link and measure. Raises `Refused` or `TooLarge`, both kinds of UserError."""
    platform = platform_of(board)
    core = platform.core
    source = translate(loader.load(game, seed), board, platform, seed)
    refuse_huge_data(source, platform)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.c")
        file.write_text(source.text, encoding="utf-8")
        image = core.link(file)
        routines = core.routines(image, file.parent)
    depth = stack.deepest(routines, "main", source.handlers, core.interrupt_bytes, "bc_end_stop")
    usage = Usage(
        platform.name, len(image.binary), platform.flash, image.ram + depth, platform.ram, depth,
        source.runner.items.capacity, source.guessed,
    )  # fmt: skip
    refuse_if_over(usage, source, image)
    return Firmware(source, image, usage)


def check(game: Path | str, board: Board) -> Usage:
    return make(game, board).usage


def build(
    game: Path | str, board: Board, out: Path, seed: int | None = None, force: bool = False
) -> str:
    """Write the file that `out`'s ending asks for, and return the report."""
    platform = platform_of(board)
    ending = out.suffix.lower()
    if ending != ".c" and ending not in platform.formats:
        endings = ", ".join(platform.formats)
        raise UserError(f"{out}: for the {platform.name}, end the name with {endings} or .c")
    signatures: dict[str, outputs.Signature] = {".c": C_SIGNATURE, ".hex": _is_generated_hex}
    signature = signatures.get(ending)
    outputs.validate_output_path(out, "-o", force=force, signature=signature)
    report = f"wrote {out} for the {platform.name}"
    if ending == ".c":
        data = translate(loader.load(game, seed), board, platform, seed).text.encode()
    else:
        firmware = make(game, board, seed)
        data = platform.formats[ending](firmware.image)
        report += f"\n{firmware.usage}"
    outputs.validate_output_path(out, "-o", force=force, signature=signature)
    outputs.write_atomically(out, data)
    return report


def _is_generated_hex(data: bytes) -> bool:
    try:
        memory = IntelHex(io.StringIO(data.decode("ascii")))
    except IntelHexError, ValueError:
        return False
    return any(
        PANIC_TABLE.search(memory.gets(start, end - start)) for start, end in memory.segments()
    )


def flash(
    game: Path | str, board: Board, port: str | None = None, seed: int | None = None,
    monitor: bool = False,
) -> str:  # fmt: skip
    firmware = make(game, board, seed)
    loader.forget()  # a flashing library may share its name with one of the game's files
    print(firmware.usage, file=sys.stderr)
    serial_port = platform_of(board).install(firmware.image, port)
    if monitor:
        ports.monitor(serial_port or ports.find(None, NO_ADAPTER))
    return f"flashed {loader.name_of(game)} to {board.name}"
