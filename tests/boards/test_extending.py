import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from breadcade.boards import catalogue, wiring
from tests.drivers.rig import Rig

PAGE = Path(__file__).parents[2] / "docs" / "extending.md"


@pytest.fixture
def slider(monkeypatch):
    *files, entry = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.S)[:3]
    for source in files:
        module = ModuleType(re.match(r"# src/(.*)\.py", source)[1].replace("/", "."))
        exec(source, vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
    catalogue.KINDS.append(eval(entry, vars(catalogue)))
    yield
    catalogue.KINDS.pop()


def test_the_part_that_the_docs_add_works(slider):
    rig = Rig("pico-st7789", slider="pin = 'GP26'")
    rig.inputs["slider"].lean(0.5, 0)
    assert rig.poll().x == 64
    assert "Slide potentiometer" in wiring.svg(rig.board)
