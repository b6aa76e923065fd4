import itertools
import random

import pytest

from tests.drivers.rig import Rig


def write(rig, column, row, text):
    rig.text |= {(column + at, row): character for at, character in enumerate(text)}


def test_glyphs_make_the_bitmap_and_text_fills_the_rest():
    rig = Rig("uno-lcd1602")
    write(rig, 5, 0, "Score 12")
    write(rig, 15, 1, "!")
    rig.paint()
    assert rig.panel.cells() == [b"\0\1\2\3 Score 12   ", b"\4\5\6\7           !"]
    assert rig.whole()
    assert rig.faults == rig.panel.warnings == []


def test_text_covers_the_bitmap_until_it_goes():
    rig = Rig("uno-lcd1602")
    write(rig, 0, 0, "SNAKE")
    rig.paint()
    assert rig.panel.cells()[0] == b"SNAKE".ljust(16)
    rig.text.clear()
    rig.paint()
    assert rig.whole()


@pytest.mark.parametrize("size", ["16x2", "20x2", "16x4", "20x4"])
def test_any_run_of_changes_leaves_the_whole_picture(size):
    rig = Rig("uno-lcd1602", display=f"size = '{size}'")
    columns, rows = map(int, size.split("x"))
    cells = [(c, r) for c in range(columns) for r in range(rows) if c > 3 or r > 1]
    chance = random.Random(3)
    for _ in range(40):
        rig.text |= {cell: chance.choice("ab") for cell in chance.sample(cells, 12)}
        x, y = chance.randrange(18), chance.randrange(14)
        rig.inks[y : y + 3, x : x + 3] ^= 2
        rig.paint((x, y, 3, 3))
        shown = rig.panel.cells()
        assert all(chr(shown[r][c]) == rig.text.get((c, r), " ") for c, r in cells)
        assert rig.whole()
    assert rig.faults == []


def test_a_step_of_two_glyph_rows_is_one_transfer_of_at_most_30_bytes():
    rig = Rig("pico-lcd1602")
    costs = []
    for ends in itertools.combinations(itertools.product(range(0, 20, 5), range(16)), 2):
        for x, y in ends:
            rig.inks[y, x] ^= 2
        before = rig.bus_us
        costs.append(rig.paint(*((x, y, 1, 1) for x, y in ends)))
        assert rig.bus_us - before == pytest.approx(90 * costs[-1] + 20)
    assert max(costs) <= 30
    assert sorted(costs)[len(costs) // 2] == 21  # the least possible
    assert rig.whole()


def test_an_unchanged_frame_sends_nothing():
    rig = Rig("uno-lcd1602")
    write(rig, 5, 0, "Best 7")
    rig.paint()
    assert rig.paint() == 0


@pytest.mark.parametrize(("said", "actual"), [(0x27, 0x3F), (0x3F, 0x27), (0x21, 0x21)])
def test_it_finds_the_backpack(said, actual):
    rig = Rig("uno-lcd1602", start=False, display=f"address = {said}")
    rig.panel.address = actual
    rig.start()
    assert rig.whole()


@pytest.mark.parametrize("half", [None, *range(16)])
@pytest.mark.parametrize("outputs", [0x08, 0x0D])
def test_it_starts_from_any_nibble_that_a_reset_cut_off(half, outputs):
    rig = Rig("uno-lcd1602")
    rig.panel.half, rig.panel.outputs = half, outputs
    rig.inks ^= 2
    rig.start()
    assert rig.whole()
    assert not [fault for fault in rig.faults if "busy" in fault]


# With the last three, a command with the nibble 2 would hide the slip from the check.
@pytest.mark.parametrize("seed", [*range(20), 32, 72, 87])
def test_it_recovers_from_a_lost_nibble_in_mid_play(seed):
    rig = Rig("uno-lcd1602")
    chance = random.Random(seed)
    rig.idle(chance.random())
    rig.panel.slip()
    slipped = rig.clock.now
    for step in range(10):
        x, y = chance.randrange(20), chance.randrange(16)
        rig.inks[y, x] ^= 2
        write(rig, 6, 0, f"{step:3}")
        rig.paint((x, y, 1, 1))
        rig.idle(0.1)
    rig.idle(1.9 - (rig.clock.now - slipped) / 1e6)
    assert rig.whole()
    assert rig.panel.cells()[0][4:] == b"    9       "


def test_a_backpack_that_cannot_be_read_is_not_restarted_for_ever():
    rig = Rig("uno-lcd1602", start=False)
    rig.panel.rw_grounded = True
    rig.start()
    before = rig.bus_bytes
    rig.idle(3.1)
    assert rig.whole()
    assert rig.bus_bytes - before == 3 * 2  # its address and one byte, once a second
