"""The examples in docs/portable-python.md."""

import re
from pathlib import Path

import numpy as np
import pytest

from breadcade import Button, boards
from breadcade.compiler import Refused
from breadcade.targets import firmware
from tests.emulators.firmware import Built
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow

BOARD = boards.load("uno-ssd1306")
PAGE = (Path(__file__).parents[2] / "docs" / "portable-python.md").read_text("utf-8")
EXAMPLES = {
    re.search(r"class (\w+)\(Game\)", source)[1].lower(): (source, refusal)
    for source, refusal in re.findall(
        r"```python\n(.*?)```\n(?:\n```text\n(.*?)\n```)?", PAGE, re.S
    )
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_plays_as_under_cpython_or_is_refused_as_shown(tmp_path, name):
    source, refusal = EXAMPLES[name]
    game = tmp_path / f"{name}.py"
    game.write_text(source)
    if refusal:
        with pytest.raises(Refused) as refused:
            firmware.check(game, BOARD)
        assert str(refused.value) == refusal
        return
    reference = Reference(game, BOARD, 1).start()
    with Built(game, BOARD, 1).switch_on() as rig:
        rig.start()
        for buttons in (0, Button.UP, Button.LEFT):
            for each in rig, reference:
                each.bench.hold(buttons)
                each.step(4)
        assert reference.glass().any()
        assert np.array_equal(rig.glass(), reference.glass())
