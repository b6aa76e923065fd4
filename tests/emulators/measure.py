"""Playing and timing a game on real MicroPython, on the emulated Pico."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from breadcade import boards
from breadcade.targets import micropython
from tests.emulators.rp2040 import Pico, files_under

# The loop enters this once for each update, and the other once for each picture.
TICK = "engine.tick"
DRAW = "engine.present"
BOOT_SECONDS = 30
READ_SECONDS = 0.00025


class Figures(NamedTuple):
    """A frame is everything that the processor does from one picture to the next."""

    mean_ms: float
    worst_ms: float
    wire_ms: float  # the mean
    bytes: float  # the mean
    allocations: int  # in all the frames
    heap_free: int
    updates: int
    draws: int


def scene_file(folder, module, name):
    """A game file for one class of a module that has several."""
    module = Path(module)
    for file in module.parent.glob("*.py"):
        (folder / file.name).write_bytes(file.read_bytes())
    path = folder / f"{name.lower()}_scene.py"
    path.write_text(f"import {module.stem}\n\n\nclass Scene({module.stem}.{name}):\n    pass\n")
    return path


def built(game, board="pico-st7789", seed=1):
    """The files that `breadcade build` writes, by their paths."""
    with tempfile.TemporaryDirectory() as folder:
        micropython.build(game, _board(board), Path(folder), seed)
        return files_under(Path(folder))


def _board(board):
    return boards.load(board) if isinstance(board, str | Path) else board


def started(game, board="pico-st7789", seed=1):
    """A Pico stopped just before the first update. `game` may also be what `built` gave."""
    files = game if isinstance(game, dict) else built(game, board, seed)
    pico = Pico.with_micropython(files, _board(board), [TICK, DRAW])
    pico.run(BOOT_SECONDS, mark=TICK, until=">>> ")
    assert pico.marks and not pico.faults, (pico.text, pico.faults)
    return pico


def step(pico, updates=1):
    """Run whole updates, with their draws, and stop just before the next."""
    pico.run(updates + 5, mark=TICK, count=updates, until=">>> ")
    assert ">>> " not in pico.text and not pico.faults, (pico.text, pico.faults)


def play(pico, inputs):
    """One update for each item: the buttons that the *next* one is to see.

    They change just after this update has read them, so that contacts have time to settle.
    """
    held = None
    for buttons in inputs:
        if buttons != held:
            assert not pico.run(READ_SECONDS, mark=TICK)
            pico.bench.hold(held := buttons)
        step(pico)


def figures(pico, since):
    """For the frames after the mark at this index."""
    marks = pico.marks[since:]
    # A frame ends at the first update after its picture.
    ends = [marks[0]] + [after for mark, after in zip(marks, marks[1:]) if mark.name == DRAW]
    times = [1000 * (end.busy - start.busy) for start, end in zip(ends, ends[1:])]
    first, last = ends[0], ends[-1]
    return Figures(
        mean_ms=sum(times) / len(times),
        worst_ms=max(times),
        wire_ms=1000 * (last.wire - first.wire) / len(times),
        bytes=(last.bytes - first.bytes) / len(times),
        allocations=last.allocations - first.allocations,
        heap_free=pico.heap_free(),
        updates=sum(mark.name == TICK for mark in marks[1:]),
        draws=len(times),
    )


def measure(game, board="pico-st7789", frames=120, warm_up=20, seed=1, buttons=None):
    """Time a game: a name or a path. `buttons(n)` is what update n sees, from update 1 on."""
    inputs = [buttons(number + 1) if buttons else None for number in range(warm_up + frames)]
    with started(game, board, seed) as pico:
        play(pico, inputs[:warm_up])
        since = len(pico.marks) - 1
        play(pico, inputs[warm_up:])
        return figures(pico, since)
