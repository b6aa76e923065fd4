"""An append-only log over two banks of flash or EEPROM, which a power cut cannot corrupt.

docs/saves.md specifies the format. This reads formats 1 and 2, and writes format 2.
"""

from typing import Final

from breadcade.chips.base import Storage
from breadcade.engine.saves import update_crc
from breadcade.portable import Bytes

# A slot is a 32-bit key, a 32-bit value and a 16-bit check, each low byte first.
SLOT_SIZE: Final = 10
VALUE_OFFSET: Final = 4
CHECK_OFFSET: Final = 8

# Flags in a key's top byte. A record with data is a prefix slot, the data and a final slot.
HAS_DATA: Final = 0x40
IS_PREFIX: Final = 0x80

# The types of data. The other types are for values: see breadcade.saves.log_codec.
LABEL: Final = 0

# The key of a bank's first slot is "BC" and the format's version.
FORMAT_1_HEADER: Final = 0x00014342
FORMAT_2_HEADER: Final = 0x00024342
FORMAT_1_SIZE: Final = 1000
# The namespace ID of headers, prefix slots and all records of format 1.
NO_NAMESPACE: Final = 0

# Compaction leaves at least this many free bytes, if the bank has them. A search reads the
# whole log, so a large bank is used only as far as its live records need.
MIN_FREE_SIZE: Final = 1000


def get_record_size(data_length: int) -> int:
    """The bytes taken by a record that has `data_length` bytes of data."""
    return 2 * SLOT_SIZE + data_length + (data_length & 1)


