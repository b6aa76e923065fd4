"""CPython's behaviour where MicroPython's differs. A board gets only what its game mentions."""
