"""8-bit AVR processors, built by avr-gcc."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from breadcade import tools
from breadcade.compiler import AVR, Entry, Target
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.stack import Owners, Routine

RETURN_ADDRESS = 2
RETURNS = (0x9508, 0x9518, 0x9409)  # RET, RETI, IJMP

# A run-time stop never returns, so it starts the stack afresh rather than adding to its depth.
TARGET = replace(
    AVR,
    unwind='__asm__ volatile("in r0, __SREG__\\n cli\\n ldi r30, hi8(__stack)\\n out __SP_H__, r30"'
    ' "\\n ldi r30, lo8(__stack)\\n out __SP_L__, r30\\n out __SREG__, r0" ::: "r30", "memory");',
    halt='for (;;) __asm__ volatile("sleep");',
)

# avr-libc brings the vector table, clears memory and calls this.
MAIN = """\
__attribute__((OS_main)) int main(void) {
    game_start();
    for (;;) {
        game_wait();
        game_tick();
    }
}
"""


@dataclass(frozen=True)
class Avr:
    mcu: str
    target: Target = TARGET

    # A handler's frame includes its return address, and nothing else is pushed for it.
    interrupt_bytes = 0

    def interrupt(self, number: int, handler: Callable[[], None]) -> Entry:
        signal = "__attribute__((signal, used, externally_visible))"
        return Entry(f"__vector_{number}", handler, interrupt=True, attribute=signal)

    def start_up(self, interrupts: list[int]) -> str:
        return MAIN

    def link(self, source: Path) -> Image:
        folder = source.parent
        gcc = [*tools.program("avr-gcc"), f"-mmcu={self.mcu}", "-mrelax"]
        tools.compile_c([
            *gcc, "-std=gnu11", "-Os", "-mcall-prologues", "-mstrict-X", "-ffunction-sections",
            "-fdata-sections", "-fstack-usage", "-c", source.name, "-o", "game.o",
            # One huge frame would lie under every call. Kept apart, they take less stack.
            "-fno-inline-functions-called-once",
        ], folder)  # fmt: skip
        tools.compile_c([
            *gcc, "-Wl,--gc-sections", "game.o", "-lm", "-o", "game.elf",
            # More than the chip has, so that the build can explain what does not fit.
            "-Wl,--defsym=__TEXT_REGION_LENGTH__=0x100000,--defsym=__DATA_REGION_LENGTH__=0xff00",
        ], folder)  # fmt: skip
        return Image((folder / "game.elf").read_bytes())

    def routines(self, image: Image, folder: Path) -> dict[str, Routine]:
        # Lines are "game.c:LINE:COLUMN:NAME<tab>BYTES<tab>KIND", with f.isra.1 as f.isra.
        frames: dict[str, int] = {}
        for line in (folder / "game.su").read_text().splitlines():
            place, size, _ = line.split("\t")
            name = _stem(place.rpartition(":")[2])
            frames[name] = max(frames.get(name, 0), int(size))
        start, end = image.address("__ctors_end"), image.address("_etext")
        text = [s for s in image.symbols if s.section == ".text" and start <= s.address < end]
        owners = Owners(s for s in text if s.size or not _inside(s.address, image))
        routines = {symbol.name: Routine(RETURN_ADDRESS) for symbol in owners.symbols}
        runs_on: Routine | None = None  # library code that may run off its end
        for address, word, target in _instructions(image.binary, start, end):
            name = owners[address]
            routine = routines[name]
            if runs_on is not None and runs_on is not routine:
                runs_on.calls.add(name)
            ends = word in RETURNS or word & 0xF000 == 0xC000 or word & 0xFE0E == 0x940C
            runs_on = None if ends or _stem(name) in frames else routine
            # Library routines come with no stated size, and keep the sum of their pushes.
            routine.frame += word & 0xFE0F == 0x920F
            if target is None or not start <= target < end:
                continue
            is_call = word & 0xF000 == 0xD000 or word & 0xFE0E == 0x940E
            if owners[target] == name:
                routine.frame += RETURN_ADDRESS * is_call
            elif is_call or _stem(name) not in frames:
                # The library's assembly also jumps with registers still pushed.
                routine.calls.add(owners[target])
            elif not owners[target].startswith(("__prologue_saves__", "__epilogue_restores__")):
                jumps = routine.calls if owners[target].startswith("__table") else routine.jumps
                jumps.add(owners[target])
        for name, routine in routines.items():
            # From version 8, the assembler adds pushes to a handler that the compiler never sees.
            least = routine.frame if name.startswith("__vector") else 0
            routine.frame = max(frames.get(_stem(name), routine.frame), least)
        return routines


def _stem(name: str) -> str:
    return ".".join(part for part in name.split(".") if not part.isdigit())


def _inside(address: int, image: Image) -> bool:
    return any(s.address <= address < s.address + s.size for s in image.symbols)


def _instructions(flash: bytes, start: int, end: int) -> Iterator[tuple[int, int, int | None]]:
    """Each instruction's address and first word, and where it jumps or calls to."""
    words = struct.unpack(f"<{end // 2}H", flash[: end & ~1])
    at = start // 2
    while at < len(words):
        word = words[at]
        target = None
        far = word & 0xFE0C == 0x940C  # JMP, CALL
        if far:
            target = 2 * ((word & 1) << 16 | words[at + 1])
        elif word & 0xE000 == 0xC000:  # RJMP, RCALL
            target = 2 * (at + 1 + ((word & 0xFFF) ^ 0x800) - 0x800)
        elif word & 0xF800 == 0xF000:  # conditional branches
            target = 2 * (at + 1 + ((word >> 3 & 0x7F) ^ 0x40) - 0x40)
        yield 2 * at, word, target
        at += 2 if far or word & 0xFC0F == 0x9000 else 1  # LDS and STS are long too
