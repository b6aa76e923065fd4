"""Advice for a slip with the game API, worked out afterwards so that no frame pays for a check."""

import inspect
import re
import traceback
from annotationlib import Format
from collections.abc import Iterable
from numbers import Integral, Real
from types import FrameType

import breadcade
from breadcade import Button, Console, Font, Grid, Pad, Pool, Screen, Sound, Sprite
from breadcade.spelling import nearest

API = [value for name in breadcade.__all__ if isinstance(value := getattr(breadcade, name), type)]

NUMBER = (Real, "a number")
WHOLE = (Integral, "a whole number; divide with // rather than /")
SOUND = (Sound | None, 'a Sound, such as Sound.from_notes("C4 E4")')
# The API gives a parameter's name the same meaning everywhere.
PARAMETERS = {
    "button": (Integral, "a Button, such as Button.UP"),
    "sprite": (Sprite, "a Sprite, from Sprite.from_art or load_sprite"),
    "grid": (Grid, "a Grid"),
    "sound": SOUND,
    "tune": SOUND,
    **dict.fromkeys(["x", "y", "x0", "y0", "x1", "y1", "width", "height", "radius"], NUMBER),
    "colour": (Integral | None, "a number from 0 to 15, such as 7 for white or 8 for red"),
    "align": (Integral, "Align.LEFT, Align.CENTRE or Align.RIGHT"),
    "font": (Font, "a Font, from Font.from_art or load_font"),
    **dict.fromkeys(["frame", "scale", "column", "row"], WHOLE),
}

# What the same thing is called elsewhere.
INSTEAD: dict[type, dict[str, str]] = {
    Pad: {name.lower(): f"pad.held(Button.{name})" for name in Button.__members__},
    Sound: {"play": "self.console.play(sound)"},
    Sprite: {"draw": "screen.sprite(sprite, x, y)"},
    Screen: {
        "fill": "screen.clear(colour)",
        "blit": "screen.sprite(sprite, x, y)",
        "print": "screen.text(text, x, y)",
    },
    Console: {"uniform": "console.randint(low, high), divided down to the steps you need"},
    Pool: {
        **dict.fromkeys(["append", "add"], "item = pool.spawn(), and set the item's attributes"),
        **dict.fromkeys(["remove", "pop"], "pool.free(item)"),
    },
}


def advice(error: BaseException) -> str:
    """One line on what to write instead, or "" if there is nothing to add to the message."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not frames:
        return ""
    if isinstance(error, SystemExit):
        return "A board has nothing to exit to. Show that the game is over, and offer to restart."
    if isinstance(error, ValueError) and "no glyph" in str(error):
        return "The built-in font is ASCII. Draw that as a sprite, or use assets.load_font."
    call = _failed_call(frames)
    if call is not None and isinstance(error, TypeError | AttributeError | IndexError):
        return _about_arguments(call)
    if isinstance(error, AttributeError):
        return _about_attribute(error, frames[-1])
    return _about_signature(str(error)) if isinstance(error, TypeError) else ""


def _failed_call(frames: list[FrameType]) -> FrameType | None:
    """The frame by which the game last entered Breadcade, if the error was raised below it."""
    call = None
    for frame in reversed(frames):
        module = frame.f_globals.get("__name__", "")
        if not module.startswith("breadcade."):
            return call
        if module.startswith("breadcade.engine."):
            call = frame
    return None


def _about_arguments(call: FrameType) -> str:
    _, _, _, values = arguments = inspect.getargvalues(call)
    if call.f_code is Pool.__init__.__code__:
        if not callable(values["make"]):
            return "Give a Pool the class itself, with no brackets: Pool(Bullet, 8)."
        return (
            "A Pool makes its objects with no arguments. Set their attributes after spawn(),"
            " or give it a function: Pool(lambda: Bullet(0, 0), 8)."
        )
    for name in arguments.args:
        if name in PARAMETERS and not isinstance(values[name], PARAMETERS[name][0]):
            return f"`{name}` was given {values[name]!r}, and must be {PARAMETERS[name][1]}."
    return ""


def _about_attribute(error: AttributeError, frame: FrameType) -> str:
    if error.obj is None:
        spawns = error.name is not None and "spawn" in frame.f_code.co_names
        return "spawn() gives None when its Pool is full: test it with `if`." if spawns else ""
    kind = error.obj if isinstance(error.obj, type) else type(error.obj)
    if not issubclass(kind, tuple(API)) or error.name is None:
        return ""
    for base in kind.__mro__:
        if instead := INSTEAD.get(base, {}).get(error.name):
            return f"Use {instead}."
    names = [name for name in dir(error.obj) if not name.startswith("_")]
    return _did_you_mean(error.name, getattr(kind, "__members__", names))


def _about_signature(message: str) -> str:
    """Python refuses such a call before it has a frame, and names the method only in words."""
    found = re.match(r"(\w+)\.(\w+)\(\) (?:got an unexpected keyword argument '(\w+)')?", message)
    owner = getattr(breadcade, found[1], None) if found else None
    if found is None or owner not in API or not hasattr(owner, found[2]):
        return ""
    method = getattr(owner, found[2])
    parameters = inspect.signature(method, annotation_format=Format.STRING).parameters
    names = [name for name in parameters if name != "self"]
    return _did_you_mean(found[3] or "", names) or f"It takes {', '.join(names) or 'nothing'}."


def _did_you_mean(name: str, choices: Iterable[str]) -> str:
    close = nearest(name, choices)
    return f"Did you mean `{close}`?" if close else ""
