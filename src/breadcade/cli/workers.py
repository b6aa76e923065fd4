"""Running a game's code in worker processes, which can be stopped whatever that code does."""

import faulthandler
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from breadcade.cli import DEBUG, configure_process
from breadcade.cli.watchdog import SAMPLE_INTERVAL_SECONDS, Watchdog, format_timeout
from breadcade.errors import UserError
from breadcade.tracebacks import describe, is_theirs

# The watchdog cannot run while a built-in such as `sum(itertools.count())` holds the GIL.
# faulthandler can: it then dumps the stack twice per timeout, and this many dumps are a timeout.
MAX_STACK_DUMPS = 4
DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
DUMPED_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})")

# A job's return value, its formatted warnings, and its error message if it raised.
type Outcome[Result] = tuple[Result, list[str], str | None]


class WorkerStoppedError(UserError):
    """A worker timed out or died, which ends all unfinished jobs."""


class WorkerPool:
    """Runs jobs with their standard output discarded, and prints each distinct warning once."""

    def __init__(self, executor: ProcessPoolExecutor, directory: Path, timeout: int) -> None:
        self._executor = executor
        self._directory = directory
        self._timeout_seconds = timeout
        self._printed_warnings: set[str] = set()

    def submit[Result](
        self, function: Callable[..., Result], *arguments: object
    ) -> Future[Outcome[Result]]:
        return self._executor.submit(_run_job, function, *arguments)

    def get_result[Result](self, job: Future[Outcome[Result]]) -> Result:
        """Wait for `job`. Its exception is raised here as a UserError."""
        while not wait([job], SAMPLE_INTERVAL_SECONDS).done:
            self._check_stack_dumps()
        try:
            result, messages, error = job.result()
        except BrokenProcessPool:
            reports = sorted(self._directory.glob("*.timeout"))
            raise WorkerStoppedError(
                reports[0].read_text(encoding="utf-8")
                if reports
                else "the process that ran the game died: it may have run out of memory"
            ) from None
        for message in messages:
            if message not in self._printed_warnings:
                self._printed_warnings.add(message)
                sys.stderr.write(message)
        if error is not None:
            raise UserError(error)
        return result

    def _check_stack_dumps(self) -> None:
        for path in self._directory.glob("*.dump"):
            dumps = path.read_text(encoding="ascii").split("Timeout (")[1:]
            if len(dumps) < MAX_STACK_DUMPS:
                continue
            for escaped_name, line, function_name in DUMPED_FRAME.findall(dumps[-2]):
                filename = DUMPED_ESCAPE.sub(lambda match: chr(int(match[0][2:], 16)), escaped_name)
                if is_theirs(filename):
                    raise WorkerStoppedError(
                        format_timeout(filename, int(line), function_name, self._timeout_seconds)
                    )


@contextmanager
def start_workers(timeout_seconds: int) -> Iterator[WorkerPool]:
    """The workers are killed on exit. `timeout_seconds` limits each call into the game."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        executor = ProcessPoolExecutor(
            mp_context=multiprocessing.get_context("spawn"),
            initializer=_initialize_worker,
            initargs=(directory, timeout_seconds),
        )
        try:
            yield WorkerPool(executor, Path(directory), timeout_seconds)
        finally:
            executor.kill_workers()


def _initialize_worker(directory: str, timeout_seconds: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    tempfile.tempdir = directory  # the parent removes what a killed worker leaves
    configure_process()
    arguments = Watchdog(timeout_seconds), Path(directory, str(os.getpid()))
    threading.Thread(target=_supervise, args=arguments, daemon=True).start()


def _supervise(watchdog: Watchdog, report_path: Path) -> None:
    """End this process after a timeout, or when its parent has been killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    try:
        with report_path.with_suffix(".dump").open("ab") as dump:
            while parent.is_alive():
                dump.truncate(0)
                interval = watchdog.timeout_seconds / 2
                faulthandler.dump_traceback_later(interval, repeat=True, file=dump)
                parent.join(SAMPLE_INTERVAL_SECONDS)
                if message := watchdog.take_sample():
                    report_path.write_text(message, encoding="utf-8")
                    report_path.rename(report_path.with_suffix(".timeout"))
                    break
    finally:
        os._exit(1)  # a game could catch an exception


def _run_job(function: Callable[..., Any], *arguments: object) -> Outcome[Any]:
    result = message = None
    with (
        open(os.devnull, "w", encoding="utf-8", errors="replace") as null,
        redirect_stdout(null),
        warnings.catch_warnings(record=True) as caught,
    ):
        try:
            result = function(*arguments)
        except (Exception, SystemExit) as error:
            if os.environ.get(DEBUG):
                raise
            message = describe(error)
    messages = [
        warnings.formatwarning(warning.message, warning.category, warning.filename, warning.lineno)
        for warning in caught
    ]
    return result, messages, message
