"""The sprites, flags, map and sound effects of a PICO-8 cart. Its code and music are not read.

Both kinds of file become the cart's memory, laid out as in the PICO-8 manual's "Memory".
"""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from breadcade.assets import images
from breadcade.assets.baking import recorded
from breadcade.assets.files import Location, locate, refusal, warn
from breadcade.engine.grid import Grid
from breadcade.engine.sound import LOWEST, Sound
from breadcade.engine.sprite import Sprite

MAX_MEGABYTES = 2

SHARED = 0x1000  # the lower half of the sprites is also the lower half of the map
MAP = 0x2000
FLAGS = 0x3000
SFX = 0x3200
END = 0x4300
SFX_BYTES = 68
NOTES = 32

# Where each section of a text cart goes, how many lines it may have, and the bytes in each.
SECTIONS = {
    "gfx": (0, 128, 64), "map": (MAP, 32, 128), "gff": (FLAGS, 2, 128), "sfx": (SFX, 64, SFX_BYTES)
}  # fmt: skip
PNG_SIZE = (160, 205)

TICK_MILLIS = 183 / 22.05  # 183 samples at 22,050 Hz
NOISE = 6
SLIDE, VIBRATO, DROP, FADE_IN, FADE_OUT, FAST_ARPEGGIO, SLOW_ARPEGGIO = range(1, 8)
LOST_EFFECTS = {VIBRATO: "vibrato", FADE_IN: "fades", FADE_OUT: "fades"}


def _from_png(path: Path) -> bytes:
    """Each pixel hides a byte, two bits in each channel."""
    try:
        with Image.open(path, formats=["PNG"]) as image:
            if image.size != PNG_SIZE or not image.has_transparency_data:
                raise refusal(path, "it is a picture, not a cart: those are 160x205 RGBA, unedited")
            low = np.asarray(image.convert("RGBA")) & 3
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise refusal(path, f"the cart is damaged ({error})") from None
    # No cart has the top two bits set in every byte.
    if (low[..., 3] == 3).all():
        raise refusal(path, "its alpha channel has no cart data: use the file that PICO-8 saved")
    return bytes((low[..., 3] << 6 | low[..., 0] << 4 | low[..., 1] << 2 | low[..., 2]).flat[:END])


def _from_text(path: Path) -> bytes:
    # Only the code can hold anything but ASCII, and it is skipped.
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    if not "".join(lines).lstrip().startswith("pico-8 cartridge"):
        raise refusal(path, "it is not a cart: a .p8 file starts with 'pico-8 cartridge'")
    memory = bytearray(END)
    section = ""
    row = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if heading := re.fullmatch(r"__(\w+|meta:.*)__", line):
            section, row = heading[1], 0
        elif line and section in SECTIONS:
            start, rows, size = SECTIONS[section]
            digits = 8 + 5 * NOTES if section == "sfx" else 2 * size
            if row == rows or len(line) > digits or not re.fullmatch("[0-9a-fA-F]+", line):
                raise refusal(
                    path,
                    f"line {number} does not belong in __{section}__, which has up to {rows} lines"
                    f" of {digits} hex digits",
                )
            at = start + row * size
            memory[at : at + size] = _line(section, line.ljust(digits, "0"))
            row += 1
    return bytes(memory)


def _line(section: str, digits: str) -> bytes:
    if section == "gfx":
        return bytes.fromhex(digits[::-1])[::-1]  # the left pixel is the low half of a byte
    if section != "sfx":
        return bytes.fromhex(digits)
    notes = b""
    for at in range(8, len(digits), 5):
        pitch, wave, volume, effect = (
            int(part, 16) for part in (digits[at : at + 2], *digits[at + 2 : at + 5])
        )
        note = pitch & 63 | (wave & 7) << 6 | (volume & 7) << 9 | (effect & 7) << 12
        notes += (note | wave >> 3 << 15).to_bytes(2, "little")
    return notes + bytes.fromhex(digits[:8])


def _hertz(note: int) -> float:
    return 440 * 2 ** (((note & 63) - 33) / 12) if note >> 9 & 7 else 0


