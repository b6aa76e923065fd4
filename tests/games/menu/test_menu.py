import pytest

from breadcade import Button
from breadcade.games.menu import Menu, covers
from breadcade.testing import Play
from tests.engine.rig import Rig

ALL = ["DUEL", "DINO", "SNAKE", "BREAKOUT"]


def running(play):
    return type(play.game).__name__.upper()


def leave(play):
    play.until(lambda: running(play) == "MENU", holding=Button.START, limit=100)
    play.wait()


@pytest.mark.parametrize(
    ("board", "names"),
    [("pico-st7789", ALL), ("pico-ssd1306", ALL[1:]), ("pico-lcd1602", ["SNAKE"])],
)
def test_it_lists_the_games_that_fit_and_b_and_a_reach_each(board, names):
    play = Play("menu", board, draw=False)
    for name in [*names, names[0]]:
        assert name in play.texts
        play.press(Button.A)
        assert running(play) == name
        leave(play)
        play.press(Button.B)


def test_directions_move_over_the_cards_and_the_knob_goes_round():
    play = Play("menu", "pico-st7789", draw=False)
    places = []
    for button in (Button.RIGHT, Button.DOWN, Button.LEFT, Button.UP):
        play.press(button)
        places.append(play.game.chosen)
    assert places == [1, 3, 2, 0]
    play.turn(-1)
    play.press(Button.START)
    assert running(play) == "BREAKOUT"


def test_a_stick_alone_chooses_on_a_small_screen():
    play = Play("menu", "uno-ssd1306", draw=False)
    play.press(Button.DOWN)
    play.press(Button.RIGHT)
    assert running(play) == "SNAKE"


def test_it_shows_each_games_own_best_on_coming_back():
    play = Play("menu", "pico-st7789", draw=False)
    for best in (1250, 31):
        play.press(Button.A)
        play.game.console.save("best", best)
        leave(play)
        play.press(Button.B)
    scores = [play.texts[play.texts.index(name) + 1] for name in ALL]
    assert scores == ["1250", "31", "0", "0"]


@pytest.mark.slow
def test_it_is_whole_again_after_a_hundred_visits():
    play = Play("menu", "pico-st7789", draw=False)
    play.wait()
    before = play.picture().crop((0, 0, 240, 100))
    for _ in range(100):
        play.press(Button.A)
        play.wait(3)
        play.picture()
        leave(play)
        play.hold(Button.B)
    play.wait()
    assert play.picture().crop((0, 0, 240, 100)) == before


@pytest.mark.parametrize("index", range(4))
def test_a_cover_moves_and_stays_in_its_frame(index):
    cover = Play("menu", "pico-st7789").game.entries[index].cover
    rig = Rig(size=(120, 88), band=16384)
    pictures = set()
    for tick in range(covers.LOOP):

        def draw(screen, tick=tick):
            screen.camera(-8, -8)
            cover.backdrop(screen)
            cover.action(screen, tick)

        rig.draw(draw)
        inks = rig.glass.inks.copy()
        pictures.add(inks.tobytes())
        inks[8:80, 8:112] = 1
        assert (inks == 1).all()
    assert len(pictures) > 20


@pytest.mark.parametrize(
    "size", [(128, 128), (160, 80), (240, 135), (135, 240), (320, 240), (240, 320)]
)
def test_the_chosen_game_shows_on_any_panel(size):
    rig = Rig(Menu, size, band=32768)
    pictures = set()
    for _ in rig.game.entries:
        rig.run(1)
        pictures.add(rig.glass.inks.tobytes())
        rig.game.chosen = (rig.game.chosen + 1) % len(rig.game.entries)
    assert len(pictures) == len(rig.game.entries) >= 3
