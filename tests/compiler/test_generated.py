"""Generated programs against CPython. BREADCADE_PROGRAMS=10000 runs that many on each machine."""

import os

import pytest

from tests.compiler.generate import program
from tests.compiler.harness import disagreement, execute

pytestmark = pytest.mark.slow

MANY = int(os.environ.get("BREADCADE_PROGRAMS", 0))
MACHINES = {"host": (0, 160, 20), "avr": (100_000, 48, 8)}  # first seed, programs, batch
BATCHES = [
    pytest.param(machine, range(start, start + batch), id=f"{machine}-{start}")
    for machine, (first, count, batch) in MACHINES.items()
    for start in range(first, first + (MANY or count), batch)
]


@pytest.mark.parametrize(("machine", "seeds"), BATCHES)
def test_generated_programs_behave_as_under_cpython(tmp_path, machine, seeds):
    sources = {f"seed{seed}": program(seed) for seed in seeds}
    results = execute(tmp_path, sources, machine)
    wrong = {
        name: disagreement(tmp_path / f"{name}.py", source, *results[name])
        for name, source in sources.items()
    }
    assert not {name: why for name, why in wrong.items() if why}
