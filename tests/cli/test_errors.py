import pytest

from tests.cli.samples import WALK, write


@pytest.mark.parametrize(
    "line, message",
    [
        ("run dinno --frames 1", "did you mean dino?"),
        ("run dino", "add --frames 300"),
        ("run dino --frames -3", "--frames: '-3' is not a whole number from 1"),
        ("run dino --frames 1 --seed 9999999999", "from 0 to 1073741823"),
        ("run dino --frames 1 --board pico-st7798", "pico-st7789"),
        ("run dino --frames 1 --screenshot a.jpg", "end its name with .png"),
        ("run dino --frames 1 --screenshot file/a.png", "file is a file, not a folder"),
        ("run dino --replay none", "cannot read the replay none"),
        ("run duel --frames 1 --board uno-ssd1306", "needs a screen of 128x128"),
        ("run dino --frames 1 --board ulx3s", "only the bundled snake"),
        ("play dino --board nothing", "nothing"),
        ("play dino --record .", "is a folder"),
        ("play dino --record file", "file is not a replay and would be lost"),
        ("build dino -o out", "required: --board"),
        ("build snake --board uno-lcd1602 --runtime micropython -o a", "only firmware"),
        ("build snake --board uno-lcd1602 -o file/a.hex", "file is a file, not a folder"),
        ("build snake --board web -o file/a.html", "file is a file, not a folder"),
        ("flash dino --board web", "a web page is not flashed"),
        ("wiring pico-st7789 -o a.png", "end its name with .svg"),
        ("dance", "invalid choice"),
    ],
)
def test_a_mistake_gets_a_short_message_and_a_failure(breadcade, tmp_path, line, message):
    write(tmp_path / "file")
    result = breadcade(*line.split())
    assert result.status and result.out == ""
    assert message in result.err and len(result.err.splitlines()) <= 2


def run(breadcade, tmp_path, text):
    result = breadcade("run", write(tmp_path / "game.py", text), "--frames", 1)
    assert result.status == 1
    return result.err


def test_a_traceback_has_the_users_frames_and_none_of_ours(breadcade, tmp_path):
    write(tmp_path / "paint.py", "def dot(screen):\n    screen.pixel(0, 0, 16)\n")
    lines = run(
        breadcade, tmp_path, f"import paint\n{WALK}        paint.dot(screen)\n"
    ).splitlines()
    assert lines[0] == "Traceback (most recent call last):"
    assert [line for line in lines if line.startswith("  File")] == [
        f'  File "{tmp_path}/game.py", line 15, in draw',
        f'  File "{tmp_path}/paint.py", line 2, in dot',
    ]
    assert lines[-1] == "ValueError: there is no colour 16: colours run from 0 to 15"


def test_a_chained_exception_is_trimmed_too(breadcade, tmp_path):
    text = "import json\ntry:\n    json.loads('')\nexcept ValueError:\n    import absent\n"
    error = run(breadcade, tmp_path, text)
    assert error.count("  File") == error.count("game.py") == 2


def test_a_syntax_error_names_its_line(breadcade, tmp_path):
    error = run(breadcade, tmp_path, WALK.replace("pad):", "pad)"))
    assert error.splitlines()[:2] == ["game.py:8: expected ':'", "    def update(self, pad)"]


def test_a_missing_asset_names_the_line_that_wanted_it(breadcade, tmp_path):
    error = run(breadcade, tmp_path, "from breadcade import assets\nassets.load_sprite('a.png')")
    assert error.startswith("game.py:2: ") and "a.png" in error and error.count("\n") == 1


@pytest.mark.parametrize("line", ["run game.py --frames 2", "check game.py --board pico-st7789"])
def test_a_game_that_exits_is_no_success(breadcade, tmp_path, line):
    write(tmp_path / "game.py", f"import sys\n{WALK}        sys.exit()\n")
    result = breadcade(*line.split())
    assert result.status == 1
    assert "line 15, in draw" in result.err and "nothing to exit to" in result.err


def test_our_frames_are_shown_on_request(breadcade, monkeypatch):
    monkeypatch.setenv("BREADCADE_DEBUG", "1")
    with pytest.raises(Exception, match="no game"):
        breadcade("run", "nothing")
