"""Tiled's XML and JSON, in current and older versions."""

import base64
import json

import pytest

from breadcade.assets import AssetWarning, load_map
from breadcade.assets.tiled.document import Colour, FileReference
from breadcade.assets.tiled.reader import read_map
from breadcade.errors import UserError
from tests.assets.make import (
    COMPRESSORS,
    TILESET,
    encode_base64,
    layer,
    make_json_layer,
    render_level,
    tiled_map,
    write_json_map,
)

pytestmark = pytest.mark.filterwarnings("error")

CELLS = [1, 0, 2, 3]
EXPECTED_ART = "12..5588 34..559."
JSON_TILESET = {
    "name": "set", "image": "../art/tiles.png",
    "tilewidth": 2, "tileheight": 2, "margin": 1, "spacing": 1,
}  # fmt: skip


def test_load_map_needs_no_optional_attribute(tmp_path):
    optional = "version tiledversion renderorder infinite nextlayerid nextobjectid".split()
    tileset = """<tileset tilewidth="2" tileheight="2" margin="1" spacing="1">
        <image source="../art/tiles.png"/><future/></tileset>"""
    ground = '<layer><data encoding="csv">1,0,2,3</data></layer>'
    objects = "<objectgroup><object/></objectgroup><group/><imagelayer/>"
    level = load_map(
        tiled_map(tmp_path, ground, objects, tileset=tileset, **dict.fromkeys(optional))
    )
    assert render_level(level) == EXPECTED_ART
    assert list(vars(level.objects[0]).values()) == ["", "", 0, 0, 0, 0, {}]


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_load_map_decodes_base64_in_json(tmp_path, compression):
    data = encode_base64(CELLS, compression)
    ground = make_json_layer(data, encoding="base64", compression=compression)
    assert render_level(load_map(write_json_map(tmp_path, ground))) == EXPECTED_ART


def test_load_map_reads_json_tileset_from_xml_map(tmp_path):
    path = tiled_map(tmp_path, layer(CELLS))
    path.write_text(path.read_text().replace("set.tsx", "set.tsj"))
    tileset = JSON_TILESET | {"tiles": [{"id": 2, "class": "lava"}]}
    (tmp_path / "sets/set.tsj").write_text(json.dumps(tileset))
    level = load_map(path)
    assert (render_level(level), level.flags_in(6, 0)) == (EXPECTED_ART, level.flag("lava"))


def test_load_map_reads_json_from_before_tiled_1_2(tmp_path):
    tileset = JSON_TILESET | {
        "firstgid": 1,
        "tiles": {"2": {"type": "lava"}},
        "tileproperties": {"1": {"solid": True}},
        "tilepropertytypes": {"1": {"solid": "bool"}},
    }
    path = write_json_map(
        tmp_path, make_json_layer(CELLS), tilesets=[tileset], version=1,
        properties={"fog": "#ff010203", "title": "Cave"}, propertytypes={"fog": "color"},
    )  # fmt: skip
    level = load_map(path, flags=["solid", "lava"])
    assert [level.flags_in(x, 0) for x in (0, 4, 6)] == [0, 1, 2]
    assert level.properties == {"fog": 0x010203, "title": "Cave"}


def test_load_map_reads_embedded_image_with_transparent_colour(tmp_path):
    tiled_map(tmp_path)
    data = base64.b64encode((tmp_path / "art/tiles.png").read_bytes()).decode()
    image = f'<image format="png" trans="ff004d"><data encoding="base64">{data}</data></image>'
    tileset = TILESET.replace('<image source="../art/tiles.png" width="10" height="4"/>', image)
    level = load_map(tiled_map(tmp_path, layer(CELLS), tileset=tileset))
    assert render_level(level) == EXPECTED_ART.replace("8", ".")


def test_load_map_skips_empty_image_layer_without_warning(tmp_path):
    xml_layer = '<imagelayer name="sky" offsetx="3"><image source=""/></imagelayer>'
    json_layer = {"type": "imagelayer", "name": "sky", "image": ""}
    for path in (
        tiled_map(tmp_path, xml_layer, layer(CELLS)),
        write_json_map(tmp_path, json_layer, make_json_layer(CELLS)),
    ):
        assert render_level(load_map(path)) == EXPECTED_ART


def test_load_map_keeps_tile_positions_after_image_is_widened(tmp_path):
    tileset = TILESET.replace('width="10"', 'width="7"')
    path = tiled_map(tmp_path, layer([1, 2, 0, 0]), tileset=tileset)
    with pytest.warns(AssetWarning, match="had 2 columns when saved, and now has 3"):
        assert render_level(load_map(path)) == "1255.... 3455...."


