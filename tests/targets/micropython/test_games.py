"""The folder that `build` writes, on real MicroPython: the same pixels as CPython, and in time."""

import functools
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards, loader
from breadcade.chips.micropython.storage import FILE_NAME
from breadcade.engine.saves import SaveNamespace
from breadcade.sim.replay import PadState
from breadcade.sim.session import GameSession
from breadcade.targets.micropython.program import Program
from tests.emulators import measure
from tests.emulators.measure import figures, play, started, step
from tests.emulators.rp2040 import Pico, files_in
from tests.games.dino import bot

pytestmark = pytest.mark.slow

SCENES = Path(__file__).parents[3] / "benchmarks" / "scenes.py"
KB = 1024
built = functools.cache(measure.built)


def desktop(game, board="pico-st7789"):
    return GameSession(loader.load(game), boards.load(board), seed=1).start()


def assert_same_picture(pico, session):
    session.show()
    assert session.glass().any()
    assert np.array_equal(pico.glass(), session.glass())


def replay(pico, session, inputs):
    """The same buttons on both. They must begin with none held."""
    for buttons in inputs:
        session.step(PadState(buttons), draw=False)
    play(pico, [*inputs[1:], 0])
    assert_same_picture(pico, session)


def presses(*buttons, gap=8):
    return [each for button in buttons for each in [0] * gap + [button] * 4] + [0] * gap


@pytest.mark.parametrize(
    ("scene", "mean_ms", "worst_ms"), [("Runner", 4.4, 4.4), ("Swarm", 12, 16)]
)
def test_the_scenes_keep_up_with_a_driver_written_in_c(tmp_path, scene, mean_ms, worst_ms):
    game = measure.scene_file(tmp_path, SCENES, scene)
    with started(game) as pico:
        session = desktop(game)
        replay(pico, session, [0] * 10)
        since = len(pico.marks) - 1
        replay(pico, session, [0] * 60)
        result = figures(pico, since)
    assert pico.spi_hertz == 62_500_000
    assert result.draws == 60
    assert result.wire_ms < result.mean_ms <= mean_ms
    assert result.worst_ms <= worst_ms
    assert result.allocations == 0


def test_a_minute_of_dino():
    session = desktop("dino")
    inputs = presses(Button.A)
    with started(built("dino")) as pico:
        replay(pico, session, inputs)
        since = len(pico.marks) - 1
        inputs = []
        for _ in range(60 * 60):
            inputs.append(bot.buttons(session.runner.console.game.run) if inputs else 0)
            session.step(PadState(inputs[-1]), draw=False)
        play(pico, [*inputs[1:], 0])
        assert_same_picture(pico, session)
        result = figures(pico, since)
    assert session.runner.console.game.run.score > 500
    assert result.draws == 3600
    assert result.worst_ms < 16.6
    assert result.allocations == 0
    assert result.heap_free >= 150 * KB
    assert any(hertz for _, hertz in pico.tones)


def test_a_best_score_is_saved_within_a_frame_and_outlasts_the_power():
    session = desktop("dino")
    with started(built("dino")) as pico:
        replay(pico, session, presses(Button.A))
        since = len(pico.marks) - 1
        replay(pico, session, [0] * 300)
        assert pico.flash_writes
        assert figures(pico, since).worst_ms < 16.6
        image = pico.image()
    again = GameSession(loader.load("dino"), session.board, 1, session.saves).start()
    assert again.runner.console.game.best > 0
    with Pico(image, session.board, python_marks=[measure.TICK]) as pico:
        pico.run(5, mark=measure.TICK)
        replay(pico, again, [0] * 8)


def test_the_duel_holds_30_frames_a_second():
    leaps = [Button.A * (n % 50 < 30) for n in range(400)]
    with started("duel") as pico:
        session = desktop("duel")
        replay(pico, session, [0] * 5)
        since = len(pico.marks) - 1
        replay(pico, session, presses(Button.A, Button.A) + leaps)
        result = figures(pico, since)
    assert result.worst_ms < 33
    assert result.allocations == 0


def test_entering_and_leaving_the_menus_games_takes_no_memory():
    """Since nothing at all is allocated, it can go on for ever."""
    # Writing a new record to its file would allocate.
    record = FILE_NAME % SaveNamespace("dino", "dino").prefix_crc
    with started(built("menu") | {record: b'{"values": {"best": 900}}'}) as pico:
        step(pico, 3)
        since = len(pico.marks) - 1
        for _ in range(4):
            play(pico, presses(Button.A, gap=4))
            inside = pico.glass().copy()
            pico.bench.hold(Button.START)
            pico.run(1.2)
            play(pico, presses(Button.B, gap=4))
            assert not np.array_equal(pico.glass(), inside)
        result = figures(pico, since)
    assert result.allocations == 0
    assert result.heap_free > 20 * KB


@pytest.mark.parametrize("lacking", ["thumb/", "native-"])
def test_dino_is_the_same_as_viper_and_as_bytecode(lacking):
    files = {path: data for path, data in built("dino").items() if lacking not in path}
    session = desktop("dino")
    with started(files) as pico:
        # Bytecode is too slow to draw after every update.
        pico.run(5, mark=measure.DRAW, count=2 if lacking == "native-" else 20)
        for _ in range(sum(mark.name == measure.TICK for mark in pico.marks)):
            session.step(draw=False)
        step(pico)
        assert_same_picture(pico, session)
    assert ("the game is slow" in pico.text) == (lacking == "native-")


