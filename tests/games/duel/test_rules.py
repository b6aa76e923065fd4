import pytest

from breadcade import Button
from breadcade.games.duel import art, music
from breadcade.games.duel.arena import LAVA, WALL
from breadcade.games.duel.fighter import SUB, State, height_after
from breadcade.games.duel.game import Scene
from breadcade.games.duel.shuriken import Place
from tests.games.duel.ring import FORGE, VICE, fight, in_the_air, leap, stomp


def test_the_fighters_start_on_opposite_walls_and_stay_there():
    play, match = fight()
    play.wait(100)
    assert (match.red.x, match.red.top(), match.blue.x, match.blue.top()) == (16, 48, 104, 48)


@pytest.mark.parametrize(
    ("button", "who"),
    [(Button.A, "red"), (Button.RIGHT, "red"), (Button.B, "blue"), (Button.LEFT, "blue")],
)
def test_each_button_charges_and_leaps_only_its_own_fighter(button, who):
    play, match = fight()
    fighter, other = (match.red, match.blue) if who == "red" else (match.blue, match.red)
    play.hold(button, 20)
    assert (fighter.state, other.state) == (State.CHARGING, State.CLINGING)
    play.wait()
    assert (fighter.state, other.state) == (State.LEAPING, State.CLINGING)


@pytest.mark.parametrize(("ticks", "speed"), [(0, 0), (15, 1.75), (30, 3.5), (60, 7), (200, 7)])
def test_the_charge_sets_the_upward_speed_and_is_full_in_two_seconds(ticks, speed):
    play, match = fight()
    leap(play, ticks)
    assert play.game.fps == 30
    assert -match.red.speed / SUB == speed


def test_a_leap_goes_five_pixels_a_frame_under_a_quarter_pixel_of_gravity():
    play, match = fight()
    leap(play, 30)
    for tick in range(1, 15):
        play.wait()
        assert match.red.x == 16 + 5 * tick
        assert match.red.y / SUB == 48 - 3.5 * tick + 0.25 * tick * (tick - 1) / 2


def test_a_tap_loses_height_and_ends_clinging_to_the_other_wall():
    play, match = fight()
    leap(play, 0)
    assert play.until(match.red.on_wall) == 18
    assert (match.red.x, match.red.top(), match.red.facing) == (104, 86, -1)


def test_the_ceiling_stops_the_rise_and_the_aim_foresees_it():
    play, match = fight()
    leap(play, 60)
    path = []
    while not match.red.on_wall():
        play.wait()
        path.append(match.red.y)
    assert min(path) == 8 * SUB < path[-1]
    assert path == [height_after(48 * SUB, -7 * SUB, tick) for tick in range(1, 19)]


def test_lava_kills_for_no_score_and_the_fighter_comes_back_after_a_wait():
    play, match = fight()
    leap(play, 0)
    play.until(match.red.on_wall)
    leap(play, 0)
    play.until(lambda: match.red.state == State.DEAD, limit=18)
    assert match.red.top() + 8 > 112 and match.blast.age == 0
    assert play.until(match.red.on_wall) == 40
    assert (match.red.x, match.red.top(), match.red.score, match.blue.score) == (16, 48, 0, 0)


def test_walls_and_lava_are_flags_on_tiles():
    play, match = fight()
    arena = match.arena
    places = [(15, 50), (105, 50), (60, 7), (60, 105), (16, 8), (104, 104)]
    assert [arena.flags_in(x, y, 8) for x, y in places] == [WALL, WALL, WALL, LAVA, 0, 0]
    arena.lava.fill(0)
    in_the_air(match.red, 30, 104, 1, speed=2)
    play.wait(3)
    assert match.red.state == State.LEAPING


@pytest.mark.parametrize(("red_charge", "blue_charge"), [(24, 20), (20, 24)])
def test_the_higher_fighter_stomps_the_other_who_stops_dead_and_falls(red_charge, blue_charge):
    play, match = fight()
    winner, loser = (match.red, match.blue) if red_charge > blue_charge else (match.blue, match.red)
    play.hold(Button.A if winner is match.red else Button.B, 4)
    leap(play, 20, Button.A | Button.B)
    play.until(lambda: winner.score, limit=10)
    assert (loser.state, loser.speed, loser.score) == (State.FALLING, 0, 0)
    assert loser.frame() == art.FALL_FRAME
    x = loser.x
    play.until(lambda: loser.state == State.DEAD, limit=60)
    assert (loser.x, winner.score, winner.on_wall()) == (x, 1, True)


def test_a_level_meeting_bounces_both_back():
    play, match = fight()
    leap(play, 20, Button.A | Button.B)
    play.until(lambda: match.red.on_wall() and match.blue.on_wall(), limit=30)
    assert (match.red.x, match.blue.x, match.red.score, match.blue.score) == (16, 104, 0, 0)
    assert music.CLASH.tones[0] in play.tones


