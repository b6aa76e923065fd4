"""What the models have in common."""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from breadcade.boards.values import BUTTONS

Image = NDArray[np.uint8]  # height, width, RGB
Region = tuple[int, int, int, int]  # x, y, width, height
Data = bytes | bytearray | memoryview

# How many regions, tones or faults are kept when nobody collects them.
HISTORY = 1024

# For each pad button, the keys of the first, second and third part that has it, as pygame names
# them. The arrows, Z, X and Enter are not here: the window feeds those straight to the pad.
KEYS = {
    "up": ("w", "t", "[8]"),
    "down": ("s", "g", "[2]"),
    "left": ("a", "f", "[4]"),
    "right": ("d", "h", "[6]"),
    "a": ("1", "4", "7"),
    "b": ("2", "5", "8"),
    "start": ("3", "6", "9"),
}
BUTTON_NAMES = {button: name for name, button in BUTTONS.items()}


class Strict:
    """`faults` would go wrong on a real part. `warnings` break its datasheet but work."""

    label = "part"

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.warnings: list[str] = []

    def fault(self, message: str) -> None:
        self._note(self.faults, message)

    def warn(self, message: str) -> None:
        self._note(self.warnings, message)

    def _note(self, notes: list[str], message: str) -> None:
        message = f"{self.label}: {message}"
        if message not in notes and len(notes) < HISTORY:
            notes.append(message)


class Part(Strict):
    """Something on a bus."""

    connected = True  # when False it hears nothing and acknowledges nothing, but keeps its state
    bus_bytes = 0
    bus_us = 0.0

    def power_on(self, now: float) -> None:
        raise NotImplementedError


class SPIPart(Part):
    def clocked(self, hertz: float, mode: int, has_cs: bool) -> None:
        """Check how the bus is set up."""
        raise NotImplementedError

    def receive(self, dc: int, data: Data, now: float) -> None:
        """Bytes that start at `now`, with the D/C line at this level."""
        raise NotImplementedError

    def reset_line(self, level: int, now: float) -> None:
        raise NotImplementedError

    def backlight_line(self, level: int, now: float) -> None:
        raise NotImplementedError


class I2CPart(Part):
    address = 0
    holds_sda = False  # set it to jam the whole bus

    def write(self, data: Data, now: float, hertz: float) -> None:
        """One transfer that starts at `now`, without its address byte."""
        raise NotImplementedError

    def read(self, count: int, now: float) -> bytes:
        raise NotImplementedError


class Panel(Part):
    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self.width = width
        self.height = height
        self.regions: deque[Region] = deque(maxlen=HISTORY)

    def glass(self) -> Image:
        """What it shows, a pixel for a pixel. One-bit panels are white on black."""
        raise NotImplementedError

    def picture(self) -> Image:
        """How it looks on the desk, at whatever size that takes."""
        return self.glass()

    def place(self, region: Region) -> Region:
        """Where a region of the glass is in `picture`."""
        return region


@dataclass(frozen=True)
class Control:
    """Something to push, with the keys that push it. `work` is told of down and of up."""

    name: str
    action: str  # for a line of hints
    keys: tuple[str, ...]
    work: Callable[[bool], None]
    pad_button: int = 0

    @staticmethod
    def button[Key](name: str, key: Key, press: Callable[[Key, bool], None]) -> Control:
        """The control for the pad button `name`, which calls `press(key, down)`."""
        return Control(name, name.upper(), KEYS[name], partial(press, key), BUTTONS[name])


class Controls(Strict):
    """An input part."""

    controls: list[Control]

    def map_keys(
        self, keys: tuple[tuple[int, int], ...], press: Callable[[int, bool], None]
    ) -> None:
        """Make a control for the first of the (key, pad button) pairs that has each button."""
        first = {button: key for key, button in reversed(keys)}
        self.controls = [Control.button(BUTTON_NAMES[b], first[b], press) for b in sorted(first)]


class Leaning(Controls):
    """A part with two axes, which the direction keys lean all the way."""

    def __init__(self) -> None:
        super().__init__()
        self._pushed: set[str] = set()
        self._leant = 0.0, 0.0
        self.controls = [Control.button(name, name, self._push) for name in list(BUTTONS)[:4]]

    def lean(self, x: float, y: float) -> None:
        """From -1 to 1, right and down being positive. A key that is down overrules it."""
        self._leant = x, y
        pushed = self._pushed
        self.move(
            ("right" in pushed) - ("left" in pushed) or x,
            ("down" in pushed) - ("up" in pushed) or y,
        )

    def move(self, x: float, y: float) -> None:
        raise NotImplementedError

    def _push(self, name: str, down: bool) -> None:
        self._pushed = self._pushed | {name} if down else self._pushed - {name}
        self.lean(*self._leant)


def noise(count: int, now: float) -> NDArray[np.uint8]:
    """What RAM holds at power-up. It is the same in every run, so that failures repeat."""
    return np.frombuffer(random.Random(now).randbytes(count), np.uint8).copy()
