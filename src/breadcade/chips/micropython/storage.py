"""Saves, as one JSON file for each game. Closing a file is atomic in littlefs."""

import json
import os
from typing import Any, Final

from breadcade.engine.saves import SaveNamespace, SaveStore

FILE_NAME: Final = "breadcade-saves-%08x.json"  # of a namespace's `prefix_crc`
FORMAT_1_FILE_NAME: Final = "breadcade-saves-%d.bin"  # of a bank


class FileStore(SaveStore):
    can_defer = True

    def __init__(self) -> None:
        # None marks a name that was loaded but not found, so that it is searched for only once.
        self.values: dict[str, dict[str, Any]] = {}
        self.changed: list[SaveNamespace] = []
        self.format_1_values: dict[int, int] | None = None

    def read(self, namespace: SaveNamespace, name: str, default: int) -> int:
        values = self._get_values(namespace)
        if name not in values:
            if self.format_1_values is None:
                self.format_1_values = _read_format_1()
            values[name] = self.format_1_values.get(namespace.get_format_1_key(name))
        value = values[name]
        return value if isinstance(value, int) else default

    def write(self, namespace: SaveNamespace, name: str, value: int) -> None:
        values = self._get_values(namespace)
        if values.get(name) != value:
            values[name] = value
            self.busy = self.is_dirty = True
            if namespace not in self.changed:
                self.changed.append(namespace)

    def write_queued(self) -> None:
        while self.changed:
            namespace = self.changed[-1]
            items = self.values[namespace.name].items()
            values = dict(item for item in items if item[1] is not None)
            # Serialised first, since an exception inside `with` would commit half a file.
            text = json.dumps({"format": 2, "game": namespace.name, "values": values})
            try:
                with open(FILE_NAME % namespace.prefix_crc, "w") as file:
                    file.write(text)
            except OSError:
                self.busy = self.has_failed = True
                return
            self.changed.pop()

    def _get_values(self, namespace: SaveNamespace) -> dict[str, Any]:
        if namespace.name not in self.values:
            self.values[namespace.name] = {}
            file_name = FILE_NAME % namespace.prefix_crc
            try:
                with open(file_name) as file:
                    self.values[namespace.name] = dict(json.load(file)["values"])
            except OSError:  # nothing has been saved yet
                pass
            except ValueError, KeyError, TypeError:
                # A power cut during the first save leaves an empty file.
                if os.stat(file_name)[6]:
                    os.rename(file_name, file_name + ".corrupt")
                    print("Renamed the unreadable", file_name, "to *.corrupt")
        return self.values[namespace.name]


def _read_format_1() -> dict[int, int]:
    for bank in range(2):
        try:
            os.stat(FORMAT_1_FILE_NAME % bank)
        except OSError:
            continue
        # Imported here, so that a board with no such file spends no heap on the reader.
        from breadcade.chips.micropython.format_1_saves import read_values

        return read_values(FORMAT_1_FILE_NAME)
    return {}
