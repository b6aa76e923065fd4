"""A player who never loses, and food that a test can choose."""

import random

from breadcade.games.snake.rules import DOWN, LEFT, RIGHT, UP


class SeededFood:
    def __init__(self, seed):
        self.random = random.Random(seed).randrange


class ChosenFood:
    """Puts food on the cell named by `cell`, which must be free. Give it the `rules` first."""

    rules = None
    cell = 0

    def random(self, limit):
        assert not self.rules.occupied(self.cell), f"food on the snake, in cell {self.cell}"
        return sum(not self.rules.occupied(cell) for cell in range(self.cell))


def hamiltonian(head, width, height):
    """The way on from `head` along a loop through every cell of a field of even height.

    Rows are swept to and fro, the starting row rightwards, and the last wraps to the first.
    """
    assert height % 2 == 0
    y, x = divmod(head, width)
    if (y - height // 2) % 2 == 0:
        return RIGHT if x < width - 1 else DOWN
    return LEFT if x > 0 else DOWN


def greedy(rules):
    """The safe way that ends nearest the food: quick to grow, and in the end bitten."""

    def cost(direction):
        cell = rules.beside(rules.head, direction)
        dx = abs(cell % rules.width - rules.food % rules.width)
        dy = abs(cell // rules.width - rules.food // rules.width)
        return rules.occupied(cell), min(dx, rules.width - dx) + min(dy, rules.height - dy)

    return min((way for way in (RIGHT, DOWN, LEFT, UP) if way != rules.heading ^ 2), key=cost)
