"""Snake's screens and controls: steer with the directions, with the knob, or with A and B."""

from breadcade import Button, Console, Game, Pad, Screen
from breadcade.games.snake import art
from breadcade.games.snake.looks import COLUMNS, ROWS, look_for
from breadcade.games.snake.rules import ATE, BITTEN, WON, Rules

FRAME_MS = 20
DAZED_FRAMES = 30  # a turn made too late must not start the next game

# The button for each of the rules' directions.
STEERING = bytes((Button.RIGHT, Button.DOWN, Button.LEFT, Button.UP))
ANY_BUTTON = (
    Button.UP | Button.DOWN | Button.LEFT | Button.RIGHT | Button.A | Button.B | Button.START
)

# Quarter turns clockwise.
TO_THE_RIGHT = 1
BACK = 2
TO_THE_LEFT = 3

TITLE = 0
PLAYING = 1
OVER = 2


class Snake(Game):
    fps = 1000 // FRAME_MS
    min_size = (80, 16)
    palette = art.GARDEN
    save_name = "snake"

    def __init__(self, console: Console) -> None:
        self.rules = Rules(COLUMNS, ROWS, console)
        self.look = look_for(console, self.rules)
        self.max_items = self.look.max_items
        self.max_text = self.look.max_text
        self.state = TITLE
        self.waited_ms = 0  # since the last step
        self.dazed = 0  # frames
        self.best = 0
        self.record = False

    def start(self) -> None:
        self.best = min(max(self.console.load("best"), 0), COLUMNS * ROWS)
        self.state = TITLE
        self.dazed = 0
        self.look.show_title()

    def update(self, pad: Pad) -> None:
        if self.state == PLAYING:
            self.steer(pad)
            self.turn(pad)
            self.waited_ms = (self.waited_ms + FRAME_MS) % self.rules.step_ms()
            if self.waited_ms < FRAME_MS:
                self.step()
            self.look.animate()
        elif self.dazed:
            self.dazed -= 1
        elif pad.pressed(ANY_BUTTON) or pad.knob:
            self.begin()
            self.steer(pad)

    def begin(self) -> None:
        self.state = PLAYING
        self.waited_ms = 0
        self.rules.reset()
        self.look.show_start()
        self.console.play(art.START)

    def steer(self, pad: Pad) -> None:
        """Head for a side of the screen. Back comes last, so that it can finish a U-turn."""
        aim = self.rules.aim
        self.head_if_pressed(pad, aim + TO_THE_RIGHT)
        self.head_if_pressed(pad, aim + TO_THE_LEFT)
        self.head_if_pressed(pad, aim + BACK)

    def head_if_pressed(self, pad: Pad, direction: int) -> None:
        if pad.pressed(STEERING[direction & 3]):
            self.rules.turn(direction & 3)

    def turn(self, pad: Pad) -> None:
        """Turn as the snake sees it."""
        turns = pad.knob + pad.pressed(Button.B) - pad.pressed(Button.A)
        for _ in range(abs(turns)):
            self.rules.turn((self.rules.aim + (TO_THE_RIGHT if turns > 0 else TO_THE_LEFT)) & 3)

    def step(self) -> None:
        outcome = self.rules.step()
        self.look.show_step()
        if outcome == ATE:
            self.look.show_food(False)
            self.console.play(art.MUNCH)
            if self.rules.score() > self.best:
                self.console.save_max("best", self.rules.score(), defer=True)
        elif self.rules.over():
            self.state = OVER
            self.dazed = DAZED_FRAMES
            self.record = self.rules.score() > self.best
            if self.record:
                self.best = self.rules.score()
                self.console.save_max("best", self.best)
            self.console.play(art.OUCH if outcome == BITTEN and not self.record else art.FANFARE)

    def draw(self, screen: Screen) -> None:
        if self.state == TITLE:
            self.look.draw_title(screen, self.best)
        elif self.state == PLAYING:
            self.look.draw_play(screen, self.best)
        elif self.rules.outcome == WON:
            self.look.draw_end(screen, self.best, "YOU WIN!")
        else:
            self.look.draw_end(screen, self.best, "NEW BEST!" if self.record else "GAME OVER")