@pytest.mark.parametrize(
    ("encoding", "declaration"),
    [("utf-16", "UTF-16"), ("latin-1", "ISO-8859-1"), ("utf-8", "UTF-8")],
)
def test_load_map_follows_xml_declaration(tmp_path, encoding, declaration):
    path = tiled_map(tmp_path, layer(CELLS, "NAME"))
    text = path.read_text().replace("NAME", "forêt").replace("UTF-8", declaration)
    text = text.replace("<map ", '<!DOCTYPE map SYSTEM "map.dtd"><!-- { --><map xmlns="urn:tmx" ')
    path.write_text(text, encoding)
    assert load_map(path).names == ["forêt"]


def test_read_map_keeps_fields_that_are_not_drawn(tmp_path):
    animation = '<tile id="0"><animation><frame tileid="2" duration="90"/></animation></tile>'
    group = """<group offsetx="1.5" parallaxy="0.5" tintcolor="#80ff0000" opacity="0.25">
        <imagelayer x="3" y="4" repeatx="1"><image source="sky.png"/></imagelayer>
        <objectgroup><object><polygon points="0,0 2.5,-1"/></object></objectgroup></group>"""
    xml_path = tiled_map(
        tmp_path, group, tileset=TILESET.replace("</tileset>", animation + "</tileset>")
    )
    polygon = {"polygon": [{"x": 0, "y": 0}, {"x": 2.5, "y": -1}]}
    json_path = write_json_map(tmp_path, {
        "type": "group", "offsetx": 1.5, "parallaxy": 0.5, "tintcolor": "#80ff0000",
        "opacity": 0.25,
        "layers": [
            {"type": "imagelayer", "offsetx": 3, "offsety": 4, "repeatx": True, "image": "sky.png"},
            {"type": "objectgroup", "objects": [polygon]},
        ],
    })  # fmt: skip
    for path in (xml_path, json_path):
        document = read_map(path)
        (group,) = document.layers
        sky, shapes = group.layers
        assert (group.offset, group.parallax_factor) == ((1.5, 0), (1, 0.5))
        assert (group.tint_colour, group.opacity) == (Colour(0xFF0000, 0x80), 0.25)
        assert (sky.offset, sky.repeat_x, sky.repeat_y) == ((3, 4), True, False)
        assert sky.image.source == FileReference("sky.png", path)
        assert shapes.objects[0].points == [(0, 0), (2.5, -1)]
        assert document.tilesets[1].tiles[0].animation == [(2, 90)]


INVALID_LAYERS = {
    "layer 'ground': the cell at column 1, row 0 .* not '-1'": make_json_layer([1, -1, 0, 0]),
    "not '1.5'": make_json_layer([1.5, 0, 0, 0]),
    "not '4294967296'": make_json_layer([1 << 32, 0, 0, 0]),
    "not valid Base64": make_json_layer("AA!A", encoding="base64"),
    "not one complete zlib stream": make_json_layer(
        encode_base64(CELLS, "zlib")[:-4], encoding="base64", compression="zlib"
    ),
    "4x1 cells, but more": make_json_layer(
        encode_base64([0] * 100_000, "zstd"), encoding="base64", compression="zstd"
    ),
    "compression must be one of zlib, gzip, zstd": make_json_layer("", compression="lz4"),
    "opacity must be a finite number, not '0,5'": make_json_layer(CELLS, opacity="0,5"),
    "offsetx must have a value, not null": make_json_layer(CELLS, offsetx=None),
    "tintcolor must be a colour": make_json_layer(CELLS, tintcolor="red"),
    "tiles outside the map's 4x1 cells": make_json_layer(CELLS, x=1),
    "limits are 262,144 cells": make_json_layer([], width=10**9, height=10**9),
    "required field 'data' is missing": make_json_layer(None),
    "layer 0 must be a JSON object": 7,
}


@pytest.mark.parametrize("message", INVALID_LAYERS)
def test_load_map_names_invalid_field(tmp_path, message):
    with pytest.raises(UserError, match=f"level.tmj: .*{message}"):
        load_map(write_json_map(tmp_path, INVALID_LAYERS[message]))


def test_load_map_rejects_tileset_file_and_deep_nesting(tmp_path):
    path = tiled_map(tmp_path, "<group>" * 5000 + "</group>" * 5000)
    with pytest.raises(UserError, match="nested too deeply"):
        load_map(path)
    with pytest.raises(UserError, match="set.tsx: it is a file of type 'tileset', not a map"):
        load_map(tmp_path / "sets/set.tsx")
