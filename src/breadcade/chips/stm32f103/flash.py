"""Saves in the last two pages of flash: ST's programming manual PM0075, section 2.3.

The processor simply stalls while flash is busy: 50 µs for two bytes, 20 to 40 ms for an erase.
"""

from typing import Final

from breadcade.chips.base import Storage
from breadcade.chips.stm32f103 import registers as r
from breadcade.portable import mem8, mem16, mem32

PAGE: Final = 1024
SAVES: Final = 0x08010000 - 2 * PAGE


class Flash(Storage):
    bank_size = PAGE
    has_fast_writes = True

    def read(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for i in range(count):
            buffer[i] = mem8[_place(bank, offset + i)]

    def write(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        _unlock(r.FLASH_CR_PG)
        for i in range(0, count, 2):
            mem16[_place(bank, offset + i)] = buffer[i] | buffer[i + 1] << 8
            _wait()
        mem32[r.FLASH + r.FLASH_CR] = r.FLASH_CR_LOCK

    def erase(self, bank: int, count: int) -> None:
        if all(mem16[_place(bank, offset)] == 0xFFFF for offset in range(0, PAGE, 2)):
            return  # a new chip's first save then drops no frame
        _unlock(r.FLASH_CR_PER)
        mem32[r.FLASH + r.FLASH_AR] = _place(bank, 0)
        mem32[r.FLASH + r.FLASH_CR] = r.FLASH_CR_PER | r.FLASH_CR_STRT
        _wait()
        mem32[r.FLASH + r.FLASH_CR] = r.FLASH_CR_LOCK


def _place(bank: int, offset: int) -> int:
    return SAVES + (bank & 1) * PAGE + (offset & PAGE - 1)


def _unlock(operation: int) -> None:
    if mem32[r.FLASH + r.FLASH_CR] & r.FLASH_CR_LOCK:
        mem32[r.FLASH + r.FLASH_KEYR] = 0x45670123
        mem32[r.FLASH + r.FLASH_KEYR] = 0xCDEF89AB
    mem32[r.FLASH + r.FLASH_CR] = operation


def _wait() -> None:
    # BSY is set one cycle late, so the first look does not count.
    _ = mem32[r.FLASH + r.FLASH_SR]
    while mem32[r.FLASH + r.FLASH_SR] & r.FLASH_SR_BSY:
        pass
