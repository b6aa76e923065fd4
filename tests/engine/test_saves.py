import random

import pytest

from breadcade import Game
from breadcade.engine.log_store import LogStore
from breadcade.engine.save_log import FORMAT_1_HEADER, NO_NAMESPACE, SLOT_SIZE, SaveLog
from breadcade.engine.saves import SaveNamespace
from breadcade.saves.log_codec import DataType, decode_log
from tests.engine.rig import Flash, PowerCut, Rig
from tests.saves.samples import FORMAT_1_BANKS

DINO = SaveNamespace("dino", "dino")
SPACE = SaveNamespace("space-1/main.MyGame", "main.MyGame")
FARM = SaveNamespace("farm-2/main.MyGame", "main.MyGame")


def read_values(flash):
    entries = decode_log(b"".join(flash.banks))
    return {entry.key: entry.value for entry in entries if entry.namespace_id == 7}


def write_value(log, key, value):
    if isinstance(value, int):
        assert log.write_integer(key, 7, value)
    else:
        assert log.write_data(key, 7, DataType.BYTES, value, len(value))


def save_values(flash, namespace, values):
    store = LogStore(flash)
    for name, value in values.items():
        store.save(namespace, name, value)
    store.flush()
    return not store.has_failed


def load_values(flash, namespace, names):
    store = LogStore(flash)
    return {name: store.load(namespace, name, None) for name in names}


def create_format_1_flash(bank_size):
    flash = Flash(bank_size)
    for bank, data in zip(flash.banks, FORMAT_1_BANKS):
        bank[: len(data)] = data
    return flash


def test_log_keeps_old_or_new_value_after_power_cut_at_any_byte():
    # The data looks like a committed slot for key 1, which must never be parsed as one.
    decoy = Flash()
    write_value(SaveLog(decoy), 1, 666)
    data = bytes(decoy.banks[1][SLOT_SIZE : 2 * SLOT_SIZE])
    writes = [
        (1 + n % 3, data + b"x" * (n % 4) if n % 5 == 2 else n * 0x1020304) for n in range(20)
    ]
    budget = 0
    while True:
        flash, expected = Flash(128), {}
        flash.budget = budget
        log = SaveLog(flash)
        try:
            for key, value in writes:
                write_value(log, key, value)
                expected[key] = value
            break
        except PowerCut:
            flash.budget = -1
        log = SaveLog(flash)
        found = {key for key in (1, 2, 3) if log.find(key, 7)}
        actual = read_values(flash)
        assert actual in (expected, expected | {key: value}) and found == set(actual)
        write_value(log, key, 42)
        assert read_values(flash) == actual | {key: 42}
        budget += 1
    assert flash.erases >= 4 and budget > 800


@pytest.mark.parametrize("bank_size", [512, 4096])
def test_migration_keeps_every_value_after_power_cut_at_any_byte(bank_size):
    budget = 0
    while True:
        flash = create_format_1_flash(bank_size)
        flash.budget = budget
        try:
            save_values(flash, SPACE, {"count": 5})
            break
        except PowerCut:
            flash.budget = -1
        assert load_values(flash, SPACE, ["count"])["count"] in (-70000, 5)
        assert load_values(flash, DINO, ["best"]) == {"best": 900}
        budget += 1 if bank_size == 512 else 7
    assert load_values(flash, SPACE, ["count"]) == {"count": 5}
    assert load_values(flash, FARM, ["count"]) == {"count": None}
    assert load_values(flash, DINO, ["best"]) == {"best": 900}


def test_store_filled_by_format_1_stays_writable():
    flash, names = Flash(512), [f"level{n}" for n in range(50)]
    log = SaveLog(flash)
    log._write_slot(0, FORMAT_1_HEADER, 0, 1, NO_NAMESPACE)
    for index, name in enumerate(names, 1):
        log._write_slot(index * SLOT_SIZE, SPACE.get_format_1_key(name), 0, -index, NO_NAMESPACE)
    assert list(load_values(flash, SPACE, names).values()) == list(range(-1, -51, -1))
    expected = {name: 2**31 - 1 - index for index, name in enumerate(names)}
    assert save_values(flash, SPACE, expected)
    assert load_values(flash, SPACE, names) == expected


@pytest.mark.parametrize("content", [b"\xff", b"\0", random.Random(1).randbytes(128)])
def test_blank_or_foreign_storage_reads_as_empty_and_accepts_saves(content):
    flash = Flash(content=content)
    assert load_values(flash, DINO, ["best"]) == {"best": None}
    assert save_values(flash, DINO, {"best": 2})
    assert load_values(flash, DINO, ["best"]) == {"best": 2}


