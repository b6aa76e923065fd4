import numpy as np
from PIL import Image, ImageSequence

from breadcade.sim.gif import Gif


def film(path, pictures, period):
    gif = Gif()
    for number, picture in enumerate(pictures):
        gif.add(picture, number * period)
    gif.write(path, len(pictures) * period)
    with Image.open(path) as image:
        return [
            (np.asarray(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


def scribbles(count):
    chance = np.random.default_rng(1)
    colours = chance.integers(0, 256, (17, 3), np.uint8)
    pictures = [colours[chance.integers(0, 17, (20, 30))]]
    for number in range(count - 1):
        pictures.append(pictures[-1].copy())
        pictures[-1][number % 17 : 19, 3 : 4 + number % 20] = colours[number % 17]
    return pictures


def test_every_pixel_is_kept(tmp_path):
    pictures = scribbles(8)
    frames = film(tmp_path / "a.gif", pictures, 50_000)
    assert np.array_equal([picture for picture, _ in frames], pictures)


def test_a_fast_game_keeps_its_speed_with_no_frame_too_short_for_browsers(tmp_path):
    durations = [time for _, time in film(tmp_path / "a.gif", scribbles(61), 16_667)]
    assert min(durations) >= 30
    assert 1010 <= sum(durations) <= 1040


def test_a_still_picture_is_one_frame(tmp_path):
    assert [time for _, time in film(tmp_path / "a.gif", scribbles(1) * 20, 50_000)] == [1000]
