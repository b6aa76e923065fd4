"""Reads a map, with the tilesets and templates that it refers to. Images are not opened."""

import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from breadcade.assets.files import locate, refusal
from breadcade.assets.tiled import layer_data
from breadcade.assets.tiled.document import (
    ID_MASK,
    AnimationFrame,
    Chunk,
    FileReference,
    GroupLayer,
    Image,
    ImageLayer,
    Layer,
    Map,
    MapObject,
    ObjectLayer,
    ObjectShape,
    Template,
    Tile,
    TileLayer,
    Tileset,
    resolve_gid,
)
from breadcade.assets.tiled.properties import read_properties
from breadcade.assets.tiled.records import Record
from breadcade.assets.tiled.xml_format import parse_xml

MAX_MEGABYTES = 4
MAX_CELLS = 512 * 512  # in all layers together

RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")
OBJECT_ALIGNMENTS = (
    "unspecified", "topleft", "top", "topright", "left", "center", "right",
    "bottomleft", "bottom", "bottomright",
)  # fmt: skip
SHAPES: tuple[ObjectShape, ...] = ("ellipse", "capsule", "point", "polygon", "polyline", "text")


def read_map(path: Path) -> Map:
    """Raises UserError if a file is missing, malformed or over a limit."""
    try:
        return _MapReader().read_map(path)
    except RecursionError:
        raise refusal(path, "its groups or properties are nested too deeply") from None


def _parse_file(path: Path, file_type: str) -> Record:
    try:
        content = path.read_bytes()
        # Tiled does not tie a format to a file extension.
        is_xml = re.match(rb"[^{<]*<", content)
        fields = parse_xml(content) if is_xml else json.loads(content)
    except OSError as error:
        raise refusal(path, f"cannot read it: {error.strerror}") from None
    except (ValueError, LookupError, ElementTree.ParseError) as error:
        raise refusal(path, f"it is not a {file_type} as Tiled saves them ({error})") from None
    if not isinstance(fields, dict):
        raise refusal(path, f"it is not a {file_type} as Tiled saves them (not a JSON object)")
    record = Record(fields, path)
    if (actual_type := record.get_string("type", file_type)) != file_type:
        raise refusal(path, f"it is a file of type '{actual_type}', not a {file_type}")
    return record


def _get_class_name(record: Record) -> str:
    """Tiled 1.9 saved the class of an object or a tile as `class`; other versions, as `type`."""
    return record.get_string("class", "") or record.get_string("type", "")


def _read_image(record: Record) -> Image | None:
    source = record.get_string("image", "")
    if not source:
        return None
    data_url = re.fullmatch(r"data:[^,]*;base64,(.*)", source, re.DOTALL)
    return Image(
        source=(
            layer_data.decode_base64(record, data_url[1])
            if data_url
            else FileReference(source, record.path)
        ),
        width=record.get_int("imagewidth", 0),
        height=record.get_int("imageheight", 0),
        transparent_colour=record.get_colour("transparentcolor"),
    )


def _list_tiles(tileset: Record) -> list[Record]:
    if not isinstance(tileset.fields.get("tiles"), dict) and "tileproperties" not in tileset:
        return tileset.get_records("tiles", "tile")
    # Before Tiled 1.2, JSON had three objects with tile IDs as keys.
    tiles, properties, property_types = map(
        tileset.get_record, ("tiles", "tileproperties", "tilepropertytypes")
    )
    records = []
    for tile_id in tiles.fields | properties.fields:
        fields = tiles.get_record(tile_id).fields | {
            "id": tile_id,
            "properties": properties.fields.get(tile_id),
            "propertytypes": property_types.fields.get(tile_id),
        }
        records.append(tileset.make_child(fields, f"tile {tile_id}"))
    return records


