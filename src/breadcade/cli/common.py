"""What several commands do with their arguments."""

from collections.abc import Mapping

from breadcade import boards, loader
from breadcade.boards import Board
from breadcade.sim.replay import Replay
lazy from breadcade.sim.logic import LogicSession
lazy from breadcade.sim.session import GameSession, Session
lazy from breadcade.targets import fpga


def choose_board(game: str, board: str | None, replay: Replay) -> Board:
    return boards.load(board or replay.board or loader.home_board(game))


def open_session(game: str, board: Board, seed: int, saves: Mapping[int, int]) -> Session:
    if board.runtime == "fpga":
        return LogicSession(fpga.simulate(fpga_game(game), board, seed), board, seed)
    return GameSession(game, board, seed, saves).start()


def fpga_game(game: str) -> str:
    """The FPGA target knows the bundled Snake by name; a user's snake.py is not that."""
    path = loader.locate(game)
    return path.stem if loader.is_bundled(path) else str(path)
