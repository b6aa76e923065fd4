"""The save store of a chip that has no file system."""

from typing import Final

from breadcade.chips.base import Storage
from breadcade.engine.save_log import LABEL, NO_NAMESPACE, SaveLog
from breadcade.engine.saves import SaveNamespace, SaveStore
from breadcade.portable import utf8

# A bank of this size also holds labels: the names of games and values, for `breadcade saves`.
MIN_LABELLED_BANK_SIZE: Final = 4096
# A label's key is the key of what it names, with one of these bits inverted.
VALUE_LABEL_BIT: Final = 1
NAMESPACE_LABEL_BIT: Final = 2
MAX_LABEL_LENGTH: Final = 255


class LogStore(SaveStore):
    """Writes a new name at once, since only that can fail, and queues changes to old ones."""

    can_defer = True

    def __init__(self, storage: Storage) -> None:
        self.log = SaveLog(storage)
        self.writes_deferred = storage.has_fast_writes
        self.has_labels = storage.bank_size >= MIN_LABELLED_BANK_SIZE
        # Chips with little storage have little RAM too.
        capacity = min(max(storage.bank_size // 128, 2), 64)
        self.keys = [0] * capacity
        self.namespace_ids = [0] * capacity
        self.values = [0] * capacity
        self.count = 0

    def read(self, namespace: SaveNamespace, name: str, default: int) -> int:
        key, namespace_id, log = namespace.get_key(name), namespace.get_id(), self.log
        index = self._find_queued(key, namespace_id)
        if index < self.count:
            return self.values[index]
        if log.find(key, namespace_id) or log.find(namespace.get_format_1_key(name), NO_NAMESPACE):
            return default if log.has_data() else log.get_value()
        return default

    def write(self, namespace: SaveNamespace, name: str, value: int) -> None:
        key, namespace_id, log = namespace.get_key(name), namespace.get_id(), self.log
        self.busy = True
        index = self._find_queued(key, namespace_id)
        if index == self.count:
            if not log.find(key, namespace_id):
                self._insert(namespace, name, key, value)
                return
            if log.get_value() == value and not log.has_data():
                return
            if index == len(self.keys):
                self.write_queued()
                index = 0
            self.keys[index] = key
            self.namespace_ids[index] = namespace_id
            self.count = index + 1
        self.values[index] = value
        self.is_dirty = True

    def run(self, now: int) -> None:
        super().run(now)
        self.log.storage.erase_in_background(1 - self.log.bank)

    def write_queued(self) -> None:
        count = self.count
        self.count = 0
        for index in range(count):
            self.log.write_integer(self.keys[index], self.namespace_ids[index], self.values[index])

    def write_labels(self, namespace: SaveNamespace, name: str) -> bool:
        """Store the text of `namespace` and `name`, if this log has labels. False if it is full."""
        if not self.has_labels:
            return True
        namespace_id = namespace.get_id()
        return self._write_label(
            namespace.prefix_crc ^ NAMESPACE_LABEL_BIT, namespace_id, namespace.name
        ) and self._write_label(namespace.get_key(name) ^ VALUE_LABEL_BIT, namespace_id, name)

    def _write_label(self, key: int, namespace_id: int, text: str) -> bool:
        data = utf8(text)
        length = 0
        while length < MAX_LABEL_LENGTH and data[length]:
            length += 1
        log = self.log
        return log.find(key, namespace_id) != 0 or log.write_data(
            key, namespace_id, LABEL, data, length
        )

    def _insert(self, namespace: SaveNamespace, name: str, key: int, value: int) -> None:
        if self.write_labels(namespace, name):
            # Replacing the format-1 record keeps a store that format 1 filled writable.
            obsolete = self.log.find(namespace.get_format_1_key(name), NO_NAMESPACE)
            if self.log.write_integer(key, namespace.get_id(), value, obsolete):
                return
        self.has_failed = True

    def _find_queued(self, key: int, namespace_id: int) -> int:
        """The index of the queued value, or `count` if there is none."""
        for index in range(self.count):
            if self.keys[index] == key and self.namespace_ids[index] == namespace_id:
                return index
        return self.count
