"""A Tiled tile layer as a Grid."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from breadcade.assets import images
from breadcade.assets.files import refusal, warn
from breadcade.assets.tile_images import TileImage, TileImageLoader
from breadcade.assets.tiled.document import FLIP_MASK, ID_MASK, Map, TileLayer
from breadcade.assets.tiled.reader import MAX_CELLS
from breadcade.engine.grid import Grid
from breadcade.engine.shape import MAX_SPAN
from breadcade.errors import UserError

MAX_TILES = 255
MAX_TILE_SIZE = 128  # pixels a side, of the map's cells
MAX_FRAGMENTS = 4 * MAX_CELLS  # in all layers together

type Gids = NDArray[np.uint32]


class Bounds(NamedTuple):
    """The part of Tiled's plane that becomes the level, in cells."""

    column: int
    row: int
    column_count: int
    row_count: int


class Fragment(NamedTuple):
    """The part of a tile that falls in the cell at this offset from the tile's own."""

    gid: int
    row_offset: int
    column_offset: int


def compute_bounds(document: Map, layers: Sequence[TileLayer]) -> Bounds:
    """Raises UserError if grids of that size would pass a limit."""
    chunks = [chunk for layer in layers for chunk in layer.chunks if (chunk.gids & ID_MASK).any()]
    if document.infinite and chunks:
        left, top = min(chunk.column for chunk in chunks), min(chunk.row for chunk in chunks)
        right = max(chunk.column + chunk.gids.shape[1] for chunk in chunks)
        bottom = max(chunk.row + chunk.gids.shape[0] for chunk in chunks)
        bounds = Bounds(left, top, right - left, bottom - top)
    else:
        bounds = Bounds(0, 0, max(document.column_count, 1), max(document.row_count, 1))
    _, _, column_count, row_count = bounds
    tile_width, tile_height = document.tile_width, document.tile_height
    if (
        column_count * row_count * len(layers) > MAX_CELLS
        or max(column_count * tile_width, row_count * tile_height) > MAX_SPAN
        or max(tile_width, tile_height) > MAX_TILE_SIZE
    ):
        raise refusal(
            document.path,
            f"it has {len(layers)} layers of {column_count}x{row_count} tiles, each"
            f" {tile_width}x{tile_height}: the limits are {MAX_CELLS:,} cells in all,"
            f" {MAX_SPAN:,} pixels a side and tiles of {MAX_TILE_SIZE}x{MAX_TILE_SIZE}",
        )
    return bounds


