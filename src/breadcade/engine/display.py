"""What the engine needs from a display driver."""

from breadcade.engine.palette import Palette


class Display:
    """A frame is `lost`, then for each changed region `window` and `write`s, then `finish`.

    Pixels arrive as inks: 0 is black or unlit, and n + 1 is colour n of the palette.
    """

    width = 0
    height = 0
    colour = True

    # Regions start and end on multiples of this many rows, a power of two: 8 for OLED pages.
    page_rows = 1

    # How many pixels could be sent in the time it takes to start one more region.
    region_cost = 0

    # A character display has cells of this size, takes text through `put_text`, and shows
    # pixels only in its top left `bitmap_width` by `bitmap_height`.
    cell_width = 0
    cell_height = 0
    bitmap_width = 0
    bitmap_height = 0

    def start(self) -> None:
        """Wake the part. It stays dark until the first `finish`, which follows a whole frame."""
        raise NotImplementedError

    def lost(self) -> bool:
        """Whether the part has come back without its picture, and so needs a whole frame."""
        return False

    def use_palette(self, palette: Palette) -> None:
        raise NotImplementedError

    def window(self, x: int, y: int, width: int, height: int) -> None:
        raise NotImplementedError

    def write(self, band: bytearray, width: int, rows: int) -> None:
        """The window's next rows, a whole number of pages. `band` is free again on return."""
        raise NotImplementedError

    def clear_text(self) -> None:
        """On a character display, begin a frame: all text that stays is put again."""

    def put_text(self, column: int, row: int, code: int) -> None:
        """On a character display, show an ASCII character in a cell, over any pixels there."""

    def finish(self) -> None:
        """Return once the frame is on the glass.

        Ends each frame in which pixels changed, and every frame on a character display.
        """
        raise NotImplementedError
