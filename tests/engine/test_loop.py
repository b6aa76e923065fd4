from collections import Counter

import pytest

from breadcade import Button, Game, Pad, Pool, Sound
from breadcade.chips.base import TICKS_MASK
from tests.engine.rig import Rig

NEAR_WRAP = TICKS_MASK - 150_000


class Counting(Game):
    fps = 50
    updates = 0

    def update(self, pad):
        self.updates += 1

    def draw(self, screen):
        screen.text(self.updates, 0, 0)


@pytest.mark.parametrize("now", [0, NEAR_WRAP])
def test_a_slow_bus_drops_draws_but_never_updates(now):
    rig = Rig(Counting, now=now)
    assert rig.run(50) == 50
    rig.glass.frame_us = 50_000
    assert 19 <= rig.run(50) <= 21
    assert rig.game.updates == 100
    assert 0 <= rig.chip.now - now - 99 * 20_000 <= 20_000 + 50_000


def test_updates_that_are_too_slow_still_get_drawn():
    class Heavy(Counting):
        def update(self, pad):
            rig.chip.now += 30_000

    rig = Rig(Heavy)
    assert rig.run(400) == 100


def test_fps_0_draws_every_update_and_never_waits():
    class Unpaced(Counting):
        fps = 0

    rig = Rig(Unpaced)
    rig.glass.frame_us = 7
    assert rig.run(10) == 10
    assert rig.chip.now == 70


def test_pad_edges_and_axes():
    pad = Pad()
    seen = []
    for buttons in (Button.A | Button.LEFT, Button.A, 0):
        pad.begin()
        pad.hold(buttons)
        pad.lean(40, -200, Button.UP)
        pad.end()
        seen.append((pad.pressed(Button.A), pad.held(Button.A), pad.released(Button.A), pad.x))
    assert seen == [(True, True, False, -127), (False, True, False, 40), (False, False, True, 40)]
    assert pad.y == -127 and pad.held(Button.UP | Button.B)


@pytest.mark.parametrize(
    "use",
    [
        lambda console: console.random(6),
        lambda console: console.load("best"),
        lambda console: console.save("best", 1),
        lambda console: console.play(Sound([(440, 10)])),
    ],
)
def test_chance_saves_and_sound_in_set_up_point_to_start(use):
    class Early(Game):
        def __init__(self, console):
            use(console)

    with pytest.raises(RuntimeError, match=r"move this to the game's start\(\)"):
        Rig(Early)


def test_a_seed_fixes_the_numbers_and_they_are_even():
    def rolls(seed, count):
        console = Rig(Game, seed=seed).console
        return [console.randint(1, 6) for _ in range(count)]

    assert rolls(7, 20) == rolls(7, 20) != rolls(8, 20)
    many = rolls(0, 18000)
    pairs = Counter(zip(many, many[1:]))
    assert len(pairs) == 36 and 410 < min(pairs.values()) and max(pairs.values()) < 590
    firsts = Counter(rolls(seed, 1)[0] for seed in range(600))
    assert len(firsts) == 6 and min(firsts.values()) > 70


@pytest.mark.parametrize("now", [0, NEAR_WRAP])
def test_an_effect_interrupts_the_music_which_keeps_time(now):
    rig = Rig(Game, now=now)
    rig.console.music(Sound.from_notes("A4 - | A5:2", step=100))
    rig.console.play(Sound([(1000, 7), (2000, 200)]))
    rig.run(14)
    rig.runner.stop()
    assert rig.beeper.heard == [(0, 1000), (7, 2000), (207, 880), (400, 440), (433, 0)]


def test_an_effect_ends_by_itself():
    rig = Rig(Game)
    rig.console.play(Sound.sweep(200, 400, 25))
    rig.run(3)
    assert rig.beeper.heard == [(0, 200), (12, 400), (25, 0)]


def test_notes():
    assert list(Sound.from_notes("c4 F#4 Gb4:2", 100).tones) == [262, 100, 370, 80, 0, 20, 370, 200]
    for bad in ("H4", "C", "C9", "C4:x", "C##4", ":2"):
        with pytest.raises(ValueError, match="not a note|bad length"):
            Sound.from_notes(bad)


def test_holding_start_for_a_second_returns_from_a_game_with_its_own_size_rate_and_saves():
    class Inner(Counting):
        size = (20, 20)
        background = 3

        def start(self):
            self.console.save("best", 5)

    class Menu(Game):
        def __init__(self, console):
            self.inner = console.add(Inner)

        def update(self, pad):
            if pad.pressed(Button.START):
                self.console.switch(self.inner)

    rig = Rig(Menu)
    rig.keys.buttons = Button.START
    rig.run(100)
    assert rig.art()[-1] == "----" + "3" * 40 + "----"
    rig.keys.buttons = 0
    rig.run(1)
    rig.keys.buttons = Button.START
    rig.run(49)
    assert rig.runner.console is rig.game.inner
    rig.run(9)
    assert rig.art()[-1] == "." * 48
    assert (rig.game.inner.load("best"), rig.console.load("best")) == (5, 0)


def test_halting_silences_the_buzzer_and_says_why(capsys):
    rig = Rig(Game)
    rig.console.play(Sound([(440, 5000)]))
    rig.run(1)
    rig.glass.sent[:] = False
    rig.runner.halt("game.py:3: oops")
    shown = Rig()
    shown.draw(lambda screen: (screen.text("game.py:", 0, 0), screen.text("3: oops", 0, 8)))
    assert ((rig.glass.inks == 8) == (shown.glass.inks == 8)).all()
    assert rig.beeper.heard[-1][1] == 0
    assert "game.py:3: oops\n" in capsys.readouterr().out


def test_a_pool_lends_its_objects_and_may_change_during_a_loop():
    pool = Pool(object, 3)
    first, second, third = pool.spawn(), pool.spawn(), pool.spawn()
    assert pool.spawn() is None
    for item in pool:
        if item is not third:
            pool.free(item)
            pool.free(item)
    assert (list(pool), len(pool)) == ([third], 1)
    assert [pool.spawn(), pool.spawn()] == [first, second]
    pool.clear()
    assert not pool
