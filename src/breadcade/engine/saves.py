"""What every save store shares. docs/saves.md specifies the formats."""

from typing import Final

from breadcade.chips.base import elapsed
from breadcade.portable import Bytes, Long, kernel, utf8

# The minimum time between two flushes, so that saving in every frame does not wear flash out.
MIN_FLUSH_INTERVAL_US: Final = 5_000_000


@kernel
def update_crc(total: Long, data: Bytes, count: int) -> Long:
    """Add `count` bytes of `data` to a CRC-30, or with -1 the bytes before a zero."""
    offset = 0
    while offset != count and (count > 0 or data[offset]):
        total ^= data[offset]
        for _ in range(8):
            total = total >> 1 ^ 0x38E74301 if total & 1 else total >> 1
        offset += 1
    return total


class SaveNamespace:
    """The saves of one game.

    `name` is unique among games. `format_1_name` is the same game's name in format 1.
    """

    def __init__(self, name: str, format_1_name: str) -> None:
        self.name = name
        self.prefix_crc = update_crc(1, utf8(name + "/"), -1)
        self.format_1_prefix_crc = update_crc(1, utf8(format_1_name + "/"), -1)

    def get_key(self, name: str) -> int:
        return update_crc(self.prefix_crc, utf8(name), -1)

    def get_format_1_key(self, name: str) -> int:
        return update_crc(self.format_1_prefix_crc, utf8(name), -1)

    def get_id(self) -> int:
        """A 15-bit hash of `name`. It is never 0, which marks the records of format 1."""
        return self.prefix_crc % 0x7FFF + 1


class SaveStore:
    """Values by namespace and name. A subclass provides `read` and `write`.

    If `write` only queues its value for `write_queued`, it sets `busy` and `is_dirty`.
    """

    can_defer = False  # whether `save_max` may hold a value back, to avoid a slow write in play
    writes_deferred = False  # whether such a value is still written every MIN_FLUSH_INTERVAL_US

    busy = False  # whether the loop must call `run` after each frame
    is_dirty = False
    is_throttled = False
    flushed_at = 0
    has_failed = False  # whether a value could not be stored

    deferred_namespace: SaveNamespace | None = None
    deferred_name = ""
    deferred_value = 0

    def read(self, namespace: SaveNamespace, name: str, default: int) -> int:
        raise NotImplementedError

    def write(self, namespace: SaveNamespace, name: str, value: int) -> None:
        raise NotImplementedError

    def write_max(self, namespace: SaveNamespace, name: str, value: int) -> None:
        if value >= self.read(namespace, name, value):
            self.write(namespace, name, value)

    def write_queued(self) -> None:
        pass

    def load(self, namespace: SaveNamespace, name: str, default: int) -> int:
        if self._is_deferred(namespace, name):
            return max(self.read(namespace, name, self.deferred_value), self.deferred_value)
        return self.read(namespace, name, default)

    def save(self, namespace: SaveNamespace, name: str, value: int) -> None:
        self._commit_deferred()
        self.write(namespace, name, value)

    def save_max(self, namespace: SaveNamespace, name: str, value: int, defer: bool) -> None:
        if self._is_deferred(namespace, name):
            value = max(value, self.deferred_value)
            self.deferred_namespace = None
        self._commit_deferred()
        if defer and self.can_defer:
            self.deferred_namespace = namespace
            self.deferred_name = name
            self.deferred_value = value
            if self.writes_deferred:
                self.busy = True
        else:
            self.write_max(namespace, name, value)

    def flush(self) -> None:
        """Write every value that is deferred or queued."""
        self._commit_deferred()
        self.is_dirty = False
        self.write_queued()

    def run(self, now: int) -> None:
        """Write what is queued, at most once in MIN_FLUSH_INTERVAL_US."""
        is_recent = 0 <= elapsed(self.flushed_at, now) < MIN_FLUSH_INTERVAL_US
        if self.is_throttled and is_recent:
            return
        # Writing a deferred value never throttles, so the save at a game's end is not delayed.
        self.busy = self.is_throttled = self.is_dirty
        if self.is_dirty or (self.writes_deferred and not is_recent):
            self.flushed_at = now
            self.flush()
        elif self.writes_deferred:
            self.busy = self.deferred_namespace is not None

    def _is_deferred(self, namespace: SaveNamespace, name: str) -> bool:
        deferred = self.deferred_namespace
        return (
            deferred is not None
            and deferred.prefix_crc == namespace.prefix_crc
            and name == self.deferred_name
        )

    def _commit_deferred(self) -> None:
        namespace = self.deferred_namespace
        if namespace is not None:
            self.deferred_namespace = None
            self.write_max(namespace, self.deferred_name, self.deferred_value)
