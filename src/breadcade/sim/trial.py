"""Playing a game unattended, to learn what it asks of a board."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from breadcade.engine.pad import Button
from breadcade.sim.replay import IDLE, PadState
from breadcade.sim.session import GameSession, Traffic

# START is rare and brief, since it pauses games and leaves them.
FAVOURITES = [*(button for button in Button if button != Button.START), Button.A, Button.RIGHT]


@dataclass(frozen=True)
class BusLoad:
    """Per frame, after the first picture. A typical frame is the median of those that change."""

    typical_bytes: int
    typical_ms: float
    mean_bytes: float
    mean_ms: float
    worst_bytes: int
    worst_ms: float
    budget_ms: float | None  # None for an unpaced game
    frames: int
    draws: int


def monkey(seed: int) -> Iterator[PadState]:
    """Presses one thing after another, without end."""
    chance = random.Random(seed)
    while True:
        for _ in range(chance.randint(2, 12)):
            yield IDLE
        if chance.random() < 0.05:
            yield PadState(int(Button.START))
        elif chance.random() < 0.1:
            yield from [PadState(knob=chance.choice((-1, 1)))] * chance.randint(1, 4)
        else:
            yield from [PadState.holding(chance.choice(FAVOURITES))] * chance.randint(2, 20)


def measure(session: GameSession, states: Iterable[PadState]) -> tuple[BusLoad, int]:
    """The load on the display's bus, and the most things that were drawn in one frame."""
    sent = []
    most_items = 0
    for state in states:
        session.step(state)
        sent.append(session.sent)
        most_items = max(most_items, session.runner.items.count)
    sent = sent[1:] or [Traffic()]
    changes = sorted(frame for frame in sent if frame.bytes) or sent
    typical = changes[len(changes) // 2]
    worst = max(sent, key=lambda frame: frame.micros)
    load = BusLoad(
        typical.bytes, round(typical.micros / 1000, 3),
        round(fmean(frame.bytes for frame in sent), 1),
        round(fmean(frame.micros for frame in sent) / 1000, 3),
        worst.bytes, round(worst.micros / 1000, 3),
        round(session.period / 1000, 3) or None, session.frames, session.draws,
    )  # fmt: skip
    return load, most_items
