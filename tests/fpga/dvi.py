"""A DVI receiver, from the specification (1.0, chapter 3) and CEA-861's video format 1.

It shares nothing with the transmitter, and fails on whatever a monitor could object to.
"""

import numpy as np

# By (C1, C0), written in the order sent.
CONTROL_TOKENS = ["0010101011", "1101010100", "0010101010", "1101010101"]
TOKENS = [int(bits[::-1], 2) for bits in CONTROL_TOKENS]


def decode(words):
    """Figure 3-6."""
    d = np.where(words >> 9, words ^ 0xFF, words) & 0xFF
    return ((d ^ d << 1 ^ np.where(words >> 8 & 1, 0, 0xFE)) & 0xFF).astype(np.uint8)


def disparity(words):
    """Ones less zeros."""
    return 2 * np.bitwise_count(words).astype(int) - 10


def runs(levels, level):
    """The starts and lengths of the whole runs at this level."""
    edges = np.flatnonzero(np.diff(levels)) + 1
    chosen = levels[edges[:-1]] == level
    return edges[:-1][chosen], np.diff(edges)[chosen]


def words_of(bits, start):
    bits = bits[start:]
    return bits[: len(bits) // 10 * 10].reshape(-1, 10) @ (1 << np.arange(10, dtype=np.uint16))


def receive(pins):
    """The first whole frame in samples of (blue, green, red, clock) x (+, -), a bit each."""
    assert ((pins ^ pins >> 1) & 0x55 == 0x55).all(), "a pair's wires are not opposite"
    *lanes, clock = (pins >> 2 * lane & 1 for lane in range(4))
    for level in (0, 1):
        assert set(runs(clock, level)[1]) == {5}, "the clock is not a tenth of the bit rate"

    # Each lane is framed by its own control tokens, as in a real receiver.
    starts = {
        max(range(10), key=lambda start: np.isin(words_of(bits[:20_000], start), TOKENS).sum())
        for bits in lanes
    }
    assert len(starts) == 1, "the lanes are skewed"
    blue, green, red = words = np.array([words_of(bits, min(starts)) for bits in lanes])
    blank = np.isin(blue, TOKENS)
    assert (np.isin(words, TOKENS) == blank).all(), "the lanes disagree about blanking"
    assert (words[1:, blank] == TOKENS[0]).all(), "green and red must carry zeros when blank"
    hsync = ~np.isin(blue, TOKENS[0::2])
    vsync = ~np.isin(blue, TOKENS[:2])

    lines, widths = runs(blank, False)
    pulses, pulse_widths = runs(hsync, False)
    frames, frame_pulse_widths = runs(vsync, False)
    assert set(widths) == {640}
    assert set(pulse_widths) == {96}
    assert set(np.diff(pulses)) == {800}
    assert set((pulses - lines[0]) % 800) == {640 + 16}, "front porch"
    assert set(frame_pulse_widths) == {2 * 800}
    assert set(np.diff(frames)) == {525 * 800}
    assert np.isin(frames, pulses).all(), "vertical sync must begin with horizontal sync"

    lines = lines[(lines > frames[0]) & (lines < frames[1])]
    assert len(lines) == 480 and set(np.diff(lines)) == {800}
    assert lines[0] - frames[0] == (2 + 33) * 800 + 96 + 48, "back porches"

    video = words[:, lines[:, None] + np.arange(640)]
    assert abs(disparity(video).cumsum(2)).max() <= 10, "DC balance"
    return decode(video)[::-1].transpose(1, 2, 0)
