import tracemalloc

import pytest

from breadcade import Animation, Canvas, Font, Grid, Particles, Pool, Sprite
from breadcade.engine.drawlist import MAX_ITEMS, MAX_TEXT
from tests.engine.rig import Rig, Scripted

TILE = Sprite.from_art("12\n34", "43\n21")


@pytest.mark.parametrize(
    "create, message",
    [
        (lambda: Canvas(4097, 4096), "4097x4096 exceeds the limit of 16,777,216 pixels"),
        (lambda: Canvas(10**30, 1), "exceeds the limit"),
        (lambda: Canvas(-50_000, -50_000), "at least 1x1 pixels, not -50000x-50000"),
        (lambda: Grid(100_000, 100_000, TILE), "exceeds the limit of 16,777,216 cells"),
        (lambda: TILE.scaled(2000), "32,000,000 pixels in all frames, which exceeds the limit"),
        (lambda: TILE.scaled(-9000), "at least 1, not -9000"),
        (lambda: Pool(object, 10**9), "size is 1,000,000,000, which exceeds the limit"),
        (lambda: Particles([7], count=10**9), "exceeds the limit of 1,000,000"),
        (lambda: Particles([7], bursts=10**9), "exceeds the limit of 1,000,000"),
        (lambda: Animation(range(10**9), 1), "exceeds the limit of 1,000,000"),
        (lambda: Font.from_art({"i": "#"}, gap=10**9), "exceeds the limit of 16,000"),
    ],
)
def test_constructor_rejects_size_before_allocating(create, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            create()
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_constructor_accepts_size_at_limit():
    assert Canvas(4096, 4096).get(4095, 4095) == -1
    assert Grid(4096, 4096, TILE).height == 8192


@pytest.mark.parametrize(
    "create, names",
    [
        (lambda: TILE, "width height frames"),
        (lambda: Canvas(2, 2), "width height frames"),
        (lambda: Grid(2, 2, TILE), "columns rows width height"),
        (lambda: Font.from_art({"i": "#"}), "height"),
        (lambda: Pool(object, 2), "size"),
        (lambda: Rig().console, "width height colour characters"),
        (lambda: Rig().console.screen, "width height"),
    ],
)
def test_size_attribute_is_read_only(create, names):
    instance = create()
    for name in names.split():
        expected = getattr(instance, name)
        with pytest.raises(AttributeError, match=f"{name} is read-only"):
            setattr(instance, name, expected + 1)
        assert getattr(instance, name) == expected


class Largest(Scripted):
    max_items = MAX_ITEMS
    max_text = MAX_TEXT


@pytest.mark.parametrize(
    "draw, message",
    [
        (lambda s: [s.pixel(0, 0, 7) for _ in range(MAX_ITEMS + 1)], f"limit of {MAX_ITEMS}"),
        (lambda s: [s.text("a" * 99, 0, 0) for _ in range(400)], f"limit of {MAX_TEXT}"),
    ],
)
def test_full_draw_list_at_maximum_advises_drawing_less(draw, message):
    with pytest.raises(RuntimeError, match=f"{message}: draw less"):
        Rig(Largest).draw(draw)
