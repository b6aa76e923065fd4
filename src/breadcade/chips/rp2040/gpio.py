"""Pins and their interrupt (RP2040 datasheet 2.19)."""

from typing import Final

from breadcade.chips.base import Listener, Pin
from breadcade.chips.rp2040.system import SET
from breadcade.portable import mem32

FUNCTION_SPI: Final = 1
FUNCTION_UART: Final = 2
FUNCTION_I2C: Final = 3
FUNCTION_PWM: Final = 4
FUNCTION_SIO: Final = 5
FUNCTION_NONE: Final = 31

# Input on, 4 mA, Schmitt trigger, and not the pull-down that pads have after a reset.
PAD_PLAIN: Final = 0x52
PAD_PULL_UP: Final = 0x5A
PAD_ANALOGUE: Final = 0x80

GPIO0_CTRL: Final = 0x40014004
INTR0: Final = 0x400140F0
PROC0_INTE0: Final = 0x40014100
PROC0_INTS0: Final = 0x40014120
PADS_GPIO0: Final = 0x4001C004
BOTH_EDGES: Final = 0xC

GPIO_IN: Final = 0xD0000004
GPIO_OUT_SET: Final = 0xD0000014
GPIO_OUT_CLR: Final = 0xD0000018
GPIO_OE_SET: Final = 0xD0000024
GPIO_OE_CLR: Final = 0xD0000028

NVIC_ISER: Final = 0xE000E100
IO_IRQ_BANK0: Final = 13


def connect(number: int, function: int, pad: int) -> None:
    mem32[PADS_GPIO0 + 4 * number] = pad
    mem32[GPIO0_CTRL + 8 * number] = function


class GpioPin(Pin):
    def __init__(self, number: int, watched: bool = False) -> None:
        self.number = number
        self.mask = 1 << number
        # Each interrupt register has four bits for each of eight pins.
        self.bank = number // 8 * 4
        self.edges = BOTH_EDGES << number % 8 * 4 if watched else 0

    def output(self, level: int) -> None:
        self.write(level)
        mem32[GPIO_OE_SET] = self.mask
        connect(self.number, FUNCTION_SIO, PAD_PLAIN)

    def input(self, pull_up: bool) -> None:
        mem32[GPIO_OE_CLR] = self.mask
        connect(self.number, FUNCTION_SIO, PAD_PULL_UP if pull_up else PAD_PLAIN)
        if self.edges:
            mem32[PROC0_INTE0 + SET + self.bank] = self.edges
            mem32[NVIC_ISER] = 1 << IO_IRQ_BANK0

    def write(self, level: int) -> None:
        mem32[GPIO_OUT_SET if level else GPIO_OUT_CLR] = self.mask

    def read(self) -> int:
        return 1 if mem32[GPIO_IN] & self.mask else 0


class Watch:
    def __init__(self, pin: GpioPin, listener: Listener) -> None:
        self.bank = pin.bank
        self.edges = pin.edges
        self.listener = listener

    def serve(self) -> None:
        if mem32[PROC0_INTS0 + self.bank] & self.edges:
            # Clear first, so that an edge during the listener is not lost.
            mem32[INTR0 + self.bank] = self.edges
            self.listener.edge()
