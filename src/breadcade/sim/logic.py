"""An FPGA's simulated logic, played as any other game is."""

from breadcade.boards import Board
from breadcade.sim.replay import IDLE, PadState
from breadcade.sim.save_store import SimSaveStore
from breadcade.sim.session import Picture, Session, Traffic
lazy from breadcade.fpga.machine import Machine


class LogicSession(Session):
    def __init__(self, machine: Machine, board: Board, seed: int) -> None:
        super().__init__(board, seed, SimSaveStore())
        self.machine = machine
        self.hint = machine.help
        self._tones: list[tuple[int, int]] = []
        self._hertz = 0

    @property
    def now(self) -> int:
        return self.frames * self.period

    @property
    def period(self) -> int:
        return int(1_000_000 // self.machine.fps)

    @property
    def faults(self) -> list[str]:
        return self.machine.faults

    def step(self, state: PadState = IDLE, live: bool = False, draw: bool = True) -> None:
        self.machine.step(state.buttons)
        self._record(PadState.holding(state.buttons))
        self.draws += 1
        self.sent = Traffic(self.machine.sent_bytes, self.machine.sent_us)
        self.caption = self.machine.caption
        if self.machine.tone != self._hertz:
            self._hertz = self.machine.tone
            self._tones.append((self.now, self._hertz))

    def glass(self) -> Picture:
        return self.machine.image()

    def take_tones(self) -> list[tuple[int, int]]:
        tones, self._tones = self._tones, []
        return tones
