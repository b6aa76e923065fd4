"""Sitronix ST7789VW, datasheet version 1.0. Its RAM is 240x320 whatever the glass."""

from breadcade.drivers.displays.tft import TFT


class ST7789(TFT):
    def margins(self, width: int, height: int) -> tuple[int, int, int, int]:
        left = (240 - width) // 2
        # Square glass sits at the top of the RAM; the others are centred.
        top = 0 if width == height else (320 - height) // 2
        return left, 240 - width - left, top, 320 - height - top
