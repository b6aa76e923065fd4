"""Compiled firmware on the emulated Pico, worked like the rigs of the other chips."""

from breadcade.targets import firmware
from breadcade.targets.firmware.rp2040 import uf2
from tests.emulators.rig import Frame
from tests.emulators.rp2040 import Pico, uf2_image

STEPS = ("game_tick", "game_wait")


class BarePico(Pico):
    """Boots the UF2 file, or `flash` from an earlier run, and rests at the start of an update."""

    def __init__(self, image, board, flash=None):
        marks = {name: image.address(name) for name in STEPS}
        super().__init__(flash or uf2_image(uf2(image)), board, marks)

    @classmethod
    def with_game(cls, game, board, seed=1):
        return cls(firmware.make(game, board, seed).image, board)

    @property
    def serial(self):
        return self.text

    @property
    def frames(self):
        """Each update, with its draw. The wire's figures include the sensors'."""
        return [
            Frame(
                start=1e6 * tick.time,
                micros=1e6 * (wait.time - tick.time),
                bytes=wait.bytes - tick.bytes,
                wire_us=1e6 * (wait.wire - tick.wire),
                sensor_us=0,
                drew=wait.bytes > tick.bytes,
            )
            for tick, wait in zip(self.marks, self.marks[1:])
            if tick.name == "game_tick"
        ]

    def start(self):
        return self.step()

    def step(self, count=1):
        reached = self.run(10 + count, mark="game_tick", count=count)
        assert reached and not self.faults, (self.text, self.faults)
        return self
