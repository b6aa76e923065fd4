"""What the compiler makes of data, checks and interrupts, and the bounds that it proves."""

import re
from enum import StrEnum

import pytest

from breadcade import Pool, portable
from breadcade.compiler import AVR, CORTEX_M, Entry, compile_program
from breadcade.portable import address, in_ram, mem8, mem32


def compiled(*functions, target=AVR, **options):
    entries = [Entry(f"entry{n}", function, **options) for n, function in enumerate(functions)]
    return compile_program(entries, target)


def sizes(program):
    return {datum.python_name: (datum.size, datum.in_flash) for datum in program.data}


class Counters:
    def __init__(self):
        self.free = self.ring = self.capped = self.timer = self.wrapped = 0
        self.fixed = 7
        self.unread = list(range(100))
        self.table = [1, 2, 300]
        self.cells = [0] * 10

    def bounded(self):
        self.ring = (self.ring + 1) % 10
        self.capped = min(self.capped + self.fixed, 999)
        self.wrapped += 1
        if self.wrapped == 200 or self.wrapped > 200:
            self.wrapped, self.timer = 0, 50
        if self.timer > 0:
            self.timer -= 1
        self.cells[self.ring] = self.timer
        mem8[0x25] = self.table[self.cells[self.wrapped % 10] % 3] + self.capped

    def unbounded(self):
        self.free += 1


def test_storage_is_as_narrow_as_the_range_and_constant_data_is_in_flash():
    assert sizes(compiled(Counters().bounded)) == {
        "Counters.ring": (1, False),
        "Counters.capped": (2, False),
        "Counters.wrapped": (1, False),
        "Counters.timer": (1, False),
        "Counters.cells": (10, False),
        "Counters.table": (6, True),
    }


def test_only_checks_that_can_fail_are_kept():
    assert "bc_stop" not in compiled(Counters().bounded).c_source
    program = compiled(Counters().unbounded)
    assert sizes(program) == {"Counters.free": (4, False)}
    assert "bc_stop" in program.calls["bc_add"]


class Late:
    def start(self):
        self.x = mem8[0x23]

    def step(self):
        mem8[0x25] = self.x


@pytest.mark.parametrize("first", [True, False])
def test_what_the_first_entry_assigns_needs_no_check(first):
    late = Late()
    entries = [Entry("start", late.start, first=first), Entry("step", late.step)]
    assert ("unset attribute" in compile_program(entries, AVR).c_source) != first


class Clock:
    def __init__(self):
        self.laps = self.flag = self.private = 0

    def overflow(self):
        self.laps = (self.laps + 1) & 0xFFFF
        self.flag = 1

    def wait(self):
        self.flag = 0
        while not self.flag:
            self.private ^= 1
        mem8[0x25] = self.laps >> 8


def test_data_shared_with_an_interrupt_is_volatile_and_read_atomically():
    clock = Clock()
    entries = [Entry("wait", clock.wait), Entry("vector", clock.overflow, interrupt=True)]
    text = compile_program(entries, AVR).c_source
    assert set(re.findall(r"static \w+ volatile (\w+)", text)) == {"Clock_laps", "Clock_flag"}
    # The byte needs no lock, nor does the handler; and the loop is not taken to be endless.
    assert re.findall(r"BC_LOCK\s+t\d+ = (\w+);\s+BC_UNLOCK", text) == ["Clock_laps"]
    assert text.count("    BC_LOCK\n") == 1


BUFFER = bytearray(4)


def poke():
    mem32[0x50000000] = address(BUFFER)
    return BUFFER[0]


@in_ram
def busy() -> int:
    return poke()


def test_ram_functions_take_their_callees_along_and_hardware_may_write_a_buffer():
    program = compiled(busy, target=CORTEX_M)
    assert program.c_source.count(".ramfunc") == 2
    assert sizes(program) == {"test_program.BUFFER": (4, False)}
    assert "return Test_program_BUFFER[0];" in program.c_source


def mark(text):
    mem8[0x25] = len(str(text))


class Word(StrEnum):
    SHORT = "on"
    LONG = "paused"


class Scene:
    def __init__(self):
        self.things = Pool(Late, 5)

    def loops(self):
        self.things.spawn()
        for _ in self.things:
            for _ in range(mem8[0x23] & 3):
                mark("ab")

    def early_return(self):
        if mem8[0x23]:
            mark("title")
            mark(f"{mem8[0x23]}!")
            return
        mark("a much longer one")

    def limited_by_an_index(self):
        for i in range(mem32[0x20] >> 1):
            mem8[0x25] = BUFFER[i]
            mark("a")

    def stepping(self):
        x = 0
        while x < 128:
            mark("a")
            x += 16

    def stepping_only_sometimes(self):
        x = 0
        while x < 128:
            mark("a")
            if mem8[0x23]:
                continue
            x += 16

    def named(self):
        mark(Word.SHORT if mem8[0x23] else Word.LONG)

    def endless(self):
        while mem8[0x23]:
            mark("a")

    def once_in_an_endless_loop(self):
        while mem8[0x23]:
            if mem8[0x24]:
                mark("abc")
                break


@pytest.mark.parametrize(
    ("name", "calls", "size"),
    [
        ("loops", 15, 30),
        ("early_return", 2, 17),
        ("limited_by_an_index", 4, 4),
        ("stepping", 8, 8),
        ("stepping_only_sometimes", None, None),
        ("named", 1, 6),
        ("endless", None, None),
        ("once_in_an_endless_loop", 1, 3),
    ],
)
def test_calls_are_bounded_by_trip_counts_and_the_longest_path(name, calls, size):
    root = getattr(Scene(), name)
    program = compiled(root)
    assert program.call_bound(root, mark) == calls
    assert program.call_bound(root, mark, text_argument="text") == size


registers, memory = mem32, [0]


def write_by_name(n: int):
    mem32[0x40] = n * 1103515245


def write_by_alias(n: int):
    registers[0x40] = n * 1103515245


def write_by_module(n: int):
    portable.mem32[0x40] = n * 1103515245


def write_to_list(n: int):
    memory[0] = n * 1103515245


@pytest.mark.parametrize(
    "function", [write_by_name, write_by_alias, write_by_module, write_to_list]
)
def test_register_write_wraps_whatever_the_register_is_called(function):
    is_checked = "integer overflow" in compiled(function, target=CORTEX_M).c_source
    assert is_checked == (function is write_to_list)
