"""The system clock (RM0008 section 7), and TIM2 counting microseconds."""

from typing import Final

from breadcade.chips.base import elapsed, later
from breadcade.chips.stm32f103 import registers as r
from breadcade.portable import mem32

# In RCC_CFGR. APB1 may not pass 36 MHz, nor the converter 14. Timers run at the full rate.
APB1_HALF: Final = 4 << 8
ADC_SIXTH: Final = 2 << 14
TIMES_9: Final = 7 << 18
TIMES_16: Final = 14 << 18
USE_PLL: Final = 2
USING_PLL: Final = 2 << 2

TWO_WAIT_STATES: Final = 2
# About 0.1 s at 8 MHz; a crystal takes 2 ms.
CRYSTAL_PATIENCE: Final = 100_000


class Clock:
    def __init__(self) -> None:
        self.megahertz = 72
        self.laps = 0

    def start(self) -> None:
        # Otherwise an ST-Link cannot attach while the processor sleeps, which is nearly always.
        mem32[r.DBGMCU + r.DBG_CR] = r.DBG_CR_DBG_SLEEP
        # The serial bootloader leaves the PLL running, and it cannot be set while it runs.
        r.change(r.RCC + r.RCC_CFGR, 3, 0)
        while mem32[r.RCC + r.RCC_CFGR] & r.RCC_CFGR_SWS:
            pass
        r.change(r.RCC + r.RCC_CR, r.RCC_CR_PLLON, r.RCC_CR_HSEON)
        source = r.RCC_CFGR_PLLSRC | TIMES_9
        for _ in range(CRYSTAL_PATIENCE):
            if mem32[r.RCC + r.RCC_CR] & (r.RCC_CR_HSERDY | r.RCC_CR_PLLRDY) == r.RCC_CR_HSERDY:
                break
        else:
            # No crystal: the internal 8 MHz, which is halved on its way in.
            source = TIMES_16
            self.megahertz = 64
        mem32[r.FLASH + r.FLASH_ACR] = r.FLASH_ACR_PRFTBE | TWO_WAIT_STATES
        mem32[r.RCC + r.RCC_CFGR] = source | APB1_HALF | ADC_SIXTH
        r.switch_on(r.RCC + r.RCC_CR, r.RCC_CR_PLLON)
        while not mem32[r.RCC + r.RCC_CR] & r.RCC_CR_PLLRDY:
            pass
        r.switch_on(r.RCC + r.RCC_CFGR, USE_PLL)
        while mem32[r.RCC + r.RCC_CFGR] & r.RCC_CFGR_SWS != USING_PLL:
            pass
        self.count_microseconds(r.TIM2, r.RCC_APB1ENR_TIM2EN)
        mem32[r.TIM2 + r.TIM_DIER] = r.TIM_DIER_UIE | r.TIM_DIER_CC1IE
        r.allow(r.TIM2_IRQ)

    def count_microseconds(self, timer: int, enable: int) -> None:
        r.switch_on(r.RCC + r.RCC_APB1ENR, enable)
        mem32[timer + r.TIM_PSC] = self.megahertz - 1
        mem32[timer + r.TIM_ARR] = 0xFFFF
        # The prescaler is only loaded at an update.
        mem32[timer + r.TIM_EGR] = r.TIM_EGR_UG
        mem32[timer + r.TIM_SR] = 0
        mem32[timer + r.TIM_CR1] = r.TIM_CR1_CEN

    def interrupt(self) -> None:
        """A lap is over, or the alarm has woken the processor. Writing 0 clears a flag."""
        mem32[r.TIM2 + r.TIM_SR] = 0xFFFF ^ r.TIM_SR_CC1IF
        self.now()

    def now(self) -> int:
        state = r.lock()
        count = mem32[r.TIM2 + r.TIM_CNT]
        if mem32[r.TIM2 + r.TIM_SR] & r.TIM_SR_UIF:
            # Counting the lap here keeps the clock going inside other interrupts.
            mem32[r.TIM2 + r.TIM_SR] = 0xFFFF ^ r.TIM_SR_UIF
            self.laps = (self.laps + 1) & 0x3FFF
            count = mem32[r.TIM2 + r.TIM_CNT]
        laps = self.laps
        r.unlock(state)
        return laps << 16 | count & 0xFFFF

    def sleep(self, micros: int) -> None:
        end = later(self.now(), micros)
        left = micros
        while left > 0:
            state = r.lock()
            # The alarm is set before the clock is read, so its moment cannot slip between them.
            mem32[r.TIM2 + r.TIM_CCR1] = end & 0xFFFF
            left = elapsed(self.now(), end)
            if left > 0 and not r.in_interrupt():
                r.doze()
            r.unlock(state)
