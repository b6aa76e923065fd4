"""One sitting at the window: the game is started, replayed, restarted and reloaded."""

import random
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from breadcade.engine.chance import SEED_MASK
from breadcade.sim.replay import PadState, Replay
from breadcade.sim.save_sync import SaveSync
from breadcade.sim.session import Session
from breadcade.sim.watch import Watcher
from breadcade.tracebacks import describe

Launch = Callable[[int, Mapping[int, int]], Session]


class Player:
    """`script` is played first. With a `watcher`, errors are kept in `error` and not raised."""

    def __init__(
        self, launch: Launch, script: Replay, save_sync: SaveSync | None = None,
        watcher: Watcher | None = None, resume: bool = False,
    ) -> None:  # fmt: skip
        self.watcher = watcher
        self.resume = resume  # whether a reload returns to the same moment
        self.session: Session | None = None
        self.error = ""
        self.hurrying = False  # back to that moment
        self._launch = launch
        self._script = self._playing = script
        self._save_sync = save_sync
        self._pending: deque[tuple[int, PadState]] = deque()
        self._faults = 0
        self._draw_all = False
        self.restart()

    @property
    def running(self) -> bool:
        return self.session is not None and not self.error

    @property
    def replaying(self) -> bool:
        return bool(self._pending)

    @property
    def recording(self) -> Replay:
        """The inputs so far. A reload that failed on its way back has not lost any."""
        return self._playing if self.hurrying or not self.session else self.session.recording

    def restart(self, seed: int | None = None) -> None:
        script = self._script
        seed = script.choose_seed(seed, random.SystemRandom().randint(0, SEED_MASK))
        saves = self._save_sync.begin_run() if self._save_sync else script.saves
        self._begin(Replay(seed, script.board, dict(saves), script.runs), hurry=False)

    def reload(self) -> None:
        if self.resume:
            self._draw_all |= self.session is not None and self.session.draws_at_random
            self._begin(self.recording, hurry=True)
        else:
            self.restart(self._playing.seed)

    def step(self, hands: PadState) -> None:
        """One update, from the script while it lasts and then from the player."""
        session = self.session
        assert session is not None
        with self._guarded():
            if self._pending:
                count, state = self._pending.popleft()
                if count > 1:
                    self._pending.appendleft((count - 1, state))
                session.step(state, draw=not self.hurrying or self._draw_all)
                if self.hurrying and not self._pending:
                    self._finish_resume()
                    session.show()
            else:
                session.step(hands, live=True)
        for fault in session.faults[self._faults :]:
            print(f"fault on {session.board.name}: {fault}", file=sys.stderr)
            self._faults += 1

    def show(self) -> None:
        if self.session and self.running:
            with self._guarded():
                self.session.show()

    def keep_saves(self) -> None:
        if self._save_sync and self.session and not self.hurrying:
            self._save_sync.synchronize(self.session.save_store)

    def _finish_resume(self) -> None:
        self.hurrying = False
        if self._save_sync and self.session:
            self._save_sync.finish_resume(self.session.save_store)

    def _begin(self, script: Replay, hurry: bool) -> None:
        assert script.seed is not None
        self._playing = script
        self._pending = deque(script.runs)
        self.hurrying = hurry and bool(script.runs)
        self.error = ""
        self._faults = 0
        with self._guarded(), self.watcher.listening() if self.watcher else nullcontext():
            self.session = self._launch(script.seed, script.saves)
            if hurry and not self.hurrying:
                self._finish_resume()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self.watcher is None:
                raise
            self.watcher.add_folders()
            self.error = describe(error)
            print(self.error, file=sys.stderr)
