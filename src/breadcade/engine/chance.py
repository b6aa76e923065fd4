"""Random numbers that are the same on every runtime."""

from typing import Final

SEED_MASK: Final = 0x3FFFFFFF


class Random:
    """Xorshift over two 16-bit words (period 2**32 - 1): cheap on an AVR, and it never leaves
    MicroPython's small integers."""

    def __init__(self) -> None:
        self.x = self.y = 1

    def seed(self, seed: int) -> None:
        self.x = seed & 0xFFFF
        self.y = seed >> 16 & 0x3FFF | 0x8000
        # Adding mixes where shifts alone would keep neighbouring seeds related.
        for _ in range(12):
            self.x = (self._next() + 0x9E37) & 0xFFFF
        self.y |= 1

    def _next(self) -> int:
        mixed = self.x ^ (self.x & 0x7FF) << 5
        self.x = self.y
        self.y ^= self.y >> 1 ^ mixed ^ mixed >> 3
        return (self.x + self.y) & 0xFFFF

    def below(self, limit: int) -> int:
        if not 0 < limit <= SEED_MASK:
            raise ValueError(f"cannot choose at random among {limit} numbers")
        return ((self._next() & 0x3FFF) << 16 | self._next()) % limit
