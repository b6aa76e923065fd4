"""The one controller that games see, and the interface of the drivers that feed it."""

from enum import IntEnum

FULL_LEAN = 127


class Button(IntEnum):
    """Join them with `|` to ask about any of several."""

    UP = 1
    DOWN = 2
    LEFT = 4
    RIGHT = 8
    A = 16
    B = 32
    START = 64


class Pad:
    """What the player is doing in this update.

    `x` and `y` run from -127 to 127, right and down being positive; direction buttons give the
    extremes. `knob` is the number of detents turned clockwise since the last update.
    """

    def __init__(self) -> None:
        self.x = 0
        self.y = 0
        self.knob = 0
        self.buttons = 0
        self.before = 0
        self.analogue = 0

    def held(self, button: int) -> bool:
        return self.buttons & button != 0

    def pressed(self, button: int) -> bool:
        return self.buttons & ~self.before & button != 0

    def released(self, button: int) -> bool:
        return self.before & ~self.buttons & button != 0

    # The rest is for input drivers and the loop.

    def begin(self) -> None:
        self.before = self.buttons
        self.buttons = self.analogue = self.x = self.y = self.knob = 0

    def hold(self, buttons: int) -> None:
        """These are down. A press shorter than an update must still be reported once."""
        self.buttons |= buttons & 0x7F

    def lean(self, x: int, y: int, directions: int) -> None:
        """A stick or tilt sensor stands here, which counts as these direction buttons."""
        self.x = max(-FULL_LEAN, min(FULL_LEAN, self.x + x))
        self.y = max(-FULL_LEAN, min(FULL_LEAN, self.y + y))
        self.analogue |= directions & 0x0F

    def turn(self, detents: int) -> None:
        self.knob = max(-127, min(127, self.knob + detents))

    def end(self) -> None:
        buttons = self.buttons
        if buttons & (Button.LEFT | Button.RIGHT):
            self.x = FULL_LEAN * ((buttons >> 3 & 1) - (buttons >> 2 & 1))
        if buttons & (Button.UP | Button.DOWN):
            self.y = FULL_LEAN * ((buttons >> 1 & 1) - (buttons & 1))
        self.buttons = buttons | self.analogue


class Input:
    # What the self-test calls the two numbers that `raw` gives; "" for a part that has none.
    label = ""

    def start(self) -> None:
        raise NotImplementedError

    def poll(self, pad: Pad) -> None:
        """Called before each update, to call the pad's `hold`, `lean` or `turn`."""
        raise NotImplementedError

    def raw(self, index: int) -> int:
        """Number 0 or 1 as the part last gave it, before any calibration or key map."""
        return 0
