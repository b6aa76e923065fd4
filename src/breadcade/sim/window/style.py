"""The window's colours and lettering."""

from functools import lru_cache
from io import BytesIO
from typing import Any

import pygame
from PIL import ImageFont

Colour = tuple[int, int, int]

BACKDROP = (23, 25, 35)
BEZEL = (8, 9, 13)
RIM = (48, 52, 70)
KEY = (44, 48, 66)
INK = (232, 234, 242)
DIM = (140, 146, 170)
AMBER = (255, 184, 64)
GREEN = (88, 220, 140)
RED = (255, 96, 112)
CYAN = (64, 230, 255)

TINY = 12
SMALL = 14
MEDIUM = 16
LARGE = 19

ARROWS = {"up": 0, "left": 90, "down": 180, "right": 270}


@lru_cache
def font(size: int) -> pygame.Font:
    face: Any = ImageFont.load_default(size)  # Aileron, which comes with Pillow
    return pygame.Font(BytesIO(face.font_bytes), size)


@lru_cache(256)
def label(text: str, colour: Colour = INK, size: int = SMALL, wrap: int = 0) -> pygame.Surface:
    # Aileron has only ASCII; pygame's own font has the key labels of other layouts.
    face = font(size) if text.isascii() else pygame.Font(None, size * 4 // 3)
    return face.render(text.replace("\0", ""), True, colour, wraplength=max(wrap, 0))


@lru_cache(256)
def key_cap(text: str, face: Colour = KEY, ink: Colour = INK) -> pygame.Surface:
    """Text on a rounded key."""
    legend = _legend(text, ink)
    cap = pygame.Surface((max(legend.width + 12, 22), 22), pygame.SRCALPHA)
    pygame.draw.rect(cap, BEZEL, (0, 2, cap.width, 20), border_radius=5)
    top = pygame.draw.rect(cap, face, (0, 0, cap.width, 20), border_radius=5)
    cap.blit(legend, legend.get_rect(center=top.center))
    return cap


def part_button(name: str, key: str, down: bool) -> pygame.Surface:
    """A button on the breadboard, with the key that also works it."""
    legend = _legend(name if name in ARROWS else name.title(), BEZEL if down else INK)
    if key:
        legend = row(legend, label(key, BEZEL if down else AMBER, TINY), gap=5)
    button = pygame.Surface((legend.width + 16, 22), pygame.SRCALPHA)
    box = pygame.draw.rect(button, AMBER if down else RIM, button.get_rect(), not down, 11)
    button.blit(legend, legend.get_rect(center=box.center))
    return button


def row(*pieces: pygame.Surface, gap: int = 3) -> pygame.Surface:
    """Side by side, centred on one line."""
    width = sum(piece.width + gap for piece in pieces) - gap
    joined = pygame.Surface((width, max(piece.height for piece in pieces)), pygame.SRCALPHA)
    x = 0
    for piece in pieces:
        x += joined.blit(piece, (x, (joined.height - piece.height) // 2)).width + gap
    return joined


def hint(keys: str, meaning: str, column: int = 0) -> pygame.Surface:
    """The meaning starts no further left than `column`."""
    caps = row(*map(key_cap, keys.split()), gap=2)
    return row(caps, label(meaning, DIM), gap=max(column - caps.width, 6))


def _legend(text: str, ink: Colour) -> pygame.Surface:
    """The four arrows are drawn, since the font has none."""
    if text not in ARROWS:
        return label(text, ink)
    arrow = pygame.Surface((8, 8), pygame.SRCALPHA)
    for step in range(4):
        arrow.fill(ink, (3 - step, 2 + step, 2 + 2 * step, 1))
    return pygame.transform.rotate(arrow, ARROWS[text])


def forget() -> None:
    """Fonts do not outlive `pygame.quit`."""
    font.cache_clear()
