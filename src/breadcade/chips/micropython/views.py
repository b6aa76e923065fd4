"""Parts of buffers, without allocating."""

from typing import Final

from breadcade.portable import Bytes, kernel

STEP: Final = 32


@kernel
def copy(target: bytearray, source: Bytes, start: int, count: int) -> None:
    for i in range(count):
        target[i] = source[start + i]


class Views:
    """`machine` sends whole buffers, and slicing allocates, so every slice is made beforehand.

    A long transfer is a head, of whole steps, and a tail that is copied to a small buffer.
    """

    def __init__(self) -> None:
        self.small = bytearray(STEP)
        self.tails = [memoryview(self.small)[:count] for count in range(STEP + 1)]
        self.heads: list[tuple[Bytes, list[memoryview]]] = []

    def head(self, buffer: Bytes, count: int) -> memoryview:
        if count < STEP:
            return self.tails[0]
        for known, views in self.heads:
            if known is buffer:
                return views[count // STEP]
        whole = memoryview(buffer)
        views = []
        for end in range(0, len(buffer) + 1, STEP):
            views.append(whole[:end])
        self.heads.append((buffer, views))
        return views[count // STEP]

    def tail(self, buffer: Bytes, start: int, count: int) -> memoryview:
        copy(self.small, buffer, start, count)
        return self.tails[count]
