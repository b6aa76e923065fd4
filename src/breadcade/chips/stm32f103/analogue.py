"""ADC1, one reading at a time: RM0008 section 11."""

from typing import Final

from breadcade.chips.base import ADC
from breadcade.chips.stm32f103 import registers as r
from breadcade.chips.stm32f103.clock import Clock
from breadcade.chips.stm32f103.pins import ANALOGUE, PortPin
from breadcade.portable import mem32

TEMPERATURE: Final = 16

# All ones in EXTSEL chooses SWSTART as the trigger.
RUNNING: Final = r.ADC_CR2_ADON | r.ADC_CR2_EXTSEL | r.ADC_CR2_EXTTRIG | r.ADC_CR2_TSVREFE

# 55.5 cycles on each of the ten pins: enough for a source of 50 kilohms.
SAMPLE_TIMES: Final = 0o5555555555


def start_converter(clock: Clock) -> None:
    if mem32[r.RCC + r.RCC_APB2ENR] & r.RCC_APB2ENR_ADC1EN:
        return
    r.switch_on(r.RCC + r.RCC_APB2ENR, r.RCC_APB2ENR_ADC1EN)
    mem32[r.ADC1 + r.ADC_SMPR2] = SAMPLE_TIMES
    mem32[r.ADC1 + r.ADC_CR2] = RUNNING
    clock.sleep(10)
    mem32[r.ADC1 + r.ADC_CR2] = RUNNING | r.ADC_CR2_CAL
    while mem32[r.ADC1 + r.ADC_CR2] & r.ADC_CR2_CAL:
        pass


def convert(channel: int) -> int:
    # A result left over from calibration would put every later one a channel behind.
    mem32[r.ADC1 + r.ADC_SR] = 0
    mem32[r.ADC1 + r.ADC_SQR3] = channel
    mem32[r.ADC1 + r.ADC_CR2] = RUNNING | r.ADC_CR2_SWSTART
    while not mem32[r.ADC1 + r.ADC_SR] & r.ADC_SR_EOC:
        pass
    return mem32[r.ADC1 + r.ADC_DR] & 0xFFF


class Analogue(ADC):
    def __init__(self, clock: Clock, number: int) -> None:
        self.clock = clock
        self.pin = PortPin(number)
        # PA0 to PA7, then PB0 and PB1.
        self.channel = number if number < 8 else number - 8

    def start(self) -> None:
        self.pin.configure(ANALOGUE)
        start_converter(self.clock)

    def read(self) -> int:
        return convert(self.channel) >> 2
