"""Square waves: from a timer's own output where the pin has one, and otherwise by interrupt."""

from typing import Final

from breadcade.chips.base import PWM
from breadcade.chips.stm32f103 import registers as r
from breadcade.chips.stm32f103.clock import Clock
from breadcade.chips.stm32f103.pins import ALTERNATE, PortPin
from breadcade.portable import mem32

# TIM3's four channels, then TIM4's: PA6, PA7, PB0, PB1 and PB6 to PB9.
CHANNELS: Final = (6, 7, 16, 17, 22, 23, 24, 25)

# In TIM_CCMR: high while the count is below the channel's compare value.
PWM_MODE_1: Final = 0x60


class TimerTone(PWM):
    def __init__(self, clock: Clock, number: int) -> None:
        self.clock = clock
        self.pin = PortPin(number)
        unit, self.channel = divmod(CHANNELS.index(number), 4)
        self.timer = r.TIM4 if unit else r.TIM3
        self.enable = r.RCC_APB1ENR_TIM4EN if unit else r.RCC_APB1ENR_TIM3EN

    def start(self) -> None:
        self.clock.count_microseconds(self.timer, self.enable)
        channel = self.channel
        mem32[self.timer + r.TIM_CCMR1 + (channel >> 1 << 2)] = PWM_MODE_1 << 8 * (channel & 1)
        mem32[self.timer + r.TIM_CCER] = 1 << 4 * channel
        self.pin.configure(ALTERNATE)

    def tone(self, hertz: int) -> None:
        period = 1_000_000 // hertz if hertz > 0 else 0
        mem32[self.timer + r.TIM_CCR1 + 4 * self.channel] = period >> 1
        if period:
            mem32[self.timer + r.TIM_ARR] = period - 1
            # The count may already be past the new end.
            mem32[self.timer + r.TIM_EGR] = r.TIM_EGR_UG


class InterruptTone(PWM):
    def __init__(self, clock: Clock, number: int) -> None:
        self.clock = clock
        self.pin = PortPin(number)
        self.level = 0

    def start(self) -> None:
        self.pin.output(0)
        self.clock.count_microseconds(r.TIM3, r.RCC_APB1ENR_TIM3EN)
        r.allow(r.TIM3_IRQ)

    def tone(self, hertz: int) -> None:
        if hertz > 0:
            mem32[r.TIM3 + r.TIM_ARR] = 500_000 // hertz - 1
            mem32[r.TIM3 + r.TIM_EGR] = r.TIM_EGR_UG
            mem32[r.TIM3 + r.TIM_DIER] = r.TIM_DIER_UIE
        else:
            mem32[r.TIM3 + r.TIM_DIER] = 0
            self.pin.write(0)

    def flip(self) -> None:
        mem32[r.TIM3 + r.TIM_SR] = 0
        # One last interrupt may have been on its way when the tone stopped.
        self.level = self.level ^ 1 if mem32[r.TIM3 + r.TIM_DIER] else 0
        self.pin.write(self.level)
