"""The screens around a match: the title, the choice of arena, and the result."""

from enum import IntEnum
from typing import Final

from breadcade import Align, Button, Console, Game, Pad, Screen
from breadcade.games.duel import art, music
from breadcade.games.duel.arena import SIDE, THEMES
from breadcade.games.duel.match import WINNING_SCORE, Match
from breadcade.games.duel.opponents import Master, Ronin, Rookie

RED_BUTTON: Final = Button.A | Button.RIGHT
BLUE_BUTTON: Final = Button.B | Button.LEFT
CONFIRM: Final = RED_BUTTON | Button.START

TWO_PLAYERS: Final = 3  # the choice after the three opponents
READY_TICKS: Final = 40
FIGHT_TICKS: Final = 15  # for which the word shows
SETTLE_TICKS: Final = 5  # between one screen's words going and the next one's coming
RESULT_TICKS: Final = 45  # before a press counts, so that a late leap does not skip the result
POINT: Final = 10  # for each stomp, and each of the winning margin; times the opponent's rank
MOST_POINTS: Final = 99999
CENTRE: Final = SIDE // 2


class Scene(IntEnum):
    TITLE = 0
    ARENAS = 1
    READY = 2
    FIGHT = 3
    RESULT = 4


class Duel(Game):
    size = (SIDE, SIDE)
    fill = True
    save_name = "duel"
    max_items = 80
    max_text = 128

    def __init__(self, console: Console) -> None:
        self.match = match = Match(console)
        self.opponents = [
            kind(console, match, match.blue, match.red) for kind in (Rookie, Ronin, Master)
        ]
        self.stand_in = Ronin(console, match, match.red, match.blue)
        self.scene = Scene.TITLE
        self.ticks = 0  # in this scene, up to RESULT_TICKS
        self.rival = 0
        self.arena = 0
        self.points = 0  # they add up for as long as the player keeps winning
        self.best = 0

    def start(self) -> None:
        self.best = self.console.load("best")
        self.show_title()

    def enter(self, scene: Scene) -> None:
        self.scene = scene
        self.ticks = 0

    def show_title(self) -> None:
        self.enter(Scene.TITLE)
        self.points = 0
        self.match.begin(THEMES[self.arena], False)
        self.console.music(music.TITLE)

    def get_ready(self) -> None:
        self.enter(Scene.READY)
        self.match.begin(THEMES[self.arena], True)
        self.console.music(None)

    def update(self, pad: Pad) -> None:
        self.ticks = min(self.ticks + 1, RESULT_TICKS)
        if self.scene == Scene.TITLE:
            self.rival = self.choose(pad, self.rival, TWO_PLAYERS + 1)
            self.demonstrate()
            if pad.pressed(CONFIRM):
                self.enter(Scene.ARENAS)
                self.console.play(music.CHOOSE)
        elif self.scene == Scene.ARENAS:
            self.arena = self.choose(pad, self.arena, len(THEMES))
            self.demonstrate()
            if pad.pressed(CONFIRM):
                self.get_ready()
        elif self.scene == Scene.READY:
            self.match.update(False, False)
            if self.ticks == READY_TICKS:
                self.enter(Scene.FIGHT)
                self.console.play(music.GONG)
                self.console.music(music.FIGHT)
        elif self.scene == Scene.FIGHT:
            self.fight(pad)
        else:
            self.wait_for_rematch(pad)

    def choose(self, pad: Pad, choice: int, count: int) -> int:
        step = pad.knob
        if pad.pressed(BLUE_BUTTON | Button.DOWN):
            step += 1
        if pad.pressed(Button.UP):
            step -= 1
        if step:
            self.console.play(music.CHOOSE)
        return (choice + step) % count

    def demonstrate(self) -> None:
        """The computer plays itself behind the menus."""
        match = self.match
        if match.over() or match.arena.theme is not THEMES[self.arena]:
            match.begin(THEMES[self.arena], False)
        match.update(self.stand_in.holds(), self.opponents[1].holds())

    def fight(self, pad: Pad) -> None:
        match = self.match
        if self.rival == TWO_PLAYERS:
            match.update(pad.held(RED_BUTTON), pad.held(BLUE_BUTTON))
        else:
            match.update(pad.held(RED_BUTTON), self.opponents[self.rival].holds())
        if match.over():
            self.enter(Scene.RESULT)
            self.console.music(music.DEFEAT if self.beaten() else music.VICTORY, False)
            if self.rival != TWO_PLAYERS:
                self.add_points()

    def beaten(self) -> bool:
        return self.rival != TWO_PLAYERS and self.match.blue.score == WINNING_SCORE

    def add_points(self) -> None:
        stomps = self.match.red.score
        margin = max(stomps - self.match.blue.score, 0)
        self.points = min(self.points + (stomps + margin) * POINT * (self.rival + 1), MOST_POINTS)
        if self.points > self.best:
            self.best = self.points
            self.console.save_max("best", self.best)

    def wait_for_rematch(self, pad: Pad) -> None:
        self.match.update(False, False)
        if self.ticks < RESULT_TICKS:
            return
        if pad.pressed(CONFIRM):
            if self.beaten():
                self.points = 0
            else:
                self.arena = (self.arena + 1) % len(THEMES)
            self.get_ready()
        elif pad.pressed(BLUE_BUTTON):
            self.show_title()

    def draw(self, screen: Screen) -> None:
        self.match.draw(screen)
        if self.scene == Scene.TITLE or self.scene == Scene.ARENAS:
            self.draw_menu(screen)
            return
        self.draw_scores(screen)
        if self.scene == Scene.READY and self.ticks >= SETTLE_TICKS:
            self.draw_ready(screen)
        elif self.scene == Scene.FIGHT and self.ticks < FIGHT_TICKS:
            headline(screen, "FIGHT!", 56, art.YELLOW)
        elif self.scene == Scene.RESULT and self.ticks == RESULT_TICKS:
            self.draw_result(screen)

    def draw_menu(self, screen: Screen) -> None:
        screen.text(f"BEST {self.best}", CENTRE, 1, art.GREY, 1, Align.CENTRE, art.SMALL)
        if self.scene == Scene.TITLE:
            screen.sprite(art.LOGO, 26, 46, scale=2)
            panel(screen, 72, 37)
            for row in range(TWO_PLAYERS):
                option(screen, self.opponents[row].name, 76 + 8 * row, row == self.rival)
            option(screen, "2 PLAYERS", 76 + 8 * TWO_PLAYERS, self.rival == TWO_PLAYERS)
        else:
            panel(screen, 80, 29)
            for row in range(len(THEMES)):
                option(screen, THEMES[row].name, 84 + 8 * row, row == self.arena)
        screen.rect(0, 119, SIDE, 9, art.BLACK)
        label(screen, "A: CHOOSE    B: NEXT", 121, art.GREY)

    def draw_scores(self, screen: Screen) -> None:
        for pip in range(WINNING_SCORE):
            red = 1 if pip < self.match.red.score else 0
            blue = 1 if pip < self.match.blue.score else 0
            screen.sprite(art.RED_PIP, 3 + 7 * pip, 1, red)
            screen.sprite(art.BLUE_PIP, SIDE - 8 - 7 * pip, 1, blue)
        if self.rival != TWO_PLAYERS:
            label(screen, self.opponents[self.rival].name, 1, art.GREY)

    def draw_ready(self, screen: Screen) -> None:
        headline(screen, "READY", 56, art.WHITE)
        panel(screen, 78, 29)
        label(screen, "HOLD TO CHARGE", 82, art.GREY)
        label(screen, "LET GO TO LEAP", 90, art.GREY)
        label(screen, "STOMP FROM ABOVE", 98, art.YELLOW)
        screen.text("A", self.match.red.x + 11, 49, art.RED)
        if self.rival == TWO_PLAYERS:
            screen.text("B", self.match.blue.x - 8, 49, art.BLUE)

    def draw_result(self, screen: Screen) -> None:
        red = self.match.red
        blue = self.match.blue
        winner = red if red.score > blue.score else blue
        panel(screen, 26, 76)
        screen.text(
            "RED WINS" if winner is red else "BLUE WINS", CENTRE, 31, winner.colour, 1, Align.CENTRE
        )
        hop = self.match.arena.clock >> 3 & 1
        cheer = art.RED_CHEER if winner is red else art.BLUE_CHEER
        screen.sprite(cheer, CENTRE - 8, 42 + 2 * hop, hop, scale=2)
        screen.text(f"{red.score}", 34, 45, art.RED, 2)
        screen.text(f"{blue.score}", 84, 45, art.BLUE, 2)
        if self.rival != TWO_PLAYERS:
            colour = art.YELLOW if self.points == self.best else art.WHITE
            screen.text(f"SCORE {self.points}", CENTRE, 66, colour, 1, Align.CENTRE, art.SMALL)
            screen.text(f"BEST {self.best}", CENTRE, 73, art.MAUVE, 1, Align.CENTRE, art.SMALL)
        label(screen, "A: TRY AGAIN" if self.beaten() else "A: NEXT ARENA", 85, art.GREY)
        label(screen, "B: TITLE", 92, art.GREY)


def label(screen: Screen, text: str, y: int, colour: int) -> None:
    screen.text(text, CENTRE, y, colour, 1, Align.CENTRE, art.SMALL)


def headline(screen: Screen, text: str, y: int, colour: int) -> None:
    screen.text(text, CENTRE + 2, y + 1, art.PLUM, 2, Align.CENTRE)
    screen.text(text, CENTRE + 1, y, colour, 2, Align.CENTRE)


def panel(screen: Screen, y: int, height: int) -> None:
    screen.rect(27, y, SIDE - 54, height, art.BLACK)
    screen.rect(27, y, SIDE - 54, height, art.MAUVE, False)


def option(screen: Screen, text: str, y: int, chosen: bool) -> None:
    if chosen:
        screen.rect(29, y - 2, SIDE - 58, 9, art.PLUM)
        screen.sprite(art.SMALL_STAR, 33, y)
        screen.sprite(art.SMALL_STAR, SIDE - 38, y)
    label(screen, text, y, art.WHITE if chosen else art.MAUVE)
