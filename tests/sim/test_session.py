from breadcade import Button, Game, Sound, boards
from breadcade.sim.replay import PadState
from breadcade.sim.session import GameSession
from tests.cli.samples import Probe


def started(game, board="pico-st7789"):
    return GameSession(game, boards.load(board)).start()


def test_a_replay_overrules_the_boards_parts_and_live_play_adds_to_them():
    session = started(Probe)
    session.bench.hold(Button.A)
    session.step(PadState.holding(Button.LEFT))
    session.step(PadState.holding(Button.LEFT), live=True)
    assert [state.buttons for state in session.recording] == [Button.LEFT, Button.LEFT | Button.A]


def test_resting_plays_tones_on_time_and_never_passes_the_next_update():
    session = started(Probe)
    session.step(PadState(Button.A))
    session.rest(25_000)
    assert (session.now, session.take_tones()) == (25_000, [(0, 440), (20_000, 880)])
    session.rest(10**6)
    assert session.now == session.due == 33_333


def test_an_unpaced_games_sounds_still_end():
    class Unpaced(Game):
        fps = 0

        def start(self):
            self.console.play(Sound([(440, 30)]))

    session = started(Unpaced)
    for _ in range(40):
        session.step()
    assert [hertz for _, hertz in session.take_tones()] == [440, 0]


def test_more_old_saves_than_the_chip_holds_do_not_stop_a_game_starting():
    session = GameSession(Probe, boards.load("uno-lcd1602"), saves=dict.fromkeys(range(200), 1))
    session.start().step(PadState(Button.A))
    assert len(session.saves) == 201
