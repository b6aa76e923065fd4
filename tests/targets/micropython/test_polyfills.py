"""Programs that MicroPython would run without an error, but with another result than CPython."""

import pytest

from breadcade import Button, boards, loader
from breadcade.sim.replay import PadState
from breadcade.sim.session import GameSession
from tests.emulators.measure import measure, play, started
from tests.targets.micropython.programs import compiled, on_cpython, on_pico

DICTS_AND_RANGES = """
from dataclasses import dataclass, field
from typing import TypedDict
recipe, bag = {"key": 1, "gem": 2}, dict(gem=2, key=1)
print(bag == recipe, [bag] == [recipe], [0, bag].index(recipe), {1: bag} != {1: recipe}, [bag])
print(bag.keys() == recipe.keys(), frozenset(bag) == bag.keys(), bag.items() == recipe.items())
print({"key"} < bag.keys(), bag.keys() - {"key"}, {"key"} & bag.keys(), bool({}.values()))
print(bag.items(), len(bag.values()), type(bag) is dict, bag | {"axe": 0}, dict.fromkeys("zya"))
print(range(3) == range(3), range(0) in [range(4, 2)], {range(9)[2:4]: 1}[range(2, 4)], range(5))
@dataclass
class Chest:
    size: int = 1
    loot: dict[str, int] = field(default_factory=dict)
class BigChest(Chest):
    size = 9
chest = BigChest()
chest.loot.update(z=1, y=2, a=3)
class Stats(TypedDict):
    power: int
print(chest, Stats(power=1), type(range(1)) is range)
"""

MAPPING_CLASSES = """
from collections import OrderedDict
steps = alias = frozendict(right=1, left=-1)
alias |= {"up": 0}
table = {"a": 0}
table.update(steps)
print(steps, alias, table, {"b": 0} | steps, isinstance(steps, dict), len({steps, steps.copy()}))
order = OrderedDict(z=1, y=2)
order.move_to_end("z")
print(order, {"z": 1, "y": 2} == order, order == OrderedDict(z=1, y=2), isinstance(order, dict))
class Tally(dict):
    def __missing__(self, key):
        return 0
tally = Tally()
for letter in "zyxaz":
    tally[letter] += 1
print(tally, tally == {"a": 1, "x": 1, "y": 1, "z": 2})
"""

KEYWORD_ORDER = """
def collect(x=0, **options):
    return options
def forward(**options):
    return collect(**options)
def generate(**options):
    yield from options
print(collect(z=1, y=2, x=3, w=4, b=collect(m=1, a=2)), forward(z=1, **{"y": 2, "b": 3}, a=4))
generators = generate(z=1, a=2, m=3), generate(m=1, a=2, z=3)
print([list(one) for one in generators], (lambda **options: options)(z=1, y=2, x=3, a=4))
"""

OPERATORS = """
from collections import deque
def combine(left, right):
    cells = [left]
    cells[0] ^= right
    return left & right, left | right, cells
print(combine(True, True), combine(True, False), combine(6, True))
calls = []
def trace(value):
    calls.append(value)
    return value
rows = [[1], bytearray(b"a"), deque([2]), "s", 3]
aliases = rows[:]
for index in range(5):
    trace(rows)[trace(index)] *= 2
print(rows, aliases, len(calls))
class Vector:
    size = 8
    def __itruediv__(self, divisor):
        self.size /= divisor
        return self
    def __add__(self, other):
        return "base"
class Unit(Vector):
    def __radd__(self, other):
        return "not " + Vector.__add__(other, self)
vector = alias = Vector()
vector /= 4
last = 0
print(alias.size, vector + Unit(), Unit() + Unit(), [last := n for n in (1, 2)], last)
"""

UNICODE_TEXT = r"""
from typing import NamedTuple
for text in "é", "ÉCOLE 1", "straße ΟΔΟΣ", "你好", "٣", "\u3000a\xa0b ", "":
    print(text.isalpha(), text.isalnum(), text.isdigit(), text.isupper(), text.islower())
    print(text.upper(), text.lower(), text.title(), text.swapcase(), text.casefold())
    print([text.strip(), text.split(), text.rsplit(None, 1), text.replace("", "-", count=2)])
class Tag(NamedTuple):
    name: str
print("ëé".rstrip("é"), "a\u2028b\n".splitlines(), sorted("Éàé", key=str.lower), Tag("é"))
print(f"{'é'!r:>5} {'é'!a} {['é']}", "%3s %r" % ("é", "é'"), {"é": ("ü",)}, "é".encode("latin-1"))
"""

COMPUTED_TEXT = """
import json
print([(chr(code).isalpha(), chr(code).upper()) for code in (65, 0xDF, 0xF7, 0x101, 0x4E00)])
data = json.loads('{"z": 1, "y": [1.5, {"b": null, "a": "é"}], "x": [[1, 2], {}]}')
print(data, json.dumps(data), json.dumps({2: (), 1: [True]}, indent=1, sort_keys=True))
"""

