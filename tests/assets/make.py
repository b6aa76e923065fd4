"""Small asset files, written as the tools that make them do."""

import base64
import gzip
import json
import struct
import zlib
from compression import zstd

import numpy as np
from PIL import Image

from breadcade import PICO8
from tests.engine.rig import Rig


def picture(art):
    """An RGBA image of text art."""
    colours = {f"{i:x}": (*c.to_bytes(3, "big"), 255) for i, c in enumerate(PICO8.colours)}
    rows = [[colours.get(c, (9, 9, 9, 0)) for c in row] for row in art.split()]
    return Image.fromarray(np.array(rows, np.uint8))


def art_of(sprite, frame=0):
    return " ".join(
        "".join("0123456789abcdef."[sprite.get(x, y, frame)] for x in range(sprite.width))
        for y in range(sprite.height)
    )


TILESET = """<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="set" tilewidth="2" tileheight="2" spacing="1" margin="1"
  tilecount="3" columns="3">
 <image source="../art/tiles.png" width="10" height="4"/>
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2" type="lava"/>
</tileset>
"""


COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def encode_base64(cells, compression):
    content = struct.pack(f"<{len(cells)}I", *cells)
    return base64.b64encode(COMPRESSORS[compression](content)).decode()


def layer(cells, name="ground", attributes="", packing="csv", inside=""):
    if packing == "csv":
        data = f'<data encoding="csv">\n{",".join(map(str, cells))}\n</data>'
    elif packing == "xml":
        tiles = (f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in cells)
        data = f"<data>{''.join(tiles)}</data>"
    else:
        how = f' compression="{packing}"' * bool(packing)
        data = f'<data encoding="base64"{how}>\n {encode_base64(cells, packing)}\n</data>'
    return f'<layer id="1" name="{name}" width="4" height="1" {attributes}>{inside}{data}</layer>'


def tiled_map(folder, *layers, tileset=TILESET, **header):
    """A map of 4x1 tiles of 2x2, with its tileset and its image each in another folder."""
    for name in ("art", "sets", "maps"):
        (folder / name).mkdir(exist_ok=True)
    picture("eeeeeeeeee e12e55e88e e34e55e9.e eeeeeeeeee").save(folder / "art/tiles.png")
    (folder / "sets/set.tsx").write_text(tileset)
    header = {
        "version": "1.10", "tiledversion": "1.10.1", "orientation": "orthogonal",
        "renderorder": "right-down", "width": 4, "height": 1, "tilewidth": 2, "tileheight": 2,
        "infinite": 0, "nextlayerid": 9, "nextobjectid": 9, **header,
    }  # fmt: skip
    attributes = " ".join(f'{k}="{v}"' for k, v in header.items() if v is not None)
    path = folder / "maps/level.tmx"
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map {attributes}>\n'
        f'<tileset firstgid="1" source="../sets/set.tsx"/>\n{"".join(layers)}\n</map>\n'
    )
    return path


def write_json_map(directory, *layers, **header):
    """The JSON equivalent of `tiled_map`, with only the required fields."""
    if not (directory / "sets/set.tsx").exists():
        tiled_map(directory)
    fields = {
        "orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 2, "tileheight": 2,
        "tilesets": [{"firstgid": 1, "source": "../sets/set.tsx"}], "layers": layers, **header,
    }  # fmt: skip
    path = directory / "maps/level.tmj"
    path.write_text(json.dumps(fields))
    return path


def make_json_layer(data, **fields):
    return {"type": "tilelayer", "name": "ground", "width": 4, "height": 1, "data": data, **fields}


def render_level(level):
    """The level as text art, with a space between rows."""
    rig = Rig(size=(level.width, level.height))
    rig.draw(level.draw)
    return " ".join(rig.art())


def sfx(notes, speed=12, loop=(0, 0)):
    """A line of __sfx__, from notes of five digits: pitch, waveform, volume and effect."""
    return f"00{speed:02x}{loop[0]:02x}{loop[1]:02x}" + "".join(notes.split()).ljust(160, "0")


def cart(folder, sounds=("21050",)):
    """Sprite 1 has a corner of colours, sprite 2 is solid, and sprite 128 is also map."""
    gfx = ["00000000" + "12300000" + "8" * 8] + ["00000000" + "f0000000" + "8" * 8] * 7
    gfx += ["0"] * 56 + ["20"]
    lines = [
        "pico-8 cartridge // http://www.pico-8.com", "version 42", "__lua__", "print('♥')",
        "__gfx__", *gfx, "__gff__", "000381", "__map__", "010002", "0201",
        "__sfx__", *(each if len(each) == 168 else sfx(each) for each in sounds),
    ]  # fmt: skip
    path = folder / "game.p8"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


GLYPHS = {
    "A": (0, ".#. #.# ### #.#"),
    "g": (-2, "## ## .# #."),
    "中": (-1, "..#.. ##### #.#.# ##### ..#.."),
    "文": (-1, "..#.. ##### .#.#. ..#.. ##.##"),
    "字": (-1, "##### #...# ..#.. ##### .##.."),
    "a": (0, ".## ###"),
    **{digit: (0, "# #") for digit in "0123456789"},
}


# The x offset and advance of glyphs that reach over their neighbours.
OVERHANGS = {"g": (-1, 2), "中": (0, 3), "文": (-2, 2), "a": (-3, 0)}


def bdf(folder, registry="ISO10646", metrics=None):
    lines = [
        "STARTFONT 2.1", f"FONT -test-tiny-medium-r-normal--6-60-75-75-p-40-{registry}-1",
        "SIZE 6 75 75", "FONTBOUNDINGBOX 5 6 0 -2", "STARTPROPERTIES 6", "PIXEL_SIZE 6",
        "FONT_ASCENT 4", "FONT_DESCENT 2", "DEFAULT_CHAR 65", f'CHARSET_REGISTRY "{registry}"',
        'CHARSET_ENCODING "1"', "ENDPROPERTIES", f"CHARS {len(GLYPHS)}",
    ]  # fmt: skip
    for character, (drop, art) in sorted(GLYPHS.items()):
        rows = art.replace("#", "1").replace(".", "0").split()
        offset, advance = (metrics or {}).get(character, (0, len(rows[0]) + 1))
        lines += [
            f"STARTCHAR U+{ord(character):04X}", f"ENCODING {ord(character)}", "SWIDTH 500 0",
            f"DWIDTH {advance} 0", f"BBX {len(rows[0])} {len(rows)} {offset} {drop}", "BITMAP",
            *(f"{int(row.ljust(8, '0'), 2):02X}" for row in rows), "ENDCHAR",
        ]  # fmt: skip
    path = folder / "tiny.bdf"
    path.write_text("\n".join([*lines, "ENDFONT", ""]))
    return path
