"""Finds a board file, follows `extends`, and says where a mistake stands."""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from breadcade.boards import pins
from breadcade.boards.board import Board
from breadcade.boards.catalogue import table_names
from breadcade.boards.chips import CHIPS, NICKNAMES
from breadcade.boards.parts import read_part
from breadcade.boards.values import Mistake, flag, listed, suggest, word
from breadcade.errors import UserError
lazy from breadcade.fpga.board import parse  # which imports this package

PRESETS = Path(__file__).with_name("presets")
MAX_BYTES = 65536
TOP_KEYS = ["extends", "description", "chip", "runtime", "ready_made"]
BACKSLASH_HINT = 'In double quotes a backslash starts an escape: write paths as "boards/base.toml".'
NOT_INHERITED = ("description", "ready_made")  # what is added makes them untrue


@dataclass(frozen=True)
class Layer:
    path: Path
    text: str
    tables: dict[str, Any]


def presets() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load(name_or_path: str | Path) -> Board:
    """A preset by name, or a board file, checked."""
    layers: list[Layer] = []  # the base first
    try:
        layers.append(_read(_find(str(name_or_path), Path())))
        while "extends" in layers[0].tables:
            layers.insert(0, _read(_base(layers)))
        return _board(layers)
    except Mistake as mistake:
        if not layers:
            raise UserError(str(mistake)) from None
        raise UserError(f"{_place(layers, mistake.where)}: {mistake}") from None


def _find(name: str, folder: Path) -> Path:
    if name.strip().lower() in presets():
        return PRESETS / f"{name.strip().lower()}.toml"
    # A file written on Windows may separate directories with backslashes.
    path = folder / os.path.expanduser(name.replace("\\", "/"))
    if path.is_file():
        return path
    if path.suffix.lower() == ".toml":
        raise Mistake(f"there is no board file {path}.{_get_path_hint(name, path)}", "extends")
    raise Mistake(f'there is no preset or file "{name}". {suggest(name, presets())}', "extends")


def _get_path_hint(name: str, path: Path) -> str:
    if not name.isprintable():
        return f" {BACKSLASH_HINT}"
    # Notepad appends this extension, and Windows hides it.
    if (text_path := path.with_name(f"{path.name}.txt")).is_file():
        return f" Rename {text_path.name} to {path.name}."
    return ""


def _base(layers: list[Layer]) -> Path:
    name = layers[0].tables["extends"]
    if not isinstance(name, str):
        raise Mistake("this should be a preset's name or a file's, in quotes.", "extends")
    path = _find(name, layers[0].path.parent)
    if any(path.samefile(layer.path) for layer in layers):
        raise Mistake(f"{path.name} ends up extending itself. Extend a preset.", "extends")
    return path


def _read(path: Path) -> Layer:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: a board file has at most {MAX_BYTES:,} bytes. Is this one?")
        text = path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
        tables = tomllib.loads(text)
        repr(tables)  # raises ValueError for an integer that is too long to show in a message
        return Layer(path, text, _lower(tables, path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise UserError(f"{path}: its brackets are nested too deeply for a board file.") from None
    except ValueError as error:
        found = re.search(r"\(at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
        hint = (
            'Write each setting once, as key = value, with names in straight quotes: sck = "GP2". '
            "Numbers, true and false go without."
        )
        raise UserError(
            f"{path}{f':{found[1]}' if found else ''}: this is not TOML. {error}.\n    {line}\n"
            + (BACKSLASH_HINT if "\\" in line else hint)
        ) from None


def _lower(table: dict[str, Any], path: Path) -> dict[str, Any]:
    lowered = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key in lowered:
            raise UserError(
                f'{path}: "{written}" is there twice, in different spellings. Keep one.'
            )
        lowered[key] = _lower(value, path) if isinstance(value, dict) else value
    return lowered


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both else value
    return merged


def _board(layers: list[Layer]) -> Board:
    tables: dict[str, Any] = {}
    for layer in layers:
        inherited = {key: value for key, value in tables.items() if key not in NOT_INHERITED}
        tables = _merge(inherited, layer.tables)
    path = layers[-1].path
    description = str(tables.get("description", ""))
    if "fpga" in tables:
        parse(tables)
        return Board(path.stem, path, description, str(tables.get("chip")), ("fpga",), tables)
    known = TOP_KEYS + table_names()
    for key in tables:
        if key not in known:
            raise Mistake(f"a board has no such key or table. {suggest(key, known)}", key)
    chip = _chip(tables)
    spec = CHIPS[chip]
    runtime = _top(tables, "runtime", word, spec.runtimes[0])
    if runtime not in spec.runtimes:
        raise Mistake(f"the {spec.title} runs {listed(spec.runtimes)}, not {runtime}.", "runtime")
    _top(tables, "ready_made", flag, False)
    parts = {}
    for table in table_names():
        written = [layer.tables[table] for layer in layers if table in layer.tables]
        if written and chip == "wasm":
            raise Mistake("nothing is wired to a browser. Take this table out.", table)
        if part := read_part(table, written, spec):
            parts[table] = part
    if "display" not in parts and chip != "wasm":
        raise Mistake(
            'there is no display. Add a [display] table, with part = "st7789" or another.'
        )
    pins.check(parts, spec)
    pins.share_buses(parts)
    return Board(path.stem, path, description, chip, spec.runtimes, tables, parts).on(runtime)


def _top(tables: dict[str, Any], key: str, read: Any, default: Any) -> Any:
    try:
        return read(tables.get(key, default))
    except Mistake as mistake:
        raise Mistake(str(mistake), key) from None


def _chip(tables: dict[str, Any]) -> str:
    if "chip" not in tables:
        raise Mistake(
            'there is no chip. Above the first table, add chip = "rp2040" or another, '
            'or extends = "pico-st7789" or another preset.'
        )
    name: str = re.sub(r"[\s_-]", "", _top(tables, "chip", word, ""))
    name = NICKNAMES.get(name, name)
    if name not in CHIPS:
        raise Mistake(
            f'there is no chip "{name}". {suggest(name, CHIPS)} '
            'Any board that runs MicroPython can be "micropython".',
            "chip",
        )
    return name


def _place(layers: list[Layer], where: tuple[str, ...]) -> str:
    """The file, line and setting. `where` may offer a second table and key, as for a clash."""
    places = [where[at : at + 2] for at in range(0, len(where), 2)]
    own = [layer for layer in layers if layer.path.parent != PRESETS] or layers
    for layer in own if where == ("extends",) else reversed(own):
        for place in places:
            if line := _line(layer.text, place):
                return f"{layer.path}:{line}: {'.'.join(place)}"
    return f"{layers[-1].path}" + (f": {'.'.join(places[0])}" if places else "")


def _line(text: str, place: tuple[str, ...]) -> int:
    table: tuple[str, ...] = ()
    # Keys may be quoted, spaced around their dots, or spelled with hyphens.
    normalized = re.sub(r"[\"' \t]", "", text.lower().replace("-", "_"))
    for number, line in enumerate(normalized.split("\n"), 1):
        if header := re.match(r"\[+([\w.]+)", line):
            here = table = tuple(header[1].split("."))
        elif key := re.match(r"([\w.]+)=", line):
            here = (*table, *key[1].split("."))
        else:
            continue
        if here[: len(place)] == place:
            return number
    return 0
