"""Exchanging a window's saves with the desktop's database, which other windows also change."""

import sys

from breadcade.errors import UserError
from breadcade.saves.desktop import DesktopSaves
from breadcade.saves.entries import SaveEntry
from breadcade.sim.save_store import SaveChange, SimSaveStore


class SaveSync:
    """A recording could not reproduce what `load` gets with `sees_other_windows`."""

    def __init__(
        self, database: DesktopSaves, source: str, sees_other_windows: bool = True
    ) -> None:
        self._database = database
        self._source = source
        self._sees_other_windows = sees_other_windows
        self._last_error = ""
        # By key: (resumed value, stored value), where resuming made the two differ.
        self._conflicts: dict[int, tuple[int | None, int]] = {}

    def begin_run(self) -> dict[int, int]:
        """Return the values that a new run starts with."""
        self._conflicts.clear()
        return self._database.read_integers(self._source)

    def finish_resume(self, store: SimSaveStore) -> None:
        """Discard what the replayed inputs saved, since the real play has been stored already."""
        stored = self._database.read_integers(self._source)
        maximum_keys = {key for key, change in store.changes.items() if change.is_maximum}
        self._conflicts = {
            key: (store.values.get(key), value)
            for key, value in stored.items()
            if store.values.get(key) != value and key not in maximum_keys
        }
        store.changes.clear()
        self.synchronize(store)

    def synchronize(self, store: SimSaveStore) -> None:
        """Write `store`'s changes and read other windows'. The next call retries a failure."""
        changes = [
            (SaveEntry.create(*change[:3], self._source), change.is_maximum)
            for key, change in store.changes.items()
            if not self._is_stale(key, change, store.defaults.get(key))
        ]
        try:
            if changes:
                self._database.write_changes(changes)
            store.changes.clear()
            if self._sees_other_windows:
                stored = self._database.read_integers(self._source)
                for key in (store.values.keys() | stored.keys()) - self._conflicts.keys():
                    if key in stored:
                        store.values[key] = stored[key]
                    else:
                        del store.values[key]
        except UserError as error:
            self._report(str(error))

    def _is_stale(self, key: int, change: SaveChange, default: int | None) -> bool:
        """Whether a resumed game has yet to reach the stored value, such as a record."""
        if key not in self._conflicts:
            return False
        resumed_value, stored_value = self._conflicts[key]
        resumed_value = default if resumed_value is None else resumed_value
        if isinstance(resumed_value, int) and not change.is_maximum:
            if (change.value - stored_value) * (resumed_value - stored_value) > 0:
                self._report(
                    f"the saved '{change.name}' stays {stored_value}, since resuming reset it to"
                    f" {resumed_value}: press R to restart from the saved value"
                )
                return True
        del self._conflicts[key]
        return False

    def _report(self, message: str) -> None:
        if message != self._last_error:
            self._last_error = message
            print(message, file=sys.stderr)
