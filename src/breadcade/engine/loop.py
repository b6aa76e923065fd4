"""The fixed-step loop that runs a game on some hardware."""

from typing import Final

from breadcade.chips.base import elapsed, later
from breadcade.engine import notice
from breadcade.engine.chance import SEED_MASK
from breadcade.engine.console import Console, Services
from breadcade.engine.drawlist import MAX_ITEMS, MAX_TEXT, DrawList
from breadcade.engine.game import Game
from breadcade.engine.hardware import Hardware
from breadcade.engine.pad import Button, Pad
from breadcade.engine.renderer import Renderer
from breadcade.engine.screen import Screen
from breadcade.errors import UserError
from breadcade.portable import utf8

DEFAULT_ITEMS: Final = 256
DEFAULT_TEXT: Final = 2048

# However slow the updates are, a picture is drawn this often.
STARVED_US: Final = 100_000
# Further behind than this, the game slows down rather than rushing to catch up.
HOPELESS_US: Final = 2_000_000
LEAVE_US: Final = 1_000_000

SAVE_FAILURE_MESSAGE: Final = "Saves full. Run\nbreadcade saves"  # fits a 16x2 LCD
SAVE_FAILURE_DURATION_US: Final = 2_000_000


class Runner:
    """Making one is set-up. Then `run`; or `start`, and `wait` and `tick` in turn."""

    def __init__(self, hardware: Hardware, game: type[Game], seed: int | None = None) -> None:
        if seed is not None and not 0 <= seed <= SEED_MASK:
            raise UserError(f"the seed must be from 0 to {SEED_MASK}, not {seed}")
        self.hardware = hardware
        self.chip = hardware.chip
        self.display = hardware.display
        self.inputs = hardware.inputs
        self.fixed_seed = seed
        self.seed = 0
        self.pad = Pad()
        self.services = services = Services(hardware)
        self.mixer = services.mixer
        self.saves = services.saves
        self.root = self.console = Console(services, game, None)
        services.setting_up = False
        self.reserve(DEFAULT_ITEMS, DEFAULT_TEXT)
        self.lit = False
        self.due = 0
        self.drawn = 0
        self.leaving = 0
        self.has_reported_save_failure = False

    def reserve(self, items: int, text: int) -> None:
        """In set-up: size the draw list, for games that state no size of their own."""
        consoles = self.services.consoles
        items = max([console.game.max_items or items for console in consoles])
        text = max([console.game.max_text or text for console in consoles])
        if not (0 <= items <= MAX_ITEMS and 0 <= text <= MAX_TEXT):
            raise UserError(f"max_items can be up to {MAX_ITEMS}, and max_text up to {MAX_TEXT}")
        self.items = DrawList(max(items, 1), max(text, 1))
        self.renderer = Renderer(self.display, self.root.view, self.items, self.chip.band_pixels)
        self.renderer.show(self.root.view)
        for console in consoles:
            console.screen = Screen(self.display, console.view, self.items)

    def run(self) -> None:
        self.start()
        while True:
            self.wait()
            self.tick()

    def start(self) -> None:
        self.chip.start()
        # The display first: starting its bus may claim a pin that an input needs.
        self.display.start()
        self.lit = True
        for source in self.inputs:
            source.start()
        if self.mixer.speaker is not None:
            self.mixer.speaker.start()
        self.seed = self.chip.entropy() & SEED_MASK if self.fixed_seed is None else self.fixed_seed
        self.services.random.seed(self.seed)
        self.console.game.start()
        self.announce()
        self.due = self.drawn = self.chip.ticks_us()

    def announce(self) -> None:
        """The seed is all it takes to play the same game again on the desktop."""
        print("seed", self.seed)

    def idle(self) -> int:
        """Keep the sound going. Returns the microseconds until there is more to do."""
        now = self.chip.ticks_us()
        left = elapsed(now, self.due)
        return min(left, self.mixer.run(now)) if self.mixer.busy else left

    def wait(self) -> None:
        """Sleep until the next update is due."""
        left = self.idle()
        while left > 0:
            self.chip.sleep_us(left)
            left = self.idle()

    def tick(self) -> bool:
        """One update, and a draw unless the next update is already due. Says whether it drew."""
        self.update()
        now = self.chip.ticks_us()
        period = self.console.period
        if self.mixer.busy:
            self.mixer.run(now)
        self.due = later(self.due, period) if period else now
        behind = elapsed(self.due, now)
        if behind > HOPELESS_US:
            self.due = now
        elif behind > 0 and elapsed(self.drawn, now) < STARVED_US:
            return False
        self.draw()
        if self.saves.busy:
            self._write_saves()
        self.drawn = self.chip.ticks_us()
        return True

    def update(self) -> None:
        pad = self.pad
        pad.begin()
        for source in self.inputs:
            source.poll(pad)
        pad.end()
        console = self.console
        console.game.update(pad)
        if console.parent is not None:
            self._watch_start(console)
        other = self.services.switch_to
        if other is not None:
            self.services.switch_to = None
            self.console = other
            self.leaving = 0
            self.mixer.silence()
            self.saves.flush()
            self.renderer.show(other.view)
            other.game.start()

    def draw(self) -> None:
        console = self.console
        game = console.game
        self.items.begin(int(game.background))
        if console.characters:
            self.display.clear_text()
        game.draw(console.screen)
        self.renderer.present(game.palette)

    def stop(self) -> None:
        """Leave the buzzer silent and every save written."""
        self.mixer.silence()
        self.saves.flush()

    def halt(self, message: str) -> None:
        """Stop because of an error, and say why on the serial port and the display."""
        self.mixer.silence()
        print(message)
        if self.lit:
            notice.show(self.display, utf8(message), self.renderer.band, self.items.job)
        self.saves.flush()

    def _write_saves(self) -> None:
        self.saves.run(self.chip.ticks_us())
        if self.saves.has_failed and not self.has_reported_save_failure:
            # The game pauses once to say so, and then continues without the value.
            self.has_reported_save_failure = True
            print(SAVE_FAILURE_MESSAGE)
            message = utf8(SAVE_FAILURE_MESSAGE)
            notice.show(self.display, message, self.renderer.band, self.items.job)
            self.renderer.show(self.console.view)
            self.due = later(self.chip.ticks_us(), SAVE_FAILURE_DURATION_US)

    def _watch_start(self, console: Console) -> None:
        # Only a press made in this game counts, not the one that chose it.
        if self.pad.pressed(Button.START) or (self.leaving and self.pad.held(Button.START)):
            self.leaving += console.period or max(elapsed(self.due, self.chip.ticks_us()), 1)
            if self.leaving + (console.period >> 1) >= LEAVE_US:
                self.services.switch_to = console.parent
        else:
            self.leaving = 0
