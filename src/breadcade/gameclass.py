"""Telling which class of a module is the game, and whether it is written as the engine needs."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from breadcade.engine.game import Game
from breadcade.engine.palette import Palette
from breadcade.errors import UserError

PARAMETERS = {"__init__": ["console"], "start": [], "update": ["pad"], "draw": ["screen"]}
SETTINGS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "fps": (lambda fps: isinstance(fps, Real), "a number, such as 30"),
    "size": (lambda size: size is None or _is_size(size), "(width, height), or None"),
    "min_size": (lambda size: _is_size(size), "(width, height)"),
    "background": (lambda colour: isinstance(colour, int) and 0 <= colour < 16, "0 to 15"),
    "palette": (lambda palette: isinstance(palette, Palette), "Palette([0x000000, ...])"),
    "max_items": (lambda count: isinstance(count, int), "a whole number"),
    "max_text": (lambda count: isinstance(count, int), "a whole number"),
}


def find(module: ModuleType, path: Path) -> type[Game]:
    """Where there are several, the module's own wins over imported ones and over base classes."""
    games = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    games = {game for game in games if game.__module__ == module.__name__} or games
    games -= {*game.__mro__[1:] for game in games}
    if len(games) > 1:
        # A menu names the games that it offers, and none of them names it.
        games -= {game for game in games for other in games - {game} if _names(other, game)}
    if len(games) == 1:
        return games.pop()
    if not games:
        raise UserError(
            f"{path} has no game: write `class MyGame(Game):` after `from breadcade import Game`"
        )
    names = ", ".join(sorted(game.__name__ for game in games))
    raise UserError(f"{path} has several games ({names}): keep one, and move the rest to own files")


def check(game: type[Game]) -> None:
    """Left to Python, these mistakes would fail in the engine, with no line of the user's."""
    for name, (is_valid, example) in SETTINGS.items():
        if not isinstance(value := getattr(game, name), property) and not is_valid(value):
            raise UserError(f"{game.__name__}.{name} cannot be {value!r}: write {example}")
    for name, parameters in PARAMETERS.items():
        method = inspect.getattr_static(game, name)
        if not inspect.isfunction(method):
            continue
        code = method.__code__
        place = f"{code.co_filename}:{code.co_firstlineno}"
        if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_GENERATOR):
            raise UserError(f"{place}: {name} would never run: write it with no `async` or `yield`")
        try:
            # An annotation may name something that was never imported.
            inspect.signature(method, annotation_format=Format.STRING).bind("self", *parameters)
        except TypeError:
            raise UserError(
                f"{place}: {name} has the wrong parameters:"
                f" write `def {name}({', '.join(['self', *parameters])}):`"
            ) from None


def _is_size(size: object) -> bool:
    return isinstance(size, tuple | list) and [type(side) for side in size] == [int, int]


def _names(menu: type[Game], game: type[Game]) -> bool:
    code = getattr(menu.__init__, "__code__", None)
    return code is not None and game.__name__ in code.co_names
