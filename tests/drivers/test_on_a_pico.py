"""Every driver, as it is installed on a Pico, does what it does under CPython."""

import re
from pathlib import Path

import numpy as np
import pytest

from breadcade.engine.loop import Runner
from breadcade.sim.bench import Bench
from tests.drivers.rig import board
from tests.drivers.tally import Tally
from tests.emulators import measure

pytestmark = pytest.mark.slow

GAME = Path(__file__).with_name("tally.py")
SPI = "sck = 18; mosi = 19; dc = 20; reset = 21; cs = 22"
BOARDS = {
    "ssd1306": dict(
        encoder="a = 0; b = 1",
        remote="pin = 2",
        keypad="rows = [10, 11, 12, 13]; columns = [14, 15, 16, 17]",
        tilt="part = 'mpu6050'; sda = 4; scl = 5",
    ),
    "hd44780": dict(display="part = 'hd44780'", tilt="part = 'adxl345'; sda = 2; scl = 3"),
    "sh1106": dict(display=f"part = 'sh1106'; {SPI}"),
}


def work_every_part(bench, run):
    run(0.1)
    for table in bench.inputs:
        control = [each for each in bench.controls if each.name.startswith(table)][1]
        control.work(True)
        run(0.005 if table in ("buttons", "keypad", "remote", "encoder") else 0.07)
        control.work(False)
        run(0.17 if table == "remote" else 0.07)
    if bench.board.display.name == "hd44780":
        bench.plug("display")
        run(1.1)


@pytest.mark.parametrize("name", BOARDS)
def test_on_micropython(name):
    wired = board("pico-ssd1306", **BOARDS[name])
    bench = Bench(wired)
    runner = Runner(bench.hardware, Tally, 1)
    runner.start()

    def run(seconds):
        end = bench.clock.now + seconds * 1e6
        while bench.clock.now + runner.idle() < end:
            runner.wait()
            runner.tick()
        bench.clock.advance(end - bench.clock.now)

    work_every_part(bench, run)
    tally = runner.console.game
    assert sum(tally.presses) + tally.knob - 10 == len(bench.inputs)

    with measure.started(GAME, wired) as pico:
        work_every_part(pico.bench, pico.run)
        assert np.array_equal(pico.glass(), bench.panel.glass()), pico.text
        assert pico.faults == []

        for control in pico.bench.controls:
            if control.name.endswith(".left"):
                control.work(True)
        measure.step(pico, 2)
        before = pico.marks[-1].allocations
        measure.step(pico, 5)
        assert pico.marks[-1].allocations == before


def test_the_self_test_finds_each_part_on_the_bus():
    wired = board("pico-ssd1306", tilt="part = 'mpu6050'; sda = 4; scl = 5")
    with measure.started("selftest", wired) as pico:
        assert re.findall(r"(0x..) answers", pico.text) == ["0x3C", "0x68"]
