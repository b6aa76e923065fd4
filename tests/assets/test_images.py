import runpy
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from breadcade.assets import AssetWarning, load_animation, load_palette, load_sprite
from breadcade.errors import UserError
from tests.assets.make import art_of, picture

pytestmark = pytest.mark.filterwarnings("error")

ART = "0123 4567 89ab cde."


@pytest.mark.parametrize(
    ("mode", "name"), [("RGBA", "a.png"), ("P", "a.png"), ("RGBA", "a.gif"), ("RGBA", "a.webp")]
)
def test_colours_and_transparency_survive_each_kind_of_export(tmp_path, mode, name):
    image = picture(ART)
    (image.quantize(16) if mode == "P" else image).save(tmp_path / name, lossless=True)
    assert art_of(load_sprite(tmp_path / name)) == ART


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "I;16"])
def test_greys_of_any_depth_match_the_nearest_colour(tmp_path, mode):
    greys = np.array([[0, 90, 195, 255]], np.uint8)
    image = Image.fromarray(greys * np.uint16(257) if mode == "I;16" else greys)
    image.convert(mode).save(tmp_path / "a.png")
    assert art_of(load_sprite(tmp_path / "a.png")) == "0567"


def test_a_key_colour_can_stand_for_transparent(tmp_path):
    picture("8e e8").convert("RGB").save(tmp_path / "a.bmp")
    assert art_of(load_sprite(tmp_path / "a.bmp", transparent=0xFF77A8)) == "8. .8"


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture("12").save(tmp_path / "a.png", exif=exif)
    assert art_of(load_sprite(tmp_path / "a.png")) == "1 2"


@pytest.mark.parametrize(
    ("sheet", "layout"),
    [
        ("1122 3344", {}),
        ("11e22 eeeee 33e44", {"spacing": 1}),
        ("11e22e eeeeee 33e44e eeeeee", {"spacing": 1}),
        ("eeeeeee e11e22e eeeeeee e33e44e eeeeeee", {"spacing": 1, "margin": 1}),
    ],
)
def test_a_sheet_is_cut_row_after_row(tmp_path, sheet, layout):
    picture(sheet).save(tmp_path / "a.png")
    sprite = load_sprite(tmp_path / "a.png", (2, 1), **layout)
    assert [art_of(sprite, frame) for frame in range(sprite.frames)] == ["11", "22", "33", "44"]
    assert art_of(load_sprite(tmp_path / "a.png", (2, 1), frames=[2], **layout)) == "33"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 2}, "5 pixels wide, which is not a whole number of 2-pixel frames"),
        ({"size": 0}, "at least 1x1"),
        ({"size": 1, "frames": [10]}, "frames 0 to 9, and no frame 10"),
        ({"frames": []}, "0 frames"),
    ],
)
def test_a_sheet_that_does_not_divide_is_refused(tmp_path, options, message):
    picture("11e22 11e22").save(tmp_path / "a.png")
    with pytest.raises(UserError, match=message):
        load_sprite(tmp_path / "a.png", **options)


def test_a_gif_gives_whole_frames_and_its_timing(tmp_path):
    arts = ["8. ..", ".c ..", ".. b."]
    first, *rest = map(picture, arts)
    first.save(tmp_path / "a.gif", append_images=rest, duration=[100, 200, 100], disposal=2)
    sprite = load_sprite(tmp_path / "a.gif")
    assert [art_of(sprite, frame) for frame in range(sprite.frames)] == arts
    animation = load_animation(tmp_path / "a.gif", fps=20)
    shown = []
    for _ in range(9):
        shown.append(animation.frame)
        animation.update()
    assert shown == [0, 0, 1, 1, 1, 1, 2, 2, 0]


def test_an_image_can_bring_its_own_palette_darkest_first(tmp_path):
    image = Image.fromarray(np.array([[[200, 210, 220], [1, 2, 3], [90, 10, 10]]], np.uint8))
    image.save(tmp_path / "a.png")
    palette = load_palette(tmp_path / "a.png")
    assert palette.colours[:3] == (0x010203, 0x5A0A0A, 0xC8D2DC)
    assert art_of(load_sprite(tmp_path / "a.png", palette=palette)) == "201"


def test_an_indexed_image_keeps_its_order(tmp_path):
    image = Image.fromarray(np.array([[2, 0]], np.uint8)).convert("P")
    image.putpalette([250, 250, 250, 9, 9, 9, 200, 0, 0])
    image.save(tmp_path / "a.png")
    palette = load_palette(tmp_path / "a.png")
    assert palette.colours[:3] == (0xFAFAFA, 0x090909, 0xC80000)
    assert list(palette.lit[1:4]) == [1, 0, 1]


def save_indexed_image(path, colours, indexes, **options):
    image = Image.frombytes("P", (len(indexes), 1), bytes(indexes))
    image.putpalette(b"".join(colour.to_bytes(3) for colour in colours))
    image.save(path, **options)
    return path


UNSORTED_COLOURS = [index * 97 % 251 * 0x010100 + 1 for index in range(40)]


