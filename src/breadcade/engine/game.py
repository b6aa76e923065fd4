"""The class that a game extends."""

from typing import TYPE_CHECKING

from breadcade.engine.palette import PICO8

if TYPE_CHECKING:
    from breadcade.engine.console import Console
    from breadcade.engine.pad import Pad
    from breadcade.engine.screen import Screen


class Game:
    # Updates a second; 0 is one update and one draw in turn, unpaced.
    fps = 30

    # None takes the panel's own size, which must be at least `min_size`. A stated size is scaled
    # by a whole number and centred, or with `fill` made as large as the panel allows.
    size: tuple[int, int] | None = None
    min_size = (1, 1)
    fill = False

    # These two may change in play.
    palette = PICO8
    background = 0

    # Things and characters drawn in one frame; 0 leaves it to the board.
    max_items = 0
    max_text = 0

    # The namespace of the game's saves; by default its file's path and its class.
    save_name = ""

    # Set before `__init__` runs.
    console: Console

    def __init__(self, console: Console) -> None:
        """Build objects. For firmware this runs on the PC."""

    def start(self) -> None:
        """Runs at each power-on, and at each entry from a menu."""

    def update(self, pad: Pad) -> None:
        """Move the game on by one step."""

    def draw(self, screen: Screen) -> None:
        """Describe the whole picture, back to front. Not every update is drawn."""
