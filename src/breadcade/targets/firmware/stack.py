"""The deepest that the stack can go, from the linked program's frames and calls."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from breadcade.targets.firmware.image import Symbol


@dataclass
class Routine:
    """`frame` includes the return address. A jump to another routine happens with it gone."""

    frame: int = 0
    calls: set[str] = field(default_factory=set)
    jumps: set[str] = field(default_factory=set)


class Owners:
    """Which routine an address is in."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        # Of two names for one address, the last stands for both.
        self.symbols = sorted(
            {symbol.address: symbol for symbol in sorted(symbols, key=lambda s: s.size)}.values(),
            key=lambda symbol: symbol.address,
        )
        self.starts = [symbol.address for symbol in self.symbols]

    def __getitem__(self, address: int) -> str:
        return self.symbols[bisect_right(self.starts, address) - 1].name


def deepest(
    routines: dict[str, Routine], main: str, handlers: Sequence[str], interrupt_bytes: int,
    after_stop: str,
) -> int:  # fmt: skip
    """Interrupts do not nest, so at most one handler is on top of the main program.

    A run-time stop throws the stack away and calls `after_stop`, which is like a second `main`.
    """
    known = {after_stop: routines[after_stop].frame} if after_stop in routines else {}
    path: list[str] = []
    loops = 0

    def depth(name: str) -> int:
        nonlocal loops
        if name in path and name != after_stop:
            # Nothing recurses, but the C library's assembly jumps to and fro between its names.
            loops += 1
            return 0
        if name not in known:
            before = loops
            found = measure(name)
            if loops != before:
                return found
            known[name] = found
        return known[name]

    def measure(name: str) -> int:
        routine = routines[name]
        path.append(name)
        below = max(map(depth, routine.calls), default=0)
        found = max([routine.frame + below, *map(depth, routine.jumps)])
        path.pop()
        return found

    roots = [root for root in (main, after_stop) if root in routines]
    interrupted = max((interrupt_bytes + depth(name) for name in handlers), default=0)
    return max(map(measure, roots)) + interrupted
