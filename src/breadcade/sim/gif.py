"""Animated GIFs, encoded as they are filmed, so that a long one takes little memory."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from breadcade import outputs

# GIFs count in hundredths of a second, and browsers slow down anything under two of them.
TICK_US = 10_000
SHORTEST = 3
LONGEST = 0xFFFF


class Gif:
    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._shown: NDArray[np.uint8] | None = None
        self._waiting: NDArray[np.uint8] | None = None
        self._since = 0

    def add(self, picture: NDArray[np.uint8], now_us: int) -> None:
        """From this moment the glass shows this. One that comes too soon replaces the last."""
        now = now_us // TICK_US
        if self._waiting is None:
            self._since = now
        elif picture.shape != self._waiting.shape:
            picture = np.asarray(Image.fromarray(picture).resize(self._waiting.shape[1::-1], 0))
        if self._waiting is not None and now - self._since >= SHORTEST:
            if np.array_equal(picture, self._waiting):
                return
            self._encode(now)
        self._waiting = picture.copy()

    def write(self, path: Path, now_us: int) -> None:
        """End the film at this moment, and save it."""
        self._encode(max(now_us // TICK_US, self._since + SHORTEST))
        outputs.write_atomically(path, b"".join(self._chunks) + b";")

    def _encode(self, until: int) -> None:
        picture = self._waiting
        assert picture is not None
        left = top = 0
        part = picture
        if self._shown is not None:
            rows, columns = np.nonzero((picture != self._shown).reshape(len(picture), -1))
            top, left = (int(rows[0]), int(columns.min()) // 3) if len(rows) else (0, 0)
            part = picture[top : rows.max(initial=0) + 1, left : columns.max(initial=0) // 3 + 1]
        image = Image.fromarray(part).quantize(dither=Image.Dither.NONE)
        if self._shown is None:
            self._chunks += GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0]
        duration = min(until - self._since, LONGEST) * TICK_US // 1000
        self._chunks += GifImagePlugin.getdata(
            image, (left, top), duration=duration, include_color_table=True
        )
        self._shown = picture
        self._since = until
