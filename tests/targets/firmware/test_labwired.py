"""The Blue Pill on labwired, an STM32F103 model that owes nothing to ours.

It runs even when pins are not set up, so their registers are asserted.
"""

import json
from pathlib import Path

import labwired
import pytest

from breadcade.sim.parts import model
from tests.chips.benches import probe, same
from tests.emulators.rig import Reference
from tests.targets.firmware.test_breakout import PILL, SEED, breakout

pytestmark = pytest.mark.slow

GPIO = {"A": 0x40010800, "B": 0x40010C00}
PULLED, ALTERNATE, ALTERNATE_OPEN_DRAIN = 0x8, 0xA, 0xE


def pin(sim, name):
    """Its four configuration bits, and its output bit, which chooses a pull-up."""
    port, line = GPIO[name[1]], int(name[2:])
    return sim.read_u32(port + line // 8 * 4) >> line % 8 * 4 & 15, sim.read_u32(
        port + 12
    ) >> line & 1


def show(panel, frames):
    """Give our panel model what labwired saw written to the display."""
    transfers = []
    for frame in frames:
        payload = frame["payload"]
        if frame["bus"] == "i2c1" and payload["kind"] == "data":
            transfers[-1][2].append(payload["byte"])
        elif frame["bus"] == "i2c1":
            transfers.append((payload["kind"], frame["at"], bytearray()))
    for kind, seconds, data in transfers:
        if kind == "addrwrite":
            panel.write(data, seconds * 1e6, 400_000)


def switch_on(folder, elf, **wiring):
    chip = Path(labwired.__file__).parent / "configs/chips/stm32f103.yaml"
    (folder / "game.elf").write_bytes(elf)
    (folder / "board.yaml").write_text(json.dumps({"name": "pill", "chip": str(chip), **wiring}))
    return labwired.Sim(folder / "game.elf", system=folder / "board.yaml", uart="uart1")


def test_breakout_boots_sets_up_its_pins_draws_and_answers_the_accelerometer(tmp_path):
    built = breakout(PILL)
    parts = [
        {"id": part, "type": part, "connection": bus, "config": {"i2c_address": address}}
        for part, bus, address in (("oled-ssd1306", "i2c1", 0x3C), ("mpu6050", "i2c2", 0x68))
    ]
    reference = Reference("breakout", built.board, SEED).start()
    panel = model(built.board.display)
    with switch_on(tmp_path, built.contents, external_devices=parts) as sim:
        sim.expect(f"seed {SEED}\n", timeout="100ms")
        sim.run_for("8ms")
        show(panel, sim.frames())
        assert same(panel.glass(), reference.step().glass()) and panel.glass().any()

        # 8 MHz crystal times 9, APB1 at half, the converter at a sixth; two wait states.
        assert sim.read_u32(0x40021004) == 0x001D840A
        assert sim.read_u32(0x40022000) & 7 == 2
        assert sim.read_u32(0x40013808) == 72_000_000 // 115200
        assert [pin(sim, name)[0] for name in ("PB8", "PB9", "PB10", "PB11")] == [
            ALTERNATE_OPEN_DRAIN
        ] * 4
        assert sim.read_u32(0x40010004) & 2, "I2C1 is not remapped to PB8 and PB9"
        for unit in 0x40005400, 0x40005800:
            assert [sim.read_u32(unit + at) for at in (0x04, 0x1C, 0x20)] == [36, 0x8000 | 30, 11]
        assert [pin(sim, name) for name in ("PA6", "PA8", "PB1")] == [(PULLED, 1)] * 3
        edges = 1 << 1 | 1 << 6 | 1 << 8
        assert [sim.read_u32(0x40010400 + at) for at in (0, 8, 12)] == [edges] * 3
        assert [sim.read_u32(0x40010008 + at) for at in (0, 4, 8)] == [0x10, 0, 0]
        assert sim.read_u32(0xE000E100) == 1 << 7 | 1 << 23 | 1 << 28
        assert pin(sim, "PA7")[0] == pin(sim, "PA9")[0] == ALTERNATE
        assert [sim.read_u32(0x40000400 + at) for at in (0x18, 0x20, 0x28)] == [0x6000, 0x10, 71]

        sim.set_input("ax", -0.5)
        reference.bench.lean(1, 0)
        sim.run_for("17ms")
        show(panel, sim.frames())
        title = reference.glass().copy()
        assert same(panel.glass(), reference.step().glass()) and not same(panel.glass(), title)
        assert panel.faults == []


def test_with_nothing_on_its_buses_it_seeds_itself_saves_and_takes_pin_interrupts(tmp_path):
    built = probe("pill-oled", None)
    knob = [
        {"id": f"PA{line}", "kind": "button", "peripheral": "gpioa", "pin": line,
         "signal": "input", "active_high": False}
        for line in (6, 8)
    ]  # fmt: skip
    with switch_on(tmp_path, built.image.elf, board_io=knob) as sim:
        sim.expect(r"boot 1\nseed \d+\n", timeout="50ms")
        for line, closed in (6, True), (8, True), (6, False), (8, False):
            sim.set_pin(f"PA{line}", closed)
            # labwired does not lead pins to EXTI, so the line is triggered through SWIER.
            sim.write_u32(0x40010410, 1 << line)
            sim.run_for("200us")
        sim.expect("turned 1\n", timeout="30ms")
        saves = sim.read_memory(0x0800F800, 2048)
    with built.switch_on(storage=saves) as rig:
        assert rig.start().serial.startswith("boot 2\n")
