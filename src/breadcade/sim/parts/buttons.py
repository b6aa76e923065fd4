"""Push buttons to ground."""

from breadcade.sim.parts.base import Controls
from breadcade.sim.parts.switch import Switch
from breadcade.sim.wires import GROUND, Wires

BOUNCE_US = (150, 400, 900, 1_500)


class Buttons(Controls):
    label = "buttons"

    def __init__(self, wires: Wires, keys: tuple[tuple[int, int], ...]) -> None:
        """`keys` are (pin, pad button)."""
        super().__init__()
        self.switches = {pin: Switch(wires, pin, GROUND, BOUNCE_US) for pin, _ in keys}
        self.map_keys(keys, self.press)

    def press(self, pin: int, down: bool) -> None:
        self.switches[pin].set(down)
