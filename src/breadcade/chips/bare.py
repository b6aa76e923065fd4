"""What the firmware build needs from a chip that has no operating system, and what they share."""

from collections.abc import Callable

from breadcade.chips.base import SPI, Chip, Listener, Pin, Storage
from breadcade.engine.log_store import LogStore
from breadcade.portable import Bytes


class BareChip(Chip):
    def __init__(self) -> None:
        # Filled in set-up: what to call for each interrupt, by its number in the datasheet.
        self.interrupts: dict[int, Callable[[], None]] = {}
        self.watchers: dict[int, Watchers] = {}

    def write_byte(self, byte: int) -> None:
        """Send one byte of `print` output. It must work with interrupts off."""
        raise NotImplementedError

    def storage(self) -> Storage:
        raise NotImplementedError

    def create_save_store(self) -> LogStore:
        return LogStore(self.storage())

    def watch(self, interrupt: int, listener: Listener, blank: Watchers) -> None:
        """In set-up: add a listener to an interrupt, whose watchers start out as `blank`."""
        watchers = self.watchers.setdefault(interrupt, blank)
        if listener not in watchers.listeners:
            watchers.listeners.append(listener)
        self.interrupts[interrupt] = watchers.notify


class Watchers:
    """The listeners whose pins share an interrupt."""

    def __init__(self) -> None:
        self.listeners: list[Listener] = []

    def acknowledge(self) -> None:
        """Clear the interrupt's flags, on a chip where taking it does not."""

    def notify(self) -> None:
        # First, so that an edge that comes while a listener runs interrupts again.
        self.acknowledge()
        for listener in self.listeners:
            listener.edge()


class BareSPI(SPI):
    """The D/C and CS lines around a bus that can `put` a byte and `wait`."""

    def __init__(self, dc: Pin, cs: Pin | None) -> None:
        self.dc = dc
        self.cs = cs

    def put(self, byte: int) -> None:
        raise NotImplementedError

    def select(self) -> None:
        """Call when the clock is at its idle level. The display is alone, so it stays selected."""
        self.dc.output(1)
        if self.cs is not None:
            # A rising CS makes the display forget half a byte from before a reset.
            self.cs.output(1)
            self.cs.write(0)

    def commands(self, script: Bytes, count: int) -> None:
        at = 0
        while at < count:
            self.wait()
            self.dc.write(0)
            self.put(script[at])
            self.wait()
            self.dc.write(1)
            arguments = script[at + 1]
            at += 2
            for _ in range(arguments):
                self.put(script[at])
                at += 1


def stir(total: int, noise: int) -> int:
    """Mix one more noisy reading into a seed."""
    return (total * 33 + noise) & 0x3FFFFFFF
