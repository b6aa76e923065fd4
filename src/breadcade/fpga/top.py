"""The top module: the PLL and the pins' buffers."""

from amaranth import ClockDomain, Elaboratable, Instance, Module, Signal
from amaranth.hdl import IOBufferInstance, IOPort
from amaranth.lib.cdc import FFSynchronizer

from breadcade.fpga.board import FpgaBoard
from breadcade.fpga.pads import Pads
from breadcade.fpga.pll import PIXEL_MHZ, SERIAL_MHZ

# The loop filter, which the open tools leave at zero. The ECP5's is what ecppll writes; the
# MachXO2's is what Diamond chooses for a 12 MHz input and a VCO near this one.
FILTERS = {
    "ecp5": {
        "ICP_CURRENT": 12,
        "LPF_RESISTOR": 8,
        "MFG_ENABLE_FILTEROPAMP": 1,
        "MFG_GMCREF_SEL": 2,
    },
    "xo2": {"ICP_CURRENT": 8, "LPF_RESISTOR": 8},
}
PLLS = {"ecp5": "EHXPLLL", "xo2": "EHXPLLJ"}
UNUSED_INPUTS = "RST STDBY PHASESEL0 PHASESEL1 PHASEDIR PHASESTEP PLLWAKESYNC ENCLKOP".split()


class Top(Elaboratable):
    def __init__(self, board: FpgaBoard, seed: int = 0) -> None:
        self.board = board
        self.pads = Pads(board, seed, primitives=True)
        self.clock = IOPort(1, name="clock")
        self.ports = {site: IOPort(1, name=pad.name) for site, pad in self.pads.pads.items()}

    def elaborate(self, platform: None) -> Module:
        m = Module()
        m.submodules.pads = self.pads
        for site, pad in self.pads.pads.items():
            port = self.ports[site]
            if pad.output:
                m.submodules += IOBufferInstance(port, o=pad.level)
            elif pad.open_drain:
                m.submodules += IOBufferInstance(port, i=pad.level, o=0, oe=pad.sink)
            else:
                m.submodules += IOBufferInstance(port, i=pad.level)

        m.domains.sync = pixel = ClockDomain()
        m.domains.serial = serial = ClockDomain(reset_less=True)
        pixel.clk.name, serial.clk.name = "pixel_clock", "serial_clock"
        locked, loop = Signal(), Signal()
        m.submodules.reset = FFSynchronizer(~locked, pixel.rst, init=1)

        family, dividers = self.board.chip.family, self.board.pll
        megahertz = self.board.settings["fpga.megahertz"]
        arguments: dict[str, object] = {f"a_{k}": str(v) for k, v in FILTERS[family].items()}
        arguments |= {f"i_{name}": 0 for name in UNUSED_INPUTS}
        for output, clock, divider, frequency in (
            ("CLKOP", loop, dividers.loop, dividers.loop_mhz),
            ("CLKOS", serial.clk, dividers.serial, SERIAL_MHZ),
            ("CLKOS2", pixel.clk, dividers.pixel, PIXEL_MHZ),
        ):
            arguments |= {
                f"o_{output}": clock,
                f"p_{output}_ENABLE": "ENABLED",
                f"p_{output}_DIV": divider,
                f"p_{output}_CPHASE": divider - 1,  # in phase
                f"a_FREQUENCY_PIN_{output}": f"{frequency:f}",
            }
        m.submodules.pll = Instance(
            PLLS[family],
            a_FREQUENCY_PIN_CLKI=f"{megahertz:f}",
            p_CLKI_DIV=dividers.reference,
            p_CLKFB_DIV=dividers.feedback,
            p_FEEDBK_PATH="CLKOP",
            p_CLKOS3_ENABLE="DISABLED",
            i_CLKI=self.clock,
            i_CLKFB=loop,
            o_LOCK=locked,
            **arguments,
        )
        return m
