"""`breadcade flash`: a game onto a board."""

from breadcade import boards
from breadcade.cli import targets
from breadcade.errors import UserError


def main(
    game: str, board: str, runtime: str | None, seed: int | None, port: str | None, monitor: bool
) -> None:
    wired = boards.load(board)
    if wired.chip == "wasm":
        raise UserError(f"a web page is not flashed: breadcade build {game} --board web -o a.html")
    if wired.runtime == "fpga" and monitor:
        raise UserError(f"{wired.name} prints nothing: leave out --monitor")
    target, source = targets.choose(game, wired, runtime)
    options = {"monitor": True} if monitor else {}
    if report := target.flash(source, wired, port, seed, **options):
        print(report)
