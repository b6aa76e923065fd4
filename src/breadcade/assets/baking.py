"""Assets for a board that runs the game's set-up itself, and has no loaders.

Set-up is run on the host while `recording`. `source` then writes a module to stand in for this
package, in which the same calls give the same objects, built from literals.
"""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from breadcade.assets.level import Level, Marker
from breadcade.engine.effects import Animation
from breadcade.engine.font import Font, OverhangFont
from breadcade.engine.grid import Grid
from breadcade.engine.palette import COLOURS, Palette
from breadcade.engine.sound import Sound
from breadcade.engine.sprite import Sprite


class Call(NamedTuple):
    name: str
    arguments: object  # as `_plain` gives them
    result: str  # an expression


_calls: list[Call] | None = None


@contextmanager
def recording() -> Iterator[list[Call]]:
    global _calls
    outer, _calls = _calls, []
    try:
        yield _calls
    finally:
        _calls = outer


def recorded[**Parameters, Result](
    loader: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    @functools.wraps(loader)
    def load(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        global _calls
        calls, _calls = _calls, None  # what one loader asks of another is not the game's call
        try:
            result = loader(*args, **kwargs)
        finally:
            _calls = calls
        if calls is not None:
            # Written out at once, since set-up may go on to change a grid.
            calls.append(Call(loader.__name__, _plain([args, kwargs]), _expression(result)))
        return result

    return load


def _plain(value: Any) -> object:
    """Arguments as literals that compare alike on the host and the board, which both run this."""
    if value is None or isinstance(value, (str, float)):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, dict):
        return tuple([(name, _plain(value[name])) for name in sorted(value)])
    if hasattr(value, "colours"):
        return value.colours
    if hasattr(value, "path"):
        return value.path
    if hasattr(value, "__fspath__"):
        return str(value)
    return tuple([_plain(each) for each in value])


def _expression(value: object) -> str:
    """Python that builds the value again."""
    arguments: tuple[object, ...]
    match value:
        case Sprite():
            arguments = value.width, value.height, value.inks
        case Grid():
            cells = [value.get(x, y) for y in range(value.rows) for x in range(value.columns)]
            arguments = value.columns, value.rows, value._tiles, value._flags[1:], bytes(cells)
        case OverhangFont():
            codes, starts, offsets = tuple(value.codes), tuple(value.starts), tuple(value.offsets)
            arguments = codes, starts, value.bitmaps, offsets, value.overhang
        case Font():
            arguments = value.height, tuple(value.codes), tuple(value.starts), value.bits
        case Sound():
            arguments = (tuple(zip(value.tones[::2], value.tones[1::2])),)
        case Palette():
            arguments = value.colours, [i for i in range(COLOURS) if not value.lit[i + 1]]
        case Animation():
            arguments = tuple(value._frames), value._ticks, value._loop
        case Level() | Marker():
            arguments = tuple(
                getattr(value, name) for name in inspect.signature(type(value)).parameters
            )
        case list():
            return f"[{', '.join(map(_expression, value))}]"
        case _:
            return repr(value)
    return f"{type(value).__name__}({', '.join(map(_expression, arguments))})"


_STAND_IN = """
def _load(name, args, kwargs):
    arguments = _plain([args, kwargs])
    found = [call for call in _CALLS if call[0] == name and call[1] == arguments]
    if not found:
        raise ValueError(name + " was not called like this when the game was built: load in set-up")
    # Files in two folders may share a name; they are then asked for in the recorded order.
    if len(found) > 1:
        _CALLS.remove(found[0])
    return found[0][2]()


def _loader(name):
    return lambda *args, **kwargs: _load(name, args, kwargs)


class Cart:
    def __init__(self, path):
        self.path = path

    def __getattr__(self, name):
        if name not in ("sprite", "flags", "map", "sound"):
            raise AttributeError(name)
        return lambda *args, **kwargs: _load(name, (self.path,) + args, kwargs)


class AssetWarning(Exception):
    pass


load_cart = Cart
load_animation = _loader("load_animation")
load_font = _loader("load_font")
load_map = _loader("load_map")
load_palette = _loader("load_palette")
load_sprite = _loader("load_sprite")
"""


def source(calls: list[Call]) -> str:
    """The module that takes the place of `breadcade.assets` on a board."""
    kinds = (Animation, Font, Grid, OverhangFont, Palette, Sound, Sprite)
    results = "".join(call.result for call in calls)
    parts = [f"from {k.__module__} import {k.__name__}" for k in kinds if k.__name__ in results]
    parts += [inspect.getsource(shared) for shared in (Marker, Level, _plain)]
    parts.append(_STAND_IN)
    parts.append("_CALLS = [")
    parts += [f"    ({call.name!r}, {call.arguments!r}, lambda: {call.result})," for call in calls]
    return "\n".join([*parts, "]", ""])
