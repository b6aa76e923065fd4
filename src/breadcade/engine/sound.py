"""Effects and tunes, and the mixer that shares one buzzer between them."""

from array import array
from collections.abc import Sequence
from typing import Final

from breadcade.chips.base import elapsed, later
from breadcade.engine.hardware import Speaker

LOWEST: Final = 31
HIGHEST: Final = 8000
LONGEST_MS: Final = 60000
NEVER: Final = 1_000_000

# The octave from C8, in hertz. Halving it gives every runtime the same whole numbers.
_TOP_OCTAVE = (4186, 4435, 4699, 4978, 5274, 5588, 5920, 6272, 6645, 7040, 7459, 7902)


def _pitch(note: str) -> int:
    if note == "-":
        return 0
    semitone = "C D EF G A B".find(note[:1].upper() or "?")
    sign = note[1:-1]
    if semitone < 0 or sign not in ("", "#", "b") or note[-1] not in "12345678":
        raise ValueError(f"'{note}' is not a note: write C4, F#5 or Bb3 (octaves 1 to 8), or -")
    number = int(note[-1]) * 12 + semitone + (sign == "#") - (sign == "b")
    return ((_TOP_OCTAVE[number % 12] << number // 12) + 128) >> 8


def _compute_gap(duration_ms: int) -> int:
    """The milliseconds of silence that end a note, so that an equal one after it is heard."""
    return min(duration_ms >> 2, 20)


class Sound:
    """Tones one after another, as (hertz, milliseconds); 0 hertz is a rest."""

    def __init__(self, tones: Sequence[tuple[int, int]]) -> None:
        if not tones:
            raise ValueError("a sound needs at least one tone")
        flat: list[int] = []
        for hertz, millis in tones:
            if hertz and not LOWEST <= hertz <= HIGHEST:
                raise ValueError(f"a buzzer plays 31 to 8000 Hz, not {hertz}")
            if not 1 <= millis <= LONGEST_MS:
                raise ValueError(f"a tone lasts 1 to 60000 ms, not {millis}")
            if hertz and flat and flat[-2] == int(hertz) and flat[-1] >= 4:
                gap = _compute_gap(flat[-1])
                flat[-1] -= gap
                flat += [0, gap]
            flat += [int(hertz), int(millis)]
        self.tones = array("H", flat)

    @staticmethod
    def from_notes(notes: str, step: int = 120) -> Sound:
        """`C4 E4 G4:2 - | F#4 Bb4`: each lasts `step` ms, or :n steps; - rests; | is ignored."""
        tones: list[tuple[int, int]] = []
        for word in notes.replace("|", " ").split():
            parts = word.split(":")
            if len(parts) > 2 or not (len(parts) == 1 or parts[1].isdigit()):
                raise ValueError(f"'{word}' has a bad length: write C4:2 for two steps")
            tones.append((_pitch(parts[0]), step * int(parts[1]) if len(parts) == 2 else step))
        return Sound(tones)

    @staticmethod
    def sweep(start: int, end: int, millis: int) -> Sound:
        """A slide from one pitch to another."""
        steps = min(max(millis // 12, 2), 24)
        tones: list[tuple[int, int]] = []
        for i in range(steps):
            hertz = int(start + (end - start) * i // (steps - 1))
            duration_ms = (millis + i) // steps
            # A slide is continuous, so steps of equal pitch are one tone.
            if tones and tones[-1][0] == hertz and tones[-1][1] + duration_ms <= LONGEST_MS:
                duration_ms += tones.pop()[1]
            tones.append((hertz, duration_ms))
        return Sound(tones)


class Voice:
    def __init__(self) -> None:
        self.sound: Sound | None = None
        self.loop = False
        self.next = 0
        self.due = 0
        self.hertz = 0
        self.gap_ms = 0  # still to be played before the loop restarts

    def play(self, sound: Sound | None, loop: bool, now: int) -> None:
        # Looking at the tones now makes anything but a Sound fail on the game's own line.
        self.sound = sound if sound is not None and len(sound.tones) else None
        self.loop = loop
        self.next = self.hertz = self.gap_ms = 0
        self.due = now

    def advance(self, now: int) -> int:
        """Catch up with the clock. Returns the microseconds until the next change."""
        sound = self.sound
        while sound is not None:
            left = elapsed(now, self.due)
            if left > 0:
                return left
            if self.next == len(sound.tones):
                if not self.loop:
                    self.play(None, False, now)
                    break
                self.next = 0
            if self.gap_ms:
                duration_ms = self.gap_ms
                self.hertz = self.gap_ms = 0
            else:
                self.hertz = sound.tones[self.next]
                duration_ms = sound.tones[self.next + 1]
                self.next += 2
                if self.loop and self.next == len(sound.tones) and self.hertz == sound.tones[0]:
                    self.gap_ms = _compute_gap(duration_ms)
                    duration_ms -= self.gap_ms
            self.due = later(self.due, duration_ms * 1000)
        return NEVER


class Mixer:
    """An effect takes the buzzer while it lasts; the music keeps time underneath."""

    def __init__(self, speaker: Speaker | None) -> None:
        self.speaker = speaker
        self.effect = Voice()
        self.music = Voice()
        self.busy = False
        self.hertz = 0

    def run(self, now: int) -> int:
        """Returns the microseconds until it should run again."""
        wait = min(self.effect.advance(now), self.music.advance(now))
        self.busy = self.effect.sound is not None or self.music.sound is not None
        self._sound(self.music.hertz if self.effect.sound is None else self.effect.hertz)
        return wait

    def silence(self) -> None:
        self.effect.sound = self.music.sound = None
        self.music.hertz = 0
        self._sound(0)

    def _sound(self, hertz: int) -> None:
        if hertz != self.hertz and self.speaker is not None:
            self.hertz = hertz
            self.speaker.tone(hertz)
