"""The ADC and PWM (RP2040 datasheet 4.9 and 4.5)."""

from typing import Final

from breadcade.chips.base import ADC, PWM
from breadcade.chips.rp2040 import gpio
from breadcade.chips.rp2040.system import SYSTEM_HZ
from breadcade.portable import mem32

ADC_CS: Final = 0x4004C000
ADC_RESULT: Final = 0x4004C004
ADC_EN: Final = 1
ADC_START_ONCE: Final = 1 << 2
ADC_READY: Final = 1 << 8
FIRST_ADC_PIN: Final = 26

PWM_SLICE0: Final = 0x40050000
PWM_SLICE_SIZE: Final = 0x14
PWM_DIV: Final = 0x04
PWM_CC: Final = 0x0C
PWM_TOP: Final = 0x10
# Slow enough that the lowest tone's period fits the 16-bit counter.
PWM_DIVIDER: Final = 64


class Converter(ADC):
    def __init__(self, number: int) -> None:
        self.number = number

    def start(self) -> None:
        gpio.connect(self.number, gpio.FUNCTION_NONE, gpio.PAD_ANALOGUE)
        self._command(ADC_EN)

    def read(self) -> int:
        self._command(ADC_EN | ADC_START_ONCE | (self.number - FIRST_ADC_PIN) << 12)
        return mem32[ADC_RESULT] >> 2 & 0x3FF

    def _command(self, bits: int) -> None:
        mem32[ADC_CS] = bits
        while not mem32[ADC_CS] & ADC_READY:
            pass


class Slice(PWM):
    def __init__(self, number: int) -> None:
        self.number = number
        self.base = PWM_SLICE0 + number // 2 % 8 * PWM_SLICE_SIZE

    def start(self) -> None:
        mem32[self.base + PWM_DIV] = PWM_DIVIDER << 4
        mem32[self.base] = 1
        gpio.connect(self.number, gpio.FUNCTION_PWM, gpio.PAD_PLAIN)

    def tone(self, hertz: int) -> None:
        """Both registers take effect when the period under way ends, so notes never click."""
        period = 0
        if hertz:
            period = SYSTEM_HZ // PWM_DIVIDER // hertz & 0xFFFF
            mem32[self.base + PWM_TOP] = period - 1
        mem32[self.base + PWM_CC] = period >> 1 << (self.number & 1) * 16
