import random
import subprocess
import sys

import pytest
from PIL import Image

from breadcade.assets import AssetWarning, load_cart
from breadcade.errors import UserError
from tests.assets.make import art_of, cart, picture, sfx

pytestmark = pytest.mark.filterwarnings("error")


def tones(sound):
    return list(zip(sound.tones[::2], sound.tones[1::2]))


def test_sprites_come_with_black_clear_unless_asked(tmp_path):
    game = load_cart(cart(tmp_path))
    assert art_of(game.sprite(1)).startswith("123..... f.......")
    assert art_of(game.sprite(1, transparent=None)).startswith("12300000")
    assert art_of(game.sprite(1, 2), 1).startswith("88888888")
    assert art_of(game.sprite(1, width=2)).startswith("123.....88888888 ")


def test_the_map_has_sprite_numbers_and_their_flags(tmp_path):
    game = load_cart(cart(tmp_path))
    grid = game.map(0, 0, 3, 2)
    assert [grid.get(x, y) for y in range(2) for x in range(3)] == [1, 0, 2, 2, 1, 0]
    assert [grid.flags_in(x, 0) for x in (0, 8, 16)] == [3, 0, 0x81]
    assert game.flags()[:3] == b"\x00\x03\x81"


def test_the_lower_half_of_the_map_is_shared_with_the_sprites(tmp_path):
    assert load_cart(cart(tmp_path)).map(0, 32, 1, 1).get(0, 0) == 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (sfx("21050 00000 2d050 2d050"), [(440, 100), (0, 99), (880, 199)]),
        (sfx("21050 2d050 21050", loop=(2, 0)), [(440, 100), (880, 99)]),
        (sfx("21050 2d051"), [(440, 124), (550, 25), (660, 25), (770, 25)]),
        (sfx("21053"), [(440, 25), (330, 25), (220, 25), (110, 25)]),
        (sfx("21056 2d000 15000"), [(440, 33), (880, 33), (220, 34)]),
    ],
    ids=["notes", "length", "slide", "drop", "arpeggio"],
)
def test_a_sound_effect_keeps_its_pitches_and_rhythm(tmp_path, line, expected):
    assert tones(load_cart(cart(tmp_path, [line])).sound(0)) == expected


def test_what_a_buzzer_cannot_play_is_named(tmp_path):
    game = load_cart(cart(tmp_path, [sfx("21652 21855", loop=(0, 2))]))
    with pytest.warns(AssetWarning, match="custom instruments, fades, loop, noise, vibrato"):
        assert tones(game.sound(0)) == [(440, 199)]


@pytest.mark.slow
def test_random_carts_of_both_kinds_read_as_another_tool_wrote_them(tmp_path):
    memory = random.Random(5).randbytes(0x4300)
    (tmp_path / "a.rom").write_bytes(memory.ljust(0x8000, b"\0"))
    for name in ("a.p8", "a.p8.png"):
        command = [sys.executable, "-m", "shrinko.shrinko8", "a.rom", name]
        subprocess.run(command, cwd=tmp_path, check=True)
        found = load_cart(tmp_path / name)._memory
        assert (found[:0x3100], found[0x3200:]) == (memory[:0x3100], memory[0x3200:])


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    path = cart(tmp_path)
    clean = load_cart(path)._memory
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert load_cart(path)._memory == clean


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda game: game.sprite(256), "sprite 256 at 1x1 is off the sheet"),
        (lambda game: game.sprite(15, width=2), "off the sheet"),
        (lambda game: game.map(120, 0, 16, 16), "outside the map"),
        (lambda game: game.sound(1), "sound effect 1 is empty"),
        (lambda game: game.sound(64), "0 to 63"),
    ],
)
def test_asking_for_what_is_not_there_is_refused(tmp_path, ask, message):
    with pytest.raises(UserError, match=message):
        ask(load_cart(cart(tmp_path)))


def test_other_files_and_damaged_lines_are_refused(tmp_path):
    picture("8").save(tmp_path / "a.p8.png")
    with pytest.raises(UserError, match="a picture, not a cart"):
        load_cart(tmp_path / "a.p8.png")
    path = cart(tmp_path)
    path.write_text(path.read_text("utf-8").replace("123", "1x3"), "utf-8")
    with pytest.raises(UserError, match="line 6 does not belong in __gfx__"):
        load_cart(path)


def test_load_cart_reads_png_that_an_optimiser_indexed(tmp_path):
    image = Image.new("P", (160, 205))
    image.putpalette([0, 0, 2, 253], "RGBA")  # the byte 0x42
    image.save(tmp_path / "a.p8.png")
    assert load_cart(tmp_path / "a.p8.png").flags() == b"\x42" * 256


def test_load_cart_rejects_png_with_flattened_alpha(tmp_path):
    Image.new("RGBA", (160, 205), "red").save(tmp_path / "a.p8.png")
    with pytest.raises(UserError, match="alpha channel has no cart data"):
        load_cart(tmp_path / "a.p8.png")


def test_load_cart_skips_meta_section_of_any_name(tmp_path):
    path = cart(tmp_path)
    path.write_text(path.read_text("utf-8") + "__meta:level-editor/v2__\nnotes\n", "utf-8")
    assert load_cart(path).flags()[:3] == b"\x00\x03\x81"
