"""Dino: run through the desert, over the cacti and under the birds."""

from breadcade.games.dino.game import Dino

__all__ = ["Dino"]
