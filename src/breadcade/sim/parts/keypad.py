"""A 4x4 membrane keypad. It has no diodes, so keys on three corners close the fourth."""

from breadcade.sim.parts.base import Controls
from breadcade.sim.parts.switch import Switch
from breadcade.sim.wires import Wires

LEGENDS = "123A456B789C*0#D"
BOUNCE_US = (300, 800, 1_500, 2_500)


class Keypad(Controls):
    label = "keypad"

    def __init__(
        self,
        wires: Wires,
        rows: tuple[int, ...],
        columns: tuple[int, ...],
        keys: tuple[tuple[int, int], ...] = (),
    ) -> None:
        super().__init__()
        self.switches = [
            Switch(wires, row, column, BOUNCE_US) for row in rows for column in columns
        ]
        self.map_keys(keys, lambda place, down: self.press(LEGENDS[place], down))

    def press(self, legend: str, down: bool) -> None:
        self.switches[LEGENDS.index(legend)].set(down)
