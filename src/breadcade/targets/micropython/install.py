"""Putting a game on a board through its REPL."""

import contextlib
import hashlib
import io
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from mpremote.transport import TransportError  # type: ignore[import-untyped]
from mpremote.transport_serial import SerialTransport  # type: ignore[import-untyped]

from breadcade.boards import Board
from breadcade.errors import UserError
from breadcade.targets import ports
from breadcade.targets.micropython.folder import OURS, backup_name, check_size, is_our_main
from breadcade.targets.micropython.mpy import Abi
from breadcade.targets.micropython.rewrite import ENTRY, FOLDER, MAIN, compile_all, game_modules
from breadcade.targets.micropython.usage import LIMITS

# Seconds that a board has to answer Ctrl-C, and then to go on answering.
ANSWER_S = 10
CHUNK = 1024

GET_MICROPYTHON = (
    "Get MicroPython from micropython.org/download. For a Pico, hold BOOTSEL while you plug it in"
    " and copy the .uf2 file to the drive that appears."
)
# What each chip of a board file has in its name for itself.
MACHINES = {"rp2040": "RP2040", "rp2350": "RP2350", "esp32": "ESP32"}


def flash(
    game: Path | str, board: Board, port: str | None = None, seed: int | None = None,
    monitor: bool = False,
) -> str:  # fmt: skip
    modules = game_modules(game, board, seed)
    if board.chip in LIMITS:
        check_size(game, board, modules)
    with open_repl(port, "flash again to finish") as link:
        abi = _identify(link, board)
        report = _install(link, compile_all(modules, board.chip, [abi]))
        restart_game(link)
        if monitor:
            print(report, file=sys.stderr)
            ports.show(link.serial)
    return "" if monitor else report


@contextlib.contextmanager
def open_repl(port: str | None, retry_advice: str) -> Iterator[Any]:
    """Yield mpremote's transport, in the raw REPL. `retry_advice` ends a message about the link."""
    port = ports.find(port, f"A board with nothing on it has no port. {GET_MICROPYTHON}")
    link = _connect(port)
    try:
        yield link
    except (TransportError, OSError) as error:
        if "ENOSPC" in str(error) or getattr(error, "errno", None) == 28:
            raise UserError(
                f"the board's storage is full: delete some files, and {retry_advice}"
            ) from None
        raise UserError(
            f"lost touch with the board on {port} ({str(error).strip()}): check the cable, and"
            f" {retry_advice}"
        ) from None
    finally:
        link.serial.close()


def restart_game(link: Any) -> None:
    link.exit_raw_repl()
    link.read_until(1, b">>> ")
    link.serial.write(b"\x04")  # a soft reset, which runs main.py
    link.read_until(1, b"soft reboot\r\n")


def _connect(port: str) -> Any:
    try:
        link = SerialTransport(port, timeout=ANSWER_S)
    except TransportError:
        raise UserError(f"{port} is busy: close the program that is using it") from None
    try:
        # Opening the port may have reset an ESP32, which misses a Ctrl-C while it starts.
        link.serial.write(b"\r\x03")
        link.read_until(1, b">>> ", timeout_overall=ANSWER_S / 5)
        with contextlib.redirect_stdout(io.StringIO()):  # it prints whatever it heard
            link.enter_raw_repl(timeout_overall=ANSWER_S)
    except TransportError, OSError:
        link.serial.close()
        raise UserError(
            f"MicroPython does not answer on {port}. Unplug the board, plug it in and try again."
            f" If it runs something else: {GET_MICROPYTHON}"
        ) from None
    return link


def _identify(link: Any, board: Board) -> Abi | None:
    link.exec("import os, sys")
    name, version, code, machine = link.eval(
        "(sys.implementation.name, sys.implementation.version[:2],"
        " getattr(sys.implementation, '_mpy', 0), os.uname().machine)"
    )
    if name != "micropython" or code & 0xFF != 6:
        raise UserError(
            f"the board runs {name} {version[0]}.{version[1]}, and Breadcade needs MicroPython 1,"
            f" from 1.19 on. {GET_MICROPYTHON}"
        )
    if MACHINES.get(board.chip, "") not in machine:
        raise UserError(
            f"this is a {machine}, but {board.name} is for an {MACHINES[board.chip]}: choose"
            " another port, or change `chip` in a board file"
        )
    return Abi.of(code)


def _listing(link: Any, folder: str) -> dict[str, int | None]:
    """The size of each file in and below a folder, and None for each folder."""
    found: dict[str, int | None] = {folder: None}
    for entry in link.fs_listdir(folder):
        path = f"{folder}/{entry.name}"
        found |= _listing(link, path) if entry.st_mode & 0x4000 else {path: entry.st_size}
    return found


def _install(link: Any, files: dict[str, bytes]) -> str:
    top = {entry.name for entry in link.fs_listdir()}
    present = _listing(link, FOLDER) if FOLDER in top else {}
    changed = {
        path: data
        for path, data in files.items()
        if present.get(path) != len(data)
        or link.fs_hashfile(path, "sha256") != hashlib.sha256(data).digest()
    }
    stale = [path for path in present if OURS.fullmatch(path) and path not in files]
    if changed or stale:
        # Half of one game and half of another must never run, so the entry goes first and
        # comes back last. Until then the board starts at the REPL.
        entry = next(path for path in files if path.endswith(ENTRY))
        stale += [entry] if entry in present else []
        changed.pop(entry, None)
        changed[entry] = files[entry]
    for path in sorted(stale, key=lambda path: not path.endswith(ENTRY)):
        link.fs_rmfile(path)
    main = bytes(link.fs_readfile("main.py", CHUNK)) if "main.py" in top else b""
    if not is_our_main(main):
        backup = backup_name(top)
        link.exec(f"os.rename('main.py', {backup!r})")
        print(f"The main.py that was on the board is now {backup}.", file=sys.stderr)
    if main != MAIN:
        changed["main.py"] = MAIN
    folders = {str(folder) for path in changed for folder in PurePosixPath(path).parents}
    for folder in sorted(folders - {".", *present}):
        link.fs_mkdir(folder)
    _copy(link, changed)
    return f"Copied {len(changed)} of {len(files) + 1} files, and started the game."


def _copy(link: Any, files: dict[str, bytes]) -> None:
    total, done = sum(map(len, files.values())), 0
    for path, data in files.items():
        print(f"{100 * done // total:3}% {path}", file=sys.stderr)
        link.fs_writefile(path, data, CHUNK)
        done += len(data)
