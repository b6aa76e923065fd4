import pytest

from breadcade import Animation, Particles, Shake
from tests.engine.rig import Rig


def frames_of(animation, updates):
    seen = []
    for _ in range(updates):
        seen.append((animation.frame, animation.done))
        animation.update()
    return seen


def test_an_animation_holds_each_frame_and_goes_round():
    seen = frames_of(Animation((4, 7), 2), 6)
    assert seen == [(frame, False) for frame in (4, 4, 7, 7, 4, 4)]


def test_an_animation_that_does_not_loop_stays_on_its_last_frame_until_restarted():
    animation = Animation((4, 7), 2, loop=False)
    assert frames_of(animation, 6)[2:] == [(7, False), (7, False), (7, True), (7, True)]
    animation.restart()
    assert frames_of(animation, 3) == [(4, False), (4, False), (7, False)]


def test_a_shake_moves_every_tick_and_dies_away():
    shake = Shake()
    shake.start(3, 6)
    places = []
    for _ in range(8):
        shake.update()
        places.append((shake.x, shake.y))
    assert [abs(x) for x, _ in places] == [3, 3, 2, 2, 1, 1, 0, 0]
    assert len(set(places)) == 7


def lit(rig, particles):
    rig.draw(particles.draw)
    return {(x, y, c) for y, row in enumerate(rig.art()) for x, c in enumerate(row) if c != "."}


def test_particles_fly_apart_change_colour_and_end():
    rig = Rig()
    particles = Particles((7, 8), count=8, ticks=8, speed=3)
    assert lit(rig, particles) == set()
    particles.burst(24, 20)
    assert lit(rig, particles) == {(24, 20, "7")}
    for _ in range(4):
        particles.update()
    dots = lit(rig, particles)
    assert len(dots) == 8 and {colour for *_, colour in dots} == {"8"}
    assert len({(x < 24, y < 20) for x, y, _ in dots}) == 4
    assert all(4 <= abs(complex(x - 24, y - 20)) <= 13 for x, y, _ in dots)
    for _ in range(4):
        particles.update()
    assert lit(rig, particles) == set()


def test_particles_rise_by_their_lift_and_fall_by_gravity():
    rig = Rig()
    particles = Particles((7,), count=1, ticks=20, speed=0, lift=2, gravity=0.5)
    particles.burst(5, 20)
    heights = []
    for _ in range(11):
        heights += [y for _, y, _ in lit(rig, particles)]
        particles.update()
    assert heights[::2] == [20, 17, 16, 17, 20, 25]


def test_one_burst_too_many_replaces_the_oldest():
    rig = Rig()
    particles = Particles((7,), bursts=2)
    for x in (1, 2, 3):
        particles.burst(x, 0)
    assert lit(rig, particles) == {(2, 0, "7"), (3, 0, "7")}
    particles.clear()
    assert lit(rig, particles) == set()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Animation((), 1),
        lambda: Animation((1,), 0),
        lambda: Particles(()),
        lambda: Particles((16,)),
        lambda: Particles((7,), ticks=0),
        lambda: Shake().start(1, 0),
    ],
)
def test_impossible_effects_are_refused(make):
    with pytest.raises(ValueError):
        make()
