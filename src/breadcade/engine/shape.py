"""What the draw list holds: a shape, and six words that say where and how it is drawn."""

from typing import TYPE_CHECKING, Final

from breadcade.portable import Words

if TYPE_CHECKING:
    from breadcade.engine.damage import Damage

# An item's words. The box is not clipped, so BIAS is added to keep its corners above zero.
LEFT: Final = 0
TOP: Final = 1
RIGHT: Final = 2
BOTTOM: Final = 3
STYLE: Final = 4
VALUE: Final = 5  # a sprite's frame, or where a text starts in the text buffer
ITEM: Final = 6
BIAS: Final = 16384
MAX_SPAN: Final = 16000

# The bits of STYLE.
INK: Final = 0x1F
FLIP_X: Final = 0x20
FLIP_Y: Final = 0x40
LIVE: Final = 0x80  # the shape itself says what has changed, as long as its box stays the same
TEXT: Final = 0x100
SCALE_SHIFT: Final = 9
MAX_SCALE: Final = 63

# A job is one item cut down to one band. STYLE and VALUE are where they are in the item.
AT: Final = 0  # where in the band the visible part starts
STRIDE: Final = 1
WIDTH: Final = 2
ROWS: Final = 3
SKIP_X: Final = 6  # where in the item the visible part starts
SKIP_Y: Final = 7
FULL_WIDTH: Final = 8
FULL_HEIGHT: Final = 9
JOB: Final = 10


class Shape:
    """Anything that can be drawn. Firmware carries the code of only those that a game draws."""

    # LIVE for a shape that implements `changes` and `settle`.
    live = 0

    def paint(self, band: bytearray, job: Words, text: Words) -> None:
        raise NotImplementedError

    def changes(self, damage: Damage, items: Words, at: int, old_value: int) -> None:
        """Report what has changed inside the item since `settle`."""

    def text_changes(
        self, damage: Damage, items: Words, at: int, text: Words, old_text: Words, old: int
    ) -> None:
        """Report where the item's text differs from the one at old_text[old]."""

    def settle(self) -> None:
        """The changes are on the glass."""
