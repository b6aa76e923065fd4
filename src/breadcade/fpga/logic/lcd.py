"""An ST7789 at 320x240 on SPI (Sitronix ST7789VW data sheet, version 1.0).

A whole picture takes a tenth of a second, so a cell is sent only when its look has changed.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from breadcade.fpga.art import TILE
from breadcade.fpga.logic.picture import LOOK, LOOK_CYCLES, PICTURE
from breadcade.fpga.logic.rules import CELL, COLUMNS, ROWS
from breadcade.fpga.logic.table import table

SLPOUT, INVOFF, INVON, DISPON = 0x11, 0x20, 0x21, 0x29
CASET, RASET, RAMWR, MADCTL, COLMOD = 0x2A, 0x2B, 0x2C, 0x36, 0x3A
LANDSCAPE, LANDSCAPE_FLIPPED = 0x60, 0xA0
SIXTEEN_BITS = 0x55
DATA = 0x100  # the D/C line, as a ninth bit

# From power-on: 120 ms must pass between the reset and SLPOUT, and 5 ms after that.
RELEASE_MS = 8
WAKE_MS = 136
AWAKE_MS = 144

# Levels, as on the panel's pins.
LCD_PINS = wiring.Signature(
    {
        "sck": Out(1, init=1),
        "mosi": Out(1),
        "dc": Out(1),
        "cs": Out(1, init=1),
        "reset": Out(1),
        "backlight": Out(1),
    }
)


class Lcd(wiring.Component):
    """Resetting it starts the panel afresh."""

    def __init__(self, flip: bool, invert: bool) -> None:
        self.set_up = (
            *(COLMOD, DATA | SIXTEEN_BITS),
            *(MADCTL, DATA | (LANDSCAPE_FLIPPED if flip else LANDSCAPE)),
            INVON if invert else INVOFF,
        )
        super().__init__({"every_ms": In(1), "picture": In(PICTURE), "pins": Out(LCD_PINS)})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        picture, pins = self.picture, self.pins
        cell, x, y = picture.cell, picture.x, picture.y
        send, word, taken = self._spi(m)

        ms = Signal(range(AWAKE_MS + 1))
        with m.If(self.every_ms & (ms != AWAKE_MS)):
            m.d.sync += ms.eq(ms + 1)
        with m.If(ms == RELEASE_MS):
            m.d.sync += pins.reset.eq(1)

        m.submodules.glass = glass = Memory(
            shape=LOOK, depth=1 << CELL, init=[], attrs={"no_rw_check": 1}
        )
        shown, remember = glass.read_port(), glass.write_port()
        m.d.comb += [shown.addr.eq(cell), remember.addr.eq(cell), remember.data.eq(picture.paint)]

        count = Signal(3)  # cycles or bytes, as the state has it
        rows = Signal()  # the window's second half
        number = Mux(rows, cell[4:], cell[:4])
        first = table(m, "first_pixels", 9, [n * TILE for n in range(COLUMNS)], number)
        last = table(m, "last_pixels", 9, [n * TILE + TILE - 1 for n in range(COLUMNS)], number)

        def command(code: int, then: str) -> None:
            m.d.comb += [send.eq(1), word.eq(code)]
            with m.If(taken):
                m.next = then

        with m.FSM():
            with m.State("RESET"), m.If(ms == WAKE_MS):
                m.next = "WAKE"

            with m.State("WAKE"):
                command(SLPOUT, then="WAKING")

            with m.State("WAKING"), m.If(ms == AWAKE_MS):
                m.next = "SET UP"

            with m.State("SET UP"):
                m.d.comb += [send.eq(1), word.eq(table(m, "set_up", 9, self.set_up, count))]
                with m.If(taken):
                    m.d.sync += count.eq(count + 1)
                    with m.If(count == len(self.set_up) - 1):
                        m.d.sync += count.eq(0)
                        m.next = "COMPARE"

            with m.State("COMPARE"):  # until the backlight is on, the glass is unknown
                m.d.sync += count.eq(count + 1)
                with m.If(count == LOOK_CYCLES):
                    m.d.sync += [count.eq(0), picture.paint.eq(picture.look)]
                    m.next = "NEXT"
                    with m.If((shown.data != picture.look) | ~pins.backlight):
                        m.next = "REMEMBER"

            with m.State("REMEMBER"):
                m.d.comb += remember.en.eq(1)
                m.next = "WINDOW"

            with m.State("WINDOW"):
                edge = Mux(count > 2, last, first)
                m.d.comb += [send.eq(1), word.eq(DATA | Mux(count[0], edge[8], edge[:8]))]
                with m.If(count == 0):
                    m.d.comb += word.eq(Mux(rows, RASET, CASET))
                with m.If(taken):
                    m.d.sync += count.eq(count + 1)
                    with m.If(count == 4):
                        m.d.sync += [count.eq(0), rows.eq(~rows)]
                        with m.If(rows):
                            m.next = "WRITE"

            with m.State("WRITE"):
                command(RAMWR, then="HIGH BYTE")

            with m.State("HIGH BYTE"):  # a byte outlasts the picture's delay, so this is ready
                command(DATA | picture.colour.as_value()[8:], then="LOW BYTE")

            with m.State("LOW BYTE"):
                command(DATA | picture.colour.as_value()[:8], then="HIGH BYTE")
                with m.If(taken):
                    m.d.sync += x.eq(x + 1)
                    with m.If(x == TILE - 1):
                        m.d.sync += [x.eq(0), y.eq(y + 1)]
                        with m.If(y == TILE - 1):
                            m.d.sync += y.eq(0)
                            m.next = "NEXT"

            with m.State("NEXT"):
                m.d.sync += cell.eq(cell + 1)
                m.next = "COMPARE"
                with m.If(cell == COLUMNS * ROWS - 1):
                    m.d.sync += cell.eq(0)
                    with m.If(~pins.backlight):
                        m.next = "SHOW"

            with m.State("SHOW"):
                m.d.sync += pins.backlight.eq(1)
                command(DISPON, then="COMPARE")
        return m

    def _spi(self, m: Module) -> tuple[Signal, Signal, Signal]:
        """Mode 3, which also suits panels without CS, at half the clock and with no gaps."""
        send, word, taken = Signal(name="send"), Signal(9, name="word"), Signal(name="taken")
        pins = self.pins
        byte = Signal(9)
        busy = Signal()
        half_bits = Signal(4, init=15)

        m.d.comb += taken.eq(send & half_bits.all())
        with m.If(half_bits.all()):
            m.d.sync += [busy.eq(send), byte.eq(word), half_bits.eq(Mux(send, 0, 15))]
        with m.Else():
            m.d.sync += half_bits.eq(half_bits + 1)
            with m.If(half_bits[0]):
                m.d.sync += byte[:8].eq(byte << 1)

        # CS falls a cycle before the first edge, and rises a cycle after the last.
        m.d.sync += [pins.sck.eq(half_bits[0]), pins.cs.eq(~(send | busy))]
        with m.If(busy):
            m.d.sync += Cat(pins.mosi, pins.dc).eq(byte[7:])
        return send, word, taken