class _MapReader:
    def __init__(self) -> None:
        self._tileset_cache: dict[Path, Tileset] = {}
        self._template_cache: dict[tuple[Path, str], Template] = {}
        self._cell_count = 0

    def read_map(self, path: Path) -> Map:
        record = _parse_file(path, "map")
        infinite = record.get_bool("infinite")
        document = Map(
            path=path,
            class_name=record.get_string("class", ""),
            properties=read_properties(record),
            orientation=record.get_string("orientation"),
            render_order=record.get_choice("renderorder", *RENDER_ORDERS),
            infinite=infinite,
            column_count=record.get_int("width", 0)
            if infinite
            else record.get_int("width", None, 1),
            row_count=record.get_int("height", 0)
            if infinite
            else record.get_int("height", None, 1),
            tile_width=record.get_int("tilewidth", minimum=1),
            tile_height=record.get_int("tileheight", minimum=1),
            parallax_origin=record.get_point("parallaxorigin"),
            background_colour=record.get_colour("backgroundcolor"),
            tilesets=self._read_tilesets(record.get_records("tilesets", "tileset")),
            layers=[],
        )
        document.layers = self._read_layers(record, document)
        return document

    def _read_tilesets(self, entries: list[Record]) -> dict[int, Tileset]:
        tilesets = {}
        for entry in entries:
            # An empty tileset may share its first GID with the next, which then owns it.
            first_gid = entry.get_int("firstgid", minimum=1)
            if source := entry.get_string("source", ""):
                tilesets[first_gid] = self._load_tileset(locate(source, MAX_MEGABYTES, entry.path))
            else:
                tilesets[first_gid] = self._read_tileset(entry, None)
        return tilesets

    def _load_tileset(self, path: Path) -> Tileset:
        key = path.resolve()
        if key not in self._tileset_cache:
            self._tileset_cache[key] = self._read_tileset(_parse_file(path, "tileset"), path)
        return self._tileset_cache[key]

    def _read_tileset(self, record: Record, path: Path | None) -> Tileset:
        image = _read_image(record)
        # A collection's tiles have sizes of their own.
        default_size, minimum_size = (None, 1) if image else (0, 0)
        return Tileset(
            path=path,
            name=record.get_string("name", ""),
            class_name=record.get_string("class", ""),
            properties=read_properties(record),
            image=image,
            tile_width=record.get_int("tilewidth", default_size, minimum_size),
            tile_height=record.get_int("tileheight", default_size, minimum_size),
            margin=record.get_int("margin", 0, minimum=0),
            spacing=record.get_int("spacing", 0, minimum=0),
            tile_offset=record.get_record("tileoffset").get_point(),
            object_alignment=record.get_choice("objectalignment", *OBJECT_ALIGNMENTS),
            tile_render_size=record.get_choice("tilerendersize", "tile", "grid"),
            fill_mode=record.get_choice("fillmode", "stretch", "preserve-aspect-fit"),
            tiles={tile.id: tile for tile in map(self._read_tile, _list_tiles(record))},
        )

    def _read_tile(self, record: Record) -> Tile:
        collision_layer = record.get_record("objectgroup")
        return Tile(
            id=record.get_int("id", minimum=0),
            class_name=_get_class_name(record),
            # Before Tiled 1.1 the collision layer could have properties. Tiled moves them here.
            properties=read_properties(collision_layer) | read_properties(record),
            image=_read_image(record),
            x=record.get_int("x", 0, minimum=0),
            y=record.get_int("y", 0, minimum=0),
            width=record.get_int("width", 0, minimum=0),
            height=record.get_int("height", 0, minimum=0),
            animation=[
                AnimationFrame(frame.get_int("tileid"), frame.get_int("duration"))
                for frame in record.get_records("animation", "frame")
            ],
            collision_shapes=[
                self._read_object(shape, {})
                for shape in collision_layer.get_records("objects", "object")
            ],
        )

    def _read_layers(self, parent: Record, document: Map) -> list[Layer]:
        records = parent.get_records("layers", "layer")
        return [self._read_layer(record, document) for record in records]

    def _read_layer(self, record: Record, document: Map) -> Layer:
        layer = Layer(
            id=record.get_int("id", 0),
            name=record.get_string("name", ""),
            class_name=record.get_string("class", ""),
            properties=read_properties(record),
            visible=record.get_bool("visible", True),
            opacity=record.get_float("opacity", 1),
            offset=record.get_point("offset"),
            parallax_factor=record.get_point("parallax", 1),
            tint_colour=record.get_colour("tintcolor"),
            blend_mode=record.get_string("mode", "normal"),
        )
        match record.get_string("type"):
            case "tilelayer":
                return self._read_tile_layer(record, layer, document)
            case "objectgroup":
                objects = record.get_records("objects", "object")
                return ObjectLayer(
                    **vars(layer),
                    objects=[self._read_object(item, document.tilesets) for item in objects],
                    draw_order=record.get_choice("draworder", "topdown", "index"),
                )
            case "imagelayer":
                if "offsetx" not in record and "offsety" not in record:
                    layer.offset = record.get_point()  # before Tiled 0.15
                return ImageLayer(
                    **vars(layer),
                    image=_read_image(record),
                    repeat_x=record.get_bool("repeatx"),
                    repeat_y=record.get_bool("repeaty"),
                )
            case "group":
                return GroupLayer(**vars(layer), layers=self._read_layers(record, document))
        raise record.make_value_error("type", "tilelayer, objectgroup, imagelayer or group")

    def _read_tile_layer(self, record: Record, layer: Layer, document: Map) -> TileLayer:
        encoding = record.get_choice("encoding", *layer_data.ENCODINGS)
        compression = record.get_choice("compression", *layer_data.COMPRESSIONS)
        chunk_records = record.get_records("chunks", "chunk")
        data = record.fields.get("data")
        has_data = bool(data.strip() if isinstance(data, str) else data)
        if not chunk_records and (has_data or not document.infinite):
            chunk_records = [record]
        chunks = []
        for chunk in chunk_records:
            column_count = chunk.get_int("width", document.column_count, minimum=1)
            row_count = chunk.get_int("height", document.row_count, minimum=1)
            self._cell_count += column_count * row_count
            if self._cell_count > MAX_CELLS:
                raise chunk.make_error(
                    f"with these {column_count}x{row_count} cells the map has"
                    f" {self._cell_count:,}: the limits are {MAX_CELLS:,} cells in all layers"
                )
            column, row = (
                chunk.get_int(axis, 0) + chunk.get_int(f"start{axis}", 0) for axis in "xy"
            )
            gids = layer_data.decode_gids(chunk, column_count, row_count, encoding, compression)
            chunks.append(Chunk(column, row, gids))
        return TileLayer(**vars(layer), chunks=chunks, encoding=encoding, compression=compression)

    def _load_template(self, instance: Record) -> Template | None:
        source = instance.get_string("template", "")
        if not source:
            return None
        key = instance.path, source
        if key not in self._template_cache:
            path = locate(source, MAX_MEGABYTES, instance.path)
            record = _parse_file(path, "template")
            prototype = record.make_child(record.get_value("object"), "object")
            if "template" in prototype:
                raise prototype.make_error("a template cannot be an instance of a template")
            # The template's GID counts from its own tileset entry, not from the map's.
            entries = [record.get_record("tileset")] if "tileset" in record else []
            tilesets = self._read_tilesets(entries)
            self._template_cache[key] = Template(path, self._read_object(prototype, tilesets))
        return self._template_cache[key]

    def _read_object(self, record: Record, tilesets: dict[int, Tileset]) -> MapObject:
        template = self._load_template(record)
        defaults = template.object if template else MapObject()
        result = replace(
            defaults,
            id=record.get_int("id", 0),
            name=record.get_string("name", "") or defaults.name,
            class_name=_get_class_name(record),
            properties=read_properties(record),
            template=template,
            x=record.get_float("x", 0),
            y=record.get_float("y", 0),
            rotation_degrees=record.get_float("rotation", defaults.rotation_degrees),
            opacity=record.get_float("opacity", defaults.opacity),
            visible=record.get_bool("visible", defaults.visible),
        )
        width, height = record.get_float("width", 0), record.get_float("height", 0)
        # As in Tiled, only a size with an area overrides a template's.
        if not template or min(width, height) > 0:
            result.width, result.height = width, height
        if (gid := record.get_int("gid", 0, minimum=0)) & ID_MASK:
            result.tile_reference = resolve_gid(gid, tilesets)
            if not result.tile_reference or gid > layer_data.MAX_GID:
                raise record.make_error(f"gid {gid} is in none of the tilesets")
        for shape in SHAPES:
            if shape in record and record.fields[shape] is not False:
                result.shape = shape
                result.text = record.get_record("text").get_string("text", "")
                has_points = shape in ("polygon", "polyline")
                points = record.get_records(shape, "point") if has_points else []
                result.points = [point.get_point() for point in points]
        return result