def test_corrupt_byte_never_gives_wrong_value_or_exception():
    original = Flash(128)
    save_values(original, DINO, {"best": 900})
    write_value(SaveLog(original), 1, b"some data")
    save_values(original, DINO, {"coins": 5})
    for offset in range(70):
        for mask in 0x01, 0x80:
            flash = Flash(128)
            flash.banks = [bytearray(bank) for bank in original.banks]
            flash.banks[1][offset] ^= mask
            values = load_values(flash, DINO, ["best", "coins"])
            assert values["best"] in (900, None) and values["coins"] in (5, None)


def test_newer_bank_wins_as_generations_wrap():
    flash = Flash(32)
    for value in range(600):
        save_values(flash, DINO, {"best": value})
        assert load_values(flash, DINO, ["best"]) == {"best": value}


def test_large_store_holds_many_games_with_their_names():
    flash, values = Flash(32768), {f"level{n}": n for n in range(30)}
    games = [SaveNamespace(f"game{n}", "main.MyGame") for n in range(8)]
    for game in games:
        assert save_values(flash, game, values)
    entries = decode_log(b"".join(flash.banks))
    assert {(entry.game, entry.name, entry.value) for entry in entries} == {
        (game.name, *item) for game in games for item in values.items()
    }


def test_full_labelled_store_keeps_free_space_for_changes():
    flash = Flash(4096)
    assert not save_values(flash, DINO, {f"level{n}": n for n in range(100)})
    erase_count = flash.erases
    for value in range(150):
        assert save_values(flash, DINO, {"level0": value})
    assert flash.erases <= erase_count + 2


class Hoarder(Game):
    save_name = "hoarder"
    update_count = 0

    def update(self, pad):
        self.update_count += 1
        self.console.save("count", self.console.load("count") + 1)


def test_full_store_is_reported_once_and_game_continues(capsys):
    flash, others = Flash(512), {f"level{n}": n for n in range(50)}
    assert save_values(flash, FARM, others)
    erase_count = flash.erases
    rig = Rig(Hoarder, flash=flash, size=(120, 40))
    rig.glass.write = lambda band, width, rows: setattr(rig.glass, "y", rig.glass.y + rows)
    rig.run(400)
    assert rig.game.update_count == 400
    assert capsys.readouterr().out.count("Saves full. Run\nbreadcade saves") == 1
    assert flash.erases == erase_count + 1
    assert save_values(flash, FARM, {"level7": -1})
    assert load_values(flash, FARM, others) == others | {"level7": -1}


def test_save_in_every_frame_writes_once_in_five_seconds_and_on_stop():
    rig = Rig(Hoarder, flash=Flash(512))
    rig.run(30 * 21)
    # Two writes a slot: the header, the first value, and five flushes.
    assert rig.chip.flash.writes == 2 * (2 + 5)
    rig.runner.stop()
    assert Rig(Hoarder, flash=rig.chip.flash).console.load("count") == 630
    assert Rig(Game, flash=rig.chip.flash).console.load("count") == 0


def test_save_max_stores_first_value_and_then_only_higher_ones():
    console = Rig(Game).console
    for value, expected in (-5, -5), (-9, -5), (7, 7), (3, 7):
        console.save_max("best", value)
        assert console.load("best") == expected


class Climber(Game):
    save_name = "dino"
    score = 0

    def update(self, pad):
        self.score += 1
        self.console.save_max("best", self.score, defer=True)


@pytest.mark.parametrize("has_fast_writes, expected", [(False, None), (True, 152)])
def test_deferred_maximum_is_written_in_play_only_where_that_is_fast(has_fast_writes, expected):
    flash = Flash()
    flash.has_fast_writes = has_fast_writes
    rig = Rig(Climber, flash=flash)
    rig.run(160)
    assert rig.console.load("best") == 160
    assert load_values(flash, DINO, ["best"])["best"] == expected
    rig.console.save_max("best", 5)
    rig.runner.saves.run(rig.chip.ticks_us())
    assert load_values(flash, DINO, ["best"]) == {"best": 160}
    rig.run(1)
    rig.runner.stop()
    assert load_values(flash, DINO, ["best"]) == {"best": 161}


def test_save_after_deferred_maximum_wins():
    console = Rig(Game).console
    console.save_max("best", 9, defer=True)
    console.save_max("other", 4, defer=True)
    console.save("other", 1)
    assert (console.load("best"), console.load("other")) == (9, 1)


def test_save_accepts_only_32_bit_integers():
    rig = Rig(Game)
    values = {"low": -(2**31), "high": 2**31 - 1, "minus": -1, "名": True}
    for name, value in values.items():
        rig.console.save(name, value)
    rig.runner.stop()
    console = Rig(Game, flash=rig.chip.flash).console
    assert {name: console.load(name) for name in values} == values
    for invalid in (2**31, 1.5, "ten"):
        for save in console.save, console.save_max:
            with pytest.raises(ValueError, match="only whole numbers"):
                save("x", invalid)
