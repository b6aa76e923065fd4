"""Building a folder to copy to a board."""

import ast
import os
import re
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path

from breadcade.boards import Board
from breadcade.errors import UserError
from breadcade.outputs import write_atomically
from breadcade.targets.micropython import usage
from breadcade.targets.micropython.mpy import Abi, get_source_name
from breadcade.targets.micropython.program import Module
from breadcade.targets.micropython.rewrite import FOLDER, MAIN, compile_all, game_modules

# Without a board to ask, machine code is made for each that the chip is likely to be.
LIKELY = {
    "rp2040": [Abi("armv6m", 3), Abi("armv6m", 2), Abi("armv6m", 1)],
    "rp2350": [Abi("armv7emsp", 3), Abi("rv32imc", 3)],
    "esp32": [Abi("xtensawin", 3), Abi("xtensawin", 2)],
}
ANY = [Abi(each, 3) for each in ("armv6m", "armv7emsp", "armv7emdp", "xtensawin", "rv32imc")]

# The only files that are ever replaced or deleted, here or on a board, besides our own main.py.
OURS = re.compile(rf"{FOLDER}/((native-[0-9a-f]+(/thumb)?|bytecode)/)?(bc|my)_\w+\.mpy")


def backup_name(taken: Collection[str]) -> str:
    names = (f"main.backup{n if n > 1 else ''}.py" for n in count(1))
    return next(name for name in names if name not in taken)


def is_our_main(text: bytes) -> bool:
    """An empty one is what an interrupted copy leaves."""
    return text.replace(b"\r\n", b"\n") in (MAIN, b"")


def is_generated(name: str, data: bytes) -> bool:
    """Whether a build wrote `data` to `name`, a path relative to the output directory."""
    if name == "main.py":
        return is_our_main(data)
    source = get_source_name(data) if OURS.fullmatch(name) else None
    if source is None:
        return False
    # The build adds the prefix: my_ship.mpy comes from ship.py, and a user's from my_ship.py.
    stem = Path(name).stem
    return source.startswith("breadcade") if stem.startswith("bc_") else Path(source).stem != stem


def check(game: Path | str, board: Board) -> usage.Usage:
    return check_size(game, board, game_modules(game, board, None))


def check_size(game: Path | str, board: Board, modules: dict[Module, ast.Module]) -> usage.Usage:
    """Raise `TooLarge` if `modules` cannot fit in the heap of the board's chip."""
    abi = LIKELY.get(board.chip, ANY)[0]
    return _estimate_usage(game, board, compile_all(modules, board.chip, [abi]), abi)


def _estimate_usage(
    game: Path | str, board: Board, files: dict[str, bytes], abi: Abi
) -> usage.Usage:
    native = f"{FOLDER}/native-{abi.code:x}"
    # Of two files with one name, the board loads the one in the deeper folder.
    loaded = {
        Path(path).name: data
        for directory in (FOLDER, native, f"{native}/thumb")
        for path, data in files.items()
        if path.rpartition("/")[0] == directory
    }
    return usage.estimate(game, board, loaded)


def build(
    game: Path | str, board: Board, out: Path, seed: int | None = None, force: bool = False
) -> str:
    if out.exists() and not out.is_dir():
        raise UserError(
            f"{out} is a file, and a MicroPython build is a folder: choose another name"
        )
    if out.suffix.lower() in (".uf2", ".bin", ".elf", ".hex") and not out.exists():
        raise UserError(
            f"a MicroPython build is a folder: for a {out.suffix}, add --runtime firmware"
        )
    if not force:
        _check_replaceable(out, ["main.py"])
    abis = LIKELY.get(board.chip, ANY)
    files = compile_all(game_modules(game, board, seed), board.chip, [*abis, None])
    if board.chip in usage.LIMITS:
        _estimate_usage(game, board, files, abis[0])
    if not force:
        _check_replaceable(out, files)
    _write_files(out, files | {"main.py": MAIN})
    return (
        f"Wrote {out}. Copy main.py and the {FOLDER} folder to the board, or use breadcade flash."
    )


def _is_generated_file(output_directory: Path, name: str) -> bool:
    path = output_directory / name
    try:
        return path.is_file() and is_generated(name, path.read_bytes())
    except OSError:
        return False


def _check_replaceable(output_directory: Path, names: Iterable[str]) -> None:
    for name in names:
        path = output_directory / name
        if os.path.lexists(path) and not _is_generated_file(output_directory, name):
            raise UserError(
                f"{path} is not Breadcade's and would be lost: choose another folder, or add"
                " --force"
            )


def _write_files(output_directory: Path, files: dict[str, bytes]) -> None:
    """Write `files`, then delete the modules that only an earlier build needed."""
    try:
        for name, data in files.items():
            (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(output_directory / name, data)
        for path in sorted((output_directory / FOLDER).rglob("*.mpy")):
            name = path.relative_to(output_directory).as_posix()
            if name not in files and _is_generated_file(output_directory, name):
                path.unlink()
    except OSError as error:
        raise UserError(f"cannot write {error.filename}: {error.strerror}") from None
