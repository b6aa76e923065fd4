"""Pacing the rare check that a part is still there."""

from breadcade.chips.base import TICKS_MASK, Chip


class Watch:
    def __init__(self, chip: Chip, period_us: int) -> None:
        self.chip = chip
        self.period_us = period_us
        self.last = 0

    def restart(self) -> None:
        self.last = self.chip.ticks_us()

    def due(self) -> bool:
        """True once in each period."""
        now = self.chip.ticks_us()
        if (now - self.last) & TICKS_MASK < self.period_us:
            return False
        self.last = now
        return True
