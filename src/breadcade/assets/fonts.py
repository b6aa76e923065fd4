"""BDF, PCF, TrueType and OpenType fonts, cut down to the characters that a game uses."""

import codecs
import gzip
import io
import itertools
import zlib
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np
from numpy.typing import NDArray

from breadcade.assets import characters as source
from breadcade.assets.baking import recorded
from breadcade.assets.files import MEGABYTE, Location, caller_file, locate, refusal, warn
from breadcade.engine.font import Font, OverhangFont

MAX_MEGABYTES = 32
MAX_SIZE = 64  # pixels; a glyph may reach out to twice that
MAX_COLUMNS = 0xFFFF  # of all glyphs together
LAST_CODE = 0xFFFF


class _Glyph(NamedTuple):
    lit: NDArray[np.uint8]
    left: int
    top: int  # above the baseline
    advance: int

    @property
    def right(self) -> int:
        return self.left + int(self.lit.shape[1])


@recorded
def load_font(
    path: Location, size: int | None = None, *, characters: str | None = None, extra: str = ""
) -> Font:
    """A font with digits and every character in the game's strings, and those in `extra`.

    `characters` gives the whole list instead. An outline font needs a `size`, in pixels.
    """
    file = locate(path, MAX_MEGABYTES)
    required = set(extra + (characters or "")) - {"\n"}
    likely = source.used_by(caller_file()) if characters is None else set()
    wanted = required | likely | (source.NUMBERS if characters is None else set())
    try:
        face = _open(file, size)
        present = {c for c in wanted if ord(c) <= LAST_CODE and face.get_char_index(ord(c))}
        if required - present or not present:
            raise refusal(file, _lacks((required or wanted) - present))
        if likely - present:
            warn(file, _lacks(likely - present) + "; drawing one with it will stop the game")
        return _cut(file, face, present)
    except (freetype.FT_Exception, OSError, EOFError, zlib.error) as error:
        reason = str(error).split(":")[-1].strip(" ()")
        raise refusal(file, f"it is not a BDF, PCF, TrueType or OpenType font ({reason})") from None


def _lacks(missing: set[str]) -> str:
    names = [f"{c!r} (U+{ord(c):04X})" for c in sorted(missing)]
    more = f" and {len(names) - 12} more" if len(names) > 12 else ""
    past = " (nothing past U+FFFF can be used)" if max(missing, default="") > "\uffff" else ""
    return f"it has no glyph for {', '.join(names[:12]) or 'an empty list'}{more}{past}"


def _open(path: Path, size: int | None) -> freetype.Face:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        data = stream.read(MAX_MEGABYTES * MEGABYTE + 1)
    if len(data) > MAX_MEGABYTES * MEGABYTE:
        raise refusal(path, f"it unpacks to more than the limit of {MAX_MEGABYTES} MB")
    # Editors add a byte-order mark to a BDF, or drop its last newline; FreeType takes neither.
    face = freetype.Face(io.BytesIO(data.removeprefix(codecs.BOM_UTF8) + b"\n"))
    if not any(each.encoding == freetype.FT_ENCODING_UNICODE for each in face.charmaps):
        raise refusal(path, "it is not encoded as Unicode: use the font's ISO10646 edition")
    if face.is_scalable:
        if size is None or not 1 <= size <= MAX_SIZE:
            raise refusal(path, f"an outline font needs a size of 1 to {MAX_SIZE}, such as size=12")
        face.set_pixel_sizes(0, size)
        return face
    # People know a bitmap font by either its nominal size or its line's height.
    strikes = face.available_sizes
    fitting = [i for i, s in enumerate(strikes) if size in (None, s.height, s.y_ppem >> 6)]
    if not fitting:
        heights = " or ".join(str(strike.height) for strike in strikes)
        raise refusal(path, f"it is a bitmap font {heights} pixels high, not {size}: omit size")
    face.select_size(fitting[0])
    return face


def _render(path: Path, face: freetype.Face, character: str) -> _Glyph:
    face.load_char(character, freetype.FT_LOAD_TARGET_MONO)
    glyph = face.glyph
    box = glyph.metrics
    reach = (box.width, box.height, box.horiAdvance, box.horiBearingX, box.horiBearingY)
    if max(map(abs, reach)) >> 6 > 2 * MAX_SIZE:
        raise refusal(path, f"its {character!r} is over the limit of {2 * MAX_SIZE} pixels")
    glyph.render(freetype.FT_RENDER_MODE_MONO)
    bitmap = glyph.bitmap
    if bitmap.rows and bitmap.pixel_mode != freetype.FT_PIXEL_MODE_MONO:
        raise refusal(path, "its bitmaps have greys or colours, and a font has one bit a pixel")
    rows = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    lit = np.unpackbits(rows, axis=1)[:, : bitmap.width]
    advance = max((glyph.advance.x + 32) >> 6, 0)
    # Some fonts pad every glyph to one box, which is not an overhang.
    lit_columns = np.flatnonzero(lit.any(axis=0)).tolist()
    if not lit_columns:
        return _Glyph(lit[:, :0], 0, glyph.bitmap_top, advance)
    first, last = lit_columns[0], lit_columns[-1]
    return _Glyph(lit[:, first : last + 1], glyph.bitmap_left + first, glyph.bitmap_top, advance)


def _cut(path: Path, face: freetype.Face, characters: set[str]) -> Font:
    above, below = face.size.ascender >> 6, -face.size.descender >> 6
    if max(abs(above), abs(below)) > 2 * MAX_SIZE:
        raise refusal(path, f"its lines are over the limit of {2 * MAX_SIZE} pixels")
    glyphs = {}
    total = 0
    for character in sorted(characters):
        glyphs[character] = glyph = _render(path, face, character)
        total += max(glyph.lit.shape[1], glyph.advance)
        if total > MAX_COLUMNS:
            raise refusal(
                path,
                f"{len(characters)} characters are too many at this size: side by side they may"
                f" take {MAX_COLUMNS:,} pixels",
            )
        # Lines grow to hold what sticks out above or below.
        above = max(above, glyph.top)
        below = max(below, len(glyph.lit) - glyph.top)
    return _build_font(glyphs, above, max(above + below, 1))


def _build_font(glyphs: dict[str, _Glyph], ascent: int, height: int) -> Font:
    """`glyphs` is in code point order. A plain Font is smaller and faster, where it is enough."""
    columns = {
        character: [
            int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")
            << (ascent - glyph.top)
            for column in glyph.lit.T
        ]
        for character, glyph in glyphs.items()
    }
    overhang = max(max(-glyph.left, glyph.right - glyph.advance) for glyph in glyphs.values())
    if overhang <= 0:
        padded_columns = {
            character: [0] * glyph.left + columns[character] + [0] * (glyph.advance - glyph.right)
            for character, glyph in glyphs.items()
        }
        return Font.from_columns(height, padded_columns)
    bitmaps = Font.from_columns(height, columns)
    return OverhangFont(
        bitmaps.codes,
        list(itertools.accumulate((glyph.advance for glyph in glyphs.values()), initial=0)),
        Font(height, (), bitmaps.starts, bitmaps.bits),
        [glyph.left + overhang for glyph in glyphs.values()],
        overhang,
    )
