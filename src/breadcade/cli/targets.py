"""Choosing the module of `breadcade.targets` that serves a board."""

import importlib
from pathlib import Path
from types import ModuleType

from breadcade import loader
from breadcade.boards import Board
from breadcade.cli.common import fpga_game
from breadcade.errors import UserError


def runtime_of(board: Board, asked: str | None) -> str:
    if asked and asked not in board.runtimes:
        raise UserError(
            f"{board.name} has no {asked} runtime, only {' and '.join(board.runtimes)}:"
            " leave out --runtime"
        )
    return asked or board.runtime


def choose(game: str, board: Board, runtime: str | None) -> tuple[ModuleType, Path | str]:
    """The target, and the game as that target takes it."""
    runtime = runtime_of(board, runtime)
    argument = fpga_game(game) if runtime == "fpga" else loader.locate(game)
    name = "web" if board.chip == "wasm" else runtime
    return importlib.import_module(f"breadcade.targets.{name}"), argument
