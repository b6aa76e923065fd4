"""Hand-written programs, from probes/, print what CPython prints and stop where it raises."""

import re
from pathlib import Path

import pytest

from tests.compiler.harness import execute, interpret

pytestmark = pytest.mark.slow

PROBES = {
    name: source
    for path in sorted(Path(__file__).with_name("probes").glob("*.txt"))
    for name, source in re.findall(
        r"^=== (\w+)\n(.*?)(?=^=== |\Z)", path.read_text("utf-8"), re.M | re.S
    )
}

# CPython would go on with a larger integer.
OVERFLOWS = {
    "sum": "x += 1000000000",
    "difference": "x -= 1000000000",
    "product": "x *= -1000",
    "shift": "x <<= 7",
    "power": "x = x**3 + 1",
    "float": "x = int(x * 1000.0)",
    "negation": "x = -(-2147483647 - 1 + x // 9)",
    "quotient": "x = (-2147483647 - 1 + x // 9) // (x - 4)",
}


def overflowing(statement):
    return (
        f"def main():\n    x = 3\n    for _ in range(9):\n        {statement}\n        print(x)\n"
    )


def check(folder, machine):
    sources = PROBES | {f"overflow_{name}": overflowing(line) for name, line in OVERFLOWS.items()}
    results = {}
    names = list(sources)
    size = 20 if machine == "avr" else len(names)
    for at in range(0, len(names), size):
        results |= execute(folder, {name: sources[name] for name in names[at : at + size]}, machine)
    return sources, results


@pytest.mark.parametrize("machine", ["host", "avr", "wasm"])
def test_probes_behave_as_under_cpython(tmp_path, machine):
    sources, results = check(tmp_path, machine)
    for name, (printed, stop) in results.items():
        expected, raised = interpret(tmp_path / f"{name}.py", sources[name])
        if name not in PROBES:
            assert expected.startswith(printed), name
            assert stop == f"{name}.py:4: integer overflow"
            continue
        cause = re.search(r"# stops: (.*)", sources[name])
        assert bool(cause) == bool(raised), (name, raised)
        assert (name, stop) == (name, cause and f"{name}.py:{raised[0]}: {cause[1]}")
        assert printed == expected, name
