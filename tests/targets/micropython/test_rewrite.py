"""What MicroPython lacks, or does differently, behaves on it as it does under CPython."""

import pytest

from breadcade.errors import UserError
from tests.targets.micropython.programs import compiled, on_cpython, on_pico

TYPING = """
from __future__ import annotations
import typing as t
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, Generic, Protocol, TypeAlias, TypeVar, cast, overload
if TYPE_CHECKING:
    import numpy
T = TypeVar("T")
Point = tuple[int, int]
Maybe = int | None
Row: TypeAlias = "list[int]"
Score = t.NewType("Score", int)
class Shape(ABC):
    sides: int
    @abstractmethod
    def area(self) -> int: ...
class Drawn(Protocol):
    def draw(self) -> None: ...
class Box(Shape, Generic[T]):
    def __init__(self, side: T, /, scale: int = 2) -> None:
        self.side: T = side * scale
    @overload
    def area(self) -> int: ...
    def area(self):
        return cast("int", self.side) ** 2
def total(values: Sequence[int]) -> int:
    "Only a docstring goes."
    return sum(values)
print(Box[int](3).area(), Score(4), total([1, 2]), isinstance(None, int | None), list[int]("ab"))
if __name__ == "__main__":
    import argparse
"""

CONSTANTS = """
WIDTH = 8
AREA = WIDTH * WIDTH - 70
LOW, HIGH = range(2)
speed = 1
def faster():
    global speed
    speed += 1
def hidden(WIDTH, tall=WIDTH):
    return WIDTH + tall
class Board:
    WIDTH = 3
    double = WIDTH * 2
    def width(self):
        return WIDTH
faster()
print(AREA ** 2, -AREA, AREA // 4, HIGH, speed, hidden(1), Board.double, Board().width())
print([WIDTH for WIDTH in range(2)], (lambda LOW: LOW)(5))
"""

MATCH = """
from dataclasses import dataclass
LIMIT = 3
@dataclass
class Hit:
    x: int
    y: int
def describe(value):
    match value:
        case None:
            return "nothing"
        case 0 | 1:
            return "few"
        case int(n) if n > LIMIT:
            return n * 2
        case (0, y):
            return f"column {y}"
        case [first, *middle, last]:
            return first, middle, last
        case {"kind": "bomb", **rest}:
            return sorted(rest)
        case Hit(0, y=height) as hit:
            return height, hit.x
        case "a" | "b" as letter:
            return letter
    return "other"
for each in (None, 1, 2, 9, (0, 4), [1, 2, 3, 4], {"kind": "bomb", "r": 2},
             Hit(0, 7), Hit(1, 1), "b", "cd"):
    print(describe(each))
"""

ENUMS = """
import enum
from enum import Enum, Flag, IntEnum, StrEnum, auto
from breadcade import Button
class State(Enum):
    TITLE = auto()
    PLAY = auto()
    def next(self):
        return State(self.value % 2 + 1)
class Step(Enum):
    UP = (0, -1)
    DOWN = (0, 1)
    def __init__(self, x, y):
        self.y = y
class Level(IntEnum):
    EASY = 1
    HARD = 3
class Wall(Flag):
    NORTH = auto()
    EAST = auto()
    SOUTH = auto()
class Suit(StrEnum):
    CLUB = auto()
state = State.TITLE.next()
print(state, state.name, state is State.PLAY, state == 2, list(State), len(State), State["PLAY"])
print(isinstance(state, State), {state: 5}[State.PLAY], Step.UP.y, Step.DOWN.value)
level = Level(3)
print(level.name, level + 1, 2 * level, level > Level.EASY, "abcd"[level], f"{level}", level == 3)
both = Wall.NORTH | Wall.SOUTH
print(Wall.SOUTH in both, bool(both & Wall.EAST), (~both).name, Suit.CLUB, Suit.CLUB == "club")
print(int(Button.A | Button.UP), Button.START.name, [button.name for button in Button][:2])
match state:
    case State.PLAY:
        print("playing")
"""

FOLDED_ENUM = """
from enum import IntEnum, auto
class Tile(IntEnum):
    FLOOR = 0
    WALL = auto()
print(b"ab"[Tile.WALL], Tile.WALL + 1, [int(each) for each in Tile], Tile(1) == Tile.WALL)
"""

RECORDS = """
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple
@dataclass(order=True)
class Body:
    count: ClassVar[int] = 0
    x: int
    y: int = 4
    trail: list[int] = field(default_factory=list)
    area: int = field(init=False, default=0, compare=False)
    def __post_init__(self):
        Body.count += 1
        self.area = self.x * self.y
@dataclass
class Ship(Body):
    name: str = "ship"
class Point(NamedTuple):
    x: int
    y: int = 9
    def far(self):
        return self.x + self.y
one, two = Body(1), Body(1)
one.trail.append(2)
print(one, two, one == two, two == Body(x=1), two < Body(2), Ship(2, name="b"), Body.count)
x, y = point = Point(1)
print(point, x, y, point[1], point.far())
print(point == (1, 9), point._replace(y=2), {point: 3}[Point(1, 9)])
"""

