"""Resets, clocks and the microsecond timer (RP2040 datasheet 2.14 to 2.18, 4.6)."""

from typing import Final

from breadcade.chips.base import TICKS_MASK
from breadcade.portable import mem32

SYSTEM_HZ: Final = 125_000_000
CRYSTAL_MHZ: Final = 12

# Added to a peripheral register's address, these set or clear only the bits written.
SET: Final = 0x2000
CLEAR: Final = 0x3000

RESET: Final = 0x4000C000
RESET_DONE: Final = 0x4000C008
RESET_ADC: Final = 1 << 0
RESET_DMA: Final = 1 << 2
RESET_I2C0: Final = 1 << 3
RESET_GPIO: Final = 1 << 5 | 1 << 8  # IO_BANK0 and PADS_BANK0
RESET_PLL_SYS: Final = 1 << 12
RESET_PLL_USB: Final = 1 << 13
RESET_PWM: Final = 1 << 14
RESET_SPI: Final = 3 << 16
RESET_TIMER: Final = 1 << 21
RESET_UART0: Final = 1 << 22

CLK_REF_CTRL: Final = 0x40008030
CLK_REF_SELECTED: Final = 0x40008038
CLK_SYS_CTRL: Final = 0x4000803C
CLK_SYS_SELECTED: Final = 0x40008044
CLK_PERI_CTRL: Final = 0x40008048
CLK_ADC_CTRL: Final = 0x40008060
CLK_ENABLE: Final = 1 << 11

XOSC_CTRL: Final = 0x40024000
XOSC_STATUS: Final = 0x40024004
XOSC_STARTUP: Final = 0x4002400C

PLL_SYS: Final = 0x40028000
PLL_USB: Final = 0x4002C000
PLL_PWR: Final = 0x04
PLL_FBDIV: Final = 0x08
PLL_PRIM: Final = 0x0C

WATCHDOG_TICK: Final = 0x4005802C
TIMERAWL: Final = 0x40054028


def restart(blocks: int) -> None:
    mem32[RESET + SET] = blocks
    mem32[RESET + CLEAR] = blocks
    while mem32[RESET_DONE] & blocks != blocks:
        pass


def _start_pll(pll: int, multiplier: int, first: int, second: int) -> None:
    mem32[pll] = 1
    mem32[pll + PLL_FBDIV] = multiplier
    mem32[pll + PLL_PWR + CLEAR] = 0x21  # VCOPD and PD
    while mem32[pll] >> 31 == 0:
        pass
    mem32[pll + PLL_PRIM] = first << 16 | second << 12
    mem32[pll + PLL_PWR + CLEAR] = 0x08  # POSTDIVPD


def start_clocks() -> None:
    """125 MHz for the processor and peripherals, 48 for the ADC, and 1 for the timer."""
    mem32[XOSC_CTRL] = 0xAA0
    # In 256 cycles: 64 ms, since the crystals on some boards are slow to start.
    mem32[XOSC_STARTUP] = 47 * 64
    mem32[XOSC_CTRL + SET] = 0xFAB << 12
    while mem32[XOSC_STATUS] >> 31 == 0:
        pass
    # After a warm start the processor may be running from the PLL that is about to stop.
    mem32[CLK_SYS_CTRL + CLEAR] = 1
    while mem32[CLK_SYS_SELECTED] != 1:
        pass
    mem32[CLK_REF_CTRL] = 2
    while mem32[CLK_REF_SELECTED] != 4:
        pass
    restart(RESET_PLL_SYS | RESET_PLL_USB)
    _start_pll(PLL_SYS, 125, 6, 2)
    _start_pll(PLL_USB, 100, 5, 5)
    mem32[CLK_SYS_CTRL] = 0
    mem32[CLK_SYS_CTRL] = 1
    while mem32[CLK_SYS_SELECTED] != 2:
        pass
    mem32[CLK_PERI_CTRL] = CLK_ENABLE
    mem32[CLK_ADC_CTRL] = CLK_ENABLE
    mem32[WATCHDOG_TICK] = 1 << 9 | CRYSTAL_MHZ
    restart(RESET_ADC | RESET_DMA | RESET_GPIO | RESET_PWM | RESET_SPI | RESET_TIMER | RESET_UART0)


def ticks_us() -> int:
    return mem32[TIMERAWL] & TICKS_MASK


def since(ticks: int) -> int:
    return (mem32[TIMERAWL] - ticks) & TICKS_MASK


def sleep_us(micros: int) -> None:
    began = ticks_us()
    # The first tick may be nearly over, so wait for one more.
    while since(began) <= micros:
        pass
