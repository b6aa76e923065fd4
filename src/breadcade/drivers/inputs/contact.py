"""A bouncing switch, seen by an interrupt and reported once per update."""

from breadcade.chips.base import TICKS_MASK

SETTLE_US = 8_000


class Contact:
    """A press counts at its first edge, so debouncing adds no delay.

    The interrupt alone writes what `change` writes, and the poll alone what `report` writes,
    so neither has to lock the other out.
    """

    def __init__(self, button: int) -> None:
        self.button = button
        self.closed = False
        self.presses = 0
        self.pressed_at = 0
        self.opened_at = TICKS_MASK - SETTLE_US
        self.reported = 0
        self.held = False

    def change(self, closed: bool, now: int) -> None:
        if closed == self.closed:
            return
        self.closed = closed
        if not closed:
            self.opened_at = now
        elif (now - self.opened_at) & TICKS_MASK >= SETTLE_US:
            self.pressed_at = now
            self.presses = (self.presses + 1) & 0xFF

    def report(self, now: int) -> bool:
        """Update `held`, and say whether there is more to tell at the next update."""
        closed = self.closed
        if self.reported != self.presses:
            # Two presses between updates are told one after the other, with a release between.
            self.held = not self.held
            if self.held:
                self.reported = (self.reported + 1) & 0xFF
        elif closed != self.held:
            since = self.opened_at if closed else self.pressed_at
            if SETTLE_US <= (now - since) & TICKS_MASK <= TICKS_MASK - SETTLE_US:
                self.held = closed
        return self.reported != self.presses or closed != self.held


class Contacts:
    """Several of them. `stirred` lets a poll skip them all while nothing happens."""

    def __init__(self) -> None:
        self.each: list[Contact] = []
        self.stirred = False
        self.held = 0

    def add(self, button: int) -> Contact:
        contact = Contact(button)
        self.each.append(contact)
        return contact

    def report(self, now: int) -> None:
        self.stirred = False
        held = 0
        for contact in self.each:
            if contact.report(now):
                self.stirred = True
            if contact.held:
                held |= contact.button
        self.held = held
