import pytest

from breadcade import Button
from tests.emulators import measure


@pytest.mark.slow
def test_all_four_games_share_micropythons_heap_and_visits_take_none_of_it():
    with measure.started("menu") as pico:

        def hold(button, updates):
            pico.bench.hold(button)
            measure.step(pico, updates)

        hold(0, 2)
        heading = pico.glass()[:28].copy()
        free = pico.heap_free()
        for _ in range(4):
            hold(Button.A, 2)
            hold(0, 3)
            assert (pico.glass()[:28] != heading).any()
            pico.bench.hold(Button.START)
            pico.run(1.1)
            hold(0, 3)
            assert (pico.glass()[:28] == heading).all()
            hold(Button.B, 2)
        assert pico.heap_free() > max(free - 256, 16_000)