def test_unexpected_object_layouts_keep_our_machine_code_from_loading(monkeypatch):
    constant = Program.constant
    moved = "breadcade.targets.micropython.thumb.runtime.ITEMS"
    monkeypatch.setattr(
        Program, "constant", lambda self, ref: 16 if str(ref) == moved else constant(self, ref)
    )
    with started("dino") as pico:
        replay(pico, desktop("dino"), [0] * 20)


@pytest.mark.parametrize(
    ("game", "board"),
    [
        ("breakout", "pico-ssd1306"),
        ("snake", "pico-lcd1602"),
        ("snake", "waveshare-pico-lcd-1.14"),
    ],
)
def test_other_boards(game, board):
    with started(game, board) as pico:
        session = desktop(game, board)
        replay(pico, session, [0] * 20)
        since = len(pico.marks) - 1
        replay(pico, session, presses(Button.A) + [0] * 30)
        assert figures(pico, since).allocations == 0


def test_any_other_chip_goes_through_machine_spi(tmp_path):
    board = tmp_path / "plain.toml"
    board.write_text(
        'chip = "micropython"\n[buttons]\na = 7\n'
        '[display]\npart = "st7789"\nsck = 10\nmosi = 11\ndc = 8\ncs = 9\nreset = 12\n'
    )
    with started("snake", board) as pico:
        session = desktop("snake", board)
        replay(pico, session, [0] * 20)
        since = len(pico.marks) - 1
        replay(pico, session, presses(Button.A) + [0] * 30)
        assert figures(pico, since).allocations == 0


SAMPLER = '''
from breadcade import Button, Game, Sound, Sprite

HERO = Sprite.from_art("""
    .88.
    8779
""")


class Sampler(Game):
    def __init__(self, console):
        self.turns = self.ticks = 0

    def start(self):
        self.console.music(Sound.from_notes("C4 E4"))
        print("loaded", self.console.load("ticks"))

    def update(self, pad):
        self.ticks += 1
        self.turns += pad.knob
        if pad.pressed(Button.A):
            self.console.save("ticks", 1000 + self.console.load("ticks"))
        if pad.pressed(button=Button.B):
            self.ticks //= 0

    def draw(self, screen):
        screen.sprite(HERO, self.ticks * 1.5, 20.9, scale=3)
        screen.sprite(HERO, 2**29, 5, 1, True)
        screen.circle(50, 90, self.ticks % 30, 9, False)
        screen.line(0, 0, self.ticks, 99.5, 11)
        screen.text(f"{self.turns:3} {self.ticks / 4}", screen.text_width(f"{self.ticks}"), 0)
        screen.text(self.ticks, 0, 60)
'''


@pytest.fixture(scope="module")
def sampler(tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "my sampler.py"
    path.write_text(SAMPLER)
    return path


def test_floats_keywords_and_the_knob(sampler):
    with started(built(sampler)) as pico:
        session = desktop(sampler)
        replay(pico, session, [0] * 3)
        pico.bench.turn(-3)
        session.step(PadState(0, knob=-3))
        step(pico)
        replay(pico, session, [0] * 6)


def test_ctrl_c_reaches_the_repl_with_the_sound_off(sampler):
    with started(built(sampler)) as pico:
        step(pico, 5)
        assert pico.tones[-1][1] > 0
        pico.type(b"\x03")
        assert pico.run(0.1, until=">>> ")
        pico.type(b"6 * 7\r")
        assert pico.run(0.1, until="42")
        assert pico.tones[-1][1] == 0


def test_an_exception_shows_its_line(sampler):
    line = SAMPLER.splitlines().index("            self.ticks //= 0") + 1
    with started(built(sampler)) as pico:
        step(pico, 3)
        before = pico.glass().copy()
        pico.bench.hold(Button.B)
        assert pico.run(1, until=">>> ")
    assert f"my sampler.py:{line}: ZeroDivisionError" in pico.text
    assert f'File "my sampler.py", line {line}, in update' in pico.text
    assert pico.tones[-1][1] == 0
    assert not np.array_equal(pico.glass()[:8], before[:8])


def test_a_power_cut_during_a_save_leaves_the_old_value_or_the_new(sampler):
    board = boards.load("pico-st7789")

    def save(image, cut=None):
        with Pico(image, board, python_marks=[]) as pico:
            assert pico.run(5, until="seed")
            if cut is not None:
                pico.cut_power(cut)
            pico.bench.hold(Button.A)
            pico.run(0.3)
            return int(pico.text.split()[1]), pico.image(), pico.powered

    with started(built(sampler)) as pico:
        _, saved, _ = save(pico.image())
    assert any(name.startswith("breadcade-saves") for name in files_in(saved))
    for cut in range(10):
        before, image, finished = save(saved, cut)
        assert before == 1000
        assert save(image)[0] in ([2000] if finished else [1000, 2000])
        if finished:
            break
    assert finished and cut > 0