EXPRESSIONS = """
a, b = [1, 2], {"z": 1, "y": 2}
print([*a, 3, *a], (*a, 0), list({**b, "a": 3, "m": 0}), list({k: 0 for k in "quick"}))
print(f"{b['z']:03}|{'x':>3}|{{}}|{a!r}|{3.14159:.{2}f}|{a[0] = }", format(5, "02"))
pairs = [(i % 3, i) for i in range(12)]
print(sorted(pairs, key=lambda pair: pair[0], reverse=True), list(zip(a, a, strict=True)))
pairs.sort(key=lambda pair: pair[0])
def turn(p, q, r, s):
    p, q, r, s = q, r, s, p
    return p, q, r, s
print(pairs, turn(1, 2, 3, 4), 1_000)
try:
    raise ValueError("x") from None
except ValueError as error:
    print(error)
try:
    import numpy.nothing
except ImportError:
    print("optional")
"""

POOLS = """
from breadcade import Pool
class Thing:
    pass
class Game:
    def __init__(self, things):
        self.things = things or Pool(Thing, 3)
    def count(self):
        seen = 0
        for thing in self.things:
            seen += 1
        else:
            seen += 100
        return seen, thing is None
things = Pool(Thing, 3)
things.spawn(), things.spawn()
print(Game(things).count(), Game([None, 1, None]).count())
"""

TEXT = """
class Label:
    def text(self, text):
        print([text == str(text)], text)
        return text
label = Label()
kept = []
for n in 0, 7, -42, 123456, 2**40, -2**30, 2.5, True, "né", "a" * 40, None:
    kept.append(label.text(f"<{n}>"))
    label.text("n=" + str(n) + "!")
for n in 0, 7, -42, 255, 1234567:
    label.text(f"{n:05d}|{n:5}|{n:<5}|{n:*^6}|{n:>05}|{n:04X}|{n:x}|{n:+}|{n / 4:.1f}")
for word in "", "né", "longer":
    label.text(text=f"{word:4}|{word:>4}|{word:^5}" if word else f"{len(word)}")
print(kept[:3])
"""

RECENT = """
lazy import math
lazy from math import gcd
from typing import override
type Pair[T] = tuple[T, T]
class Box[Item]:
    def __init__(self, item: Item, other: Later | None = None):
        self.item = item
class Later(Box[int]):
    @override
    def get[Other](self, other: Pair[Other]) -> int:
        return self.item + other[0]
print(Box[int](1).item, Later(2).get((3, 4)), gcd(12, 18), math.isqrt(50))
rows, tables = [[1, 2], [], [3]], [{"z": 1, "y": 2}, {"a": 3, "z": 4}]
print([*row for row in rows], sum(*row for row in rows if row), sorted({*row for row in rows}))
print(list({**table for table in tables}.items()), [*[*r for r in rows] for _ in "ab"])
STEPS = frozendict(right=1, left=-1, down=0, up=2)
print(list(STEPS), STEPS["left"], list(frozendict(tables[0], b=0).items()))
print(list(dict(z=1, y=2, x=3, a=4)), list(frozendict.fromkeys("quick")))
IDLE, BUSY = sentinel("IDLE"), sentinel("BUSY")
print(IDLE, [BUSY], IDLE is IDLE, IDLE == BUSY, {IDLE: 1}[IDLE])
try:
    print(f"{STEPS["left"]}{"\\n".join("ab")}", rows[9])
except KeyError, IndexError:
    match rows[0][0]:
        case +1:
            print("caught")
"""

IN_AN_ENUM = """
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto
class Kind(IntEnum):
    A = 1
class Plain(Enum):
    X = 5
class Mode(StrEnum):
    PLAY = auto()
class Ways(Flag):
    UP = 1
    DOWN = 2
class Bits(IntFlag):
    LOW = 1
for value in 0, 1, 3, 5, "play", "x", None, Plain.X, Mode.PLAY, Ways.UP | Ways.DOWN:
    print(value in Kind, value in Plain, value in Mode, value in Ways, value in Bits)
"""

UNIONS = """
from enum import Enum
from typing import Optional, TypeAlias, Union
class A: pass
class B: pass
class C: pass
class Colour(Enum):
    RED = 1
Foe = A | B
Number: TypeAlias = int | float
Most = Foe | Number | None
class Rules:
    SOLID = C | Colour
for each in A(), B(), C(), Colour.RED, None, True, 2.5, "a":
    for kinds in Foe, Number, Most, Rules.SOLID, Union[A, None], Optional[C]:
        print(isinstance(each, kinds), end=" ")
    print(isinstance(each, Foe | C), isinstance(each, (str, Number)), issubclass(type(each), A | C))
"""

