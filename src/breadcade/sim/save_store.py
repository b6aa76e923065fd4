"""The simulated chip's saves: a dictionary, with the capacity of the real chip's log."""

from typing import NamedTuple

from breadcade.engine.log_store import MIN_LABELLED_BANK_SIZE
from breadcade.engine.save_log import MIN_FREE_SIZE, SLOT_SIZE, get_record_size
from breadcade.engine.saves import SaveNamespace, SaveStore
from breadcade.sim.parts.base import Strict


class SaveChange(NamedTuple):
    namespace: SaveNamespace
    name: str
    value: int
    is_maximum: bool  # whether it must not replace a higher value


class SimSaveStore(SaveStore, Strict):
    """Its dictionaries use replay keys, which unlike a namespace do not depend on a path.

    `bank_size` is that of the chip's log, or None for a store without a fixed limit.
    """

    label = "saves"

    def __init__(self, bank_size: int | None = None) -> None:
        Strict.__init__(self)
        self.values: dict[int, int] = {}
        self.changes: dict[int, SaveChange] = {}  # until the window takes them
        self.defaults: dict[int, int] = {}  # what `load` returned for missing values
        self.names: set[str] = set()  # all that were loaded
        self._bank_size = bank_size
        self._allocated: set[int | str] = set()
        self._has_labels = (bank_size or 0) >= MIN_LABELLED_BANK_SIZE
        self._used_size = SLOT_SIZE + MIN_FREE_SIZE * self._has_labels

    def read(self, namespace: SaveNamespace, name: str, default: int) -> int:
        key = namespace.get_format_1_key(name)
        self.names.add(name)
        if key not in self.values:
            self.defaults[key] = default
        return self.values.get(key, default)

    def write(self, namespace: SaveNamespace, name: str, value: int) -> None:
        self._apply(SaveChange(namespace, name, value, is_maximum=False))

    def write_max(self, namespace: SaveNamespace, name: str, value: int) -> None:
        key = namespace.get_format_1_key(name)
        if value >= self.values.get(key, value):
            is_maximum = key not in self.changes or self.changes[key].is_maximum
            self._apply(SaveChange(namespace, name, value, is_maximum))

    def _apply(self, change: SaveChange) -> None:
        key = change.namespace.get_format_1_key(change.name)
        self.values[key] = change.value
        self.changes[key] = change
        if self._bank_size is None or key in self._allocated:
            return
        self._used_size += SLOT_SIZE
        if self._has_labels:
            for label in change.name, *{change.namespace.name} - self._allocated:
                self._used_size += get_record_size(len(str(label).encode()))
        if self._used_size > self._bank_size:
            count = sum(isinstance(item, int) for item in self._allocated)
            self.fault(f"this chip's storage is full after {count} names: save fewer")
            self._bank_size = None
        self._allocated |= {key, change.namespace.name}
