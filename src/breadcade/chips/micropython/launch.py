"""Running a game at power-on, and leaving the board in good order when it stops."""

import gc
import io
import sys
from collections.abc import Callable
from typing import Any

from breadcade.chips.base import Chip
from breadcade.chips.micropython import NATIVE
from breadcade.engine.game import Game
from breadcade.engine.hardware import Hardware
from breadcade.engine.loop import Runner


def forget_set_up() -> None:
    """Free the code that has done its one job. The build writes the body."""


class BoardRunner(Runner):
    room: list[bytearray | None]

    def announce(self) -> None:
        """The last step before the first update."""
        self.room[0] = None
        forget_set_up()
        gc.collect()
        super().announce()


def launch(
    connect: Callable[[Chip], Hardware], chip: Chip, game: type[Game], seed: int | None,
    room: list[bytearray | None],
) -> None:  # fmt: skip
    """`room` holds memory that set-up must not have."""
    if not NATIVE:
        print("No machine code here suits this board, so the game is slow: try breadcade flash")
    runner = BoardRunner(connect(chip), game, seed)
    runner.room = room
    if not any(console.view.scaled for console in runner.services.consoles):
        runner.renderer.small_band = bytearray()
    collector: Any = gc
    collector.threshold(-1)
    try:
        runner.run()
    except Exception as error:
        runner.halt(_summary(error))
        raise
    finally:
        runner.stop()


def _summary(error: Exception) -> str:
    """The error and the game's own line, in few enough words for a small display."""
    system: Any = sys
    report = io.StringIO()
    system.print_exception(error, report)
    place = ""
    for line in report.getvalue().split("\n"):
        if line.startswith('  File "') and not line.startswith('  File "breadcade/'):
            file, _, rest = line[8:].partition('", line ')
            place = f"{file}:{rest.split(',')[0]}: "
    return f"{place}{type(error).__name__}: {error}"
