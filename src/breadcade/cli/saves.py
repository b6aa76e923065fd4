"""`breadcade saves`: list, export, import and clear saves, on the desktop or on a board."""

import ast
import contextlib
import io
import shlex
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from json import dumps
from pathlib import Path

from breadcade import boards, loader, outputs
from breadcade.boards import Board
from breadcade.cli import targets
from breadcade.cli.table import table
from breadcade.engine.console import create_save_namespace
from breadcade.engine.saves import SaveNamespace
from breadcade.errors import UserError
from breadcade.saves import desktop
from breadcade.saves.entries import (
    SaveEntry,
    SaveRepository,
    convert_to_json,
    format_export,
    is_export,
    read_export,
)
from breadcade.saves.names import remove_superseded, resolve_names
from breadcade.sim.session import GameSession
from breadcade.tracebacks import describe
lazy from breadcade.targets import firmware
lazy from breadcade.targets.micropython import saves as micropython_saves
lazy from breadcade.targets.micropython.program import Module


@dataclass
class GameSaves:
    """What a game saves under: its namespaces, the main one first, and candidates for names."""

    namespaces: list[SaveNamespace] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    source: str | None = None

    def add_names(self, entries: Sequence[SaveEntry]) -> None:
        """Take the games and names that `entries` have as further candidates."""
        games = dict.fromkeys(entry.game for entry in entries if entry.game)
        self.namespaces += [SaveNamespace(game, game) for game in games]
        self.names |= {entry.name for entry in entries if entry.name is not None}


def main(
    selection: str | None, board: str | None, runtime: str | None, port: str | None,
    export: Path | None, import_path: Path | None, clear: bool, json: bool, force: bool,
) -> None:  # fmt: skip
    game = selection
    if not board and (port or runtime):
        raise UserError("--port and --runtime are for a board's saves: add --board")
    board_config = boards.load(board) if board else None
    if board_config:
        board_config = board_config.on(targets.runtime_of(board_config, runtime))
    selected = _inspect_game(game, board_config) if game and _is_game(game) else GameSaves()
    imported = read_export(import_path) if import_path else []
    outputs.validate_output_path(export, "--export", force=force, signature=is_export)
    hints = _collect_hints(selected, board_config)
    loader.forget()  # a flashing library may share its name with one of the game's files

    with _open_repository(board_config, port) as repository:
        entries = repository.read_entries()
        hints.add_names(entries)
        entries = resolve_names(entries, hints.namespaces, hints.names)
        matches = _select_entries(entries, game, selected)
        if export:
            outputs.write_atomically(export, format_export(remove_superseded(matches)).encode())
            print(f"Exported {_format_count(matches)} to {export}.", file=sys.stderr)
        if json:
            print(format_export(remove_superseded(matches)), end="")
        if clear or import_path:
            added = _retarget_entries(imported, game, selected, is_desktop=board_config is None)
            options = {"--board": board, "--runtime": runtime, "--port": port}
            store_arguments = [f"{option}={value}" for option, value in options.items() if value]
            with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
                _update_repository(
                    repository, entries, matches if clear else [], added, store_arguments
                )
        elif not export and not json:
            _print_entries(remove_superseded(matches))


def _is_game(game: str) -> bool:
    """Otherwise it must be a name from the listing, such as that of a deleted game."""
    try:
        loader.locate(game)
    except UserError:
        return False
    return True


