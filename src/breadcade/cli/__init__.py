"""The `breadcade` command. Each subcommand is the `main` of a module, imported only to run it."""

import errno
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext

from breadcade.cli.arguments import parse
lazy from breadcade import outputs
lazy from breadcade.tracebacks import describe

DEBUG = "BREADCADE_DEBUG"
INTERRUPTED = 130
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run_command(sys.argv[1:] if arguments is None else arguments)
        finally:
            print(end="", flush=True)  # at exit, it would be too late to catch a closed pipe
    except OSError as error:
        if not _is_closed_pipe(error):
            if os.environ.get(DEBUG):
                raise
            print(f"cannot write to standard output: {error.strerror}", file=sys.stderr)
        # Python flushes both streams again at exit.
        with open(os.devnull, "wb") as null:
            for descriptor in (1, 2):
                os.dup2(null.fileno(), descriptor)
        return CLOSED_PIPE if _is_closed_pipe(error) else 1


def configure_process() -> None:
    """Settings for the command's own process and for its workers."""
    # Otherwise numpy starts a thread for each core, for algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    gc.set_threshold(200_000)  # imports and builds make many objects, and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    # Builds parse a game's files again, and Python has already warned of what is in them.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module="<unknown>")


def _run_command(arguments: Sequence[str]) -> int:
    options = vars(parse(arguments))
    configure_process()
    name = options.pop("command")
    try:
        command = importlib.import_module(f"breadcade.cli.{name}")
        with outputs.track_inputs() if "force" in options else nullcontext():
            status: int | None = command.main(**options)
        return status or 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (Exception, SystemExit) as error:
        # A game may close its window so. Any other command has been cut short, with no result.
        if isinstance(error, SystemExit) and name == "play":
            raise
        if os.environ.get(DEBUG) or _is_closed_pipe(error):
            raise
        print(describe(error), file=sys.stderr)
        return 1


def _is_closed_pipe(error: BaseException) -> bool:
    """Windows reports a write to a closed pipe as EINVAL."""
    codes = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None
