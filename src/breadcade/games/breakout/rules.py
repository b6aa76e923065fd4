"""The rules of Breakout, on a court 128 pixels wide. Colour panels magnify it."""

from breadcade import Console, Grid, Pad, Sprite
from breadcade.games.breakout import art

# What moves is placed in sub-pixels. Speeds are sub-pixels a frame.
SHIFT = 7
PIXEL = 1 << SHIFT

WIDTH = 128
MIN_HEIGHT = 64
CEILING = 9  # the score and the hearts are above it

COLUMNS = 32
ROWS = 5
PITCH_SHIFT = 2  # a brick every four pixels
BRICK_POINTS = 10
MAX_SCORE = 99_999

PADDLE_WIDTH = 12
WIDE_PADDLE_WIDTH = 20
PADDLE_HEIGHT = 2
PADDLE_GRACE = 1  # pixels past each end that still catch
PADDLE_SPEED = 2  # for each step of the pad's lean, which runs to 127
PADDLE_GRIP = 36  # the most speed gained in a frame, so that a tap moves it only a little
KNOB_PIXELS = 6  # a turn of twenty detents crosses the court

BALL_SIZE = 2
BALLS = 3
# Paces are sixteenths of a pixel a frame. A ball moves its own width at most, so skips nothing.
FIRST_PACE = 12
PACE_PER_LEVEL = 2
HITS_PER_PACE = 8
TOP_PACE = 24
PACE_LIMIT = 16 * BALL_SIZE
# The ways a ball can leave the paddle, from its middle to its end, in 64ths across and up. None is
# upright or flat, so a ball always crosses the court, and always comes back down.
ACROSS = bytes((9, 17, 25, 33, 40, 46, 51, 55))
UPWARDS = bytes((63, 62, 59, 55, 50, 44, 39, 33))
FLATTEST = len(ACROSS) - 1

NO_POWER = 0
WIDE = 1
TRIPLE = 2
FIRE = 3  # the ball burns through the wall
LASER = 4  # the paddle shoots by itself, at the nearest bricks
POWERS = 4
POWER_SECONDS = bytes((0, 15, 0, 8, 8))  # for each of the above
FPS = 60
CAPSULE_ODDS = 3  # one brick in this many, while no capsule is falling
CAPSULE_WIDTH = 7
CAPSULE_HEIGHT = 7
CAPSULE_SPEED = 64
DRY_HITS = 3  # returns in a row with nothing broken earn the laser, to finish off stragglers
SHOT_SPEED = 4  # pixels a frame: a row of bricks at most
SHOT_VEER = 4
SHOT_REACH = 10  # columns to each side in which a shot seeks a brick
NO_SHOT = 0


class Paddle:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.width = PADDLE_WIDTH
        self.x = self.goal = WIDTH << SHIFT >> 1  # of its middle
        self.speed = 0

    def move(self, pad: Pad, push: int) -> None:
        """Each detent of the knob is a distance, and `push`, from -127 to 127, is a speed."""
        wanted = push * PADDLE_SPEED
        slowest = min(self.speed, 0) - PADDLE_GRIP
        fastest = max(self.speed, 0) + PADDLE_GRIP
        self.speed = max(slowest, min(wanted, fastest))
        half = self.width << SHIFT >> 1
        goal = self.goal + self.speed + pad.knob * (KNOB_PIXELS << SHIFT)
        self.goal = max(half, min(goal, (WIDTH << SHIFT) - half))
        # Glide to where the knob has put it.
        x = self.x + self.speed
        x = self.goal if abs(self.goal - x) < PIXEL else (x + self.goal) >> 1
        self.x = max(half, min(x, (WIDTH << SHIFT) - half))

    def covers(self, x: int, width: int) -> bool:
        """Whether it is under something this many pixels wide, whose left is at sub-pixel x."""
        reach = (self.width + width + 2 * PADDLE_GRACE) << SHIFT >> 1
        return abs(x + (width << SHIFT >> 1) - self.x) < reach


class Ball:
    def __init__(self) -> None:
        self.live = False
        self.x = self.y = self.dx = self.dy = 0

    def launch(self, angle: int, rightwards: bool, pace: int) -> None:
        across = ACROSS[angle] * pace >> 3
        self.dx = across if rightwards else -across
        self.dy = -(UPWARDS[angle] * pace >> 3)


