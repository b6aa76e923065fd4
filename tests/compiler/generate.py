"""Seeded random programs in portable Python, for comparing the compiler with CPython.

They lean on what a compiler gets wrong: calls with side effects inside expressions, aliases,
ranges narrowed by tests, loops that leave early, values near the limits of C's types.
"""

import random

EDGES = (127, 128, 255, 256, 32767, 32768, 65535, 65536, 1000003, 2**31 - 1, -128, -129, -32768)
MASKS = (1, 7, 0xFF, 0x3FF, 0xFFFF, 0xFFFFF, 0x7FFFFFFF, 0xFFFFFFFF)
FACTORS = (31, 16807, 1103515245, 16777619, 2654435761, 6364136223846793005)
SPECS = ("", "", "", ":4", ":03", ":x", ":04X", ":<5", ":^7", ":+", ":b", ":,", ":#x", ":*>6")
STRIDES = ("1", "-1", "2", "-3", "(a % 3 - 1 or 2)")
ORDERS = ("<", "<=", ">", ">=", "==", "!=")

SET_UP = """\
from array import array

class A:
    shared = {0}
    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.link = None
    def step(self, n):
        self.x = (self.x + n) % {mod}
        return self.x
    @property
    def both(self):
        return self.x - self.y
    @both.setter
    def both(self, value):
        self.y = value % 100

class B(A):
    def step(self, n):
        self.y -= 1
        return super().step(n & 15) + 1

class One:
    def __init__(self):
        self.x = {1}
        self.y = {2}
        self.pair = ({3}, {4})
        self.maybe = None
        self.z = 0
        self.word = "a"

one = One()
p, q = A({5}, {6}), A({7}, {8})
crowd = [p, B({9}, {10}), q, B(1, 2)]
row = [{11}, {12}, {13}, 4, 5]
rows = [row, [1, {14}, 3], [0, 0, 0, 0]]
octets = bytearray([1, 2, 250, 4])
shorts = array("h", [-5, 300, 7])
TABLE = ({15}, 3, -9, 200, 0, 17, 1)
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
WORDS = ("a", "bb", "", "d\\u00e9f")
PRICES = {{0: 5, 1: -7, 2: 300, 3: 1}}
g = {16}
h = 2166136261
"""

