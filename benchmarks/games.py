"""Every bundled game, played by a bot, on every board and runtime that it fits."""

import contextlib
import io

from benchmarks import bots
from benchmarks.machines import RUNTIMES, SEED, Cost, presets, switch_on
from benchmarks.report import size
from breadcade import loader
from breadcade.targets.firmware.usage import TooLarge
from tests.emulators.rig import Reference

UPDATES = 300
HEADING = ["Board", "Runtime", "Game", "Mean ms", "Worst ms", "Bytes", "× wire", "Flash", "RAM"]
# The self-test is a diagnostic, and not a game.
GAMES = [name for name in bots.BOTS if name != "selftest"]


def fits(name, board):
    game = loader.load(name)
    return all(need <= have for need, have in zip(game.size or game.min_size, board.size))


def row(report, name, board):
    with contextlib.redirect_stdout(io.StringIO()), switch_on(name, board) as machine:
        reference = Reference(name, board, SEED).start()
        played = bots.play(name, reference, [machine], UPDATES)
        frames = machine.frames
        if not bots.same_glass(reference, machine):
            report.missed.append(f"{name} on {board.name}, {board.runtime}: not CPython's picture")
    cost = Cost.of([frames[number] for number in played])
    limit = 1000 / loader.load(name).fps
    if (board.chip, board.runtime) == ("rp2040", "firmware"):
        limit = 1.25 * cost.wire_ms + 0.5
    ratio = f"{cost.mean_ms / cost.wire_ms:.1f}" if cost.bytes >= 1 else "–"
    return [
        board.name, RUNTIMES[board.runtime], name,
        report.held(f"{name} on {board.name}, {board.runtime}, ms", cost.mean_ms, limit),
        f"{cost.worst_ms:.1f}", f"{cost.bytes:,.0f}", ratio,
        size(machine.flash_bytes),
        size(machine.ram_bytes) + " free" * (board.runtime == "micropython"),
    ]  # fmt: skip


def rows(report, boards, wanted):
    for board in boards:
        for name in GAMES:
            if fits(name, board) and wanted(name, board.name, board.runtime):
                with contextlib.suppress(TooLarge):
                    yield row(report, name, board)


def measure(report, wanted):
    wired = [board for board in presets() if board.parts]
    for name, ready_made in ("games", False), ("ready-made", True):
        boards = [board for board in wired if board.tables.get("ready_made", False) == ready_made]
        report.table(name, HEADING, rows(report, boards, wanted))
