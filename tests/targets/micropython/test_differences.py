"""Everyday code, of the kinds that MicroPython would otherwise run in its own way."""

import pytest

from breadcade import boards
from breadcade.errors import UserError
from tests.emulators.measure import built
from tests.emulators.rig import Reference
from tests.emulators.rp2040 import Pico
from tests.targets.micropython.programs import compiled, on_cpython, on_pico

CLASSES = """
from dataclasses import dataclass, field
class Base:
    def __init__(self, rank):
        self.__rank = rank
    def __lt__(self, other):
        return self.__rank < other.__rank
    @property
    def size(self):
        return 1
class Piece(Base):
    def __init__(self, rank, name):
        super().__init__(rank)
        self.__rank = name
    @property
    def size(self):
        return super().size + self.__rank
pieces = [Piece(n % 2, n) for n in range(8)]
print(pieces[1] > pieces[0], max(pieces).size, pieces[3]._Base__rank)
print([each.size for each in sorted(pieces)], [each.size for each in sorted(pieces, reverse=True)])
class Box:
    class __Lid:
        pass
    def size(self):
        return 5 if self.__Lid else 0
class Crate(Box):
    def size(self):
        return super().size() + 1
print(Crate().size())
@dataclass
class Enemy:
    type: str
    trail: list = field(default_factory=list, repr=False)
    lives: int = 3
class Flyer(Enemy):
    wings: int = 2
@dataclass
class Boss(Flyer):
    rage: int = 0
print(Enemy("bat"), Boss("ogre", [], 9, 1))
"""

BORROWED_NAMES = """
from breadcade import Pool
shots = Pool(list, 2)
shots.spawn()
def fire(type, list, tuple, len):
    for shot in shots:
        match list:
            case [first, *_]:
                return type, [*list], (*tuple, first), len
print(fire("laser", [1], [2], 3))
"""

ENUM_MEMBERS = """
from enum import Enum, IntEnum
class Way(IntEnum):
    NORTH, EAST, SOUTH = range(3)
    def turned(self):
        return Way((self + 1) % 3)
class Tile(IntEnum):
    FLOOR = 0
    WALL = 1
class Suit(Enum):
    CLUB: int = 1
    HEART = 2
    @classmethod
    def last(cls):
        return list(reversed(cls))[0]
way = Way.EAST.turned()
print(1 < way, max(1, way).name, abs(way), way / 2, way**2, ~way, f"{way:02d}")
print(isinstance(way, int), {way: way}.get(way).name, dict().get(way))
table = {way: 4}
print(table.get(way), [n for n in range(way)], float(way), Way.EAST in Way)
print(list(Way.__members__))
print([tile is Tile.WALL for tile in Tile], Tile(1) is Tile.WALL, 0 < Tile["WALL"])
print(Suit.last(), f"{Suit.CLUB:>10}")
"""

LIBRARY = """
import random
from array import array
from collections import deque, namedtuple
from math import *
from breadcade import Button
print(hypot(3, 4), dist((0, 0), (6, 8)), gcd(12, -18), [isqrt(n) for n in (0, 1, 15, 16, 99)])
deck = list(range(9))
random.shuffle(deck)
print(sorted(deck), sorted(random.sample(range(5), 5)), random.choices("abc", [0, 2, 0], k=3))
body = deque([1, 2], maxlen=3)
body.appendleft(0)
body.append(3)
body.rotate()
print(body.pop(), body.popleft(), body, 1 in body, body[0], len(deque()))
Point = namedtuple("Point", "x, y", defaults=[7])
print(Point(1)._replace(x=2), Point(y=1, x=0) < (1, 1), Point(1, 2) + (3,))
word = "two words"
print(word.title(), word.capitalize(), word.center(12, "*"), word.ljust(10) + word.rjust(10))
print("-5".zfill(4), word.removeprefix("two"), word.removesuffix("s"), word.isalnum(), word[::-1])
cells, wide = bytearray(b"abca"), array("h", [-1, 300])
cells.reverse()
print(cells[::2], cells.count(97), cells.index(98), 99 in cells, b"cb" in cells, 5 not in wide)
print(wide.index(300), (255).bit_length(), (1, 2, 3)[::-2], list(reversed({"z": 1, "a": 2})))
print(list(dict.fromkeys("zyxw")), sum([1], start=2), isinstance(True, int))
print(f"{'né':4}|{'你好':*^5}|{'你好':.1}|{1234567:_}|{-1234.5:,.1f}|{1234.5:9,.1f}")
deck[:] = (card for card in deck if card < 2)
print(sorted(deck), len({1: 2}.keys()), format(7), f"{5:_>3}|{1.5:,>5.1f}")
print([(button.name, button.value) for button in (Button.UP, Button.START)])
hit = False
hit |= len(word) > 2
print(hit, hit ^ True, (not hit) & hit, 6 & True)
try:
    open("nothing")
except FileNotFoundError:
    print("no file")
"""

