"""The modelled buzzer, through the computer's sound card."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pygame

RATE = 44100
# One chunk plays while the next waits, so sound is two chunks behind the game.
CHUNK_US = 25_000
BACKLOG_US = 100_000
VOLUME = 3500


class Wave:
    """Changes of pitch in modelled time, turned into a square wave with no break in its phase."""

    def __init__(self) -> None:
        self.changes: deque[tuple[int, int]] = deque()
        self.hertz = 0
        self.at = 0
        self._phase = 0.0

    def skip(self, until: int) -> None:
        while self.changes and self.changes[0][0] <= until:
            self.hertz = self.changes.popleft()[1]
        self.at = until

    def render(self, micros: int) -> bytes:
        pitch = np.full(micros * RATE // 1_000_000, self.hertz)
        for when, hertz in self.changes:
            pitch[max(when - self.at, 0) * RATE // 1_000_000 :] = hertz
        self.skip(self.at + micros)
        phase = self._phase + np.cumsum(pitch) / RATE
        self._phase = phase[-1] % 1
        # Each edge is a slope one sample long, which takes the harshness of aliasing away.
        triangle = np.abs(phase % 1 - 0.5) - 0.25
        square = np.clip(triangle * RATE / np.maximum(pitch, 1), -1, 1) * (pitch > 0)
        return bytes((square * VOLUME).astype(np.int16))


class Speaker:
    """With no sound card it stays silent."""

    def __init__(self) -> None:
        self.muted = False
        self.wave = Wave()
        self._channel: pygame.mixer.Channel | None = None
        with suppress(pygame.error), _quietly():
            pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)

    def reset(self) -> None:
        self.wave = Wave()

    def play(self, changes: Iterable[tuple[int, int]], now: int) -> None:
        wave, channel = self.wave, self._channel
        wave.changes.extend(changes)
        if channel is None or self.muted or not (wave.hertz or wave.changes):
            wave.skip(now)
            return
        wave.skip(max(wave.at, now - BACKLOG_US))
        if not channel.get_busy() and now - wave.at >= 2 * CHUNK_US:
            channel.play(pygame.mixer.Sound(buffer=wave.render(CHUNK_US)))
        if channel.get_busy() and channel.get_queue() is None:
            channel.queue(pygame.mixer.Sound(buffer=wave.render(CHUNK_US)))
            # If the sound card gets ahead of the game, a tone is drawn out rather than broken.
            wave.at = min(wave.at, now)


@contextmanager
def _quietly() -> Iterator[None]:
    """Where there is no sound card, ALSA writes eight lines of errors straight to stderr."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)
