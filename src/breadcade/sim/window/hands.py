"""The keyboard, the mouse wheel and gamepads as one pad, whatever inputs the board has."""

import pygame

from breadcade.engine.pad import FULL_LEAN, Button
from breadcade.sim.replay import PadState
from breadcade.sim.window.keyboard import get_us_key

KEYS = {
    pygame.K_UP: Button.UP,
    pygame.K_DOWN: Button.DOWN,
    pygame.K_LEFT: Button.LEFT,
    pygame.K_RIGHT: Button.RIGHT,
    pygame.K_z: Button.A,
    pygame.K_SPACE: Button.A,
    pygame.K_x: Button.B,
    pygame.K_RETURN: Button.START,
    pygame.K_KP_ENTER: Button.START,
}
GAMEPAD = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: Button.UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: Button.DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: Button.LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: Button.RIGHT,
    pygame.CONTROLLER_BUTTON_A: Button.A,
    pygame.CONTROLLER_BUTTON_B: Button.B,
    pygame.CONTROLLER_BUTTON_START: Button.START,
}
SHOULDERS = {pygame.CONTROLLER_BUTTON_LEFTSHOULDER: -1, pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: 1}
STICK = (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)
AXIS_END = 32767
DEAD_ZONE = 6000


class Hands:
    def __init__(self) -> None:
        # Keys and buttons that are down, by (gamepad or None, code).
        self._down: dict[tuple[int | None, int], int] = {}
        self._axes: dict[tuple[int, int], int] = {}
        self._tapped = 0
        self._last = 0
        self._knob = 0

    def hear(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and (key := get_us_key(event)) in KEYS:
            self._press((None, key), KEYS[key])
        elif event.type == pygame.KEYUP:
            self._down.pop((None, get_us_key(event)), None)
        elif event.type == pygame.MOUSEWHEEL:
            self._knob += event.x - event.y
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            self._press((event.instance_id, event.button), GAMEPAD.get(event.button, 0))
            self._knob += SHOULDERS.get(event.button, 0)
        elif event.type == pygame.CONTROLLERBUTTONUP:
            self._down.pop((event.instance_id, event.button), None)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            reach = max(min(abs(event.value), AXIS_END) - DEAD_ZONE, 0)
            lean = reach * FULL_LEAN // (AXIS_END - DEAD_ZONE)
            self._axes[event.instance_id, event.axis] = lean if event.value > 0 else -lean
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self._down = {k: v for k, v in self._down.items() if k[0] != event.instance_id}
            self._axes = {k: v for k, v in self._axes.items() if k[0] != event.instance_id}

    def take(self) -> PadState:
        """The pad for one update. No tap is lost, however short it or the gap before it."""
        # A button that was let go and pressed again shows as up now, and as down next time.
        again = self._tapped & self._last
        buttons = self._tapped
        for button in self._down.values():
            buttons |= button
        self._last = buttons = buttons & ~again
        self._tapped = again
        knob = _clamp(self._knob)
        self._knob -= knob
        keys = PadState.holding(buttons)
        x, y = (_clamp(sum(v for k, v in self._axes.items() if k[1] == axis)) for axis in STICK)
        return PadState(buttons | PadState.leaning(x, y).buttons, keys.x or x, keys.y or y, knob)

    def _press(self, source: tuple[int | None, int], button: int) -> None:
        if button not in self._down.values():
            self._tapped |= button
        self._down[source] = button


def _clamp(value: int) -> int:
    return max(-FULL_LEAN, min(FULL_LEAN, value))
