import random

import numpy as np
import pytest

from breadcade.fpga.logic.hdmi import Encoder
from tests.fpga import dvi
from tests.fpga.helpers import simulate


def figure_3_5(data):
    """The specification's flow chart, box for box."""
    count = 0
    for byte in data:
        d = [byte >> i & 1 for i in range(8)]
        xnor = sum(d) > 4 or (sum(d) == 4 and d[0] == 0)
        q = [d[0]]
        for i in range(1, 8):
            q.append(q[-1] ^ d[i] ^ xnor)
        ones, zeros, q8 = sum(q), 8 - sum(q), int(not xnor)
        if count == 0 or ones == zeros:
            invert = not q8
            count += ones - zeros if q8 else zeros - ones
        elif (count > 0 and ones > zeros) or (count < 0 and zeros > ones):
            invert = True
            count += 2 * q8 + zeros - ones
        else:
            invert = False
            count += -2 * (not q8) + ones - zeros
        yield sum(bit << i for i, bit in enumerate([b ^ invert for b in q] + [q8, invert]))


@pytest.mark.slow
def test_every_byte_is_encoded_as_the_specification_says_and_decodes_again():
    data = [*range(256)] * 12
    random.Random(0).shuffle(data)
    encoder, words = Encoder(), []

    async def encode(ctx):
        ctx.set(encoder.visible, 1)
        for byte in [*data, 0]:
            ctx.set(encoder.byte, byte)
            await ctx.tick()
            words.append(ctx.get(encoder.word))

    simulate(encoder, encode)
    assert words[1:] == list(figure_3_5(data))
    assert dvi.decode(np.array(words[1:])).tolist() == data
