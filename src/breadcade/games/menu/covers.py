"""A small moving picture for each game. Scenes take far less memory than bitmaps would."""

from typing import Final

from breadcade import Screen, Sprite
from breadcade.games.dino import art as dino
from breadcade.games.duel import art as duel
from breadcade.games.menu import art

# In the cover's own pixels, each of which is `scale` of the screen's.
WIDTH: Final = 52
HEIGHT: Final = 36

LOOP: Final = 48  # ticks, after which every scene repeats


def there_and_back(tick: int, period: int, distance: int) -> int:
    return abs((tick + period // 2) % period * 2 - period) * distance // period


def arc(step: int, steps: int, height: int) -> int:
    """A parabola that is 0 outside its steps."""
    return max(4 * height * step * (steps - step) // (steps * steps), 0)


class Cover:
    def __init__(self, scale: int) -> None:
        self.scale = scale

    def backdrop(self, screen: Screen) -> None:
        """Left out on a one-bit panel."""

    def action(self, screen: Screen, tick: int) -> None:
        raise NotImplementedError

    def box(self, screen: Screen, x: int, y: int, width: int, height: int, colour: int) -> None:
        scale = self.scale
        screen.rect(x * scale, y * scale, width * scale, height * scale, colour)

    def put(
        self, screen: Screen, sprite: Sprite, x: int, y: int, frame: int = 0, flip: bool = False
    ) -> None:
        scale = self.scale
        screen.sprite(sprite, x * scale, y * scale, frame, flip, False, scale)


class DinoCover(Cover):
    def __init__(self, scale: int) -> None:
        super().__init__(scale)
        self.dino = dino.RUNNING.swapped({13: art.NAVY})
        self.cactus = dino.SMALL_CACTUS.swapped({14: art.GREEN})

    def backdrop(self, screen: Screen) -> None:
        self.box(screen, 0, 0, WIDTH, 8, art.MAUVE)
        self.box(screen, 0, 8, WIDTH, 10, art.PINK)
        self.box(screen, 0, 18, WIDTH, 13, art.PEACH)
        screen.circle(38 * self.scale, 17 * self.scale, 6 * self.scale, art.YELLOW)
        self.box(screen, 0, 33, WIDTH, 3, art.BROWN)

    def action(self, screen: Screen, tick: int) -> None:
        self.box(screen, 0, 31, WIDTH, 2, art.ORANGE)
        self.put(screen, self.cactus, 44 - tick * 44 // LOOP, 31 - self.cactus.height)
        jump = arc(tick - 15, 30, 12)
        self.put(screen, self.dino, 10, 31 - self.dino.height - jump, 0 if jump else tick // 3)


class SnakeCover(Cover):
    def backdrop(self, screen: Screen) -> None:
        self.box(screen, 0, 0, WIDTH, HEIGHT, art.GREEN)

    def action(self, screen: Screen, tick: int) -> None:
        self.put(screen, art.APPLE, 13, 12)
        # It goes round and round a box of 36 by 20 pixels.
        for piece in range(11):
            along = (tick * 112 // LOOP + 4 * piece + 40) % 112
            x = 5 + max(min(along, 36, 92 - along), 0)
            y = 5 + max(min(along - 36, 20, 112 - along), 0)
            if piece < 10:
                self.put(screen, art.SEGMENT, x, y)
            else:
                self.put(screen, art.HEAD, x - 1, y - 1)


class BreakoutCover(Cover):
    def __init__(self, scale: int) -> None:
        super().__init__(scale)
        rows = ""
        for colour, bricks in (
            ("8", "#######"),
            ("9", "#######"),
            ("a", "##.####"),
            ("b", "#...##."),
        ):
            row = "".join([(colour if brick == "#" else ".") * 6 + "." for brick in bricks])
            rows += (row + "\n") * 2 + "." * len(row) + "\n"
        self.wall = Sprite.from_art(rows)

    def backdrop(self, screen: Screen) -> None:
        self.box(screen, 0, 0, WIDTH, HEIGHT, art.BLACK)

    def action(self, screen: Screen, tick: int) -> None:
        self.put(screen, self.wall, 2, 3)
        x = 9 + there_and_back(tick + 8, LOOP, 32)
        self.box(screen, x, 29 - there_and_back(tick + 8, LOOP // 2, 15), 2, 2, art.WHITE)
        self.box(screen, x - 5, 31, 12, 2, art.BLUE)


class DuelCover(Cover):
    def backdrop(self, screen: Screen) -> None:
        self.box(screen, 0, 0, WIDTH, HEIGHT, art.BLACK)
        for column in range(5):
            self.put(screen, duel.BACKDROP, 6 + 8 * column, 22, 4)

    def action(self, screen: Screen, tick: int) -> None:
        for row in range(4):
            self.put(screen, duel.STONE, 0, 8 * row, 2)
            self.put(screen, duel.STONE, WIDTH - 8, 8 * row, 3)
        for column in range(7):
            self.put(screen, duel.LAVA, min(8 * column, WIDTH - 8), 28, column + tick // 6 & 1)
        step = min((tick + 7) % (LOOP // 2), 14)
        back = (tick + 7) % LOOP >= LOOP // 2
        x = 28 - 2 * step if back else 2 * step
        frame = duel.RISE_FRAME if step < 14 else duel.CLING_FRAME
        left = back == (step < 14)
        self.put(screen, duel.BLUE_FIGHTER, 36 - x, 17 - arc(step, 14, 3), frame, not left)
        self.put(screen, duel.RED_FIGHTER, 8 + x, 14 - arc(step, 14, 10), frame, left)
