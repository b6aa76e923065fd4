import contextlib
import ntpath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from breadcade import boards
from breadcade.errors import UserError
from breadcade.sim import replay
from breadcade.sim.replay import PadState, Replay
from breadcade.sim.session import GameSession
from tests.cli.samples import Probe

HEAD = "breadcade replay 1\n"
TEXT = HEAD + "board web\nseed 7\nsave 0000beef -5\n2\n1 RIGHT A\n1 UP y=-70 knob=2\n"
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)
axis = st.integers(-127, 127)
states = st.builds(PadState, st.integers(0, 127), axis, axis, axis)


def test_each_line_means_what_it_says():
    read = replay.parse(TEXT)
    assert (read.board, read.seed, read.saves, read.updates) == ("web", 7, {0xBEEF: -5}, 4)
    assert list(read) == [(0, 0, 0, 0), (0, 0, 0, 0), (24, 127, 0, 0), (1, 0, -70, 2)]


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.lower().rstrip(),
        "# mine\n\n" + TEXT.replace("\n", "  # a note\n  "),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace("RIGHT A", "a+right").replace("UP y=-70 knob=2", "Up, Y = -70, knob=+2"),
    ],
)
def test_it_can_be_typed_as_people_type(tmp_path, typed):
    (tmp_path / "a").write_bytes(typed.encode())
    assert replay.read(tmp_path / "a") == replay.parse(TEXT)


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "replay is empty"),
        ("5 A", "replay:1: this is not a replay"),
        ("breadcade replay 2", "version 2, and this Breadcade reads version 1"),
        (HEAD + "5 JUMP", "replay:2: 'JUMP' is not on the pad, which has UP DOWN"),
        (HEAD + "A 5", "'A' starts no line"),
        (HEAD + "0 A", "the number of updates must be a whole number from 1"),
        (HEAD + "1 x=128", "x must be a whole number from -127 to 127, not '128'"),
        (HEAD + "1 x=0,5", "'5' is not on the pad"),
        (HEAD + "1 x=1 x=2", "x is given twice"),
        (HEAD + "seed 1\nseed 2", "replay:3: the seed is given twice"),
        (HEAD + "seed 1,234", "the seed must be a whole number"),
        (HEAD + "save best 5", "a save is `save KEY VALUE`"),
        (HEAD + "9000000\n9000000", "replay:3: a replay can have up to 10,000,000 updates"),
        pytest.param(HEAD + "1\n" * 250_000, "up to 250,000 lines", id="lines"),
        pytest.param(HEAD + "1" + " A" * 600, "up to 1,000 characters", id="line"),
        pytest.param(
            HEAD + "".join(f"save {k:08x} 1\n" for k in range(10_001)), "10,000 saves", id="saves"
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(UserError) as caught:
        replay.parse(text)
    assert message in str(caught.value)


def test_a_huge_or_foreign_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(1 << 40)
    (tmp_path / "wide").write_text(TEXT, encoding="utf-16")
    for name, message in ("huge", "up to 16 MB"), ("wide", "not UTF-8"), ("none", "No such file"):
        with pytest.raises(UserError, match=message):
            replay.read(tmp_path / name)


def test_the_longest_recording_is_within_the_limits():
    longest = Replay(runs=[(40, PadState(127, -127, -127, -127))]).text().splitlines()[-1]
    assert (len(longest) + 2) * replay.MAX_RUNS < replay.MAX_BYTES - 30_000


def test_a_board_file_is_found_from_the_replays_folder(tmp_path):
    (tmp_path / "runs").mkdir()
    Replay(board=str(tmp_path / "my board.toml")).write(tmp_path / "runs/a")
    assert "board ../my board.toml\n" in (tmp_path / "runs/a").read_text()
    assert replay.read(tmp_path / "runs/a").board == str(tmp_path / "runs/../my board.toml")


@pytest.mark.parametrize("preset", boards.presets())
def test_a_preset_stays_a_name_in_any_folder_even_with_a_dot_in_it(tmp_path, preset):
    Replay(board=preset).write(tmp_path / "a")
    assert f"board {preset}\n" in (tmp_path / "a").read_text()
    assert replay.read(tmp_path / "a").board == preset


def test_a_board_file_with_no_ending_is_found_from_the_replays_folder(tmp_path):
    (tmp_path / "a").write_text(HEAD + "board mine")
    assert replay.read(tmp_path / "a").board == str(tmp_path / "mine")


@quick
@given(st.lists(states, max_size=12))
def test_any_pad_is_written_read_and_given_to_the_game_exactly(played):
    recording = Replay()
    for state in played:
        recording.add(state)
    session = GameSession(Probe, boards.load("web")).start()
    for state in replay.parse(recording.text()):
        session.step(state, draw=False)
    assert session.runner.console.game.seen == played == list(session.recording)


WORDS = (
    "seed save board x= y knob = - + 0 1 ٣ ² 0000beef 99999999999 A up # , \n \r \0 . ß İ".split(
        " "
    )
)


@settings(quick, max_examples=300)
@given(st.lists(st.sampled_from([*WORDS, " ", " ", "\n1 "]) | st.text(max_size=2), max_size=12))
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(UserError):
        read = replay.parse(HEAD + "".join(pieces))
        assert list(replay.parse(read.text()).runs) == read.runs


def test_write_uses_absolute_path_for_board_on_another_drive(tmp_path, monkeypatch):
    relpath = ntpath.relpath
    monkeypatch.setattr(replay.os.path, "relpath", lambda *_: relpath("D:/a.toml", "C:/runs"))
    Replay(board=str(tmp_path / "a.toml"), runs=[(1, PadState())]).write(tmp_path / "r")
    assert replay.read(tmp_path / "r").board == str(tmp_path / "a.toml")


@pytest.mark.parametrize("name", ["board #2.toml", "web"])
def test_write_keeps_board_file_whose_name_is_ambiguous(tmp_path, name):
    Replay(board=str(tmp_path / name)).write(tmp_path / "r")
    assert replay.read(tmp_path / "r").board == str(tmp_path / name)


def test_append_to_keeps_original_text_and_never_truncates(tmp_path):
    path, original = tmp_path / "r", b"breadcade replay 1\r\n5 A  # jump"
    path.write_bytes(original)
    recording = Replay(7, "web", runs=[(3, PadState(16))])
    recording.append_to(path)
    assert path.read_bytes() == original
    recording.add(PadState(16), 4)
    recording.append_to(path)
    assert path.read_bytes() == original + b"\r\nboard web\r\nseed 7\r\n2 A\r\n"
