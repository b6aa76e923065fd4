"""Families of small programs. Each matches CPython or is rejected by line, and enough match."""

import contextlib
import itertools
import random
import textwrap

import pytest

from breadcade.compiler import HOST, Refused
from tests.compiler.harness import execute, interpret, translate

pytestmark = pytest.mark.slow

# The start of a class `C`, and two of its instances.
BASES = [
    ("class C:", "C(), C()"),
    ("class C(typing.NamedTuple):\n    x: int\n    y: int", "C(1, 2), C(0, 5)"),
    ("class C(int):", "C(5), C(0)"),
    ("class C(float):", "C(2.5), C(0)"),
    ("class C(str):", "C('ab'), C('')"),
    ("class C(list):", "C([1, 2]), C()"),
    ("class C(enum.IntFlag):\n    A = 1\n    B = 2", "C.A, C.B"),
    ("class C(enum.StrEnum):\n    A = 'a'\n    B = 'b'", "C.A, C.B"),
]
OVERRIDES = {
    "__add__(self, other): return 77": ["a + b", "1 + a"],
    "__radd__(self, other): return 78": ["1 + a", "int(1.5 + a)", "(1,) + a", "sum(items)"],
    "__rmod__(self, other): return 79": ["'%s' % a", "7 % a"],
    "__invert__(self): return 80": ["~a"],
    "__abs__(self): return 81": ["abs(a)", "math.gcd(a, 10)"],
    "__divmod__(self, other): return 82": ["divmod(a, 2)"],
    "__eq__(self, other): return True": ["a != b", "None == a", "a in range(9, 12)"],
    "__lt__(self, other): return True": ["9 > a", "(a, 1) < (b, 1)"],
    "__bool__(self): return False": ["not a, any(items)"],
    "__len__(self): return 0": ["len(a), bool(a)"],
    "__contains__(self, item): return 1": ["9 in a"],
    "__getitem__(self, index): return 83": ["a[0]", "a[0:1]"],
    "__iter__(self): yield 84": ["84 in a", "max(a)"],
    "__str__(self): return 'S'": ["a, '%s' % (a,)", "f'{a:>4}'"],
    "__repr__(self): return 'R'": ["a", "(a,)"],
    "__format__(self, spec): return spec": ["f'{a:x}'", "hex(a)"],
    "__float__(self): return 9.0": ["int(float(a))", "int(math.sqrt(a))"],
}
VALUES = {
    "ints": "0, -42, 65, 1234567", "bools": "True, False", "floats": "-0.0, -0.25, 1234.5",
    "mixed": "0, -3, -0.5", "texts": "'', 'é-x'", "optional": "3, None",
    "tuples": "(1, 2), (2, 1)", "lists": "[1, 2], [97]", "byte_strings": "b'ab', b'a'",
    "buffers": "bytearray(b'ab'), bytearray([1, 2])", "arrays": "array('B', [1, 2]), array('B')",
}  # fmt: skip
SEQUENCES = ["texts", "tuples", "lists", "byte_strings", "buffers", "arrays"]
FORMAT_SAMPLES = {"ints": 1, "bools": 1, "floats": 0.5, "mixed": 0.5, "texts": ""}
SPEC_PARTS = (
    ["", "", "<", "^", "*>", "0>"], ["", "", "+", " "], ["", "", "", "#"], ["", "0"],
    ["", "1", "9"], ["", "", "", ","], ["", "", ".0", ".2"], ["", *"dxbcsff%%"],
)  # fmt: skip


def create_program(set_up, body):
    imports = "import enum, math, typing\nfrom array import array"
    return f"{imports}\n{set_up}\ndef main():\n{textwrap.indent(body, '    ')}\n"


def count_matching_programs(directory, programs):
    """Assert that no program gives another result than CPython; return how many compile."""
    sources = {}
    for index, source in enumerate(programs):
        try:
            translate(directory, {f"program{index}": source}, HOST)
            sources[f"program{index}"] = source
        except Refused as refused:
            assert refused.problems and "cannot translate" not in str(refused), source
    for name, (printed, stop) in execute(directory, sources).items():
        expected, raised = interpret(directory / f"{name}.py", sources[name])
        stop_line = stop and int(stop.split(":")[1])
        assert (printed, stop_line) == (expected, raised and raised[0]), (sources[name], stop)
    return len(sources)


def test_override_on_each_base_matches_cpython(tmp_path):
    programs = [
        create_program(
            f"{header}\n    def {method}\nitems = [{instances}]",
            f"for n in range(2):\n    a, b = items[n], items[1 - n]\n    print({use})",
        )
        for header, instances in BASES
        for method, uses in OVERRIDES.items()
        for use in uses
    ]
    assert count_matching_programs(tmp_path, programs) >= 190


def test_sequence_method_with_each_argument_type_matches_cpython(tmp_path):
    programs = [
        create_program(
            f"left, right = [{VALUES[receiver]}], [{VALUES[argument]}]",
            f"for a in left:\n    for b in right:\n        print({use})",
        )
        for receiver, argument in itertools.product(SEQUENCES, VALUES)
        for use in ("a == b", "b in a", "a.count(b)")
    ]
    assert count_matching_programs(tmp_path, programs) >= 150


def test_format_specification_matches_cpython(tmp_path):
    rng, programs = random.Random(1), []
    while len(programs) < 200:
        spec = "".join(map(rng.choice, SPEC_PARTS))
        name, sample = rng.choice(list(FORMAT_SAMPLES.items()))
        # Some specifications that Python rejects stay in, as the compiler must reject them too.
        is_kept = rng.random() < 0.1
        with contextlib.suppress(ValueError):
            is_kept = format(sample, spec) is not None
        if is_kept and not (name in ("ints", "bools") and spec.endswith("c")):
            body = f"for value in values:\n    print(f'[{{value:{spec}}}]')"
            programs.append(create_program(f"values = [{VALUES[name]}]", body))
    assert count_matching_programs(tmp_path, programs) >= 100


def test_arithmetic_on_an_int_or_float_matches_cpython(tmp_path):
    uses = ["-a", "a + b", "a - b", "a * b", "a * 2", "a // (b or 2)", "a % (b or -2)", "a**2"]
    uses += ["abs(a)", "min(a, b)", "max(a, 1)", "round(a, 1)", "a or b", "sum((a, b))"]
    body = "for a in left:\n    for b in right:\n        x = {}\n        print({})"
    shown = "f'{x:.2f}', isinstance(x, int), x < b"
    small, large = "[0, -3, 2, 0.0, -0.5]", "[16777217, 0, -20000001]"
    programs = [
        create_program(f"left, right = {small}, {small}", body.format(use, shown)) for use in uses
    ]
    # The float is never used, but makes `a` a variable that holds both.
    body = body.replace("        x =", "        if a == 0.5: continue\n        x =")
    set_up = f"left, right = {large} + [0.5], [0, -3, 2]"
    programs += [create_program(set_up, body.format(use, shown)) for use in uses if use != "a**2"]
    assert count_matching_programs(tmp_path, programs) == len(programs)
