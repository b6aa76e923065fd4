import gzip
import runpy
import subprocess
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from breadcade import Align
from breadcade.assets import AssetWarning, load_font
from breadcade.errors import UserError
from tests.assets.make import OVERHANGS, bdf
from tests.engine.rig import Rig

pytestmark = pytest.mark.filterwarnings("error")


def drawn(font, text, size):
    rig = Rig(size=size)
    rig.draw(lambda screen: screen.text(text, 0, 0, 7, font=font))
    return [row.replace("7", "#") for row in rig.art()]


def letters(font):
    return "".join(map(chr, font.codes)).lstrip("0123456789")


@pytest.mark.parametrize("kind", ["bdf", "windows", "pcf", "pcf.gz"])
def test_bitmap_glyphs_stand_on_one_baseline(tmp_path, kind):
    path = bdf(tmp_path)
    if kind == "windows":
        path.write_text(path.read_text().strip(), "utf-8-sig", newline="\r\n")
    elif kind != "bdf":
        data = subprocess.run(["bdftopcf", path], capture_output=True, check=True).stdout
        path = tmp_path / f"tiny.{kind}"
        path.write_bytes(gzip.compress(data) if kind == "pcf.gz" else data)
    assert drawn(load_font(path, characters="Ag中"), "Ag中", (13, 6)) == [
        ".#.......#...",
        "#.#....#####.",
        "###.##.#.#.#.",
        "#.#.##.#####.",
        ".....#...#...",
        "....#........",
    ]


def test_truetype_glyphs_are_as_pillow_draws_them(tmp_path):
    theirs = ImageFont.load_default(16)
    (tmp_path / "a.ttf").write_bytes(theirs.font_bytes)
    font = load_font(tmp_path / "a.ttf", 16, characters="Rg7")
    for character in "Rg7":
        image = Image.new("1", (16, 24))
        ImageDraw.Draw(image).text((0, 0), character, 1, theirs)
        expected = [
            "".join(".#"[bool(image.getpixel((x, y)))] for x in range(16)) for y in range(24)
        ]
        assert drawn(font, character, (16, 24)) == expected
    with pytest.raises(UserError, match="needs a size"):
        load_font(tmp_path / "a.ttf")


def render_with_pillow(path, size, text, position, image_size):
    image = Image.new("1", image_size)
    font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(image).text(position, text, 1, font)
    return np.asarray(image)


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("align", Align)
def test_overhanging_glyphs_match_pillow_as_text_changes(tmp_path, scale, align):
    path = bdf(tmp_path, metrics=OVERHANGS)
    font = load_font(path, characters="Aag中文")
    pillow_font = ImageFont.truetype(path, 6, layout_engine=ImageFont.Layout.BASIC)
    rig = Rig(size=(48 * scale, 6 * scale), band=48 * scale)
    for text in ("Ag中A", "A中gA", "A文中A", "AaA", "文A", "gA中", "a"):
        rig.draw(partial(draw_text, text, 24 * scale, scale, align, font))
        left = 24 * scale - (int(pillow_font.getlength(text)) * scale * align >> 1)
        expected = render_with_pillow(path, 6, text, (4, 0), (48, 6))
        expected = np.roll(expected.repeat(scale, 0).repeat(scale, 1), left - 4 * scale, 1)
        assert ((rig.glass.inks == 8) == expected).all(), text
        assert rig.draw(partial(draw_text, text, 24 * scale, scale, align, font)) == 0


def draw_text(text, x, scale, align, font, screen):
    screen.text(text, x, 0, 7, scale, align, font)


def font_of(folder, code, options=""):
    bdf(folder)
    game = folder / "game.py"
    head = (
        f'"""文"""\nfrom breadcade.assets import load_font\nFONT = load_font("tiny.bdf"{options})\n'
    )
    game.write_text(head + code, "utf-8")
    return runpy.run_path(str(game))["FONT"]


def test_a_font_is_cut_to_digits_and_the_games_strings(tmp_path):
    font = font_of(
        tmp_path, "def draw(n):\n    print('g', console.load('a'))  # 字\n    return f'中{n}\\nA'"
    )
    assert "".join(map(chr, font.codes)) == "0123456789A中"


def test_extra_characters_and_changes_of_case_are_included(tmp_path):
    assert letters(font_of(tmp_path, "NAME = 'a'.upper()", ", extra='字'")) == "Aa字"


def test_strings_in_linked_files_count_and_other_games_do_not(tmp_path):
    (tmp_path / "main.py").write_text("import game, words\nA = 'A'")
    (tmp_path / "words.py").write_text("WORD = '字'", "utf-8")
    (tmp_path / "other.py").write_text("WORD = '中'", "utf-8")
    assert letters(font_of(tmp_path, "")) == "A字"


def test_a_package_counts_as_a_whole(tmp_path):
    (tmp_path / "__init__.py").write_text("WORD = '中'", "utf-8")
    (tmp_path / "art").mkdir()
    (tmp_path / "art/__init__.py").touch()
    assert letters(font_of(tmp_path / "art", "")) == "中"


def test_a_missing_glyph_is_named_though_the_font_has_a_default(tmp_path):
    with pytest.warns(AssetWarning, match=r"no glyph for '好' \(U\+597D\)"):
        font = font_of(tmp_path, "WORD = '中好'")
    with pytest.raises(ValueError, match=r"U\+597D"):
        drawn(font, "好", (8, 8))
    with pytest.raises(UserError, match=r"tiny.bdf: it has no glyph for 'Z' .* past U\+FFFF"):
        load_font(tmp_path / "tiny.bdf", characters="AZ😀")


def test_unusable_fonts_are_refused(tmp_path):
    with pytest.raises(UserError, match="bitmap font 6 pixels high, not 12"):
        load_font(bdf(tmp_path), 12)
    with pytest.raises(UserError, match="not encoded as Unicode"):
        load_font(bdf(tmp_path, "GB2312.1980"))
    path = bdf(tmp_path)
    path.write_text(path.read_text().replace("DWIDTH 4", "DWIDTH 400"))
    with pytest.raises(UserError, match="over the limit of 128 pixels"):
        load_font(path, characters="A")
