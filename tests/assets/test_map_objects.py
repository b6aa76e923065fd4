"""Objects, templates and properties."""

import json

import pytest

from breadcade.assets import load_map
from breadcade.errors import UserError
from tests.assets.make import TILESET, layer, make_json_layer, tiled_map, write_json_map

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*the picture of a tile object")

FLIP_X = 1 << 31
GROUND = layer([1] * 4)
ITEMS = """<tileset name="items" tilewidth="2" tileheight="2" margin="1" spacing="1">
    <image source="../art/tiles.png"/>
    <tile id="0" type="coin"><properties>
        <property name="value" type="int" value="1"/><property name="spin" value="slow"/>
        <property name="sound" type="file" value="coin.wav"/></properties></tile>
    <tile id="1" class="key"/></tileset>"""
COIN_TEMPLATES = {
    "coin.tx": """<template><tileset firstgid="1" source="items.tsx"/>
        <object name="coin" gid="1" width="6" height="4"><properties>
        <property name="value" type="int" value="5"/></properties></object></template>""",
    "coin.tj": json.dumps({
        "type": "template", "tileset": {"firstgid": 1, "source": "items.tsx"},
        "object": {
            "name": "coin", "gid": 1, "width": 6, "height": 4,
            "properties": [{"name": "value", "type": "int", "value": 5}],
        },
    }),
}  # fmt: skip


def load_objects(directory, map_format, objects):
    """Save `objects` in a group, in a map whose second tileset is ITEMS, and load them."""
    elements = [" ".join(f'{key}="{value}"' for key, value in item.items()) for item in objects]
    content = "".join(f"<object {element}/>" for element in elements)
    path = tiled_map(
        directory,
        '<tileset firstgid="4" source="../sets/items.tsx"/>',
        GROUND,
        f"<group><objectgroup>{content}</objectgroup></group>",
    )
    for name, text in {"items.tsx": ITEMS, **COIN_TEMPLATES}.items():
        (directory / "sets" / name).write_text(text)
    if map_format == "json":
        tilesets = [
            {"firstgid": 1, "source": "../sets/set.tsx"},
            {"firstgid": 4, "source": "../sets/items.tsx"},
        ]
        group = {"type": "group", "layers": [{"type": "objectgroup", "objects": objects}]}
        path = write_json_map(directory, make_json_layer([1] * 4), group, tilesets=tilesets)
    return load_map(path).objects


def get_box(marker):
    return marker.x, marker.y, marker.width, marker.height


@pytest.mark.parametrize("map_format", ["xml", "json"])
@pytest.mark.parametrize("template", COIN_TEMPLATES)
def test_template_instance_inherits_and_overrides(tmp_path, map_format, template):
    overrides = [
        {}, {"gid": 4 | FLIP_X}, {"gid": 5}, {"name": "big", "type": "gem"},
        {"width": 8, "height": 10},
    ]  # fmt: skip
    instance = {"template": f"../sets/{template}", "x": 1, "y": 10}
    markers = load_objects(tmp_path, map_format, [instance | fields for fields in overrides])
    assert [marker.kind for marker in markers] == ["coin", "coin", "key", "gem", "coin"]
    assert [marker.name for marker in markers] == ["coin", "coin", "coin", "big", "coin"]
    assert list(map(get_box, markers)) == [(1, 6, 6, 4)] * 4 + [(1, 0, 8, 10)]
    assert markers[0].properties == {"value": 5, "spin": "slow", "sound": "../sets/coin.wav"}
    assert markers[2].properties == {"value": 5}


def test_template_tileset_need_not_be_in_map(tmp_path):
    load_objects(tmp_path, "xml", [])
    objects = """<objectgroup><object template="../sets/coin.tx"><properties>
        <property name="value" type="int" value="0"/></properties></object>
        <object template="../sets/coin.tx"/></objectgroup>"""
    markers = load_map(tiled_map(tmp_path, GROUND, objects)).objects
    assert [(m.kind, m.properties["value"]) for m in markers] == [("coin", 0), ("coin", 5)]