DUMP = """\
    print(g, h, one.x, one.y, one.pair, one.maybe, one.word, A.shared)
    for o in crowd:
        print(o.x, o.y, o.link is p, end=" ")
    print(sum(row), sum(rows[1]), sum(rows[2]), sum(octets), sum(shorts))
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.loops = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def literal(self):
        if self.random.random() < 0.06:
            return str(self.random.choice(EDGES))
        return str(self.random.randint(-4, 12))

    def index(self, length, depth=1):
        if self.random.random() < 0.02:
            return self.number(depth)
        return self.pick(
            lambda: str(self.random.randrange(-length, length)),
            lambda: f"{self.number(depth)} % {length}",
            lambda: f"{self.number(depth)} % {2 * length} - {length}",
        )

    def thing(self):
        return self.pick("p", "q", "o", "o", lambda: f"crowd[{self.index(4, 0)}]", "(o.link or p)")

    def place(self):
        return self.pick(
            "a", "b", "c", "a", "b", "g", "one.x", "one.x", "one.y",
            lambda: f"{self.thing()}.{self.pick('x', 'x', 'y', 'both')}",
            lambda: f"{self.thing()}.{self.pick('x', 'y')}",
            lambda: f"row[{self.index(5, 0)}]",
            lambda: f"r[{self.index(3, 0)}]",
            "A.shared",
        )  # fmt: skip

    def number(self, depth=2):
        if depth <= 0:
            return self.pick(self.literal, "a", "b", "c", "g", "one.x", "o.x")

        def n():
            return self.number(depth - 1)

        def divisor():
            return self.pick("3", "-7", "8", "10", "-1", lambda: f"({n()} or 2)", "5", "256")

        return self.pick(
            self.literal, self.place, self.place, self.place,
            lambda: f"({n()} {self.pick('+', '-', '+', '-', '*', '&', '|', '^')} {n()})",
            lambda: f"({n()} {self.pick('+', '-', '*')} {n()})",
            lambda: f"({n()} {self.pick('//', '%')} {divisor()})",
            lambda: f"({n()} {self.pick('<<', '>>')} ({n()} & {self.pick('3', '7', '7', '15')}))",
            lambda: f"({n()} >> ({n()} & 63))",
            lambda: f"({self.pick('-', '~+')}{n()})",
            lambda: f"({n()} if {self.condition(depth - 1)} else {n()})",
            lambda: f"({n()} {self.pick('and', 'or')} {n()})",
            lambda: f"{self.pick('min', 'max')}({n()}, {n()})",
            lambda: f"abs({n()})",
            lambda: f"{self.pick('int', '')}({self.condition(depth - 1)})",
            lambda: f"{self.thing()}.step({n()})",
            lambda: self.call(n), lambda: self.call(n),
            lambda: f"({self.hashed(n)} % 1000)",
            lambda: self.pick(
                lambda: f"TABLE[{self.index(7, depth - 1)}]",
                lambda: f"octets[{self.index(4, depth - 1)}]",
                lambda: f"shorts[{self.index(3, depth - 1)}]",
                lambda: f"STEPS[{self.index(4, depth - 1)}][{self.index(2, 0)}]",
                lambda: f"one.pair[{self.index(2, 0)}]",
                lambda: f"({n()}, {n()}, {n()})[{self.index(3, 0)}]",
                lambda: f"PRICES[{n()} & 3]",
                lambda: f"PRICES.get({n()}, {n()})",
                lambda: f"len({self.pick('r', 'one.word', 's')})",
                lambda: f"{self.pick('sum', 'min', 'max')}(r)",
                lambda: f"sum(v % 5 for v in r if v {self.pick(*ORDERS)} {n()})",
                lambda: f"divmod({n()}, {divisor()})[{self.index(2, 0)}]",
                lambda: f"(one.maybe or {n()})",
                lambda: f"({n()} % 20) ** {self.pick('2', '3', '(a & 3)')}",
            ),
        )  # fmt: skip

    def hashed(self, n):
        factor, mask = self.random.choice(FACTORS), self.random.choice(MASKS)
        return self.pick(
            lambda: f"((h * {factor} + {n()}) & {mask})",
            lambda: f"(((h ^ {n()}) * {factor} >> {self.pick('3', '16', '32')}) & {mask})",
            lambda: (
                f"((h * {factor} - {n()}) % {self.pick('2147483647', '1000003', '2**32', '97')})"
            ),
            lambda: f"((h ^ h << {self.pick('5', '13', '40')}) & {mask})",
            lambda: f"(({n()} {self.pick('+', '-', '*')} {n()}) % {self.pick('10', '46341')})",
            "(h ^ h >> 17)",
            lambda: f"({mask} & ({n()} * {n()} - {n()}))",
        )

    def call(self, n):
        if not self.functions:
            return n()
        name = self.random.choice(self.functions)
        return self.pick(
            lambda: f"{name}({n()}, {n()}, {self.thing()})",
            lambda: f"{name}({n()}, o={self.thing()}, b={n()})",
            lambda: f"{name}({n()})",
        )

    def condition(self, depth=2):
        def n():
            return self.number(min(depth, 1))

        def inner():
            return self.condition(depth - 1)

        wholes = "r", "TABLE", "(1, a, 3)", "range(2, 9)"
        simple = (
            lambda: f"{self.place()} {self.pick(*ORDERS)} {self.literal()}",
            lambda: f"{self.place()} {self.pick(*ORDERS)} {self.literal()}",
            lambda: f"{n()} {self.pick(*ORDERS)} {n()}",
        )
        if depth <= 0:
            return f"({self.number(0)} {self.pick(*ORDERS)} {self.number(0)})"
        return "(" + self.pick(
            *simple, *simple,
            lambda: f"{n()} {self.pick(*ORDERS)} {n()} {self.pick(*ORDERS)} {n()}",
            lambda: f"{inner()} {self.pick('and', 'or')} {inner()}",
            lambda: f"{inner()} {self.pick('and', 'or')} {inner()}",
            lambda: f"not {n()}",
            lambda: f"{n()} {self.pick('in', 'not in')} {self.pick(*wholes)}",
            lambda: f"{self.thing()} {self.pick('is', 'is not', '==')} {self.thing()}",
            lambda: f"isinstance({self.thing()}, B)",
            lambda: f"one.maybe {self.pick('is None', 'is not None', '== 3')}",
            lambda: f"one.pair {self.pick('==', '!=', '<')} {self.pair()}",
            lambda: f"{self.text()} {self.pick('==', '<', 'in')} {self.text()}",
        ) + ")"  # fmt: skip

    def pair(self):
        return self.pick(
            lambda: f"STEPS[{self.index(4, 0)}]",
            lambda: f"({self.number(1)}, {self.number(1)})",
            "(1, 0)",
            "(one.pair[1], one.pair[0])",
        )

    def text(self):
        return self.pick(
            "s", "one.word", "'a'", lambda: f"WORDS[{self.index(4, 0)}]", "f'{a}b'", "str(b)",
            lambda: f"'h\\u00e9llo'[{self.index(5, 0)}]", "s[:a][-3:]", "s[1:4] + one.word[:2]",
        )  # fmt: skip

    def block(self, depth, size=3):
        lines = [self.statement(depth) for _ in range(self.random.randint(1, size))]
        return ["    " + line for statement in lines for line in statement]

    def loop(self, heading, depth, *first):
        self.loops += 1
        lines = [heading, *("    " + line for line in first), *self.block(depth - 1)]
        self.loops -= 1
        return lines + (["else:", *self.block(0, 1)] if self.random.random() < 0.2 else [])

    def statement(self, depth):
        n, name = self.number, self.pick("a", "b", "c")
        simple = (
            lambda: [f"{self.place()} = {n()}"],
            lambda: [f"{self.place()} = {n(1)}"],
            lambda: [f"{self.place()} {self.pick('+', '-', '+', '^', '&', '|')}= {n(1)}"],
            lambda: [f"{self.place()}, {self.place()} = {n(1)}, {n(1)}"],
            lambda: [f"print({n()}, {self.condition(1)})"],
            lambda: [f"{self.place()} = {self.condition(1)}"],
            lambda: [f'print(f"{{{n(1)}{self.pick(*SPECS)}}} {{s:>3}}|{{{self.place()}}}")'],
            self.bounded_counter,
            self.quarters,
            lambda: self.pick(
                lambda: [f"h = {self.hashed(lambda: n(1))}"],
                lambda: ["h *= 16777619", f"h &= {self.random.choice(MASKS)}"],
                lambda: [f"o = {self.thing()}"],
                lambda: [f"{self.thing()}.link = {self.pick(self.thing, 'None')}"],
                lambda: [f"r = rows[{self.index(3, 0)}]"],
                lambda: [f"one.pair = {self.pair()}"],
                lambda: [f"a, b = {self.pair()}"],
                lambda: [f"one.maybe = {self.pick('None', lambda: n(1))}"],
                lambda: [f"{self.pick('s', 'one.word')} = {self.text()}"],
                lambda: [
                    f"octets[{self.index(4)}] = {n(1)} & {self.pick('255', '255', '127', '511')}"
                ],
                lambda: [f"shorts[{self.index(3)}] += {n(1)}"],
                lambda: [f"{self.place()} = {self.place()} = {n(1)}"],
                lambda: [f"{name} = {name} + (c := {n(1)}) - c * {name}"],
            ),
        )
        leave = ("break", "continue", "break") if self.loops else (f"return {n(1)}",)
        if depth <= 0:
            return self.pick(*simple)
        counter = f"k{depth}"
        return self.pick(
            *simple, simple[-1], simple[-1],
            lambda: [f"if {self.condition()}:", *self.block(depth - 1)],
            lambda: [
                f"if {self.condition()}:", *self.block(depth - 1), "else:", *self.block(depth - 1)
            ],
            lambda: [f"if {self.condition()}:", "    " + self.pick(*leave)],
            lambda: [f"if {self.condition()}:", *self.block(0, 1), "    " + self.pick(*leave)],
            lambda: self.loop(f"for {name} in {self.numbers()}:", depth),
            lambda: self.loop(self.pick(
                "for o in crowd:", "for a, o in enumerate(crowd, 1):", "for a, b in zip(r, TABLE):",
                "for a, b in STEPS:", "for s in WORDS:", "for s in one.word:", "for o in (p, o):",
            ), depth),
            lambda: [f"{counter} = 0", *self.loop(
                f"while {counter} < 4 and {self.condition(1)}:", depth, f"{counter} += 1"
            )],
            lambda: [
                f"match {n(1)} % 4:", "    case 0 | 2:", *("    " + s for s in self.block(0, 2)),
                f"    case {name} if {self.condition(0)}:", *("    " + s for s in self.block(0, 1)),
            ],
        )  # fmt: skip

    def numbers(self):
        def small():
            return f"{self.number(1)} % 7 - 2"

        return self.pick(
            lambda: f"range({small()})",
            lambda: f"range({small()}, {small()}, {self.pick(*STRIDES)})",
            lambda: f"reversed(range({small()}, 4{self.pick('', ', 2')}))",
            "range(3)", "range(252, 256)", "range(2, -1, -1)", "r", "reversed(r)", "octets",
        )  # fmt: skip

    def quarters(self):
        """Numbers that are sometimes floats, but only such as 32 bits hold exactly."""
        z, other, n = self.pick("z", "one.z"), self.pick("z", "one.z"), self.number(1)
        change = self.pick(
            f"{z} = {n} % 64", f"{z} += 1", f"{z} = {other} % 16 - {n} % 9 / 4",
            f"{z} = max({other}, {n} % 9)", f"{z} = round({other})", f"{z} = {other} > 2",
        )  # fmt: skip
        return [change, f'print(f"{{{other} + 0:.2f}}", int({z}), {z} < 3)']

    def bounded_counter(self):
        place, limit = (
            self.pick("one.x", "one.y", "o.x", "p.y", "g", "a"),
            self.pick("3", "127", "255"),
        )
        return self.pick(
            [f"{place} += {self.pick('1', '100')}", f"if {place} > {limit}:", f"    {place} = 0"],
            [f"if {place} < {limit}:", f"    {place} += 1"],
            [f"if {place}:", f"    {place} -= 1"],
        )

    def program(self):
        lines = SET_UP.format(*(self.literal() for _ in range(17)), mod=self.pick(7, 200, 70000))
        for number in range(self.random.randint(1, 3)):
            body = [
                "    global g, h",
                f"    c, r, s, z = {self.literal()}, row, 'xy', 1",
                *self.block(2, 5),
            ]
            lines += f"\ndef f{number}(a, b=1, o=p):\n" + "\n".join(body)
            lines += f"\n    return {self.number(1)}\n"
            self.functions.append(f"f{number}")
        turns = (
            f"    for i in range(4):\n        print({self.functions[-1]}(i, 3 - g % 9, crowd[i]))\n"
        )
        return f"{lines}\ndef main():\n{turns}{DUMP}"


def program(seed):
    return Generator(seed).program()
