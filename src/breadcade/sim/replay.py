"""A run as text: where it started, and the pad in each update. docs/commands.md has the format."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

from breadcade import boards, outputs
from breadcade.engine.chance import SEED_MASK
from breadcade.engine.pad import FULL_LEAN, Button
from breadcade.errors import UserError

HEADER = "breadcade replay"
VERSION = 1
MAX_BYTES = 16 << 20
MAX_LINES = 250_000
MAX_UPDATES = 10_000_000
MAX_SAVES = 10_000
# A recording stops short of MAX_LINES, leaving room for its heading and saves.
MAX_RUNS = MAX_LINES - MAX_SAVES - 100
# The group is quoted text, which is kept.
COMMENT = re.compile(r'("[^"]*")|(?:^|\s)#.*')


class PadState(NamedTuple):
    """All that a game can learn from its pad in one update."""

    buttons: int = 0
    x: int = 0
    y: int = 0
    knob: int = 0

    @staticmethod
    def holding(buttons: int) -> PadState:
        """Direction buttons lean the pad all the way."""
        x = bool(buttons & Button.RIGHT) - bool(buttons & Button.LEFT)
        y = bool(buttons & Button.DOWN) - bool(buttons & Button.UP)
        return PadState(int(buttons), x * FULL_LEAN, y * FULL_LEAN)

    @staticmethod
    def leaning(x: int, y: int) -> PadState:
        """A stick past half way also counts as direction buttons."""
        half = FULL_LEAN // 2
        across = (x < -half) * Button.LEFT | (x > half) * Button.RIGHT
        return PadState(across | (y < -half) * Button.UP | (y > half) * Button.DOWN, x, y)


IDLE = PadState()


@dataclass
class Replay:
    """`saves` maps replay keys to values. `runs` is the pad, as (updates, state)."""

    seed: int | None = None
    board: str | None = None
    saves: dict[int, int] = field(default_factory=dict)
    runs: list[tuple[int, PadState]] = field(default_factory=list)
    updates: int = field(init=False)

    def __post_init__(self) -> None:
        self.updates = sum(count for count, _ in self.runs)

    def __iter__(self) -> Iterator[PadState]:
        return chain.from_iterable(repeat(state, count) for count, state in self.runs)

    @property
    def full(self) -> bool:
        return len(self.runs) >= MAX_RUNS or self.updates >= MAX_UPDATES

    def then_idle(self) -> Iterator[PadState]:
        """The pad in each update, without end."""
        return chain(self, repeat(IDLE))

    def choose_seed(self, given: int | None, otherwise: int) -> int:
        """A seed that the user gives wins over the replay's own."""
        return next(seed for seed in (given, self.seed, otherwise) if seed is not None)

    def add(self, state: PadState, count: int = 1) -> None:
        self.updates += count
        if self.runs and self.runs[-1][1] == state:
            count += self.runs.pop()[0]
        self.runs.append((count, state))

    def text(self, folder: Path = Path()) -> str:
        """As it is saved in `folder`, which a board file's path counts from."""
        lines = [f"{HEADER} {VERSION}"]
        if self.board is not None:
            lines.append(_format_board(self.board, folder))
        if self.seed is not None:
            lines.append(f"seed {self.seed}")
        lines += [f"save {key:08x} {value}" for key, value in sorted(self.saves.items())]
        lines += ["", "# How many updates, then what the pad does in each of them."]
        lines += _format_runs(self.runs)
        return "\n".join(lines) + "\n"

    def write(self, path: Path) -> None:
        outputs.write_atomically(path, self.text(path.parent).encode())

    def append_to(self, path: Path) -> None:
        """Add to the replay at `path`, which this one started with, the updates that follow it."""
        original = read(path)
        if self.updates <= original.updates:
            return
        continuation = Replay()
        for state in islice(self, original.updates, None):
            continuation.add(state)
        lines = _format_runs(continuation.runs)
        if original.seed is None:
            lines.insert(0, f"seed {self.seed}")
        if original.board is None and self.board is not None:
            lines.insert(0, _format_board(self.board, path.parent))
        data = path.read_bytes()
        newline = "\r\n" if b"\r\n" in data else "\n"
        outputs.write_atomically(path, data.rstrip() + newline.join(["", *lines, ""]).encode())


