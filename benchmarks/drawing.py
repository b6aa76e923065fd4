"""The scenes on both of the Pico's runtimes, with damage tracking and without."""

import contextlib
import tempfile
from pathlib import Path
from unittest import mock

from benchmarks import bots
from benchmarks.machines import RUNTIMES, SEED, Cost, switch_on
from breadcade import boards
from breadcade.engine.renderer import Renderer
from tests.emulators.rig import Reference

HERE = Path(__file__).parent
PICO = boards.load("pico-st7789")
WARM_UP = 2
# The two that have targets in milliseconds run for longer.
FRAMES = 10
LONG_FRAMES = 120
WHOLE_BYTES = 2 * 240 * 240

SCENES = {
    "Runner": ("scenes", "Runner"),
    "Five": ("stress", "5 sprites"),
    "Swarm": ("scenes", "Swarm: 50 sprites"),
    "FiveHundred": ("stress", "500 sprites"),
    "Page": ("stress", "Page of changing text"),
    "Overlap": ("stress", "Heavy overlap"),
    "Figures": ("stress", "Lines and circles"),
    "Map": ("stress", "Scrolling map"),
    "Portrait": ("stress", "Large sprite that blinks"),
    "Sketch": ("stress", "Canvas, one pixel changing"),
}
LIMITS_MS = {
    ("Runner", "firmware"): 2.2, ("Swarm", "firmware"): 5.5, ("Map", "firmware"): 1000 / 60,
    ("Runner", "micropython"): 4.4, ("Swarm", "micropython"): 16,
}  # fmt: skip
TEN_TIMES = {"Swarm": "Five", "FiveHundred": "Swarm"}
HEADING = ["Scene", "Runtime", "Mean ms", "Worst ms", "Bytes", "× wire", "Whole ms", "× whole"]

GAME = """\
import {module}
from breadcade.engine.renderer import Renderer

Renderer.track_damage = {tracking}


class Measured({module}.{scene}):
    fps = 0
"""


@contextlib.contextmanager
def game_file(scene, tracking=True):
    """The scene as a game. It is unpaced, so that however slow it is, every update is drawn."""
    # The game sets the switch wherever its set-up runs, and that includes this process.
    restored = mock.patch.object(Renderer, "track_damage", True)
    with tempfile.TemporaryDirectory() as folder, restored:
        for module in "scenes.py", "stress.py":
            Path(folder, module).write_bytes((HERE / module).read_bytes())
        file = Path(folder, "measured.py")
        file.write_text(GAME.format(module=SCENES[scene][0], scene=scene, tracking=tracking))
        yield file


def frames_of(scene, board, count, tracking=True):
    with game_file(scene, tracking) as file, switch_on(file, board) as machine:
        reference = Reference(file, board, SEED).start()
        for _ in range(WARM_UP + count):
            reference.step()
            machine.step()
        frames = machine.frames[WARM_UP:]
        assert bots.same_glass(reference, machine), f"{scene} is not CPython's picture"
    assert tracking or all(frame.bytes > WHOLE_BYTES for frame in frames)
    return frames


def rows(report, wanted):
    for board in map(PICO.on, ("firmware", "micropython")):
        means = {}
        for scene, (module, title) in SCENES.items():
            if not wanted(scene, board.runtime):
                continue
            what = f"{title}, {board.runtime}"
            frames = frames_of(scene, board, LONG_FRAMES if module == "scenes" else FRAMES)
            cost, whole = Cost.of(frames), Cost.of(frames_of(scene, board, FRAMES, tracking=False))
            share = Cost.of(frames[:FRAMES]).mean_ms / whole.mean_ms
            means[scene] = cost.mean_ms
            limit = LIMITS_MS.get((scene, board.runtime), float("inf"))
            if TEN_TIMES.get(scene) in means:
                limit = min(limit, 10 * means[TEN_TIMES[scene]])
            yield [
                title, RUNTIMES[board.runtime], report.held(f"{what}, ms", cost.mean_ms, limit),
                f"{cost.worst_ms:.2f}", f"{cost.bytes:,.0f}", f"{cost.mean_ms / cost.wire_ms:.2f}",
                f"{whole.mean_ms:.1f}", report.held(f"{what}, × whole", share, 1.1),
            ]  # fmt: skip


def measure(report, wanted):
    report.table("scenes", HEADING, rows(report, wanted))
