"""`breadcade build`: the files for a board."""

from pathlib import Path

from breadcade import boards
from breadcade.cli import targets


def main(
    game: str, board: str, runtime: str | None, seed: int | None, output: Path, force: bool
) -> None:
    wired = boards.load(board)
    target, source = targets.choose(game, wired, runtime)
    print(target.build(source, wired, output, seed, force=force))
