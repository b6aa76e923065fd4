"""What surrounds the chip in a simulation: its keys, switches, keypad and I2C wires."""

from amaranth import Cat, ClockDomain, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga.board import LANE_PINS, SEGMENTS, FpgaBoard
from breadcade.fpga.logic.game import NOISE_BITS
from breadcade.fpga.pads import DIRECTION_KEYS, Pads


class Bench(wiring.Component):
    """Everything but `video` and `hdmi` passes through the pins. bench.cc clocks it.

    Without `serialiser` the fast clock is stopped, and yosys drops the logic behind it.
    """

    def __init__(self, board: FpgaBoard, serialiser: bool) -> None:
        self.serialiser = serialiser
        self.board = board
        super().__init__(
            {
                "pixel": In(1),
                "serial": In(1),
                "scale": In(6),  # cycles a tick
                "seed": In(NOISE_BITS),
                "keys": In(4),
                "contacts": In(16),
                "switches": In(2),  # set for HDMI, and for tilt
                "sensor": In(1),  # it is holding SDA low
                "i2c": Out(2),  # SCL, SDA
                "spi": Out(5),  # SCK, MOSI, D/C, CS, reset
                "backlight": Out(1),
                "pairs": Out(8),
                "segments": Out(16),
                "buzzer": Out(1),
                "hdmi": Out(1),
                "video": Out(27),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        m.domains.sync = pixel = ClockDomain(reset_less=True)
        m.domains.serial = serial = ClockDomain(reset_less=True)
        m.submodules.pads = pads = Pads(self.board)
        settings = self.board.settings

        def levels(*signals: str, unwired: int = 0) -> Cat:
            return Cat(pads[s].level if s in self.board.pins else unwired for s in signals)

        rows = Cat(pads[f"keypad_rows_{n}"].sink for n in "1234")
        for column in range(4):
            grounded = (self.contacts[column::4] & rows).any()
            m.d.comb += pads[f"keypad_columns_{column + 1}"].level.eq(~grounded)
        common = ~levels("digits_cathodes_1", "digits_cathodes_2")
        lit = [
            levels(*(f"digits_{place}_{name}" for name in SEGMENTS)) & common[i].replicate(8)
            for i, place in enumerate(("tens", "units"))
        ]
        m.d.comb += [
            pixel.clk.eq(self.pixel),
            serial.clk.eq(self.serial if self.serialiser else 0),
            pads.snake.seed.eq(self.seed),
            pads.snake.cycles_per_tick.eq(self.scale),
            levels(*DIRECTION_KEYS).eq(
                ~self.keys if settings["keys.pressed"] == "low" else self.keys
            ),
            pads["switches_display"].level.eq(
                self.switches[0] ^ (settings["switches.hdmi"] != "on")
            ),
            pads["switches_input"].level.eq(self.switches[1]),
            pads["tilt_sda"].level.eq(~pads["tilt_sda"].sink & ~self.sensor),
            self.i2c.eq(Cat(~pads["tilt_scl"].sink, pads["tilt_sda"].level)),
            self.spi.eq(levels("lcd_sck", "lcd_mosi", "lcd_dc", "lcd_cs", "lcd_reset")),
            self.backlight.eq(levels("lcd_backlight", unwired=1)),
            self.pairs.eq(levels(*(f"hdmi_{name}" for name in LANE_PINS))),
            self.segments.eq(Cat(lit)),
            self.buzzer.eq(levels("buzzer")),
            self.hdmi.eq(pads.snake.use_hdmi),
            self.video.eq(pads.snake.video),
        ]
        return m
