"""How Breakout is shown: pixel for pixel on an OLED, and magnified in neon on a colour panel."""

from breadcade import Align, Console, Grid, Particles, Screen, Sprite
from breadcade.games.breakout import art
from breadcade.games.breakout.rules import (
    BALL_SIZE,
    CAPSULE_WIDTH,
    CEILING,
    COLUMNS,
    FIRE,
    LASER,
    MIN_HEIGHT,
    NO_SHOT,
    PADDLE_HEIGHT,
    PITCH_SHIFT,
    PIXEL,
    ROWS,
    SHIFT,
    SHOT_SPEED,
    WIDTH,
    Ball,
    Court,
)

LIVES = 3
LINE_PIXELS = 11
FRAME = 3  # pixels of the panel

# Heights of the court, in its own pixels.
ROOMY_HEIGHT = 90  # the logo fits under the wall
MAX_HEIGHT = 200


class Look:
    """The plain look. It draws few things, because a small chip keeps each one in RAM."""

    max_items = 10

    def __init__(self, console: Console) -> None:
        self.court = Court(console, MIN_HEIGHT, art.PLAIN_BRICKS)
        self.hearts = Grid(LIVES, 1, art.HEARTS)
        self.scale = 1  # of text
        self.message_y = 37

    def show_lives(self, lives: int) -> None:
        for i in range(LIVES):
            self.hearts.set(i, 0, art.FULL_HEART if i < lives else art.EMPTY_HEART)

    def animate(self) -> None:
        """Move on whatever is only for show."""

    def draw_title(self, screen: Screen, best: int) -> None:
        screen.sprite(art.LOGO, (WIDTH - art.LOGO.width) // 2, 0)
        screen.grid(self.court.wall, 0, 15)
        self.invite(screen, best)

    def invite(self, screen: Screen, best: int) -> None:
        scale = self.scale
        y = self.message_y + 4 * scale
        middle = screen.width // 2
        screen.text("Move to play", middle, y, art.WHITE, scale, Align.CENTRE)
        screen.text(f"BEST {best:05d}", middle, y + 12 * scale, art.GOLD, scale, Align.CENTRE)

    def draw_court(self, screen: Screen) -> None:
        court, paddle = self.court, self.court.paddle
        screen.text(f"{court.score:05d}", 0, 0)
        screen.grid(self.hearts, WIDTH - self.hearts.width, 0)
        screen.rect(0, CEILING - 1, WIDTH, 1, art.WHITE)
        screen.grid(court.wall, 0, court.wall_top)
        left = (paddle.x >> SHIFT) - (paddle.width >> 1)
        screen.rect(left, court.paddle_top, paddle.width, PADDLE_HEIGHT, art.WHITE)

    def draw_serve(self, screen: Screen, level: int) -> None:
        self.draw_ball(screen, self.court.balls[0])
        y = self.message_y + 4 * self.scale
        screen.text(f"LEVEL {level}", screen.width // 2, y, art.WHITE, self.scale, Align.CENTRE)

    def draw_rally(self, screen: Screen) -> None:
        court = self.court
        for ball in court.balls:
            if ball.live:
                self.draw_ball(screen, ball)
        if court.capsule:
            self.draw_capsule(screen)
        if court.shot_y != NO_SHOT:
            self.draw_shot(screen)

    def draw_ball(self, screen: Screen, ball: Ball) -> None:
        screen.rect(ball.x >> SHIFT, ball.y >> SHIFT, BALL_SIZE, BALL_SIZE, art.WHITE)

    def draw_capsule(self, screen: Screen) -> None:
        court = self.court
        # Two pixels at a time, which halves what it costs on the bus.
        y = court.capsule_y >> SHIFT & ~1
        screen.sprite(art.CAPSULES, court.capsule_x >> SHIFT, y, court.capsule - 1)

    def draw_shot(self, screen: Screen) -> None:
        screen.rect(self.court.shot_x, self.court.shot_y, 1, SHOT_SPEED, art.WHITE)

    def say(self, screen: Screen, text: str, line: int, colour: int) -> None:
        y = self.message_y + line * LINE_PIXELS * self.scale
        screen.text(text, screen.width // 2, y, colour, self.scale, Align.CENTRE)


class ColourLook(Look):
    """A brick is `pitch` pixels square, and the court is as tall as the panel allows."""

    max_items = 28

    def __init__(self, console: Console) -> None:
        width, height = console.width, console.height
        room = width - 2 * FRAME if width >= 200 else width  # small panels do without side walls
        self.pitch = pitch = max(min(room // COLUMNS, height * 4 // (MIN_HEIGHT + 8)), 4)
        self.scale = scale = max((pitch + 1) // 4, 1)
        self.left = (width - COLUMNS * pitch) // 2
        # Of the rows that the court could do without, some go to the score and some below it.
        spare = height * 4 // pitch - MIN_HEIGHT
        self.top = min(max(14 * scale - CEILING * pitch // 4, 0), spare * pitch // 8)
        tall = min((height - self.top - min(spare, pitch)) * 4 // pitch, MAX_HEIGHT)
        self.court = court = Court(console, max(tall, MIN_HEIGHT), art.bricks(pitch))

        self.roof = self.down(CEILING << SHIFT)
        self.wall_y = self.down(court.wall_top << SHIFT)
        self.hearts = Grid(LIVES, 1, art.HEARTS.scaled(scale))
        self.ball: Sprite = art.BIG_BALL if pitch >= 7 else art.SMALL_BALL
        wall_bottom = court.wall_top + (ROWS << PITCH_SHIFT)
        self.message_y = self.down((wall_bottom + court.paddle_top) << SHIFT >> 1) - 10 * scale
        self.sparks = Particles(art.SPARKS, 5, 16, pitch / 6, gravity=0.1, size=scale + 1)
        self.bricks = 0  # at the last look

    def across(self, x: int) -> int:
        """Where on the panel a sub-pixel of the court is."""
        return self.left + (x * self.pitch >> SHIFT + PITCH_SHIFT)

    def down(self, y: int) -> int:
        return self.top + (y * self.pitch >> SHIFT + PITCH_SHIFT)

    def animate(self) -> None:
        court = self.court
        if court.bricks < self.bricks:
            x = self.left + court.broken % COLUMNS * self.pitch
            y = self.wall_y + court.broken // COLUMNS * self.pitch
            self.sparks.burst(x + (self.pitch >> 1), y + (self.pitch >> 1))
        self.bricks = court.bricks
        self.sparks.update()

    def draw_title(self, screen: Screen, best: int) -> None:
        scale = self.scale
        if self.court.height > ROOMY_HEIGHT:
            self.draw_frame(screen)
            y = self.message_y - 16 * scale
        else:
            y = (self.wall_y - art.LOGO.height * scale) // 2
        screen.grid(self.court.wall, self.left, self.wall_y)
        screen.sprite(art.LOGO, (screen.width - art.LOGO.width * scale) // 2, y, scale=scale)
        self.invite(screen, best)

    def draw_frame(self, screen: Screen) -> None:
        left, roof, width = self.left, self.roof, COLUMNS * self.pitch
        screen.rect(left - FRAME, roof - FRAME, width + 2 * FRAME, screen.height, art.STEEL)
        screen.rect(left - 1, roof - 1, width + 2, screen.height, art.SKY)
        screen.rect(left, roof, width, screen.height, art.NAVY)

    def draw_court(self, screen: Screen) -> None:
        court, paddle, scale = self.court, self.court.paddle, self.scale
        self.draw_frame(screen)
        y = max((self.roof - FRAME - 7 * scale) // 2, 0)
        inset = max(self.left, 2)
        screen.text(f"{court.score:05d}", inset, y, art.WHITE, scale)
        screen.grid(self.hearts, screen.width - inset - self.hearts.width, y)
        screen.grid(court.wall, self.left, self.wall_y)
        self.sparks.draw(screen)

        x = self.across(paddle.x - (paddle.width << SHIFT >> 1))
        y = self.down(court.paddle_top << SHIFT)
        width, height = paddle.width * self.pitch >> PITCH_SHIFT, (self.pitch + 3) >> 1
        screen.rect(x, y + 1, width, height - 2, art.RED if court.power == LASER else art.SKY)
        screen.rect(x + 1, y, width - 2, height, art.RED if court.power == LASER else art.SKY)
        screen.rect(x + 2 * scale, y, width - 4 * scale, height - 1, art.WHITE)

    def draw_ball(self, screen: Screen, ball: Ball) -> None:
        burning = self.court.power == FIRE
        half = self.ball.width >> 1
        x, y = ball.x + PIXEL, ball.y + PIXEL
        if burning:  # an ember follows it
            scale = self.scale
            screen.rect(
                self.across(x - 3 * ball.dx) - 1,
                self.down(y - 3 * ball.dy) - 1,
                scale + 1,
                scale + 1,
                art.RED,
            )
        screen.sprite(self.ball, self.across(x) - half, self.down(y) - half, int(burning))

    def draw_capsule(self, screen: Screen) -> None:
        court, scale = self.court, self.scale
        x = (
            self.across(court.capsule_x + (CAPSULE_WIDTH << SHIFT >> 1))
            - CAPSULE_WIDTH * scale // 2
        )
        screen.sprite(art.CAPSULES, x, self.down(court.capsule_y), court.capsule - 1, scale=scale)

    def draw_shot(self, screen: Screen) -> None:
        x, y = self.across(self.court.shot_x << SHIFT), self.down(self.court.shot_y << SHIFT)
        screen.rect(x, y, self.scale, self.pitch, art.RED)
