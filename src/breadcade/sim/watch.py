"""Noticing that one of a game's files was saved."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from breadcade.tracebacks import is_theirs

Stamp = tuple[int, int] | None


class Watcher:
    """Watches whatever loading the game opened: its modules, art, maps and board file."""

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        self._unsettled = False
        self._listening = False
        sys.addaudithook(self._hear)

    def add_folders(self) -> None:
        """Until the next load, a new file is a change too: it may be the one that was missing."""
        for path in list(self._stamps):
            if not os.path.isdir(path):
                self._add(os.path.dirname(path))

    @contextmanager
    def listening(self) -> Iterator[None]:
        self._stamps = {path: _stamp(path) for path in self._stamps if not os.path.isdir(path)}
        self._listening = True
        try:
            yield
        finally:
            self._listening = False

    def changed(self) -> bool:
        """True one call after the last change, so that a half-written file is not loaded."""
        stamps = {path: _stamp(path) for path in self._stamps}
        moving = stamps != self._stamps
        settled = self._unsettled and not moving
        self._stamps, self._unsettled = stamps, moving
        return settled

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._listening or event != "open" or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path.endswith(".pyc") and Path(path).parent.name == "__pycache__":
            path = source_from_cache(path)
        if arguments[2] & (os.O_WRONLY | os.O_RDWR) or not is_theirs(path):
            return
        self._add(path)

    def _add(self, path: str) -> None:
        self._stamps.setdefault(path, _stamp(path))


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
