import subprocess
import sys

import pytest

from tests.cli.samples import WALK, write

PLAYED = "from breadcade.testing import Play\nPlay(Walk).wait()\n"


@pytest.mark.parametrize(
    "script, source, expected",
    [
        ("game.py", WALK, "To play this game, run: breadcade play game.py\n"),
        ("my hop/__init__.py", WALK, 'To play this game, run: breadcade play "my hop"\n'),
        ("tool.py", "from breadcade import Game\n", ""),
        ("bot.py", WALK + PLAYED, ""),
    ],
)
def test_launch_hint_is_printed_only_for_unplayed_game(tmp_path, script, source, expected):
    write(tmp_path / script, source)
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, expected)
