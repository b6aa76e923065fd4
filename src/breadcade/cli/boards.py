"""`breadcade boards`: the presets."""

from breadcade import boards
from breadcade.cli.table import table


def main() -> None:
    presets = [boards.load(name) for name in boards.presets()]
    rows = [[board.name, ", ".join(board.runtimes), board.description] for board in presets]
    print(table(["BOARD", "RUNTIMES", "WHAT IT IS"], rows))
    print("\n`breadcade wiring BOARD` shows how to connect one. --board also takes a board file.")
