"""Sitronix ST7735. Strap pins set its RAM to 128x160, 132x162 or 132x132."""

from breadcade.drivers.displays.tft import MX, MY, TFT


class ST7735(TFT):
    upright = MX | MY
    wake_us = 120_000

    def margins(self, width: int, height: int) -> tuple[int, int, int, int]:
        if width == height:
            return 2, 2, 1, 3
        return (26, 26, 1, 1) if width == 80 else (0, 0, 0, 0)
