"""Scenes that each lean on another part of the engine."""

from scenes import Swarm, blob

from breadcade import Canvas, Console, Game, Grid, Pad, Screen, Sprite


class Five(Swarm):
    count = 5


class FiveHundred(Swarm):
    count = max_items = 500


class Scene(Game):
    size = (240, 240)
    fps = 60
    background = 1

    def start(self) -> None:
        self.ticks = 0

    def update(self, pad: Pad) -> None:
        self.ticks = (self.ticks + 1) % 10_000


class Page(Scene):
    """Thirty lines of forty characters, most of which change."""

    def draw(self, screen: Screen) -> None:
        for line in range(30):
            n = self.ticks * 7919 + line * 104729
            screen.text(f"{n:010} {n * 3:09x} {n * 7:010} {n % 99991:8}", 0, 8 * line, 7 + line % 8)


class Overlap(Scene):
    """Forty 48x48 sprites jostling in one heap."""

    def __init__(self, console: Console) -> None:
        self.sprite = blob(48, 48, 8)

    def draw(self, screen: Screen) -> None:
        for i in range(40):
            screen.sprite(self.sprite, 70 + (self.ticks + i * 7) % 50, 70 + (i * 11) % 50)


class Figures(Scene):
    """Twelve long lines and twelve circles, half of them filled."""

    def draw(self, screen: Screen) -> None:
        for i in range(12):
            at = (self.ticks * 2 + i * 37) % 240
            screen.line(at, i * 9, 239 - at, 239 - i * 5, 8 + i % 8)
            screen.circle(at, 20 * i + 10, 6 + 2 * i, 2 + i, i % 2 == 0)


class Map(Scene):
    """A map of 8x8 tiles that fills the screen and scrolls both ways."""

    def __init__(self, console: Console) -> None:
        tiles = Sprite(8, 8, bytes(1 + (at // 64 + at * at // 5 % 3) % 16 for at in range(64 * 12)))
        self.map = Grid(64, 64, tiles, cells=bytes(1 + at * at // 7 % 12 for at in range(64 * 64)))

    def draw(self, screen: Screen) -> None:
        screen.camera(self.ticks % 256, self.ticks // 2 % 256)
        screen.grid(self.map)


class Portrait(Scene):
    """A 128x128 sprite whose two frames differ only in a blinking eye."""

    def __init__(self, console: Console) -> None:
        face = blob(128, 128, 14).inks
        self.face = Sprite(128, 128, b"".join([face, face[:6200], b"\1" * 12, face[6212:]]))

    def draw(self, screen: Screen) -> None:
        screen.sprite(self.face, 40, 40, self.ticks)


class Sketch(Scene):
    """A 160x160 canvas on which one pixel changes."""

    def __init__(self, console: Console) -> None:
        self.canvas = Canvas(160, 160)

    def update(self, pad: Pad) -> None:
        super().update(pad)
        self.canvas.set(self.ticks * 7 % 160, self.ticks * 3 % 160, self.ticks % 16)

    def draw(self, screen: Screen) -> None:
        screen.sprite(self.canvas, 40, 40)