FORMATS = """
class Label:
    def text(self, text):
        return str(text)
label, stored = Label(), "%.1f|%+.3d"
print(f"{2.5:.0f} {0.125:.2f} {0.125:.0%} {1250:.1e} {2.5:.1g} {1234:08,} {-0.25:z.0f} {255:#06x}")
print("%.0f" % 0.5, stored % (0.25, 7), "{0[1]:.0f} {name!r:>4}".format([0, 4.5], name="a"))
print([label.text(f"{value:5}|{value:06}") for value in (2.0, -0.5, True, 7, "a")])
"""

ENUM_MEMBERS = """
from enum import Flag, IntEnum, IntFlag, StrEnum, auto
from breadcade import Button
class Tile(IntEnum):
    WALL = 1
class Item(IntEnum):
    KEY = 1
class Mode(StrEnum):
    PLAY = auto()
class Bits(IntFlag):
    LOW = 1
class Ways(Flag):
    UP = 1
    def list_all(self):
        return list(type(self)), isinstance(self, self.__class__)
print(Ways.UP.list_all(), type(Ways.UP) is Ways, Ways, Tile.__members__ == {"WALL": 1})
class Bag:
    def __init__(self):
        self.slots = []
    def add(self, item):
        self.slots.append(item)
bag = Bag()
bag.add(Tile.WALL)
print(bag.slots, {Mode.PLAY: Button.A}, [Bits(0), Bits(5)], Ways(0), bytes([1])[0] is Item.KEY)
table = {"x": 0}
table.clear()
table["play"] = 1
print(table[Mode.PLAY], ",".join(Mode), "<" + Mode.PLAY.title(), Mode.PLAY in "plays")
print(bin(Tile.WALL), Tile.WALL.bit_length(), +Tile.WALL, [4 | Bits.LOW], hasattr(bag, Mode.PLAY))
print(isinstance(Mode.PLAY, str), sorted([2, Tile.WALL, 0]), f"{Tile.WALL:3} {Tile.WALL:.1f}")
"""

NAMED_TUPLES = """
from collections import deque
from typing import NamedTuple
class Point(NamedTuple):
    x: int
    y: int
point, sequences = Point(1, 2), (list, tuple)
print(isinstance(point, tuple), isinstance(point, sequences), "%d,%d" % point, point._asdict())
print((0,) + point, point * 2, point[::-1], point.index(2), (0, 0) < point, Point._make("ab"))
for subject in point, True, deque([1]):
    match subject:
        case tuple() | int():
            print("class")
        case [first]:
            print(first)
"""

CAUGHT_ERRORS = """
from array import array
from dataclasses import dataclass
@dataclass(frozen=True)
class Rule:
    limit: int = 1
cells, heights, rule = bytearray(1), array("b", [0]), Rule()
def decrement():
    cells[0] -= 1
def change_rule():
    rule.limit = 2
for step in range(6):
    try:
        match step:
            case 0: decrement()
            case 1: heights.append(128)
            case 2: bytearray([256])
            case 3: list(zip("a", "ab", strict=True))
            case 4: change_rule()
            case 5: {}["key"]
    except KeyError as error:
        print(error, [error])
    except ValueError, OverflowError, AttributeError:
        print("caught", step)
print(cells, heights, rule)
"""

MIXED_ORDERING = """
from collections import deque
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple
class Layer(IntEnum):
    BACK = 0
    FRONT = 2
class Mode(StrEnum):
    EASY = "easy"
class Cell(NamedTuple):
    x: int
    y: int
@dataclass(order=True)
class Job:
    layer: int
queue = [(1, "a"), (Layer.BACK, "b"), (Layer.FRONT, "c"), (1, "b")]
print(sorted(queue), sorted(queue, reverse=True), max(queue), min(*queue), queue[0] <= queue[2])
print(max([1, Layer.FRONT], key=lambda layer: layer), min([], default=Layer.BACK))
print(Job(1) < Job(Layer.FRONT), sorted([("f",), (Mode.EASY,)]), Mode.EASY[::-1])
corner, cell = (1, 2), Cell(1, 3)
print(corner < cell, corner >= cell, [corner] > [cell], max(corner, cell), sorted([cell, corner]))
print(bytes(Layer.FRONT), Layer.FRONT.to_bytes(1, "little"))
print({1} <= {1: 2}.keys(), deque([1, 2, 3], Layer.FRONT))
row = [7, 8, 9]
row.insert(Layer.FRONT, 0)
print(row, sorted([1, Layer.FRONT, Layer.BACK]))
class Rank(IntEnum):
    ACE = 1
    KING = 13
    def __lt__(self, other):
        return self.value > other.value
print(Rank.ACE < Rank.KING, min(Rank.KING, Rank.ACE).name, sorted([Rank.KING, Rank.ACE]))
"""