SAMPLES = {name: source for name, source in globals().items() if name.isupper()}

GAME = {
    "main.py": """\
from enum import IntEnum
from breadcade import Game, Grid, Sprite
from rules import level, go_on

class Colour(IntEnum):
    NAVY = 1
    RED = 8

class Paint(Game):
    background = Colour.NAVY

    def __init__(self, console):
        self.grid = Grid(2, 2, Sprite.from_art("7"))

    def start(self):
        go_on()
        self.grid.set(Colour.NAVY, 0, Colour.NAVY)
        self.console.save("won", True)
        print(level, self.console.load("won"), Colour.RED.name, self.grid.flags_in(0, 0, 1.5))
        print([][0])
""",
    "rules.py": "from progress import *\ngo_on()\n",
    "progress.py": "level = 1\ndef go_on():\n    global level\n    level += 1\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_it_prints_the_same_on_micropython(name):
    expected = on_cpython(SAMPLES[name])
    assert expected
    assert on_pico(compiled(SAMPLES[name])) == expected


@pytest.mark.slow
def test_a_game_in_three_files_prints_and_fails_as_under_cpython(tmp_path, capsys):
    for name, source in GAME.items():
        (tmp_path / name).write_text(source)
    board = boards.load("pico-st7789")
    with pytest.raises(IndexError):
        Reference(tmp_path / "main.py", board, 1).start()
    assert capsys.readouterr().out == "1 1 RED 0\n"
    with Pico.with_micropython(built(tmp_path / "main.py", board), board) as pico:
        assert pico.run(30, until="Traceback")
        assert "1 1 RED 0\nmain.py:20: IndexError" in pico.text


BASES = "class A:\n    def go(self): super().go()\nclass B(A): pass\nclass C(A): pass\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (BASES + "class D(B, C): pass", "5: two bases of D both extend A"),
        (BASES + "class E: pass\nclass D(B, E): pass", r"6: super\(\) in A must reach"),
        ("class A:\n    def __init_subclass__(cls): pass", "2: .* never calls __init_subclass__"),
        ("class A: pass\nA.__subclasses__()", "2: MicroPython has no __subclasses__"),
        ("class A:\n    def _missing_(cls, value): pass", "2: .* never calls _missing_"),
        ("from typing import Sequence\nisinstance(1, Sequence)", "2: .* cannot test for Sequence"),
        ("class A:\n    def __del__(self): pass", "2: .* never calls __del__"),
        ("class A(float):\n    def __new__(cls): pass", "2: MicroPython has no __new__"),
        ("\nprint(vars())", "2: MicroPython has no vars"),
        ("row = [1, 2]\ndel row[::2]", "2: MicroPython cannot change a slice that has a step"),
        ("\n'a'.encode('utf-16')", "2: MicroPython has no encoding utf-16"),
        ("class A: pass\nprint(list(A().__dict__))", "2: MicroPython's __dict__ is a copy"),
        ("def f(x):\n    return locals()", r"2: MicroPython's locals\(\) omits"),
        ("import re\nre.match('a{2}', 'aa')", r"2: MicroPython's re has no \{2\}"),
        ("from random import *\n\ngauss(0, 1)", "3: MicroPython's random has no gauss"),
    ],
)
def test_what_would_go_wrong_on_the_board_is_refused_by_line(source, message):
    with pytest.raises(UserError, match=f"sample.py:{message}"):
        compiled(source)
