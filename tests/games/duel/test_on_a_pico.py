import pytest

from breadcade import Button
from breadcade.games.duel import music
from tests.emulators import measure

A, B = Button.A, Button.B


def taps(*buttons):
    return [held for button in buttons for held in (button, button, 0, 0)]


@pytest.mark.slow
def test_no_frame_takes_micropython_longer_than_a_tick():
    # Two players in the forge: the menus, a stomp with its shake, a flame, and a fall into lava.
    script = taps(B, B, B, A, B, B, A) + [0] * 40 + [A] * 4 + [A | B] * 20 + [0] * 45
    with measure.started("duel") as pico:
        for held in script:
            pico.bench.hold(held)
            measure.step(pico)
        figures = measure.figures(pico, 0)
    for sound in (music.STOMP, music.ROAR, music.BLAST):
        assert any(abs(hertz - sound.tones[0]) <= 1 for _, hertz in pico.tones)
    assert figures.draws == len(script)
    assert figures.worst_ms < 33 and figures.allocations == 0
