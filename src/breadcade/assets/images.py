"""Pictures, sheets and animations, matched to a palette or giving one."""

import io
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from breadcade.assets.baking import recorded
from breadcade.assets.files import Location, locate, refusal, warn
from breadcade.engine.effects import Animation
from breadcade.engine.palette import COLOURS, PICO8, Palette
from breadcade.engine.sprite import Sprite

# Rows of 0xRRGGBB, with CLEAR for transparent; and rows of the engine's inks.
type Colours = NDArray[np.int32]
type Inks = NDArray[np.uint8]
CLEAR = -1
MIN_OPAQUE_ALPHA = 128

FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP")
MAX_MEGABYTES = 16
MAX_PIXELS = 2048 * 2048  # in all frames together
MAX_FRAMES = 1024
MAX_SECONDS = 600
TOO_LARGE = f"an image may have {MAX_PIXELS:,} pixels in all, and {MAX_FRAMES} frames"

# What browsers make of a frame that states no time.
DEFAULT_MILLIS = 100


class Picture(NamedTuple):
    frames: list[Colours]
    millis: list[float]
    table: list[int]  # an indexed image's own colours, in its order
    transparent_indexes: set[int]  # of `table`


def read(path: Path, transparent: int | None = None, content: bytes | None = None) -> Picture:
    """`content` is an image embedded in the file at `path`; by default, that file is the image."""
    if transparent is not None and not 0 <= transparent <= 0xFFFFFF:
        raise refusal(path, f"transparent is a colour such as 0xFF00FF, not {transparent}")
    try:
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(path if content is None else io.BytesIO(content), formats=FORMATS) as image,
        ):
            picture = _decode(path, image)
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise refusal(path, f"it is far too large: {TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise refusal(path, "it is not a PNG, GIF, BMP, JPEG or WebP image") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:
        raise refusal(path, f"the image is damaged ({error}): export it again") from None
    if transparent is not None:
        for frame in picture.frames:
            frame[frame == transparent] = CLEAR
        picture.transparent_indexes.update(
            index for index, colour in enumerate(picture.table) if colour == transparent
        )
    return picture


def _decode(path: Path, image: Image.Image) -> Picture:
    # A camera's JPEG may hold a preview or a depth map, and an animated PNG a fallback image.
    end = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    start = 1 if image.info.get("default_image") and end > 1 else 0
    count = end - start
    picture = Picture([], [], [], set())
    for number in range(start, end):
        image.seek(number)
        if count > MAX_FRAMES or count * image.width * image.height > MAX_PIXELS:
            size = f"{image.width}x{image.height}" + f" in {count} frames" * (count > 1)
            raise refusal(path, f"it is {size}: {TOO_LARGE}")
        if number == start and image.mode == "P":
            table = image.getpalette() or []
            picture.table.extend(_pack(np.array(table, np.uint8).reshape(-1, 3)).tolist())
            picture.transparent_indexes.update(_find_transparent_indexes(image))
        picture.frames.append(_colours(ImageOps.exif_transpose(image)))
        picture.millis.append(image.info.get("duration") or DEFAULT_MILLIS)
    if len({frame.shape for frame in picture.frames}) > 1:
        raise refusal(path, "its frames differ in size: export it again")
    return picture


def _find_transparent_indexes(image: Image.Image) -> list[int]:
    copy = image.copy()
    copy.apply_transparency()  # moves a single transparent index into the palette's alpha
    alphas = (copy.getpalette("RGBA") or [])[3::4]
    return [index for index, alpha in enumerate(alphas) if alpha < MIN_OPAQUE_ALPHA]


def _colours(image: Image.Image) -> Colours:
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit greys, not scale them.
        grey = np.asarray(image).astype(np.int32)
        clear = grey == image.info.get("transparency", -1)
        return np.where(clear, CLEAR, (grey >> 8) * 0x010101).astype(np.int32)
    key = image.info.get("transparency")
    if isinstance(key, tuple) and max(key) > 0xFF:
        # Pillow keeps the high byte of 16-bit pixels, but the low byte of their colour key.
        image.info["transparency"] = tuple(channel >> 8 for channel in key)
    rgba = np.asarray(image.convert("RGBA"))
    colours = _pack(rgba)
    colours[rgba[..., 3] < MIN_OPAQUE_ALPHA] = CLEAR
    return colours


def _pack(channels: NDArray[np.uint8]) -> Colours:
    red, green, blue = (channels[..., i].astype(np.int32) for i in range(3))
    return red << 16 | green << 8 | blue


def _unpack(colours: Colours) -> Colours:
    return np.stack([colours >> 16, colours >> 8 & 0xFF, colours & 0xFF], axis=-1)


def _distances(colours: Colours, choices: Colours) -> Colours:
    """How unlike each colour is to each choice, by the "red mean" measure."""
    wanted, offered = _unpack(colours)[:, None], _unpack(choices)
    squares = (wanted - offered) ** 2
    red = (wanted[..., 0] + offered[:, 0]) // 2
    total: Colours = (512 + red) * squares[..., 0] + (767 - red) * squares[..., 2]
    total += 1024 * squares[..., 1]
    return total


def match(colours: Colours, palette: Palette) -> Inks:
    """The nearest of the palette's colours to each."""
    inks = np.zeros(colours.shape, np.uint8)
    choices = np.array(palette.colours, np.int32)
    chunk = 1 << 15  # to bound the memory that a photograph takes
    for start in range(0, colours.size, chunk):
        distinct, places = np.unique(colours.flat[start : start + chunk], return_inverse=True)
        nearest = np.where(distinct == CLEAR, 0, _distances(distinct, choices).argmin(axis=1) + 1)
        inks.flat[start : start + chunk] = nearest[places]
    return inks


def sprite_of(frames: Sequence[Inks]) -> Sprite:
    height, width = frames[0].shape
    return Sprite(width, height, np.stack(frames).tobytes())


def _crop(path: Path, page: Inks, area: tuple[int, int, int, int]) -> Inks:
    rows, columns = page.shape
    match area:
        case (int(x), int(y), int(width), int(height)):
            if 0 <= x < x + width <= columns and 0 <= y < y + height <= rows:
                return page[y : y + height, x : x + width]
    raise refusal(
        path, f"area must be (x, y, width, height) within its {columns}x{rows} pixels, not {area}"
    )


def _places(path: Path, length: int, cell: int, margin: int, spacing: int, way: str) -> range:
    """Where the cells start along one side of a sheet."""
    places = range(margin, length - cell + 1, cell + spacing)
    # Exporters differ on whether the margin and the spacing come again after the last cell.
    if not places or length - places[-1] - cell not in (0, margin, spacing, margin + spacing):
        raise refusal(
            path,
            f"it is {length} pixels {way}, which is not a whole number of {cell}-pixel frames with"
            f" margin={margin} and spacing={spacing}: check size, margin and spacing, or give"
            " area=(x, y, width, height) to use only part of it",
        )
    return places


@recorded
def load_sprite(
    path: Location, size: int | tuple[int, int] | None = None, *,
    area: tuple[int, int, int, int] | None = None,
    margin: int = 0, spacing: int = 0, frames: Sequence[int] | None = None,
    palette: Palette = PICO8, transparent: int | None = None,
) -> Sprite:  # fmt: skip
    """An image as a sprite, with a frame for each of a GIF's.

    With `size`, it is a sheet of frames that large, numbered row after row from 0; `frames` picks
    some of them. `transparent` is a colour, as 0xRRGGBB, to be left clear. `area` is x, y, width
    and height: only that part of the image is used, as if it were the whole.
    """
    file = locate(path, MAX_MEGABYTES)
    pages = [match(page, palette) for page in read(file, transparent).frames]
    if area is not None:
        pages = [_crop(file, page, area) for page in pages]
    height, width = pages[0].shape
    if size is None:
        size = (width - 2 * margin, height - 2 * margin)
    across, down = (size, size) if isinstance(size, int) else size
    if min(across, down) < 1 or min(margin, spacing) < 0:
        raise refusal(file, "a frame must be at least 1x1, and margin and spacing at least 0")
    lefts = _places(file, width, across, margin, spacing, "wide")
    tops = _places(file, height, down, margin, spacing, "high")
    count = len(pages) * len(tops) * len(lefts)
    chosen = range(count) if frames is None else frames
    if not 1 <= len(chosen) <= 16 * MAX_FRAMES or len(chosen) * across * down > MAX_PIXELS:
        raise refusal(file, f"cannot make a sprite of {len(chosen)} frames of {across}x{down}")
    cells = []
    for number in chosen:
        if not 0 <= number < count:
            raise refusal(file, f"it has frames 0 to {count - 1}, and no frame {number}")
        page, place = divmod(number, len(tops) * len(lefts))
        top, left = tops[place // len(lefts)], lefts[place % len(lefts)]
        cells.append(pages[page][top : top + down, left : left + across])
    return sprite_of(cells)


@recorded
def load_animation(path: Location, fps: int = 30, loop: bool = True) -> Animation:
    """The timing of an animated image, for a game of this rate. `load_sprite` gives its frames."""
    file = locate(path, MAX_MEGABYTES)
    millis = read(file).millis
    if not 1 <= fps <= 1000 or sum(millis) > MAX_SECONDS * 1000:
        raise refusal(file, f"an animation needs an fps of 1 to 1000, and {MAX_SECONDS} s at most")
    ends = [0, *(round(end * fps / 1000) for end in np.cumsum(millis).tolist())]
    ticks = [max(end - start, 1) for start, end in zip(ends, ends[1:])]
    step = math.gcd(*ticks)
    return Animation([n for n, held in enumerate(ticks) for _ in range(held // step)], step, loop)


@recorded
def load_palette(*paths: Location, transparent: int | None = None) -> Palette:
    """The colours of these images, darkest first; or one indexed image's, in its own order."""
    if not paths:
        raise TypeError("load_palette needs the path of at least one image")
    files = [locate(path, MAX_MEGABYTES) for path in paths]
    pictures = [read(file, transparent) for file in files]
    pixels = np.concatenate([frame[frame != CLEAR] for p in pictures for frame in p.frames])
    used = np.unique(pixels)
    if not used.size:
        raise refusal(files[0], "it is all transparent, so it has no colours")
    if len(pictures) == 1 and (table := _select_entries(pictures[0], used)):
        return Palette(table, _darkest(table))
    if used.size > COLOURS:
        warn(files[0], f"its {used.size} colours were reduced to {COLOURS}")
        used = _reduce(pixels)
    return Palette(sorted(used.tolist(), key=_brightness))


def _select_entries(picture: Picture, used_colours: Colours) -> list[int]:
    """Up to 16 entries of an indexed image's table, in order, that include `used_colours`.

    Entries are dropped only as needed: the transparent ones first, then the unused ones.
    Returns an empty list if there is no such selection.
    """
    if used_colours.size > COLOURS:
        return []
    required = set(used_colours.tolist())
    opaque_entries = {
        index: colour
        for index, colour in enumerate(picture.table)
        if index not in picture.transparent_indexes
    }
    if required <= {colour for index, colour in opaque_entries.items() if index < COLOURS}:
        return picture.table[:COLOURS]
    opaque_colours = list(opaque_entries.values())
    if required <= set(opaque_colours[:COLOURS]):
        return opaque_colours[:COLOURS]
    if required <= set(opaque_colours):
        return [colour for colour in dict.fromkeys(opaque_colours) if colour in required]
    return []


def _reduce(pixels: Colours) -> Colours:
    """Drop the least missed colour until few enough are left. Pixel art keeps its exact shades."""
    colours, counts = np.unique(pixels, return_counts=True)
    if colours.size > 256:
        sample = _unpack(pixels[:: pixels.size // (1 << 18) + 1]).astype(np.uint8)
        rough = Image.fromarray(sample[None]).quantize(256).convert("RGB")
        colours, counts = np.unique(_pack(np.asarray(rough)), return_counts=True)
    # The root keeps small bright details from losing to large dull areas.
    weights = np.sqrt(counts)
    while colours.size > COLOURS:
        cost = _distances(colours, colours) * weights[:, None]
        np.fill_diagonal(cost, np.inf)
        lost, heir = divmod(int(cost.argmin()), colours.size)
        weights[heir] += weights[lost]
        colours, weights = np.delete(colours, lost), np.delete(weights, lost)
    return colours


def _brightness(colour: int) -> int:
    return 299 * (colour >> 16) + 587 * (colour >> 8 & 0xFF) + 114 * (colour & 0xFF)


def _darkest(table: list[int]) -> list[int]:
    darkest = min(table, key=_brightness)
    return [index for index, colour in enumerate(table) if colour == darkest]
