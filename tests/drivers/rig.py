"""Drivers on a bench, worked as the engine would work them but without a game."""

import tempfile
from pathlib import Path

import numpy as np

from breadcade import boards
from breadcade.engine.pad import Pad
from breadcade.engine.palette import PICO8
from breadcade.sim.bench import Bench

FRAME_US = 16_667


def board(extends="", **tables):
    """A board file with these tables, each given as its lines with semicolons between."""
    text = f'extends = "{extends}"\n' if extends else ""
    for table, lines in tables.items():
        text += f"[{table}]\n" + lines.replace("; ", "\n").replace("'", '"') + "\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rig.toml")
        path.write_text(text)
        return boards.load(path)


class Rig(Bench):
    def __init__(self, extends, start=True, **tables):
        super().__init__(board(extends, **tables))
        self.display = self.hardware.display
        self.pad = Pad()
        width = self.display.bitmap_width or self.display.width
        height = self.display.bitmap_height or self.display.height
        self.inks = np.random.default_rng(1).integers(0, 17, (height, width), np.uint8)
        if not self.display.colour:
            self.inks &= 3
        self.text = {}
        if start:
            self.start()

    def start(self):
        self.display.start()
        self.display.use_palette(PICO8)
        for source in self.hardware.inputs:
            source.start()
        self.paint()

    def paint(self, *regions):
        """Send these regions of `inks`, or all of it. Returns the bytes that it took."""
        display, before = self.display, self.bus_bytes
        display.clear_text()
        for (column, row), character in self.text.items():
            display.put_text(column, row, ord(character))
        room, page = self.chip.band_pixels, display.page_rows
        for x, y, width, height in regions or [(0, 0, *self.inks.shape[::-1])]:
            for left in range(x, x + width, room // page):
                across = min(room // page, x + width - left)
                step = room // across // page * page
                display.window(left, y, across, height)
                for top in range(y, y + height, step):
                    band = self.inks[top : min(top + step, y + height), left : left + across]
                    display.write(bytearray(band.tobytes()), across, len(band))
        display.finish()
        return self.bus_bytes - before

    def idle(self, seconds):
        """Frames in which nothing moves."""
        end = self.clock.now + seconds * 1e6
        while self.clock.now < end:
            self.clock.advance(FRAME_US)
            if self.display.lost():
                self.paint()
            elif self.display.cell_width:
                self.display.finish()

    def poll(self, after_us=FRAME_US):
        self.clock.advance(after_us)
        self.pad.begin()
        for source in self.hardware.inputs:
            source.poll(self.pad)
        self.pad.end()
        return self.pad

    def presses(self, button, polls):
        return sum(self.poll().pressed(button) for _ in range(polls))

    def whole(self):
        """Whether the glass shows `inks`."""
        height, width = self.inks.shape
        glass = self.panel.glass()[:height, :width]
        if not self.display.colour:
            return np.array_equal(glass[:, :, 0] == 255, self.inks > 1)
        colours = np.array([tuple(rgb.to_bytes(3)) for rgb in (0, *PICO8.colours)], np.uint8)
        kept = np.array([0xF8, 0xFC, 0xF8], np.uint8)
        return np.array_equal(glass & kept, colours[self.inks] & kept)
