"""Kernels compute on the Pico what they do under CPython, however they are compiled."""

import ast
import random

import pytest

from breadcade.targets.micropython import thumb
from breadcade.targets.micropython.kernels import is_kernel
from tests.targets.micropython.programs import PICO, compiled, on_cpython, on_pico

pytestmark = pytest.mark.slow

WAYS = {"thumb": (PICO, "rp2040"), "viper": (PICO, "micropython"), "bytecode": (None, "rp2040")}
HEAD = "from breadcade.portable import Bytes, Words, kernel, words\n"


class Writer:
    """Writes random kernels whose values stay well within 32 bits."""

    NAMES = "abcdefg"

    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.loops = 0

    def number(self, depth=3):
        pick, name = self.pick, self.pick(self.NAMES)
        if depth == 0:
            return pick([name, name, name, str(pick([0, 1, 3, 8, 255, 256, 300, -1, -9, -700]))])
        left, right = self.number(depth - 1), self.number(pick(range(depth)))
        return pick([
            f"({left} {pick('+-&|^')} {right})",
            f"({left} {pick('+-&|^')} {right})",
            f"(({left} & 1023) * ({right} % 7 - 3))",
            f"(({left} & 1023) * {pick([-4, -1, 0, 1, 2, 6, 512])})",
            f"(({left} & 255) << ({right} & 7))",
            f"({left} >> ({right} & 7))",
            f"({left} >> {pick([0, 1, 5])})",
            f"({left} {pick(['//', '%'])} {pick([1, 3, 4, 10])})",
            f"({pick('-~')}{left})",
            f"({left} if {self.test(depth - 1)} else {right})",
            f"({left} {pick(['and', 'or'])} {right})",
            f"({left} + ({self.test(0)}))",
            f"small[{left} & 63]",
            f"wide[at + {pick([0, 1, 5, 40])}]",
            f"wide[2 * at + ({left} & 1)]",
            "self.kept",
            f"self.half({left}, {right})",
            f"twice({left})",
            f"self.items[{left} & 3]",
        ])  # fmt: skip

    def test(self, depth=2):
        pick = self.pick
        plain = f"{self.number(depth)} {pick(['<', '<=', '>', '>=', '==', '!='])} {self.number(0)}"
        if depth == 0:
            return plain
        other = self.test(depth - 1)
        choices = [f"({plain} and {other})", f"({other} or {plain})", f"not {other}", plain]
        return pick([*choices, self.number(1), f"0 <= {self.number(0)} < 200"])

    def block(self, depth, looping=False):
        return [
            line for _ in range(self.pick([2, 3, 4])) for line in self.statement(depth, looping)
        ]

    def statement(self, depth, looping):
        pick, name, other = self.pick, self.pick(self.NAMES), self.pick(self.NAMES)
        self.loops += 1
        i = f"i{self.loops}"

        def inside(looping=looping):
            return ["    " + line for line in self.block(depth - 1, looping)]

        simple = [
            [f"{name} = ({self.number()} & 0xFFFF) - 20000"],
            [f"{name} {pick('&|^')}= {self.number(1)} % 5000"],
            [f"{name} = {other} {pick('&|^')} {name}"],
            [f"{name} = {other} >> ({name} & 3)"],
            [f"{name}, {other} = {other}, {name}"],
            [f"at = {self.number(1)} & 15"],
            [f"small[at + {pick([0, 2, 33])}] = {self.number()} & 255"],
            [f"wide[{self.number(1)} & 63] = {self.number(2)} & 0xFFFF"],
            [f"self.kept = {self.number(2)} & 4095"],
            [f"self.items[at & 3] = {name}"],
            [f"for {i} in range({name} % 110 - 5):", f"    small[at + {i}] = 9"],
            [f"for {i} in range({name} & 31):", f"    wide[at + {i} + 1] = wide[at + {i}] ^ 5"],
            [f"for {i} in range(3):", f"    small[{i}] = small[{i} + at]"],
        ]
        if looping:
            simple.append([f"if {self.test()}:", f"    {pick(['break', 'continue'])}"])
        if depth == 0 or pick([0, 1]):
            return pick(simple)
        limits = pick([f"{name} % 5 - 1", f"2, {name} & 7", "5, 0, -2", f"0, 6, ({name} & 1) + 2"])
        return pick([
            lambda: [f"if {self.test()}:", *inside(), "else:", *inside()],
            lambda: [f"for {i} in range({limits}):", f"    {name} ^= {i}", *inside(True)],
            lambda: [f"{i} = 3", f"while {i}:", f"    {i} -= 1", *inside(True)],
        ])()  # fmt: skip

    def kernel(self, name):
        lines = [
            "wide: Words = self.wide",
            "c = d = 5",
            "e, f, g, at = -3, a, b, 0",
            *self.block(3),
        ]
        lines += [*self.block(2), "return a ^ b ^ c ^ d ^ e ^ f ^ g"]
        head = f"    @kernel\n    def {name}(self, a: int, small: bytearray, b: int) -> int:\n"
        return head + "".join(f"        {line}\n" for line in lines)


