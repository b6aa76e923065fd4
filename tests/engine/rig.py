"""Bare hardware for engine tests: a display that fails on overdraw, and a clock."""

import numpy as np

from breadcade import Game
from breadcade.chips.base import TICKS_MASK, Chip, Storage
from breadcade.engine.display import Display
from breadcade.engine.hardware import Hardware, Speaker
from breadcade.engine.log_store import LogStore
from breadcade.engine.loop import Runner
from breadcade.engine.pad import Input


class PowerCut(Exception):
    pass


class Flash(Storage):
    """Changes one byte at a time, and loses power once `budget` of them have changed."""

    def __init__(self, bank_size=128, content=b"\xff"):
        self.bank_size = bank_size
        self.banks = [bytearray((content * bank_size)[:bank_size]) for _ in range(2)]
        self.budget = -1
        self.writes = self.erases = 0

    def _put(self, bank, at, byte):
        if self.budget == 0:
            self.banks[bank][at] = byte ^ 0x24
            raise PowerCut
        self.budget -= 1
        self.banks[bank][at] = byte

    def read(self, bank, offset, buffer, count):
        assert offset + count <= self.bank_size
        buffer[:count] = self.banks[bank][offset : offset + count]

    def write(self, bank, offset, buffer, count):
        assert offset % 2 == count % 2 == 0
        assert self.banks[bank][offset : offset + count] == b"\xff" * count
        self.writes += 1
        for i in range(count):
            self._put(bank, offset + i, buffer[i])

    def erase(self, bank, count):
        self.erases += 1
        for i in range(count):
            self._put(bank, i, 0xFF)


class Clock(Chip):
    def __init__(self, band_pixels, now, flash):
        self.band_pixels = band_pixels
        self.now = now
        self.flash = flash

    def start(self):
        pass

    def ticks_us(self):
        return self.now & TICKS_MASK

    def sleep_us(self, micros):
        self.now += micros

    def entropy(self):
        return 99

    def create_save_store(self):
        return LogStore(self.flash)


class Glass(Display):
    def __init__(self, chip, width, height, page_rows, region_cost):
        self.chip = chip
        self.width, self.height = width, height
        self.page_rows, self.region_cost = page_rows, region_cost
        self.inks = np.full((height, width), 99, np.uint8)
        self.sent = np.zeros((height, width), bool)
        self.frame_us = 0
        self.forgot = False

    def start(self):
        pass

    def lost(self):
        forgot, self.forgot = self.forgot, False
        return forgot

    def use_palette(self, palette):
        self.palette = palette

    def window(self, x, y, width, height):
        assert 0 <= x < x + width <= self.width and 0 <= y < y + height <= self.height
        assert y % self.page_rows == height % self.page_rows == 0
        self.x, self.y, self.across, self.end = x, y, width, y + height

    def write(self, band, width, rows):
        assert width == self.across and self.y + rows <= self.end and rows % self.page_rows == 0
        box = np.s_[self.y : self.y + rows, self.x : self.x + width]
        assert not self.sent[box].any(), "a pixel was sent twice in one frame"
        self.sent[box] = True
        self.inks[box] = np.frombuffer(band, np.uint8, width * rows).reshape(rows, width)
        self.y += rows

    def finish(self):
        assert self.y == self.end
        self.chip.now += self.frame_us


class Keys(Input):
    buttons = 0

    def start(self):
        pass

    def poll(self, pad):
        pad.hold(self.buttons)


class Beeper(Speaker):
    def __init__(self, chip):
        self.chip = chip
        self.heard = []

    def start(self):
        self.began = self.chip.now

    def tone(self, hertz):
        self.heard.append(((self.chip.now - self.began) // 1000, hertz))


class Scripted(Game):
    script = None

    def draw(self, screen):
        self.script(screen)


class Rig:
    def __init__(
        self, game=Scripted, size=(48, 40), page_rows=1, region_cost=8, band=256, now=0,
        flash=None, seed=1,
    ):  # fmt: skip
        self.chip = Clock(band, now, flash or Flash())
        self.glass = Glass(self.chip, *size, page_rows, region_cost)
        self.keys = Keys()
        self.beeper = Beeper(self.chip)
        self.runner = Runner(Hardware(self.chip, self.glass, [self.keys], self.beeper), game, seed)
        self.console = self.runner.console
        self.game = self.console.game
        self.runner.start()

    def draw(self, script):
        """One frame. Returns how many pixels it sent."""
        self.game.script = script
        self.glass.sent[:] = False
        self.runner.draw()
        return int(self.glass.sent.sum())

    def run(self, updates):
        """Returns how many of them were drawn."""
        drawn = 0
        for _ in range(updates):
            self.glass.sent[:] = False
            self.runner.wait()
            drawn += self.runner.tick()
        return drawn

    def art(self):
        """The glass as text, with colour 0 as a dot and the border as a dash."""
        return ["".join("-.123456789abcdef"[ink] for ink in row) for row in self.glass.inks]
