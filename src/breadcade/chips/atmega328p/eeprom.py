"""Saves in the 1 KB of EEPROM, which an upload leaves alone: datasheet, "EEPROM Data Memory"."""

from typing import Final

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.base import Storage
from breadcade.portable import mem8, mem16

BANK: Final = 512

# Each takes 1.8 ms, where doing both at once takes 3.4.
ERASE_ONLY: Final = r.EEPM0
WRITE_ONLY: Final = r.EEPM1


class Eeprom(Storage):
    bank_size = BANK
    erase_offset = 0

    def read(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for i in range(count):
            buffer[i] = _fetch(bank & 1, (offset + i) & BANK - 1)

    def write(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for i in range(count):
            _store(bank & 1, (offset + i) & BANK - 1, buffer[i], WRITE_ONLY)

    def erase(self, bank: int, count: int) -> None:
        for offset in range(BANK):
            _store(bank & 1, offset, 0xFF, ERASE_ONLY)

    def erase_in_background(self, bank: int) -> None:
        # A whole bank takes 0.9 s, but the chip erases one byte while the next frame runs.
        self.erase_offset = (self.erase_offset + 1) & BANK - 1
        _store(bank & 1, self.erase_offset, 0xFF, ERASE_ONLY)


def _fetch(bank: int, offset: int) -> int:
    while mem8[r.EECR] & r.EEPE:
        pass
    mem16[r.EEAR] = offset + BANK if bank else offset
    mem8[r.EECR] = r.EERE
    return mem8[r.EEDR]


def _store(bank: int, offset: int, byte: int, mode: int) -> None:
    if _fetch(bank, offset) != byte:
        mem8[r.EEDR] = byte
        mem8[r.EECR] = mode
        state = r.lock()
        r.start_eeprom_write()
        r.unlock(state)