TESTED_ENUMS = """
from enum import IntEnum, StrEnum
class Mode(StrEnum):
    PLAY = "play"
class Tile(IntEnum):
    WALL = 1
Maybe = Mode | None
for each in Mode.PLAY, "play", Tile.WALL, 1:
    match each:
        case Tile():
            print("tile")
        case _:
            print(isinstance(each, Maybe))
"""

BASES = """
from dataclasses import dataclass, field
@dataclass
class Thing[T]:
    x: T = 1
    weight: int = field(default=9, kw_only=True)
    @property
    def size(self):
        return 3
    def step(self, n):
        return n * self.x
@dataclass
class Big(Thing[int]):
    y: int = 4
    @property
    def size(self):
        return super().size * 2
    def steps(this):
        return [super().step(n) for n in range(3)]
print(Big(7), Big().size, Big(5).steps())
match Big(1, 2), range(2):
    case Big(x, y), [first, second]:
        print(x, y, first, second)
"""

TEXT_ENUM = """
from enum import StrEnum, auto
class Mode(StrEnum):
    PLAY = auto()
    NONE = ""
class Game:
    mode = Mode("pl" + "ay")
print(Game.mode.name, Game.mode.value, Mode.PLAY.name, Game.mode is Mode.PLAY, " ".join(Mode))
for mode in Mode:
    print({"play": 5}.get(mode), "<" + mode, mode.upper(), bool(mode), mode in "plays", mode.name)
"""

MORE_ENUMS = """
from enum import Enum, Flag, IntEnum, IntFlag, auto
class Foe(IntEnum):
    BOSS = 10
    NONE = 0
    BAT = auto()
class Loud:
    def shout(self):
        return str(self) + "!"
class Plain(Loud, Enum):
    HIGH = 5
    LOW = 2
    NEXT = auto()
    twice = lambda self: 2
class Word(str, Enum):
    ONE = "one"
class Step(Enum):
    UP = 0, -1
class Bits(IntFlag):
    A = 1
    B = 2
class Ways(Flag):
    UP = 1
    DOWN = 2
both = Bits.A | Bits.B
print(int(Foe.BAT), Plain(6).shout(), len(Plain), f"{Word.ONE}", Word.ONE == "one", Step(0, -1))
print(Bits.A in both, Bits.A in both & ~Bits.A, list(Ways.UP | Ways.DOWN), len(Ways.UP))
"""

INVERTED_FLAGS = MORE_ENUMS + "print(int(~Bits.A), bool(~both))"

SAMPLES = {name: source for name, source in globals().items() if name.isupper()}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_it_prints_the_same_on_micropython(name):
    expected = on_cpython(SAMPLES[name])
    assert expected
    assert on_pico(compiled(SAMPLES[name])) == expected


@pytest.mark.slow
def test_a_traceback_has_the_lines_of_the_source():
    source = MATCH + "\n" * 3000 + "def fail(a, b, c, d, *, e=1):\n    '''Two\n    lines.'''\n"
    source += "    match a:\n        case 1:\n            return [][a]\n\nfail(1, 2, 3, 4)\n"
    last = source.count("\n")
    assert (
        f'  File "sample.py", line {last}, in <module>\n'
        f'  File "sample.py", line {last - 2}, in fail\nIndexError'
    ) in on_pico(compiled(source))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\nimport numpy", "sample.py:2: MicroPython has no module 'numpy'"),
        ("def f():\n\n    from itertools import cycle", "sample.py:3: .* no module 'itertools'"),
        ("from random import gauss", "sample.py:1: MicroPython's random has no gauss"),
        ("import math\n\nx = math.comb(4, 3)", "sample.py:3: MicroPython's math has no comb"),
        ("from dataclasses import replace", "sample.py:1: dataclasses.replace cannot be used"),
        ("from breadcade.sim.clock import Clock\nClock()", "sample.py:1: .* runs only on the PC"),
        ("\nx = t'{1}'", "sample.py:2: MicroPython has no t-strings"),
        ("lazy import math.integer", "sample.py:1: MicroPython has no module 'math.integer'"),
        ("class A(metaclass=type):\n    pass", "sample.py:1: MicroPython has no metaclasses"),
        (
            "\n\ntry:\n    pass\nexcept* OSError:\n    pass",
            r"sample.py:\d: MicroPython cannot comp",
        ),
    ],
)
def test_what_the_board_cannot_do_is_refused_by_line(source, message):
    with pytest.raises(UserError, match=message):
        compiled(source)
