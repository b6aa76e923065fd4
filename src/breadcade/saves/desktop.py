"""The window's saves: an SQLite database in the user's data directory, which windows share."""

import json
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from breadcade import loader, outputs
from breadcade.engine.save_log import NO_NAMESPACE
from breadcade.engine.saves import SaveNamespace
from breadcade.errors import UserError
from breadcade.saves.entries import FORMAT_VERSION, SaveEntry, convert_from_json, convert_to_json

BUNDLED_SOURCE = "bundled"
DATABASE_NAME = "saves.sqlite3"
SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS saves (
        source TEXT, replay_key INTEGER, game TEXT NOT NULL, name TEXT NOT NULL,
        value TEXT NOT NULL, PRIMARY KEY (source, replay_key)
    );
    PRAGMA user_version = {FORMAT_VERSION};
"""


def get_saves_directory() -> Path:
    return platformdirs.user_data_path("breadcade", appauthor=False) / "saves"


def get_source(game: str | Path) -> str:
    """The `source` column of `game`'s rows. The bundled games share one, like a board."""
    path = loader.locate(game)
    if loader.is_bundled(path):
        return BUNDLED_SOURCE
    name = f"{loader.name_of(path)}-{zlib.crc32(os.fsencode(path)):08x}"
    return name.encode(errors="replace").decode()


class DesktopSaves:
    """A value that has no row is read from format 1's `SOURCE.json`, which is left in place."""

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory or get_saves_directory()
        self.path = self.directory / DATABASE_NAME
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def read_integers(self, source: str) -> dict[int, int]:
        """The integer values of `source`, by their replay keys."""
        values = self._read_format_1(source)
        query = "SELECT replay_key, value FROM saves WHERE source = ?"
        values |= {key: json.loads(text) for key, text in self._select(query, source)}
        return {key: value for key, value in values.items() if type(value) is int}

    def write_changes(self, changes: Iterable[tuple[SaveEntry, bool]]) -> None:
        """Store each entry of (entry, is_maximum). A maximum never replaces a higher value."""
        with self._begin_transaction() as connection:
            for entry, is_maximum in changes:
                if is_maximum:
                    assert entry.source and entry.replay_key is not None
                    stored = self.read_integers(entry.source).get(entry.replay_key)
                    if stored is not None and isinstance(entry.value, int) and stored > entry.value:
                        continue
                _insert_row(connection, entry)

    def read_entries(self) -> list[SaveEntry]:
        entries = []
        for path in sorted(self.directory.glob("*.json")):
            try:
                values = self._read_format_1(path.stem)
            except UserError as error:  # one game's file must not block the others'
                print(error, file=sys.stderr)
                continue
            entries += [
                SaveEntry(key, NO_NAMESPACE, values[key], source=path.stem) for key in values
            ]
        query = "SELECT source, replay_key, game, name, value FROM saves"
        for source, replay_key, game, name, text in self._select(query):
            namespace, value = SaveNamespace(game, game), convert_from_json(json.loads(text))
            key, namespace_id = namespace.get_key(name), namespace.get_id()
            entries.append(SaveEntry(key, namespace_id, value, game, name, source, replay_key))
        return entries

    def update_entries(self, removed: Sequence[SaveEntry], added: Sequence[SaveEntry]) -> None:
        for entry in added:
            has_valid_source = entry.source and Path(entry.source).name == entry.source
            if not has_valid_source or not (entry.is_format_1 or entry.replay_key is not None):
                raise UserError(
                    f"'{entry.name_label}' of {entry.game_label} is renamed or from a board: name"
                    " the game to import it into, as in `breadcade saves GAME --import FILE`"
                )
        with self._begin_transaction() as connection:
            connection.executemany(
                "DELETE FROM saves WHERE source = ? AND replay_key = ?",
                [(entry.source, entry.replay_key) for entry in removed if not entry.is_format_1],
            )
            for entry in added:
                if not entry.is_format_1:
                    _insert_row(connection, entry)
        for source in {entry.source for entry in (*removed, *added) if entry.is_format_1}:
            assert source
            values: dict[int, object] = {**self._read_format_1(source)}
            for entry in removed:
                if entry.is_format_1 and entry.source == source:
                    values.pop(entry.key, None)
            values |= {e.key: e.value for e in added if e.is_format_1 and e.source == source}
            text = json.dumps({f"{key:08x}": value for key, value in values.items()}, indent=2)
            outputs.write_atomically(self.directory / f"{source}.json", f"{text}\n".encode())

    def _read_format_1(self, source: str) -> dict[int, int]:
        path = self.directory / f"{source}.json"
        try:
            stored = json.loads(path.read_bytes())
            return {int(key, 16): int(value) for key, value in stored.items()}
        except FileNotFoundError, NotADirectoryError:
            return {}
        except OSError as error:
            raise UserError(f"cannot read the saves in {path}: {error.strerror}") from None
        except ValueError, TypeError, AttributeError, OverflowError:
            raise UserError(
                f"the saves in {path} are corrupt: repair that file, or delete it to start again"
            ) from None

    def _select(self, query: str, *parameters: str) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        with self._translate_errors():
            return self._connect().execute(query, parameters).fetchall()

    @contextmanager
    def _begin_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._translate_errors(), self._connect() as connection:
            # The write lock is taken before reading, so that two windows cannot interleave.
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.directory.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise UserError(
                        f"the saves in {self.path} have format {version}: upgrade Breadcade"
                    )
                if version < FORMAT_VERSION:
                    connection.executescript(SCHEMA)
            self._connection = sqlite3.connect(self.path)
            # With a write-ahead log this is still safe from a power cut, and stalls no frame.
            self._connection.execute("PRAGMA synchronous = NORMAL")
        return self._connection

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"cannot use the saves in {self.path}: {error}") from None


def _insert_row(connection: sqlite3.Connection, entry: SaveEntry) -> None:
    value = json.dumps(convert_to_json(entry.value))
    row = entry.source, entry.replay_key, entry.game, entry.name, value
    connection.execute("REPLACE INTO saves VALUES (?, ?, ?, ?, ?)", row)
