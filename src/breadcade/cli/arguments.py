"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn
lazy from importlib.metadata import version

from breadcade.engine.chance import SEED_MASK


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any, **more: Any) -> None:
        print("breadcade", version("breadcade"))
        parser.exit()


def _number(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {low} to {high}")
        return int(text)

    return convert


def _file(description: str, metavar: str = "FILE") -> dict[str, Any]:
    return {"type": Path, "metavar": metavar, "help": description}


def _flag(description: str) -> dict[str, Any]:
    return {"action": "store_true", "help": description}


OPTIONS: dict[str, dict[str, Any]] = {
    "game": {"metavar": "GAME", "help": "a bundled game's name, a .py file or a package folder"},
    "name": {"metavar": "NAME", "help": "the folder to make"},
    "board": {"metavar": "BOARD", "help": "a preset's name or a board file"},
    "--board": {"metavar": "BOARD", "help": "a preset's name or a board file"},
    "--runtime": {
        "choices": ["micropython", "firmware"],
        "type": str.lower,
        "help": "if not the board's default",
    },
    "--seed": {"type": _number(0, SEED_MASK), "metavar": "N", "help": "fix the random numbers"},
    "--frames": {
        "type": _number(1, 10**9),
        "metavar": "N",
        "help": "how many updates; with --replay, all of them unless given",
    },
    "--timeout": {
        "type": _number(1, 86_400),
        "default": 15,
        "metavar": "SECONDS",
        "help": "the CPU time that one call into the game may take (default: %(default)s)",
    },
    "--replay": _file("take the inputs, seed, board and saves from a recording"),
    "--record": _file("record the inputs, for --replay"),
    "--watch": _flag("reload the game whenever one of its files is saved"),
    "--resume": _flag("as --watch, and replay the inputs so far to return to the same moment"),
    "--screenshot": _file("save the last picture, a pixel for each of the panel's", "FILE.png"),
    "--gif": _file("save the whole run as an animation", "FILE.gif"),
    "--json": _flag("print the result as JSON, and nothing else"),
    "--port": {"help": "the board's serial port, if there are several"},
    "--monitor": _flag("then show what the game prints"),
    "--output": _file("where to write the result", "PATH"),
    "selection": {
        "metavar": "GAME",
        "nargs": "?",
        "help": "only this game's saves: its path, or its name in the listing",
    },
    "--export": _file("write the saves to a JSON file"),
    "--import": _file("store the saves from an exported file") | {"dest": "import_path"},
    "--clear": _flag("delete the saves, after writing a backup"),
    "--force": _flag("replace the output file even if the game reads it or it is hand-written"),
}

# A * marks an option that this command requires.
COMMANDS = {
    "play": (
        "play a game in a window",
        "game --board --seed --watch --resume --record --replay --force",
    ),
    "run": (
        "run a game with no window, as fast as it goes",
        "game --board --frames --seed --replay --screenshot --gif --json --force",
    ),
    "new": ("start a game of your own", "name"),
    "check": (
        "will a game run on a board, and how well",
        "game --board --runtime --seed --frames --replay --timeout --json",
    ),
    "build": ("make the files for a board", "game --board* --runtime --seed --output* --force"),
    "flash": (
        "build a game and put it on a board",
        "game --board* --runtime --seed --port --monitor",
    ),
    "saves": (
        "list, export, import or clear saves: the desktop's, or with --board a connected board's",
        "selection --board --runtime --port --export --import --clear --json --force",
    ),
    "boards": ("list the preset boards", ""),
    "wiring": ("show how to connect a board; -o draws it as an SVG", "board --output --force"),
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="breadcade",
        description="Write a game once in Python. Play it in a window, in a browser or on a"
        " breadboard. With no command, this opens the menu of bundled games.",
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, options) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        for word in options.split():
            option = word.rstrip("*")
            flags = ["-o", option] if option == "--output" else [option]
            required: dict[str, Any] = {"required": True} if word.endswith("*") else {}
            command.add_argument(*flags, **OPTIONS[option] | required)
    return parser.parse_args(arguments or ["play", "menu"])
