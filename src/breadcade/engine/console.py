"""What a game can ask of the machine it runs on."""

from collections.abc import Sequence

from breadcade.engine.chance import Random
from breadcade.engine.game import Game
from breadcade.engine.hardware import Hardware
from breadcade.engine.palette import Palette
from breadcade.engine.save_names import get_module_prefix
from breadcade.engine.saves import SaveNamespace
from breadcade.engine.screen import Screen
from breadcade.engine.sound import Mixer, Sound, Voice
from breadcade.engine.view import View
from breadcade.errors import UserError
from breadcade.portable import ON_HOST

MAX_FPS = 1000


class Services:
    """What all the games of one program share."""

    def __init__(self, hardware: Hardware) -> None:
        self.hardware = hardware
        self.chip = hardware.chip
        self.display = hardware.display
        self.random = Random()
        self.mixer = Mixer(hardware.speaker)
        self.saves = hardware.chip.create_save_store()
        self.consoles: list[Console] = []
        self.setting_up = True
        self.switch_to: Console | None = None

    def need_play(self, what: str) -> None:
        if self.setting_up:
            raise RuntimeError(
                f"{what} cannot be used in __init__, which for firmware runs on the PC:"
                " move this to the game's start() method"
            )


class Console:
    """`width` and `height` are the game's. `colour` is False on a one-bit panel, and
    `characters` is True on a character LCD."""

    screen: Screen

    def __init__(self, services: Services, game: type[Game], parent: Console | None) -> None:
        self._services = services
        display = services.display
        if ON_HOST:
            _validate_size(self, game)
        self.view = View(display, game.size, game.fill)
        self.width = self.view.width
        self.height = self.view.height
        self.colour = display.colour
        self.characters = display.cell_width > 0
        self.parent = parent
        self.save_namespace = create_save_namespace(game)
        services.consoles.append(self)
        # In two steps, so that helpers which `__init__` calls can use `self.console`.
        self.game = object.__new__(game)
        self.game.console = self
        game.__init__(self.game, self)
        if ON_HOST:
            _validate_settings(self.game)
        fps = self.game.fps
        self.period = int(1_000_000 // fps) if fps else 0

    def random(self, limit: int) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        self._services.need_play("random numbers")
        return self._services.random.below(limit)

    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + self.random(high - low + 1)

    def choice[Item](self, items: Sequence[Item]) -> Item:
        """One of the items of a list or tuple."""
        return items[self.random(len(items))]

    def play(self, sound: Sound) -> None:
        """Start an effect. It replaces the last one, and drowns the music while it lasts."""
        self._start(self._services.mixer.effect, sound, False)

    def music(self, tune: Sound | None, loop: bool = True) -> None:
        """Start a tune, or with None stop it."""
        self._start(self._services.mixer.music, tune, loop)

    def load(self, name: str, default: int = 0) -> int:
        """The number that this game last saved under `name`."""
        self._services.need_play("saves")
        return self._services.saves.load(self.save_namespace, name, default)

    def save(self, name: str, value: int) -> None:
        """Keep a whole number across power-offs. Saving often does no harm."""
        self._services.saves.save(self.save_namespace, name, self._validate_save(value))

    def save_max(self, name: str, value: int, defer: bool = False) -> None:
        """Save `value` unless a higher one is stored under `name`, even by another tab.

        With `defer`, a board on which a write could stall play holds the value in RAM until
        the game next saves or is left.
        """
        self._services.saves.save_max(self.save_namespace, name, self._validate_save(value), defer)

    def fits(self, game: type[Game]) -> bool:
        """In set-up: whether this board's screen is large enough for another game."""
        width, height = game.size or game.min_size
        return width <= self._services.display.width and height <= self._services.display.height

    def hardware(self) -> Hardware:
        """In set-up: the drivers, for diagnostics. A game that uses them is tied to them."""
        return self._services.hardware

    def add(self, game: type[Game]) -> Console:
        """In set-up: make another game. Its console is for `switch`, and reads its saves."""
        if not self._services.setting_up:
            raise RuntimeError("games can only be added in __init__")
        return Console(self._services, game, self)

    def switch(self, other: Console) -> None:
        """After this update, start another game. Holding START for a second comes back."""
        self._services.need_play("switch")
        self._services.switch_to = other

    def _start(self, voice: Voice, sound: Sound | None, loop: bool) -> None:
        services = self._services
        services.need_play("sound")
        if services.mixer.speaker is not None:
            voice.play(sound, loop, services.chip.ticks_us())
            services.mixer.busy = True

    def _validate_save(self, value: int) -> int:
        self._services.need_play("saves")
        is_integer = isinstance(value, int) or isinstance(value, bool)  # apart in MicroPython
        if not is_integer or not -0x80000000 <= value <= 0x7FFFFFFF:
            raise ValueError("only whole numbers of up to 32 bits can be saved")
        return int(value)


def create_save_namespace(game: type[Game]) -> SaveNamespace:
    return SaveNamespace(
        game.save_name or get_module_prefix(game.__module__) + "." + game.__name__,
        game.save_name or game.__module__ + "." + game.__name__,
    )


def _validate_size(console: Console, game: type[Game]) -> None:
    if not console.fits(game):
        width, height = game.size or game.min_size
        display = console.hardware().display
        raise UserError(
            f"{game.__name__} needs a screen of {width}x{height}, and this board's is"
            f" {display.width}x{display.height}: choose a board with a larger display"
        )


def _validate_settings(game: Game) -> None:
    name = type(game).__name__
    if not isinstance(game.background, int) or not isinstance(game.palette, Palette):
        raise UserError(
            f"{name}: self.background must be a colour number, and self.palette a"
            " Palette: call yours something else"
        )
    if not 0 <= game.fps <= MAX_FPS or 0 < game.fps < 1:
        raise UserError(f"{name}.fps is {game.fps}: use 1 to 1000, or 0 for unpaced")