def _pitches(notes: list[int], index: int, speed: int) -> list[float]:
    """A note's pitch in each of its ticks."""
    hertz = _hertz(notes[index])
    effect = notes[index] >> 12 & 7 if hertz else 0
    # Glides move in at most four steps, to keep a sound small.
    parts = [tick * 4 // speed / 4 for tick in range(speed)]
    if effect == SLIDE and index and (before := _hertz(notes[index - 1])):
        return [before + (hertz - before) * part for part in parts]
    if effect == DROP:
        return [max(hertz * (1 - part), LOWEST) for part in parts]
    if effect in (FAST_ARPEGGIO, SLOW_ARPEGGIO):
        hold = (4 if effect == FAST_ARPEGGIO else 8) // (2 if speed <= 8 else 1)
        turns = [(index * speed + tick) // hold % 4 for tick in range(speed)]
        return [_hertz(notes[index & ~3 | turn] | 1 << 9) for turn in turns]
    return [hertz] * speed


class Cart:
    """Take from it what the game needs, in set-up. Only that goes to a board."""

    def __init__(self, path: Location) -> None:
        self.path = str(path)
        self._file = file = locate(path, MAX_MEGABYTES)
        self._memory = _from_png(file) if file.suffix.lower() == ".png" else _from_text(file)
        pairs = np.frombuffer(self._memory, np.uint8, MAP)
        self._sheet = np.stack([pairs & 15, pairs >> 4], axis=1).reshape(128, 128)

    @recorded
    def sprite(
        self, number: int = 0, frames: int = 1, *,
        width: int = 1, height: int = 1, transparent: int | None = 0,
    ) -> Sprite:  # fmt: skip
        """As `spr` draws it, `width` by `height` tiles, with the frames that follow it."""
        pictures = []
        for first in range(number, number + frames * width, max(width, 1)):
            top, left = first // 16 * 8, first % 16 * 8
            colours = self._sheet[top : top + 8 * height, left : left + 8 * width]
            if first < 0 or colours.shape != (8 * height, 8 * width):
                raise refusal(self._file, f"sprite {first} at {width}x{height} is off the sheet")
            pictures.append(np.where(colours == transparent, 0, colours + 1).astype(np.uint8))
        if min(frames, width, height) < 1:
            raise refusal(self._file, "a sprite's frames, width and height are at least 1")
        return images.sprite_of(pictures)

    @recorded
    def flags(self) -> bytes:
        """The flags of each of the 256 sprites, as `fget` gives them."""
        return self._memory[FLAGS : FLAGS + 256]

    @recorded
    def map(self, column: int = 0, row: int = 0, columns: int = 128, rows: int = 32) -> Grid:
        """Part of the map, with flags. A cell's value is its sprite's number, as with `mget`."""
        if not (0 <= column < column + columns <= 128 and 0 <= row < row + rows <= 64):
            raise refusal(self._file, "that part is outside the map, which is 128x64 cells")
        whole = np.frombuffer(self._memory[MAP:FLAGS] + self._memory[SHARED:MAP], np.uint8)
        cells = whole.reshape(64, 128)[row : row + rows, column : column + columns]
        last = max(int(cells.max()), 1)
        return Grid(
            columns, rows, self.sprite(1, last), self.flags()[1 : last + 1], cells.tobytes()
        )

    @recorded
    def sound(self, number: int) -> Sound:
        """A sound effect's pitches and rhythm, which is all that a buzzer can play."""
        if not 0 <= number < 64:
            raise refusal(self._file, f"sound effects run from 0 to 63, not {number}")
        data = self._memory[SFX + number * SFX_BYTES :][:SFX_BYTES]
        notes: list[int] = np.frombuffer(data, "<u2", NOTES).tolist()
        filters, speed, loop_start, loop_end = data[2 * NOTES :]
        loops = loop_end > loop_start
        length = min(loop_end if loops else loop_start if loop_end == 0 else 0, NOTES) or NOTES
        ticks = [round(hertz) for i in range(length) for hertz in _pitches(notes, i, speed or 1)]
        if not any(ticks):
            raise refusal(self._file, f"sound effect {number} is empty")
        while not loops and not ticks[-1]:
            ticks.pop()
        heard = [note for note in notes[:length] if _hertz(note)]
        lost = {LOST_EFFECTS.get(note >> 12 & 7, "") for note in heard}
        lost |= {"noise" for note in heard if note >> 6 & 7 == NOISE and not note >> 15}
        lost |= {"custom instruments" for note in heard if note >> 15}
        lost |= {"filters" * (filters > 1), "loop" * loops}
        if names := ", ".join(sorted(lost - {""})):
            warn(self._file, f"sound effect {number} is played without its {names}")
        # Rounding the edges, not the lengths, keeps the tempo.
        edges = [
            i for i in range(len(ticks)) if i == 0 or ticks[i] != ticks[i - 1] or i % 4096 == 0
        ]
        return Sound([
            (ticks[start], round(end * TICK_MILLIS) - round(start * TICK_MILLIS))
            for start, end in zip(edges, [*edges[1:], len(ticks)])
        ])  # fmt: skip


def load_cart(path: Location) -> Cart:
    """A .p8 or .p8.png cart."""
    return Cart(path)
