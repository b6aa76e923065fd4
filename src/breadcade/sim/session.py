"""A game being played on a modelled board, one update at a time."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from breadcade import loader
from breadcade.boards import Board
from breadcade.boards.reader import PRESETS
from breadcade.chips.base import elapsed
from breadcade.engine.game import Game
from breadcade.engine.hardware import Hardware
from breadcade.engine.loop import Runner
from breadcade.engine.pad import Input, Pad
from breadcade.engine.screen import Screen
from breadcade.sim.bench import Bench
from breadcade.sim.parts.base import Control
from breadcade.sim.replay import IDLE, PadState, Replay
from breadcade.sim.save_store import SimSaveStore

Picture = NDArray[np.uint8]

# Game code takes no modelled time, so without this an unpaced game's clock could stand still.
UNPACED_US = 1000


class Traffic(NamedTuple):
    """On the display's bus."""

    bytes: int = 0
    micros: float = 0


class Session:
    """What the window and the commands need, whether the game is software or an FPGA's logic."""

    controls: Sequence[Control] = ()
    hint = ""  # about keys that do something else here
    caption = ""
    draws_at_random = False  # if so, leaving draws out changes the game

    def __init__(self, board: Board, seed: int, save_store: SimSaveStore) -> None:
        self.board = board
        self.seed = seed
        self.save_store = save_store
        self.saves = save_store.values  # by their replay keys
        self.recording = Replay(seed, _board_argument(board))
        self.frames = 0
        self.draws = 0
        self.sent = Traffic()  # by the last update

    @property
    def now(self) -> int:
        """Modelled microseconds since the game started."""
        raise NotImplementedError

    @property
    def period(self) -> int:
        """Microseconds from one update to the next; 0 if the game is unpaced."""
        raise NotImplementedError

    @property
    def due(self) -> int:
        """When the next update is."""
        return self.now

    @property
    def faults(self) -> list[str]:
        """The rules of their datasheets that the parts saw broken."""
        return []

    def step(self, state: PadState = IDLE, live: bool = False, draw: bool = True) -> None:
        """One update. The pad is `state`, and with `live` also what the board's own inputs say."""
        raise NotImplementedError

    def rest(self, until: int) -> None:
        """Let time pass, though no further than `due`."""

    def lean(self, x: float, y: float) -> None:
        """Lean the board's stick or tilt sensor, if it has one: from -1 to 1."""

    def show(self) -> None:
        """Draw the last update, if a slow bus made the loop skip it."""

    def stop(self) -> None:
        """Switch off."""

    def glass(self) -> Picture:
        """Rows of RGB pixels, one for each of the panel's."""
        raise NotImplementedError

    def picture(self) -> Picture:
        """The glass as the eye sees it, such as a character LCD with its gaps."""
        return self.glass()

    def take_tones(self) -> list[tuple[int, int]]:
        """Each change of pitch since the last call, as (`now`, hertz)."""
        raise NotImplementedError

    def take_regions(self) -> list[tuple[int, int, int, int]]:
        """The boxes of `picture` that were sent since the last call: x, y, width, height."""
        return []

    def _record(self, state: PadState) -> None:
        self.frames += 1
        if not self.recording.full:
            self.recording.add(state)


