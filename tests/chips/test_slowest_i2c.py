"""Time-outs are fixed, so a bus at the slowest speed that a board file takes must beat them."""

import pytest

from breadcade.boards.catalogue import SLOWEST_I2C
from tests.chips.benches import PROBE, same
from tests.drivers.rig import board
from tests.emulators.bare_pico import BarePico
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow


def test_the_bare_pico_sends_a_whole_picture():
    slow = board("pico-ssd1306", display=f"hertz = {SLOWEST_I2C}")
    with BarePico.with_game(PROBE, slow) as pico:
        pico.start().step(3)
        assert same(pico.glass(), Reference(PROBE, slow, 1).start().step(3).glass())
