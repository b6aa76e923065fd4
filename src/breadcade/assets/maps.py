"""A Tiled map as grids and markers."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from breadcade.assets import images
from breadcade.assets.baking import recorded
from breadcade.assets.files import Location, locate, refusal, warn
from breadcade.assets.level import Level, Marker
from breadcade.assets.tile_grids import GridBuilder, compute_bounds
from breadcade.assets.tile_images import TileImageLoader
from breadcade.assets.tiled import reader
from breadcade.assets.tiled.document import (
    Colour,
    FileReference,
    GroupLayer,
    ImageLayer,
    Layer,
    Map,
    MapObject,
    ObjectLayer,
    ObjectReference,
    PropertyValue,
    TileLayer,
)
from breadcade.engine.palette import PICO8, Palette

MAX_FLAGS = 8
MAX_COORDINATE = 1 << 30
NEUTRAL_TINTS = (None, Colour(0xFFFFFF))


@recorded
def load_map(
    path: Location, *, palette: Palette = PICO8,
    flags: Sequence[str] | None = None, keep: Sequence[int] = (),
) -> Level:  # fmt: skip
    """A .tmx or .tmj map, with only the tiles that it uses.

    Each class, and each ticked property, of a tile or its layer becomes a flag; `flags` chooses
    which, in bit order. The tiles whose IDs are in `keep` are cells 1, 2, ... of every layer.
    """
    file = locate(path, reader.MAX_MEGABYTES)
    if isinstance(flags, str):
        flags = [flags]
    if any(tile_id < 0 for tile_id in keep):
        raise refusal(file, f"keep must list tile IDs, which start at 0, not {min(keep)}")
    document = reader.read_map(file)
    if document.orientation != "orthogonal":
        raise refusal(file, f"it is {document.orientation}, and only orthogonal maps can be drawn")
    return _Builder(document, palette).level(flags, keep)


class _Builder:
    def __init__(self, document: Map, palette: Palette) -> None:
        self.path = document.path
        self.document = document
        self.palette = palette
        self.loader = TileImageLoader(document, palette)
        self.ignored: dict[str, str] = {}  # each feature, and the first place that has it

    def level(self, flags: Sequence[str] | None, keep: Sequence[int]) -> Level:
        document = self.document
        layers = list(self.walk(document.layers, True))
        tile_layers = [layer for layer, _ in layers if isinstance(layer, TileLayer)]
        if not tile_layers:
            raise refusal(self.path, "it has no tile layer")
        bounds = compute_bounds(document, tile_layers)
        builder = GridBuilder(document, bounds, self.loader, [tile_id + 1 for tile_id in keep])
        layer_gids = [builder.merge_chunks(layer) for layer in tile_layers]
        labels = [
            {gid: self.labels(layer, gid) for gid in builder.list_gids(layer, gids)}
            for layer, gids in zip(tile_layers, layer_gids)
        ]
        names = self.flag_names({n for each in labels for has in each.values() for n in has}, flags)
        grids = []
        for layer, gids, labels_by_gid in zip(tile_layers, layer_gids, labels):
            flags_by_gid = {
                gid: sum(1 << bit for bit, name in enumerate(names) if name in tile_labels)
                for gid, tile_labels in labels_by_gid.items()
            }
            grids.append(builder.build_grid(layer, gids, flags_by_gid))
        objects = [
            map_object
            for layer, _ in layers
            if isinstance(layer, ObjectLayer)
            for map_object in layer.objects
        ]
        origin_x, origin_y = bounds.column * document.tile_width, bounds.row * document.tile_height
        level = Level(
            grids,
            [layer.name for layer in tile_layers],
            [visible for layer, visible in layers if isinstance(layer, TileLayer)],
            [self.marker(map_object, origin_x, origin_y) for map_object in objects],
            names,
            self.background(),
            self.convert_value(document.properties),
            [map_object.id for map_object in objects],
            origin_x,
            origin_y,
        )
        for feature, place in self.ignored.items():
            warn(self.path, f"{feature} cannot be used, and was left out ({place})")
        return level

    def walk(self, layers: Sequence[Layer], visible: bool) -> Iterator[tuple[Layer, bool]]:
        for layer in layers:
            is_empty = isinstance(layer, ImageLayer) and layer.image is None
            drawn = (
                not isinstance(layer, ObjectLayer) and not is_empty and visible and layer.visible
            )
            self.ignore(f"layer '{layer.name}'", {
                "a layer's offset": not is_empty and any(layer.offset),
                "parallax": drawn and layer.parallax_factor != (1, 1),
                "a layer's opacity": drawn and layer.opacity != 1,
                "a layer's tint": drawn and layer.tint_colour not in NEUTRAL_TINTS,
                "a layer's blend mode": drawn and layer.blend_mode != "normal",
                "an image layer": isinstance(layer, ImageLayer) and not is_empty,
                "a property of this kind of layer": layer.properties
                and not isinstance(layer, TileLayer),
            })  # fmt: skip
            if isinstance(layer, GroupLayer):
                yield from self.walk(layer.layers, visible and layer.visible)
            else:
                yield layer, visible and layer.visible

    def ignore(self, place: str, features: Mapping[str, object]) -> None:
        for feature, present in features.items():
            if present:
                self.ignored.setdefault(feature, place)

    def labels(self, layer: TileLayer, gid: int) -> set[str]:
        """The names of a tile's flags."""
        reference = self.loader.resolve_gid(gid)
        tile = reference.tile
        values = {name: item.value for name, item in (layer.properties | tile.properties).items()}
        self.ignore(f"tile {tile.id} of '{reference.tileset.name}' in layer '{layer.name}'", {
            "a tile's animation": tile.animation,
            "a tile's collision shape": tile.collision_shapes,
            **{
                f"property '{name}', not being a bool,": not isinstance(value, bool)
                for name, value in values.items()
            },
        })  # fmt: skip
        ticked = {name for name, value in values.items() if value is True}
        return ticked | {name for name in (tile.class_name, layer.class_name) if name}

    def flag_names(self, found: set[str], chosen: Sequence[str] | None) -> list[str]:
        names = sorted(found) if chosen is None else list(chosen)
        if len(names) > MAX_FLAGS:
            raise refusal(
                self.path,
                f"a tile has {MAX_FLAGS} flags, too few for {', '.join(names)}:"
                " choose among them with flags=[...]",
            )
        for name in names:
            if name not in found:
                warn(self.path, f"no tile has the flag '{name}'")
        return names

    def marker(self, map_object: MapObject, origin_x: int, origin_y: int) -> Marker:
        x, y, width, height = map_object.x, map_object.y, map_object.width, map_object.height
        if not all(abs(number) < MAX_COORDINATE for number in (x, y, width, height)):
            raise refusal(
                self.path,
                f"object {map_object.id} has a position or size over {MAX_COORDINATE:,} pixels",
            )
        reference = map_object.tile_reference
        self.ignore(f"object {map_object.id}", {
            "an object's rotation": map_object.rotation_degrees,
            "the picture of a tile object": reference,
            f"an object's {map_object.shape}": map_object.shape not in ("rectangle", "point"),
        })  # fmt: skip
        if reference:
            if not (width and height):
                tile_height, tile_width = self.loader.load_pixels(reference).shape
                width, height = width or tile_width, height or tile_height
            # Tiled places these by their bottom left corner, unless the tileset says otherwise.
            anchor = reference.tileset.object_alignment.replace("unspecified", "bottomleft")
            x -= 0 if "left" in anchor else width if "right" in anchor else width / 2
            y -= 0 if "top" in anchor else height if "bottom" in anchor else height / 2
        return Marker(
            map_object.name,
            map_object.resolve_class_name(),
            round(x) - origin_x,
            round(y) - origin_y,
            round(width),
            round(height),
            self.convert_value(map_object.resolve_properties()),
        )

    def background(self) -> int:
        colour = self.document.background_colour
        if colour is None:
            return 0
        return int(images.match(np.array([colour.rgb], np.int32), self.palette)[0]) - 1

    def convert_value(self, value: PropertyValue) -> Any:
        """A property in built-in types, which a build can write as a literal."""
        match value:
            case dict():
                return {name: self.convert_value(item.value) for name, item in value.items()}
            case list():
                return [self.convert_value(item.value) for item in value]
            case Colour():
                return value.rgb
            case ObjectReference():
                return value.object_id
            case FileReference():
                return _rebase_path(value, self.path)
        return value


def _rebase_path(reference: FileReference, map_path: Path) -> str:
    """The path relative to the map, though it may be written in a tileset or a template."""
    is_absolute = re.match(r"[/\\]|\w+:", reference.path)  # includes URLs and drive letters
    if is_absolute or not reference.path or reference.referrer.parent == map_path.parent:
        return reference.path
    path = reference.referrer.parent / reference.path
    if path.drive != map_path.drive:
        return path.as_posix()
    return Path(os.path.relpath(path, map_path.parent)).as_posix()
