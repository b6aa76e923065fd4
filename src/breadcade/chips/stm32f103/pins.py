"""Digital pins and their interrupts: RM0008 sections 9 and 10.2."""

from typing import Final

from breadcade.chips.bare import Watchers
from breadcade.chips.base import Pin
from breadcade.chips.stm32f103 import registers as r
from breadcade.portable import mem32

# A pin's four configuration bits. Plain outputs have slow edges, which ring less on a breadboard.
ANALOGUE: Final = 0x0
OUTPUT: Final = 0x2
FLOATING: Final = 0x4
OPEN_DRAIN: Final = 0x6
PULLED: Final = 0x8
ALTERNATE: Final = 0xA
ALTERNATE_FAST: Final = 0xB
ALTERNATE_OPEN_DRAIN: Final = 0xE


def interrupt_of(line: int) -> int:
    return r.EXTI0_IRQ + line if line < 5 else r.EXTI9_5_IRQ if line < 10 else r.EXTI15_10_IRQ


class PortPin(Pin):
    def __init__(self, number: int, watched: bool = False) -> None:
        self.letter, self.line = divmod(number, 16)
        self.port = r.GPIOA + self.letter * r.GPIO_STRIDE
        self.mask = 1 << self.line
        self.interrupt = interrupt_of(self.line)
        self.watched = watched

    def configure(self, mode: int) -> None:
        shift = (self.line & 7) << 2
        r.change(self.port + r.GPIO_CRL + (self.line >> 3 << 2), 15 << shift, mode << shift)

    def output(self, level: int) -> None:
        self.write(level)
        self.configure(OUTPUT)

    def input(self, pull_up: bool) -> None:
        # The output bit chooses which way to pull, so it is set once the pin has stopped driving.
        self.configure(PULLED if pull_up else FLOATING)
        self.write(1)
        if self.watched:
            shift = (self.line & 3) << 2
            r.change(r.AFIO + r.AFIO_EXTICR1 + (self.line & 12), 15 << shift, self.letter << shift)
            r.switch_on(r.EXTI + r.EXTI_RTSR, self.mask)
            r.switch_on(r.EXTI + r.EXTI_FTSR, self.mask)
            r.switch_on(r.EXTI + r.EXTI_IMR, self.mask)
            r.allow(self.interrupt)

    def write(self, level: int) -> None:
        mem32[self.port + r.GPIO_BSRR] = self.mask if level else self.mask << 16

    def read(self) -> int:
        return 1 if mem32[self.port + r.GPIO_IDR] & self.mask else 0


class Lines(Watchers):
    def __init__(self, interrupt: int) -> None:
        super().__init__()
        self.mask = sum(1 << line for line in range(16) if interrupt_of(line) == interrupt)

    def acknowledge(self) -> None:
        mem32[r.EXTI + r.EXTI_PR] = self.mask