class GameSession(Session):
    """The engine and the real drivers, on a bench of modelled parts."""

    def __init__(
        self,
        game: type[Game] | str | Path,
        board: Board,
        seed: int = loader.DEFAULT_SEED,
        saves: Mapping[int, int] | None = None,
    ) -> None:
        """This is the game's set-up. `start` switches it on."""
        self.bench = Bench(board)
        super().__init__(board, seed, self.bench.chip.store)
        self.saves.update(saves or {})
        if isinstance(game, type):
            random.seed(seed)  # as loading does
        else:
            game = loader.load(game, seed)
        self.controls = self.bench.controls
        self._hands = _Hands()
        self.bench.hardware.inputs.append(self._hands)
        self.runner = _Runner(self.bench.hardware, game, seed)
        self._began = 0

    @property
    def now(self) -> int:
        return int(self.bench.clock.now) - self._began

    @property
    def period(self) -> int:
        return self.runner.console.period

    @property
    def due(self) -> int:
        return self.now + max(elapsed(self.runner.chip.ticks_us(), self.runner.due), 0)

    @property
    def faults(self) -> list[str]:
        return self.bench.faults

    def start(self) -> GameSession:
        self.recording.saves = dict(self.saves)
        self.runner.start()
        self._began = int(self.bench.clock.now)
        return self

    def step(self, state: PadState = IDLE, live: bool = False, draw: bool = True) -> None:
        self._hands.state = state
        self._hands.live = live
        self.runner.drawing = draw
        self.sent = Traffic()
        self.runner.wait()
        before, began = self._traffic(), self.now
        try:
            self.runner.tick()
        finally:
            # An update that fails is recorded too, so that the replay shows the failure.
            pad = self.runner.pad
            self._record(PadState(int(pad.buttons), pad.x, pad.y, pad.knob))
        self._count(before)
        if not self.period:
            self.bench.clock.advance(max(began + UNPACED_US - self.now, 0))

    def rest(self, until: int) -> None:
        while (left := min(self.runner.idle(), until - self.now)) > 0:
            self.runner.chip.sleep_us(left)

    def lean(self, x: float, y: float) -> None:
        self.bench.lean(x, y)

    def show(self) -> None:
        if self.runner.stale:
            before = self._traffic()
            self.runner.paint()
            self._count(before)

    def stop(self) -> None:
        self.runner.stop()

    def glass(self) -> Picture:
        return self.bench.panel.glass()

    def picture(self) -> Picture:
        return self.bench.panel.picture()

    def take_tones(self) -> list[tuple[int, int]]:
        return [(int(at) - self._began, hertz) for at, hertz in self.bench.take_tones()]

    def take_regions(self) -> list[tuple[int, int, int, int]]:
        return self.bench.take_regions()

    def _traffic(self) -> Traffic:
        return Traffic(self.bench.bus_bytes, self.bench.bus_us)

    def _count(self, before: Traffic) -> None:
        after = self._traffic()
        self.sent = Traffic(after.bytes - before.bytes, after.micros - before.micros)
        self.draws += not self.runner.stale
        self.draws_at_random = self.runner.draws_at_random


class _Runner(Runner):
    """Knows whether the glass is behind, and can leave it so, for bots that never look."""

    def __init__(self, hardware: Hardware, game: type[Game], seed: int) -> None:
        super().__init__(hardware, game, seed)
        self.drawing = True
        self.draws_at_random = False
        self.stale = True
        self.texts: list[str] = []  # of the last picture
        for console in self.services.consoles:
            console.screen = _Overheard(console.screen, self.texts)

    def announce(self) -> None:
        """Standard output is the game's."""

    def update(self) -> None:
        self.stale = True
        super().update()

    def draw(self) -> None:
        if self.drawing:
            self.paint()

    def paint(self) -> None:
        self.texts.clear()
        before = self._chance()
        super().draw()
        self.draws_at_random |= before != self._chance()
        self.stale = False

    def _chance(self) -> object:
        return self.services.random.x, self.services.random.y, random.getstate()


class _Overheard(Screen):
    def __init__(self, screen: Screen, texts: list[str]) -> None:
        vars(self).update(vars(screen))
        self._texts = texts

    def text(self, text: str, *arguments: Any, **keywords: Any) -> None:
        super().text(text, *arguments, **keywords)
        self._texts.append(str(text))


_Overheard.__name__ = "Screen"  # as an AttributeError calls it


class _Hands(Input):
    """The last input to be polled, so that it can add to the others or overrule them."""

    state = IDLE
    live = False

    def start(self) -> None:
        pass

    def poll(self, pad: Pad) -> None:
        if not self.live:
            pad.buttons = pad.analogue = pad.x = pad.y = pad.knob = 0
        # Directions go in as a stick's do, which leaves x and y as they are given.
        pad.hold(self.state.buttons & ~0x0F)
        pad.lean(self.state.x, self.state.y, self.state.buttons)
        pad.turn(self.state.knob)


def _board_argument(board: Board) -> str:
    """What `--board` takes to give this board."""
    return board.name if board.path.parent == PRESETS else str(board.path)
