"""Breadcade: write a game once in Python, and play it in a window, a browser or on a breadboard."""

from breadcade.engine.console import Console
from breadcade.engine.effects import Animation, Particles, Shake
from breadcade.engine.font import Align, Font
from breadcade.engine.game import Game
from breadcade.engine.geometry import overlap
from breadcade.engine.grid import Grid
from breadcade.engine.pad import Button, Pad
from breadcade.engine.palette import PICO8, Palette
from breadcade.engine.pool import Pool
from breadcade.engine.screen import Screen
from breadcade.engine.sound import Sound
from breadcade.engine.sprite import Canvas, Sprite
from breadcade.portable import ON_HOST

__all__ = [
    "PICO8",
    "Align",
    "Animation",
    "Button",
    "Canvas",
    "Console",
    "Font",
    "Game",
    "Grid",
    "Pad",
    "Palette",
    "Particles",
    "Pool",
    "Screen",
    "Shake",
    "Sound",
    "Sprite",
    "overlap",
]

if ON_HOST:
    from breadcade import launch_hint  # noqa: F401
    from breadcade.engine.guards import make_read_only

    make_read_only(Sprite, "width height frames", "resize with sprite.scaled(n) or scale=n")
    make_read_only(Grid, "columns rows width height", "make a Grid of the size that you need")
    make_read_only(Font, "height", "resize text with screen.text(..., scale=n)")
    make_read_only(Pool, "size", "make a Pool of the size that you need")
    make_read_only(Screen, "width height", "set `size = (width, height)` in the game's class")
    make_read_only(Console, "width height", "set `size = (width, height)` in the game's class")
    make_read_only(Console, "colour characters", "it describes the board's display")
