import pytest

from breadcade.engine.log_store import LogStore
from breadcade.engine.save_log import MemoryStorage
from breadcade.engine.saves import SaveNamespace
from breadcade.errors import UserError
from breadcade.saves.log_codec import decode_log, encode_log
from tests.saves.samples import create_entry

VALUES = [-(2**31), True, 0.1, "", "héllo 名", b"\0\xff\xff", [], [1, False, 2.5, "a", b"b"]]


@pytest.mark.parametrize("bank_size", [512, 32768])
def test_every_type_survives_compactions_by_another_game(bank_size):
    entries = [create_entry("rpg", f"v{index}", value) for index, value in enumerate(VALUES)]
    storage = MemoryStorage(bytearray(encode_log(entries, bank_size)))
    store = LogStore(storage)
    for score in range(400):
        store.save(SaveNamespace("dino", "dino"), "best", score)
        store.flush()
    assert store.log.generation > 2
    decoded = decode_log(bytes(storage.image))
    assert repr([entry.value for entry in decoded]) == repr([*VALUES, 399])
    assert decoded[1].name == ("v1" if bank_size > 512 else None)
    assert store.load(SaveNamespace("rpg", "rpg"), "v4", -1) == -1


@pytest.mark.parametrize("value", ["x" * 500, ["x" * 70_000]])
def test_encode_log_rejects_what_does_not_fit(value):
    with pytest.raises(UserError, match="only 1 of 2 values fit the board's 512 bytes"):
        encode_log([create_entry("a", "x", 1), create_entry("a", "y", value)], 512)
