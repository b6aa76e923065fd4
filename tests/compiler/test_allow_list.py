"""What the compiler does not model is rejected by line, or stops with its line and cause."""

import pytest

from breadcade.compiler import HOST, Refused
from breadcade.compiler.c.arithmetic import Arithmetic
from breadcade.compiler.infer import numbers
from tests.compiler.harness import execute, translate

SET_UP = """\
import collections, dataclasses, enum, math, typing
from array import array
class Counter:
    count = 0
    def increment(self):
        self.count += 1
        return self.count
class Doubled(collections.namedtuple("Pair", "x y")):
    def __new__(cls, x, y): return super().__new__(cls, 2 * x, y)
class Constant:
    def __get__(self, instance, owner): return 7
    def __set__(self, instance, value): instance.__dict__["size"] = value
class Unusual:
    size = Constant()
    __contains__ = None
    def __bool__(self): return 1
    def __iter__(self): return self
    def __del__(self): pass
class Intercepted(int):
    def __getattribute__(self, name): return 1
class Wildcard:
    def __eq__(self, other): return True
    __hash__ = object.__hash__
@dataclasses.dataclass(unsafe_hash=True)
class Cell:
    n: int
class Key(enum.IntFlag):
    A = 1
def get_speed(**options):
    return options.get("speed", 1)
counter, unusual, intercepted, cell = Counter(), Unusual(), Intercepted(1), Cell(1)
unusual.size, counter.owned, handler = 1, unusual, counter.increment
items, queue, words, wildcards = [1, 2], collections.deque([1]), array("h", [1]), [Wildcard()] * 2
buffer, costs, seen = bytearray(2), {cell: 1}, {Wildcard()}
def main():
    for n in range(3):
"""
LINE = SET_UP.count("\n") + 1

REJECTED = {
    "handler is counter.increment": "`is` on bound methods",
    "Doubled(n, n)": "`Doubled(...)` makes a new object",
    "unusual.size": "`Unusual.size` cannot run",
    "n in unusual": "`__contains__` of an Unusual is disabled",
    "not unusual": "`__bool__` must return a bool",
    "sum(unusual)": "`Unusual.__iter__` must be a generator",
    "counter.owned = None": "`Unusual.__del__`",
    "Counter.__len__ = get_speed": "assigned in a special way",
    "print(intercepted)": "`__getattribute__` cannot run",
    "wildcards[n] in seen": "equal objects have different hashes",
    "cell.n = n; cell in costs": "reads `n`, which changes",
    "items in {1, 2}": "a list is not hashable",
    "words == buffer": "only an array of type 'B'",
    "1.5 in buffer": "cannot be searched for a float",
    "[n, 1] < (1, 2)": "`<` cannot compare",
    "items == range(2)": "cannot be kept or passed on",
    "sum(reversed(enumerate(items)))": "reversed() cannot take",
    "len(zip(items, items))": "has no length",
    "sum([counter.increment() for _ in items], counter.count)": "the order of side effects",
    "sum(items, 1, start=2)": "cannot take these arguments",
    "typing.cast(typ=int, val=n)": "cannot take these arguments",
    "Key(1, 2)": "cannot take these arguments",
    "'ab'.find('a', start=1)": "cannot take these arguments",
    "math.gcd(n / 2, 4)": "cannot take a float",
    "str(n).zfill('2')": "cannot take text",
    "print(n, n, sep=1)": "`sep=` must always be text",
    "'{0} {}'.format(n, n)": "cannot mix",
    "f'{n:+c}'": "does not suit a number",
    "f'{str(n):,}'": "does not suit text",
    "counter.chain = (counter.chain, n) if n else None": "nested in itself",
}

# CPython would go on.
STOPPED = {
    "row = row + 'é' * 50 if n else 'é' * 50": "text too long",
    "x = 16777210 if not n else x + 4 if n < 9 else 0.5": "int too large to mix with floats",
    "x = math.nan if n else 0.5; x in (x,)": "NaN compared in a container",
    "Key(n + 1).name": "no stored name for this Key",
    "chr(n)": "NUL in text",
}


def get_problems(directory, source):
    with pytest.raises(Refused) as refused:
        translate(directory, {"game": source}, HOST)
    return refused.value.problems


@pytest.mark.parametrize("statement", REJECTED)
def test_unmodelled_operation_is_rejected_by_line(tmp_path, statement):
    (problem,) = get_problems(tmp_path, f"{SET_UP}        {statement}\n")
    assert problem.place.line == LINE
    assert REJECTED[statement] in problem.why


def test_keyword_dict_is_rejected_where_it_is_read(tmp_path):
    (problem,) = get_problems(tmp_path, f"{SET_UP}        get_speed()\n")
    assert problem.place.source == 'return options.get("speed", 1)'
    assert problem.why.startswith("`**options` makes a new dict")


def test_sequence_pattern_rejects_a_deque(tmp_path):
    (problem,) = get_problems(tmp_path, f"{SET_UP}        match queue:\n         case [_]: pass\n")
    assert (problem.place.line, "sequence pattern" in problem.why) == (LINE + 1, True)


def test_problem_in_a_late_pass_over_a_loop_keeps_its_message(tmp_path):
    source = "def main():\n    x = 4\n    for _ in range(3):\n        x = (x >> 1) / 2\n"
    (problem,) = get_problems(tmp_path, source)
    assert (problem.place.line, problem.why) == (4, "`>>` needs ints, and this may be a float")


@pytest.mark.parametrize(("owner", "name"), [(numbers, "absolute"), (Arithmetic, "_divide")])
def test_internal_exception_is_reported_with_its_line(tmp_path, monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: {}["missing"])
    source = "def main():\n    for text in ('1', '2'):\n        print(abs(int(text)) % 3)\n"
    problem = get_problems(tmp_path, source)[0]
    assert (problem.place.line, "KeyError" in problem.why) == (3, True)


@pytest.mark.slow
def test_limit_stops_with_its_line_and_cause(tmp_path):
    loop = SET_UP.replace("range(3)", "range(10)")
    sources = {f"limit{n}": f"{loop}        {statement}\n" for n, statement in enumerate(STOPPED)}
    stops = [stop for _, stop in execute(tmp_path, sources).values()]
    assert stops == [f"{name}.py:{LINE}: {cause}" for name, cause in zip(sources, STOPPED.values())]
