import __future__

from types import SimpleNamespace

import pytest

from breadcade import assets
from breadcade.assets import baking
from tests.assets.make import art_of, bdf, cart, layer, picture, tiled_map


def stand_in(calls):
    """As on MicroPython, annotations are not evaluated."""
    names = {}
    exec(compile(baking.source(calls), "", "exec", __future__.annotations.compiler_flag), names)
    return SimpleNamespace(**names)


def contents(value):
    if isinstance(value, list):
        return [contents(each) for each in value]
    if hasattr(value, "__dict__"):
        return type(value).__name__, {name: contents(v) for name, v in vars(value).items()}
    return value


def test_every_kind_of_asset_comes_back_the_same_without_its_file(tmp_path):
    picture("89 a.").save(tmp_path / "a.gif", append_images=[picture("12 34")], duration=[70, 200])
    marker = """<objectgroup><object id="1" name="it's &quot;中" x="1" y="2"/></objectgroup>"""
    files = tmp_path / "a.gif", tiled_map(tmp_path, layer([1, 0, 2, 3]), marker)
    gif, level, p8, font = map(str, (*files, cart(tmp_path), bdf(tmp_path)))

    def set_up(module):
        palette = module.load_palette(gif)
        game = module.load_cart(p8)
        return [
            palette,
            module.load_sprite(gif, (1, 2), frames=range(3), palette=palette),
            module.load_animation(gif, loop=False),
            module.load_map(level, flags=["lava"]),
            module.load_font(font, characters="中A"),
            *(game.sprite(1, 2), game.map(0, 0, 3, 2), game.flags(), game.sound(0)),
        ]

    with baking.recording() as calls:
        expected = set_up(assets)
    tmp_path.rename(tmp_path.with_suffix(".gone"))
    assert len(calls) == len(expected)
    assert contents(set_up(stand_in(calls))) == contents(expected)


def test_calls_are_matched_by_their_arguments_since_a_boards_dicts_have_no_order(tmp_path):
    picture("12").save(tmp_path / "a.png")
    path = str(tmp_path / "a.png")
    with baking.recording() as calls:
        assets.load_sprite(path, size=1, frames=[0])
        assets.load_sprite(path, size=1, frames=[1])
    board = stand_in(calls)
    assert art_of(board.load_sprite(path, frames=[1], size=1)) == "2"
    with pytest.raises(ValueError, match="load in set-up"):
        board.load_sprite(path)


def test_a_grid_is_baked_as_it_was_loaded(tmp_path):
    path = str(tiled_map(tmp_path, layer([1, 0, 0, 0])))
    with baking.recording() as calls:
        assets.load_map(path).layers[0].set(0, 0, 0)
    assert stand_in(calls).load_map(path).layers[0].get(0, 0) == 1
