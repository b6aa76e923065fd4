import pytest

from breadcade import Button
from breadcade.games.duel.arena import THEMES
from breadcade.games.duel.fighter import State
from breadcade.games.duel.opponents import Master, Ronin, Rookie
from breadcade.games.duel.shuriken import Place
from tests.games.duel.ring import MASTER, ROOKIE, fight, in_the_air


@pytest.mark.slow
@pytest.mark.parametrize(("better", "worse"), [(Ronin, Rookie), (Master, Ronin), (Master, Rookie)])
def test_each_level_beats_those_below_it_from_either_side_in_every_arena(better, worse):
    play, match = fight()
    console = play.game.console
    for theme in THEMES:
        wins = 0
        for number in range(20):
            kinds = (better, worse) if number % 2 else (worse, better)
            red = kinds[0](console, match, match.red, match.blue)
            blue = kinds[1](console, match, match.blue, match.red)
            match.begin(theme, False)
            for _ in range(20_000):
                match.update(red.holds(), blue.holds())
                for fighter in (match.red, match.blue):
                    assert not fighter.in_play() or 8 <= fighter.top() <= 104
                if match.over():
                    break
            assert match.over()
            wins += (match.red if number % 2 else match.blue).score == 5
        assert wins >= 14, theme.name


def test_the_rookie_charges_for_anything_up_to_two_seconds():
    play, match = fight(ROOKIE)
    rookie = play.game.opponents[ROOKIE]
    assert {rookie.choose() for _ in range(1000)} == set(range(61))
    play.until(lambda: match.blue.state == State.LEAPING, limit=63)
    assert match.blue.charge == rookie.plan


def test_the_master_answers_a_careless_leap_with_a_stomp():
    play, match = fight(MASTER)
    play.hold(Button.A, 20)
    play.until(lambda: match.blue.score, limit=20)


def test_the_master_holds_back_from_a_leap_that_would_be_stomped():
    play, match = fight(MASTER)
    master = play.game.opponents[MASTER]
    play.hold(0, 5)
    match.blue.charge, master.watched = 60, master.reaction
    in_the_air(match.red, 80, 30, 1)
    assert -8 < master.lead() < 0 and master.holds()
    in_the_air(match.red, 80, 90, 1)
    assert not master.holds()


def test_the_master_dodges_a_shuriken():
    play, match = fight(MASTER)
    match.red.armed = True
    in_the_air(match.red, 20, 10, 1, speed=-2)
    play.hold(Button.A)
    play.until(lambda: match.blue.state == State.LEAPING, limit=8)
    play.until(lambda: match.shuriken.place == Place.AWAY, limit=40)
    assert match.red.score == 0
