"""Time, sound, seeds, saves and run-time stops, on the emulated chips."""

import itertools
import statistics

import pytest

from breadcade import Button
from breadcade.engine.notice import show
from breadcade.portable import utf8
from tests.chips.benches import PROBE, board, probe, same, tap
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow
each_chip = pytest.mark.parametrize("name", ["uno-oled", "pill-oled"])
each_buzzer = pytest.mark.parametrize("name", ["uno-oled", "uno-lcd", "pill-oled", "pill-lcd"])


def gaps(frames):
    return [later.start - earlier.start for earlier, later in itertools.pairwise(frames)]


def pitch(rig):
    """What the buzzer sounds over the next 50 ms."""
    pin = rig.board.parts["buzzer"].pins["pin"]
    before = len(rig.edges[pin])
    rig.run_for(50_000)
    times = [time for time, _ in rig.edges[pin][before:]]
    if times:
        return 1e6 * (len(times) - 1) / (2 * (times[-1] - times[0]))
    timers = [
        timer for timer in getattr(rig, "timers", ()) if pin in timer.PINS.get(timer.number, ())
    ]
    return timers[0].pitch(pin) if timers else -rig.level(pin)


@each_chip
def test_updates_keep_time(name):
    with probe(name).switch_on() as rig:
        rig.start().step(70)
        steady = gaps(rig.frames[10:])
        assert statistics.mean(steady) == pytest.approx(20_000, abs=2)
        assert max(steady) - min(steady) < 100


@each_chip
def test_updates_keep_time_when_the_clock_wraps(name):
    built = probe(name)
    laps = built.address_of("Clock.laps")
    last = 0x7FFF if name.startswith("uno") else 0x3FFF
    with built.switch_on() as rig:
        rig.start().step(10)
        # Leap to two seconds before the wrap, in strides that cannot be taken for going back.
        for lap in last // 3, last * 2 // 3, last - (last >> 9):
            rig.poke(laps, lap.to_bytes(2, "little"))
            rig.step(3)
        assert rig.peek(laps + 1) == last >> 8
        tap(rig, Button.DOWN, 5, 120)
        assert rig.peek(laps + 1) == 0
        tap(rig, Button.RIGHT, 5, 10)
        assert max(abs(gap - 20_000) for gap in gaps(rig.frames[30:])) < 100
        assert rig.serial.splitlines()[2:] == ["pressed 2", "pressed 8"]
        assert pitch(rig) == pytest.approx(440, rel=0.005)


@each_buzzer
def test_the_buzzer_is_in_tune_on_any_pin(name):
    with probe(name).switch_on() as rig:
        rig.start().step(10)
        assert pitch(rig) == 0
        tap(rig, Button.DOWN, 5)
        assert pitch(rig) == pytest.approx(440, rel=0.005)


@each_buzzer
def test_an_error_names_its_line_on_serial_and_display_and_stops_the_sound(name):
    line = next(n for n, text in enumerate(PROBE.open(), 1) if "one too many" in text)
    reference = Reference(PROBE, board(name), 1)
    with probe(name).switch_on() as rig:
        for each in rig, reference:
            each.start().step(10)
            for button in Button.DOWN, Button.UP, Button.UP:
                tap(each, button, 5, 12)
        rig.bench.hold(Button.UP)
        rig.run_for(500_000)
        message = rig.serial.splitlines()[-1]
        assert message.startswith(f"probe.py:{line}: ") and "index" in message
        assert pitch(rig) == 0
        runner = reference.runner
        show(runner.display, utf8(message), runner.renderer.band, runner.items.job)
        assert same(rig.glass(), reference.glass())
        assert rig.faults == []
        assert rig.stack <= probe(name).usage.stack


@each_chip
@pytest.mark.parametrize("foreign", [False, True])
def test_saves_survive_a_reset(name, foreign):
    size = 1024 if name.startswith("uno") else 2048
    storage = bytes(i * 7 & 0xFF for i in range(size)) if foreign else None
    for boot in 1, 2, 3:
        with probe(name).switch_on(storage=storage) as rig:
            rig.start().step(10)
            assert rig.serial.startswith(f"boot {boot}\n")
            assert rig.faults == []
            storage = rig.storage


@each_chip
def test_a_power_cut_at_any_write_leaves_the_old_save_or_the_new(name):
    def boot(storage):
        with probe(name).switch_on(storage=storage) as rig:
            return rig.start().serial.splitlines()[0]

    with probe(name).switch_on() as rig:
        rig.start().step()
        states = [rig.storage]
    with probe(name).switch_on(storage=states[0]) as rig:
        rig.start()
        while not rig.frames:
            rig.run_for(900 if name.startswith("uno") else 25)
            states += [rig.storage] * (rig.storage != states[-1])
    assert len(states) > 5
    assert [boot(state) for state in states] == ["boot 2"] * (len(states) - 1) + ["boot 3"]


@each_chip
def test_each_power_on_has_its_own_seed(name):
    seeds = set()
    for power_on in range(3):
        with probe(name, None).switch_on(power_on=power_on) as rig:
            seeds.add(int(rig.start().serial.split("seed ")[1]))
    assert len(seeds) == 3 and max(seeds) > 1 << 20


def test_a_blue_pill_with_no_crystal_runs_on_its_own_oscillator(monkeypatch):
    monkeypatch.setattr("tests.emulators.stm32.BluePill.has_crystal", False)
    with probe("pill-oled").switch_on() as rig:
        rig.start().step(20)
        assert rig.megahertz == 64
        assert gaps(rig.frames)[-1] == pytest.approx(20_000, abs=20)
        assert rig.faults == []