def test_fighters_leaping_as_one_from_the_same_wall_are_parted():
    play, match = fight()
    match.blue.spawn(match.arena, 1)
    leap(play, 20, Button.A | Button.B)
    play.until(lambda: match.red.on_wall() and match.blue.on_wall(), limit=30)
    assert {match.red.x, match.blue.x} == {16, 104}


@pytest.mark.parametrize(("gap", "score"), [(7, 1), (8, 0)])
def test_boxes_must_overlap(gap, score):
    play, match = fight()
    in_the_air(match.red, 40, 30, 1)
    in_the_air(match.blue, 80, 30 + gap, -1)
    play.wait(8)
    assert match.red.score == score


def test_a_fighter_on_a_wall_cannot_be_stomped():
    play, match = fight()
    in_the_air(match.red, 90, 44, 1)
    play.wait(5)
    assert (match.red.score, match.blue.state) == (0, State.CLINGING)


def test_first_to_five_wins():
    play, match = fight()
    for _ in range(4):
        stomp(play, match.red, match.blue)
        stomp(play, match.blue, match.red)
    assert play.game.scene == Scene.FIGHT
    stomp(play, match.blue, match.red)
    play.wait(60)
    assert (match.red.score, match.blue.score) == (4, 5)
    assert "BLUE WINS" in play.texts


def test_the_two_clinging_frames_swap_every_ten_ticks():
    play, match = fight()
    frames = []
    for _ in range(40):
        frames.append(match.red.frame())
        play.wait()
    assert frames == ([0] * 10 + [1] * 10) * 2


def test_four_charging_frames_press_closer_to_the_wall_over_two_seconds():
    play, match = fight()
    frames = []
    for _ in range(70):
        play.hold(Button.A)
        frames.append(match.red.frame())
    assert frames == [2] * 15 + [3] * 15 + [4] * 15 + [5] * 25
    sprite = art.RED_FIGHTER
    reach = [
        sum(x for x in range(8) for y in range(8) if sprite.get(x, y, f) >= 0) for f in (2, 3, 4, 5)
    ]
    assert reach == sorted(set(reach), reverse=True)


def test_blue_is_red_in_other_colours():
    red, blue = art.RED_FIGHTER, art.BLUE_FIGHTER
    pairs = set(zip(red.inks, blue.inks))
    assert (red.width, red.height) == (8, 8)
    assert len(pairs) == len(set(red.inks)) and (9, 13) in pairs and (0, 0) in pairs


def arm_red(play, match):
    play.until(lambda: match.shuriken.place == Place.HANGING, limit=300)
    in_the_air(match.red, match.shuriken.x // SUB - 10, match.shuriken.y // SUB, 1)
    play.wait()
    assert match.red.armed and match.shuriken.place == Place.AWAY


def test_a_shuriken_is_picked_up_and_thrown_by_a_press_in_the_air():
    play, match = fight()
    arm_red(play, match)
    play.hold(Button.A)
    assert match.shuriken.place == Place.FLYING and not match.red.armed
    play.until(lambda: match.red.score, limit=30)
    assert match.blue.state == State.FALLING


def test_a_press_on_the_wall_keeps_the_shuriken():
    play, match = fight()
    arm_red(play, match)
    play.until(match.red.on_wall)
    leap(play, 25)
    play.wait(3)
    assert match.red.armed


def test_a_shuriken_can_be_dodged_and_is_lost_in_the_wall():
    play, match = fight()
    match.red.armed = True
    in_the_air(match.red, 20, 20, 1, speed=-2)
    play.hold(Button.A)
    leap(play, 0, Button.B)
    play.until(lambda: match.shuriken.place == Place.AWAY, limit=40)
    assert match.red.score == 0


def test_moving_walls_carry_those_who_cling():
    play, match = fight(arena=VICE)
    gaps = set()
    for _ in range(256):
        play.wait()
        assert (match.red.x, match.blue.x + 8) == (match.arena.left, match.arena.right)
        gaps.add(match.arena.right - match.arena.left)
    assert gaps == set(range(68, 97))


def test_a_flame_gives_a_second_of_warning_and_then_kills():
    play, match = fight(arena=FORGE)
    arena = match.arena
    play.until(lambda: arena.flame.height)
    assert play.until(lambda: arena.flame.height > 8) >= 30
    play.until(lambda: arena.flame.height == 56)
    in_the_air(match.red, arena.flame.x - 15, 70, 1)
    in_the_air(match.blue, arena.flame.x + 15, 30, -1)
    play.wait(5)
    assert (match.red.state, match.blue.state) == (State.DEAD, State.LEAPING)
