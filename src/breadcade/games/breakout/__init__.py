"""Breakout: keep the ball up, and bring the wall down."""

from breadcade.games.breakout.game import Breakout

__all__ = ["Breakout"]
