"""`check` with games that hang, die or warn, and with a user who interrupts it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from breadcade.cli import watchdog
from tests.cli.samples import WALK, write
from tests.cli.xvfb import eventually

pytestmark = pytest.mark.slow

GAME = """\
import itertools, os, threading, time, warnings
from breadcade import Game

def step(x):
    return sum(range(x, 999)) % 2

class Stuck(Game):
    def {method}(self, *arguments):
        x = 0
        {body}
"""
LOOP = "while x != 5:\n            x = step(x)"
ONE_BOARD = ["--board", "pico-st7789"]


def check(breadcade, source, *options):
    write(Path("game.py"), source)
    return breadcade("check", "game.py", "--frames", 2, "--timeout", 1, *options)


@pytest.mark.parametrize(
    "method, body, options",
    [
        ("__init__", LOOP, []),
        ("start", "while True:\n            time.sleep(0.001)", ONE_BOARD),
        ("update", LOOP, ONE_BOARD),
        ("update", "threading.Event().wait()", ONE_BOARD),
        ("draw", "sum(itertools.repeat(0))", ONE_BOARD),
    ],
)
def test_check_times_out_with_line(breadcade, method, body, options):
    result = check(breadcade, GAME.format(method=method, body=body), *options)
    assert result.status == 1
    assert result.err.count(f"game.py:10: timed out: {method}() is still running") == 1


def test_check_times_out_at_module_level_despite_exception_handler(breadcade):
    loop = "while True:\n    try:\n        print(1)\n    except BaseException:\n        pass\n"
    result = check(breadcade, loop + WALK)
    assert result.status == 1 and result.err.startswith("game.py:1: timed out: module-level")


def test_check_reports_dead_worker(breadcade):
    result = check(breadcade, GAME.format(method="update", body="os._exit(9)"), *ONE_BOARD)
    assert result.status == 1 and "the process that ran the game died" in result.err


def test_check_prints_each_warning_once(breadcade):
    source = GAME.format(method="start", body="warnings.warn('in start'); 1 / 0")
    result = check(breadcade, f"{source}warnings.warn('on import')\n", "--timeout", 15)
    assert result.err.count("UserWarning: in start") == 1
    assert result.err.count("UserWarning: on import") == 1


@pytest.mark.parametrize(
    "cpu_seconds, samples_per_call, expected",
    [(0.2, 99, True), (0.0, 99, True), (0.2, 4, False), (0.005, 99, False)],
    ids=["spinning", "blocked", "slow calls", "loaded machine"],
)
def test_watchdog_charges_cpu_time_per_call(monkeypatch, cpu_seconds, samples_per_call, expected):
    monkeypatch.setattr(sys, "addaudithook", lambda hook: None)
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    timer = watchdog.Watchdog(1)
    messages = []
    for index in range(99):
        if index % samples_per_call == 0:
            frame = (lambda: sys._getframe())()
        monkeypatch.setattr(time, "process_time", lambda index=index: index * cpu_seconds)
        monkeypatch.setattr(watchdog, "_capture_stack", lambda frame=frame: [(frame, 1)])
        if message := timer.take_sample():
            messages.append(message)
            break
    assert bool(messages) == expected


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals")
@pytest.mark.parametrize(
    "send_signal, signal_number, expected_status",
    [("killpg", signal.SIGINT, 130), ("kill", signal.SIGINT, 130), ("kill", signal.SIGTERM, -15)],
)
def test_check_stops_workers_on_signal(tmp_path, send_signal, signal_number, expected_status):
    body = f"open('started', 'w').close()\n        {LOOP}"
    write(tmp_path / "game.py", GAME.format(method="update", body=body))
    command = [sys.executable, "-m", "breadcade", "check", "game.py", "--timeout", "90"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:  # fmt: skip
        eventually((tmp_path / "started").exists)
        getattr(os, send_signal)(process.pid, signal_number)
        # The workers inherit this pipe, so it ends only when all of them have.
        _, errors = process.communicate(timeout=30)
    assert process.returncode == expected_status
    assert expected_status != 130 or errors == b""
