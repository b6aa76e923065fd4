import json

import pytest

from breadcade.assets import AssetWarning, load_map
from breadcade.errors import UserError
from tests.assets.make import TILESET, layer, tiled_map
from tests.engine.rig import Rig

pytestmark = pytest.mark.filterwarnings("error")

LOST = '<objectgroup><object id="7" x="1e99" y="0"/></objectgroup>'
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def drawn(level):
    rig = Rig(size=(8, 2))
    rig.draw(level.draw)
    return " ".join(rig.art())


@pytest.mark.parametrize("packing", ["csv", "xml", "", "zlib", "gzip", "zstd"])
def test_a_map_with_an_external_tileset_draws_as_in_tiled(tmp_path, packing):
    level = load_map(tiled_map(tmp_path, layer([1, 0, 2, 3], packing=packing)))
    assert (level.width, level.height) == (8, 2)
    assert drawn(level) == "12..5588 34..559."


def test_a_json_map_with_an_embedded_collection_of_images_loads(tmp_path):
    tiled_map(tmp_path)
    tile = {"id": 5, "image": "art/tiles.png", "imagewidth": 10, "imageheight": 4}
    tileset = {
        "firstgid": 1, "name": "loose", "tilecount": 1, "columns": 0, "margin": 0, "spacing": 0,
        "tilewidth": 2, "tileheight": 2,
        "tiles": [{**tile, "x": 1, "y": 1, "width": 2, "height": 2}],
    }  # fmt: skip
    ground = {
        "type": "tilelayer", "name": "ground", "width": 4, "height": 1, "data": [0, 6, 0, 0],
        "opacity": 1, "visible": True,
    }  # fmt: skip
    (tmp_path / "a.tmj").write_text(json.dumps({
        "version": "1.10", "tiledversion": "1.10.1", "orientation": "orthogonal", "width": 4,
        "height": 1, "tilewidth": 2, "tileheight": 2, "infinite": False, "nextlayerid": 2,
        "nextobjectid": 1, "renderorder": "right-down", "tilesets": [tileset], "layers": [ground],
    }))  # fmt: skip
    assert drawn(load_map(tmp_path / "a.tmj")) == "..12.... ..34...."


def test_flipped_and_turned_tiles(tmp_path):
    clockwise, anticlockwise = DIAGONAL | ACROSS, DIAGONAL | DOWN
    cells = [1 | flips for flips in (ACROSS, DOWN, clockwise, anticlockwise)]
    assert drawn(load_map(tiled_map(tmp_path, layer(cells)))) == "21343124 43124213"


def test_layers_stack_and_a_hidden_one_still_collides(tmp_path):
    hidden = f'<group name="g" visible="0">{layer([0, 0, 0, 2], "walls")}</group>'
    level = load_map(tiled_map(tmp_path, layer([1, 1, 0, 0]), layer([0, 3, 0, 0], "top"), hidden))
    assert drawn(level) == "1288.... 3494...."
    assert level.flags_in(6, 0) == level.layer("walls").flags_in(7, 1) == level.flag("solid")
    with pytest.raises(ValueError, match="no layer 'wall': it has ground, top, walls"):
        level.layer("wall")


def test_properties_and_classes_become_flags(tmp_path):
    ticked = '<properties><property name="floor" type="bool" value="true"/></properties>'
    path = tiled_map(tmp_path, layer([1, 2 | ACROSS, 3, 0], inside=ticked))
    level = load_map(path)
    floor, solid, lava = map(level.flag, ("floor", "solid", "lava"))
    assert [level.flags_in(x, 0) for x in (0, 2, 4, 6)] == [floor, floor | solid, floor | lava, 0]
    level = load_map(path, flags=["solid", "lava"])
    assert [level.flags_in(x, 0) for x in (0, 2, 4)] == [0, 1, 2]
    with pytest.warns(AssetWarning, match="no tile has the flag 'soild'"):
        load_map(path, flags=["soild"])


def test_kept_tiles_can_be_placed_in_play(tmp_path):
    level = load_map(tiled_map(tmp_path, layer([1, 0, 0, 0])), keep=[2])
    level.layer("ground").set(1, 0, 1)
    assert drawn(level) == "1288.... 349....."


def test_objects_become_markers(tmp_path):
    objects = """<objectgroup name="things"><object id="1" name="door" type="exit" x="2.2" y="1"
        width="4" height="3"><properties><property name="to" type="int" value="2"/></properties>
        </object><object id="2" name="pit" gid="3" x="4" y="2" width="2" height="2"/>
        </objectgroup>"""
    path = tiled_map(tmp_path, layer([0] * 4), objects, backgroundcolor="#29adff")
    with pytest.warns(AssetWarning, match="picture of a tile object"):
        level = load_map(path)
    assert list(vars(level.find("door")).values()) == ["door", "exit", 2, 1, 4, 3, {"to": 2}]
    assert (level.find("pit").kind, level.find("pit").y, level.background) == ("lava", 0, 12)


@pytest.mark.parametrize(
    ("attributes", "tile", "feature"),
    [
        ('offsetx="3" offsety="0"', "", "offset"),
        ('parallaxx="0.5"', "", "parallax"),
        ('opacity="0.5"', "", "opacity"),
        ('tintcolor="#ff0000"', "", "tint"),
        ("", '<animation><frame tileid="1" duration="9"/></animation>', "animation"),
        ("", '<objectgroup><object id="1" x="0" y="0"/></objectgroup>', "collision shape"),
        ("", '<properties><property name="cost" type="int" value="3"/></properties>', "'cost'"),
    ],
)
def test_what_is_left_out_is_named(tmp_path, attributes, tile, feature):
    tileset = TILESET.replace("</tileset>", f'<tile id="0">{tile}</tile></tileset>')
    with pytest.warns(AssetWarning, match=f"level.tmx: .*{feature}.*layer 'ground'"):
        load_map(tiled_map(tmp_path, layer([1] * 4, attributes=attributes), tileset=tileset))


@pytest.mark.parametrize(
    ("ground", "header", "message"),
    [
        (layer([1] * 4), {"orientation": "isometric"}, "it is isometric"),
        (layer([1] * 4), {"width": 600, "height": 600}, "limits are 262,144 cells"),
        (layer([1] * 4), {"tilewidth": 129}, "tiles of 128x128"),
        (layer([1, 1, 1, 9]), {}, "uses tile 8"),
        (layer([1] * 3), {}, "does not hold 4x1 cells"),
        (layer([0] * 100_000, packing="zlib"), {}, "does not hold 4x1 cells, but more"),
        (layer([1] * 4, packing="zlib").replace("zlib", "zstd"), {}, "not valid zstd"),
        ("", {}, "no tile layer"),
        (layer([1] * 4) + LOST, {}, "object 7 has a position or size over"),
        ("<layer", {}, "not a map as Tiled saves them"),
    ],
    ids=range(10),
)
def test_what_cannot_be_drawn_is_refused(tmp_path, ground, header, message):
    with pytest.raises(UserError, match=message):
        load_map(tiled_map(tmp_path, ground, **header))


@pytest.mark.parametrize("lost", ["sets/set.tsx", "art/tiles.png"])
def test_a_missing_tileset_or_image_is_named(tmp_path, lost):
    path = tiled_map(tmp_path, layer([1] * 4))
    (tmp_path / lost).unlink()
    with pytest.raises(UserError, match=f"no file {lost.split('/')[1]}"):
        load_map(path)


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    path = tiled_map(tmp_path, layer([1, 0, 2, 3]))
    for file in (path, tmp_path / "sets/set.tsx"):
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    assert drawn(load_map(path)) == "12..5588 34..559."