@pytest.mark.parametrize("suffix", ["png", "gif"])
@pytest.mark.parametrize("transparent_index", [0, 5, 16])
@pytest.mark.parametrize("transparent_colour", [0xFF00FF, UNSORTED_COLOURS[15]])
def test_load_palette_drops_transparent_entry_of_17(
    tmp_path, suffix, transparent_index, transparent_colour
):
    colours = UNSORTED_COLOURS[:16]
    colours.insert(transparent_index, transparent_colour)
    path = tmp_path / f"a.{suffix}"
    save_indexed_image(path, colours, range(17), transparency=transparent_index)
    palette = load_palette(path)
    assert list(palette.colours) == UNSORTED_COLOURS[:16]
    expected = list("0123456789abcdef")
    expected.insert(transparent_index, ".")
    assert art_of(load_sprite(path, palette=palette)) == "".join(expected)


def test_load_palette_drops_entries_only_as_needed(tmp_path):
    path, colours = tmp_path / "a.png", UNSORTED_COLOURS
    save_indexed_image(path, colours, range(16), transparency=0)
    assert list(load_palette(path).colours) == colours[:16]
    save_indexed_image(path, colours, [0, 16])
    assert list(load_palette(path, transparent=colours[0]).colours) == colours[1:17]
    save_indexed_image(path, colours, [0, 17], transparency=bytes([0, 127, 128]))
    assert list(load_palette(path).colours) == colours[2:18]
    save_indexed_image(path, colours, [39, 2, 3])
    assert load_palette(path).colours[:4] == (colours[2], colours[3], colours[39], 0)


def test_too_many_colours_are_reduced_aloud_and_a_small_bright_one_is_kept(tmp_path):
    pixels = np.repeat(np.arange(40, dtype=np.uint8), 30 * 3).reshape(40, 30, 3)
    pixels[0, 0] = (255, 0, 0)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    with pytest.warns(AssetWarning, match="41 colours were reduced to 16") as caught:
        assert 0xFF0000 in load_palette(tmp_path / "a.png").colours
    assert caught[0].filename == __file__


def test_paths_start_at_the_calling_file_whichever_way_they_slant(tmp_path):
    (tmp_path / "art").mkdir()
    picture("8").save(tmp_path / "art/héros 1.png")
    game = tmp_path / "game.py"
    game.write_text(
        "from breadcade.assets import load_sprite\nHERO = load_sprite(r'art\\héros 1.png')", "utf-8"
    )
    assert art_of(runpy.run_path(str(game))["HERO"]) == "8"


def test_a_misspelt_name_gets_a_suggestion(tmp_path):
    picture("8").save(tmp_path / "Hero.PNG")
    with pytest.raises(UserError, match="no file heor.png in .*: did you mean Hero.PNG"):
        load_sprite(tmp_path / "heor.png")


@pytest.mark.parametrize("side", [2049, 10_000, 1_000_000])
def test_an_oversized_image_is_refused_from_its_header(tmp_path, side):
    picture("8").save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UserError, match="a.png: it is .* may have 4,194,304 pixels"):
        load_sprite(tmp_path / "a.png")


def test_an_area_is_used_as_if_it_were_the_whole_image(tmp_path):
    picture("12345 6789a bcdef").save(tmp_path / "a.png")
    assert art_of(load_sprite(tmp_path / "a.png", area=(3, 1, 2, 2))) == "9a ef"
    sprite = load_sprite(tmp_path / "a.png", 2, area=(1, 0, 4, 2))
    assert [art_of(sprite, frame) for frame in range(sprite.frames)] == ["23 78", "45 9a"]


@pytest.mark.parametrize(
    "area", [(4, 0, 2, 1), (0, -1, 1, 1), (0, 0, 0, 1), (0, 0), (0, 0, 1.5, 1)]
)
def test_an_area_that_is_not_within_the_image_is_refused(tmp_path, area):
    picture("12345 6789a bcdef").save(tmp_path / "a.png")
    with pytest.raises(UserError, match="within its 5x3 pixels"):
        load_sprite(tmp_path / "a.png", area=area)


def test_load_sprite_skips_images_that_are_not_frames(tmp_path):
    red, blue, black = (Image.new("RGB", (1, 1), name) for name in ("#ff004d", "#29adff", "black"))
    red.save(tmp_path / "a.jpg", "MPO", append_images=[blue.resize((4, 4))], save_all=True)
    photo = load_sprite(tmp_path / "a.jpg")
    assert (photo.frames, art_of(photo)) == (1, "8")
    black.save(tmp_path / "a.png", append_images=[red, blue], default_image=True)
    animation = load_sprite(tmp_path / "a.png")
    assert [art_of(animation, frame) for frame in range(animation.frames)] == ["8", "c"]


def test_load_sprite_applies_16_bit_colour_key(tmp_path):
    key = struct.pack(">3H", 0xFF00, 0, 0xFF00)
    chunks = {
        b"IHDR": struct.pack(">2I5B", 2, 1, 16, 2, 0, 0, 0),
        b"tRNS": key,
        b"IDAT": zlib.compress(b"\0" + key + bytes(6)),
        b"IEND": b"",
    }
    content = b"".join(
        len(data).to_bytes(4) + tag + data + zlib.crc32(tag + data).to_bytes(4)
        for tag, data in chunks.items()
    )
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + content)
    assert art_of(load_sprite(tmp_path / "a.png")) == ".0"
