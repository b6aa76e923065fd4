"""The window on SDL's dummy display, with a clock that the tests move."""

import numpy as np
import pygame
import pytest
from PIL import Image

from breadcade import Button, boards
from breadcade.errors import UserError
from breadcade.sim.player import Player
from breadcade.sim.replay import Replay
from breadcade.sim.session import GameSession
from breadcade.sim.watch import Watcher
from breadcade.sim.window import loop, style
from tests.cli.samples import WALK, Probe, write
from tests.sim.window.keys import get_scancode


class Desk:
    def __init__(self):
        self.now = 10**6
        self.window = None

    def open(self, game=Probe, board="pico-st7789", **options):
        def launch(seed, saves):
            return GameSession(game, boards.load(board), seed, saves).start()

        self.window = loop.Window(Player(launch, Replay(), **options), "probe")
        self.wait(30)

    @property
    def session(self):
        return self.window.player.session

    @property
    def game(self):
        return self.session.runner.console.game

    def wait(self, millis):
        for _ in range(millis // 10):
            self.now += 10_000
            self.window.turn()

    def post(self, kind, millis=0, **details):
        if "key" in details:
            details.setdefault("scancode", get_scancode(details["key"]))
        pygame.event.post(pygame.Event(kind, **details))
        self.wait(millis)

    def press(self, key, millis=10, mod=0):
        self.post(pygame.KEYDOWN, millis, key=key, mod=mod)
        self.post(pygame.KEYUP, 10, key=key, mod=mod)

    def pixels(self, box=None):
        surface = self.window.view.surface
        return pygame.surfarray.array3d(surface.subsurface(box or surface.get_rect())).swapaxes(
            0, 1
        )

    def shows(self, colour):
        return (self.pixels() == colour).all(axis=2).any()


@pytest.fixture
def desk(monkeypatch, tmp_path):
    desk = Desk()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    monkeypatch.setattr(loop, "real_time", lambda: desk.now)
    yield desk
    if desk.window:
        desk.window.close()


def test_updates_keep_time_and_do_not_rush_after_a_stall(desk):
    desk.open()
    before = desk.session.frames
    desk.wait(1000)
    assert desk.session.frames - before == 30
    desk.now += 60 * 10**6
    desk.wait(10)
    assert desk.session.frames - before <= 34


@pytest.mark.parametrize("board", ["pico-st7789", "uno-lcd1602", "bluepill-ssd1306"])
def test_the_glass_is_scaled_by_a_whole_number_and_the_keyboard_feeds_any_board(desk, board):
    desk.open(board=board)
    desk.wait(100)
    desk.press(pygame.K_z, 100)
    assert desk.game.count == 1
    for size in (700, 600), (1400, 1000):
        desk.window.view.surface = pygame.display.set_mode(size)
        desk.window.paint()
        picture, shown = desk.session.picture(), desk.pixels(desk.window.view.glass)
        scale = len(shown) // len(picture)
        assert np.array_equal(shown, picture.repeat(scale, 0).repeat(scale, 1))
    assert scale > 1


def test_a_window_too_small_for_the_glass_still_draws(desk):
    desk.open(board="bluepill-ssd1306")
    for size in (1, 1), (90, 400), (400, 30):
        desk.window.view.surface = pygame.display.set_mode(size)
        desk.press(pygame.K_F1)
        desk.press(pygame.K_F2)
        assert desk.window.view.glass.width <= size[0]


@pytest.mark.parametrize("layout", ["wpa", "ypa", "язф", ";lq"])
def test_window_binds_keys_by_position(desk, layout):
    def tap(character, scancode):
        for event_type in pygame.KEYDOWN, pygame.KEYUP:
            desk.post(event_type, 100, key=ord(character), scancode=scancode, mod=0)

    desk.open(board="uno-ssd1306")
    tap(layout[0], pygame.KSCAN_Z)
    tap("z", pygame.KSCAN_SLASH)
    tap(layout[2], pygame.KSCAN_A)
    tap(layout[1], pygame.KSCAN_P)
    assert {buttons for buttons, *_ in desk.game.seen} == {0, Button.A, Button.LEFT}
    assert desk.game.count == 1 and desk.window.paused


def test_pause_and_single_step(desk):
    desk.open()
    desk.press(pygame.K_p)
    before = desk.session.frames
    desk.press(pygame.K_RIGHT, 200)
    assert desk.session.frames == before
    desk.press(pygame.K_n, 200)
    assert (desk.session.frames, desk.game.x) == (before + 1, 1)
    desk.press(pygame.K_p, 100)
    assert before + 3 <= desk.session.frames <= before + 5


def test_every_part_can_be_worked_by_its_key(desk):
    desk.open(board="bluepill-ssd1306")
    desk.wait(500)
    for control in desk.session.controls:
        desk.game.seen.clear()
        desk.press(pygame.key.key_code(control.keys[0]), 200)
        desk.wait(250)
        assert any(b & control.pad_button or knob for b, _, _, knob in desk.game.seen), control
        assert desk.game.seen[-1] == (0, 0, 0, 0)


def test_the_mouse_works_a_part_and_leans_the_stick(desk):
    desk.open(board="pico-ssd1306")
    view = desk.window.view
    points = ((x, y) for x in range(0, 900, 8) for y in range(view.glass.bottom, 800, 8))
    point = next(p for p in points if getattr(view.control_at(p), "pad_button", 0) == Button.A)
    desk.post(pygame.MOUSEBUTTONDOWN, 100, button=1, pos=point)
    desk.post(pygame.MOUSEBUTTONUP, 100, button=1, pos=point)
    assert desk.game.count == 1
    desk.post(pygame.MOUSEBUTTONDOWN, button=1, pos=view.glass.center)
    desk.post(pygame.MOUSEMOTION, 100, pos=view.glass.midleft)
    assert desk.game.seen[-1][:3] == (Button.LEFT, -127, 0)
    desk.post(pygame.MOUSEBUTTONUP, 100, button=1, pos=view.glass.midleft)
    assert desk.game.seen[-1] == (0, 0, 0, 0)


def test_the_overlay_outlines_only_what_was_resent(desk):
    desk.open()
    desk.press(pygame.K_TAB, mod=pygame.KMOD_LALT)
    assert not desk.window.metering
    desk.press(pygame.K_TAB, 400)
    assert not desk.shows(style.CYAN)
    desk.press(pygame.K_RIGHT, 30)
    assert desk.window.meter.regions == [(0, 1, 3, 2)] and desk.shows(style.CYAN)


def test_screenshots_and_gifs_take_names_that_are_free(desk, tmp_path):
    mine = write(tmp_path / "probe-1.png", "mine")
    desk.open()
    desk.press(pygame.K_F3)
    desk.press(pygame.K_RIGHT, 200)
    desk.press(pygame.K_F3, 50)
    desk.press(pygame.K_F2)
    assert mine.read_text() == "mine"
    assert np.array_equal(Image.open("probe-2.png"), desk.session.glass())
    assert Image.open("probe-1.gif").n_frames >= 6


def test_a_watched_game_reloads_and_shows_errors_with_the_window_open(desk, tmp_path):
    game = write(tmp_path / "game.py", "oops\n" + WALK)
    desk.open(game, watcher=Watcher())
    assert desk.window.open and desk.shows(style.RED) and "line 1" in desk.window.player.error
    write(game)
    desk.wait(150)
    desk.press(pygame.K_k)
    desk.press(pygame.K_RIGHT, 100)
    assert not desk.shows(style.RED)
    moved = desk.game.x - 10
    write(game, WALK.replace("+= 1", "+= 20"))
    desk.wait(150)
    assert desk.game.x - 10 == 20 * moved > 0
    desk.press(pygame.K_r)
    assert desk.game.x == 10


def test_with_no_desktop_it_says_what_to_do_instead(desk, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    with pytest.raises(UserError, match="no desktop.*breadcade run"):
        desk.open()
