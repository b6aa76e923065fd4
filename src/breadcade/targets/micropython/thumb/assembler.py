"""Encoding ARMv6-M Thumb instructions (ARM DDI 0419, A6.7), and laying out their branches."""

import struct
from dataclasses import dataclass

# Register, register: the first is also the result.
ALU = {
    "and": 0x4000, "eor": 0x4040, "lsl": 0x4080, "asr": 0x4100, "adc": 0x4140, "tst": 0x4200,
    "neg": 0x4240, "cmp": 0x4280, "orr": 0x4300, "mul": 0x4340, "mvn": 0x43C0,
}  # fmt: skip
# Register, register, and a third register or a small number.
THREE = {
    "add": 0x1800, "sub": 0x1A00, "add#": 0x1C00, "sub#": 0x1E00, "lsl#": 0x0000, "asr#": 0x1000,
    "load1": 0x5C00, "load2": 0x5A00, "load4": 0x5800,
    "load1#": 0x7800, "load2#": 0x8800, "load4#": 0x6800,
    "store1": 0x5400, "store2": 0x5200, "store4": 0x5000,
    "store1#": 0x7000, "store2#": 0x8000, "store4#": 0x6000,
}  # fmt: skip
# Register, and a number up to 255. Those on the stack count in words.
BYTE = {
    "mov": 0x2000, "cmp": 0x2800, "add": 0x3000, "sub": 0x3800,
    "store_sp": 0x9000, "load_sp": 0x9800, "add_sp": 0xA800,
}  # fmt: skip
# Each differs from its opposite in the lowest bit.
CONDITIONS = {
    "eq": 0,
    "ne": 1,
    "cs": 2,
    "cc": 3,
    "vs": 6,
    "vc": 7,
    "ge": 10,
    "lt": 11,
    "gt": 12,
    "le": 13,
}
ALWAYS = 14
IP, LR, PC = 12, 14, 15


@dataclass
class Branch:
    label: str
    condition: int = ALWAYS
    link: bool = False
    size: int = 2


@dataclass
class Address:
    """Puts the address of a later label in a register, wherever the code is loaded."""

    register: int
    label: str
    size: int = 8


class Assembler:
    def __init__(self) -> None:
        self.items: list[int | str | Branch | Address] = []  # a string is a label

    def alu(self, name: str, target: int, source: int) -> None:
        self.items.append(ALU[name] | source << 3 | target)

    def three(self, name: str, target: int, first: int, second: int) -> None:
        self.items.append(THREE[name] | second << 6 | first << 3 | target)

    def byte(self, name: str, register: int, value: int) -> None:
        assert 0 <= value <= 255
        self.items.append(BYTE[name] | register << 8 | value)

    def move(self, target: int, source: int) -> None:
        if target != source:
            self.items.append(0x4600 | (target & 8) << 4 | source << 3 | target & 7)

    def constant(self, register: int, value: int) -> None:
        value &= 0xFFFFFFFF
        if value >> 16 == 0xFFFF:
            self.constant(register, ~value)
            return self.alu("mvn", register, register)
        if value <= 255:
            return self.byte("mov", register, value)
        high = value & ~255 if (value // (value & -value)) > 255 else value
        shift = (high & -high).bit_length() - 1
        self.constant(register, high >> shift)
        self.three("lsl#", register, register, shift)
        if value != high:
            self.byte("add", register, value - high)

    def push(self, registers: list[int], words: int) -> None:
        """Save these and the return address, and make room on the stack."""
        assert words < 128
        self.items += [0xB500 | sum(1 << each for each in registers)] + [0xB080 | words] * bool(
            words
        )

    def pop(self, registers: list[int], words: int) -> None:
        self.items += [0xB000 | words] * bool(words) + [
            0xBD00 | sum(1 << each for each in registers)
        ]

    def jump(self, label: str, condition: int = ALWAYS) -> None:
        self.items.append(Branch(label, condition))

    def call(self, label: str) -> None:
        self.items.append(Branch(label, link=True, size=4))

    def exchange(self, register: int, link: bool = False) -> None:
        self.items.append(0x4700 | link << 7 | register << 3)

    def words(self, *values: int) -> None:
        self.items += [half for value in values for half in (value & 0xFFFF, value >> 16)]

    def places(self) -> dict[str, int]:
        """Where each label is. Branches that cannot reach are first made longer."""
        while True:
            labels, at, branches = {}, 0, []
            for item in self.items:
                if isinstance(item, str):
                    labels[item] = at
                    continue
                if isinstance(item, Branch):
                    branches.append((item, at))
                at += 2 if isinstance(item, int) else item.size
            short = [each for each, at in branches if not _encode(each, labels[each.label] - at)]
            if not short:
                return labels
            for branch in short:
                branch.size += 2

    def assemble(self) -> bytes:
        labels = self.places()
        halves: list[int] = []
        for item in self.items:
            if isinstance(item, int):
                halves.append(item)
            elif isinstance(item, Branch):
                halves += _encode(item, labels[item.label] - 2 * len(halves))
            elif isinstance(item, Address):
                high, low = divmod(labels[item.label] - 2 * len(halves) - 10, 256)
                assert 0 <= high <= 255
                r = item.register
                halves += [BYTE["mov"] | r << 8 | high, 8 << 6 | r << 3 | r]
                halves += [BYTE["add"] | r << 8 | low, 0x4400 | PC << 3 | r]
        return struct.pack(f"<{len(halves)}H", *halves)


def _encode(branch: Branch, distance: int) -> list[int]:
    """Empty if the branch does not reach at its size. The longest form is a `bl`."""
    step = (distance - 4) >> 1
    if branch.condition != ALWAYS and branch.size == 2:
        return [0xD000 | branch.condition << 8 | step & 0xFF] if -128 <= step < 128 else []
    if branch.condition != ALWAYS:
        rest = _encode(Branch(branch.label, size=branch.size - 2), distance - 2)
        return [0xD000 | (branch.condition ^ 1) << 8 | len(rest) - 1, *rest] if rest else []
    if branch.size == 2:
        return [0xE000 | step & 0x7FF] if -1024 <= step < 1024 else []
    return [0xF000 | step >> 11 & 0x7FF, 0xF800 | step & 0x7FF]