class GridBuilder:
    """The tiles in `kept_gids` become values 1, 2, ... of every grid."""

    def __init__(
        self, document: Map, bounds: Bounds, loader: TileImageLoader, kept_gids: Sequence[int]
    ) -> None:
        self._document = document
        self._bounds = bounds
        self._loader = loader
        self._kept_gids = kept_gids
        self._cell_shape = document.tile_height, document.tile_width
        self._fragment_count = 0

    def merge_chunks(self, layer: TileLayer) -> Gids:
        """The layer's GIDs within the bounds, with 0 in every empty cell."""
        bounds = self._bounds
        gids = np.zeros((bounds.row_count, bounds.column_count), np.uint32)
        for chunk in layer.chunks:
            rows, columns = np.nonzero(chunk.gids & ID_MASK)
            if not rows.size:
                continue
            top, left = chunk.row - bounds.row, chunk.column - bounds.column
            if not (
                -int(rows.min()) <= top < bounds.row_count - int(rows.max())
                and -int(columns.min()) <= left < bounds.column_count - int(columns.max())
            ):
                size = f"{bounds.column_count}x{bounds.row_count}"
                raise self._make_error(layer, f"has tiles outside the map's {size} cells")
            gids[rows + top, columns + left] = chunk.gids[rows, columns] & (FLIP_MASK | ID_MASK)
        return gids

    def list_gids(self, layer: TileLayer, gids: Gids) -> list[int]:
        """The distinct tiles of the layer's grid, in the order of their values."""
        distinct = list(dict.fromkeys([*self._kept_gids, *np.unique(gids[gids != 0]).tolist()]))
        if len(distinct) > MAX_TILES:
            raise self._make_error(
                layer,
                f"uses {len(distinct)} different tiles, flipped ones included, and a grid takes"
                f" {MAX_TILES}: move some to another layer",
            )
        return distinct

    def build_grid(self, layer: TileLayer, gids: Gids, flags_by_gid: Mapping[int, int]) -> Grid:
        """`flags_by_gid` has the keys that `list_gids` returned, in that order."""
        tiles = {
            gid: self._loader.render_tile(self._loader.resolve_gid(gid)) for gid in flags_by_gid
        }
        if any(tile.pixels.shape != self._cell_shape for tile in tiles.values()):
            return self._composite_grid(layer, gids, tiles, flags_by_gid)
        # Applying an offset would spread each tile over cells that a game expects to set singly.
        if any(tile.x or tile.y for tile in tiles.values()):
            warn(
                self._document.path,
                f"a tileset's drawing offset cannot be used, and was left out"
                f" (layer '{layer.name}')",
            )
        values = {gid: value for value, gid in enumerate(tiles, 1)}
        return self._make_grid(
            [tile.pixels for tile in tiles.values()],
            list(flags_by_gid.values()),
            [values.get(gid, 0) for gid in gids.ravel().tolist()],
        )

    def _composite_grid(
        self, layer: TileLayer, gids: Gids,
        tiles: Mapping[int, TileImage], flags_by_gid: Mapping[int, int],
    ) -> Grid:  # fmt: skip
        """Draw tiles of any size and cut the result into cells. A tile flags only its own."""
        frames, flags = [], []
        for gid in dict.fromkeys(self._kept_gids):
            if self._get_covered_ranges(tiles[gid]) != (range(1), range(1)):
                raise self._make_error(
                    layer, f"cannot keep tile {gid - 1}, which does not fit in one cell"
                )
            frames.append(self._composite_cell([Fragment(gid, 0, 0)], tiles))
            flags.append(flags_by_gid[gid])
        value_by_content = {(self._composite_cell([], tiles).tobytes(), 0): 0}
        for value, (frame, bits) in enumerate(zip(frames, flags), 1):
            value_by_content.setdefault((frame.tobytes(), bits), value)
        value_by_stack: dict[tuple[tuple[Fragment, ...], int], int] = {}
        cells = []
        for gid, stack in zip(gids.ravel().tolist(), self._stack_fragments(layer, gids, tiles)):
            bits = flags_by_gid.get(gid, 0)
            key = tuple(stack), bits
            if key not in value_by_stack:
                frame = self._composite_cell(stack, tiles)
                value = value_by_content.setdefault((frame.tobytes(), bits), len(frames) + 1)
                if value > MAX_TILES:
                    raise self._make_error(
                        layer,
                        f"has tiles that are not the map's size, which make more than {MAX_TILES}"
                        " different cells, the limit of a grid: move some to another layer",
                    )
                if value > len(frames):
                    frames.append(frame)
                    flags.append(bits)
                value_by_stack[key] = value
            cells.append(value_by_stack[key])
        return self._make_grid(frames, flags, cells)

    def _get_covered_ranges(self, tile: TileImage) -> tuple[range, range]:
        """The rows and columns that `tile` overlaps, relative to its own cell."""
        cell_height, cell_width = self._cell_shape
        height, width = tile.pixels.shape
        return (
            range(tile.y // cell_height, (tile.y + height - 1) // cell_height + 1),
            range(tile.x // cell_width, (tile.x + width - 1) // cell_width + 1),
        )

    def _stack_fragments(
        self, layer: TileLayer, gids: Gids, tiles: Mapping[int, TileImage]
    ) -> list[list[Fragment]]:
        """For each cell, the fragments that cover it, back to front."""
        ranges = {gid: self._get_covered_ranges(tile) for gid, tile in tiles.items()}
        for gid, (rows, columns) in ranges.items():
            self._fragment_count += len(rows) * len(columns) * int((gids == gid).sum())
        if self._fragment_count > MAX_FRAGMENTS:
            raise self._make_error(
                layer, f"has large tiles that cover more than the limit of {MAX_FRAGMENTS:,} cells"
            )
        horizontal, vertical = self._document.render_order.split("-")
        positions = sorted(
            np.argwhere(gids).tolist(),
            key=lambda position: (
                position[0] if vertical == "down" else -position[0],
                position[1] if horizontal == "right" else -position[1],
            ),
        )
        row_count, column_count = gids.shape
        stacks: list[list[Fragment]] = [[] for _ in range(gids.size)]
        for row, column in positions:
            gid = int(gids[row, column])
            for row_offset, column_offset in itertools.product(*ranges[gid]):
                target_row, target_column = row + row_offset, column + column_offset
                if 0 <= target_row < row_count and 0 <= target_column < column_count:
                    stack = stacks[target_row * column_count + target_column]
                    stack.append(Fragment(gid, row_offset, column_offset))
        return stacks

    def _composite_cell(
        self, stack: Sequence[Fragment], tiles: Mapping[int, TileImage]
    ) -> images.Inks:
        cell_height, cell_width = self._cell_shape
        cell = np.zeros(self._cell_shape, np.uint8)
        for gid, row_offset, column_offset in stack:
            pixels, x, y = tiles[gid]
            x, y = x - column_offset * cell_width, y - row_offset * cell_height
            source = pixels[max(-y, 0) : cell_height - y, max(-x, 0) : cell_width - x]
            target = cell[max(y, 0) :, max(x, 0) :][: source.shape[0], : source.shape[1]]
            np.copyto(target, source, where=source != 0)
        return cell

    def _make_grid(self, frames: list[images.Inks], flags: list[int], cells: list[int]) -> Grid:
        sprite = images.sprite_of(frames or [np.zeros(self._cell_shape, np.uint8)])
        return Grid(self._bounds.column_count, self._bounds.row_count, sprite, flags, cells)

    def _make_error(self, layer: TileLayer, problem: str) -> UserError:
        return refusal(self._document.path, f"layer '{layer.name}' {problem}")
