"""Ilitek ILI9341. Its 240x320 glass shows all of the RAM, mirrored from left to right."""

from breadcade.drivers.displays.tft import MX, TFT


class ILI9341(TFT):
    upright = MX