def test_template_errors_name_the_file(tmp_path):
    path = tiled_map(tmp_path, GROUND, '<objectgroup><object template="a.tx"/></objectgroup>')
    with pytest.raises(UserError, match="level.tmx: there is no file a.tx"):
        load_map(path)
    (path.parent / "a.tx").write_text('<template><object template="a.tx"/></template>')
    with pytest.raises(UserError, match="a.tx: object: a template cannot be an instance"):
        load_map(path)
    (path.parent / "a.tx").write_text('<template><object gid="1"/></template>')
    with pytest.raises(UserError, match="a.tx: object: gid 1 is in none of the tilesets"):
        load_map(path)


@pytest.mark.parametrize("map_format", ["xml", "json"])
def test_omitted_size_is_zero_or_that_of_the_tile(tmp_path, map_format):
    objects = [{"width": 32}, {"height": 32}, {"gid": 1, "y": 8}]
    markers = load_objects(tmp_path, map_format, objects)
    assert list(map(get_box, markers)) == [(0, 0, 32, 0), (0, 0, 0, 32), (0, 6, 2, 2)]


@pytest.mark.parametrize(
    ("alignment", "expected"), [("topleft", (8, 8)), ("center", (6, 5)), ("bottomright", (4, 2))]
)
def test_tile_object_follows_tileset_alignment(tmp_path, alignment, expected):
    tileset = TILESET.replace('name="set"', f'objectalignment="{alignment}"')
    objects = '<objectgroup><object gid="1" x="8" y="8" width="4" height="6"/></objectgroup>'
    (marker,) = load_map(tiled_map(tmp_path, GROUND, objects, tileset=tileset)).objects
    assert (marker.x, marker.y) == expected


# Name: type, XML attributes and content, JSON value, expected value.
PROPERTIES = {
    "text": ("string", ">a\nb", "a\nb", "a\nb"),
    "digits": ("string", 'value="007">', "007", "007"),
    "empty": ("string", 'value="">', "", ""),
    "count": ("int", 'value="-3">', -3, -3),
    "default": ("int", ">", 0, 0),
    "rate": ("float", 'value="2">', 2, 2.0),
    "off": ("bool", 'value="false">', False, False),
    "tint": ("color", 'value="#80010203">', "#80010203", 0x010203),
    "unset": ("color", 'value="">', "", None),
    "next": ("file", 'value="../b.tmx">', "../b.tmx", "../b.tmx"),
    "no_file": ("file", 'value="">', "", ""),
    "target": ("object", 'value="7">', 7, 7),
    "defaults": ("class", 'propertytype="Stats">', {}, {}),
    "stats": (
        "class",
        """><properties><property name="speed" type="int" value="3"/>
        <property name="aura" type="class"><properties>
        <property name="tint" type="color" value="#ff010203"/></properties></property>
        </properties>""",
        {"speed": 3, "aura": {"tint": "#ff010203"}},
        {"speed": 3, "aura": {"tint": "#ff010203"}},
    ),
    "items": (
        "list",
        '><item value="a"/><item type="list"><item type="bool" value="true"/></item>',
        [{"value": "a"}, {"type": "list", "value": [{"type": "bool", "value": True}]}],
        ["a", [True]],
    ),
}


def test_properties_of_every_type_agree_in_xml_and_json(tmp_path):
    elements, items, expected = [], [], {}
    for name, (type_name, xml_content, json_value, expected_value) in PROPERTIES.items():
        elements.append(f'<property name="{name}" type="{type_name}" {xml_content}</property>')
        items.append({"name": name, "type": type_name, "value": json_value})
        expected[name] = expected_value
    for path in (
        tiled_map(tmp_path, f"<properties>{''.join(elements)}</properties>", GROUND),
        write_json_map(tmp_path, make_json_layer([1] * 4), properties=items),
    ):
        assert repr(load_map(path).properties) == repr(expected)  # repr tells 2 from 2.0


def test_find_by_id_follows_object_property(tmp_path):
    objects = """<objectgroup><object id="3" name="switch"><properties>
        <property name="opens" type="object" value="7"/></properties></object>
        <object id="7" name="door"/></objectgroup>"""
    level = load_map(tiled_map(tmp_path, GROUND, objects))
    assert level.find_by_id(level.find("switch").properties["opens"]).name == "door"
    with pytest.raises(ValueError, match="no object with ID 0"):
        level.find_by_id(0)
