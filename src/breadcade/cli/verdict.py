"""Whether a game runs on one board: it is played on the model, then built for the chip."""

from dataclasses import dataclass, field
from itertools import islice

from breadcade import boards, loader
from breadcade.boards import Board
from breadcade.cli import targets
from breadcade.compiler.problems import Refused
from breadcade.errors import UserError
from breadcade.sim import trial
from breadcade.sim.replay import Replay
from breadcade.sim.session import GameSession
from breadcade.tracebacks import describe
lazy from breadcade.targets import firmware
lazy from breadcade.targets.firmware.program import translate

NOT_PORTABLE = "it is not portable Python"


@dataclass
class Verdict:
    """None is for what is unknown, or means nothing on this board. Sizes are in bytes."""

    board: str
    runtime: str
    runs: bool = True
    problem: str | None = None  # why it does not run
    portable: bool | None = None
    not_portable: list[str] = field(default_factory=list)
    flash: int | None = None
    flash_limit: int | None = None
    ram: int | None = None
    ram_limit: int | None = None
    bus: trial.BusLoad | None = None
    report: str | None = None  # in the target's own words


def validate_game(game: str, seed: int) -> None:
    """Raise any error that importing the game would raise on every board."""
    loader.load(game, seed)


def judge(game: str, name: str, runtime: str, seed: int, frames: int, script: Replay) -> Verdict:
    """The board comes by name, since this may run in another process."""
    board = boards.load(name).on(runtime)
    verdict = Verdict(board.name, runtime)
    try:
        items = 0 if runtime == "fpga" else _play(verdict, game, board, seed, frames, script)
        _build(verdict, game, board, items)
    except Refused as refused:
        _refuse(verdict, refused)
        verdict.runs, verdict.problem = False, NOT_PORTABLE
    except (Exception, SystemExit) as error:
        _note_sizes(verdict, getattr(error, "usage", None))
        verdict.runs, verdict.problem = False, describe(error)
    return verdict


def judge_portability(verdict: Verdict, game: str, name: str) -> Verdict:
    """For a MicroPython board, which runs the game either way. This needs no C compiler."""
    board = boards.load(name)
    if "firmware" not in board.runtimes:
        board = boards.load(loader.DEFAULT_BOARD)
    try:
        translate(loader.load(game), board, firmware.platform_of(board), None)
        verdict.portable = True
    except Refused as refused:
        _refuse(verdict, refused)
    except UserError:
        pass  # it does not fit the stand-in's screen, which says nothing about its Python
    return verdict


def _play(verdict: Verdict, game: str, board: Board, seed: int, frames: int, script: Replay) -> int:
    session = GameSession(game, board, seed, script.saves).start()
    states = script.then_idle() if script.runs else trial.monkey(seed)
    load, items = trial.measure(session, islice(states, frames))
    verdict.bus = load if board.parts else None
    if session.faults:
        raise UserError("; ".join(session.faults))
    return items


def _build(verdict: Verdict, game: str, board: Board, items: int) -> None:
    target, source = targets.choose(game, board, verdict.runtime)
    usage = target.check(source, board)
    verdict.report = None if board.chip == "wasm" else str(usage)
    _note_sizes(verdict, usage)
    if verdict.runtime == "firmware":
        verdict.portable = True
    room = getattr(usage, "items", items)
    if items > room:
        raise UserError(
            f"it drew {items} things in one frame, and this chip keeps room for {room}:"
            f" give the game `max_items = {items}` or more"
        )


def _refuse(verdict: Verdict, refused: Refused) -> None:
    verdict.portable = False
    verdict.not_portable = [str(problem) for problem in refused.problems]


def _note_sizes(verdict: Verdict, usage: object) -> None:
    for size in ("flash", "flash_limit", "ram", "ram_limit"):
        setattr(verdict, size, getattr(usage, size, None))
