"""Finding a game by name or path, and importing it."""

import importlib
import importlib.machinery
import importlib.util
import keyword
import linecache
import pkgutil
import random
import re
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

from breadcade import gameclass
from breadcade.engine.game import Game
from breadcade.errors import UserError
from breadcade.spelling import nearest

GAMES = Path(__file__).resolve().parent / "games"
DEFAULT_BOARD = "pico-st7789"
HOME_BOARDS = {"snake": "uno-lcd1602", "breakout": "bluepill-ssd1306"}
# Runs, tests and builds that name no seed get this one, so that they can be repeated.
DEFAULT_SEED = 1

# What the last game of a user's added to `sys`, so that the next one starts clean.
_search_path: list[str] = []
_imported_before: set[str] = set()
_folders: list[Path] = []
_set_aside: dict[str, ModuleType] = {}


def bundled() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules([str(GAMES)]))


def locate(game: str | Path) -> Path:
    """The game's .py file or package folder. A game of the user's wins over a bundled one."""
    path = Path(game)
    if path.name == "__init__.py" and path.is_file():
        return path.resolve().parent
    if (path / "__init__.py").is_file() or (path.suffix.lower() == ".py" and path.is_file()):
        return path.resolve()
    name = str(game).lower()
    if name in bundled():
        return GAMES / name if (GAMES / name).is_dir() else GAMES / f"{name}.py"
    if Path(f"{path}.py").is_file():
        return Path(f"{path}.py").resolve()
    if path.is_dir():
        files = [file for file in sorted(path.glob("*.py")) if not file.name.startswith("test_")]
        fix = f"name the game's file, such as {files[0]}" if files else "it holds no game"
        raise UserError(f"{game} is a folder with no __init__.py: {fix}")
    if path.exists():
        raise UserError(f"{game} is not a game: give a .py file, or a folder with an __init__.py")
    beside = [str(file) for file in path.parent.glob("*.py")]
    if close := nearest(str(game), bundled() + beside):
        fix = f"did you mean {close}?"
    else:
        fix = f"give a .py file, a package folder or one of {', '.join(bundled())}"
    raise UserError(f"there is no game '{game}': {fix}")


def is_bundled(path: Path) -> bool:
    return path.parent == GAMES


def name_of(game: str | Path) -> str:
    path = locate(game)
    return path.name if path.is_dir() else path.stem


def home_board(game: type[Game] | str | Path) -> str:
    """The preset that a game gets when no board is named."""
    if isinstance(game, type):
        name = game.__module__.partition("breadcade.games.")[2].partition(".")[0]
    else:
        name = name_of(game) if is_bundled(locate(game)) else ""
    return HOME_BOARDS.get(name, DEFAULT_BOARD)


def load(game: str | Path, seed: int | None = None) -> type[Game]:
    """The game's class. A user's game is imported afresh, with the files beside it.

    Python's `random` is seeded first, so that set-up gives the same in a build as in a run.
    """
    random.seed(DEFAULT_SEED if seed is None else seed)
    path = locate(game)
    if is_bundled(path):
        module = importlib.import_module(f"breadcade.games.{path.stem}")
    else:
        module = _import(path)
    found = gameclass.find(module, path)
    gameclass.check(found)
    return found


def forget_bundled() -> None:
    """Have the bundled games imported afresh too."""
    for name in list(sys.modules):
        if name == "breadcade.games" or name.startswith("breadcade.games."):
            del sys.modules[name]


def user_modules() -> dict[str, Path]:
    """The modules, by name, that came with the last game of a user's to be loaded."""
    files = {}
    for name, module in list(sys.modules.items()):
        if name not in _imported_before and _is_in_folders(name, module):
            files[name] = Path(module.__file__ or next(iter(module.__path__)))
    return files


def _is_in_folders(name: str, module: ModuleType | None) -> bool:
    """Whether it was found through the game's folder, unlike a library in a venv below that."""
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if spec is None or name.partition(".")[0] == "breadcade":
        return False
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
    depth = name.count(".")
    return any(
        folder in Path(place).parents[depth : depth + 1] for place in places for folder in _folders
    )


