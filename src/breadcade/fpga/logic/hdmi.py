"""640x480 at 60 Hz, signalled as DVI (Digital Visual Interface 1.0, chapter 3)."""

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from breadcade.fpga.art import TILE
from breadcade.fpga.logic.picture import LOOK_CYCLES, PICTURE, PIXEL_CYCLES
from breadcade.fpga.logic.rules import COLUMNS, ROWS

SIDE = 2 * TILE  # a cell, on this screen
LINE, HSYNC_FROM, HSYNC_TO = 800, 656, 752
# Vertical sync moves with the horizontal pulse that ends these lines: ten blank ones come first.
FRAME, VSYNC_FROM, VSYNC_TO = 525, 489, 491

CONTROL_WORDS = (0b1101010100, 0b0010101011, 0b0101010100, 0b1010101011)
CLOCK_WORD = 0b0000011111
LANES = 4  # blue, green, red, clock

VIDEO = data.StructLayout({"blue": 8, "green": 8, "red": 8, "visible": 1, "hsync": 1, "vsync": 1})


def delayed(m: Module, value: Value, cycles: int) -> Value:
    for _ in range(cycles):
        later = Signal(len(value), reset_less=True)
        m.d.sync += later.eq(value)
        value = later
    return value


class Raster(wiring.Component):
    """Sweeps the picture at twice its size. `hidden` is the time between frames."""

    def __init__(self) -> None:
        super().__init__({"picture": In(PICTURE), "video": Out(VIDEO), "hidden": Out(1)})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        picture = self.picture
        # Counting in cells and pixels within them saves dividing by 40.
        column, x = Signal(range(LINE // SIDE)), Signal(range(SIDE))
        row, y = Signal(range(FRAME // SIDE + 1)), Signal(range(SIDE))
        hsync, vsync = Signal(init=1), Signal(init=1)  # both pulse low

        def at(cells: Signal, pixels: Signal, position: int) -> Value:
            return (cells == position // SIDE) & (pixels == position % SIDE)

        m.d.sync += x.eq(x + 1)
        with m.If(x == SIDE - 1):
            m.d.sync += [x.eq(0), column.eq(column + 1)]
        with m.If(at(column, x, LINE - 1)):
            m.d.sync += [column.eq(0), y.eq(y + 1)]
            with m.If(y == SIDE - 1):
                m.d.sync += [y.eq(0), row.eq(row + 1)]
            with m.If(at(row, y, FRAME - 1)):
                m.d.sync += [y.eq(0), row.eq(0)]

        with m.If(at(column, x, HSYNC_FROM - 1)):
            m.d.sync += hsync.eq(0)
            with m.If(at(row, y, VSYNC_FROM)):
                m.d.sync += vsync.eq(0)
            with m.If(at(row, y, VSYNC_TO)):
                m.d.sync += vsync.eq(1)
        with m.If(at(column, x, HSYNC_TO - 1)):
            m.d.sync += hsync.eq(1)

        video, colour = self.video, picture.colour
        timing = Cat((column < COLUMNS) & (row < ROWS), hsync, vsync)
        m.d.comb += [
            self.hidden.eq(row == ROWS),
            picture.cell.eq(Cat(column[:4], row)),
            picture.paint.eq(picture.look),
            picture.x.eq(delayed(m, x[1:], LOOK_CYCLES)),
            picture.y.eq(y[1:]),  # changes only while the line is blank
            video.red.eq(Cat(colour.red[2:], colour.red)),
            video.green.eq(Cat(colour.green[4:], colour.green)),
            video.blue.eq(Cat(colour.blue[2:], colour.blue)),
            Cat(video.visible, video.hsync, video.vsync).eq(
                delayed(m, timing, LOOK_CYCLES + PIXEL_CYCLES)
            ),
        ]
        return m


class Encoder(wiring.Component):
    """TMDS, as in the specification's figure 3-5. The word follows two cycles later."""

    def __init__(self) -> None:
        super().__init__({"byte": In(8), "control": In(2), "visible": In(1), "word": Out(10)})

    def elaborate(self, platform: None) -> Module:
        m = Module()

        # Fewest transitions: chain the bits by XOR, or by XNOR if most are ones.
        xnor = Signal()
        m.d.comb += xnor.eq(sum(self.byte[1:]) >= 4)  # bit 0 breaks a tie against itself
        chained = Signal(8)
        by_xor = Signal()
        m.d.sync += by_xor.eq(~xnor)
        for i in range(8):
            m.d.sync += chained[i].eq(self.byte[: i + 1].xor() ^ (xnor if i % 2 else 0))
        visible, control = delayed(m, self.visible, 1), delayed(m, self.control, 1)

        # DC balance: send it inverted if that brings ones and zeros closer. Both counts are
        # always even, so halves are kept.
        excess = Signal(signed(4))
        balance = Signal(signed(4))
        invert = Signal()
        m.d.comb += excess.eq(sum(chained) - 4)
        with m.If((excess == 0) | (balance == 0)):
            m.d.comb += invert.eq(~by_xor)
        with m.Else():
            m.d.comb += invert.eq(excess[-1] == balance[-1])

        with m.If(visible):
            m.d.sync += [
                self.word.eq(Cat(chained ^ invert.replicate(8), by_xor, invert)),
                # Negated when inverted, and then corrected for the word's top two bits.
                balance.eq(
                    balance + (excess ^ invert.replicate(4)) + Mux(invert, 2, 0) + by_xor - 1
                ),
            ]
        with m.Else():
            words = Cat(Const(word, 10) for word in CONTROL_WORDS)
            m.d.sync += [self.word.eq(words.word_select(control, 10)), balance.eq(0)]
        return m


class Transmitter(wiring.Component):
    """Two bits of each lane, bit 0 first, in each cycle of `serial`: five times the pixel clock."""

    def __init__(self) -> None:
        super().__init__({"video": In(VIDEO), "lanes": Out(data.ArrayLayout(2, LANES))})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        video = self.video
        words = []
        for colour in ("blue", "green", "red"):
            m.submodules[colour] = encoder = Encoder()
            m.d.comb += [encoder.byte.eq(video[colour]), encoder.visible.eq(video.visible)]
            words.append(encoder.word)
        m.d.comb += m.submodules.blue.control.eq(Cat(video.hsync, video.vsync))

        # The two clocks come from one PLL. Starting this ring from the slow one has it take each
        # word three fast cycles after it changed, well clear of both its edges.
        started, running = Signal(), Signal()
        ring = Signal(5, init=1)
        m.d.sync += started.eq(1)
        m.submodules.synchroniser = FFSynchronizer(started, running, o_domain="serial")
        m.d.serial += ring.eq(Mux(running, ring.rotate_left(1), 1))

        for lane, word in zip(self.lanes, [*words, CLOCK_WORD]):
            bits = Signal(10)
            m.d.serial += bits.eq(Mux(ring[0], word, bits[2:]))
            m.d.comb += lane.eq(bits[:2])
        return m
