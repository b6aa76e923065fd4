"""A 4x4 matrix keypad without diodes. At rest all rows are low, so any key makes an edge."""

from collections.abc import Sequence

from breadcade.chips.base import Chip, Listener
from breadcade.drivers.inputs.contact import Contacts
from breadcade.engine.pad import Input, Pad

# A column's pull-up needs this long to undo the row before.
SETTLE_US = 20


class Matrix(Listener):
    def __init__(
        self,
        chip: Chip,
        rows: Sequence[int],
        columns: Sequence[int],
        keys: Sequence[tuple[int, int]],
    ) -> None:
        self.chip = chip
        self.rows = [chip.pin(number) for number in rows]
        self.columns = [chip.pin(number, self) for number in columns]
        self.buttons = bytearray(16)
        for place, button in keys:
            self.buttons[place] = button
        self.contacts = Contacts()
        for button in sorted({button for _, button in keys}):
            self.contacts.add(button)
        self.down = bytearray(4)  # for each row, its columns
        self.active = 0  # the columns that had a key down in the last scan
        self.scanning = True  # until the first scan is over

    def edge(self) -> None:
        # A scan makes edges of its own. They leave the columns as the scan found them.
        if not self.scanning and self._low_columns() != self.active:
            self.scan()

    def scan(self) -> None:
        self.scanning = True
        self._read_rows()
        if not self._ghosts():
            self._tell(self._buttons(), self.chip.ticks_us())
        self.contacts.stirred = True
        self.scanning = False

    def is_down(self, place: int) -> bool:
        return self.down[place >> 2] >> (place & 3) & 1 != 0

    def _read_rows(self) -> None:
        # Rows that are not being read float: driven high, two keys would short two outputs.
        rows = self.rows
        for at in range(4):
            rows[at].input(False)
        active = 0
        for at in range(4):
            rows[at].output(0)
            self.chip.sleep_us(SETTLE_US)
            self.down[at] = self._low_columns()
            rows[at].input(False)
            active |= self.down[at]
        for at in range(4):
            rows[at].output(0)
        self.active = active

    def _tell(self, buttons: int, now: int) -> None:
        for contact in self.contacts.each:
            contact.change(buttons & contact.button != 0, now)

    def _low_columns(self) -> int:
        low = 0
        for at in range(4):
            if self.columns[at].read() == 0:
                low |= 1 << at
        return low & 15

    def _ghosts(self) -> bool:
        """Three keys on the corners of a rectangle make the fourth read as down too."""
        for a in range(4):
            for b in range(a):
                shared = self.down[a] & self.down[b]
                if shared & (shared - 1):
                    return True
        return False

    def _buttons(self) -> int:
        buttons = 0
        for place in range(16):
            if self.is_down(place):
                buttons |= self.buttons[place]
        return buttons


class Keypad(Input):
    label = "keypad"

    def __init__(
        self,
        chip: Chip,
        rows: Sequence[int],
        columns: Sequence[int],
        keys: Sequence[tuple[int, int]],
    ) -> None:
        """`keys` are (place counted along the rows, pad button)."""
        self.chip = chip
        self.matrix = Matrix(chip, rows, columns, keys)
        self.contacts = self.matrix.contacts

    def start(self) -> None:
        for column in self.matrix.columns:
            column.input(True)
        self.matrix.scan()

    def poll(self, pad: Pad) -> None:
        contacts = self.contacts
        # A second key in a column makes no edge, and one in mid-scan is not heard.
        if contacts.stirred or self.matrix.active:
            if self.matrix.active:
                self.matrix.scan()
            self.matrix.edge()
            contacts.report(self.chip.ticks_us())
        if contacts.held:
            pad.hold(contacts.held)

    def raw(self, index: int) -> int:
        """The row or the column of a key that is down, or -1."""
        for place in range(16):
            if self.matrix.is_down(place):
                return place & 3 if index else place >> 2
        return -1
