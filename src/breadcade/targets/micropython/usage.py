"""An estimate of what a game takes of a MicroPython board, where all of its code is in RAM too."""

import contextlib
import io
import sys
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import FunctionType, MethodType, ModuleType

from breadcade import loader
from breadcade.boards import Board
from breadcade.engine.console import Console
from breadcade.engine.loop import Runner
from breadcade.errors import UserError
from breadcade.sim.bench import Bench

# The file system and the free heap of stock firmware. Other chips vary from board to board.
LIMITS = {"rp2040": (1408 * 1024, 235 * 1024)}

# MicroPython's heap is dealt out in blocks, and a reference is a word.
BLOCK = 16
WORD = 4
# Fitted to the emulated Pico: heap for each byte of .mpy, the drivers' buffers included.
LOADED = 1.39


@dataclass(frozen=True)
class Usage:
    """In bytes."""

    flash: int
    flash_limit: int | None
    ram: int
    ram_limit: int | None

    def __str__(self) -> str:
        return f"{self.flash / 1024:.0f} KB of files, and about {self.ram / 1024:.0f} KB of heap"


class TooLarge(UserError):
    def __init__(self, usage: Usage, limit: int) -> None:
        super().__init__(
            f"the game needs {usage}, and MicroPython has {limit // 1024} KB of heap on this chip:"
            " use smaller art and lists, or --runtime firmware, which keeps code and art in flash"
        )
        self.usage = usage


def estimate(game: Path | str, board: Board, files: Mapping[str, bytes]) -> Usage:
    """`files` are the game's .mpy files, for one processor. Raises `TooLarge`."""
    with contextlib.redirect_stdout(io.StringIO()):
        runner = Runner(Bench(board).hardware, loader.load(game))
    modules = [] if loader.is_bundled(loader.locate(game)) else loader.user_modules()
    roots: list[object] = [runner.items, *(console.game for console in runner.services.consoles)]
    roots += [v for name in modules for k, v in vars(sys.modules[name]).items() if k[:2] != "__"]
    code = b"".join(files.values())
    ram = int(LOADED * len(code)) + _heap(roots, code)
    flash_limit, ram_limit = LIMITS.get(board.chip, (None, None))
    usage = Usage(len(code), flash_limit, ram, ram_limit)
    if ram_limit and ram > ram_limit:
        raise TooLarge(usage, ram_limit)
    return usage


def _heap(roots: Iterable[object], code: bytes) -> int:
    """What these objects and all that they hold would take. Constants are in `code` already."""
    total = 0
    seen: set[int] = set()
    waiting = list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(
            thing, int | str | type | Enum | ModuleType | FunctionType | MethodType | Console
        ):
            continue
        seen.add(id(thing))
        if isinstance(thing, bytes | bytearray | array):
            size = 0 if isinstance(thing, bytes) and thing in code else memoryview(thing).nbytes
        elif isinstance(thing, list | tuple | set | frozenset):
            size = WORD * len(thing)
            waiting += thing
        else:
            fields = thing if isinstance(thing, dict) else getattr(thing, "__dict__", {})
            size = 2 * WORD * len(fields)
            waiting += fields.values()
        total += BLOCK + -(-size // BLOCK) * BLOCK
    return total