SEQUENCE_ARGUMENTS = """
from array import array
from collections import deque
row, trail = [1, 2, 3], deque([1, 2])
row.insert(row[0] > 0, 9)
trail.insert(False, 5)
row[:1] = "é#"
row[-1:] = trail
print(row, row.pop(), list(reversed(trail)), array("h", [7]) * 3, bytearray(b"ab") * 2)
"""

BUILTIN_SUBCLASSES = """
import math
from enum import Enum
class Weapon(Enum):
    def __new__(cls, value, damage):
        member = object.__new__(cls)
        member._value_, member.damage = value, damage
        return member
    AXE = 1, 7
print(Weapon.AXE.value, Weapon(1).damage)
class Angle(float):
    def __add__(self, other):
        return Angle((float(self) + other) % 360)
    __radd__ = __add__
    def __truediv__(self, other):
        return "divided"
class Score(int):
    def __or__(self, other):
        return "joined"
class Vec(tuple):
    def __add__(self, other):
        return Vec((self[0] + other[0], self[1] + other[1]))
class Stack(list):
    pass
angle, score, position, stack = Angle(350), Score(4), Vec((1, 2)), Stack([1])
angle += 26
position += (1, 1)
stack += [2]
print(f"{angle:.1f}", 350.0 + angle, math.sqrt(angle), position, stack, type(stack) is Stack)
print(1 - score, score + score, score < Score(5), float(score))
angle /= 2
score |= 1
print(angle, score)
"""

SAMPLES = {name: source for name, source in globals().items() if name.isupper()}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_polyfills_print_the_same_as_cpython(name):
    expected = on_cpython(SAMPLES[name])
    assert expected
    assert on_pico(compiled(SAMPLES[name])) == expected


def test_polyfills_are_absent_from_a_program_that_needs_none():
    source = """
from enum import IntEnum
class State(IntEnum):
    IDLE = 0
    RUN = 1
class Player:
    def __init__(self):
        self.state, self.score, self.speed, self.name = State.IDLE, 0, 1.0, "a"
    def update(self, states):
        for index in range(len(states)):
            if states[index] is State.RUN or self.state is State.IDLE:
                self.score += index & 1
                self.speed *= 0.9
        print(f"{self.score:03d}", "%d" % self.score, self.name.upper())
Player().update([State.RUN] * 2)
"""
    files = compiled(source)
    assert not [path for path in files if "polyfills" in path]
    assert b"plain" not in files["breadcade/my_sample.mpy"]


@pytest.mark.slow
def test_engine_accepts_enum_members_that_stay_objects(tmp_path, capsys):
    game = tmp_path / "members.py"
    game.write_text("""
from enum import IntEnum
from breadcade import Align, Button, Game, Sound, Sprite
class Colour(IntEnum):
    RED = 8
    BLUE = 12
HERO = Sprite.from_art("88").swapped({Colour.RED: Colour.BLUE})
BEEP = Sound(((440, Colour.BLUE),))
class Members(Game):
    x = 40
    def start(self):
        print([Button.A, Align.RIGHT, Colour.RED], {"b": 1, "a": 2} == {"a": 2, "b": 1})
    def update(self, pad):
        self.x += pad.held(Button.A) + pad.pressed(Button.A | Button.B)
    def draw(self, screen):
        screen.sprite(HERO, self.x, 20)
        screen.text(f"{self.x / 4:.1f} {Colour.RED:3}", 200, 0, Colour.RED, align=Align.RIGHT)
""")
    session = GameSession(loader.load(game), boards.load("pico-st7789"), seed=1).start()
    inputs = [0, 0, *[Button.A] * 3, 0, 0]
    for buttons in inputs:
        session.step(PadState(buttons))
    assert session.runner.console.game.x == 44
    with started(game) as pico:
        play(pico, [*inputs[1:], 0])
        assert (pico.glass() == session.glass()).all()
    assert pico.text.splitlines()[0] == capsys.readouterr().out.splitlines()[0]


@pytest.mark.slow
def test_polyfills_allocate_nothing_for_integers(tmp_path):
    game = tmp_path / "integers.py"
    game.write_text("""
from breadcade import Game
ROWS, PATTERN = range(4), "%.1f"
class Integers(Game):
    count, sign, mask, name = 3, 1, 5, "a"
    def update(self, pad):
        for row in ROWS:
            self.sign *= -1
            self.count += (self.mask & self.count) % self.mask + row
    def draw(self, screen):
        screen.text(f"{self.count:5} {self.name:>3}", 0, 0)
""")
    assert measure(game, frames=5, warm_up=3).allocations == 0
