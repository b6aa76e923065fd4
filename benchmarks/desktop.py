"""What a user waits for on the PC. Times are CPU time, which other programs disturb least."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import bots
from benchmarks.games import GAMES, UPDATES
from benchmarks.machines import SEED
from benchmarks.report import size
from breadcade import boards, loader
from breadcade.cli.common import open_session
from breadcade.sim.player import Player
from breadcade.sim.replay import IDLE, Replay
from breadcade.sim.watch import Watcher
from breadcade.sim.window.loop import Window
from breadcade.targets import web

UNSEEN = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
BUILDS = [
    ("snake", "uno-lcd1602", "firmware", "game.hex"),
    ("breakout", "bluepill-ssd1306", "firmware", "game.bin"),
    ("dino", "pico-st7789", "firmware", "game.uf2"),
    ("dino", "pico-st7789", "micropython", "game"),
    ("dino", "web", "firmware", "game.html"),
]

# The command, stopped as its window shows the game's first picture.
FIRST_FRAME = """
import os, sys
from breadcade import cli
from breadcade.sim.window.loop import Window

paint = Window.paint


def paint_and_go(window):
    paint(window)
    if window.player.session.draws:
        os._exit(0)


Window.paint = paint_and_go
cli.main(sys.argv[1:])
sys.exit("the window closed by itself")
"""


def command_seconds(tries, *arguments):
    """The best of several runs of Python, with whatever it starts."""
    times = []
    for _ in range(tries):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


class Sitting:
    """A game in a window, worked as the bots expect."""

    def __init__(self, game, watcher=None):
        board = boards.load(loader.home_board(game))

        def launch(seed, saves):
            return open_session(game, board, seed, saves)

        self.player = Player(launch, Replay(SEED), watcher=watcher)
        self.window = Window(self.player, "benchmark")
        self.bench = self.player.session.bench
        self.times = []  # of each update with its draw, and of painting the window

    @property
    def game(self):
        return self.player.session.runner.console.game

    def step(self):
        began = time.process_time()
        self.player.step(IDLE)
        stepped = time.process_time()
        self.window.paint()
        self.times.append((stepped - began, time.process_time() - stepped))


def frame_ms(game):
    sitting = Sitting(game)
    played = bots.play(game, sitting, [], UPDATES)
    sitting.window.close()
    return [1000 * sum(part) / len(played) for part in zip(*(sitting.times[n] for n in played))]


def reload_seconds(folder):
    """From saving the starter game to seeing the change. This is mostly waiting, so wall time."""
    game = folder / "starter"
    command_seconds(1, "-m", "breadcade", "new", game)
    file = next(path for path in game.glob("*.py") if "(Game)" in path.read_text())
    sitting, times = Sitting(str(game), Watcher()), []
    for _ in range(5):
        old, began = sitting.player.session, time.perf_counter()
        file.write_text(file.read_text() + "\n")
        while sitting.player.session is old or not sitting.player.session.draws:
            time.sleep(sitting.window.turn() / 1e6)
        times.append(time.perf_counter() - began)
    sitting.window.close()
    return sorted(times)[len(times) // 2]


def game_rows(report):
    for game in GAMES:
        first = command_seconds(3, "-c", FIRST_FRAME, "play", game)
        playing, painting = min((frame_ms(game) for _ in range(2)), key=sum)
        page = web.check(game, boards.load("web")).flash
        report.held(f"{game}'s web page, bytes", page, 150_000, ",")
        yield [
            game, report.held(f"{game}'s first frame, s", first, 0.7), f"{playing:.2f}",
            report.held(f"{game} in the window, ms", playing + painting, 4), size(page),
        ]  # fmt: skip


def command_rows(report, folder):
    helping = command_seconds(5, "-m", "breadcade", "--help")
    yield ["`breadcade --help`", report.held("--help, s", helping, 0.2)]
    reloading = report.held("reload, s", reload_seconds(folder), 0.5)
    yield ["`breadcade play --watch`, from a save to the new picture", reloading]
    for game, board, runtime, out in BUILDS:
        arguments = ["build", game, "--board", board, "--runtime", runtime]
        seconds = command_seconds(8, "-m", "breadcade", *arguments, "-o", folder / out)
        command = " ".join(arguments)
        yield [f"`breadcade {command}`", report.held(f"{command}, s", seconds, 3)]


def measure(report, wanted):
    os.environ.update(UNSEEN)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is not compiled each run
    heading = ["Game", "First frame, s", "Frame, ms", "With the window, ms", "Web page"]
    report.table("desktop", heading, game_rows(report))
    with tempfile.TemporaryDirectory() as folder:
        report.table("commands", ["Command", "Seconds"], command_rows(report, Path(folder)))
