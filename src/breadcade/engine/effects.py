"""Animation timing, screen shake and particles. Each moves on one step when you call `update`."""

from collections.abc import Sequence
from math import floor
from operator import length_hint
from typing import Final

from breadcade.engine import guards
from breadcade.engine.palette import ink_of
from breadcade.engine.screen import Screen
from breadcade.portable import ON_HOST

# Particles move in 1/256 of a pixel.
FINE: Final = 8

# A quarter of a sine wave in 64ths. Whole numbers give every runtime the same pixels.
_QUARTER = (0, 12, 24, 36, 45, 53, 59, 63, 64)


class Animation:
    """Shows each of `frames` for `ticks` updates. Pass its `frame` to `screen.sprite`.

    Without `loop` it stays on the last frame, and `done` becomes True when that has had its time.
    """

    def __init__(self, frames: Sequence[int], ticks: int, loop: bool = True) -> None:
        if not frames or ticks < 1:
            raise ValueError("an animation needs at least one frame, and one tick for each")
        if ON_HOST:
            guards.check_count("an Animation's frame count", length_hint(frames))
        self._frames = list(frames)
        self._ticks = ticks
        self._loop = loop
        self.restart()

    def restart(self) -> None:
        self._index = 0
        self._shown = 0
        self.frame = self._frames[0]
        self.done = False

    def update(self) -> None:
        self._shown += 1
        if self._shown < self._ticks:
            return
        self._shown = 0
        if self._index + 1 < len(self._frames):
            self._index += 1
        elif self._loop:
            self._index = 0
        else:
            self.done = True
        self.frame = self._frames[self._index]


class Shake:
    """A jolt that dies away. Draw with `screen.camera(shake.x, shake.y)`."""

    def __init__(self) -> None:
        self.stop()

    def start(self, pixels: int, ticks: int) -> None:
        if ticks < 1:
            raise ValueError("a shake lasts at least one tick")
        self._pixels = pixels
        self._ticks = self._left = ticks

    def stop(self) -> None:
        self.x = self.y = self._pixels = self._left = 0
        self._ticks = 1

    def update(self) -> None:
        left = self._left
        if left == 0:
            self.x = self.y = 0
            return
        reach = (self._pixels * left + self._ticks - 1) // self._ticks
        self.x = reach if left & 2 else -reach
        self.y = reach if left & 1 else -reach
        self._left = left - 1


def _sine(step: int) -> int:
    """In 64ths, of an angle in 32nds of a turn."""
    value = _QUARTER[min(step % 16, 16 - step % 16)]
    return value if step % 32 < 16 else -value


class _Burst:
    def __init__(self, age: int) -> None:
        self.x = self.y = 0
        self.age = age


class Particles:
    """Bursts of `count` squares that fly apart, and pass through `colours` in `ticks` updates.

    They leave at up to `speed` pixels an update, plus `lift` upwards, and fall by `gravity`.
    Up to `bursts` show at once; one more takes the place of the oldest.
    """

    def __init__(
        self, colours: Sequence[int], count: int = 8, ticks: int = 12, speed: float = 2,
        lift: float = 0, gravity: float = 0, size: int = 1, bursts: int = 2,
    ) -> None:  # fmt: skip
        if not colours or min(count, ticks, size, bursts) < 1:
            raise ValueError("particles need a colour, and a count, ticks, size and bursts over 0")
        if ON_HOST:
            guards.check_count("count * bursts of Particles", count * bursts)
        for colour in colours:
            ink_of(colour)
        self._colours = bytes(colours)
        self._ticks = ticks
        self._size = size
        self._gravity = int(gravity * (1 << FINE))
        self._across: list[int] = []
        self._down: list[int] = []
        for i in range(count):
            # Evenly round the circle, at mixed speeds so that it does not look like a ring.
            angle = i * 32 // count + 1
            pace = int(speed * (1 << FINE)) * (8 - i * 3 % 5) // 8
            self._across.append(_sine(angle + 8) * pace // 64)
            self._down.append(_sine(angle) * pace // 64 - int(lift * (1 << FINE)))
        self._bursts = [_Burst(ticks) for _ in range(bursts)]
        self._next = 0

    def burst(self, x: float, y: float) -> None:
        burst = self._bursts[self._next]
        self._next = (self._next + 1) % len(self._bursts)
        burst.x = floor(x)
        burst.y = floor(y)
        burst.age = 0

    def clear(self) -> None:
        for burst in self._bursts:
            burst.age = self._ticks

    def update(self) -> None:
        for burst in self._bursts:
            if burst.age < self._ticks:
                burst.age += 1

    def draw(self, screen: Screen) -> None:
        for burst in self._bursts:
            age = burst.age
            if age < self._ticks:
                # A path is a parabola, so a burst's age is all there is to keep.
                colour = self._colours[age * len(self._colours) // self._ticks]
                size = self._size - age * self._size // self._ticks
                fall = self._gravity * age * age >> 1
                for i in range(len(self._across)):
                    x = burst.x + (self._across[i] * age >> FINE)
                    y = burst.y + (self._down[i] * age + fall >> FINE)
                    screen.rect(x, y, size, size, colour)
