"""Board files: which chip, which parts, and how they are wired."""

from breadcade.boards.board import Board, Part
from breadcade.boards.reader import load, presets

__all__ = ["Board", "Part", "load", "presets"]
