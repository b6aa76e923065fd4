"""A fixed number of objects for things that come and go."""

from collections.abc import Callable, Iterator

from breadcade.engine import guards
from breadcade.portable import ON_HOST


class Pool[Item]:
    """`Pool(Bullet, 8)` makes eight bullets in set-up. A `for` loop visits those in use, and may
    free or spawn as it goes."""

    def __init__(self, make: Callable[[], Item], size: int) -> None:
        if ON_HOST:
            guards.check_count("a Pool's size", size)
        self.size = size
        self._items = [make() for _ in range(size)]
        self.slots: list[Item | None] = [None] * size
        self._count = 0

    def spawn(self) -> Item | None:
        """A free object, as it was last left, or None if all are in use."""
        for index in range(self.size):
            if self.slots[index] is None:
                item = self._items[index]
                self.slots[index] = item
                self._count += 1
                return item
        return None

    def free(self, item: Item) -> None:
        """Give an object back. Doing so twice is harmless."""
        for index in range(self.size):
            if self.slots[index] is item:
                self.slots[index] = None
                self._count -= 1
                return

    def clear(self) -> None:
        for index in range(self.size):
            self.slots[index] = None
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        for item in self.slots:
            if item is not None:
                yield item