class Court:
    """The wall, the paddle, the balls and the capsule. `height` is from 64 to 200."""

    def __init__(self, console: Console, height: int, bricks: Sprite) -> None:
        self.console = console
        self.height = height
        self.wall = Grid(COLUMNS, ROWS, bricks)
        self.wall_top = 12 + (height - MIN_HEIGHT) // 4
        self.paddle_top = height - PADDLE_HEIGHT
        self.extra_pace = (height - MIN_HEIGHT) // 10  # a taller court has further to go
        self.paddle = Paddle()
        self.balls = [Ball() for _ in range(BALLS)]
        self.score = 0
        self.bricks = 0
        self.broken = 0  # the last brick to go, as row * COLUMNS + column
        self.pace = FIRST_PACE
        self.hits = 0  # since the pace last rose
        self.dry_hits = 0
        self.power = self.capsule = NO_POWER
        self.power_frames = 0
        self.capsule_x = self.capsule_y = 0
        self.shot_x = self.shot_goal = 0  # pixels
        self.shot_y = NO_SHOT

    def build(self, layout: int) -> None:
        self.bricks = 0
        for row in range(ROWS):
            for column in range(COLUMNS):
                brick = max(art.WALLS.get(column, row, layout), 0)
                self.wall.set(column, row, brick)
                self.bricks += brick > 0

    def ready(self, level: int) -> None:
        """Clear away all but one ball, for a serve."""
        self.pace = min(FIRST_PACE + PACE_PER_LEVEL * (level - 1), TOP_PACE)
        self.hits = self.dry_hits = 0
        self.capsule = NO_POWER
        self.shot_y = NO_SHOT
        self.empower(NO_POWER)
        for ball in self.balls:
            ball.live = ball is self.balls[0]
        self.carry()

    def carry(self) -> None:
        """Keep the ball on the paddle."""
        ball = self.balls[0]
        ball.x = self.paddle.x - (BALL_SIZE << SHIFT >> 1)
        ball.y = (self.paddle_top - BALL_SIZE) << SHIFT

    def serve(self) -> None:
        chance = self.console.random(6)
        self.launch(self.balls[0], 1 + (chance >> 1), chance & 1 == 1)

    def play(self) -> bool:
        """One frame. Says whether a ball is still up."""
        up = False
        for ball in self.balls:
            if ball.live:
                self.fly(ball)
                up = up or ball.live
        if self.capsule:
            self.fall()
        if self.power:
            self.power_frames -= 1
            if self.power_frames == 0:
                self.empower(NO_POWER)
        self.shoot()
        return up

    # The ball

    def fly(self, ball: Ball) -> None:
        # Across and then down, so that it is never in doubt which side of a brick was hit.
        x = ball.x + ball.dx
        if x < 0 or x > (WIDTH - BALL_SIZE) << SHIFT:
            ball.dx = -ball.dx
            self.console.play(art.KNOCK)
        elif self.strike(x, ball.y):
            ball.dx = -ball.dx
        else:
            ball.x = x

        y = ball.y + ball.dy
        if y < CEILING << SHIFT:
            ball.dy = -ball.dy
            self.console.play(art.KNOCK)
        elif self.strike(ball.x, y):
            ball.dy = -ball.dy
        elif y >> SHIFT >= self.height:
            ball.live = False
        elif (
            ball.dy > 0
            and y > (self.paddle_top - BALL_SIZE) << SHIFT
            and self.paddle.covers(ball.x, BALL_SIZE)
        ):
            self.bounce(ball)
        else:
            ball.y = y

    def strike(self, x: int, y: int) -> bool:
        """Break the bricks that a ball here would touch. Says whether they turn it back."""
        top = (y >> SHIFT) - self.wall_top
        if top >= ROWS << PITCH_SHIFT:
            return False
        left = x >> SHIFT
        hit = False
        for row in range(top >> PITCH_SHIFT, ((top + BALL_SIZE - 1) >> PITCH_SHIFT) + 1):
            for column in range(left >> PITCH_SHIFT, ((left + BALL_SIZE - 1) >> PITCH_SHIFT) + 1):
                if self.smash(column, row):
                    hit = True
        return hit and self.power != FIRE

    def bounce(self, ball: Ball) -> None:
        """The further from the paddle's middle, the flatter the ball leaves, give or take."""
        offset = ball.x + (BALL_SIZE << SHIFT >> 1) - self.paddle.x
        angle = min((abs(offset) >> 3) // (self.paddle.width + BALL_SIZE), FLATTEST)
        angle += self.console.random(3) - 1
        self.hits += 1
        if self.hits == HITS_PER_PACE:
            self.hits = 0
            self.pace = min(self.pace + 1, TOP_PACE)
        self.launch(ball, max(0, min(angle, FLATTEST)), offset >= 0)
        self.console.play(art.BOUNCE)
        self.dry_hits += 1
        if self.dry_hits == DRY_HITS:
            self.dry_hits = 0
            self.empower(LASER)
            self.console.play(art.POWER_UP)

    def launch(self, ball: Ball, angle: int, rightwards: bool) -> None:
        ball.launch(angle, rightwards, min(self.pace + self.extra_pace, PACE_LIMIT))

    def smash(self, column: int, row: int) -> bool:
        """Break this brick, if it is there."""
        if not self.wall.get(column, row):
            return False
        self.wall.set(column, row, 0)
        self.broken = row * COLUMNS + column
        self.bricks -= 1
        self.dry_hits = 0
        self.score = min(self.score + BRICK_POINTS, MAX_SCORE)
        self.console.play(art.CHIMES[row])
        if not self.capsule and self.console.random(CAPSULE_ODDS) == 0:
            self.capsule = 1 + self.console.random(POWERS)
            self.capsule_x = min(column << PITCH_SHIFT, WIDTH - CAPSULE_WIDTH) << SHIFT
            self.capsule_y = (self.wall_top + (row << PITCH_SHIFT)) << SHIFT
        return True

    # Power-ups

    def fall(self) -> None:
        self.capsule_y += CAPSULE_SPEED + 4 * self.extra_pace
        top = self.capsule_y >> SHIFT
        if top >= self.height:
            self.capsule = NO_POWER
        elif top + CAPSULE_HEIGHT > self.paddle_top:
            if self.paddle.covers(self.capsule_x, CAPSULE_WIDTH):
                if self.capsule == TRIPLE:
                    self.split()
                else:
                    self.empower(self.capsule)
                self.capsule = NO_POWER
                self.console.play(art.POWER_UP)

    def empower(self, power: int) -> None:
        """One power lasts at a time."""
        self.power = power
        self.power_frames = POWER_SECONDS[power] * FPS
        self.paddle.width = WIDE_PADDLE_WIDTH if power == WIDE else PADDLE_WIDTH

    def split(self) -> None:
        """Serve all the spare balls, to alternate sides."""
        rightwards = False
        for ball in self.balls:
            if not ball.live:
                ball.live = True
                ball.x = self.paddle.x - (BALL_SIZE << SHIFT >> 1)
                ball.y = (self.paddle_top - BALL_SIZE) << SHIFT
                self.launch(ball, 2, rightwards)
                rightwards = not rightwards

    def shoot(self) -> None:
        if self.shot_y != NO_SHOT:
            self.shot_x += max(-SHOT_VEER, min(self.shot_goal - self.shot_x, SHOT_VEER))
            self.shot_y -= SHOT_SPEED
            row = (self.shot_y - self.wall_top) >> PITCH_SHIFT
            if self.smash(self.shot_x >> PITCH_SHIFT, row) or self.shot_y < CEILING:
                self.shot_y = NO_SHOT
        elif self.power == LASER:
            self.shot_x = self.paddle.x >> SHIFT
            self.shot_y = self.paddle_top - SHOT_SPEED
            self.shot_goal = (self.nearest_column(self.shot_x >> PITCH_SHIFT) << PITCH_SHIFT) + 1

    def nearest_column(self, column: int) -> int:
        """The closest column within reach that has a brick, or else this one."""
        for away in range(SHOT_REACH + 1):
            for row in range(ROWS):
                if self.wall.get(column - away, row):
                    return column - away
                if self.wall.get(column + away, row):
                    return column + away
        return column
