"""Fractional coordinates are rounded down, on every runtime."""

import numpy as np
import pytest

from breadcade import Canvas, Grid, Particles, Sprite, boards
from breadcade.sim.session import GameSession
from tests.emulators import measure
from tests.emulators.firmware import emulate
from tests.engine.rig import Rig

TILE = Sprite.from_art("12\n34")
GRID = Grid(2, 2, TILE, flags=[1], cells=[1, 0, 0, 1])
GAME = """
from breadcade import Canvas, Game, Grid, Particles, Sprite

TILE = Sprite.from_art("7.7\\n.77\\n77.")


class Fractions(Game):
    def __init__(self, console):
        self.grid = Grid(2, 1, TILE, flags=[1], cells=[1, 1])
        self.canvas = Canvas(3, 3)
        self.sparks = Particles([7], count=1)
        self.x = -0.25

    def update(self, pad):
        self.x -= 0.125
        self.sparks.burst(self.x - 9, self.x - 9)
        self.canvas.set(self.x + 2, self.x + 2, 7)

    def draw(self, screen):
        x = self.x
        screen.camera(x - 60, x - 30)
        screen.pixel(x, x, 7)
        screen.rect(x - 5, x, 2.5, 2, 7)
        screen.line(x - 20, x - 3, x - 12, x + 4, 7)
        screen.circle(x - 30, x, 3, 7)
        screen.sprite(TILE, x - 40, x)
        screen.sprite(self.canvas, x - 45, x)
        screen.grid(self.grid, x - 55, x)
        self.sparks.draw(screen)
        touches = TILE.touches(x, 0, TILE, 2, 0)
        screen.text(f"{touches} {self.grid.flags_in(x, x)} {TILE.get(-x, -x)}", x - 50, x - 20)
"""


def draw_burst(screen, x):
    particles = Particles([7], count=1)
    particles.burst(x, x)
    particles.draw(screen)


@pytest.mark.parametrize(
    "draw",
    [
        lambda screen, x: screen.pixel(x, x, 7),
        lambda screen, x: screen.rect(x, x, 3, 3, 7),
        lambda screen, x: screen.line(x, x, 4, 2, 7),
        lambda screen, x: screen.line(4, 2, x, x, 7),
        lambda screen, x: screen.circle(x, x, 2, 7),
        lambda screen, x: screen.sprite(TILE, x, x),
        lambda screen, x: screen.grid(GRID, x, x),
        lambda screen, x: screen.text("A", x, x),
        lambda screen, x: (screen.camera(x, x), screen.pixel(5, 5, 7)),
        draw_burst,
    ],
)
def test_screen_floors_coordinates(draw):
    def render(x):
        rig = Rig()
        rig.draw(lambda screen: (screen.camera(-8, -8), draw(screen, x)))
        return rig.art()

    assert render(-0.25) == render(-1) != render(0) == render(0.75)


def test_collisions_floor_coordinates():
    assert not TILE.touches(-0.5, 0, TILE, 1, 0) and not TILE.touches(0, 1, TILE, 0, -0.5)
    assert TILE.touches(-1.5, -1.5, TILE, -3, -3)
    assert [GRID.flags_in(x, 0) for x in (-0.5, 0.5, 1.9, 2.0)] == [0, 1, 1, 0]
    assert GRID.flags_in(0, -0.5) == 0


def test_sprite_pixels_floor_coordinates():
    canvas = Canvas.of(TILE)
    canvas.set(-0.5, 0, 8)
    canvas.set(1.9, 0.5, 9)
    assert [canvas.get(x, 0.5) for x in (-0.5, 0.5, 1.5)] == [-1, 1, 9]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["uno-ssd1306", "pico-st7789"])
def test_board_floors_coordinates_like_cpython(tmp_path, preset):
    game, board = tmp_path / "game.py", boards.load(preset)
    game.write_text(GAME)
    session = GameSession(game, board).start()
    session.step()
    session.show()
    if board.runtime == "firmware":
        actual = emulate(game, board, 1).glass
    else:
        with measure.started(game, board) as pico:
            measure.step(pico)
            actual = pico.glass()
    assert session.glass().any() and np.array_equal(actual, session.glass())
