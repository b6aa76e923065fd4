import pygame

from breadcade import Button
from breadcade.sim.window.hands import Hands
from tests.sim.window.keys import get_scancode


def hear(hands, kind, **details):
    if "key" in details:
        details["scancode"] = get_scancode(details["key"])
    hands.hear(pygame.Event(kind, **details))


def tap(hands, key):
    hear(hands, pygame.KEYDOWN, key=key)
    hear(hands, pygame.KEYUP, key=key)


def buttons(hands, count):
    return [hands.take().buttons for _ in range(count)]


def test_a_tap_between_two_updates_is_seen_once():
    hands = Hands()
    tap(hands, pygame.K_z)
    assert buttons(hands, 2) == [Button.A, 0]


def test_taps_in_successive_updates_are_two_presses():
    hands = Hands()
    tap(hands, pygame.K_z)
    hands.take()
    tap(hands, pygame.K_z)
    assert buttons(hands, 3) == [0, Button.A, 0]


def test_hands_report_release_and_press_within_one_update():
    hands = Hands()
    hear(hands, pygame.KEYDOWN, key=pygame.K_z)
    hands.take()
    hear(hands, pygame.KEYUP, key=pygame.K_z)
    hear(hands, pygame.KEYDOWN, key=pygame.K_z)
    assert buttons(hands, 3) == [0, Button.A, Button.A]


def test_a_button_stays_down_while_any_of_its_keys_is():
    hands = Hands()
    hear(hands, pygame.KEYDOWN, key=pygame.K_z)
    hands.take()
    tap(hands, pygame.K_SPACE)
    assert buttons(hands, 2) == [Button.A, Button.A]


def test_the_wheel_is_the_knob():
    hands = Hands()
    for _ in range(3):
        hear(hands, pygame.MOUSEWHEEL, x=0, y=-1)
    assert [hands.take().knob for _ in range(2)] == [3, 0]


def test_a_gamepad_leans_beyond_its_dead_zone_and_lets_go_when_unplugged():
    hands = Hands()
    seen = []
    for value in (3000, 12000, -32768):
        hear(hands, pygame.CONTROLLERAXISMOTION, instance_id=4, axis=0, value=value)
        seen.append(hands.take()[:2])
    assert seen == [(0, 0), (0, 28), (Button.LEFT, -127)]
    hear(hands, pygame.CONTROLLERBUTTONDOWN, instance_id=4, button=pygame.CONTROLLER_BUTTON_B)
    assert hands.take().buttons == Button.LEFT | Button.B
    hear(hands, pygame.CONTROLLERDEVICEREMOVED, instance_id=4)
    assert hands.take() == (0, 0, 0, 0)
