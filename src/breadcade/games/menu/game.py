"""Choosing a game. The menu makes them all in set-up, and the console switches between them."""

from typing import Final

from breadcade import PICO8, Align, Button, Console, Game, Grid, Pad, Screen
from breadcade.games.breakout import Breakout
from breadcade.games.dino import Dino
from breadcade.games.duel import Duel
from breadcade.games.menu import art, covers
from breadcade.games.snake import Snake

GAMES = (
    ("DUEL", Duel, covers.DuelCover),
    ("DINO", Dino, covers.DinoCover),
    ("SNAKE", Snake, covers.SnakeCover),
    ("BREAKOUT", Breakout, covers.BreakoutCover),
)

# Pixels.
BORDER: Final = 3  # of a card, around its cover
CAPTION: Final = 12  # under the cover
GAP: Final = 4  # the least between cards
FOOTER: Final = 12
ROOMY: Final = 200  # the height from which the heading is large

HINT_TICKS: Final = 2 * covers.LOOP


class Entry:
    def __init__(self, name: str, console: Console, cover: covers.Cover) -> None:
        self.name = name
        self.console = console
        self.cover = cover
        self.best = 0


class Menu(Game):
    min_size = (80, 16)
    palette = PICO8.with_dark(art.BLACK, art.NAVY, art.PLUM, art.SLATE)
    save_name = "menu"
    max_items = 96
    max_text = 160

    def __init__(self, console: Console) -> None:
        self.heading = 30 if console.height >= ROOMY else 16
        room = console.height - self.heading - FOOTER
        # Cards need colour and room. Otherwise one game shows at a time.
        scale = min(
            (console.width // 2 - GAP - 2 * BORDER) // covers.WIDTH,
            (room // (2 if console.height >= ROOMY else 1) - GAP - 2 * BORDER - CAPTION)
            // covers.HEIGHT,
        )
        self.cards = console.colour and scale >= 2
        if not self.cards:
            scale = max(min(console.width // 128, console.height // 64), 1)
        self.card_width = covers.WIDTH * scale + 2 * BORDER
        self.card_height = covers.HEIGHT * scale + 2 * BORDER + CAPTION
        self.rows = min(room // (self.card_height + GAP), 2)
        self.entries = [
            Entry(name, console.add(game), cover(scale))
            for name, game, cover in GAMES
            if console.fits(game)
        ]
        self.holes = Grid(console.width // 8 + 1, console.height // 8 + 1, art.HOLE)
        self.holes.fill(1)
        self.background = art.WHITE if self.cards else art.NAVY
        self.chosen = 0
        self.tick = 0

    def start(self) -> None:
        for entry in self.entries:
            entry.best = entry.console.load("best")

    def update(self, pad: Pad) -> None:
        self.tick = (self.tick + 1) % (2 * HINT_TICKS)
        step = pad.knob
        down = 2 if self.cards and self.rows == 2 else 1
        # With one game in view, right plays it, so that a stick alone is enough.
        if pad.pressed(Button.B) or (self.cards and pad.pressed(Button.RIGHT)):
            step += 1
        if pad.pressed(Button.LEFT):
            step -= 1
        if pad.pressed(Button.DOWN):
            step += down
        if pad.pressed(Button.UP):
            step -= down
        if step:
            self.chosen = (self.chosen + step) % len(self.entries)
            self.tick = 0
            self.console.play(art.MOVE)
        if pad.pressed(Button.A | Button.START) or (not self.cards and pad.pressed(Button.RIGHT)):
            self.console.switch(self.entries[self.chosen].console)

    def draw(self, screen: Screen) -> None:
        entry = self.entries[self.chosen]
        if screen.width < 120 or screen.height < 64:
            screen.text(entry.name, 0, 0)
            screen.text(
                f"{self.chosen + 1}/{len(self.entries)}", screen.width, 0, 7, 1, Align.RIGHT
            )
            screen.text(f"BEST {entry.best}", 0, 8)
            return
        if self.cards:
            self.draw_breadboard(screen)
        else:
            self.draw_one(screen, entry)
        hint = "A: PLAY   B: NEXT" if self.tick < HINT_TICKS else "HOLD START: MENU"
        screen.text(hint, screen.width // 2, screen.height - 9, art.GREY, 1, Align.CENTRE)

    def draw_breadboard(self, screen: Screen) -> None:
        """Each game is a little display module, plugged in."""
        width = screen.width
        screen.grid(self.holes)
        size = self.heading // 15
        left = (width - 70 * size) // 2
        screen.rect(0, 0, width, self.heading - 2, art.NAVY)
        screen.rect(0, self.heading - 2, width, 2, art.RED)
        screen.sprite(art.LOAF, left, size, scale=size)
        screen.text("BREAD", left + 17 * size, 4 * size - 1, art.ORANGE, size)
        screen.text("CADE", left + 47 * size, 4 * size - 1, art.WHITE, size)
        screen.rect(0, screen.height - FOOTER, width, 1, art.BLUE)
        screen.rect(0, screen.height - FOOTER + 1, width, FOOTER, art.NAVY)
        shown = 2 * self.rows
        first = self.chosen - self.chosen % shown
        gap_x = (width - 2 * self.card_width) // 3
        gap_y = screen.height - self.heading - FOOTER - self.rows * self.card_height
        gap_y //= self.rows + 1
        if shown < len(self.entries):
            self.draw_dots(screen, width - 6 * len(self.entries) - 2, 5)
        for index in range(first, min(first + shown, len(self.entries))):
            place = index - first
            x = gap_x + place % 2 * (self.card_width + gap_x)
            y = self.heading + gap_y + place // 2 * (self.card_height + gap_y) + 1
            screen.camera(-x, -y)
            self.draw_card(screen, self.entries[index], index == self.chosen)
            screen.camera(-x - BORDER, -y - BORDER)
            self.draw_cover(screen, self.entries[index], index == self.chosen)
        screen.camera()

    def draw_card(self, screen: Screen, entry: Entry, chosen: bool) -> None:
        width = self.card_width
        height = self.card_height
        screen.rect(2, 2, width, height, art.GREY)
        screen.rect(0, 0, width, height, art.RED if chosen else art.NAVY)
        screen.sprite(art.PINS, (width - art.PINS.width) // 2, -3)
        y = height - CAPTION
        screen.text(entry.name, BORDER + 1, y, art.WHITE if chosen else art.GREY)
        screen.text(f"{entry.best}", width - 12, y, art.YELLOW, 1, Align.RIGHT)
        screen.sprite(art.CUP, width - 11, y)

    def draw_cover(self, screen: Screen, entry: Entry, playing: bool) -> None:
        if self.console.colour:
            entry.cover.backdrop(screen)
        entry.cover.action(screen, self.tick % covers.LOOP if playing else 0)

    def draw_one(self, screen: Screen, entry: Entry) -> None:
        scale = entry.cover.scale
        width = covers.WIDTH * scale
        height = covers.HEIGHT * scale
        left = max((screen.width - width - 64 * scale) // 2, 0)
        top = (screen.height - height - 8) // 2 + 3
        screen.text("BREADCADE", screen.width // 2, max(top - 24, 1), art.ORANGE, 1, Align.CENTRE)
        screen.camera(-left, -top)
        screen.rect(-2, -2, width + 4, height + 4, art.GREY, False)
        self.draw_cover(screen, entry, True)
        screen.text(entry.name, width + 10, 2, art.WHITE, scale)
        screen.sprite(art.CUP, width + 10, 15 * scale)
        screen.text(f"{entry.best}", width + 21, 15 * scale, art.YELLOW)
        self.draw_dots(screen, width + 10, height - 6)
        screen.camera()

    def draw_dots(self, screen: Screen, x: int, y: int) -> None:
        for index in range(len(self.entries)):
            screen.rect(x + 6 * index, y, 4, 4, art.WHITE, index == self.chosen)
