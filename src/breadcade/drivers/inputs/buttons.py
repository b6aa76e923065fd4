"""Push buttons, each between a pin and ground."""

from collections.abc import Sequence

from breadcade.chips.base import Chip, Listener
from breadcade.drivers.inputs.contact import Contacts
from breadcade.engine.pad import Input, Pad

PULL_UP_US = 50


class Key(Listener):
    def __init__(self, chip: Chip, pin: int, button: int, contacts: Contacts) -> None:
        self.chip = chip
        self.contacts = contacts
        self.contact = contacts.add(button)
        self.pin = chip.pin(pin, self)

    def edge(self) -> None:
        self.contact.change(self.pin.read() == 0, self.chip.ticks_us())
        self.contacts.stirred = True


class Buttons(Input):
    def __init__(self, chip: Chip, keys: Sequence[tuple[int, int]]) -> None:
        """`keys` are (pin, pad button)."""
        self.chip = chip
        self.contacts = Contacts()
        self.keys = [Key(chip, pin, button, self.contacts) for pin, button in keys]

    def start(self) -> None:
        for key in self.keys:
            key.pin.input(True)
        self.chip.sleep_us(PULL_UP_US)
        for key in self.keys:
            key.edge()  # one that is already down makes no edge
            key.contact.reported = key.contact.presses  # and one that floated made false ones
            key.contact.held = key.contact.closed

    def poll(self, pad: Pad) -> None:
        contacts = self.contacts
        if contacts.stirred:
            contacts.report(self.chip.ticks_us())
        if contacts.held:
            pad.hold(contacts.held)
