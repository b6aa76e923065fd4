"""A web page as a board: the page lends a canvas, keys, a speaker and storage through imports.

The clock is the game's own. The page moves it on with `Player.advance`, so tones carry exact
times and a hidden tab simply pauses.
"""

from collections.abc import Callable
from typing import Any, Final

from breadcade.chips.base import Chip, elapsed, later
from breadcade.engine.display import Display
from breadcade.engine.hardware import Hardware, Speaker
from breadcade.engine.loop import Runner
from breadcade.engine.pad import Button, Input, Pad
from breadcade.engine.palette import COLOURS, Palette
from breadcade.engine.save_log import NO_NAMESPACE, MemoryStorage, SaveLog
from breadcade.engine.saves import SaveNamespace, SaveStore
from breadcade.portable import Bytes, kernel, native, utf8

FORMAT_1_BANK_SIZE: Final = 1024
BAND_PIXELS: Final = 8192
HALF_LEAN: Final = 64

INT = "int32_t"
BUFFER = "const void *"


def _imported[Function: Callable[..., Any]](
    result: str, name: str, **parameters: str
) -> Callable[[Function], Function]:
    """Make a stub call the function of this name in page.js."""
    attribute = f'__attribute__((import_module("page"), import_name("{name}")))'
    return native(
        f"return page_{name}({', '.join(parameters)});",
        f"{attribute} {result} page_{name}({', '.join(parameters.values()) or 'void'});",
    )


@_imported(INT, "entropy")
def _entropy() -> int:
    raise NotImplementedError


@_imported(INT, "buttons")
def _buttons() -> int:
    raise NotImplementedError


@_imported(INT, "lean", axis=INT)
def _lean(axis: int) -> int:
    raise NotImplementedError


@_imported(INT, "detents")
def _detents() -> int:
    raise NotImplementedError


@_imported("void", "print", byte=INT)
def _print(byte: int) -> None: ...


@_imported("void", "tone", hertz=INT, micros=INT)
def _tone(hertz: int, micros: int) -> None: ...


@_imported("void", "paint", rgba=BUFFER, x=INT, y=INT, width=INT, rows=INT)
def _paint(rgba: bytearray, x: int, y: int, width: int, rows: int) -> None: ...


@_imported(INT, "load", namespace=BUFFER, value_name=BUFFER, fallback=INT)
def _load(namespace: bytes, value_name: bytes, fallback: int) -> int:
    raise NotImplementedError


@_imported("void", "save", namespace=BUFFER, value_name=BUFFER, value=INT)
def _save(namespace: bytes, value_name: bytes, value: int) -> None: ...


@_imported(INT, "readFormat1", index=INT, image=BUFFER)
def _read_format_1(index: int, image: bytearray) -> int:
    raise NotImplementedError


class LocalStore(SaveStore):
    """One `localStorage` item for each value, read and written at once, so that tabs share them."""

    def __init__(self) -> None:
        self.format_1_image = bytearray(2 * FORMAT_1_BANK_SIZE)
        self.format_1_log = SaveLog(MemoryStorage(self.format_1_image))

    def read(self, namespace: SaveNamespace, name: str, default: int) -> int:
        # Format 1 had a log for each page, so a game may have been saved alone and under a menu.
        # Taking the highest value keeps the best score, whichever page is opened.
        key, log = namespace.get_format_1_key(name), self.format_1_log
        is_found = False
        index = 0
        while _read_format_1(index, self.format_1_image):
            log.end = 0
            if log.find(key, NO_NAMESPACE) and (not is_found or log.get_value() > default):
                is_found = True
                default = log.get_value()
            index += 1
        return _load(utf8(namespace.name), utf8(name), default)

    def write(self, namespace: SaveNamespace, name: str, value: int) -> None:
        _save(utf8(namespace.name), utf8(name), value)


class Page(Chip):
    band_pixels = BAND_PIXELS

    def __init__(self) -> None:
        self.now = 0
        self.began = 0  # the clock when the present `advance` began

    def start(self) -> None:
        pass

    def write_byte(self, byte: int) -> None:
        _print(byte)

    def ticks_us(self) -> int:
        return self.now

    def sleep_us(self, micros: int) -> None:
        self.now = later(self.now, micros)

    def entropy(self) -> int:
        return _entropy()

    def create_save_store(self) -> SaveStore:
        return LocalStore()


class PageCanvas(Display):
    region_cost = 256

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.table = bytearray(b"\0\0\0\xff" * (COLOURS + 1))
        self.rgba = bytearray(4 * BAND_PIXELS)
        self.x = self.y = 0

    def start(self) -> None:
        pass

    def use_palette(self, palette: Palette) -> None:
        for colour in range(COLOURS):
            for part in range(3):
                self.table[4 * colour + 4 + part] = palette.colours[colour] >> 16 - 8 * part & 0xFF

    def window(self, x: int, y: int, width: int, height: int) -> None:
        self.x = x
        self.y = y

    def write(self, band: bytearray, width: int, rows: int) -> None:
        self._colour(self.rgba, band, width * rows, self.table)
        _paint(self.rgba, self.x, self.y, width, rows)
        self.y += rows

    def finish(self) -> None:
        pass

    @kernel
    def _colour(self, rgba: bytearray, band: Bytes, count: int, table: Bytes) -> None:
        for i in range(count):
            for part in range(4):
                rgba[4 * i + part] = table[4 * band[i] + part]


class PageControls(Input):
    def start(self) -> None:
        pass

    def poll(self, pad: Pad) -> None:
        pad.hold(_buttons())
        pad.turn(_detents())
        x, y = _lean(0), _lean(1)
        across = Button.RIGHT if x > HALF_LEAN else Button.LEFT if x < -HALF_LEAN else 0
        down = Button.DOWN if y > HALF_LEAN else Button.UP if y < -HALF_LEAN else 0
        pad.lean(x, y, across | down)


class PageSpeaker(Speaker):
    def __init__(self, page: Page) -> None:
        self.page = page

    def start(self) -> None:
        pass

    def tone(self, hertz: int) -> None:
        _tone(hertz, elapsed(self.page.began, self.page.now))


def connect(page: Page, width: int, height: int) -> Hardware:
    return Hardware(page, PageCanvas(width, height), [PageControls()], PageSpeaker(page))


class Player:
    """What the page calls, in place of `Runner.run`."""

    def __init__(self, page: Page, runner: Runner) -> None:
        self.page = page
        self.runner = runner

    def advance(self, micros: int) -> None:
        """Play this much longer. An unpaced game gets one update."""
        page, runner = self.page, self.runner
        page.began = page.now
        while True:
            left = runner.idle()
            room = micros - elapsed(page.began, page.now)
            if left >= room:
                break
            if left > 0:
                page.sleep_us(left)
                continue
            runner.tick()
            if runner.console.period == 0:
                break
        page.now = later(page.began, micros)
