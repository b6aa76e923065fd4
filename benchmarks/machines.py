"""Any game on any board and runtime: built, and switched on in that chip's emulator.

A machine rests between two updates. Work its `bench`, then `step`.
"""

from contextlib import contextmanager
from statistics import fmean
from typing import NamedTuple

from breadcade import boards
from breadcade.targets import firmware
from breadcade.targets.micropython.folder import LIKELY
from breadcade.targets.micropython.rewrite import MAIN, compile_all, game_modules
from tests.emulators.bare_pico import BarePico
from tests.emulators.firmware import Built
from tests.emulators.measure import BOOT_SECONDS, TICK
from tests.emulators.rig import Frame
from tests.emulators.rp2040 import Pico, micropython_image

SEED = 1
RUNTIMES = {"firmware": "firmware", "micropython": "MicroPython", "fpga": "logic"}
# The loop enters this as soon as an update and its draw are over.
IDLE = "engine.idle"
PROMPT = ">>> "


class Cost(NamedTuple):
    """Of one update with its draw. Reading a sensor is left out."""

    mean_ms: float
    worst_ms: float
    wire_ms: float
    bytes: float

    @classmethod
    def of(cls, frames):
        times = [(frame.micros - frame.sensor_us) / 1000 for frame in frames]
        wire = fmean(frame.wire_us for frame in frames) / 1000
        return cls(fmean(times), max(times), wire, fmean(frame.bytes for frame in frames))


def presets():
    """Every preset, once for each of its runtimes."""
    loaded = map(boards.load, boards.presets())
    return [board.on(runtime) for board in loaded for runtime in board.runtimes]


def micropython_files(game, board, native=True):
    """Of what `build` writes, the files for the emulated MicroPython, or only plain bytecode."""
    abi = LIKELY[board.chip][0] if native else None
    files = compile_all(game_modules(game, board, SEED), board.chip, [abi])
    return files | {"main.py": MAIN}


class MicroPythonPico(Pico):
    def __init__(self, files, board):
        super().__init__(micropython_image(files), board, python_marks=[TICK, IDLE])
        self.flash_bytes = sum(map(len, files.values()))

    def start(self):
        return self._reach(IDLE)

    def step(self):
        return self._reach(TICK)._reach(IDLE)

    @property
    def frames(self):
        """Each counts the loop's own work since the last, but not its sleep."""
        frames, rested = [], self.marks[0]
        for tick, idle in zip(self.marks, self.marks[1:]):
            if tick.name == TICK:
                seconds = tick.busy - rested.busy + idle.time - tick.time
                sent, wire = idle.bytes - tick.bytes, idle.wire - tick.wire
                frames.append(Frame(1e6 * tick.time, 1e6 * seconds, sent, 1e6 * wire, 0, sent > 0))
                rested = idle
        return frames

    def _reach(self, mark):
        reached = self.run(BOOT_SECONDS, mark=mark, until=PROMPT)
        assert reached and PROMPT not in self.text and not self.faults, (self.text, self.faults)
        return self


@contextmanager
def switch_on(game, board):
    """Gives the machine, with `flash_bytes` and `ram_bytes`: on MicroPython, the heap left."""
    if board.runtime == "micropython":
        with MicroPythonPico(micropython_files(game, board), board) as machine:
            machine.ram_bytes = machine.start().heap_free()
            yield machine
        return
    if board.chip == "rp2040":
        made = firmware.make(game, board, SEED)
        machine = BarePico(made.image, board)
    else:
        made = Built(game, board, SEED)
        machine = made.switch_on()
    with machine:
        machine.flash_bytes, machine.ram_bytes = made.usage.flash, made.usage.ram
        yield machine.start()
