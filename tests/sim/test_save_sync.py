"""Windows and the desktop's database."""

import pytest

from breadcade import Button, boards
from breadcade.errors import UserError
from breadcade.saves.desktop import DesktopSaves, get_source
from breadcade.sim.player import Player
from breadcade.sim.replay import IDLE, PadState, Replay
from breadcade.sim.save_sync import SaveSync
from breadcade.sim.session import GameSession
from breadcade.sim.watch import Watcher
from tests.cli.samples import write
from tests.saves.samples import COUNTER, FORMAT_1_COUNT_JSON, FORMAT_1_DINO_JSON, write_counter

SCORER = """\
from breadcade import Button, Game


class Scorer(Game):
    def start(self):
        self.score, self.best = 0, self.console.load("count")

    def update(self, pad):
        if pad.pressed(Button.A):
            self.score += 900
        if self.score > self.best:
            self.best = self.score
            self.console.save("count", self.best)
"""


@pytest.fixture
def open_window(tmp_path):
    databases = []

    def open_window(game, directory=tmp_path / "saves", **options):
        def launch(seed, saves):
            return GameSession(game, boards.load("web"), seed, saves).start()

        databases.append(DesktopSaves(directory))
        return Player(launch, Replay(), SaveSync(databases[-1], get_source(game)), **options)

    yield open_window
    for database in databases:
        database.close()


def press(player, button, count=1):
    for _ in range(count):
        player.step(PadState(button))
        player.step(IDLE)
        player.keep_saves()


def load(player, name="count"):
    return player.session.runner.console.load(name)


def resume(player):
    player.reload()
    while player.hurrying:
        player.step(IDLE)
        player.keep_saves()


def test_window_sees_other_window_and_save_max_keeps_higher_value(tmp_path, open_window):
    game = write_counter(tmp_path / "space")
    first, second = open_window(game), open_window(game)
    press(first, Button.UP, 5)
    press(second, Button.UP)  # its own count is 1, and it has not yet seen the 5
    assert (load(first), load(second), load(open_window(game))) == (5, 5, 5)
    press(second, Button.A)
    first.keep_saves()
    assert load(first) == 2


def test_games_with_equal_names_have_separate_saves(tmp_path, open_window):
    space, farm = (write_counter(tmp_path / name / "src") for name in ("space", "farm"))
    press(open_window(space), Button.A)
    assert (load(open_window(space)), load(open_window(farm))) == (1, 0)
    assert get_source("dino") == get_source("menu") != get_source(write(tmp_path / "dino.py"))


def test_format_1_files_open_and_are_superseded(tmp_path, open_window):
    game = write_counter(tmp_path / "space")
    write(tmp_path / "saves/bundled.json", FORMAT_1_DINO_JSON)
    write(tmp_path / f"saves/{get_source(game)}.json", FORMAT_1_COUNT_JSON)
    assert [load(open_window(name), "best") for name in ("dino", "snake")] == [900, 6]
    press(open_window(game), Button.A)
    assert load(open_window(game)) == -69999


def test_resume_never_rolls_back_record_but_saves_new_one(tmp_path, open_window, capsys):
    game = write(tmp_path / "scorer.py", SCORER)
    player = open_window(game, watcher=Watcher(), resume=True)
    press(player, Button.A)
    write(game, SCORER.replace("900", "400"))
    resume(player)
    assert player.session.runner.console.game.best == 400
    press(player, Button.A)
    assert "'count' stays 900" in capsys.readouterr().err
    assert load(open_window(game)) == 900
    press(player, Button.A)
    assert load(open_window(game)) == 1200


@pytest.mark.parametrize("sees_other_windows", [True, False])
def test_resume_keeps_record_whenever_game_loads_it(tmp_path, open_window, sees_other_windows):
    game = write_counter(tmp_path)
    player = open_window(game, watcher=Watcher(), resume=True)
    player._save_sync._sees_other_windows = sees_other_windows
    press(player, Button.A, 5)
    write(
        game,
        COUNTER.replace("Button.A", "Button.LEFT").replace('self.console.load("count")', "0", 1),
    )
    resume(player)
    press(player, Button.B)
    press(player, Button.LEFT)
    assert load(open_window(game)) == 5


def test_resume_does_not_apply_saves_twice(tmp_path, open_window):
    game = write_counter(tmp_path)
    player = open_window(game, watcher=Watcher(), resume=True)
    press(player, Button.A, 3)
    resume(player)
    press(player, Button.A)
    assert load(open_window(game)) == 4


@pytest.mark.parametrize("name", ["bundled.json", "saves.sqlite3"])
def test_corrupt_file_is_named_and_left_unchanged(tmp_path, open_window, name):
    path = write(tmp_path / "saves" / name, '{"01": ' * 99)
    with pytest.raises(UserError, match=name):
        open_window("dino")
    assert path.read_text() == '{"01": ' * 99


def test_unwritable_directory_is_reported_once_and_retried(tmp_path, open_window, capsys):
    game, blocking_file = write_counter(tmp_path), write(tmp_path / "file")
    player = open_window(game, blocking_file / "saves")
    press(player, Button.A, 2)
    assert capsys.readouterr().err.count("cannot use the saves") == 1
    blocking_file.unlink()
    player.keep_saves()
    assert load(open_window(game, blocking_file / "saves")) == 2


def test_simulator_reports_game_that_overfills_its_chip(tmp_path):
    session = GameSession(write_counter(tmp_path), boards.load("uno-ssd1306")).start()
    for index in range(51):
        assert session.faults == []
        session.runner.console.save(f"level{index}", index)
    assert session.faults == ["saves: this chip's storage is full after 50 names: save fewer"]
