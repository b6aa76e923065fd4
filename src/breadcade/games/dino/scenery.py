"""What Dino runs past: a sunset on a colour panel, and a few lines on an OLED."""

from breadcade import Console, Screen, Sprite
from breadcade.games.dino import art
from breadcade.games.dino.rules import SHIFT

STILL = 8  # a depth at which nothing moves
SKY_BANDS = (20, 37, 54, 70, 100)  # where each colour ends, in percent of the way to the horizon


class Drifter:
    """Something that leaves on the left and comes round again on the right.

    `x`, `size` and the `lap` are in the art's pixels; `y` is a row of the screen.
    """

    def __init__(self, x: int, y: int, size: int, lap: int) -> None:
        self.x = x << SHIFT
        self.y = y
        self.size = size
        self.lap = (lap + size) << SHIFT

    def drift(self, distance: int) -> None:
        self.x -= distance
        if (self.x >> SHIFT) + self.size < 0:
            self.x += self.lap


class Landmark(Drifter):
    """A picture in the distance. Each step of `depth` halves its speed."""

    def __init__(
        self, sprite: Sprite, x: int, bottom: int, scale: int, lap: int, depth: int
    ) -> None:
        super().__init__(x, bottom - sprite.height * scale, sprite.width, lap)
        self.sprite = sprite
        self.depth = depth


class Scenery:
    """The plain desert, `width` of the art's pixels wide. Things stand on screen row `ground`."""

    def __init__(self, console: Console, scale: int, width: int, ground: int) -> None:
        self.scale = scale
        self.turn = 0
        # Stripes across the screen, as (top, height, colour).
        self.layers = [(ground - 1, 1, art.SAND)]
        self.landmarks = [Landmark(art.THIN_CLOUD, width // 2, ground * 3 // 8, scale, width, 3)]
        self.pebbles = [Drifter(width * i // 2, ground + 1 + 2 * i, 3 - i, width) for i in range(2)]

    def items(self) -> int:
        """How many things it draws."""
        return len(self.layers) + len(self.landmarks) + len(self.pebbles)

    def move(self, speed: int) -> None:
        for pebble in self.pebbles:
            pebble.drift(speed)
        # Landmarks are large, so they take turns: no frame has to send them all.
        self.turn = self.turn + 1 if self.turn + 1 < len(self.landmarks) else 0
        landmark = self.landmarks[self.turn]
        landmark.drift(speed >> landmark.depth)

    def draw(self, screen: Screen) -> None:
        scale = self.scale
        for top, height, colour in self.layers:
            screen.rect(0, top, screen.width, height, colour)
        for landmark in self.landmarks:
            screen.sprite(landmark.sprite, landmark.x * scale >> SHIFT, landmark.y, scale=scale)
        for pebble in self.pebbles:
            screen.rect(pebble.x * scale >> SHIFT, pebble.y, pebble.size * scale, scale, art.SAND)


class Sunset(Scenery):
    """The same desert with more in it."""

    def __init__(self, console: Console, scale: int, width: int, ground: int) -> None:
        super().__init__(console, scale, width, ground)
        horizon = ground - 2 * scale
        soil = ground + 2 * scale
        bedrock = soil + (console.height - soil) * 2 // 3

        ends = [horizon * percent // 100 for percent in SKY_BANDS]
        self.layers = []
        for i in range(len(ends) - 1):
            colour = art.SKY_TOP + 1 + i
            self.layers.append((ends[i] - 2 * scale, scale, colour))  # softens the change
            self.layers.append((ends[i], ends[i + 1] - ends[i], colour))
        self.layers.append((horizon, soil - horizon, art.SAND))
        self.layers.append((soil, bedrock - soil, art.SOIL))
        self.layers.append((bedrock, console.height - bedrock, art.BEDROCK))

        self.landmarks = [
            Landmark(art.SUN, width * 2 // 3, horizon - 2 * scale, scale, width, STILL),
            Landmark(art.CLOUD, width * 2 // 3, ends[0] + 12 * scale, scale, width, 3),
            Landmark(art.CLOUD, width // 3, ends[3] - 3 * scale, scale, width + 30, 4),
            Landmark(art.BUTTE, width // 3, horizon, scale, width + 20, 3),
            Landmark(art.MESA, width * 3 // 4, horizon, scale, width, 2),
        ]
        rows = max((bedrock - soil) // scale - 1, 1)
        self.pebbles = [
            Drifter(width * i // 4, soil + (1 + rows * (i * 3 % 4) // 4) * scale, 2 + i % 3, width)
            for i in range(4)
        ]
