"""Cortex-M processors, built by zig's clang."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template

from breadcade import tools
from breadcade.compiler import CORTEX_M, Entry, Target
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.stack import Owners, Routine

HERE = Path(__file__).parent
FIRST_INTERRUPT = 16

# A run-time stop never returns, so it starts the stack afresh rather than adding to its depth.
TARGET = replace(
    CORTEX_M,
    prelude="extern uint32_t breadcade_stack[];",
    unwind='__asm__ volatile("mov sp, %0" :: "r"(breadcade_stack) : "memory");',
    halt='for (;;) __asm__ volatile("wfi");',
)


@dataclass(frozen=True)
class CortexM:
    cpu: str  # as zig names it
    flash_origin: int
    ram_origin: int
    ram_size: int
    optimise: str = "-Os"
    # What the chip's ROM wants to find before the vector table.
    boot: bytes = b""
    code_in_ram: bool = False
    target: Target = TARGET

    # Eight registers, and one word to align them.
    interrupt_bytes = 36

    def interrupt(self, number: int, handler: Callable[[], None]) -> Entry:
        return Entry(f"interrupt_{number}", handler, interrupt=True)

    def start_up(self, interrupts: list[int]) -> str:
        handlers = "".join(f"    [{FIRST_INTERRUPT + n}] = interrupt_{n},\n" for n in interrupts)
        text = Template((HERE / "cortex_m.c").read_text()).substitute(handlers=handlers)
        if self.boot:
            text += '\n__attribute__((section(".boot"), used)) const uint8_t breadcade_boot[] = {'
            text += ", ".join(map(str, self.boot)) + "};\n"
        return text

    def link(self, source: Path) -> Image:
        folder = source.parent
        script = Template((HERE / "cortex_m.ld").read_text()).substitute(
            flash_origin=self.flash_origin,
            flash_code=".text.main" if self.code_in_ram else ".text .text.*",
            ram_origin=self.ram_origin,
            ram_end=self.ram_origin + self.ram_size,
        )
        (folder / "game.ld").write_text(script)
        tools.compile_c([
            *tools.zig("cc"),
            "-target", "thumb-freestanding-eabi", f"-mcpu={self.cpu}", self.optimise,
            "-ffunction-sections", "-fdata-sections", "-fomit-frame-pointer", "-fno-unwind-tables",
            "-fno-sanitize=undefined", "-fno-stack-protector", "-fstack-size-section",
            "-gline-tables-only", "-fdebug-compilation-dir=.",
            "-Wl,--gc-sections", "-Wl,--entry=main", "-T", "game.ld", source.name, "-o", "game.elf",
        ], folder)  # fmt: skip
        return Image((folder / "game.elf").read_bytes())

    def routines(self, image: Image, folder: Path) -> dict[str, Routine]:
        frames = _frame_sizes(image.section(".stack_sizes")[1])
        code = [s for s in image.symbols if s.section in (".text", ".data") and not s.is_data]
        # The linker's own marks are not routines, and $d and $t say where data and code start.
        owners = Owners(s for s in code if not s.name.startswith(("$", "breadcade_")))
        routines = {symbol.name: Routine() for symbol in owners.symbols}
        for address, first, second in _instructions(image):
            name = owners[address]
            routine = routines[name]
            routine.frame += _pushed(first, second)
            target = _branch(address, first, second)
            if target is not None and owners[target] != name:
                (routine.calls if second & 0x4000 else routine.jumps).add(owners[target])
        for symbol in owners.symbols:
            # Library routines come with no stated size, and keep the sum of their pushes.
            routine = routines[symbol.name]
            routine.frame = frames.get(symbol.address, routine.frame)
            # The linker reaches from flash to RAM through a thunk that is named for its target.
            if "Thunk_" in symbol.name:
                routine.jumps.add(symbol.name.partition("Thunk_")[2])
        return routines


def _frame_sizes(table: bytes) -> dict[int, int]:
    """Clang's table: each function's address, then its frame as an unsigned LEB128."""
    frames = {}
    at = 0
    while at < len(table):
        address = int.from_bytes(table[at : at + 4], "little") & ~1
        at += 4
        size = shift = 0
        while shift == 0 or table[at - 1] & 0x80:
            size |= (table[at] & 0x7F) << shift
            shift += 7
            at += 1
        frames[address] = size
    return frames


def _instructions(image: Image) -> Iterator[tuple[int, int, int]]:
    """Each Thumb instruction's address and halfwords; the second is 0 in a short one."""
    for section in ".text", ".data":
        origin, contents = image.section(section)
        halves = struct.unpack(f"<{len(contents) // 2}H", contents[: len(contents) & ~1])
        marks = sorted(
            (symbol.address, symbol.name[:2] == "$t")
            for symbol in image.symbols
            if symbol.section == section and (symbol.name[0] == "$" or symbol.is_data)
        )
        for (start, is_code), (end, _) in zip(marks, [*marks[1:], (origin + len(contents), 0)]):
            while is_code and start + 1 < end:
                first = halves[(start - origin) // 2]
                long = first >= 0xE800 and start + 3 < end
                yield start, first, halves[(start - origin) // 2 + 1] if long else 0
                start += 4 if long else 2


def _pushed(first: int, second: int) -> int:
    """How far an instruction lowers the stack pointer (ARMv7-M manual, A7.7)."""
    if first & 0xFE00 == 0xB400:  # PUSH
        return 4 * (first & 0x1FF).bit_count()
    if first == 0xE92D:  # PUSH.W
        return 4 * second.bit_count()
    if first & 0xFF80 == 0xB080:  # SUB SP, #n
        return 4 * (first & 0x7F)
    if first == 0xF84D and second & 0x0F00 == 0x0D00:  # STR Rt, [SP, #-n]!
        return second & 0xFF
    return 0


def _branch(address: int, first: int, second: int) -> int | None:
    """Where a B or BL goes."""
    if first & 0xF800 == 0xE000:
        return address + 4 + (((first & 0x7FF) ^ 0x400) - 0x400) * 2
    if first & 0xF800 != 0xF000 or not second & 0x8000:
        return None
    sign, j1, j2 = first >> 10 & 1, second >> 13 & 1, second >> 11 & 1
    if second & 0x1000:
        high = (j1 ^ sign ^ 1) << 11 | (j2 ^ sign ^ 1) << 10 | first & 0x3FF
        return address + 4 + ((high - (sign << 12)) << 12 | (second & 0x7FF) << 1)
    if second & 0x4000 or first & 0x0380 == 0x0380:
        return None
    high = j2 << 7 | j1 << 6 | first & 0x3F  # a conditional B.W
    return address + 4 + ((high - (sign << 8)) << 12 | (second & 0x7FF) << 1)
