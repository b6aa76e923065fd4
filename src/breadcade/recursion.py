"""Raising Python's recursion limit while a build walks a game's code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def raise_recursion_limit(minimum: int) -> Iterator[None]:
    """Allow at least `minimum` frames, and restore the previous limit afterwards."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, minimum))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
