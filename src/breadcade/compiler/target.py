"""What the compiler is told about a machine, and where a program is entered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Target:
    """A C compiler and its machine. The strings are C."""

    word_bits: int = 32
    # The widest load or store that an interrupt cannot split.
    atomic_bits: int = 32
    # Whether constant data is in an AVR's program memory, which ordinary pointers cannot reach.
    separate_flash: bool = False
    # Statements around an access that must not be interrupted; they share a block.
    lock: str = ""
    unlock: str = ""
    # The attribute of `@in_ram` functions.
    ram_function: str = ""
    # The attribute of kernels that loop.
    hot_function: str = ""
    # A run-time stop begins with `unwind`, which may discard the stack, and ends with `halt`.
    unwind: str = ""
    halt: str = "for (;;) {}"
    # Goes at the top of the file.
    prelude: str = ""


@dataclass(frozen=True)
class Entry:
    """A function or bound method to export from the C file under this name.

    The `first` entry has returned before any other is called, interrupts apart. What it assigns
    then needs no check for being unset.
    """

    name: str
    function: Callable[..., Any]
    interrupt: bool = False
    attribute: str = ""
    first: bool = False


AVR = Target(
    word_bits=16,
    atomic_bits=8,
    separate_flash=True,
    lock='uint8_t bc_sreg; __asm__ volatile("in %0, __SREG__\\n\\tcli" : "=r"(bc_sreg));',
    unlock='__asm__ volatile("out __SREG__, %0" :: "r"(bc_sreg));',
)
CORTEX_M = Target(
    lock='uint32_t bc_mask; __asm__ volatile("mrs %0, primask\\n\\tcpsid i" : "=r"(bc_mask));',
    unlock='__asm__ volatile("msr primask, %0" :: "r"(bc_mask));',
    ram_function='__attribute__((section(".ramfunc"), noinline))',
    # Inlined into one great function, their loops would have to share its few registers.
    hot_function="__attribute__((noinline))",
)
WASM = Target(halt="__builtin_trap();")
HOST = Target()
