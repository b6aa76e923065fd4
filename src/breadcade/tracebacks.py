"""Turning an exception into what its reader needs: their own frames, and not ours."""

import re
import sysconfig
import traceback
from pathlib import Path

from breadcade import hints
from breadcade.errors import UserError

_PACKAGE = Path(__file__).resolve().parent
_NOT_THEIRS = [
    _PACKAGE,
    *(Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib", "scripts")),
]
# It gives way to our advice: for `pool.append` it would be the pool's inner list.
_PYTHONS_GUESS = re.compile(r"\. Did you mean.*\Z")


def describe(error: BaseException) -> str:
    """A short message for a mistake; for an exception in the game, the game's traceback."""
    report = traceback.TracebackException.from_exception(error)
    _trim(report)
    frames = report.stack
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        quoted = "".join(list(report.format_exception_only())[1:-1])
        return f"{shorten_path(error.filename)}:{error.lineno}: {error.msg}\n{quoted}".rstrip()
    if isinstance(error, UserError):
        place = f"{shorten_path(frames[-1].filename)}:{frames[-1].lineno}: " if frames else ""
        return f"{'' if place in str(error) else place}{error}"
    if frames:
        text = "".join(report.format()).rstrip()
        advice = hints.advice(error)
        return f"{_PYTHONS_GUESS.sub('', text)}\n{advice}" if advice else text
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return "".join(report.format_exception_only()).rstrip()


def _trim(report: traceback.TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if is_theirs(frame.filename)]
    for earlier in (report.__cause__, report.__context__):
        if earlier is not None:
            _trim(earlier)


def is_theirs(filename: str) -> bool:
    path = Path(filename)
    if path.is_relative_to(_PACKAGE / "games"):
        return True
    if {"site-packages", "dist-packages"}.intersection(path.parts):
        return False
    return not filename.startswith("<") and not any(map(path.is_relative_to, _NOT_THEIRS))


def shorten_path(filename: str) -> Path:
    path = Path(filename)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
