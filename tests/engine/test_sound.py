import pytest

from breadcade import Game, Sound
from tests.engine.rig import Rig


def record_music(tune, loop):
    rig = Rig(Game)
    rig.console.music(tune, loop)
    rig.run(20)
    return [change for change in rig.beeper.heard if change[0] < 600]


def test_loop_separates_last_note_from_equal_first_note():
    changes = record_music(Sound.from_notes("A4 A5 A4", 100), loop=True)
    assert changes[:5] == [(0, 440), (100, 880), (200, 440), (280, 0), (300, 440)]


@pytest.mark.parametrize("step", [3, 40, 100])
@pytest.mark.parametrize("notes", ["A4", "A4 A4:2", "A4 C5", "- A4 -", "F#4 C5 Gb4:3"])
def test_loop_sounds_like_written_repeat(notes, step):
    expected = record_music(Sound.from_notes(f"{notes} " * 250, step), loop=False)
    assert record_music(Sound.from_notes(notes, step), loop=True) == expected


def test_sound_separates_equal_tones():
    changes = record_music(Sound([(440, 100), (440, 100)]), loop=False)
    assert changes == [(0, 440), (80, 0), (100, 440), (200, 0)]


def test_sweep_with_repeated_pitches_is_continuous():
    changes = record_music(Sound.sweep(440, 442, 240), loop=False)
    assert changes == [(0, 440), (120, 441), (228, 442), (240, 0)]
