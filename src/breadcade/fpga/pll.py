"""PLL settings that turn a board's oscillator into exactly 25.2 MHz and five times that."""

from dataclasses import dataclass
from fractions import Fraction

from breadcade.boards.values import Mistake

PIXEL_MHZ = 25.2
SERIAL_MHZ = 126

# Limits that both families meet.
VCO_MHZ = (504, 630, 756)
SLOWEST_COMPARISON_MHZ = 5
LARGEST_FEEDBACK = 40


@dataclass(frozen=True)
class Dividers:
    """The loop runs through the first output, which nothing else uses."""

    reference: int
    feedback: int
    loop: int
    serial: int
    pixel: int

    @property
    def loop_mhz(self) -> float:
        return SERIAL_MHZ * self.serial / self.loop


def dividers(megahertz: int) -> Dividers:
    for reference in range(1, megahertz // SLOWEST_COMPARISON_MHZ + 1):
        for vco in VCO_MHZ:
            for loop in range(2, 64):
                feedback = Fraction(vco * reference, loop * megahertz)
                if feedback.denominator == 1 and feedback <= LARGEST_FEEDBACK:
                    serial = vco // SERIAL_MHZ
                    return Dividers(reference, int(feedback), loop, serial, 5 * serial)
    message = f"the PLL cannot make {PIXEL_MHZ} MHz from {megahertz}. It can from 12, 25 or 50."
    raise Mistake(message, "fpga", "megahertz")
