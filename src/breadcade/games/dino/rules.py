"""The rules of Dino. Lengths are in the art's own pixels, and heights count up from the ground."""

from breadcade import Console, Pool, Sprite
from breadcade.games.dino import art

# What moves is placed in sub-pixels. Speeds are sub-pixels a frame.
SHIFT = 6
PIXEL = 1 << SHIFT

DINO_X = 10
JUMP_SPEED = 200
FLOAT_GRAVITY = 10  # while the button is held, and on the way down
HOP_GRAVITY = 22  # on the way up, once it is let go
DIVE_GRAVITY = 48  # while ducking
SHORTEST_HOLD_FRAMES = 4  # so that the briefest tap clears a small cactus
EARLY_JUMP_FRAMES = 8  # a press this long before landing still counts
JUMP_FRAMES = 2 * JUMP_SPEED // FLOAT_GRAVITY

FIRST_SPEED = 96
TOP_SPEED = 176
POINT = 6 * FIRST_SPEED  # sub-pixels run for a point: ten a second at first
MAX_SCORE = 99_999
# The speed leaps at the first two milestones, and then creeps.
MILESTONE_POINTS = 100
LEAPS = 2
LEAP_SPEED = 16
CREEP_POINTS = 20

# Between two obstacles there is time for a whole jump and to draw breath, and then some by chance.
REST_FRAMES = JUMP_FRAMES + 8
SPARE_FRAMES = 48
MAX_OBSTACLES = 4

FIRST_CACTI = 3  # kinds at the start; one more joins them every so often
NEW_CACTUS_POINTS = 60
BIRD_POINTS = 150
BIRD_ODDS = 3  # one obstacle in this many
BIRD_HEIGHTS = bytes((1, 11, 21))  # to jump, to duck, and to run under


class Runner:
    """The dinosaur."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.height = 0
        self.rise = 0
        self.wish = 0  # frames for which a press is remembered
        self.sprite = art.RUNNING

    def move(self, pressed: bool, held: bool, duck: bool) -> bool:
        """One frame, given the jump and duck buttons. Says whether it took off."""
        self.wish = EARLY_JUMP_FRAMES if pressed else max(self.wish - 1, 0)
        took_off = self.height == 0 and self.wish > 0
        if took_off:
            self.wish = 0
            self.rise = JUMP_SPEED
        self.height += self.rise
        if self.height <= 0:
            self.height = self.rise = 0
            self.sprite = art.DUCKING if duck else art.RUNNING
            return False
        self.sprite = art.JUMPING
        if self.rise > JUMP_SPEED - SHORTEST_HOLD_FRAMES * FLOAT_GRAVITY:
            self.rise -= FLOAT_GRAVITY
        elif duck:
            self.rise -= DIVE_GRAVITY
        else:
            self.rise -= FLOAT_GRAVITY if held or self.rise <= 0 else HOP_GRAVITY
        return took_off


class Obstacle:
    def __init__(self) -> None:
        self.sprite: Sprite = art.SMALL_CACTUS
        self.x = 0  # sub-pixels
        self.height = 0  # pixels


class Run:
    """One run through a desert `width` pixels wide."""

    def __init__(self, console: Console, width: int) -> None:
        self.console = console
        self.width = width
        self.dino = Runner()
        self.obstacles = Pool(Obstacle, MAX_OBSTACLES)
        self.beat = 0
        self.reset()

    def reset(self) -> None:
        self.dino.reset()
        self.obstacles.clear()
        self.speed = FIRST_SPEED
        self.score = 0
        self.distance = 0  # since the last point
        self.gap = REST_FRAMES * FIRST_SPEED  # until the next obstacle

    def stride(self) -> int:
        """The dinosaur's animation frame."""
        return self.beat >> 2

    def flap(self) -> int:
        """The birds' animation frame."""
        return self.beat >> 3

    def scroll(self) -> None:
        """Bring the desert one frame nearer."""
        self.beat = self.beat + 1 if self.beat < 47 else 0  # whole strides and whole flaps
        for obstacle in self.obstacles:
            obstacle.x -= self.speed
            if (obstacle.x >> SHIFT) + obstacle.sprite.width < 0:
                self.obstacles.free(obstacle)
        self.gap -= self.speed
        if self.gap <= 0:
            self._add_obstacle()

    def count(self) -> bool:
        """Score this frame's distance. Says whether that reached a milestone."""
        self.distance += self.speed
        if self.distance < POINT:
            return False
        self.distance -= POINT
        if self.score == MAX_SCORE:
            return False
        self.score += 1
        milestone = self.score % MILESTONE_POINTS == 0
        if self.score <= LEAPS * MILESTONE_POINTS:
            if milestone:
                self.speed += LEAP_SPEED
        elif self.score % CREEP_POINTS == 0 and self.speed < TOP_SPEED:
            self.speed += 1
        return milestone

    def crashed(self) -> bool:
        """Whether the dinosaur's picture shares a pixel with an obstacle's."""
        sprite = self.dino.sprite
        top = -(self.dino.height >> SHIFT) - sprite.height
        for obstacle in self.obstacles:
            x = obstacle.x >> SHIFT
            if x < DINO_X + sprite.width:
                y = -obstacle.height - obstacle.sprite.height
                if sprite.touches(DINO_X, top, obstacle.sprite, x, y, self.stride(), self.flap()):
                    return True
        return False

    def _add_obstacle(self) -> None:
        self.gap = 0
        obstacle = self.obstacles.spawn()
        if obstacle is None:
            return
        console = self.console
        if self.score >= BIRD_POINTS and console.random(BIRD_ODDS) == 0:
            obstacle.sprite = art.BIRD
            obstacle.height = BIRD_HEIGHTS[console.random(len(BIRD_HEIGHTS))]
        else:
            kinds = min(FIRST_CACTI + self.score // NEW_CACTUS_POINTS, len(art.CACTI))
            obstacle.sprite = art.CACTI[console.random(kinds)]
            obstacle.height = 0
        obstacle.x = self.width << SHIFT
        frames = REST_FRAMES + console.random(SPARE_FRAMES)
        self.gap = (obstacle.sprite.width << SHIFT) + frames * self.speed