def read(path: str | Path) -> Replay:
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read the replay {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} is too large: a replay can be up to {MAX_BYTES >> 20} MB")
    try:
        replay = parse(data.decode("utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text: if it is a replay, save it as UTF-8") from None
    if replay.board is not None and _is_file(replay.board):
        replay.board = str(path.parent / replay.board)
    return replay


def parse(text: str, name: str = "replay") -> Replay:
    lines = re.split(r"\r\n?|\n", text, maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise UserError(f"{name} is too long: a replay can have up to {MAX_LINES:,} lines")
    replay = None
    for number, line in enumerate(lines, 1):
        line = COMMENT.sub(lambda match: match[1] or "", line).strip()
        if not line:
            continue
        try:
            if replay is None:
                _check_header(line)
                replay = Replay()
            else:
                _read_line(replay, line)
        except ValueError as error:
            raise UserError(f"{name}:{number}: {error}") from None
    if replay is None:
        raise UserError(f"{name} is empty: a replay starts with `{HEADER} {VERSION}`")
    return replay


def _is_file(board: str) -> bool:
    return board.lower() not in boards.presets()


def _format_board(board: str, directory: Path) -> str:
    if _is_file(board):
        path = Path(board).resolve()
        with suppress(ValueError):  # on Windows, no relative path leads to another drive
            path = Path(os.path.relpath(path, directory.resolve()))
        board = path.as_posix() if _is_file(path.as_posix()) else f"./{path}"
    return f'board "{board}"' if "#" in board else f"board {board}"


def _format_runs(runs: list[tuple[int, PadState]]) -> list[str]:
    return [f"{count} {_words(state)}".rstrip() for count, state in runs]


def _words(state: PadState) -> str:
    plain = PadState.holding(state.buttons)
    words = [button.name for button in Button if state.buttons & button]
    for axis in ("x", "y", "knob"):
        if getattr(state, axis) != getattr(plain, axis):
            words.append(f"{axis}={getattr(state, axis)}")
    return " ".join(words)


def _check_header(line: str) -> None:
    words = line.lower().split(maxsplit=3)
    if words[:2] != HEADER.split() or len(words) != 3:
        raise ValueError(f"this is not a replay: one starts with `{HEADER} {VERSION}`")
    if words[2] != str(VERSION):
        raise ValueError(
            f"this replay is version {words[2]:.20}, and this Breadcade reads version {VERSION}"
        )


def _read_line(replay: Replay, line: str) -> None:
    if len(line) > 1000:
        raise ValueError("a line can have up to 1,000 characters")
    first, rest = (*line.split(maxsplit=1), "")[:2]
    setting = first.lower()
    if setting in ("seed", "board") and getattr(replay, setting) is not None:
        raise ValueError(f"the {setting} is given twice: keep one")
    if setting == "seed":
        replay.seed = _number(rest, "the seed", 0, SEED_MASK)
    elif setting == "board":
        if not rest or not rest.isprintable():
            raise ValueError("write `board` and then a preset's name or a board file")
        replay.board = re.sub(r'^"(.+)"$', r"\1", rest)
    elif setting == "save":
        key, value = (*rest.split(maxsplit=1), "", "")[:2]
        if not re.fullmatch(r"[0-3][0-9a-fA-F]{7}", key):
            raise ValueError("a save is `save KEY VALUE`, with the 8-digit key that was recorded")
        replay.saves[int(key, 16)] = _number(value, "a saved value", -(2**31), 2**31 - 1)
        if len(replay.saves) > MAX_SAVES:
            raise ValueError(f"a replay can have up to {MAX_SAVES:,} saves")
    elif first[0].isalpha():
        raise ValueError(
            f"'{first}' starts no line: write seed, board, save or a number of updates, as in `5 A`"
        )
    else:
        replay.add(_state(rest), _number(first, "the number of updates", 1, MAX_UPDATES))
        if replay.updates > MAX_UPDATES:
            raise ValueError(f"a replay can have up to {MAX_UPDATES:,} updates")


def _state(text: str) -> PadState:
    buttons = 0
    axes: dict[str, int] = {}
    for word in re.findall(r"\w+\s*=\s*[^\s,]*|[^\s,+|]+", text):
        name, equals, value = (part.strip() for part in word.lower().partition("="))
        if name in axes:
            raise ValueError(f"{name} is given twice: keep one")
        if equals and name in ("x", "y", "knob"):
            axes[name] = _number(value, name, -FULL_LEAN, FULL_LEAN)
        elif word.upper() in Button.__members__:
            buttons |= Button[word.upper()]
        else:
            known = " ".join(Button.__members__)
            raise ValueError(f"'{word}' is not on the pad, which has {known}, x=, y= and knob=")
    return PadState.holding(buttons)._replace(**axes)


def _number(text: str, what: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[-+]?\d{1,12}", text) or not low <= int(text) <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not '{text}'")
    return int(text)
