"""Converts Tiled's XML to the layout of its JSON, so that one reader interprets both.

Attribute values stay strings. Unknown elements are skipped, as the specification recommends.
"""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

type Fields = dict[str, Any]

LAYER_TYPES = {
    "layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"
}  # fmt: skip
ARRAY_KEYS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
IMAGE_KEYS = {
    "source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"
}  # fmt: skip


def parse_xml(content: bytes) -> Fields:
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # the specification allows a namespace
    return _convert_element(root) | {"type": root.tag}


def _convert_element(element: Element) -> Fields:
    fields: Fields = dict(element.attrib)
    arrays: dict[str, list[Fields]] = {}
    for child in element:
        match child.tag:
            case "tileset" | "object" if element.tag == "template":
                fields[child.tag] = _convert_element(child)
            case "objectgroup" if element.tag == "tile":
                fields[child.tag] = _convert_element(child)
            case tag if tag in LAYER_TYPES:
                layer = _convert_element(child) | {"type": LAYER_TYPES[tag]}
                arrays.setdefault("layers", []).append(layer)
            case tag if tag in ARRAY_KEYS:
                arrays.setdefault(ARRAY_KEYS[tag], []).append(_convert_element(child))
            case "properties":
                properties = map(_convert_property, child.iterfind("property"))
                arrays.setdefault("properties", []).extend(properties)
            case "data":
                fields |= _convert_data(child)
            case "image":
                fields |= {
                    IMAGE_KEYS[key]: child.get(key) for key in IMAGE_KEYS & child.attrib.keys()
                }
                if not fields.get("image") and (data := child.findtext("data")):
                    fields["image"] = f"data:;base64,{data}"
            case "animation":
                fields[child.tag] = [frame.attrib for frame in child.iterfind("frame")]
            case "tileoffset":
                fields[child.tag] = child.attrib
            case "ellipse" | "capsule" | "point":
                fields[child.tag] = True
            case "polygon" | "polyline":
                pairs = [point.partition(",") for point in child.get("points", "").split()]
                fields[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
            case "text":
                fields[child.tag] = child.attrib | {"text": child.text}
    return fields | arrays


def _convert_property(element: Element) -> Fields:
    fields: Fields = dict(element.attrib)
    match element.get("type"):
        case "class":
            members = element.iterfind("properties/property")
            fields["value"] = [_convert_property(member) for member in members]
        case "list":
            fields["value"] = [_convert_property(item) for item in element.iterfind("item")]
        case _ if not element.get("value"):
            # A multiline string is the element's text. Without either, the default applies.
            fields.pop("value", None)
            if element.text and element.text.strip():
                fields["value"] = element.text
    return fields


def _convert_data(element: Element) -> Fields:
    encoding = element.get("encoding") or "xml"

    def get_data(parent: Element) -> str | list[str]:
        if encoding == "xml":
            return [tile.get("gid", "0") for tile in parent.iterfind("tile")]
        return parent.text or ""

    fields: Fields = {"encoding": encoding, "compression": element.get("compression")}
    if chunks := element.findall("chunk"):
        return fields | {"chunks": [chunk.attrib | {"data": get_data(chunk)} for chunk in chunks]}
    return fields | {"data": get_data(element)}
