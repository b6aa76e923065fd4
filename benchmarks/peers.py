"""Other people's drivers, given the very pictures that we draw, on the same models of the parts."""

import contextlib
import io
import time
import warnings
from statistics import fmean
from types import SimpleNamespace
from unittest import mock

import luma.lcd.device
import luma.oled.device
import numpy as np
import RPLCD.i2c
from PIL import Image

from benchmarks import bots, drawing
from benchmarks.games import UPDATES
from benchmarks.machines import PROMPT, SEED
from breadcade import PICO8, boards
from breadcade.sim.clock import Clock
from breadcade.sim.parts import hd44780, oled, tft
from tests.emulators.rig import Reference
from tests.emulators.rp2040 import Pico
from tests.sim.parts.test_other_drivers import Bus, LumaI2C

HEADING = ["Peer", "Pictures", "Its bytes", "Ours", "Ratio"]


class Counted:
    """Mixed into a bus. `extra` is what each transfer sends besides its data."""

    sent = 0
    extra = 0

    def send(self, dc, data):
        self.sent += len(data) + self.extra
        super().send(dc, data)


class Spi(Counted, Bus):
    pass


class I2c(Counted, LumaI2C):
    extra = 2  # the address and the control byte


class Luma:
    @property
    def sent(self):
        return self.bus.sent

    def show(self, panel):
        self.device.display(Image.fromarray(panel.glass()).convert(self.device.mode))


class LumaOled(Luma):
    name = "luma.oled"

    def __init__(self, clock):
        self.model = oled.SSD1306(128, 64)
        self.bus = I2c(self.model, clock)
        self.device = luma.oled.device.ssd1306(self.bus)


class LumaLcd(Luma):
    name = "luma.lcd"

    def __init__(self, clock):
        self.model = tft.ST7789(240, 240, 90)
        self.bus = Spi(self.model, clock)
        self.device = luma.lcd.device.st7789(self.bus, backlight=lambda on: None)


class Rplcd:
    """Used as well as it can be: only changed glyphs and cells are written."""

    name = "RPLCD"

    def __init__(self, clock):
        self.model = hd44780.HD44780(16, 2)
        self.clock = clock
        self.sent = 0
        self.glyphs = {}
        self.cells = {}
        bus = SimpleNamespace(write_byte=self._write_byte)
        with mock.patch.object(RPLCD.i2c, "SMBus", lambda port: bus):
            self.lcd = RPLCD.i2c.CharLCD("PCF8574", 0x27, cols=16, rows=2, auto_linebreaks=False)

    def _write_byte(self, address, byte):
        self.sent += 2
        self.model.write(bytes([byte]), self.clock.now, 100_000)
        self.clock.advance(200)

    def show(self, panel):
        for number in range(8):
            glyph = tuple(int(row) & 0x1F for row in panel.cgram[8 * number : 8 * number + 8])
            if self.glyphs.get(number) != glyph:
                self.glyphs[number] = glyph
                self.lcd.create_char(number, glyph)
        for row, codes in enumerate(panel.cells()):
            for column, code in enumerate(codes):
                if self.cells.get((row, column)) != code:
                    self.cells[row, column] = code
                    if self.lcd.cursor_pos != (row, column):
                        self.lcd.cursor_pos = row, column
                    self.lcd.write(code)


class Follower:
    """Steps with the game, and hands a peer each picture that has changed."""

    def __init__(self, reference, peer):
        self.bench = SimpleNamespace(hold=lambda buttons: None, lean=lambda x, y: None)
        self.ours = reference.bench
        self.peer = peer
        self.totals = [(0, peer.sent)]

    def step(self):
        if self.ours.bus_bytes > self.totals[-1][0]:
            self.peer.show(self.ours.panel)
        self.totals.append((self.ours.bus_bytes, self.peer.sent))


def compare(kind, game, board, title):
    clock = Clock()
    with mock.patch.object(time, "sleep", lambda seconds: clock.advance(seconds * 1e6)):
        reference = Reference(game, boards.load(board).on("firmware"), SEED).start()
        follower = Follower(reference, kind(clock))
        if game in bots.BOTS:
            played = bots.play(game, reference, [follower], UPDATES)
        else:
            played = range(drawing.WARM_UP, drawing.WARM_UP + drawing.LONG_FRAMES)
            for _ in range(played.stop):
                reference.step()
                follower.step()
    assert np.array_equal(follower.peer.model.glass(), reference.glass()), kind.name
    sent = np.diff(follower.totals, axis=0)[played]
    ours, theirs = sent[sent[:, 0] > 0].mean(0)
    return [
        kind.name,
        f"{title}, {board}",
        f"{theirs:,.0f}",
        f"{ours:,.0f}",
        f"{theirs / ours:.1f}",
    ]


def rows():
    yield compare(Rplcd, "snake", "uno-lcd1602", "snake")
    for game in "dino", "snake", "breakout":
        yield compare(LumaOled, game, "bluepill-ssd1306", game)
    yield compare(LumaLcd, "dino", "pico-st7789", "dino")
    for scene in "Runner", "Swarm":
        with drawing.game_file(scene) as file:
            yield compare(LumaLcd, file, "pico-st7789", scene.lower())


def framebuf_row(scene):
    main = (
        f"import breadcade, scenes\nbreadcade.run(scenes.{scene}, {PICO8.rgb565}, {drawing.FRAMES})"
    )
    files = {
        "breadcade.py": (drawing.HERE / "framebuf_engine.py").read_bytes(),
        "scenes.py": (drawing.HERE / "scenes.py").read_bytes(),
        "main.py": main.encode(),
    }
    with Pico.with_micropython(files, drawing.PICO) as pico:
        pico.run(10, until=PROMPT)
        assert "times" in pico.text and pico.spi_hertz == 62_500_000, pico.text
        times = pico.text.partition("times")[2].splitlines()[0].split()
        with drawing.game_file(scene) as file:
            ours = Reference(file, drawing.PICO, SEED).start().step(drawing.FRAMES).glass()
        # The runner's score, in the top 16 rows, is in framebuf's own font.
        assert np.array_equal(pico.glass()[16:], ours[16:])
    return [scene, f"{fmean(map(int, times)) / 1000:.1f}"]


def measure(report, wanted):
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        counted = list(rows())
    report.table("peers", HEADING, counted)
    report.table("framebuf", ["Scene", "Mean ms"], map(framebuf_row, ["Runner", "Swarm"]))
