"""Validating and writing the files that commands produce."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
lazy import ast
lazy import secrets

from breadcade.errors import UserError
lazy from breadcade.tracebacks import is_theirs

# Given a file's contents with LF line endings, returns a true value if Breadcade generated it.
type Signature = Callable[[bytes], object]

# Control characters that no text file has. Escape and Ctrl-Z occur in logs and DOS files.
_BINARY_BYTE = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_FORCE_HINT = "choose another name, or add --force to replace it"

_input_paths: set[str] = set()
_is_tracking = False
_has_audit_hook = False


@contextmanager
def track_inputs() -> Iterator[None]:
    """Record every file opened for reading, so that `validate_output_path` protects it."""
    global _is_tracking, _has_audit_hook
    if not _has_audit_hook:  # an audit hook cannot be removed
        sys.addaudithook(_record_open)
    _is_tracking = _has_audit_hook = True
    try:
        yield
    finally:
        _is_tracking = False
        _input_paths.clear()


def validate_output_path(
    path: Path | None, option: str, *, force: bool, suffix: str = "",
    signature: Signature | None = None,
) -> None:  # fmt: skip
    """Create the parent directory of `path`, or raise UserError if `path` must not be written.

    Call it before the work, to fail early, and again before writing, when all inputs are known.

    `option` names the command-line option in messages, and `suffix` is the required extension.
    Unless `force` is set, an existing file must not be an input and must match `signature`.
    A binary format has no `signature`, and replaces anything but text.
    """
    if path is None:
        return
    if suffix and path.suffix.lower() != suffix:
        raise UserError(f"{option} writes a {suffix[1:].upper()}: end its name with {suffix}")
    if path.is_dir():
        raise UserError(f"{option} {path} is a folder: name a file")
    for parent in path.parents:
        if parent.is_file():
            raise UserError(f"{option} {path}: {parent} is a file, not a folder")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not force and path.is_file():
            _check_replaceable(path, option, signature)
    except OSError as error:
        raise UserError(f"{option} {path} cannot be written: {error.strerror}") from None
    required = [path] if _is_special_file(path) else [path, path.resolve().parent]
    if any(entry.exists() and not os.access(entry, os.W_OK) for entry in required):
        raise UserError(f"{option} {path} cannot be written: permission denied")


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`, or raise UserError and leave the previous contents in place.

    A symbolic link is followed, and an existing file keeps its permissions.
    """
    try:
        if _is_special_file(path):
            path.write_bytes(data)
        else:
            _replace_file(path.resolve(), data)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def _replace_file(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".breadcade-{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # the file is new, or its file system has no permissions
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _is_special_file(path: Path) -> bool:
    """A device or a named pipe must be written in place, not renamed over."""
    return path.exists() and not path.is_file()


def _record_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _is_tracking:
        file, _, flags = arguments
        if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_TRUNC):
            _input_paths.add(os.path.abspath(os.fsdecode(file)))


def _check_replaceable(path: Path, option: str, signature: Signature | None) -> None:
    status = path.stat()
    for input_path in _list_inputs(path.resolve().name, path.name):
        with suppress(OSError, ValueError):
            if os.path.samestat(status, os.stat(input_path)):
                raise UserError(f"{option} {path} is a file that the game reads: {_FORCE_HINT}")
    data = path.read_bytes()
    _input_paths.discard(os.path.abspath(path))  # that read was not the game's
    if signature:
        is_replaceable = bool(signature(data.replace(b"\r\n", b"\n")))
    else:
        is_replaceable = bool(_BINARY_BYTE.search(data)) and not data.startswith(_WIDE_BOMS)
    if data and not is_replaceable:
        raise UserError(
            f"{option} {path} was not generated by Breadcade and would be lost: {_FORCE_HINT}"
        )


def _list_inputs(*file_names: str) -> Iterator[str]:
    """The files read so far, and paths ending in `file_names` among the game's string literals.

    The latter covers an asset of a level that this run does not reach.
    """
    for input_path in list(_input_paths):
        yield input_path
        if input_path.endswith(".py") and is_theirs(input_path):
            with suppress(OSError, SyntaxError):
                for node in ast.walk(ast.parse(Path(input_path).read_bytes())):
                    match node:
                        case ast.Constant(str(text)) if text.endswith(file_names):
                            yield os.path.join(os.path.dirname(input_path), text)
