import numpy as np
import pygame

from breadcade.sim.window.speaker import RATE, Speaker, Wave


def test_each_tone_has_its_pitch_and_its_length_across_chunks():
    wave = Wave()
    wave.changes.extend([(10_000, 400), (110_000, 1000), (160_000, 0)])
    samples = np.frombuffer(b"".join(wave.render(20_000) for _ in range(10)), np.int16)

    def during(start_ms, end_ms):
        return samples[start_ms * RATE // 1000 : end_ms * RATE // 1000]

    cycles = [np.sum(np.diff(during(*span) > 0)) / 2 for span in ((10, 110), (110, 160))]
    assert cycles == [40, 50]
    assert not during(0, 10).any() and not during(160, 200).any()


def test_with_no_sound_card_it_is_silent_and_keeps_up(monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    speaker = Speaker()
    speaker.play([(0, 440)], 50_000)
    assert pygame.mixer.get_init() is None and not speaker.wave.changes
    assert capfd.readouterr().err == ""


def test_a_tone_reaches_the_sound_card_unless_muted(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    played = []
    monkeypatch.setattr(Wave, "render", lambda wave, micros: played.append(micros) or bytes(200))
    try:
        speaker = Speaker()
        speaker.muted = True
        speaker.play([(0, 440)], 50_000)
        assert not played
        speaker.muted = False
        speaker.play([], 100_000)
        assert played
    finally:
        pygame.mixer.quit()
