"""Sixteen colours, and which of them a one-bit panel lights."""

from collections.abc import Sequence

COLOURS = 16


def ink_of(colour: int) -> int:
    """How a colour is held in buffers, where 0 is kept for "nothing"."""
    if colour >> 4:  # which also refuses a float
        raise ValueError(f"there is no colour {colour}: colours run from 0 to 15")
    return colour + 1


class Palette:
    """Up to 16 colours as 0xRRGGBB. A one-bit panel lights all but those in `dark`."""

    def __init__(self, colours: Sequence[int], dark: Sequence[int] = (0,)) -> None:
        if not 1 <= len(colours) <= COLOURS:
            raise ValueError(f"a palette has 1 to 16 colours, not {len(colours)}")
        for colour in colours:
            if not isinstance(colour, int) or not 0 <= colour <= 0xFFFFFF:
                raise ValueError(f"a palette's colours are numbers like 0xFF8800, not {colour!r}")
        self.colours = tuple(colours) + (0,) * (COLOURS - len(colours))
        # Both tables are indexed by ink; rgb565 has two bytes for each, high byte first.
        self.lit = bytes([0] + [0 if colour in dark else 1 for colour in range(COLOURS)])
        wire = [0, 0]
        for rgb in self.colours:
            packed = (rgb >> 8 & 0xF800) | (rgb >> 5 & 0x07E0) | (rgb >> 3 & 0x001F)
            wire += [packed >> 8, packed & 0xFF]
        self.rgb565 = bytes(wire)

    def with_dark(self, *dark: int) -> Palette:
        """The same colours, with these unlit on a one-bit panel."""
        return Palette(self.colours, dark)


PICO8 = Palette((
    0x000000, 0x1D2B53, 0x7E2553, 0x008751, 0xAB5236, 0x5F574F, 0xC2C3C7, 0xFFF1E8,
    0xFF004D, 0xFFA300, 0xFFEC27, 0x00E436, 0x29ADFF, 0x83769C, 0xFF77A8, 0xFFCCAA,
))  # fmt: skip