def forget() -> None:
    """Take the last game of a user's out of `sys`, so that its names are the libraries' again."""
    for name in user_modules():
        del sys.modules[name]
    _put_back()
    for entry in _search_path:
        if entry in sys.path:
            sys.path.remove(entry)
    _search_path.clear()
    importlib.invalidate_caches()
    linecache.checkcache()


def _set_libraries_aside() -> None:
    """A file of the game's wins over an installed library, even one that is already imported."""
    names = {module.name for module in pkgutil.iter_modules(map(str, _folders))} - {"breadcade"}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in names and not _is_in_folders(name, module):
            if "-packages" in (getattr(module, "__file__", None) or ""):
                _set_aside[name] = sys.modules.pop(name)


def _put_back() -> None:
    """The libraries whose names the game is not using."""
    for name in [name for name in _set_aside if name.partition(".")[0] not in sys.modules]:
        sys.modules[name] = _set_aside.pop(name)
        _imported_before.add(name)


def _import(path: Path) -> ModuleType:
    forget()
    source = path / "__init__.py" if path.is_dir() else path
    if b"\0" in source.read_bytes():
        raise UserError(f"{source} is not UTF-8 text: save it with that encoding")
    name = _module_name(path, source)
    _folders[:] = [path, path.parent] if path.is_dir() else [path.parent]
    _set_libraries_aside()
    _imported_before.clear()
    _imported_before.update(other for other in sys.modules if other.partition(".")[0] != name)
    for stale in set(sys.modules) - _imported_before:
        del sys.modules[stale]
    loader = importlib.machinery.SourceFileLoader(name, str(source))
    # The stubs still ask for load_module, which Python has dropped.
    spec = importlib.util.spec_from_file_location(name, source, loader=loader)  # type: ignore[arg-type]
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    folders = [str(folder) for folder in _folders]
    # The game's files never hide the standard library, and hide other libraries only while it
    # loads. Cached bytecode would hide an edit of the same length made within a second.
    search_path, caching = sys.path[:], sys.dont_write_bytecode
    standard = [entry for entry in sys.path if _is_standard(Path(entry))]
    sys.path[:] = standard + folders + search_path
    sys.dont_write_bytecode = True
    # Set-up must be whole, and in one order, on every runtime: so no import of the game's waits.
    sys.set_lazy_imports_filter(lambda name, *_: not _is_in_folders(name, sys.modules.get(name)))
    try:
        loader.exec_module(module)
    finally:
        _search_path.extend(folder for folder in folders if folder not in search_path)
        sys.path[:] = search_path + _search_path
        sys.dont_write_bytecode = caching
        _put_back()
        _refuse_hidden_files(source)
    return module


def _is_standard(entry: Path) -> bool:
    return entry.is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in entry.parts


def _refuse_hidden_files(source: Path) -> None:
    """`import platform` would not give the platform.py beside the game, as its author expects."""
    hidden = {file.stem for file in source.parent.glob("*.py") if file != source}
    hidden &= sys.stdlib_module_names
    for file in user_modules().values() if hidden else ():
        for number, line in enumerate(linecache.updatecache(str(file)), 1):
            found = re.match(r"\s*(?:lazy\s+)?(?:from|import)\s+(\w+)", line)
            if found and found[1] in hidden:
                raise UserError(
                    f"{file}:{number}: Python has a module of its own called {found[1]}:"
                    f" give your {found[1]}.py another name"
                ) from None


def _module_name(path: Path, source: Path) -> str:
    """The file's own name, unless Python does not allow that or another module has it."""
    name = re.sub(r"\W", "_", path.name if path.is_dir() else path.stem)
    if not name.isidentifier() or keyword.iskeyword(name) or name == "__main__":
        return f"game_{name}"
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        spec = importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            return name
        file = spec.origin
    return name if file and Path(file).resolve() == source else f"game_{name}"
