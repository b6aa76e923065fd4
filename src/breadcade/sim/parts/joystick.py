"""Two potentiometers across the supply. Like real ones, they do not rest at exactly half."""

from breadcade.sim.parts.base import Leaning
from breadcade.sim.wires import Wires


class Joystick(Leaning):
    label = "joystick"

    def __init__(
        self, wires: Wires, x: int, y: int, invert_x: bool = False, invert_y: bool = False
    ) -> None:
        super().__init__()
        self.wires = wires
        self.axes = (x, -1 if invert_x else 1), (y, -1 if invert_y else 1)
        self.rest = [0.487, 0.516]
        self.lean(0, 0)

    def move(self, x: float, y: float) -> None:
        for (pin, sign), rest, lean in zip(self.axes, self.rest, (x, y)):
            lean *= sign
            self.wires.voltages[pin] = rest + lean * (1 - rest if lean > 0 else rest)
