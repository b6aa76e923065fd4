"""What stands in for a browser, which has no parts to model: a plain panel, pad and speaker."""

import numpy as np

from breadcade.boards.values import BUTTONS
from breadcade.engine.display import Display
from breadcade.engine.pad import Input, Pad
from breadcade.engine.palette import Palette
from breadcade.sim.parts.base import Control, Controls, Image, Panel


class Canvas(Display, Panel):
    label = "canvas"
    region_cost = 256

    def __init__(self, width: int, height: int) -> None:
        Panel.__init__(self, width, height)
        self.pixels = np.zeros((height, width, 3), np.uint8)
        self.inks = np.zeros((0, 3), np.uint8)
        self.x = self.y = 0

    def start(self) -> None:
        pass

    def use_palette(self, palette: Palette) -> None:
        self.inks = np.array([tuple(rgb.to_bytes(3)) for rgb in (0, *palette.colours)], np.uint8)

    def window(self, x: int, y: int, width: int, height: int) -> None:
        self.x, self.y = x, y
        self.regions.append((x, y, width, height))

    def write(self, band: bytearray, width: int, rows: int) -> None:
        inks = np.frombuffer(band, np.uint8, width * rows).reshape(rows, width)
        self.pixels[self.y : self.y + rows, self.x : self.x + width] = self.inks.take(inks, 0)
        self.y += rows

    def finish(self) -> None:
        pass

    def glass(self) -> Image:
        return self.pixels.copy()


class Keyboard(Input, Controls):
    label = "keyboard"

    def __init__(self) -> None:
        super().__init__()
        self.down = self.tapped = 0
        self.controls = [
            Control.button(name, button, self.press) for name, button in BUTTONS.items()
        ]

    def press(self, button: int, down: bool) -> None:
        self.down = self.down | button if down else self.down & ~button
        self.tapped |= button if down else 0

    def start(self) -> None:
        pass

    def poll(self, pad: Pad) -> None:
        pad.hold(self.down | self.tapped)
        self.tapped = 0
