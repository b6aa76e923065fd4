"""The window's loop: events in, the modelled clock kept level with the real one, pictures out."""

import io
import itertools
import os
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame
from pygame._sdl2 import controller
lazy from PIL import Image

from breadcade import outputs
from breadcade.errors import UserError
from breadcade.sim.parts.base import Control
from breadcade.sim.player import Player
from breadcade.sim.session import Picture, Session
from breadcade.sim.window import style
from breadcade.sim.window.hands import Hands
from breadcade.sim.window.keyboard import get_us_key
from breadcade.sim.window.meter import Meter
from breadcade.sim.window.speaker import Speaker
from breadcade.sim.window.view import View
lazy from breadcade.sim.gif import Gif

NAP_US = 4_000
# Updates may take this long before the window attends to events and drawing again.
SLICE_US = 14_000
# The least time between two paintings of the window.
PAINT_US = 8_000
# Further behind than this, the game slows down rather than rushing.
BEHIND_US = 100_000
CHORES_US = 50_000
MESSAGE_US = 2_500_000

NOTHING: Picture = np.zeros((240, 240, 3), np.uint8)


def real_time() -> int:
    return time.perf_counter_ns() // 1000


class Window:
    """`name` is the game's. `recording` only lights a badge: the session always records."""

    def __init__(self, player: Player, name: str, recording: bool = False) -> None:
        _start_video()
        self.player = player
        self.name = name
        self.recording = recording
        self.open = True
        self.paused = self.metering = self.helping = False
        self.hands = Hands()
        self.meter = Meter()
        self.film: Gif | None = None
        self.message = ""
        self._session = session = player.session
        self._gamepads: list[controller.Controller] = []
        self._worked: dict[int | None, Control] = {}  # by key, or None for the mouse
        self._origin = real_time()  # when the modelled clock read 0
        self._painted = self._chores = self._message_until = 0
        self._dragging = False
        self._stale = True
        controls, note = (session.controls, session.hint) if session else ((), "")
        self.view = View(f"{name} - Breadcade", self._picture(), controls, note)
        self.speaker = Speaker()
        self._commands: dict[int, Callable[[], object]] = {
            pygame.K_ESCAPE: lambda: self._toggle("helping" if self.helping else "open"),
            pygame.K_F1: lambda: self._toggle("helping"),
            pygame.K_p: lambda: self._toggle("paused"),
            pygame.K_TAB: lambda: self._toggle("metering"),
            pygame.K_n: self._single_step,
            pygame.K_r: self._restart,
            pygame.K_k: self._toggle_resume,
            pygame.K_m: self._toggle_sound,
            pygame.K_F2: self._screenshot,
            pygame.K_F3: self._toggle_film,
            pygame.K_F11: pygame.display.toggle_fullscreen,
        }

    def run(self) -> None:
        try:
            while self.open:
                time.sleep(self.turn() / 1e6)
        finally:
            self.close()

    def close(self) -> None:
        self._finish_film()
        self.player.keep_saves()
        style.forget()
        pygame.quit()

    def turn(self) -> int:
        """Once round the loop. Returns the microseconds until there is more to do."""
        for event in pygame.event.get():
            self._hear(event)
        if real_time() - self._chores >= CHORES_US:
            self._do_chores()
        self._advance()
        if self._stale and real_time() - self._painted >= PAINT_US:
            self.paint()
        if self._session is None or not self._moving:
            return 4 * NAP_US
        due = self._origin + self._session.due
        return 0 if self.player.hurrying else max(min(due - real_time(), NAP_US), 0)

    def paint(self) -> None:
        self._stale, self._painted = False, real_time()
        view = self.view
        picture = self._picture()
        view.draw(picture, self._heading(), self._badges(), self._worked.values())
        if self.metering:
            self.meter.outline(view.surface, view.glass, view.glass.height / len(picture))
        if self.helping:
            view.show_help()
        elif self.player.error:
            view.show_error(self.player.error)
        if self.message and not self.player.error:
            view.show_message(self.message)
        pygame.display.flip()

    @property
    def _moving(self) -> bool:
        return self.player.running and (self.player.hurrying or not (self.paused or self.helping))

    def _advance(self) -> None:
        session, player, began = self._session, self.player, real_time()
        if session is None:
            return
        if player.hurrying:
            while player.hurrying and player.running and real_time() - began < 4 * SLICE_US:
                self._step(session)
            self.speaker.wave.changes.extend(session.take_tones())
            self.speaker.wave.skip(session.now)
        if player.hurrying or not self._moving:
            self._origin = real_time() - session.now
            return
        self._origin = max(self._origin, began - session.due - BEHIND_US)
        while (
            session.due <= began - self._origin
            and player.running
            and real_time() - began < SLICE_US
        ):
            self._step(session)
        now = began - self._origin
        session.rest(now)
        self.speaker.play(session.take_tones(), min(now, session.now))

    def _step(self, session: Session) -> None:
        replaying = self.player.replaying and not self.player.hurrying
        self.player.step(self.hands.take())
        self.meter.note(session)
        self._stale = True
        if self.film:
            self.film.add(session.picture(), session.now)
        if replaying and not self.player.replaying:
            self._say("The replay is over: your turn")
        if self.recording and session.recording.full and session.recording.updates < session.frames:
            self.recording = False
            self._say("The recording is as long as one can be, and ends here")

    def _do_chores(self) -> None:
        self._chores = real_time()
        self.player.keep_saves()
        if self.message and self._chores > self._message_until:
            self._say("")
        if self.player.watcher and self.player.watcher.changed():
            self._replace_session(self.player.reload)
            self._say("Reloaded")

    def _replace_session(self, replace: Callable[[], None]) -> None:
        self._finish_film()
        self.player.keep_saves()
        replace()
        self._session = session = self.player.session
        self._worked.clear()
        self.meter = Meter()
        self.speaker.reset()
        if session:
            self.view.use(session.controls, session.hint)
            self._origin = real_time() - session.now
            if self.paused and self.player.running and not self.player.hurrying:
                self._step(session)

    def _hear(self, event: pygame.Event) -> None:
        self._stale |= event.type != pygame.MOUSEMOTION
        is_key_event = event.type in (pygame.KEYDOWN, pygame.KEYUP)
        key = get_us_key(event) if is_key_event else pygame.K_UNKNOWN
        if event.type == pygame.QUIT:
            self.open = False
        elif event.type == pygame.KEYMAPCHANGED:
            self.view.update_key_labels()
        elif event.type == pygame.KEYDOWN and key in self._commands:
            # Alt+Tab and the like are meant for the desktop.
            if not event.mod & (pygame.KMOD_ALT | pygame.KMOD_GUI):
                self._commands[key]()
        elif event.type == pygame.KEYDOWN and (control := self._control_for(key)):
            self._work(key, control)
        elif event.type == pygame.KEYUP and key in self._worked:
            self._work(key, None)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._work(None, self.view.control_at(event.pos))
            self._dragging = self.view.glass.collidepoint(event.pos)
            self._drag(event.pos)
        elif event.type == pygame.MOUSEMOTION:
            self._drag(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._work(None, None)
            self._drag(self.view.glass.center)
            self._dragging = False
        elif event.type == pygame.CONTROLLERDEVICEADDED:
            # SDL reports only on gamepads that are held open.
            self._gamepads.append(controller.Controller(event.device_index))
        else:
            self.hands.hear(event)

    def _drag(self, point: tuple[int, int]) -> None:
        if self._dragging and self._session:
            self._session.lean(*self.view.lean_at(point))

    def _control_for(self, key: int) -> Control | None:
        controls = self._session.controls if self._session else ()
        return next((one for one in controls if pygame.key.name(key) in one.keys), None)

    def _work(self, source: int | None, control: Control | None) -> None:
        if source in self._worked:
            self._worked.pop(source).work(False)
        if control:
            self._worked[source] = control
            control.work(True)

    def _toggle(self, switch: str) -> None:
        setattr(self, switch, not getattr(self, switch))
        if self.paused:
            self.player.show()

    def _single_step(self) -> None:
        self.paused = True
        if self._session and self.player.running:
            self._step(self._session)
            self.player.show()

    def _restart(self) -> None:
        self._replace_session(self.player.restart)

    def _toggle_resume(self) -> None:
        if self.player.watcher:
            self.player.resume = not self.player.resume
            self._say(f"Reloading {'keeps your place' if self.player.resume else 'starts afresh'}")

    def _toggle_sound(self) -> None:
        self.speaker.muted = not self.speaker.muted

    def _screenshot(self) -> None:
        self.player.show()
        png = io.BytesIO()
        Image.fromarray(self._picture()).save(png, "PNG")
        self._save(".png", lambda path: outputs.write_atomically(path, png.getvalue()))

    def _toggle_film(self) -> None:
        if self.film:
            self._finish_film()
        elif self._session:
            self.film = Gif()
            self.film.add(self._picture(), self._session.now)

    def _finish_film(self) -> None:
        film, session, self.film = self.film, self._session, None
        if film and session:
            self._save(".gif", lambda path: film.write(path, session.now))

    def _save(self, suffix: str, write: Callable[[Path], object]) -> None:
        names = (Path(f"{self.name}-{number}{suffix}") for number in itertools.count(1))
        path = next(path for path in names if not os.path.lexists(path))
        try:
            write(path)
        except UserError as error:
            self._say(str(error))
        else:
            self._say(f"Saved {path}")

    def _say(self, message: str) -> None:
        self.message, self._message_until, self._stale = message, real_time() + MESSAGE_US, True

    def _picture(self) -> Picture:
        return self._session.picture() if self._session else NOTHING

    def _heading(self) -> pygame.Surface:
        session = self._session
        name = style.label(self.name, style.INK, style.LARGE)
        if session is None:
            return name
        if self.metering:
            return self.meter.gauge()
        about = f"{session.board.name}    seed {session.seed}    {session.caption}"
        return style.row(name, style.label(about, style.DIM), gap=14)

    def _badges(self) -> list[pygame.Surface]:
        player, session = self.player, self._session
        badges = [
            (session and session.faults, "FAULT", style.RED),
            (player.watcher, "WATCH + KEEP" if player.resume else "WATCH", style.GREEN),
            (
                player.replaying and player.running,
                "CATCHING UP" if player.hurrying else "REPLAY",
                style.CYAN,
            ),
            (self.recording, "REC", style.RED),
            (self.film, "GIF", style.RED),
            (self.speaker.muted, "MUTED", style.DIM),
            (self.paused, f"PAUSED  {session.frames if session else 0}", style.AMBER),
        ]
        return [style.key_cap(text, face, style.BEZEL) for lit, text, face in badges if lit]


def _start_video() -> None:
    try:
        pygame.display.init()
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
    except pygame.error:
        unseen = True
    # SDL falls back on a window that nobody can see, or close.
    if not pygame.display.get_init() or (unseen and "SDL_VIDEODRIVER" not in os.environ):
        raise UserError(
            "there is no desktop to open a window on:"
            " try `breadcade run GAME --frames 300 --screenshot out.png`"
        )
    if pygame.display.get_driver() == "x11":
        # Shared memory is quicker than OpenGL for this, and far quicker than emulated OpenGL.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    controller.init()
    pygame.key.stop_text_input()  # an input method would swallow the letter keys
