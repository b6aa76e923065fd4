"""Rebuilding what the build has worked out on the PC."""

from array import array


class BakedSound:
    """Stands in for a `Sound`, so that the code that builds one need not be in the heap."""

    def __init__(self, tones: bytes) -> None:
        self.tones = array("H", tones)
