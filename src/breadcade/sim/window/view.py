"""Laying the window out, and drawing it."""

import re
from collections.abc import Callable, Collection, Sequence

import pygame

from breadcade.sim.parts.base import Control
from breadcade.sim.session import Picture
from breadcade.sim.window import keyboard, style

MARGIN = 16
BEZEL = 10
TOP = 40
LINE = 28
COMFORTABLE = (1000, 720)

HINTS = [
    ("left up down right", "move"),
    ("Z", "A"),
    ("X", "B"),
    ("Enter", "Start"),
    ("P", "pause"),
    ("Tab", "bus"),
    ("F1", "all keys"),
]
HELP = [
    ("left up down right", "the pad's directions"),
    ("Z Space", "button A"),
    ("X", "button B"),
    ("Enter", "Start; hold it to go back to the menu"),
    ("Wheel", "the knob"),
    ("Drag", "on the glass: lean the board's stick or tilt sensor"),
    ("P", "pause"),
    ("N", "one update"),
    ("R", "restart"),
    ("K", "with --watch: keep my place when reloading"),
    ("Tab", "outline what is sent to the display"),
    ("M", "mute"),
    ("F2", "save a screenshot"),
    ("F3", "start or finish a GIF"),
    ("F11", "full screen"),
    ("Esc", "quit"),
]


