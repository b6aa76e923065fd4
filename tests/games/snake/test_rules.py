import random

import pytest

from breadcade.games.snake.rules import (
    ATE,
    BITTEN,
    DOWN,
    LEFT,
    MOVED,
    NOWHERE,
    RIGHT,
    UP,
    WON,
    Rules,
)
from tests.games.snake.bot import ChosenFood, SeededFood, greedy, hamiltonian


def begin(width=8, height=6, length=3):
    """A snake heading right along the middle row, with the food out of its way in cell 0."""
    food = ChosenFood()
    rules = food.rules = Rules(width, height, food)
    rules.reset()
    while rules.length < length:
        rules.food = rules.beside(rules.head, RIGHT)
        assert rules.step() == ATE
    return rules


def walk(rules, *directions):
    for direction in directions:
        rules.turn(direction)
        outcome = rules.step()
    return outcome


def body(rules):
    cells = [rules.tail]
    while cells[-1] != rules.head:
        cells.append(rules.beside(cells[-1], rules.direction(cells[-1])))
    return cells


def test_starts_three_long_in_the_middle_heading_right():
    rules = begin()
    assert body(rules) == [26, 27, 28]
    assert (rules.heading, rules.score(), rules.over()) == (RIGHT, 0, False)


def test_set_up_asks_for_no_random_number():
    assert Rules(20, 16, source=None).over()


def test_a_tiny_field_is_refused():
    with pytest.raises(ValueError, match="at least 4x2 cells, not 3x9"):
        Rules(3, 9, SeededFood(0))


@pytest.mark.parametrize(
    ("path", "head"),
    [([RIGHT] * 4, 24), ([DOWN] * 3, 4), ([UP] * 4, 44), ([UP] + [LEFT] * 5, 23)],
)
def test_edges_wrap(path, head):
    rules = begin()
    assert walk(rules, *path) == MOVED
    assert rules.head == head


def test_reversing_is_ignored():
    rules = begin()
    walk(rules, LEFT)
    assert rules.head == 29


def test_two_quick_turns_are_made_in_order_and_a_third_is_dropped():
    rules = begin()
    for direction in (RIGHT, UP, UP, DOWN, LEFT, DOWN):
        rules.turn(direction)
    headings = []
    for _ in range(3):
        rules.step()
        headings.append(rules.heading)
    assert headings == [UP, LEFT, LEFT]


def test_the_head_may_follow_the_tail():
    rules = begin(length=4)
    assert walk(rules, UP, LEFT, DOWN) == MOVED
    assert rules.vacated == NOWHERE
    assert rules.occupied(rules.head)


def test_a_bite_ends_the_game_until_reset():
    rules = begin(length=5)
    assert walk(rules, UP, LEFT, DOWN) == BITTEN
    bitten = body(rules)
    assert walk(rules, LEFT) == BITTEN
    assert body(rules) == bitten
    rules.reset()
    assert [cell for cell in range(48) if rules.occupied(cell)] == [26, 27, 28]
    assert rules.step() == MOVED


def test_five_steps_a_second_at_first_then_faster_up_to_a_limit():
    rules = begin()
    times = []
    for length in (3, 4, 63, 300):
        rules.length = length
        times.append(rules.step_ms())
    assert times == [200, 198, 80, 80]


def test_every_free_cell_can_get_the_food():
    rules = Rules(4, 2, SeededFood(0))
    seen = set()
    for _ in range(60):
        rules.reset()
        seen.add(rules.food)
    assert seen == {0, 1, 2, 3, 7}


@pytest.mark.parametrize(("width", "height"), [(4, 2), (7, 4), (20, 16)])
def test_filling_the_field_wins(width, height):
    rules = Rules(width, height, SeededFood(1))
    rules.reset()
    while not rules.over():
        walk(rules, hamiltonian(rules.head, width, height))
    assert (rules.outcome, rules.length, rules.food) == (WON, width * height, NOWHERE)


@pytest.mark.parametrize("seed", range(4))
def test_the_packed_body_is_the_list_of_cells_last_visited(seed):
    chance = random.Random(seed)
    rules = Rules(7, 5, SeededFood(seed))
    for _ in range(1000):
        if rules.over():
            rules.reset()
            cells = body(rules)
        food, tail = rules.food, cells[0]
        if walk(rules, greedy(rules) if chance.random() < 0.8 else chance.randrange(4)) == BITTEN:
            assert rules.beside(rules.head, rules.heading) in cells[1:]
            continue
        cells = [*cells, rules.head][rules.head != food :]
        assert body(rules) == cells
        assert [cell for cell in range(35) if rules.occupied(cell)] == sorted(cells)
        assert (rules.neck, rules.length) == (cells[-2], len(cells))
        assert rules.vacated == (NOWHERE if tail in cells else tail)
        assert rules.food not in cells
