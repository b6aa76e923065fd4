"""The two scenes that other engines were measured on, written against the public API."""

from breadcade import Console, Game, Pad, Screen, Sprite


def blob(width: int, height: int, colour: int) -> Sprite:
    """A speckled oval, about 55 % opaque."""
    inks = bytearray(width * height)
    for y in range(height):
        for x in range(width):
            across, down = (2 * x + 1 - width) * height, (2 * y + 1 - height) * width
            if 10 * (across * across + down * down) <= 7 * (width * height) ** 2:
                inks[y * width + x] = 1 + (colour + (x + 2 * y) % 3) % 16
    return Sprite(width, height, inks)


def strip(width: int, height: int) -> Sprite:
    """Ground, also about 55 % opaque."""
    inks = bytearray(width * height)
    for at in range(width * height):
        if (at * 7 + at // width * 3) % 20 < 11:
            inks[at] = 5 + at % 2
    return Sprite(width, height, inks)


class Runner(Game):
    """A hero, three plants, a bird, two clouds, the ground and a score, all moving."""

    size = (240, 240)
    fps = 60
    background = 12

    def __init__(self, console: Console) -> None:
        self.hero = blob(24, 28, 8)
        self.plant = blob(16, 32, 2)
        self.bird = blob(24, 16, 13)
        self.cloud = blob(32, 12, 5)
        self.ground = strip(240, 12)
        self.ticks = 0

    def update(self, pad: Pad) -> None:
        self.ticks = (self.ticks + 1) % 1_000_000

    def draw(self, screen: Screen) -> None:
        ticks = self.ticks
        for i in range(2):
            screen.sprite(self.cloud, 207 - (ticks + 100 * i) % 208, 30 + 24 * i)
        scroll = 3 * ticks % 240
        screen.sprite(self.ground, -scroll, 200)
        screen.sprite(self.ground, 240 - scroll, 200)
        for i in range(3):
            screen.sprite(self.plant, 223 - (3 * ticks + 75 * i) % 224, 168)
        screen.sprite(self.bird, 215 - 4 * ticks % 216, 100)
        screen.sprite(self.hero, 30, 172 - 3 * abs(ticks % 32 - 16))
        screen.text(f"{ticks:06}", 196, 8, 7)


class Mover:
    def __init__(self, number: int) -> None:
        self.x = (number * 89 + number * number * 7) % 225
        self.y = (number * 53 + number * number * 11) % 225
        self.step_x = (1, -2, 2, -1)[number % 4]
        self.step_y = (2, 1, -1, -2, 1)[number % 5]


class Swarm(Game):
    """Fifty 16x16 sprites, each moving 1 or 2 pixels a frame both ways."""

    size = (240, 240)
    fps = 60
    background = 1
    count = 50

    def __init__(self, console: Console) -> None:
        self.sprite = blob(16, 16, 8)
        self.movers = [Mover(number) for number in range(self.count)]

    def update(self, pad: Pad) -> None:
        for mover in self.movers:
            x = mover.x = mover.x + mover.step_x
            y = mover.y = mover.y + mover.step_y
            if x < 0 or x > 224:
                mover.step_x = -mover.step_x
            if y < 0 or y > 224:
                mover.step_y = -mover.step_y

    def draw(self, screen: Screen) -> None:
        sprite = self.sprite
        for mover in self.movers:
            screen.sprite(sprite, mover.x, mover.y)