def _inspect_game(game: str, board: Board | None) -> GameSaves:
    """Start `game` in the simulator, and take every string in its source as a possible name."""
    result = GameSaves(source=desktop.get_source(game))
    game_classes = []
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            game_classes = [loader.load(game)]
            session = GameSession(game_classes[0], board or boards.load(loader.DEFAULT_BOARD))
            game_classes = [type(console.game) for console in session.runner.services.consoles]
            result.names = session.save_store.names
            session.start()
    except Exception as error:  # the saves of a game that no longer runs can still be managed
        if not game_classes:
            print(f"Warning: {describe(error)}", file=sys.stderr)
            return result
    for game_class in game_classes:
        namespace = create_save_namespace(game_class)
        if board and board.runtime == "micropython" and not game_class.save_name:
            module_name = Module(game_class.__module__, "", "").flat
            namespace = SaveNamespace(namespace.name, f"{module_name}.{game_class.__name__}")
        result.namespaces.append(namespace)
    if result.source != desktop.BUNDLED_SOURCE:
        for path in filter(Path.is_file, loader.user_modules().values()):
            for node in ast.walk(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
                match node:
                    case ast.Constant(str(text)) if len(text) < 100 and text.isprintable():
                        result.names.add(text)
    return result


def _collect_hints(selected: GameSaves, board: Board | None) -> GameSaves:
    """The selected game, the bundled games, and for a board all that the desktop has saved."""
    bundled = _inspect_game("menu", None)
    hints = GameSaves(selected.namespaces + bundled.namespaces, selected.names | bundled.names)
    if board:
        with contextlib.suppress(UserError), closing(desktop.DesktopSaves()) as database:
            hints.add_names(database.read_entries())
    return hints


def _open_repository(
    board: Board | None, port: str | None
) -> AbstractContextManager[SaveRepository]:
    if board is None:
        return closing(desktop.DesktopSaves())
    if board.chip == "wasm":
        raise UserError("a page's saves are in the browser: use its developer tools, under storage")
    if board.runtime == "fpga":
        raise UserError(f"{board.name} keeps no saves")
    if board.runtime == "micropython":
        return micropython_saves.open_saves(port)
    platform = firmware.platform_of(board)
    if platform.open_saves is None:
        raise UserError(f"the saves on the {platform.name} cannot be reached from the PC")
    return platform.open_saves(port)


def _select_entries(
    entries: list[SaveEntry], game: str | None, selected: GameSaves
) -> list[SaveEntry]:
    if game is None:
        return entries
    if selected.source is None:
        matches = [entry for entry in entries if game in (entry.game_label, entry.source)]
        if not matches:
            raise UserError(
                f"'{game}' is neither a game nor a name that `breadcade saves` lists here"
            )
        return matches
    games = {namespace.name for namespace in selected.namespaces}
    has_own_source = selected.source != desktop.BUNDLED_SOURCE
    return [
        entry
        for entry in entries
        if entry.source in (None, selected.source)
        and (entry.game in games or (entry.source and has_own_source))
    ]


def _retarget_entries(
    entries: list[SaveEntry], game: str | None, selected: GameSaves, is_desktop: bool
) -> list[SaveEntry]:
    """File `entries` under `game`, which may be a renamed or moved one, if it is given."""
    if game is None or not entries:
        return (
            entries if is_desktop else [replace(e, source=None, replay_key=None) for e in entries]
        )
    if not selected.namespaces:
        raise UserError(f"--import needs a game's file, and cannot load '{game}'")
    namespaces = {namespace.name: namespace for namespace in selected.namespaces}
    labels = {entry.game_label for entry in entries}
    if not labels & namespaces.keys():
        if len(labels) > 1:
            raise UserError(
                f"the file has saves of {', '.join(sorted(labels))}, and none of {game}:"
                " export one game's"
            )
        namespaces = {labels.pop(): selected.namespaces[0]}
    source = selected.source if is_desktop else None
    # A backup may also hold a copy of the game, with the same save_name at another path.
    entries = [entry for entry in entries if entry.source == selected.source] or entries
    result: dict[object, SaveEntry] = {}
    for entry in remove_superseded(resolve_names(entries, selected.namespaces, selected.names)):
        if namespace := namespaces.get(entry.game_label):
            if entry.name is None:
                raise UserError(f'{entry.name_label} has no "name": add it to the file')
            added = SaveEntry.create(namespace, entry.name, entry.value, source)
            if result.setdefault(added.identity, added) != added:
                raise UserError(f"the file has different values for '{entry.name}': keep one")
    return list(result.values())


def _update_repository(
    repository: SaveRepository, entries: Sequence[SaveEntry], removed: Sequence[SaveEntry],
    added: Sequence[SaveEntry], store_arguments: list[str],
) -> None:  # fmt: skip
    """`store_arguments` are the options that selected `repository`."""
    if not removed and not added:
        print("Nothing was changed.")
        return
    if entries:
        # A board's whole store is rewritten, so an interruption could lose any game's values.
        backup = desktop.get_saves_directory() / f"backups/{datetime.now():%Y%m%d-%H%M%S-%f}.json"
        outputs.validate_output_path(backup, "the backup", force=False)
        outputs.write_atomically(backup, format_export(entries).encode())
        command = ["breadcade", "saves", *store_arguments, "--clear", "--import", str(backup)]
        print(f"To undo this: {shlex.join(command)}", file=sys.stderr)
    repository.update_entries(removed, added)
    if removed:
        print(f"Cleared {_format_count(removed)}.")
    if added:
        print(f"Imported {_format_count(added)}.")


def _format_count(entries: Sequence[SaveEntry]) -> str:
    count = len(remove_superseded(entries))
    return f"{count} value{'' if count == 1 else 's'}"


def _print_entries(entries: Sequence[SaveEntry]) -> None:
    rows = []
    for entry in entries:
        value = dumps(convert_to_json(entry.value), ensure_ascii=False)
        source = [] if entry.source is None else [entry.source]
        rows.append([*source, entry.game_label, entry.name_label, value])
    if rows:
        print(table(["SOURCE", "GAME", "NAME", "VALUE"][-len(rows[0]) :], sorted(rows)))
    else:
        print("There are no saves.")
