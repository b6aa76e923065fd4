"""Infinite maps, and tiles that are not the size of a cell."""

import pytest
from PIL import Image

from breadcade.assets import load_map
from breadcade.errors import UserError
from tests.assets.make import (
    TILESET,
    encode_base64,
    layer,
    picture,
    render_level,
    tiled_map,
    write_json_map,
)

pytestmark = pytest.mark.filterwarnings("error")

FLIP_DIAGONAL, HEXAGONAL_ROTATION = 1 << 29, 1 << 28


def write_infinite_map(directory, map_format, *layers):
    """Each layer is a dict from a chunk's column and row to its 2x1 cells."""
    json_layers, xml_layers = [], []
    for chunks in layers:
        encoded = [(x, y, encode_base64(cells, "zlib")) for (x, y), cells in chunks.items()]
        json_layers.append({
            "type": "tilelayer", "encoding": "base64", "compression": "zlib",
            "chunks": [{"x": x, "y": y, "width": 2, "height": 1, "data": d} for x, y, d in encoded],
        })  # fmt: skip
        content = "".join(
            f'<chunk x="{x}" y="{y}" width="2" height="1">{data}</chunk>' for x, y, data in encoded
        )
        xml_layers.append(
            f'<layer><data encoding="base64" compression="zlib">\n{content}</data></layer>'
        )
    if map_format == "json":
        objects = {"type": "objectgroup", "objects": [{"name": "start", "x": -2, "y": -2}]}
        return write_json_map(directory, *json_layers, objects, infinite=True)
    objects = '<objectgroup><object name="start" x="-2" y="-2"/></objectgroup>'
    return tiled_map(directory, *xml_layers, objects, infinite=1)


@pytest.mark.parametrize("map_format", ["xml", "json"])
def test_infinite_map_spans_chunks_of_all_layers(tmp_path, map_format):
    layers = {(-2, -1): [1, 2], (40, 40): [0, 0]}, {}, {(0, 0): [3, 0]}
    level = load_map(write_infinite_map(tmp_path, map_format, *layers))
    assert render_level(level) == "1255.... 3455.... ....88.. ....9..."
    assert (level.origin_x, level.origin_y) == (-4, -2)
    start = level.find("start")
    assert (start.x, start.y, level.flags_in(start.x, start.y)) == (2, 0, level.flag("solid"))


def test_infinite_map_without_tiles_has_its_nominal_size(tmp_path):
    level = load_map(write_infinite_map(tmp_path, "xml", {}))
    assert (level.width, level.height) == (8, 2)


def test_infinite_map_with_distant_chunks_is_rejected(tmp_path):
    path = write_infinite_map(tmp_path, "json", {(0, 0): [1, 1], (10**6, 10**6): [1, 1]})
    with pytest.raises(UserError, match="1000002x1000001 tiles.*262,144 cells"):
        load_map(path)


def test_hexagonal_rotation_bit_is_ignored(tmp_path):
    level = load_map(tiled_map(tmp_path, layer([1, 1 | HEXAGONAL_ROTATION, HEXAGONAL_ROTATION, 0])))
    assert [level.layers[0].get(column, 0) for column in range(3)] == [1, 1, 0]


def write_collection_map(directory, art, cells, attributes="", content="", **header):
    """A map of 2x2 cells, each 2x2 pixels, whose only tile is `art`."""
    tileset = f"""<tileset {attributes}>{content}
        <tile id="0" type="tree"><image source="tree.png"/></tile></tileset>"""
    ground = layer(cells).replace('width="4" height="1"', "")
    path = tiled_map(directory, ground, tileset=tileset, **{"width": 2, "height": 2} | header)
    picture(art).save(directory / "sets/tree.png")
    return path


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ([0, 0, 1, 0], {}, ".... 123. 456. 7.9."),
        ([0, 0, 1, 1], {}, ".... 1212 4545 7.7."),
        ([0, 0, 1, 1], {"renderorder": "left-down"}, ".... 1232 4565 7.9."),
        ([1, 0, 1, 0], {}, "456. 123. 456. 7.9."),
        ([1, 0, 1, 0], {"renderorder": "right-up"}, "456. 729. 456. 7.9."),
        ([0, 0, 1 | FLIP_DIAGONAL, 0], {}, ".... 147. 25.. 369."),
        ([0, 0, 0, 1], {"content": '<tileoffset x="-1" y="-1"/>'}, ".123 .456 .7.9 ...."),
    ],
)
def test_large_tile_extends_up_and_right_in_render_order(tmp_path, cells, options, expected):
    level = load_map(write_collection_map(tmp_path, "123 456 7.9", cells, **options))
    assert render_level(level) == expected
    flags = [level.flags_in(x, y) for y in (0, 2) for x in (0, 2)]
    assert flags == [int(cell != 0) for cell in cells]


@pytest.mark.parametrize(
    ("art", "attributes", "expected"),
    [
        ("8", "", "...... 8....."),
        ("8", 'tilerendersize="grid"', "888888 888888"),
        ("8", 'tilerendersize="grid" fillmode="preserve-aspect-fit"', "..88.. ..88.."),
    ],
)
def test_small_tile_follows_render_size(tmp_path, art, attributes, expected):
    path = write_collection_map(tmp_path, art, [1], attributes, width=1, height=1, tilewidth=6)
    assert render_level(load_map(path)) == expected


def test_kept_tile_must_fit_in_a_cell(tmp_path):
    level = load_map(write_collection_map(tmp_path, "8", [0] * 4), keep=[0])
    level.layers[0].set(1, 0, 1)
    assert render_level(level) == ".... ..8. .... ...."
    with pytest.raises(UserError, match="cannot keep tile 0, which does not fit in one cell"):
        load_map(write_collection_map(tmp_path, "888", [0] * 4), keep=[0])


def test_large_tiles_are_rejected_past_the_limits(tmp_path):
    digits = [f"{number:03x}8" for number in range(300)]
    art = " ".join("".join(d[half : half + 2] for d in digits) for half in (0, 2))
    path = write_collection_map(tmp_path, art, [1] + [0] * 299, width=300, height=1)
    with pytest.raises(UserError, match="more than 255 different cells"):
        load_map(path)
    path = write_collection_map(tmp_path, "8", [1] * 300, width=300, height=1)
    Image.new("RGB", (128, 128)).save(tmp_path / "sets/tree.png")
    with pytest.raises(UserError, match="more than the limit of 1,048,576 cells"):
        load_map(path)


def test_tile_beyond_its_image_is_rejected(tmp_path):
    tileset = TILESET.replace('tilecount="3"', 'tilecount="9"')
    with pytest.raises(UserError, match="tile 3 of tileset 'set'.*outside its 10x4 image"):
        load_map(tiled_map(tmp_path, layer([4, 0, 0, 0]), tileset=tileset))
