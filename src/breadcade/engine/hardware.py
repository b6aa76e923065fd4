"""A chip and the drivers of what is wired to it."""

from collections.abc import Sequence

from breadcade.chips.base import I2C, Chip
from breadcade.engine.display import Display
from breadcade.engine.pad import Input


class Speaker:
    def start(self) -> None:
        raise NotImplementedError

    def tone(self, hertz: int) -> None:
        """Sound this pitch until told otherwise; 0 is silence."""
        raise NotImplementedError


class Hardware:
    def __init__(
        self, chip: Chip, display: Display, inputs: Sequence[Input], speaker: Speaker | None,
        i2c_buses: Sequence[I2C] = (),
    ) -> None:  # fmt: skip
        self.chip = chip
        self.display = display
        self.inputs = list(inputs)
        self.speaker = speaker
        self.i2c_buses = list(i2c_buses)
