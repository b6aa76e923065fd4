"""Endurance: every game under random input, and the menu's games entered and left on a Pico."""

import contextlib
import ctypes
import gc
import io
import random
import subprocess
import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path

from benchmarks import bots
from benchmarks.machines import SEED, switch_on
from breadcade import Button, boards, loader
from breadcade.compiler import HOST, Entry, compile_program
from breadcade.engine.display import Display
from breadcade.engine.hardware import Hardware, Speaker
from breadcade.engine.loop import Runner
from breadcade.engine.pad import Input, Pad
from breadcade.portable import native
from breadcade.sim import bulk
from tests.targets.firmware.test_on_host import Pc

FRAMES = 1_000_000
PYTHON_FRAMES = 5_000
VISITS = 100
# CPython keeps a few freed numbers and frames for reuse. A leak of one object a frame is 100 KB.
PYTHON_SLACK = 2_000


@native("putchar(byte);", declare="#include <stdio.h>")
def put_byte(byte: int) -> None: ...


class Unseen(Display):
    """Every band is composed, and then dropped."""

    width = height = 240
    region_cost = 37

    def start(self):
        pass

    def use_palette(self, palette):
        pass

    def window(self, x, y, width, height):
        pass

    def write(self, band, width, rows):
        pass

    def finish(self):
        pass


class Unheard(Speaker):
    def start(self):
        pass

    def tone(self, hertz):
        pass


class Masher(Input):
    def __init__(self):
        self.buttons = self.x = self.y = self.knob = 0

    def start(self):
        pass

    def poll(self, pad: Pad):
        pad.hold(self.buttons)
        pad.lean(self.x, self.y, 0)
        pad.turn(self.knob)
        self.knob = 0


def set_up(game):
    """The loop, and a function that plays some frames with the pad held one way."""
    chip, masher = Pc(), Masher()
    chip.band_pixels = 1024
    runner = Runner(Hardware(chip, Unseen(), [masher], Unheard()), loader.load(game), SEED)

    def hold(frames: int, buttons: int, x: int, y: int, knob: int) -> int:
        masher.buttons = buttons
        masher.x = x
        masher.y = y
        masher.knob = knob
        drawn = 0
        for _ in range(frames):
            runner.wait()
            drawn += runner.tick()
        return drawn

    return runner, hold


def mash(hold, frames, chance):
    """Some holds are long enough to leave a game for the menu."""
    while frames:
        length = min(frames, chance.randint(1, 70 if chance.random() < 0.1 else 15))
        buttons = chance.getrandbits(7) & chance.getrandbits(7)
        lean = chance.randint(-127, 127), chance.randint(-127, 127)
        assert hold(length, buttons, *lean, chance.choice([0, 0, 0, 1, -2, 127])) == length
        frames -= length


def compiled(game, folder):
    """An error prints its line and ends this process."""
    runner, hold = set_up(game)

    def say(byte: int) -> None:
        put_byte(byte)

    program = compile_program(
        [Entry("start", runner.start, first=True), Entry("hold", hold)],
        target=replace(HOST, prelude=f"{HOST.prelude}\n#include <stdlib.h>", halt="exit(1);"),
        putc=say,
        on_stop=runner.halt,
    )
    (folder / f"{game}.c").write_text(program.c_source)
    subprocess.run(f"gcc -O2 -shared -fPIC {game}.c -o {game}.so".split(), cwd=folder, check=True)
    return ctypes.CDLL(str(folder / f"{game}.so"))


def python_growth(game):
    """Bytes gained after a warm-up."""
    bulk.install()
    runner, hold = set_up(game)
    chance, sizes = random.Random(SEED), []
    tracemalloc.start()
    with contextlib.redirect_stdout(io.StringIO()):
        runner.start()
    for frames in PYTHON_FRAMES // 5, PYTHON_FRAMES:
        mash(hold, frames, chance)
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return sizes[1] - sizes[0]


def game_rows(report, wanted, folder):
    for game in filter(wanted, bots.BOTS):
        library = compiled(game, folder)
        library.start()
        mash(library.hold, FRAMES, random.Random(SEED))
        growth = report.held(f"{game}'s growth, bytes", python_growth(game), PYTHON_SLACK, ",")
        yield [game, f"{FRAMES:,}", f"{PYTHON_FRAMES:,}", growth]


def menu_row(report):
    with switch_on("menu", boards.load("pico-st7789")) as pico:

        def hold(button, seconds):
            pico.bench.hold(button)
            pico.run(seconds)
            return pico.step().glass()[:28].copy()

        def visit_games(count):
            for _ in range(count):
                hold(Button.A, 0.05)
                assert (hold(Button.START, 0.1) != heading).any(), "it did not enter the game"
                assert (hold(Button.START, 1) == heading).all(), "it did not come back"
                hold(Button.B, 0.05)

        heading = hold(0, 0.2)
        visit_games(4)  # the first visits set records, and saving one allocates
        before, allocations = pico.heap_free(), pico.marks[-1].allocations
        visit_games(VISITS)
        allocations = pico.marks[-1].allocations - allocations
        after = pico.heap_free()
    report.held("heap lost to the menu, bytes", before - after, 0, ",")
    return [str(VISITS), f"{before:,}", f"{after:,}", str(allocations)]


def measure(report, wanted):
    heading = ["Game", "Frames compiled, with no error", "Frames on CPython", "Bytes gained there"]
    with tempfile.TemporaryDirectory() as folder:
        report.table("soak", heading, game_rows(report, wanted, Path(folder)))
    if wanted("menu"):
        heading = ["Visits", "Heap free before", "After", "Allocations"]
        report.table("visits", heading, [menu_row(report)])