class View:
    """From the top: a heading, the glass, the board's own parts, and a line of hints."""

    def __init__(
        self, title: str, picture: Picture, controls: Sequence[Control], note: str
    ) -> None:
        self.glass = pygame.Rect()
        self._controls = controls
        self._note = note
        self._shape = picture.shape
        self._places: list[tuple[pygame.Rect, Control]] = []
        self._footer = pygame.Surface((0, 0))
        self._footer_for: object = None
        self.update_key_labels()
        pygame.display.set_caption(title)
        pygame.display.set_icon(_icon())
        self.surface = pygame.display.set_mode(self._first_size(), pygame.RESIZABLE)

    def use(self, controls: Sequence[Control], note: str) -> None:
        self._controls, self._note, self._footer_for = controls, note, None

    def update_key_labels(self) -> None:
        self._key_labels = keyboard.read_labels()
        self._footer_for = None

    def localize_keys(self, text: str) -> str:
        """Replace each lone capital or digit in `text`, a US key, with the user's label for it."""
        return re.sub(
            r"(?<!num )\b[A-Z\d]\b", lambda key: self._key_labels.get(key[0], key[0]), text
        )

    def control_at(self, point: tuple[int, int]) -> Control | None:
        inside = point[0], point[1] - (self.surface.height - self._footer.height)
        return next((control for box, control in self._places if box.collidepoint(inside)), None)

    def lean_at(self, point: tuple[int, int]) -> tuple[float, float]:
        """From -1 to 1 across and down the glass."""
        x = 2 * (point[0] - self.glass.centerx) / self.glass.width
        y = 2 * (point[1] - self.glass.centery) / self.glass.height
        return max(-1, min(1, x)), max(-1, min(1, y))

    def draw(
        self, picture: Picture, left: pygame.Surface, right: Sequence[pygame.Surface],
        worked: Collection[Control],
    ) -> None:  # fmt: skip
        """`left` and `right` go in the heading; `worked` are the controls being held."""
        surface = self.surface
        surface.fill(style.BACKDROP)
        self._lay_footer(surface.width, worked)
        surface.blit(self._footer, (0, surface.height - self._footer.height))
        surface.blit(left, left.get_rect(midleft=(MARGIN, TOP // 2 + 1)))
        if right:
            badges = style.row(*right, gap=6)
            box = badges.get_rect(midright=(surface.width - MARGIN, TOP // 2 + 1))
            surface.fill(style.BACKDROP, box.inflate(MARGIN, 0))
            surface.blit(badges, box)

        room = pygame.Rect(0, TOP, surface.width, surface.height - TOP - self._footer.height)
        room.inflate_ip(-2 * (MARGIN + BEZEL), -2 * BEZEL)
        height, width = picture.shape[:2]
        source = pygame.image.frombuffer(picture.tobytes(), (width, height), "RGB").convert()
        scale = min(room.width // width, room.height // height)
        if scale >= 1:
            scaled = pygame.transform.scale_by(source, scale)
        else:
            fitted = source.get_rect().fit(room)
            scaled = pygame.transform.smoothscale(source, [max(side, 1) for side in fitted.size])
        self.glass = scaled.get_rect(center=room.center)
        bezel = self.glass.inflate(2 * BEZEL, 2 * BEZEL)
        pygame.draw.rect(surface, style.BEZEL, bezel, border_radius=BEZEL)
        pygame.draw.rect(surface, style.RIM, bezel, 1, border_radius=BEZEL)
        surface.blit(scaled, self.glass)

    def show_help(self) -> None:
        lines = [style.hint(self.localize_keys(keys), action, column=110) for keys, action in HELP]
        self._card(lines, style.RIM, 4)

    def show_error(self, message: str) -> None:
        """The end of the message, which is what says where and why."""
        wrap = self.surface.width - 6 * MARGIN
        lines = [line for line in message.splitlines() if line.strip(" ^~")][-12:]
        body = [
            style.label(
                line, style.AMBER if line.startswith("    ") else style.INK, style.MEDIUM, wrap
            )
            for line in lines
        ]
        heading = style.label("The game stopped", style.RED, style.LARGE)
        advice = style.label("Save a fix and it carries on.", style.DIM)
        self._card([heading, *body, advice], style.RED, 10)

    def show_message(self, message: str) -> None:
        words = style.label(message, style.BEZEL, wrap=self.surface.width - 4 * MARGIN)
        box = words.get_rect(midtop=(self.surface.width // 2, TOP + 2 * MARGIN))
        pygame.draw.rect(self.surface, style.AMBER, box.inflate(24, 14), border_radius=8)
        self.surface.blit(words, box)

    def _card(self, lines: Sequence[pygame.Surface], rim: style.Colour, gap: int) -> None:
        self.surface.fill((90, 90, 100), special_flags=pygame.BLEND_MULT)
        box = pygame.Rect(0, 0, max(line.width for line in lines), -gap)
        box.height += sum(line.height + gap for line in lines)
        box.center = self.surface.get_rect().center
        card = box.inflate(2 * MARGIN + 8, 2 * MARGIN)
        pygame.draw.rect(self.surface, style.BACKDROP, card, border_radius=BEZEL)
        pygame.draw.rect(self.surface, rim, card, 1, border_radius=BEZEL)
        y = box.top
        for line in lines:
            self.surface.blit(line, (box.left, y))
            y += line.height + gap

    def _first_size(self) -> tuple[int, int]:
        """The largest whole scale that leaves room on the desktop."""
        desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
        height, width = self._shape[:2]
        border = 2 * (MARGIN + BEZEL)
        scale = max(min(COMFORTABLE[0] // width, COMFORTABLE[1] // height), 1)
        while True:
            across = max(width * scale + border, 680)
            self._lay_footer(across, ())
            down = height * scale + TOP + 2 * BEZEL + self._footer.height
            if scale == 1 or (across <= desktop_width and down <= desktop_height - 80):
                return across, max(down, 480)
            scale -= 1

    def _lay_footer(self, width: int, worked: Collection[Control]) -> None:
        state = width, [control in worked for control in self._controls]
        if state == self._footer_for:
            return
        self._footer_for = state
        parts = _parts(self._controls, worked, self.localize_keys)
        if self._note:
            note = self.localize_keys(self._note)
            parts.append([(style.label(note, style.DIM, wrap=width - 2 * MARGIN), None)])
        hints: list[Group] = [
            [(style.hint(self.localize_keys(keys), action), None)] for keys, action in HINTS
        ]
        lines = _wrap(parts, width - 2 * MARGIN) + _wrap(hints, width - 2 * MARGIN)
        self._footer = pygame.Surface((width, LINE * len(lines) + MARGIN))
        self._footer.fill(style.BACKDROP)
        self._places = []
        for number, line in enumerate(lines):
            x = (width - sum(map(_width, line)) + GROUP_GAP) // 2
            for group in line:
                for piece, control in group:
                    box = piece.get_rect(midleft=(x, LINE * number + LINE // 2 + MARGIN // 2))
                    self._footer.blit(piece, box)
                    x += piece.width + GAP
                    if control is not None:
                        self._places.append((box, control))
                x += GROUP_GAP


# Pieces that stay on one line, each with the control that a click on it works.
Group = list[tuple[pygame.Surface, Control | None]]
GAP = 4
GROUP_GAP = 12


def _parts(
    controls: Sequence[Control], worked: Collection[Control], localize: Callable[[str], str]
) -> list[Group]:
    groups: dict[str, Group] = {}
    for control in controls:
        part, _, name = control.name.partition(".")
        group = groups.setdefault(part, [(style.label(part, style.DIM), None)])
        key = control.keys[0].upper().replace("[", "num ").rstrip("]") if control.keys else ""
        group.append((style.part_button(name, localize(key), control in worked), control))
    return list(groups.values())


def _width(group: Group) -> int:
    return sum(piece.width + GAP for piece, _ in group) + GROUP_GAP


def _wrap(groups: Sequence[Group], width: int) -> list[list[Group]]:
    lines: list[list[Group]] = []
    for whole in groups:
        for group in [whole] if _width(whole) <= width else [[piece] for piece in whole]:
            if not lines or sum(map(_width, lines[-1])) + _width(group) - GROUP_GAP > width:
                lines.append([])
            lines[-1].append(group)
    return lines


def _icon() -> pygame.Surface:
    """A breadboard."""
    icon = pygame.Surface((32, 32), pygame.SRCALPHA)
    pygame.draw.rect(icon, style.INK, (0, 2, 32, 28), border_radius=4)
    icon.fill(style.RED, (3, 5, 26, 2))
    icon.fill(style.CYAN, (3, 25, 26, 2))
    for hole in range(15):
        icon.fill(style.BACKDROP, (5 + hole % 5 * 5, 10 + hole // 5 * 5, 2, 2))
    return icon
