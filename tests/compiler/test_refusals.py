"""What is refused at build time, and in which words."""

import pytest

from breadcade.compiler import HOST, Refused
from tests.compiler.harness import translate

SET_UP = """\
import random, time, json, array, re
from breadcade import Pool, Sound
class Shot:
    def __init__(self):
        self.x = 0
    def move(self, dx):
        self.x += dx
def fall(n):
    return n and fall(n - 1)
shot, shots, names, pair, table = Shot(), [Shot()], ["a", "b"], (1, 2), {"a": 1}
pool, halves, fixed = Pool(Shot, 2), array.array("e", [1]), frozendict(a=1)
def main():
    for n in range(3):
"""
LINE = SET_UP.count("\n") + 1

ONE_TYPE = "keep to one type in each variable, attribute and list (None is allowed too)"
POOL = "make every object in __init__, in a breadcade.Pool, and use its spawn() and free()"
REFILL = "make the list once in __init__, and assign its items in a loop"

CASES = {
    "shots.append(shot)": ("`append` changes the length of a list, and a chip has no heap", POOL),
    "shots[0] = Shot()": (
        "`Shot(...)` makes a new object, and a chip has no heap",
        "make it once in __init__ and reset the old one's attributes here;"
        " for things that come and go, use a breadcade.Pool",
    ),
    "shot.trail = [n, n]": (
        "this makes a new list, and a chip has no heap to keep it in",
        "make the list in __init__ and assign its items here, or use a tuple",
    ),
    "beep = Sound.sweep(100, 200, 30)": (
        "`Sound.sweep` makes new objects, and a chip has no heap",
        "call it once, at module level or in __init__, and keep the result",
    ),
    "more = Pool(Shot, 4)": (
        "`Pool(...)` makes new objects, and a chip has no heap",
        "make it once in __init__, and call its clear() here",
    ),
    "row = [0] * 4": ("this makes a new list, and a chip has no heap", REFILL),
    "live = [s for s in shots]": (
        "this makes a new list, and a chip has no heap",
        f"{REFILL}; for things that come and go, use a breadcade.Pool",
    ),
    "rest = shots[1:]": (
        "a slice makes a new list, and a chip has no heap",
        "loop over range(start, stop)",
    ),
    "table['b'] = n": (
        "a dict is only a constant look-up table on a chip, and cannot change",
        "keep what changes in attributes, or in a list made in __init__",
    ),
    "pair[0] = n": (
        "a tuple cannot be changed",
        "use a list or bytearray that is made in __init__",
    ),
    "n = random.choice(pair)": (
        "the `random` module is not available on a chip",
        "use self.console.random(n), self.console.randint(low, high) or self.console.choice(items)",
    ),
    "n = time.time()": (
        "the `time` module is not available on a chip",
        "count updates: `fps` make a second",
    ),
    "n = json.dumps(n)": (
        "`json.dumps()` is not available on a chip",
        "do this in __init__ or at module level, which run on the PC",
    ),
    "shot.x = 'left'": ("`Shot.x` is sometimes an int and sometimes text", ONE_TYPE),
    "print(1 if n else 'none')": ("this is sometimes an int and sometimes text", ONE_TYPE),
    "print(n / 2)": (
        "showing a float needs a stated precision, since a chip's floats have 32 bits",
        'write it as f"{x:.2f}", or convert it with int() or round()',
    ),
    "print(names[n / 2])": (
        "an index must be an int, and this may be a float",
        "convert it with int(), or divide with // rather than /",
    ),
    "print('score ' + n)": (
        "`+` cannot be used on text and an int",
        "use an f-string to put numbers in text",
    ),
    "shot.mvoe(1)": ("a Shot has no attribute `mvoe`", "did you mean `move`?"),
    "print(nmaes)": ("`nmaes` is not defined", "did you mean `names`?"),
    "shot.move()": ("`move` needs a value for `dx`", "call it as move(dx)"),
    "key = lambda s: s.x": (
        "this makes a new function, and a chip has no heap",
        "define it as a method or at module level",
    ),
    "halves[0] = n": (
        "`game.halves` is an array of type 'e'",
        "use whole numbers, or type 'f'",
    ),
    "fixed['a'] = n": (
        "a frozendict is only a constant look-up table on a chip, and cannot change",
        "keep what changes in attributes, or in a list made in __init__",
    ),
    "note = t'{n}'": ("a t-string makes new objects, and a chip has no heap", "use an f-string"),
    "print(n in re.RegexFlag)": (
        "`in` a class of flags is not available on a chip",
        "test the bits with &",
    ),
    "steps = range(n)": (
        "a generator, range, zip or enumerate cannot be kept or passed on, as a chip has no heap",
        "write it directly in a `for`, or in sum(), min(), max(), any() or all()",
    ),
    "print(n is shot.x)": (
        "`is` on numbers, text or tuples depends on how Python stores them",
        "use ==",
    ),
}  # fmt: skip


def refusal(folder, *lines):
    source = SET_UP + "".join(f"        {line}\n" for line in lines)
    with pytest.raises(Refused) as refused:
        translate(folder, {"game": source}, HOST)
    return refused.value


@pytest.mark.parametrize("line", CASES)
def test_a_refusal_gives_the_line_the_reason_and_what_to_write_instead(tmp_path, line):
    why, instead = CASES[line]
    assert (
        str(refusal(tmp_path, line)) == f"game.py:{LINE}: {why}\n    {line}\n  Instead: {instead}"
    )


def test_every_problem_is_reported_in_one_go(tmp_path):
    # Each has a variable to itself, so that none merely follows from another.
    lines = [line.replace("n = ", "m = ") for line in CASES if "'left'" not in line]
    found = [problem.place.line for problem in refusal(tmp_path, *lines).problems]
    assert found == list(range(LINE, LINE + len(lines)))


def test_problems_are_found_inside_refused_statements_and_loops_over_growing_lists(tmp_path):
    lines = (
        "try:",
        "    names.pop()",
        "except IndexError:",
        "    pass",
        "for s in list(shots):",
        "    s = {}",
    )
    found = [problem.place.line - LINE for problem in refusal(tmp_path, *lines).problems]
    assert found == [0, 1, 4, 5]


def test_recursion_is_refused_where_it_happens(tmp_path):
    (problem,) = refusal(tmp_path, "fall(n)").problems
    assert str(problem.place) == "game.py:9"
    assert problem.why == "`fall` ends up calling itself, and a chip has no room for recursion"


def test_a_problem_inside_the_engine_is_told_against_the_line_that_called_it(tmp_path):
    source = """\
from breadcade.engine.chance import Random
chance = Random()
def main():
    chance.seed(0.5)
"""
    with pytest.raises(Refused) as refused:
        translate(tmp_path, {"game": source}, HOST)
    (problem,) = refused.value.problems
    assert str(problem.place) == "game.py:4"
    assert problem.why == "in `Random.seed`, `&` needs ints, and this may be a float"


@pytest.mark.parametrize(
    ("method", "line", "why"),
    [
        ("@classmethod\n    def _missing_(cls, _): pass", "Mode('b')", "`_missing_` cannot run"),
        (
            "def __getattribute__(self, n): return str.__getattribute__(self, n)",
            "Mode.A.name",
            "`__getattribute__` cannot run",
        ),
    ],
)
def test_an_enum_with_rules_of_its_own_is_refused(tmp_path, method, line, why):
    source = f"import enum\nclass Mode(enum.StrEnum):\n    A = 'a'\n    {method}\n"
    with pytest.raises(Refused, match=why):
        translate(tmp_path, {"game": f"{source}def main():\n    print({line})"}, HOST)
