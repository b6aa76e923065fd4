"""Why a program is refused, and how that is told."""

import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from breadcade.errors import UserError

NO_HEAP = "a chip has no heap"


class Place(NamedTuple):
    path: str
    line: int

    @property
    def file(self) -> str:
        """The shortest name that tells the user which file."""
        path = Path(self.path)
        return f"{path.parent.name}/{path.name}" if path.stem == "__init__" else path.name

    @property
    def source(self) -> str:
        return linecache.getline(self.path, self.line).strip()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, order=True)
class Problem:
    place: Place
    why: str
    instead: str

    @property
    def is_set_up_work(self) -> bool:
        """Whether the code would be fine on the PC, rather than having the wrong types."""
        return NO_HEAP in self.why or "is not available" in self.why

    def __str__(self) -> str:
        return f"{self.place}: {self.why}\n    {self.place.source}\n  Instead: {self.instead}"


class Refused(UserError):
    """The program is not portable Python. `problems` holds every reason, in source order."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n\n".join(map(str, self.problems)))


class Refusal(Exception):
    """Abandons one expression or statement. With no reason, it follows from an earlier one."""

    def __init__(self, why: str = "", instead: str = "") -> None:
        self.why = why
        self.instead = instead


def describe_internal_error(error: Exception) -> Refusal:
    """Turn an exception of the compiler's own into a reason that can be given with a line."""
    if isinstance(error, RecursionError):
        return Refusal("this is nested too deeply to compile", "split it into simpler statements")
    return Refusal(
        f"the compiler cannot translate this ({type(error).__name__}: {str(error)[:120]})",
        "write it in a simpler form, and report it as a bug in Breadcade",
    )


@contextmanager
def report_internal_errors(place: Place) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        refusal = describe_internal_error(error)
        raise Refused([Problem(place, refusal.why, refusal.instead)]) from error
