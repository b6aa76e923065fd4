"""Reading the two files in which format 1 kept a MicroPython board's saves."""

from typing import Final

from breadcade.engine.save_log import NO_NAMESPACE, SLOT_SIZE, MemoryStorage, SaveLog

BANK_SIZE: Final = 512


def read_values(file_name: str) -> dict[int, int]:
    """Return the values by their keys. `file_name` has a `%d` for the bank."""
    image = bytearray(b"\xff" * 2 * BANK_SIZE)
    for bank in range(2):
        try:
            with open(file_name % bank, "rb") as file:
                data = file.read(BANK_SIZE)
        except OSError:  # this bank was never written
            continue
        image[bank * BANK_SIZE : bank * BANK_SIZE + len(data)] = data
    log = SaveLog(MemoryStorage(image))
    log.open()
    values = {}
    for offset in range(SLOT_SIZE, log.end, SLOT_SIZE):
        log.load_record(offset)
        if log.get_namespace_id() == NO_NAMESPACE:
            values[log.get_key()] = log.get_value()
    return values
