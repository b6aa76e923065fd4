"""The build for stock MicroPython: the same source, rewritten and compiled to .mpy files."""

from breadcade.targets.micropython.folder import build, check
from breadcade.targets.micropython.install import flash

__all__ = ["build", "check", "flash"]
