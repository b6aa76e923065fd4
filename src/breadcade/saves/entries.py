"""One saved value, whatever store it came from, and its JSON form."""

import base64
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from breadcade.engine.save_log import NO_NAMESPACE
from breadcade.engine.saves import SaveNamespace
from breadcade.errors import UserError

FORMAT_VERSION = 2
EXPORT_KEY = "breadcade saves"
MAX_EXPORT_SIZE = 16 << 20

type Scalar = bool | int | float | str | bytes
type SaveValue = Scalar | list[Scalar]


@dataclass(frozen=True)
class SaveEntry:
    """`game` and `name` are None where a store has only their hashes, `namespace_id` and `key`.

    On the desktop, `source` is the game's path, and `replay_key` the value's key in replays.
    """

    key: int
    namespace_id: int
    value: SaveValue
    game: str | None = None
    name: str | None = None
    source: str | None = None
    replay_key: int | None = None

    @staticmethod
    def create(
        namespace: SaveNamespace, name: str, value: SaveValue, source: str | None = None
    ) -> SaveEntry:
        replay_key = None if source is None else namespace.get_format_1_key(name)
        key = namespace.get_key(name)
        return SaveEntry(key, namespace.get_id(), value, namespace.name, name, source, replay_key)

    @property
    def is_format_1(self) -> bool:
        return self.namespace_id == NO_NAMESPACE

    @property
    def identity(self) -> tuple[str | None, int, int]:
        """Equal for two entries of which one would replace the other."""
        return self.source, self.namespace_id, self.key

    @property
    def game_label(self) -> str:
        if self.game is not None:
            return self.game
        return "format-1" if self.is_format_1 else f"id-{self.namespace_id:04x}"

    @property
    def name_label(self) -> str:
        return f"key-{self.key:08x}" if self.name is None else self.name


class SaveRepository(Protocol):
    def read_entries(self) -> list[SaveEntry]: ...

    def update_entries(self, removed: Sequence[SaveEntry], added: Sequence[SaveEntry]) -> None:
        """Delete `removed`, then store `added`. Other entries are kept."""


def merge_entries(
    entries: Iterable[SaveEntry], removed: Iterable[SaveEntry], added: Iterable[SaveEntry]
) -> list[SaveEntry]:
    merged = {entry.identity: entry for entry in entries}
    for entry in removed:
        merged.pop(entry.identity, None)
    return list((merged | {entry.identity: entry for entry in added}).values())


def convert_to_json(value: SaveValue) -> Any:
    if isinstance(value, list):
        return [convert_to_json(item) for item in value]
    return {"base64": base64.b64encode(value).decode()} if isinstance(value, bytes) else value


def convert_from_json(data: Any) -> SaveValue:
    """Raise ValueError if `data` is no value of format 2."""
    if isinstance(data, list):
        return [_convert_scalar(item) for item in data]
    return _convert_scalar(data)


def _convert_scalar(data: Any) -> Scalar:
    match data:
        case {"base64": str(text)}:
            return base64.b64decode(text, validate=True)
        case bool() | float() | str():
            return data
        case int() if -(2**31) <= data < 2**31:
            return data
    raise ValueError(f"{json.dumps(data):.40} cannot be saved")


def format_export(entries: Iterable[SaveEntry]) -> str:
    rows = [
        {"game": entry.game, "name": entry.name, "value": convert_to_json(entry.value)}
        | {field: value for field, value in vars(entry).items() if field != "value"}
        for entry in entries
    ]
    rows = [{field: value for field, value in row.items() if value is not None} for row in rows]
    return json.dumps({EXPORT_KEY: FORMAT_VERSION, "saves": rows}, indent=2) + "\n"


def is_export(data: bytes) -> bool:
    return data.startswith(f'{{\n  "{EXPORT_KEY}": '.encode())


def read_export(path: Path) -> list[SaveEntry]:
    try:
        if path.stat().st_size > MAX_EXPORT_SIZE:
            raise ValueError(f"it is larger than {MAX_EXPORT_SIZE >> 20} MB")
        match json.loads(path.read_bytes()):
            case {"breadcade saves": 2, "saves": list(rows)}:
                return [_parse_row(row, number) for number, row in enumerate(rows, 1)]
        raise ValueError(f'expected "{EXPORT_KEY}": {FORMAT_VERSION} and a list of "saves"')
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not a file from `breadcade saves --export`: {error}") from None


def _parse_row(row: Any, number: int) -> SaveEntry:
    defaults = dict.fromkeys(["game", "name", "source", "replay_key", "key", "namespace_id"])
    match defaults | row if isinstance(row, dict) else row:
        case {
            "value": data,
            "game": str() | None as game,
            "name": str() | None as name,
            "source": str() | None as source,
            "replay_key": int() | None as replay_key,
            "key": int() | None as key,
            "namespace_id": int() | None as namespace_id,
        }:
            # The text wins over the hashes, so that a game or a name can be edited.
            if game is not None and name is not None and namespace_id != NO_NAMESPACE:
                namespace = SaveNamespace(game, game)
                if key != namespace.get_key(name):
                    replay_key = None
                key, namespace_id = namespace.get_key(name), namespace.get_id()
            if key is not None and namespace_id is not None:
                if 0 <= key | (replay_key or 0) < 1 << 30 and 0 <= namespace_id < 1 << 15:
                    value = convert_from_json(data)
                    return SaveEntry(key, namespace_id, value, game, name, source, replay_key)
    raise ValueError(f'save {number} needs a "game", a "name", a "value" and unchanged keys')
