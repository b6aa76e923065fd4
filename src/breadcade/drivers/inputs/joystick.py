"""A thumb stick of two potentiometers, such as the KY-023. High is right, and down."""

from breadcade.chips.base import ADC, Chip
from breadcade.drivers.inputs.axis import Axis
from breadcade.engine.pad import Button, Input, Pad

MIDDLE = 512
# A stick that rests further out than this is being pushed.
CENTRE_SPREAD = 128
# Short of the rails, so that every stick gets there in both directions.
REACH = 384


def find_centre(adc: ADC) -> int:
    adc.start()
    total = 0
    for _ in range(8):
        total += adc.read()
    centre = total >> 3 & 0x3FF
    return centre if abs(centre - MIDDLE) <= CENTRE_SPREAD else MIDDLE


class Joystick(Input):
    label = "stick"

    def __init__(
        self, chip: Chip, x: int, y: int, invert_x: bool, invert_y: bool, dead_zone: int
    ) -> None:
        """`dead_zone` is a percentage of the travel."""
        self.x_adc = chip.adc(x)
        self.y_adc = chip.adc(y)
        dead = MIDDLE * dead_zone // 100
        self.x = Axis(int(Button.LEFT), int(Button.RIGHT), invert_x, dead, REACH)
        self.y = Axis(int(Button.UP), int(Button.DOWN), invert_y, dead, REACH)

    def start(self) -> None:
        self.x.centre = find_centre(self.x_adc)
        self.y.centre = find_centre(self.y_adc)

    def poll(self, pad: Pad) -> None:
        x = self.x.lean(self.x_adc.read())
        y = self.y.lean(self.y_adc.read())
        if x or y:
            pad.lean(x, y, self.x.direction | self.y.direction)

    def raw(self, index: int) -> int:
        return self.y.reading if index else self.x.reading
