import pytest

from breadcade import Align, Font, Grid, Palette, Sprite, overlap
from breadcade.errors import UserError
from tests.engine.rig import Rig, Scripted

FLAG = Sprite.from_art("12.\n3..", "44.\n...")


def picture(script, size):
    rig = Rig(size=size)
    rig.draw(script)
    return " ".join(rig.art())


def test_sprites_flip_animate_and_swap_colours():
    def draw(screen):
        screen.sprite(FLAG, 0, 0)
        screen.sprite(FLAG, 3, 0, flip_x=True)
        screen.sprite(FLAG, 6, 0, flip_y=True)
        screen.sprite(FLAG, 9, 0, frame=3)
        screen.sprite(FLAG.swapped({1: 12, 3: None}), 12, 0)

    assert picture(draw, (15, 2)) == "12..213..44.c2. 3....312......."


def test_scaled_copy_matches_scale():
    assert (
        picture(lambda s: s.sprite(FLAG.scaled(2), -1, 0), (4, 3))
        == picture(lambda s: s.sprite(FLAG, -1, 0, scale=2), (4, 3))
        == "122. 122. 3..."
    )


def test_figures():
    assert picture(lambda s: s.circle(2, 2, 2, 7, False), (5, 5)) == ".777. 7...7 7...7 7...7 .777."
    assert picture(lambda s: s.line(4, 0, 0, 1, 7), (5, 2)) == "...77 777.."
    assert picture(lambda s: s.rect(0, 0, 4, 3, 7, filled=False), (5, 3)) == "7777. 7..7. 7777."


def test_fractions_are_dropped_and_far_places_clip():
    def draw(screen):
        screen.rect(-(10**9), 1, 2 * 10**9, 1, 3)
        screen.pixel(1.9, 0.2, 7)
        screen.sprite(FLAG, 65536, 0)
        screen.line(-(10**6), -9, 10**6, -5, 7)

    assert picture(draw, (3, 2)) == ".7. 333"


def test_clear_covers_what_was_drawn_and_the_camera_lasts_one_frame():
    rig = Rig(size=(3, 1))
    rig.draw(lambda s: (s.pixel(0, 0, 7), s.clear(2), s.camera(9, 0), s.pixel(10, 0, 7)))
    assert rig.art() == ["272"]
    rig.draw(lambda s: s.pixel(0, 0, 7))
    assert rig.art() == ["7.."]


def test_text_takes_numbers_aligns_and_measures():
    font = Font.from_art({"1-": "# ..\n# ##"})
    assert picture(lambda s: s.text(-1, 6, 0, 7, align=Align.RIGHT, font=font), (6, 2)) == (
        "....7. .77.7."
    )
    assert Rig().console.screen.text_width("abc\nd", scale=2) == 36


def test_the_font_has_all_of_ascii_and_no_two_glyphs_alike():
    rig = Rig(size=(6, 8))
    seen = set()
    for code in range(32, 127):
        rig.draw(lambda screen, code=code: screen.text(chr(code), 0, 0))
        seen.add(tuple(rig.art()))
    assert len(seen) == 95


class Small(Scripted):
    max_items = 2
    max_text = 6


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (lambda s: [s.pixel(x, 0, 7) for x in range(3)], "more than 2 things .* max_items"),
        (lambda s: s.text("hello", 0, 0), "too much text .* max_text"),
        (lambda s: s.text("é", 0, 0), "no glyph for U\\+00E9"),
        (lambda s: s.text("😀", 0, 0), "no glyph for U\\+1F600"),
        (lambda s: s.pixel(0, 0, 16), "no colour 16"),
        (lambda s: s.rect(0, 0, 1, 1, -1), "no colour -1"),
        (lambda s: s.sprite(FLAG, 0, 0, scale=0), "scale must be from 1 to 63, not 0"),
        (lambda s: s.line(0, 0, 99999, 5, 7), "over 16000 pixels"),
        (lambda s: Sprite.from_art("11\n1"), "row 2 of the art is 1 wide, but row 1 is 2"),
        (lambda s: Sprite.from_art("1x"), "row 1 of the art has 'x'"),
        (lambda s: Sprite.from_art("1", "11"), "art 2 is 2x1, but the first is 1x1"),
        (lambda s: Sprite.from_art(" \n"), "the art is empty"),
        (lambda s: Palette([0] * 17), "1 to 16 colours, not 17"),
        (lambda s: Grid(2, 2, FLAG).set(2, 0, 1), "no cell 2, 0"),
        (lambda s: Grid(2, 2, FLAG).set(0, 0, 3), "no tile 3"),
    ],
)
def test_mistakes_are_named(script, message):
    with pytest.raises((ValueError, RuntimeError, IndexError), match=message):
        Rig(Small).draw(script)


def test_art_may_be_indented_upper_case_and_saved_on_windows():
    assert Sprite.from_art("\r\n\t A.\r\n  .b \r\n").inks == Sprite.from_art("a.\n.b").inks


def test_a_game_that_keeps_its_own_art_in_background_is_told_so():
    class Backdrop(Scripted):
        def __init__(self, console):
            self.background = FLAG

    with pytest.raises(UserError, match="Backdrop: self.background must be a colour number"):
        Rig(Backdrop)


def test_a_game_too_large_for_the_panel_is_refused_with_both_sizes():
    class Big(Scripted):
        size = (128, 128)

    with pytest.raises(UserError, match="Big needs a screen of 128x128, and this board's is 48x40"):
        Rig(Big)


def test_grid_flags_are_those_of_the_tiles_under_a_box():
    grid = Grid.from_art("#.\n.~", FLAG, "#~", flags=(1, 2))
    assert [grid.get(0, 0), grid.get(1, 1), grid.get(-1, 0)] == [1, 2, 0]
    assert grid.flags_in(3, 0, 3, 2) == 0
    assert grid.flags_in(2, 1, 2, 2) == 3
    assert grid.flags_in(-5, -5, 6, 6) == 1
    assert grid.flags_in(6, 3) == 0


def test_sprites_touch_only_where_both_are_opaque():
    assert FLAG.touches(10, 10, FLAG, 11, 10)
    assert not FLAG.touches(10, 10, FLAG, 11, 11)
    assert FLAG.touches(10, 10, FLAG, 9, 11)
    assert not FLAG.touches(10, 10, FLAG, 9, 11, frame=1)


def test_boxes_overlap_only_if_they_share_area():
    assert overlap(0, 0, 2, 2, 1, 1, 2, 2)
    assert not overlap(0, 0, 2, 2, 2, 0, 2, 2)
    assert not overlap(0, 0, 4, 4, 1, 1, 0, 0)
