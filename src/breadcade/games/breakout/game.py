"""Breakout's screens and controls. Any one input will do: a knob, tilt, a stick, or A and B."""

from breadcade import Button, Console, Game, Pad, Screen
from breadcade.games.breakout import art
from breadcade.games.breakout.looks import LIVES, ColourLook, Look
from breadcade.games.breakout.rules import FPS, MAX_SCORE, MIN_HEIGHT, WIDTH

SERVE = Button.A | Button.UP | Button.START
ANY_BUTTON = SERVE | Button.B | Button.DOWN | Button.LEFT | Button.RIGHT
FULL_PUSH = 127

TITLE = 0
SERVING = 1
PLAYING = 2
CLEARED = 3
OVER = 4

SERVE_FRAMES = 120  # then it serves itself, for players with only a knob or tilt
CLEARED_FRAMES = 90
DAZED_FRAMES = 60  # a last lunge must not start the next game
MAX_LEVEL = 99


class Breakout(Game):
    fps = FPS
    min_size = (WIDTH, MIN_HEIGHT)
    palette = art.NEON
    save_name = "breakout"
    max_text = 32

    def __init__(self, console: Console) -> None:
        self.look = ColourLook(console) if console.colour else Look(console)
        self.court = self.look.court
        self.max_items = self.look.max_items
        self.state = TITLE
        self.timer = 0  # frames left in this state
        self.level = 1
        self.layout = 0
        self.lives = LIVES
        self.best = 0
        self.record = False
        self.buttons_steer = True

    def start(self) -> None:
        self.best = min(max(self.console.load("best"), 0), MAX_SCORE)
        self.buttons_steer = True
        self.new_game()
        self.enter(TITLE, 0)

    def update(self, pad: Pad) -> None:
        court = self.court
        if self.timer:
            self.timer -= 1
        if self.state == TITLE or self.state == OVER:
            if self.timer == 0 and (pad.pressed(ANY_BUTTON) or pad.knob):
                self.new_game()
                self.console.play(art.START)
        else:
            court.paddle.move(pad, self.push(pad))
            if self.state == SERVING:
                court.carry()
                if self.timer == 0 or pad.pressed(SERVE):
                    court.serve()
                    self.enter(PLAYING, 0)
                    self.console.play(art.BOUNCE)
            elif self.state == PLAYING:
                self.play()
            elif self.timer == 0:
                self.next_level()
        self.look.animate()

    def push(self, pad: Pad) -> int:
        """A and B are left and right, until the player shows that they have something better."""
        if pad.x or pad.knob:
            self.buttons_steer = False
        if self.buttons_steer:
            return FULL_PUSH * (pad.held(Button.B) - pad.held(Button.A))
        return pad.x

    def play(self) -> None:
        up = self.court.play()
        if self.court.score > self.best:
            self.best = self.court.score
            self.record = True
            self.console.save_max("best", self.best, defer=True)
        if self.court.bricks == 0:
            self.court.ready(self.level)
            self.keep_best()
            self.enter(CLEARED, CLEARED_FRAMES)
            self.console.play(art.FANFARE)
        elif not up:
            self.keep_best()
            self.set_lives(self.lives - 1)
            if self.lives:
                self.prepare_serve()
                self.console.play(art.LOST)
            else:
                self.enter(OVER, DAZED_FRAMES)
                self.console.play(art.FANFARE if self.record else art.GAME_OVER)

    def new_game(self) -> None:
        self.level = 1
        self.layout = 0
        self.record = False
        self.court.score = 0
        self.court.paddle.reset()
        self.court.build(self.layout)
        self.set_lives(LIVES)
        self.prepare_serve()

    def next_level(self) -> None:
        """Clearing a wall wins back a heart."""
        self.level = min(self.level + 1, MAX_LEVEL)
        self.layout = self.layout + 1 if self.layout + 1 < art.WALLS.frames else 0
        self.court.build(self.layout)
        self.set_lives(min(self.lives + 1, LIVES))
        self.prepare_serve()

    def prepare_serve(self) -> None:
        self.court.ready(self.level)
        self.enter(SERVING, SERVE_FRAMES)

    def enter(self, state: int, frames: int) -> None:
        self.state = state
        self.timer = frames

    def set_lives(self, lives: int) -> None:
        self.lives = lives
        self.look.show_lives(lives)

    def keep_best(self) -> None:
        if self.record:
            self.console.save_max("best", self.best)

    def draw(self, screen: Screen) -> None:
        look = self.look
        if self.state == TITLE:
            look.draw_title(screen, self.best)
            return
        look.draw_court(screen)
        if self.state == PLAYING:
            look.draw_rally(screen)
        elif self.state == SERVING:
            look.draw_serve(screen, self.level)
        elif self.state == CLEARED:
            look.say(screen, "WALL CLEARED!", 0, art.GOLD)
        else:
            look.say(screen, "NEW BEST!" if self.record else "GAME OVER", 0, art.GOLD)
            if self.timer == 0:
                look.say(screen, "Move to play", 1, art.WHITE)
