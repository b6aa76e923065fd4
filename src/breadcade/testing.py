"""Playing a game in a test: scripted buttons in; state, pictures, tones and saves out."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from PIL import Image

from breadcade import boards, gameclass, loader
from breadcade.engine.game import Game
from breadcade.engine.pad import FULL_LEAN, Button
from breadcade.errors import UserError
from breadcade.pytest_plugin import RENEW
from breadcade.sim import replay
from breadcade.sim.replay import PadState
from breadcade.sim.session import GameSession, Picture

__all__ = ["Play"]


class Play:
    """A game switched on, before its first update. Its saves are fresh, and its own.

    `game` is a class, a path or a bundled name. With `wired`, buttons and knob go through the
    board's modelled parts and real drivers rather than straight to the pad. Without `draw`,
    the game is drawn only when the test looks, which makes bots faster.
    """

    def __init__(
        self,
        game: type[Game] | str | Path,
        board: str | Path | None = None,
        *,
        seed: int = loader.DEFAULT_SEED,
        saves: Mapping[str, int] | None = None,
        wired: bool = False,
        draw: bool = True,
    ) -> None:
        if isinstance(game, type):
            gameclass.check(game)
        self._source = game if isinstance(game, type) else loader.locate(game)
        self.board = boards.load(board or loader.home_board(game))
        if self.board.runtime == "fpga":
            raise UserError(f"{self.board.name} runs logic, not Python: use `breadcade run`")
        self._wired = wired
        self._draw = draw
        self._switch_on(seed, {}, saves or {})

    @staticmethod
    def replay(game: type[Game] | str | Path, file: str | Path) -> Play:
        """The game at the end of a recording, made with `breadcade play --record`."""
        recorded = replay.read(file)
        play = Play(game, recorded.board)
        play._switch_on(recorded.choose_seed(None, loader.DEFAULT_SEED), recorded.saves, {})
        for state in recorded:
            play._update(state)
        return play

    # Playing

    def wait(self, frames: int = 1) -> None:
        """Touch nothing for this many updates."""
        self.hold(0, frames)

    def hold(self, buttons: int, frames: int = 1) -> None:
        """Hold these buttons, and no others, for this many updates."""
        missing = buttons & ~self.bench.buttons if self._wired else 0
        if missing:
            names = " or ".join(button.name for button in Button if missing & button)
            raise UserError(f"{self.board.name} has no input that gives {names}")
        for _ in range(frames):
            self._update(PadState.holding(buttons))

    def press(self, buttons: int) -> None:
        """Down for one update, then up for one."""
        self.hold(buttons)
        self.wait()

    def turn(self, detents: int) -> None:
        """One update in which the knob turns this far clockwise."""
        self._update(PadState(knob=detents))

    def lean(self, x: int, y: int = 0, frames: int = 1) -> None:
        """Hold a stick here, from -127 to 127. Past half way it also counts as a direction."""
        for _ in range(frames):
            self._update(PadState.leaning(x, y), leaning=True)

    def until(self, done: Callable[[], object], holding: int = 0, limit: int = 10_000) -> int:
        """Play until `done()` is true, and return how many updates that took."""
        __tracebackhide__ = True
        began = self.frames
        while not done():
            if self.frames - began >= limit:
                raise AssertionError(f"it did not happen in {limit} updates")
            self.hold(holding)
        return self.frames - began

    def restart(self) -> None:
        """Switch off and on again. Only the saves are kept."""
        self.session.stop()
        self._switch_on(self.session.seed, self.session.saves, {})

    # Looking and listening

    @property
    def game(self) -> Any:
        """The object of the game that is running: under a menu, the chosen game's."""
        return self.session.runner.console.game

    @property
    def frames(self) -> int:
        return self.session.frames

    @property
    def texts(self) -> list[str]:
        """The strings passed to `screen.text` for the current picture."""
        self._show()
        return list(self.session.runner.texts)

    def saved(self, name: str, default: int = 0) -> int:
        return self.session.runner.console.load(name, default)

    def picture(self) -> Image.Image:
        """The glass, with one pixel for each of the panel's."""
        self._show()
        return Image.fromarray(self.session.glass())

    def art(
        self, x: int = 0, y: int = 0, width: int | None = None, height: int | None = None
    ) -> str:
        """Part of the picture, in the game's own pixels, as text art.

        A colour is its hex digit, and the background is `.`; one-bit panels show `#` and `.`.
        """
        rows = self._symbols()[y : None if height is None else y + height]
        return "\n".join("".join(row[x : None if width is None else x + width]) for row in rows)

    def assert_art(self, art: str, x: int = 0, y: int = 0) -> None:
        """The picture has this art with its top left at x, y. A `?` matches anything."""
        __tracebackhide__ = True
        wanted = art.lower().split()
        if not wanted or any(len(row) != len(wanted[0]) for row in wanted):
            raise ValueError("the art must be rows of equal length")
        found = self.art(x, y, len(wanted[0]), len(wanted)).split()
        if x < 0 or y < 0 or len("".join(found)) != len("".join(wanted)):
            raise AssertionError(f"at {x}, {y} the art does not lie within the picture")
        # The background may also be given by its digit.
        same = str.maketrans({f"{self._background():x}": "."} if self.game.console.colour else {})
        lines = [
            (a, b, all(p in ("?", q) for p, q in zip(a.translate(same), b)))
            for a, b in zip(wanted, found)
        ]
        if not all(matches for _, _, matches in lines):
            table = "\n".join(f"{a}   {b}{'' if matches else '   <'}" for a, b, matches in lines)
            raise AssertionError(f"at {x}, {y}, expected on the left and found:\n{table}")

    def assert_picture(self, file: str | Path) -> None:
        """The glass equals this PNG. `pytest --renew-pictures` writes the file instead."""
        __tracebackhide__ = True
        file, found = Path(file), self.picture()
        if file.exists():
            with Image.open(file) as reference:
                wanted = reference.convert("RGB")
            if wanted.size != found.size:
                problem = "is {}x{}, and the glass is {}x{}".format(*wanted.size, *found.size)
            else:
                rows, columns = np.nonzero((np.asarray(wanted) != np.asarray(found)).any(axis=2))
                if not len(rows):
                    return
                problem = (
                    f"differs in {len(rows)} pixels,"
                    f" between {columns.min()}, {rows.min()} and {columns.max()}, {rows.max()}"
                )
        else:
            problem = "does not exist"
        if os.environ.get(RENEW):
            file.parent.mkdir(parents=True, exist_ok=True)
            found.save(file, "PNG", optimize=True)
            return
        with NamedTemporaryFile(prefix=f"{file.stem}-", suffix=".png", delete=False) as copy:
            found.save(copy, "PNG")
        raise AssertionError(
            f"{file} {problem}. The game shows {copy.name};"
            " if that is right, run pytest with --renew-pictures"
        )

    def _switch_on(self, seed: int, keyed: Mapping[int, int], named: Mapping[str, int]) -> None:
        self.session = session = GameSession(self._source, self.board, seed, keyed)
        self.bench = session.bench
        self._leaning = False
        self.tones: list[int] = []  # every pitch started so far, in hertz
        for name, value in named.items():
            session.runner.root.save(name, value)
        session.start()

    def _update(self, state: PadState, leaning: bool = False) -> None:
        __tracebackhide__ = True
        if self._wired:
            self._work_parts(state, leaning)
            self.session.step(live=True, draw=self._draw)
        else:
            self.session.step(state, draw=self._draw)
        self.tones += [hertz for _, hertz in self.session.take_tones() if hertz]
        self.session.take_regions()
        self._check_parts()

    def _work_parts(self, state: PadState, leaning: bool) -> None:
        if self._leaning and not leaning:
            self.bench.lean(0, 0)
        self._leaning = leaning
        self.bench.hold(0 if leaning else state.buttons)
        if leaning:
            self.bench.lean(state.x / FULL_LEAN, state.y / FULL_LEAN)
        if state.knob:
            self.bench.turn(state.knob)

    def _show(self) -> None:
        self.session.show()
        self._check_parts()

    def _check_parts(self) -> None:
        __tracebackhide__ = True
        if self.bench.faults:
            raise AssertionError("a part was misused: " + "; ".join(self.session.faults))

    def _background(self) -> int:
        return self.session.runner.items.background - 1

    def _symbols(self) -> list[list[str]]:
        self._show()
        console = self.session.runner.console
        view = console.view
        glass: Picture = self.session.glass()
        if not console.characters:
            # The first of the panel's pixels to show each of the game's.
            xs = -(-np.arange(view.width) * (view.right - view.left) // view.width)
            ys = -(-np.arange(view.height) * (view.bottom - view.top) // view.height)
            glass = glass[np.ix_(view.top + ys, view.left + xs)]
        if not console.colour:
            symbols = np.where(glass.any(axis=2), "#", ".")
        else:
            # Panels keep only the top five or six bits of each channel.
            seen = glass.astype(int) @ (1 << 16, 1 << 8, 1) & 0xF8FCF8
            symbols = np.full(seen.shape, "?")
            colours = console.game.palette.colours
            for colour in reversed(range(len(colours))):
                symbols[seen == colours[colour] & 0xF8FCF8] = f"{colour:x}"
            symbols[seen == colours[self._background()] & 0xF8FCF8] = "."
        rows: list[list[str]] = symbols.tolist()
        return rows
