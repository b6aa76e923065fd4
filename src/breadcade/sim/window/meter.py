"""The overlay that shows what was sent to the display, and what that cost."""

from collections import deque

import pygame

from breadcade.sim.session import Session, Traffic
from breadcade.sim.window import style

HISTORY = 60
# Outlines stay this long after the last frame that sent anything, or a rare one would be missed.
LINGER_US = 250_000


class Meter:
    def __init__(self) -> None:
        self.regions: list[tuple[int, int, int, int]] = []
        self.shown = Traffic()
        self._history: deque[float] = deque(maxlen=HISTORY)
        self._period = 0
        self._since = 0

    def note(self, session: Session) -> None:
        """After each update."""
        regions = session.take_regions()
        self._history.append(session.sent.micros)
        self._period = session.period
        if session.sent.bytes or not 0 <= session.now - self._since < LINGER_US:
            self.regions, self.shown, self._since = regions, session.sent, session.now

    def outline(self, surface: pygame.Surface, glass: pygame.Rect, scale: float) -> None:
        for x, y, width, height in self.regions:
            box = pygame.Rect(x * scale, y * scale, width * scale, height * scale)
            box.move_ip(glass.topleft)
            pygame.draw.rect(surface, style.BEZEL, box, 2)
            pygame.draw.rect(surface, style.CYAN, box, 1)

    def gauge(self) -> pygame.Surface:
        """The last second or two as bars, each as tall as its share of the frame's budget."""
        graph = pygame.Surface((2 * HISTORY, 20))
        graph.fill(style.BEZEL)
        budget = self._period or max(self._history, default=0) or 1
        for at, micros in enumerate(self._history):
            height = min(-int(-micros * graph.height // budget), graph.height)
            colour = style.RED if micros > budget else style.GREEN
            graph.fill(colour, (2 * at, graph.height - height, 2, height))
        words = f"{self.shown.bytes:,} bytes,  {self.shown.micros / 1000:.1f}"
        words += f" of {self._period / 1000:.1f} ms" if self._period else " ms"
        late = self.shown.micros > budget
        return style.row(graph, style.label(words, style.RED if late else style.INK), gap=10)
