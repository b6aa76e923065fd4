"""The pixels of a Tiled map's tiles, matched to a palette."""

from typing import NamedTuple

import numpy as np
from PIL import Image as PillowImage

from breadcade.assets import images
from breadcade.assets.files import locate, refusal, warn
from breadcade.assets.tiled.document import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    ID_MASK,
    Image,
    Map,
    TileReference,
    Tileset,
    resolve_gid,
)
from breadcade.engine.palette import Palette
from breadcade.errors import UserError


class TileImage(NamedTuple):
    """A tile as a layer shows it. `x` and `y` lead from its cell's top left corner to its own."""

    pixels: images.Inks
    x: int
    y: int


class TileImageLoader:
    """Opens each image once, and only if a tile in it is used."""

    def __init__(self, document: Map, palette: Palette) -> None:
        self._document = document
        self._palette = palette
        self._pixels_by_image: dict[Image, images.Inks] = {}
        self._column_counts: dict[Tileset, int] = {}

    def resolve_gid(self, gid: int) -> TileReference:
        reference = resolve_gid(gid, self._document.tilesets)
        if reference is None:
            message = f"it uses tile {(gid & ID_MASK) - 1}, which none of its tilesets has"
            raise refusal(self._document.path, message)
        return reference

    def load_pixels(self, reference: TileReference) -> images.Inks:
        """The tile as it is in its tileset: neither flipped nor scaled."""
        tileset, tile = reference.tileset, reference.tile
        if tile.image:
            sheet = self._load_image(tile.image)
            left, top = tile.x, tile.y
            width, height = tile.width or sheet.shape[1], tile.height or sheet.shape[0]
        elif tileset.image:
            sheet = self._load_image(tileset.image)
            width, height = tileset.tile_width, tileset.tile_height
            row, column = divmod(tile.id, self._count_columns(tileset, tileset.image))
            left = tileset.margin + column * (width + tileset.spacing)
            top = tileset.margin + row * (height + tileset.spacing)
        else:
            raise self._make_reference_error(reference, "has no image for it")
        pixels = sheet[top : top + height, left : left + width]
        if pixels.shape != (height, width):
            size = f"{sheet.shape[1]}x{sheet.shape[0]}"
            raise self._make_reference_error(reference, f"places it outside its {size} image")
        return pixels

    def render_tile(self, reference: TileReference) -> TileImage:
        tileset = reference.tileset
        pixels = self.load_pixels(reference)
        offset_x, offset_y = tileset.tile_offset
        if tileset.tile_render_size == "grid":
            pixels, scale_x, scale_y = self._scale_to_cell(pixels, tileset)
            offset_x, offset_y = offset_x * scale_x, offset_y * scale_y
        if reference.flip_flags & FLIP_DIAGONAL:
            pixels = pixels.T
        if reference.flip_flags & FLIP_X:
            pixels = np.fliplr(pixels)
        if reference.flip_flags & FLIP_Y:
            pixels = np.flipud(pixels)
        # A tile of any size stands on the bottom left corner of its cell.
        top = self._document.tile_height - pixels.shape[0]
        return TileImage(pixels, round(offset_x), top + round(offset_y))

    def _scale_to_cell(
        self, pixels: images.Inks, tileset: Tileset
    ) -> tuple[images.Inks, float, float]:
        """Returns the cell's pixels, and the horizontal and vertical scale factors."""
        cell_width, cell_height = self._document.tile_width, self._document.tile_height
        scale_x, scale_y = cell_width / pixels.shape[1], cell_height / pixels.shape[0]
        if tileset.fill_mode == "preserve-aspect-fit":
            scale_x = scale_y = min(scale_x, scale_y)
        width = max(round(pixels.shape[1] * scale_x), 1)
        height = max(round(pixels.shape[0] * scale_y), 1)
        scaled = PillowImage.fromarray(pixels).resize(
            (width, height), PillowImage.Resampling.NEAREST
        )
        cell = PillowImage.new("L", (cell_width, cell_height))
        cell.paste(scaled, ((cell_width - width + 1) // 2, (cell_height - height + 1) // 2))
        return np.asarray(cell), scale_x, scale_y

    def _count_columns(self, tileset: Tileset, image: Image) -> int:
        """Tile IDs count along the image as it was when the tileset was saved."""
        if tileset not in self._column_counts:
            actual_width = self._load_image(image).shape[1]
            pitch = tileset.tile_width + tileset.spacing
            saved_count, actual_count = (
                max((width - tileset.margin + tileset.spacing) // pitch, 1)
                for width in (image.width or actual_width, actual_width)
            )
            if saved_count != actual_count:
                warn(
                    tileset.path or self._document.path,
                    f"the image of tileset '{tileset.name}' had {saved_count} columns when saved,"
                    f" and now has {actual_count}; tiles keep their saved positions",
                )
            self._column_counts[tileset] = saved_count
        return self._column_counts[tileset]

    def _load_image(self, image: Image) -> images.Inks:
        if image not in self._pixels_by_image:
            source = image.source
            key = image.transparent_colour.rgb if image.transparent_colour else None
            if isinstance(source, bytes):
                decoded = images.read(self._document.path, key, content=source)
            else:
                decoded = images.read(
                    locate(source.path, images.MAX_MEGABYTES, source.referrer), key
                )
            self._pixels_by_image[image] = images.match(decoded.frames[0], self._palette)
        return self._pixels_by_image[image]

    def _make_reference_error(self, reference: TileReference, problem: str) -> UserError:
        return refusal(
            self._document.path,
            f"it uses tile {reference.tile_id} of tileset '{reference.tileset.name}',"
            f" which {problem}",
        )