class SaveLog:
    """A record is identified by its key and its namespace ID, and the last such record is live.

    `slot` holds the final slot of the record that was last found or loaded.
    """

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        # This never changes an offset, but tells the compiler that 16 bits are enough on an AVR.
        self.offset_mask = 2 * storage.bank_size - 1
        self.slot = bytearray(SLOT_SIZE)
        self.bank = 0
        self.generation = 0
        self.end = 0  # the offset after the last record; 0 until the log is opened
        self.limit = 0  # the offset up to which records may be appended
        self.is_full = False

    def open(self) -> None:
        """Select the newer bank that has a valid header, and find the end of its records."""
        if self.end:
            return
        size = 0
        for bank in range(2):
            self.storage.read(bank, 0, self.slot, SLOT_SIZE)
            key = self.get_key()
            is_header = key == FORMAT_1_HEADER or key == FORMAT_2_HEADER
            is_newer = size == 0 or self.slot[VALUE_OFFSET] == (self.generation + 1) & 0xFF
            if is_header and is_newer and self.get_namespace_id() == NO_NAMESPACE:
                self.bank = bank
                self.generation = self.slot[VALUE_OFFSET]
                # Format 1 has 0 here, so the first write compacts, which migrates the bank.
                limit = self._get_word(VALUE_OFFSET + 1) & self.offset_mask
                size = min(limit or FORMAT_1_SIZE, self.storage.bank_size)
                self.limit = size if limit else 0
        self.end = SLOT_SIZE
        while self.end + SLOT_SIZE <= size and not self._is_erased(self.end):
            self.end = self.load_record(self.end)

    def load_record(self, offset: int) -> int:
        """Load the record at `offset`, and return the offset of the next."""
        self.storage.read(self.bank, offset, self.slot, SLOT_SIZE)
        if self.slot[3] & IS_PREFIX and self.is_committed():
            distance = self._get_word(VALUE_OFFSET) & self.offset_mask - 1
            offset = min(offset + distance, self.storage.bank_size - SLOT_SIZE)
            self.storage.read(self.bank, offset, self.slot, SLOT_SIZE)
        return (offset + SLOT_SIZE) & self.offset_mask

    def find(self, key: int, namespace_id: int, start: int = SLOT_SIZE) -> int:
        """Load the live record with `key` and `namespace_id` and return its offset, or return 0.

        Records before the offset `start` are not searched.
        """
        self.open()
        stop = self.end
        # The check is computed only for the last record with `key`, which is nearly always it.
        while stop:
            offset, candidate = start, 0
            while offset < stop:
                next_offset = self.load_record(offset)
                if self.slot[0] == key & 0xFF and self.get_key() == key:
                    candidate = offset
                offset = next_offset
            if candidate:
                self.load_record(candidate)
                if self.get_namespace_id() == namespace_id:
                    return candidate
            stop = candidate & self.offset_mask
        return 0

    def is_live(self, offset: int) -> bool:
        """Load the record at `offset`, and return whether it is complete and not superseded."""
        self.load_record(offset)
        if not self.is_committed():
            return False
        if self.has_data() and self.slot[VALUE_OFFSET + 2] == LABEL:
            return True  # a label is written once, so a search would be wasted
        return self.find(self.get_key(), self.get_namespace_id(), offset) == offset

    def get_key(self) -> int:
        return (self._get_word(2) & 0x3FFF) << 16 | self._get_word(0)

    def get_value(self) -> int:
        """The signed value. In a record with data, it is `data_type << 16 | length`."""
        high = (self._get_word(VALUE_OFFSET + 2) ^ 0x8000) - 0x8000
        return high << 16 | self._get_word(VALUE_OFFSET)

    def get_namespace_id(self) -> int:
        """A corrupt or incomplete slot gives a wrong ID, so no game reads its value."""
        return self._get_word(CHECK_OFFSET) ^ self._compute_check()

    def is_committed(self) -> bool:
        """A check has 15 bits, so its top bit is set only if it was never written."""
        return self.slot[CHECK_OFFSET + 1] < 0x80

    def has_data(self) -> bool:
        return self.slot[3] & HAS_DATA != 0

    def write_integer(self, key: int, namespace_id: int, value: int, obsolete: int = 0) -> bool:
        """Append a record, or return False if it does not fit.

        The record at the offset `obsolete`, if given, is deleted in the same atomic step.
        """
        offset = self._allocate(key, namespace_id, SLOT_SIZE, obsolete, 0)
        if offset:
            self._write_slot(offset, key, 0, value, namespace_id)
            self._commit(offset + SLOT_SIZE)
        return offset != 0

    def write_data(
        self, key: int, namespace_id: int, data_type: int, data: Bytes, length: int
    ) -> bool:
        """Append a record with `length` bytes of `data`, or return False if it does not fit."""
        size = get_record_size(length)
        # A label comes with a new name. If those filled the bank, every write would compact it.
        reserve = MIN_FREE_SIZE if data_type == LABEL else 0
        offset = self._allocate(key, namespace_id, size, 0, reserve) if size < 0x8000 else 0
        if offset == 0:
            return False
        # The prefix is complete before any data is written, so data is never parsed as slots.
        distance = size - SLOT_SIZE
        self._write_slot(offset, update_crc(1, data, length), IS_PREFIX, distance, NO_NAMESPACE)
        for start in range(0, length, SLOT_SIZE):
            count = min(distance - SLOT_SIZE - start, SLOT_SIZE)
            for index in range(count):
                self.slot[index] = data[start + index] if start + index < length else 0xFF
            self.storage.write(self.bank, offset + SLOT_SIZE + start, self.slot, count)
        self._write_slot(offset + distance, key, HAS_DATA, data_type << 16 | length, namespace_id)
        self._commit(offset + size)
        return True

    def _allocate(self, key: int, namespace_id: int, size: int, obsolete: int, reserve: int) -> int:
        """Return the offset in `bank` at which to write `size` bytes, or 0 if the bank would
        then have fewer than `reserve` free.

        After a compaction `limit` is 0, and `_commit` has yet to write the new bank's header.
        """
        self.open()
        capacity = self.storage.bank_size - reserve
        if self.end + size <= min(self.limit, capacity) and not obsolete:
            return self.end
        obsolete = obsolete or self.find(key, namespace_id)
        if self.is_full and not obsolete:
            return 0  # another attempt would wear the other bank for nothing
        target_bank = 1 - self.bank
        self.storage.erase(target_bank, self._get_limit(self.end + size))
        source = target = SLOT_SIZE
        while source < self.end:
            next_source = self.load_record(source)
            if source != obsolete and self.is_live(source):
                while source < next_source:
                    count = min(next_source - source, SLOT_SIZE)
                    self.storage.read(self.bank, source, self.slot, count)
                    self.storage.write(target_bank, target, self.slot, count)
                    source = (source + count) & self.offset_mask
                    target = (target + count) & self.offset_mask
            source = next_source
        if target + size > capacity:
            self.is_full = True
            return 0
        self.bank = target_bank
        self.limit = 0
        return target

    def _commit(self, end: int) -> None:
        self.end = end & self.offset_mask
        if self.limit == 0:
            # The header is written last: until it is complete, the old bank is the valid one.
            self.generation = (self.generation + 1) & 0xFF
            self.limit = self._get_limit(self.end)
            self._write_slot(0, FORMAT_2_HEADER, 0, self.limit << 8 | self.generation, NO_NAMESPACE)

    def _get_limit(self, end: int) -> int:
        if self.storage.bank_size <= MIN_FREE_SIZE:
            return self.storage.bank_size
        return min(end + (end >> 1) + MIN_FREE_SIZE, self.storage.bank_size)

    def _write_slot(self, offset: int, key: int, flags: int, value: int, namespace_id: int) -> None:
        slot = self.slot
        for index in range(4):
            slot[index] = key & 0xFF
            slot[VALUE_OFFSET + index] = value & 0xFF
            key >>= 8
            value >>= 8
        slot[3] |= flags
        check = self._compute_check() ^ namespace_id
        self.storage.write(self.bank, offset, slot, CHECK_OFFSET)
        # The check is a separate write, so that it never commits half a slot.
        slot[0] = check & 0xFF
        slot[1] = check >> 8
        self.storage.write(self.bank, offset + CHECK_OFFSET, slot, 2)

    def _compute_check(self) -> int:
        return update_crc(1, self.slot, CHECK_OFFSET) & 0x7FFF

    def _is_erased(self, offset: int) -> bool:
        self.storage.read(self.bank, offset, self.slot, SLOT_SIZE)
        for byte in self.slot:
            if byte != 0xFF:
                return False
        return True

    def _get_word(self, offset: int) -> int:
        return self.slot[offset] | self.slot[offset + 1] << 8


class MemoryStorage(Storage):
    """Two banks in RAM, one after the other in `image`."""

    def __init__(self, image: bytearray) -> None:
        self.image = image
        self.bank_size = len(image) // 2

    def read(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for index in range(count):
            buffer[index] = self.image[bank * self.bank_size + offset + index]

    def write(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for index in range(count):
            self.image[bank * self.bank_size + offset + index] = buffer[index]

    def erase(self, bank: int, count: int) -> None:
        for index in range(count):
            self.image[bank * self.bank_size + index] = 0xFF
