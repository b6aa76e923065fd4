"""Where a game's picture lies on the panel."""

from array import array

from breadcade.engine.display import Display
from breadcade.errors import UserError
from breadcade.portable import ON_HOST


class View:
    """The picture is `width` by `height`, and covers the panel's box `left` ... `bottom`."""

    def __init__(self, display: Display, size: tuple[int, int] | None, fill: bool) -> None:
        self.width, self.height = width, height = size or (display.width, display.height)
        if ON_HOST:
            if width < 1 or height < 1:
                raise UserError(f"a game's size cannot be {width}x{height}")
        # The part of the panel that shows pixels.
        self.panel_width = display.bitmap_width or display.width
        self.panel_height = display.bitmap_height or display.height
        if display.cell_width:
            # What is not text has only the corner, so there is nothing to scale or centre.
            across = width = min(width, self.panel_width)
            down = height = min(height, self.panel_height)
            self.left = self.top = 0
        else:
            if not fill:
                scale = min(display.width // width, display.height // height)
                across, down = width * scale, height * scale
            elif display.width * height <= display.height * width:
                across, down = display.width, display.width * height // width
            else:
                across, down = display.height * width // height, display.height
            self.left = (display.width - across) // 2
            self.top = (display.height - down) // 2
        self.right = self.left + across
        self.bottom = self.top + down
        self.area = across * down
        # The part of the picture that shows.
        self.shown_width = width
        self.shown_height = height
        self.scaled = (width, height) != (self.panel_width, self.panel_height)
        # For each column and line of the box, the picture's.
        self.columns = array("H", [x * width // across for x in range(across * self.scaled)])
        self.lines = array("H", [y * height // down for y in range(down * self.scaled)])
