"""Finding a game's files, and telling the game's author about them."""

import os
import sys
import warnings
from pathlib import Path
from types import FrameType

from breadcade.errors import UserError
from breadcade.spelling import nearest

type Location = str | os.PathLike[str]

MEGABYTE = 1 << 20


class AssetWarning(UserWarning):
    """Part of a file has no counterpart in the engine, and was left out or approximated."""


def caller() -> FrameType:
    """The game's code that asked for the asset."""
    frame = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(f"{__package__}."):
        frame = frame.f_back
    return frame


def caller_file() -> Path:
    return Path(caller().f_code.co_filename).absolute()


def locate(path: Location, megabytes: int, referrer: Path | None = None) -> Path:
    """An existing file of at most `megabytes`, relative to `referrer` or the calling code."""
    found = (referrer or caller_file()).parent / os.fspath(path).replace("\\", "/")
    if not found.is_file():
        siblings = found.parent.glob("*") if found.parent.is_dir() else ()
        beside = [each.name for each in siblings if each.is_file()]
        close = nearest(found.name, beside)
        base = referrer.name if referrer else "the game's file"
        hint = f"did you mean {close}?" if close else f"paths start at {base}"
        message = f"there is no file {found.name} in {os.path.abspath(found.parent)}: {hint}"
        raise refusal(referrer, message) if referrer else UserError(message)
    if not os.access(found, os.R_OK):
        raise refusal(found, "cannot read it: permission denied")
    size = found.stat().st_size
    if size == 0:
        raise refusal(found, "the file is empty")
    if size > megabytes * MEGABYTE:
        raise refusal(found, f"it is larger than the limit of {megabytes} MB")
    return found


def refusal(path: Path, reason: str) -> UserError:
    return UserError(f"{path.name}: {reason}")


def warn(path: Path, message: str) -> None:
    frame = caller()
    warnings.warn_explicit(
        f"{path.name}: {message}", AssetWarning, frame.f_code.co_filename, frame.f_lineno
    )
