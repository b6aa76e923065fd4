import pytest
from PIL import Image

from breadcade import Button, boards
from breadcade.sim.player import Player
from breadcade.sim.replay import IDLE, PadState, Replay
from breadcade.sim.session import GameSession
from breadcade.sim.watch import Watcher
from tests.cli.samples import WALK, Probe, write

RIGHT = PadState.holding(Button.RIGHT)


def sit(game, script=None, **options):
    def launch(seed, saves):
        return GameSession(game, boards.load("web"), seed, saves).start()

    return Player(launch, script or Replay(), **options)


def game_of(player):
    while player.hurrying and player.running:
        player.step(IDLE)
    return player.session.runner.console.game


def test_the_player_takes_over_when_a_replay_ends():
    player = sit(Probe, Replay(runs=[(2, RIGHT)]))
    for _ in range(3):
        player.step(PadState(Button.A))
    assert [seen[0] for seen in game_of(player).seen] == [Button.RIGHT, Button.RIGHT, Button.A]


def test_a_reload_starts_afresh_or_returns_to_the_same_moment(tmp_path):
    game = write(tmp_path / "game.py")
    player = sit(game, watcher=Watcher(), resume=True)
    for _ in range(5):
        player.step(RIGHT)
    seed = player.session.seed
    write(game, WALK.replace("+= 1", "+= 2"))
    player.reload()
    assert (game_of(player).x, player.session.frames) == (20, 5)
    assert player.session.glass()[5, 20].any()
    player.resume = False
    player.reload()
    assert (game_of(player).x, player.session.seed) == (10, seed)


@pytest.mark.parametrize("roll", ["self.console.random(99)", "random.randrange(99)"])
def test_the_moment_is_the_same_even_if_drawing_takes_random_numbers(tmp_path, roll):
    text = "import random\n" + WALK.replace("+= 1", f"+= {roll}") + f"        {roll}\n"
    player = sit(write(tmp_path / "game.py", text), Replay(3), watcher=Watcher(), resume=True)
    for _ in range(5):
        player.step(RIGHT)
    x = game_of(player).x
    player.reload()
    assert game_of(player).x == x


def test_errors_are_shown_and_lose_none_of_the_inputs(tmp_path):
    game = write(tmp_path / "game.py")
    player = sit(game, watcher=Watcher(), resume=True)
    for _ in range(5):
        player.step(RIGHT)
    for old, new, place in ("+= 1", "+=", "game.py:10"), ("+= 1", "+= 1 // 0", "line 10"):
        write(game, WALK.replace(old, new))
        player.reload()
        game_of(player)
        assert place in player.error and not player.running
    write(game)
    player.reload()
    assert (game_of(player).x, player.error) == (15, "")


def test_without_watching_an_error_ends_the_sitting_and_is_in_the_recording(tmp_path):
    player = sit(write(tmp_path / "game.py", WALK.replace("+= 1", "//= 0")))
    with pytest.raises(ZeroDivisionError):
        player.step(RIGHT)
    assert list(player.recording) == [RIGHT]


def test_every_file_that_the_game_read_is_watched_and_no_other(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "hero.png")
    write(tmp_path / "rules.py", "")
    uses = "import rules\nfrom breadcade import assets\nassets.load_sprite('hero.png')\n"
    watcher = Watcher()
    player = sit(write(tmp_path / "game.py", uses + WALK), watcher=watcher)
    assert player.error == ""
    for name, watched in (
        ("game.py", True),
        ("rules.py", True),
        ("hero.png", True),
        ("a.png", False),
    ):
        with open(tmp_path / name, "a") as file:
            file.write("\n")
        assert [watcher.changed() for _ in range(3)] == [False, watched, False], name


@pytest.mark.parametrize(
    "uses, missing",
    [
        ("from breadcade import assets\nassets.load_sprite('hero.png')\n", "hero.png"),
        ("import absent_rules\n", "absent_rules.py"),
    ],
)
def test_adding_a_missing_file_reloads(tmp_path, uses, missing):
    watcher = Watcher()
    player = sit(write(tmp_path / "game.py", uses + WALK), watcher=watcher)
    assert player.error
    write(tmp_path / missing, "")
    assert [watcher.changed() for _ in range(2)] == [False, True]
