"""Reading and changing the saves on a MicroPython board, through its REPL."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from breadcade.chips.micropython.format_1_saves import BANK_SIZE
from breadcade.chips.micropython.storage import FILE_NAME, FORMAT_1_FILE_NAME
from breadcade.engine.saves import SaveNamespace
from breadcade.errors import UserError
from breadcade.saves.entries import (
    FORMAT_VERSION,
    SaveEntry,
    convert_from_json,
    convert_to_json,
    merge_entries,
)
from breadcade.saves.log_codec import decode_log, encode_log
from breadcade.targets.micropython.install import CHUNK, open_repl, restart_game

FILE_PATTERN = re.compile(re.escape(FILE_NAME).replace("%08x", "[0-9a-f]{8}"))


@contextmanager
def open_saves(port: str | None) -> Iterator[FileRepository]:
    """Stop the game, which writes its deferred saves, and start it again afterwards."""
    with open_repl(port, "run the command again") as link:
        link.exec("import os")
        try:
            yield FileRepository(link)
        except UserError:
            restart_game(link)
            raise
        restart_game(link)


class FileRepository:
    def __init__(self, link: Any) -> None:
        self._link = link

    def read_entries(self) -> list[SaveEntry]:
        file_names = self._list_files()
        banks = [self._read_file(FORMAT_1_FILE_NAME % bank, file_names) for bank in range(2)]
        entries = decode_log(b"".join(bank[:BANK_SIZE].ljust(BANK_SIZE, b"\xff") for bank in banks))
        for file_name in filter(FILE_PATTERN.fullmatch, sorted(file_names)):
            if data := self._read_file(file_name, file_names):
                entries += _parse_document(data, file_name)
        return entries

    def update_entries(self, removed: Sequence[SaveEntry], added: Sequence[SaveEntry]) -> None:
        entries = merge_entries(self.read_entries(), removed, added)
        files: dict[str, bytes] = {}  # an empty one is deleted
        for changed in *removed, *added:
            if changed.is_format_1 and FORMAT_1_FILE_NAME % 0 not in files:
                image = encode_log([entry for entry in entries if entry.is_format_1], BANK_SIZE)
                for bank in 1, 0:
                    data = image[bank * BANK_SIZE :][:BANK_SIZE]
                    files[FORMAT_1_FILE_NAME % bank] = data.rstrip(b"\xff")
            elif not changed.is_format_1:
                if changed.game is None or changed.name is None:
                    raise UserError(
                        f'{changed.name_label} needs a "game" and a "name" on MicroPython:'
                        " add them to the file"
                    )
                file_name = FILE_NAME % SaveNamespace(changed.game, changed.game).prefix_crc
                files[file_name] = _format_document(changed.game, entries)
        present = self._list_files()
        for file_name, data in files.items():
            if data:
                # The file is written in chunks, so only the rename is atomic.
                self._link.fs_writefile(f"{file_name}.new", data, CHUNK)
                self._link.exec(f"os.rename({f'{file_name}.new'!r}, {file_name!r})")
            elif file_name in present:
                self._link.fs_rmfile(file_name)

    def _list_files(self) -> set[str]:
        return {entry.name for entry in self._link.fs_listdir()}

    def _read_file(self, file_name: str, file_names: set[str]) -> bytes:
        return bytes(self._link.fs_readfile(file_name, CHUNK)) if file_name in file_names else b""


def _parse_document(data: bytes, file_name: str) -> list[SaveEntry]:
    try:
        match json.loads(data):
            case {"format": 2, "game": str(game), "values": dict(values)}:
                namespace = SaveNamespace(game, game)
                return [
                    SaveEntry.create(namespace, name, convert_from_json(value))
                    for name, value in values.items()
                ]
        raise ValueError(f"it is not in format {FORMAT_VERSION}")
    except ValueError as error:
        raise UserError(f"cannot read {file_name} on the board: {error}") from None


def _format_document(game: str, entries: Sequence[SaveEntry]) -> bytes:
    values = {
        entry.name: convert_to_json(entry.value)
        for entry in entries
        if entry.game == game and not entry.is_format_1
    }
    # MicroPython's json does not join the surrogate pairs that ASCII escapes would need.
    document = {"format": FORMAT_VERSION, "game": game, "values": values}
    return json.dumps(document, ensure_ascii=False).encode() if values else b""
