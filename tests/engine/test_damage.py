import random

import numpy as np
import pytest

from breadcade import PICO8, Canvas, Grid, Sprite
from tests.engine.naive import Scene
from tests.engine.rig import Rig, Scripted

DOT = Sprite.from_art("8888\n8888\n8888\n8888")


def placed(colours, width, height, fill):
    """Where design says a picture goes on a panel, as inks."""
    rows, columns = colours.shape
    ratio = min(width / columns, height / rows)
    across, down = (int(side * (ratio if fill else int(ratio)) + 1e-9) for side in (columns, rows))
    big = colours[np.arange(down) * rows // down][:, np.arange(across) * columns // across]
    panel = np.zeros((height, width), np.uint8)
    left, top = (width - across) // 2, (height - down) // 2
    panel[top : top + down, left : left + across] = big + 1
    return panel


@pytest.mark.parametrize("seed", range(40))
def test_glass_equals_a_naive_redraw_and_no_pixel_is_sent_twice(seed, both_pixel_loops):
    chance = random.Random(seed)

    class Played(Scripted):
        size = chance.choice([None, None, (21, 19), (40, 27)])
        fill = chance.random() < 0.5

    rig = Rig(
        Played,
        size=(50, 40),
        page_rows=chance.choice([1, 8]),
        region_cost=chance.choice([0, 5, 200]),
        band=chance.choice([64, 128, 2048]),
    )
    scene = Scene(chance, rig.console.width, rig.console.height)
    for _ in range(20):
        rig.game.background = scene.background
        rig.draw(scene.draw)
        assert (rig.glass.inks == placed(scene.redraw(), 50, 40, Played.fill)).all()
        assert rig.draw(scene.draw) == 0
        scene.change()


@pytest.mark.parametrize("count", [6, 60, 250])
@pytest.mark.parametrize("shape", ["specks", "bars"])
def test_more_regions_than_the_list_holds_still_give_the_right_picture(count, shape):
    class Tight(Scripted):
        max_items = count

    rig = Rig(Tight, size=(200, 200), region_cost=0, band=4096)
    chance = random.Random(count)
    sizes = [(1, 1)] if shape == "specks" else [(70, 1), (1, 70)]
    for _ in range(4):
        boxes = [(*chance.sample(range(200), 2), *chance.choice(sizes)) for _ in range(count)]
        rig.draw(lambda screen, boxes=boxes: [screen.rect(*box, 7) for box in boxes])
        expected = np.ones((200, 200), np.uint8)
        for x, y, width, height in boxes:
            expected[y : y + height, x : x + width] = 8
        assert (rig.glass.inks == expected).all()


def dots(*places):
    return lambda screen: [screen.sprite(DOT, x, y) for x, y in places]


def test_one_item_coming_or_going_leaves_those_after_it_alone():
    rig = Rig()
    rest = [(8 * i, 20) for i in range(6)]
    rig.draw(dots(*rest))
    assert rig.draw(dots((0, 0), *rest)) == 16
    assert rig.draw(dots((0, 0), *rest[:2], *rest[3:])) == 16


def test_a_small_move_sends_one_box_around_both_places():
    rig = Rig()
    rig.draw(dots((5, 5)))
    assert rig.draw(dots((6, 5))) == 5 * 4


def test_near_boxes_merge_only_where_a_region_costs_more_than_the_gap():
    for cost, sent in ((0, 32), (16, 48)):
        rig = Rig(region_cost=cost)
        rig.draw(dots())
        assert rig.draw(dots((0, 0), (8, 0))) == sent


def test_text_sends_only_the_characters_that_changed():
    rig = Rig()
    rig.draw(lambda screen: screen.text("00129", 0, 0))
    assert rig.draw(lambda screen: screen.text("00" + str(130), 0, 0)) == 2 * 6 * 8


def test_grid_and_canvas_send_only_what_changed_in_them():
    rig = Rig()
    grid, canvas = Grid(8, 4, DOT), Canvas(20, 20)

    def both(screen):
        screen.grid(grid)
        screen.sprite(canvas, 0, 20)

    rig.draw(both)
    grid.set(3, 1, 1)
    grid.set(0, 0, 0)
    canvas.set(4, 4, 9)
    assert rig.draw(both) == 16 + 1


@pytest.mark.parametrize("flip", [False, True])
def test_a_large_sprite_sends_only_the_part_that_its_frames_differ_in(flip):
    still = bytes(1 + at % 16 for at in range(40 * 30))
    face = Sprite(40, 30, still + still[:85] + b"\0\0" + still[87:])
    rig, fresh = Rig(), Rig()
    rig.draw(lambda screen: screen.sprite(face, 3, 3, 0, flip, flip))
    assert rig.draw(lambda screen: screen.sprite(face, 3, 3, 1, flip, flip)) == 2
    fresh.draw(rig.game.script)
    assert rig.art() == fresh.art()


def test_a_new_palette_or_a_panel_that_lost_its_picture_gets_a_whole_frame():
    rig = Rig()
    rig.draw(dots())
    rig.game.palette = PICO8.with_dark(1)
    assert rig.draw(dots()) == 48 * 40
    assert rig.glass.palette is rig.game.palette
    rig.glass.forgot = True
    assert rig.draw(dots()) == 48 * 40


def test_what_a_rectangle_hides_is_not_painted(monkeypatch):
    def scene(x):
        return lambda screen: [
            screen.sprite(DOT, 10, 10),
            screen.rect(5, 5, 20, 20, 3),
            screen.pixel(x, 11, 7),
        ]

    rig, fresh = Rig(), Rig()
    rig.draw(scene(10))
    fresh.draw(scene(11))
    monkeypatch.delattr(Sprite, "paint")
    assert rig.draw(scene(11)) == 2
    assert rig.art() == fresh.art()
