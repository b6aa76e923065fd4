"""An infrared remote that speaks NEC, through a 38 kHz receiver whose output idles high."""

from collections.abc import Sequence

from breadcade.chips.base import TICKS_MASK, Chip, Listener, elapsed, later
from breadcade.engine.pad import Input, Pad

# Each limit lies between two nominal times. A bit is judged by burst and gap together, since a
# receiver lengthens the one by what it takes from the other.
LEADER_BURST_US = 6_000  # 9,000 against 562
LEADER_GAP_US = 3_300  # 4,500 against a repeat's 2,250
LONGEST_GAP_US = 6_000
SHORTEST_BIT_US = 750
ONE_US = 1_690  # 2,250 against 1,125
LONGEST_BIT_US = 3_000

# A held key repeats every 108 ms, which is 51 ms after the end of its frame.
AFTER_FRAME_US = 70_000
AFTER_REPEAT_US = 130_000

BITS = 32
IDLE = 0xFF
QUEUE = 4


class Decoder(Listener):
    def __init__(self, chip: Chip, pin: int) -> None:
        self.chip = chip
        self.pin = chip.pin(pin, self)
        self.level = 1
        self.edge_at = 0
        self.burst = 0
        self.bit = IDLE
        self.frame = bytearray(4)
        # The last whole frame, from any remote.
        self.address = -1
        self.command = -1
        self.repeatable = False
        self.held_until = 0
        # The last few presses, as address and command; `presses` counts them all.
        self.addresses = [0] * QUEUE
        self.commands = bytearray(QUEUE)
        self.presses = 0

    def edge(self) -> None:
        level = self.pin.read()
        if level == self.level:
            return
        now = self.chip.ticks_us()
        length = min((now - self.edge_at) & TICKS_MASK, 0x3FFF)
        self.level = level
        self.edge_at = now
        if level:
            self.burst = length
        elif length > LONGEST_GAP_US:
            self.bit = IDLE
        elif self.burst >= LEADER_BURST_US:
            self._leader(length >= LEADER_GAP_US, now)
        elif self.bit != IDLE:
            self._bit(self.burst + length, now)

    def holding(self, now: int) -> bool:
        return 0 < elapsed(now, self.held_until) <= AFTER_REPEAT_US + LONGEST_GAP_US

    def _leader(self, data_follows: bool, now: int) -> None:
        # Some remotes repeat whole frames, so a leader too keeps the key down.
        if self.repeatable and self.holding(now):
            self.held_until = later(now, AFTER_FRAME_US if data_follows else AFTER_REPEAT_US)
        self.bit = 0 if data_follows else IDLE
        if data_follows:
            self.repeatable = False

    def _bit(self, length: int, now: int) -> None:
        if not SHORTEST_BIT_US <= length <= LONGEST_BIT_US:
            self.bit = IDLE
            return
        frame = self.frame
        at = self.bit >> 3 & 3
        frame[at] = frame[at] >> 1 | (0x80 if length >= ONE_US else 0)
        self.bit = (self.bit + 1) & 0xFF
        if self.bit < BITS:
            return
        self.bit = IDLE
        if frame[2] ^ frame[3] != 0xFF:
            return
        address = frame[0] if frame[0] ^ frame[1] == 0xFF else frame[1] << 8 | frame[0]
        if address != self.address or frame[2] != self.command or not self.holding(now):
            self.address = self.addresses[self.presses & (QUEUE - 1)] = address
            self.command = self.commands[self.presses & (QUEUE - 1)] = frame[2]
            self.presses = (self.presses + 1) & 0xFF
        self.repeatable = True
        self.held_until = later(now, AFTER_FRAME_US)


class Remote(Input):
    label = "remote"

    def __init__(self, chip: Chip, pin: int, keys: Sequence[tuple[int, int]], address: int) -> None:
        """`keys` are (command, pad button). An address over 0xFF is an extended one."""
        self.chip = chip
        self.decoder = Decoder(chip, pin)
        self.address = address
        self.commands = bytes([command for command, _ in keys])
        self.buttons = bytes([button for _, button in keys])
        self.reported = 0
        self.held = 0

    def start(self) -> None:
        self.decoder.pin.input(True)

    def poll(self, pad: Pad) -> None:
        decoder = self.decoder
        if decoder.presses != self.reported:
            if (decoder.presses - self.reported) & 0xFF > QUEUE:
                self.reported = (decoder.presses - QUEUE) & 0xFF
            at = self.reported & (QUEUE - 1)
            button = self._button(decoder.addresses[at], decoder.commands[at])
            if button and button == self.held:
                self.held = 0  # a second press of one key needs a release before it
            else:
                self.held = button
                self.reported = (self.reported + 1) & 0xFF
        elif self.held and not decoder.holding(self.chip.ticks_us()):
            self.held = 0
        if self.held:
            pad.hold(self.held)

    def raw(self, index: int) -> int:
        return self.decoder.command if index else self.decoder.address

    def _button(self, address: int, command: int) -> int:
        if address == self.address:
            for i in range(len(self.commands)):
                if self.commands[i] == command:
                    return self.buttons[i]
        return 0
