"""One way in to both emulators: build a game, and run the file that would be flashed."""

import functools
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from breadcade import cli
from breadcade.targets import firmware
from breadcade.targets.firmware.stack import Owners
from tests.emulators.avr import Uno
from tests.emulators.rig import Frame, flash_contents
from tests.emulators.stm32 import BluePill

RIGS = {"atmega328p": Uno, "stm32f103": BluePill}


class Built:
    """A game's firmware, which can be switched on any number of times.

    Given a `file`, the command line builds that, and it is what runs.
    """

    def __init__(self, game, board, seed=1, file=None):
        self.board = board
        made = firmware.make(game, board, seed)
        self.image, self.usage, self.program = made.image, made.usage, made.source.program
        if file:
            cli.main(["build", str(game), f"--board={board.path}", f"--seed={seed}", f"-o{file}"])
            assert flash_contents(file) == self.image.binary, "the build cannot be repeated"
        self.ending = file.suffix if file else ".hex"
        self.contents = file.read_bytes() if file else self.image.intel_hex()

    def switch_on(self, **options):
        """A rig that has not yet run. Use it in a `with` statement."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"game{self.ending}")
            file.write_bytes(self.contents)
            return RIGS[self.board.chip](file, self.image, self.board, **options)

    def address_of(self, ending):
        """Where the one variable is whose Python name ends like this."""
        (datum,) = (each for each in self.program.data if each.python_name.endswith(ending))
        return self.image.address(datum.c_name)

    @functools.cached_property
    def _owners(self):
        return Owners(s for s in self.image.symbols if s.size and s.section == ".text")

    def profile(self, rig):
        """Cycles that a rig has spent so far, by function."""
        cycles = Counter()
        for address, spent in rig.profile().items():
            cycles[self._owners[address]] += spent
        return cycles


@dataclass
class Run:
    glass: object
    serial: str
    frames: list[Frame]
    faults: list[str]
    stack: int
    usage: firmware.Usage


def emulate(game, board, frames, seed=1, script=None):
    """Play some updates. `script(bench, n)` works the board's inputs before update n, from 0."""
    built = Built(game, board, seed)
    with built.switch_on() as rig:
        rig.start()
        for number in range(frames):
            if script:
                script(rig.bench, number)
            rig.step()
        return Run(rig.glass(), rig.serial, rig.frames, rig.faults, rig.stack, built.usage)
