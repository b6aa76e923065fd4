"""The few things portable code says to the builds. Under CPython they are plain Python."""

from array import array
from collections.abc import Callable
from typing import Any

# A MicroPython build removes `if ON_HOST:` blocks, for checks that the PC has already made.
ON_HOST = True

# What a kernel may index: unsigned 8-bit and 16-bit elements, never with a negative index.
type Bytes = bytes | bytearray
type Words = array[int]

# In a kernel `int` is the chip's own word, 16 bits on an AVR. A Long has 32 on every chip,
# and so has any sum or product that it takes part in.
type Long = int


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a hot function over integers and buffers: viper on MicroPython, unchecked in C.

    Parameters are positional and annotated. A local is an `int` unless annotated otherwise;
    buffers (`Bytes`, `bytearray`, `Words`) are indexed through a parameter or annotated local.
    It may read and write attributes and call other functions, at their ordinary cost.
    `//` and `%` are for operands that are not negative.
    """
    function.__dict__["kernel"] = True
    return function


def utf8(text: object) -> bytes:
    """The text's bytes and a closing zero, for a kernel to read. Boards make no copy."""
    return str(text).encode() + b"\0"


def words(count: int) -> Words:
    """A zeroed buffer of unsigned 16-bit numbers. For set-up only."""
    return array("H", bytearray(2 * count))


# The rest is for chips, and works only in compiled firmware.

# For the parameters and results of `native` functions, where a plain `int` is an int32_t.
type U8 = int
type U16 = int
type U32 = int


class Memory:
    """Registers by address. A read is unsigned; a write keeps the low bits of its value."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __getitem__(self, address: int) -> int:
        raise RuntimeError("registers exist only on a chip, and set-up must not touch them")

    def __setitem__(self, address: int, value: int) -> None:
        raise RuntimeError("registers exist only on a chip, and set-up must not touch them")


mem8 = Memory(8)
mem16 = Memory(16)
mem32 = Memory(32)


def address(buffer: Bytes | Words) -> int:
    """Where a buffer is in memory, for DMA. Hardware may read it, and write a mutable one."""
    raise RuntimeError("buffers have addresses only on a chip")


def native[Function: Callable[..., Any]](
    code: str, declare: str = ""
) -> Callable[[Function], Function]:
    """Give a function's body in C, for what Python cannot say. `declare` goes at file level.

    Annotate the parameters and the result: `int`, `bool`, `U8`, `U16`, `U32`, or `None` for no
    result. A buffer or string parameter arrives as a pointer to its first element.
    """

    def mark(function: Function) -> Function:
        function.__dict__["native"] = (code, declare)
        return function

    return mark


def in_ram[Function: Callable[..., Any]](function: Function) -> Function:
    """Run this function, and all that it calls, from RAM: for use while flash is busy."""
    function.__dict__["in_ram"] = True
    return function
