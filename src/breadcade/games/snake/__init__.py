"""Snake: eat, grow, and keep out of your own way."""

from breadcade.games.snake.game import Snake

__all__ = ["Snake"]
