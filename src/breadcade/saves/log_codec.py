"""Converting between entries and the image of a chip's save log: bank 0, then bank 1."""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from breadcade.engine.log_store import NAMESPACE_LABEL_BIT, VALUE_LABEL_BIT, LogStore
from breadcade.engine.save_log import LABEL, SLOT_SIZE, MemoryStorage, SaveLog
from breadcade.engine.saves import SaveNamespace, update_crc
from breadcade.errors import UserError
from breadcade.saves.entries import SaveEntry, SaveValue, Scalar, merge_entries

ITEM_HEADER = struct.Struct("<BH")  # of a list's item: its type and its length


class DataType(IntEnum):
    INT = 1  # only in a list: alone, it is the value of a slot
    BOOL = 2
    FLOAT = 3
    STR = 4
    BYTES = 5
    LIST = 6


class LogRepository:
    """A chip's saves, given functions that read and write the image of its log."""

    def __init__(self, read_image: Callable[[], bytes], write_image: Callable[[bytes], None]):
        self._image = read_image()
        self._write_image = write_image

    def read_entries(self) -> list[SaveEntry]:
        return decode_log(self._image)

    def update_entries(self, removed: Sequence[SaveEntry], added: Sequence[SaveEntry]) -> None:
        entries = merge_entries(self.read_entries(), removed, added)
        self._image = encode_log(entries, len(self._image) // 2)
        self._write_image(self._image)


def decode_log(image: bytes) -> list[SaveEntry]:
    """The live values in `image`, named if the log has labels. Corrupt records are left out."""
    log = SaveLog(MemoryStorage(bytearray(image)))
    log.open()
    bank = image[log.bank * log.storage.bank_size :]
    entries: dict[tuple[int, int], SaveEntry] = {}
    labels: dict[tuple[int, int], str] = {}
    next_offset = SLOT_SIZE
    while (offset := next_offset) < log.end:
        next_offset = log.load_record(offset)
        key, namespace_id, value = log.get_key(), log.get_namespace_id(), log.get_value()
        if not log.is_committed():
            continue
        if not log.has_data():
            entries[namespace_id, key] = SaveEntry(key, namespace_id, value)
            continue
        data = bank[offset + SLOT_SIZE :][: value & 0xFFFF]
        if update_crc(1, data, len(data)) != struct.unpack_from("<I", bank, offset)[0] & 0x3FFFFFFF:
            continue
        if value >> 16 == LABEL:
            labels[namespace_id, key] = data.decode(errors="replace")
        else:
            entries[namespace_id, key] = SaveEntry(key, namespace_id, _decode(value >> 16, data))
    namespaces = [
        namespace
        for (_, key), text in labels.items()
        if (namespace := SaveNamespace(text, text)).prefix_crc ^ NAMESPACE_LABEL_BIT == key
    ]
    for (namespace_id, key), entry in entries.items():
        if (name := labels.get((namespace_id, key ^ VALUE_LABEL_BIT))) is not None:
            for namespace in namespaces:
                if namespace.get_id() == namespace_id and namespace.get_key(name) == key:
                    entries[namespace_id, key] = replace(entry, game=namespace.name, name=name)
    return list(entries.values())


def encode_log(entries: Sequence[SaveEntry], bank_size: int) -> bytes:
    """The image of a new log that holds `entries`. Raises UserError if they do not fit."""
    storage = MemoryStorage(bytearray(b"\xff" * 2 * bank_size))
    store = LogStore(storage)
    for index, entry in enumerate(entries):
        if not _write_entry(store, entry):
            raise UserError(
                f"only {index} of {len(entries)} values fit the board's {bank_size} bytes,"
                " and nothing was changed: clear some saves first"
            )
    return bytes(storage.image)


def _write_entry(store: LogStore, entry: SaveEntry) -> bool:
    if entry.game is not None and entry.name is not None and not entry.is_format_1:
        if not store.write_labels(SaveNamespace(entry.game, entry.game), entry.name):
            return False
    if type(entry.value) is int:
        return store.log.write_integer(entry.key, entry.namespace_id, entry.value)
    data_type, data = _encode(entry.value)
    return store.log.write_data(entry.key, entry.namespace_id, data_type, data, len(data))


def _encode(value: SaveValue) -> tuple[DataType, bytes]:
    match value:
        case bool():
            return DataType.BOOL, bytes([value])
        case int():
            return DataType.INT, struct.pack("<i", value)
        case float():
            return DataType.FLOAT, struct.pack("<d", value)
        case str():
            return DataType.STR, value.encode(errors="surrogatepass")
        case bytes():
            return DataType.BYTES, value
    # An item too long for its header is also too long for any bank, and is rejected there.
    return DataType.LIST, b"".join(
        ITEM_HEADER.pack(data_type, len(data) & 0xFFFF) + data
        for data_type, data in map(_encode, value)
    )


def _decode(data_type: int, data: bytes) -> SaveValue:
    if data_type == DataType.LIST:
        return list(_decode_items(data))
    return _decode_scalar(data_type, data)


def _decode_items(data: bytes) -> Iterator[Scalar]:
    offset = 0
    while offset < len(data):
        data_type, length = ITEM_HEADER.unpack_from(data, offset)
        offset += ITEM_HEADER.size + length
        yield _decode_scalar(data_type, data[offset - length : offset])


def _decode_scalar(data_type: int, data: bytes) -> Scalar:
    match data_type, len(data):
        case DataType.INT, 4:
            return int.from_bytes(data, "little", signed=True)
        case DataType.BOOL, 1:
            return data != b"\0"
        case DataType.FLOAT, (4 | 8) as length:
            return float(struct.unpack("<f" if length == 4 else "<d", data)[0])
        case DataType.STR, _:
            return data.decode(errors="surrogatepass")
        case DataType.BYTES, _:
            return data
    raise UserError(f"the board has a save of the unknown type {data_type}: upgrade Breadcade")
