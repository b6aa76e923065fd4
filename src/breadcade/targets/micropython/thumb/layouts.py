"""Runs on the board: are its objects laid out as our machine code takes them to be?

If not, that code is never loaded, and the same kernels run as viper.
"""

from array import array

import uctypes  # type: ignore[import-not-found]

from breadcade.portable import kernel, mem32
from breadcade.targets.micropython.thumb import runtime

# From the start of flash to the end of an RP2350's RAM.
LOWEST = 0x10000000
HIGHEST = 0x20082000
PUSH = 0xB5


class Plain:
    def __init__(self) -> None:
        self.name = 7


class Guarded:
    @property
    def name(self) -> int:
        return 7


@kernel
def sample() -> None:
    pass


def word(address: int) -> int:
    return mem32[address] if LOWEST <= address < HIGHEST and address & 3 == 0 else -1


def flags(value: object) -> int:
    return word(word(id(value)) + runtime.FLAGS) & (runtime.IS_INSTANCE | runtime.PROPERTIES)


def holds_name(owner: object) -> bool:
    table = word(id(owner) + runtime.ITEMS)
    slots = range(table, table + 8 * min(word(id(owner) + runtime.ROOM), 8), 8)
    found = [word(slot + 4) for slot in slots if word(slot) == id("name")]
    return found == [id(7)] and word(id(owner) + runtime.USED) >> 3 == 1


def dictionary(**entries: int) -> dict[str, int]:
    return entries


def as_expected() -> bool:
    items = [5, 6, 7]
    for buffer in bytearray(3), array("H", items), bytes(items):
        if word(id(buffer) + runtime.ITEMS) != uctypes.addressof(buffer):
            return False
        if word(id(buffer) + runtime.LENGTH) != 3:
            return False
    context = word(id(sample) + runtime.CONTEXT)
    return (
        (id(None), id(False), id(True), id(7)) == (runtime.NONE, runtime.FALSE, runtime.TRUE, 15)
        and id("name") & ~0x7FFF8 == 2
        and (flags(Plain()), flags(items)) == (runtime.IS_INSTANCE, 0)
        and flags(Guarded()) == runtime.IS_INSTANCE | runtime.PROPERTIES
        and holds_name(Plain())
        and holds_name(dictionary(name=7))
        and word(id(items) + runtime.LENGTH) == 3
        and word(word(id(items) + runtime.ITEMS) + 8) == id(7)
        and word(context + 4) == id(globals())
        and word(word(id(sample) + runtime.CODE)) >> 8 & 0xFF == PUSH
    )
