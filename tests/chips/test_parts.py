"""Any part on any chip: the drivers, compiled, against the models that the desktop uses."""

import pytest

from breadcade.boards.catalogue import KINDS
from tests.chips.benches import BOARDS, PROBE, board, probe, same
from tests.emulators.firmware import emulate
from tests.emulators.rig import Reference

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("chip", ["atmega328p", "stm32f103"])
def test_the_boards_here_have_every_part(chip):
    wired = [board(name) for name in BOARDS if board(name).chip == chip]
    names = {part.name for each in wired for part in each.parts.values()}
    assert names == {kind.name for kind in KINDS}


def work_every_control(rig):
    rig.start()
    # A large panel's first picture leaves a slow chip some updates behind.
    rig.step(60)
    for control in rig.bench.controls:
        control.work(True)
        rig.step(5)
        control.work(False)
        rig.step(10)


@pytest.mark.parametrize("name", BOARDS)
def test_every_input_is_heard_and_the_glass_matches_the_desktop(name, capsys):
    reference = Reference(PROBE, board(name), 1)
    work_every_control(reference)
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) == 1 + len(reference.bench.controls)
    with probe(name).switch_on() as rig:
        work_every_control(rig)
        assert rig.serial.splitlines() == [printed[0], "seed 1", *printed[1:]]
        assert same(rig.glass(), reference.glass())
        assert rig.faults == []
        assert rig.stack <= probe(name).usage.stack


@pytest.mark.parametrize(("name", "second_bus"), [("uno-oled", 1), ("pill-oled", 2)])
def test_the_selftest_scans_the_i2c_buses(name, second_bus):
    run = emulate("selftest", board(name), 3)
    assert [line for line in run.serial.splitlines() if "answers" in line] == [
        "I2C bus 1: 0x3C answers (OLED)",
        f"I2C bus {second_bus}: 0x68 answers (MPU6050)",
    ]
    assert run.faults == []
