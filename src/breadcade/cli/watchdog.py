"""Detecting, from a second thread, that a call into the game does not return."""

import ast
import linecache
import sys
import threading
import time
import traceback
from types import FrameType
from typing import Any

from breadcade.tracebacks import is_theirs, shorten_path

SAMPLE_INTERVAL_SECONDS = 0.2
# A thread that uses less CPU time than this in one interval is blocked, or not being scheduled.
IDLE_CPU_SECONDS = 0.002

# The game's frames and their current lines, outermost first.
type Stack = list[tuple[FrameType, int]]


class Watchdog:
    """Times each call from Breadcade into the game: its import, `__init__`, `update` and so on.

    A call is charged its CPU time and its `time.sleep`, not wall time, so a loaded machine
    causes no timeout. A call that makes no progress at all times out as well.
    """

    def __init__(self, timeout_seconds: int) -> None:
        self.timeout_seconds = timeout_seconds
        self._samples: list[Stack] = []
        self._used_seconds = self._idle_seconds = self._cpu_seconds = 0.0
        self._slept_seconds = 0.0
        sys.addaudithook(self._count_sleep)

    def take_sample(self) -> str | None:
        """Call every `SAMPLE_INTERVAL_SECONDS`. Returns an error message after a timeout."""
        stack = _capture_stack()
        cpu_seconds = time.process_time() - time.thread_time()
        progress, self._cpu_seconds = cpu_seconds - self._cpu_seconds, cpu_seconds
        slept, self._slept_seconds = self._slept_seconds, 0.0
        if not (stack and self._samples and stack[0][0] is self._samples[0][0][0]):
            self._samples = [stack] if stack else []
            self._used_seconds = self._idle_seconds = 0.0
            return None
        self._samples.append(stack)
        self._used_seconds += progress + min(slept, 2 * SAMPLE_INTERVAL_SECONDS)
        is_idle = progress < IDLE_CPU_SECONDS
        self._idle_seconds = self._idle_seconds + SAMPLE_INTERVAL_SECONDS if is_idle else 0.0
        if max(self._used_seconds, self._idle_seconds) < self.timeout_seconds:
            return None
        return self._describe_timeout()

    def _count_sleep(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "time.sleep" and isinstance(arguments[0], int | float):
            self._slept_seconds += arguments[0]

    def _describe_timeout(self) -> str:
        """Blame the innermost frame that all recent samples share: its callees do return."""
        samples = self._samples[len(self._samples) // 2 :]
        shared = [level for level in zip(*samples) if len({frame for frame, _ in level}) == 1]
        frame, _ = shared[-1][0]
        filename = frame.f_code.co_filename
        line = _find_loop(filename, [line for _, line in shared[-1]])
        return format_timeout(filename, line, frame.f_code.co_name, self.timeout_seconds)


def format_timeout(filename: str, line: int, function_name: str, timeout_seconds: int) -> str:
    subject = "module-level code" if function_name == "<module>" else f"{function_name}()"
    return (
        f"{shorten_path(filename)}:{line}: timed out: {subject} is still running after"
        f" {timeout_seconds} s\n    {linecache.getline(filename, line).strip()}\n"
        "Make this end: Breadcade itself calls update() and draw() in every frame."
        " If it is only slow, raise --timeout."
    )


def _capture_stack() -> Stack:
    innermost = sys._current_frames()[threading.main_thread().ident or 0]
    frames = list(traceback.walk_stack(innermost))
    return [
        (frame, line or frame.f_code.co_firstlineno)
        for frame, line in reversed(frames)
        if is_theirs(frame.f_code.co_filename)
    ]


def _find_loop(filename: str, lines: list[int]) -> int:
    """The line of the innermost `while` around all `lines`, else of a `for`, else the last one."""
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
    except SyntaxError:  # the file has been edited since it was loaded
        return lines[-1]
    loops = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.While | ast.For)
        and node.lineno <= min(lines)
        and max(lines) <= (node.end_lineno or 0)
    ]
    while_lines = [loop.lineno for loop in loops if isinstance(loop, ast.While)]
    return max(while_lines or [loop.lineno for loop in loops] or lines[-1:])
