"""Snake on a board's pins: polarities, open drains, and the pins that both displays share."""

from dataclasses import dataclass

from amaranth import (
    Cat,
    ClockDomain,
    ClockSignal,
    Elaboratable,
    Instance,
    Module,
    Mux,
    Signal,
    Value,
)

from breadcade.fpga.board import LANE_PINS, SEGMENTS, FpgaBoard
from breadcade.fpga.logic.design import Snake

DIRECTION_KEYS = ("keys_right", "keys_down", "keys_left", "keys_up")


@dataclass
class Pad:
    """`level` is read or driven. An open-drain pad is held low while `sink` is set."""

    name: str
    level: Signal
    sink: Signal
    output: bool = False
    open_drain: bool = False
    pull: str = "NONE"
    differential: bool = False


class Pads(Elaboratable):
    """`pads` has every pin but the oscillator's, by its name on the package.

    A simulation has no `primitives`, so there the design uses none of the chip maker's.
    """

    def __init__(self, board: FpgaBoard, seed: int = 0, primitives: bool = False) -> None:
        self.board = board
        self.snake = Snake(board, seed)
        self.pads: dict[str, Pad] = {}
        differential = self.native_ddr = primitives and board.settings["hdmi.differential"]
        for signal, site in board.pins.items():
            hdmi = signal.startswith("hdmi")
            if signal == "clock" or hdmi and differential and signal.endswith("_n"):
                continue  # a pair's second pin follows from its first
            if site in self.pads:
                self.pads[site].name += f"_or_{signal}"
                continue
            level, sink = Signal(name=f"{signal}_level"), Signal(name=f"{signal}_sink")
            pad = self.pads[site] = Pad(signal, level, sink)
            if signal.startswith(("keypad_rows", "tilt")):
                pad.open_drain, pad.pull = True, "UP"
            elif signal.startswith("keypad"):
                pad.pull = "UP"
            elif signal.startswith("keys"):
                pad.pull = "UP" if board.settings["keys.pressed"] == "low" else "DOWN"
            elif signal.startswith("switches"):
                pad.pull = "DOWN"
            else:
                pad.output, pad.differential = True, hdmi and differential

    def __getitem__(self, signal: str) -> Pad:
        return self.pads[self.board.pins[signal]]

    def elaborate(self, platform: None) -> Module:
        m = Module()
        m.submodules.snake = snake = self.snake
        settings, pins = self.board.settings, self.board.pins

        keys = Cat(self[key].level for key in DIRECTION_KEYS)
        display = self["switches_display"].level
        m.d.comb += [
            snake.keys.eq(~keys if settings["keys.pressed"] == "low" else keys),
            snake.display_switch.eq(display if settings["switches.hdmi"] == "on" else ~display),
            snake.input_switch.eq(self["switches_input"].level),
            snake.columns.eq(~Cat(self[f"keypad_columns_{n}"].level for n in "1234")),
            Cat(self[f"keypad_rows_{n}"].sink for n in "1234").eq(snake.rows),
            snake.sda_in.eq(self["tilt_sda"].level),
            self["tilt_sda"].sink.eq(~snake.sda),
            self["tilt_scl"].sink.eq(~snake.scl),
        ]

        outputs: dict[str, Value | int] = {"buzzer": snake.buzzer}
        outputs |= {f"hold_high_{n}": 1 for n in "1234"}
        outputs |= {f"digits_cathodes_{n}": 0 for n in "12"}
        outputs |= {f"lcd_{name}": getattr(snake.lcd, name) for name in snake.lcd.signature.members}
        for place, digit in zip(("tens", "units"), snake.digits):
            outputs |= {f"digits_{place}_{name}": bit for name, bit in zip(SEGMENTS, digit)}
        levels = {pins[signal]: value for signal, value in outputs.items() if signal in pins}

        if self.native_ddr:
            for name, bits in zip(LANE_PINS[::2], snake.lanes):
                first, second = Signal(name=f"{name}_first"), Signal(name=f"{name}_second")
                m.d.serial += Cat(first, second).eq(Mux(snake.use_hdmi, bits, 0))
                m.submodules[name] = Instance(
                    "ODDRX1F", i_SCLK=ClockSignal("serial"), i_RST=0, i_D0=first, i_D1=second,
                    o_Q=self[f"hdmi_{name}"].level,
                )  # fmt: skip
        else:
            m.domains.falling = ClockDomain(clk_edge="neg", reset_less=True, local=True)
            m.d.comb += ClockSignal("falling").eq(ClockSignal("serial"))
            for plus, minus, bits in zip(LANE_PINS[::2], LANE_PINS[1::2], snake.lanes):
                line = _both_edges(m, bits)
                for site, level in ((pins[f"hdmi_{plus}"], line), (pins[f"hdmi_{minus}"], ~line)):
                    levels[site] = Mux(snake.use_hdmi, level, levels.get(site, 0))
        m.d.comb += [self.pads[site].level.eq(level) for site, level in levels.items()]
        return m


def _both_edges(m: Module, bits: Value) -> Value:
    """A DDR output made of logic, since the open tools lack the MachXO2's.

    It is the XOR of one flip-flop on each edge. Only one changes at a time, so it cannot glitch.
    """
    rising, staged, falling = Signal(name="rising"), Signal(name="staged"), Signal(name="falling")
    m.d.serial += [rising.eq(staged ^ bits[0]), staged.eq(staged ^ bits[0] ^ bits[1])]
    m.d.falling += falling.eq(staged)
    return rising ^ falling
