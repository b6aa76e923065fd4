"""The contents of a Tiled map, whichever format and version it was saved in.

Lengths are in pixels unless their names say otherwise. A layer's fields are its own, and do not
include those of the groups that contain it.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

# The bits of a global tile ID (GID). Bit 28 has a meaning only in hexagonal maps.
FLIP_X = 1 << 31
FLIP_Y = 1 << 30
FLIP_DIAGONAL = 1 << 29
FLIP_MASK = FLIP_X | FLIP_Y | FLIP_DIAGONAL
ID_MASK = (1 << 28) - 1


class Point(NamedTuple):
    x: float
    y: float


class Colour(NamedTuple):
    rgb: int  # 0xRRGGBB
    alpha: int = 255


@dataclass(frozen=True)
class FileReference:
    """A path as it is written in the file `referrer`, relative to that file's directory."""

    path: str
    referrer: Path


@dataclass(frozen=True)
class ObjectReference:
    object_id: int  # 0 if unset


@dataclass(frozen=True)
class Property:
    """A custom property or a list item. `custom_type` names its class or enum, if it has one."""

    value: PropertyValue
    custom_type: str = ""


# None is an unset colour. A class instance is a dict of the members that are set.
type PropertyValue = (
    bool | int | float | str | Colour | FileReference | ObjectReference | None
    | list[Property] | Properties
)  # fmt: skip
type Properties = dict[str, Property]


@dataclass(frozen=True, kw_only=True)
class Image:
    """`source` is a file, or the bytes of an embedded one. The size is as last saved, or 0."""

    source: FileReference | bytes
    width: int = 0
    height: int = 0
    transparent_colour: Colour | None = None


class AnimationFrame(NamedTuple):
    tile_id: int
    duration_ms: int


@dataclass(kw_only=True)
class Tile:
    """In an image collection, x, y, width and height crop `image`; a size of 0 is all of it."""

    id: int
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    image: Image | None = None
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    animation: list[AnimationFrame] = field(default_factory=list)
    collision_shapes: list[MapObject] = field(default_factory=list)


@dataclass(kw_only=True, eq=False)
class Tileset:
    """One `image` cut into tiles or, if that is None, a collection with an image for each tile."""

    path: Path | None  # None if embedded in the map
    name: str
    class_name: str
    properties: Properties
    image: Image | None
    tile_width: int
    tile_height: int
    margin: int
    spacing: int
    tile_offset: Point
    object_alignment: str
    tile_render_size: str
    fill_mode: str
    tiles: dict[int, Tile]  # by ID; only those that the file describes


@dataclass(frozen=True)
class TileReference:
    """A resolved GID. Unlike a GID, it means the same in a map and in a template."""

    tileset: Tileset
    tile_id: int
    flip_flags: int = 0

    @property
    def tile(self) -> Tile:
        return self.tileset.tiles.get(self.tile_id) or Tile(id=self.tile_id)


type ObjectShape = Literal[
    "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"
]


@dataclass(kw_only=True)
class MapObject:
    """A template's values are filled in, except `class_name` and `properties`: resolve those."""

    id: int = 0
    name: str = ""
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    template: Template | None = None
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation_degrees: float = 0
    opacity: float = 1
    visible: bool = True
    tile_reference: TileReference | None = None
    shape: ObjectShape = "rectangle"
    points: list[Point] = field(default_factory=list)  # of a polygon or polyline, from x, y
    text: str = ""

    def resolve_class_name(self) -> str:
        """The object's own class, or else its template's, or else its tile's."""
        return next((source.class_name for source in self._list_sources() if source.class_name), "")

    def resolve_properties(self) -> Properties:
        """The tile's properties, overridden by the template's, and those by the object's own."""
        properties: Properties = {}
        for source in reversed(self._list_sources()):
            properties |= source.properties
        return properties

    def _list_sources(self) -> list[MapObject | Tile]:
        sources: list[MapObject | Tile] = [self]
        if self.template:
            sources.append(self.template.object)
        if self.tile_reference:
            sources.append(self.tile_reference.tile)
        return sources


@dataclass(frozen=True)
class Template:
    path: Path
    object: MapObject


@dataclass(kw_only=True)
class Layer:
    id: int
    name: str
    class_name: str
    properties: Properties
    visible: bool
    opacity: float
    offset: Point
    parallax_factor: Point
    tint_colour: Colour | None
    blend_mode: str


@dataclass(frozen=True, eq=False)
class Chunk:
    """Rows of GIDs, whose top left cell is at `column`, `row` of the map."""

    column: int
    row: int
    gids: NDArray[np.uint32]


@dataclass(kw_only=True)
class TileLayer(Layer):
    chunks: list[Chunk]  # a map of fixed size has one
    encoding: str  # "csv", "base64" or "xml"
    compression: str  # "", "zlib", "gzip" or "zstd"


@dataclass(kw_only=True)
class ObjectLayer(Layer):
    objects: list[MapObject]
    draw_order: str


@dataclass(kw_only=True)
class ImageLayer(Layer):
    image: Image | None
    repeat_x: bool
    repeat_y: bool


@dataclass(kw_only=True)
class GroupLayer(Layer):
    layers: list[Layer]


@dataclass(kw_only=True)
class Map:
    path: Path
    class_name: str
    properties: Properties
    orientation: str
    render_order: str
    infinite: bool
    column_count: int  # an infinite map's chunks are not confined to these
    row_count: int
    tile_width: int
    tile_height: int
    parallax_origin: Point
    background_colour: Colour | None
    tilesets: dict[int, Tileset]  # by first GID
    layers: list[Layer]  # back to front


def resolve_gid(gid: int, tilesets: dict[int, Tileset]) -> TileReference | None:
    """The tile that `gid` names, or None if it precedes every first GID in `tilesets`."""
    number = gid & ID_MASK
    first_gid = max((first_gid for first_gid in tilesets if first_gid <= number), default=None)
    if first_gid is None:
        return None
    return TileReference(tilesets[first_gid], number - first_gid, gid & FLIP_MASK)