RANDOM = """
@kernel
def twice(n: int) -> int:
    return n + n
class Sample:
    def __init__(self):
        self.kept, self.items, self.wide = 3, [4, -5, 6, 7], words(64)
    def half(self, a, b):
        return (a - b) >> 1
"""
CALL = """
sample, small = Sample(), bytearray(range(128))
for a, b in (0, 0), (77, -3), (-1000, 4321):
    print(sample.{0}(a, small, b), sample.kept, sample.items, sum(sample.wide), sum(small))
"""

OBJECTS = """
class Base:
    shared = 5
    def name(self):
        return 1
class Child(Base):
    def __init__(self, size):
        self.size = size
    def name(self):
        return 2
class Other:
    size = True
    def __init__(self):
        self.reads = 0
    @property
    def shared(self):
        self.reads += 1
        return self.reads
    def name(self):
        return 3
def fail():
    raise ValueError("failed")
@kernel
def visit(thing: object, items: object, index: int) -> int:
    thing.seen = index > 0
    return thing.shared * 1000 + thing.size * 100 + thing.name() * 10 + items[index] + len(items)
@kernel
def large(n: int, text: Bytes) -> int:
    if not n:
        fail()
    return (n << 20) + 0x40000000 - text[1] * 1
@kernel
def truthy(thing: object, other: object) -> bool:
    return not thing or thing is other
"""
USE_OBJECTS = """
child, other = Child(4), Other()
for turn in range(3):
    for thing in child, other, Child(2):
        print(visit(thing, [7, 8], turn - 1), visit(thing, (1, 2), 0), thing.seen)
    child.name = lambda: 9
print(large(3, b"ab"), large(-2000, bytearray(2)), large(1, memoryview(b"abc")[1:]))
print([truthy(each, child) for each in (0, 5, None, False, True, [], [0], "", 0.0, child, other)])
for attempt in lambda: large(0, b"ab"), lambda: visit(child, [], 0), lambda: visit(Base(), [1], 0):
    try:
        attempt()
    except (ValueError, IndexError, AttributeError) as error:
        print(type(error).__name__)
"""


def check(library, names, use, way):
    expected = on_cpython(HEAD + library + use)
    abi, chip = WAYS[way]
    source = f"from breadcade.engine.sample import {names}\n{use}"
    assert on_pico(compiled(source, abi, chip, HEAD + library)) == expected


@pytest.fixture(autouse=True)
def nothing_is_left_to_viper(monkeypatch):
    take = thumb.Linker.take

    def checked(self, module, tree):
        tree = take(self, module, tree)
        assert not [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and is_kernel(n)]
        return tree

    monkeypatch.setattr(thumb.Linker, "take", checked)


@pytest.mark.parametrize(("way", "seed"), [("thumb", 0), ("thumb", 1), ("viper", 0)])
def test_random_kernels(way, seed):
    writer, names = Writer(seed), [f"kernel{n}" for n in range(12)]
    library = RANDOM + "".join(map(writer.kernel, names))
    check(library, "Sample", "".join(map(CALL.format, names)), way)


@pytest.mark.parametrize("way", WAYS)
def test_attributes_calls_and_errors(way):
    check(OBJECTS, "Base, Child, Other, large, truthy, visit", USE_OBJECTS, way)
