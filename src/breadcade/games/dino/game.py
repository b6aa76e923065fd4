"""Dino's screens and controls: A or up jumps, higher when held; B or down ducks."""

from breadcade import Align, Button, Console, Game, Pad, Screen, Sprite
from breadcade.games.dino import art
from breadcade.games.dino.rules import (
    DINO_X,
    LEAPS,
    MAX_OBSTACLES,
    MAX_SCORE,
    MILESTONE_POINTS,
    SHIFT,
    Run,
)
from breadcade.games.dino.scenery import Scenery, Sunset

JUMP = Button.A | Button.UP
DUCK = Button.B | Button.DOWN
BEGIN = JUMP | DUCK | Button.START

TITLE = 0
RUNNING = 1
CRASHED = 2

BANNER_FRAMES = 80
DAZED_FRAMES = 20  # before the panel: a jump pressed too late must not start the next run
OTHER_ITEMS = 7  # the dinosaur, two scores and a panel
DEMO_JUMP_FRAMES = 19  # on the title, it takes off this long before it is over a cactus


class Dino(Game):
    fps = 60
    min_size = (120, 64)
    palette = art.SUNSET
    save_name = "dino"
    max_text = 60

    def __init__(self, console: Console) -> None:
        width, height = console.width, console.height
        self.scale = scale = min(width // self.min_size[0], height // self.min_size[1])
        self.roomy = height > 104 * scale
        self.ground = height - (height // 5 if self.roomy else 5 * scale)
        self.run = Run(console, -(-width // scale))
        desert = Sunset if console.colour else Scenery
        self.scenery = desert(console, scale, self.run.width, self.ground)
        self.max_items = self.scenery.items() + MAX_OBSTACLES + OTHER_ITEMS
        self.background = art.SKY_TOP if console.colour else art.INK
        # Messages go in the sky, between the score and the tallest cactus.
        self.message_y = (self.ground - 8 * scale) // 2
        self.state = TITLE
        self.timer = 0  # frames left of a banner, or of being dazed
        self.best = 0
        self.record = False

    def start(self) -> None:
        self.best = min(max(self.console.load("best"), 0), MAX_SCORE)
        self.state = TITLE
        self.timer = 0
        self.run.reset()

    def update(self, pad: Pad) -> None:
        if self.timer:
            self.timer -= 1
        if self.state == RUNNING:
            self.play(pad)
        elif pad.pressed(BEGIN) and self.timer == 0:
            self.state = RUNNING
            self.run.reset()
            self.console.play(art.START)
        elif self.state == TITLE:
            self.show_off()

    def play(self, pad: Pad) -> None:
        run = self.run
        if run.dino.move(pad.pressed(JUMP), pad.held(JUMP), pad.held(DUCK)):
            self.console.play(art.JUMP)
        run.scroll()
        self.scenery.move(run.speed)
        previous_score = run.score
        if run.count():
            self.console.play(art.MILESTONE)
            if run.score <= LEAPS * MILESTONE_POINTS:
                self.timer = BANNER_FRAMES
        if run.score > self.best and run.score != previous_score:
            self.console.save_max("best", run.score, defer=True)
        if run.crashed():
            self.crash()

    def crash(self) -> None:
        self.state = CRASHED
        self.timer = DAZED_FRAMES
        self.run.dino.sprite = art.DAZED
        self.record = self.run.score > self.best
        if self.record:
            self.best = self.run.score
            self.console.save_max("best", self.best)
        self.console.play(art.RECORD if self.record else art.CRASH)

    def show_off(self) -> None:
        """Behind the title, the dinosaur runs by itself."""
        run = self.run
        jump = False
        for cactus in run.obstacles:
            ahead = cactus.x - (DINO_X << SHIFT)
            jump = jump or 0 < ahead < DEMO_JUMP_FRAMES * run.speed
        run.dino.move(jump and run.dino.height == 0, True, False)
        run.scroll()
        self.scenery.move(run.speed)

    def draw(self, screen: Screen) -> None:
        run, scale = self.run, self.scale
        self.scenery.draw(screen)
        for obstacle in run.obstacles:
            self.stand(screen, obstacle.sprite, obstacle.x, obstacle.height << SHIFT, run.flap())
        self.stand(screen, run.dino.sprite, DINO_X << SHIFT, run.dino.height, run.stride())

        margin = 4 * scale if self.roomy else 2
        if self.best:
            screen.text(f"HI {self.best:05d}", margin, margin, art.HORIZON, scale)
        if self.state == TITLE:
            self.draw_title(screen)
            return
        screen.text(
            f"{run.score:05d}", screen.width - margin, margin, art.WHITE, scale, Align.RIGHT
        )
        if self.state == CRASHED and self.timer == 0:
            self.draw_game_over(screen)
        elif self.state == RUNNING and self.timer:
            self.announce(screen, "Speed up!", -12, art.GOLD)

    def draw_title(self, screen: Screen) -> None:
        scale = self.scale * (2 if self.roomy else 1)
        x = (screen.width - art.LOGO.width * scale) // 2
        y = self.message_y - art.LOGO.height * scale - 3 * self.scale
        screen.sprite(art.LOGO, x, y, scale=scale)
        self.announce(screen, "Jump to start", 0, art.WHITE)
        if self.roomy:
            y = screen.height - 3 * self.scale - 6
            screen.text("A: jump   B: duck", screen.width // 2, y, art.HORIZON, 1, Align.CENTRE)

    def draw_game_over(self, screen: Screen) -> None:
        scale = self.scale
        x, y = screen.width // 2 - 45 * scale, self.message_y - 15 * scale
        screen.rect(x, y, 90 * scale, 26 * scale, art.GOLD)
        screen.rect(x + scale, y + scale, 88 * scale, 24 * scale, art.INK)
        self.say(screen, "NEW BEST!" if self.record else "GAME OVER", -11, art.GOLD)
        self.say(screen, "Jump to retry", -1, art.WHITE)

    def stand(self, screen: Screen, sprite: Sprite, x: int, height: int, frame: int) -> None:
        """Draw a sprite with its feet `height` above the ground. Both are in sub-pixels."""
        scale = self.scale
        y = self.ground - (height * scale >> SHIFT) - sprite.height * scale
        screen.sprite(sprite, x * scale >> SHIFT, y, frame, False, False, scale)

    def announce(self, screen: Screen, text: str, down: int, colour: int) -> None:
        """Against the sky, words need a shadow, or on an OLED a patch that hides the cloud."""
        if self.console.colour:
            self.say(screen, text, down + 1, art.INK)
        else:
            screen.rect(screen.width // 2 - 40, self.message_y + down - 1, 80, 10, art.INK)
        self.say(screen, text, down, colour)

    def say(self, screen: Screen, text: str, down: int, colour: int) -> None:
        y = self.message_y + down * self.scale
        screen.text(text, screen.width // 2, y, colour, self.scale, Align.CENTRE)
