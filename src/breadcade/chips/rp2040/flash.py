"""Saves in 64 KB of the flash chip, through the boot ROM (RP2040 datasheet 2.8.3).

Flash cannot be read while it is written. The start-up code has copied the program to RAM, and
interrupts, whose tables may be in flash, are held off meanwhile.
"""

from typing import Final

from breadcade.chips.base import Storage
from breadcade.portable import U32, address, mem8, mem16, native

XIP: Final = 0x10000000
SECTOR: Final = 4096
PAGE: Final = 256
# Just below MicroPython's file system, so that going back to MicroPython finds its files whole.
SAVES_END: Final = 0xA0000
BANK_SIZE: Final = 8 * SECTOR
SAVES: Final = SAVES_END - 2 * BANK_SIZE

ROM_FUNCTIONS: Final = 0x14
CONNECT_INTERNAL_FLASH: Final = ord("I") | ord("F") << 8
FLASH_EXIT_XIP: Final = ord("E") | ord("X") << 8
FLASH_RANGE_ERASE: Final = ord("R") | ord("E") << 8
FLASH_RANGE_PROGRAM: Final = ord("R") | ord("P") << 8
FLASH_FLUSH_CACHE: Final = ord("F") | ord("C") << 8
FLASH_ENTER_CMD_XIP: Final = ord("C") | ord("X") << 8
ERASE_SECTOR_COMMAND: Final = 0x20


@native("((void (*)(uint32_t, uint32_t, uint32_t, uint32_t))entry)(a, b, c, d);")
def _call(entry: U32, a: U32, b: U32, c: U32, d: U32) -> None: ...


@native('__asm__ volatile("msr primask, %0" : : "r"(held) : "memory");')
def _hold_interrupts(held: U32) -> None: ...


def _rom(code: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
    entry = mem16[ROM_FUNCTIONS]
    while mem16[entry] != code:
        entry = (entry + 4) & 0xFFFF
    _call(mem16[entry + 2], a, b, c, d)


def _change(code: int, a: int, b: int, c: int, d: int) -> None:
    _hold_interrupts(1)
    _rom(CONNECT_INTERNAL_FLASH)
    _rom(FLASH_EXIT_XIP)
    _rom(code, a, b, c, d)
    _rom(FLASH_FLUSH_CACHE)
    _rom(FLASH_ENTER_CMD_XIP)
    _hold_interrupts(0)


def get_flash_offset(bank: int, offset: int) -> int:
    """The banks' sectors alternate downwards, so each bank starts where format 1 had it."""
    return SAVES_END - 2 * SECTOR * (offset // SECTOR + 1) + bank * SECTOR + offset % SECTOR


class Sectors(Storage):
    bank_size = BANK_SIZE

    def __init__(self) -> None:
        self.page = bytearray(PAGE)

    def read(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        for index in range(count):
            buffer[index] = mem8[XIP + get_flash_offset(bank & 1, (offset + index) % BANK_SIZE)]

    def write(self, bank: int, offset: int, buffer: bytearray, count: int) -> None:
        # The ROM writes whole pages, in which 0xFF leaves a byte as it is.
        for start in range(offset - offset % PAGE, offset + count, PAGE):
            for index in range(PAGE):
                source = start + index - offset
                self.page[index] = buffer[source] if 0 <= source < count else 0xFF
            _change(FLASH_RANGE_PROGRAM, get_flash_offset(bank, start), address(self.page), PAGE, 0)

    def erase(self, bank: int, count: int) -> None:
        for offset in range(0, count, SECTOR):
            start = get_flash_offset(bank, offset)
            _change(FLASH_RANGE_ERASE, start, SECTOR, SECTOR, ERASE_SECTOR_COMMAND)
