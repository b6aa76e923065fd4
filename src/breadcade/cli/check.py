"""`breadcade check`: will a game run there, and how well."""

import sys
import textwrap
from dataclasses import asdict
from json import dumps
from pathlib import Path

from breadcade import boards, loader
from breadcade.cli import targets
from breadcade.cli.table import table
from breadcade.cli.verdict import NOT_PORTABLE, Verdict, judge, judge_portability, validate_game
from breadcade.cli.workers import WorkerStoppedError, start_workers
from breadcade.sim import replay as replays

FRAMES = 600
HEADING = ["BOARD", "RUNTIME", "RUNS", "FLASH", "RAM", "BUS: TYPICAL", "WORST", "BUDGET"]


def main(
    game: str, board: str | None, runtime: str | None, seed: int | None, frames: int | None,
    replay: Path | None, timeout: int, json: bool,
) -> int:  # fmt: skip
    script = replays.read(replay) if replay else replays.Replay()
    seed = script.choose_seed(seed, loader.DEFAULT_SEED)
    run_options = seed, frames or script.updates or FRAMES, script
    if board:
        runtimes = {board: targets.runtime_of(boards.load(board), runtime)}
    else:
        # Synthesis takes minutes, so an FPGA is only checked by name.
        runtimes = {
            preset.name: runtime or preset.runtime
            for preset in map(boards.load, boards.presets())
            if preset.runtime != "fpga" and (runtime is None or runtime in preset.runtimes)
        }
    if board and runtimes[board] == "fpga":
        # This runs none of the game's code, and Ctrl-C must reach the synthesis tools.
        loader.locate(game)
        verdicts, is_complete = [judge(game, board, "fpga", *run_options)], True
    else:
        verdicts, is_complete = _check_boards(game, runtimes, run_options, timeout)

    known = [verdict.portable for verdict in verdicts if verdict.portable is not None]
    reasons = list(dict.fromkeys(*verdict.not_portable for verdict in verdicts))
    portable = all(known) if known else None
    if json:
        rows = [asdict(verdict) for verdict in verdicts]
        result = {"game": loader.name_of(game), "portable": portable, "not_portable": reasons}
        print(dumps(result | {"boards": rows}, indent=2))
    else:
        print(table(HEADING, [_row(verdict) for verdict in verdicts]))
        _explain(verdicts, portable, reasons, named=bool(board), is_complete=is_complete)
    return 0 if is_complete and any(verdict.runs for verdict in verdicts) else 1


def _check_boards(
    game: str, runtimes: dict[str, str], run_options: tuple[int, int, replays.Replay], timeout: int
) -> tuple[list[Verdict], bool]:
    """A verdict for each board in `runtimes`, and whether all were checked to the end.

    One timeout fails all unfinished boards, since each would otherwise take as long again.
    """
    verdicts = []
    is_complete = True
    with start_workers(timeout) as pool:
        pool.get_result(pool.submit(validate_game, game, run_options[0]))
        if len(runtimes) > 1 and sys.stderr.isatty():
            print("Playing and building it for each board...", file=sys.stderr)
        jobs = [pool.submit(judge, game, *target, *run_options) for target in runtimes.items()]
        for job, (name, runtime) in zip(jobs, runtimes.items()):
            try:
                verdicts.append(pool.get_result(job))
            except WorkerStoppedError as error:
                verdicts.append(Verdict(boards.load(name).name, runtime, False, str(error)))
                is_complete = False
        if is_complete and verdicts[0].bus and all(row.portable is None for row in verdicts):
            default_board = next(iter(runtimes)) if len(runtimes) == 1 else loader.home_board(game)
            verdicts[0] = pool.get_result(
                pool.submit(judge_portability, verdicts[0], game, default_board)
            )
    return verdicts, is_complete


def _row(verdict: Verdict) -> list[str]:
    bus = verdict.bus
    runs = "yes" if verdict.runs else "no"
    if verdict.runs and bus and bus.draws < 0.95 * bus.frames:
        runs = f"yes, {bus.draws / bus.frames:.0%} drawn"
    times = (bus.typical_ms, bus.worst_ms, bus.budget_ms) if bus else (None, None, None)
    return [
        verdict.board, verdict.runtime, runs,
        _share(verdict.flash, verdict.flash_limit), _share(verdict.ram, verdict.ram_limit),
        *("-" if time is None else f"{time:.2f} ms" for time in times),
    ]  # fmt: skip


def _share(used: int | None, limit: int | None) -> str:
    if used is None:
        return "-"
    return f"{used / 1024:.1f}" + (f" of {limit / 1024:.0f} KB" if limit else " KB")


def _explain(
    verdicts: list[Verdict],
    portable: bool | None,
    reasons: list[str],
    named: bool,
    is_complete: bool,
) -> None:
    """Why the named board fails goes to standard error, as any mistake does."""
    if named and verdicts[0].report:
        print(f"\n{verdicts[0].report}")
    if portable:
        print("\nIt is portable Python, so it compiles to firmware.")
    out = sys.stderr if not is_complete or (named and not verdicts[0].runs) else sys.stdout
    sys.stdout.flush()
    if reasons:
        print("\nIt is not portable Python, which firmware and the web need:\n", file=out)
        print("\n\n".join(reasons), file=out)
    problems: dict[str, list[str]] = {}
    for verdict in verdicts:
        if verdict.problem and verdict.problem != NOT_PORTABLE:
            problems.setdefault(verdict.problem, []).append(verdict.board)
    for problem, names in problems.items():
        print(f"\nNot on {', '.join(names)}:\n{textwrap.indent(problem, '  ')}", file=out)
