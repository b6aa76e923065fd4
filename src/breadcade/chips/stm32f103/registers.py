"""Addresses and bits, named as in ST's reference manual RM0008, and the instructions Python lacks.

A name with a unit's number is an address; I2C_CR1 and the like are offsets from such an address.
"""

from typing import Final

from breadcade.portable import U32, mem32, native

SRAM: Final = 0x20000000
SRAM_SIZE: Final = 20 * 1024

TIM2: Final = 0x40000000
TIM3: Final = 0x40000400
TIM4: Final = 0x40000800
SPI2: Final = 0x40003800
I2C1: Final = 0x40005400
I2C2: Final = 0x40005800
AFIO: Final = 0x40010000
EXTI: Final = 0x40010400
GPIOA: Final = 0x40010800
GPIO_STRIDE: Final = 0x400
ADC1: Final = 0x40012400
SPI1: Final = 0x40013000
USART1: Final = 0x40013800
DMA1: Final = 0x40020000
RCC: Final = 0x40021000
FLASH: Final = 0x40022000
NVIC_ISER: Final = 0xE000E100
DBGMCU: Final = 0xE0042000

DBG_CR: Final = 0x04
DBG_CR_DBG_SLEEP: Final = 1 << 0

RCC_CR: Final = 0x00
RCC_CR_HSEON: Final = 1 << 16
RCC_CR_HSERDY: Final = 1 << 17
RCC_CR_PLLON: Final = 1 << 24
RCC_CR_PLLRDY: Final = 1 << 25
RCC_CFGR: Final = 0x04
RCC_CFGR_SWS: Final = 3 << 2
RCC_CFGR_PLLSRC: Final = 1 << 16
RCC_AHBENR: Final = 0x14
RCC_AHBENR_DMA1EN: Final = 1 << 0
RCC_APB2ENR: Final = 0x18
RCC_APB2ENR_AFIOEN: Final = 1 << 0
RCC_APB2ENR_IOPAEN: Final = 1 << 2
RCC_APB2ENR_IOPBEN: Final = 1 << 3
RCC_APB2ENR_IOPCEN: Final = 1 << 4
RCC_APB2ENR_ADC1EN: Final = 1 << 9
RCC_APB2ENR_SPI1EN: Final = 1 << 12
RCC_APB2ENR_USART1EN: Final = 1 << 14
RCC_APB1ENR: Final = 0x1C
RCC_APB1ENR_TIM2EN: Final = 1 << 0
RCC_APB1ENR_TIM3EN: Final = 1 << 1
RCC_APB1ENR_TIM4EN: Final = 1 << 2
RCC_APB1ENR_SPI2EN: Final = 1 << 14
RCC_APB1ENR_I2C1EN: Final = 1 << 21
RCC_APB1ENR_I2C2EN: Final = 1 << 22

FLASH_ACR: Final = 0x00
FLASH_ACR_PRFTBE: Final = 1 << 4
FLASH_KEYR: Final = 0x04
FLASH_SR: Final = 0x0C
FLASH_SR_BSY: Final = 1 << 0
FLASH_CR: Final = 0x10
FLASH_CR_PG: Final = 1 << 0
FLASH_CR_PER: Final = 1 << 1
FLASH_CR_STRT: Final = 1 << 6
FLASH_CR_LOCK: Final = 1 << 7
FLASH_AR: Final = 0x14

GPIO_CRL: Final = 0x00
GPIO_IDR: Final = 0x08
GPIO_BSRR: Final = 0x10

AFIO_MAPR: Final = 0x04
AFIO_MAPR_SPI1_REMAP: Final = 1 << 0
AFIO_MAPR_I2C1_REMAP: Final = 1 << 1
AFIO_MAPR_SWJ_CFG: Final = 7 << 24
AFIO_EXTICR1: Final = 0x08

EXTI_IMR: Final = 0x00
EXTI_RTSR: Final = 0x08
EXTI_FTSR: Final = 0x0C
EXTI_PR: Final = 0x14

TIM_CR1: Final = 0x00
TIM_CR1_CEN: Final = 1 << 0
TIM_DIER: Final = 0x0C
TIM_DIER_UIE: Final = 1 << 0
TIM_DIER_CC1IE: Final = 1 << 1
TIM_SR: Final = 0x10
TIM_SR_UIF: Final = 1 << 0
TIM_SR_CC1IF: Final = 1 << 1
TIM_EGR: Final = 0x14
TIM_EGR_UG: Final = 1 << 0
TIM_CCER: Final = 0x20
TIM_CNT: Final = 0x24
TIM_PSC: Final = 0x28
TIM_ARR: Final = 0x2C
TIM_CCR1: Final = 0x34
TIM_CCMR1: Final = 0x18

USART_SR: Final = 0x00
USART_SR_TXE: Final = 1 << 7
USART_DR: Final = 0x04
USART_BRR: Final = 0x08
USART_CR1: Final = 0x0C
USART_CR1_TE: Final = 1 << 3
USART_CR1_UE: Final = 1 << 13

ADC_SR: Final = 0x00
ADC_SR_EOC: Final = 1 << 1
ADC_CR2: Final = 0x08
ADC_CR2_ADON: Final = 1 << 0
ADC_CR2_CAL: Final = 1 << 2
ADC_CR2_EXTSEL: Final = 7 << 17
ADC_CR2_EXTTRIG: Final = 1 << 20
ADC_CR2_SWSTART: Final = 1 << 22
ADC_CR2_TSVREFE: Final = 1 << 23
ADC_SMPR2: Final = 0x10
ADC_SQR3: Final = 0x34
ADC_DR: Final = 0x4C

SPI_CR1: Final = 0x00
SPI_CR1_MSTR: Final = 1 << 2
SPI_CR1_SPE: Final = 1 << 6
SPI_CR1_SSI: Final = 1 << 8
SPI_CR1_SSM: Final = 1 << 9
SPI_CR2: Final = 0x04
SPI_CR2_TXDMAEN: Final = 1 << 1
SPI_SR: Final = 0x08
SPI_SR_TXE: Final = 1 << 1
SPI_SR_BSY: Final = 1 << 7
SPI_DR: Final = 0x0C

DMA_CCR1: Final = 0x08
DMA_CCR1_EN: Final = 1 << 0
DMA_CCR1_DIR: Final = 1 << 4
DMA_CCR1_MINC: Final = 1 << 7
DMA_CNDTR1: Final = 0x0C
DMA_CPAR1: Final = 0x10
DMA_CMAR1: Final = 0x14
DMA_STRIDE: Final = 20

I2C_CR1: Final = 0x00
I2C_CR1_PE: Final = 1 << 0
I2C_CR1_START: Final = 1 << 8
I2C_CR1_STOP: Final = 1 << 9
I2C_CR1_ACK: Final = 1 << 10
I2C_CR1_SWRST: Final = 1 << 15
I2C_CR2: Final = 0x04
I2C_DR: Final = 0x10
I2C_SR1: Final = 0x14
I2C_SR1_SB: Final = 1 << 0
I2C_SR1_ADDR: Final = 1 << 1
I2C_SR1_BTF: Final = 1 << 2
I2C_SR1_RxNE: Final = 1 << 6
I2C_SR1_TxE: Final = 1 << 7
I2C_SR1_BERR: Final = 1 << 8
I2C_SR1_ARLO: Final = 1 << 9
I2C_SR1_AF: Final = 1 << 10
I2C_SR2: Final = 0x18
I2C_SR2_BUSY: Final = 1 << 1
I2C_CCR: Final = 0x1C
I2C_CCR_F_S: Final = 1 << 15
I2C_TRISE: Final = 0x20

EXTI0_IRQ: Final = 6
EXTI9_5_IRQ: Final = 23
TIM2_IRQ: Final = 28
TIM3_IRQ: Final = 29
EXTI15_10_IRQ: Final = 40


@native('uint32_t state; __asm__ volatile("mrs %0, primask\\n cpsid i" : "=r"(state) :: "memory");'
        " return state;")  # fmt: skip
def lock() -> U32:
    """Hold interrupts back. Returns how they were, for `unlock`."""
    raise NotImplementedError


@native('__asm__ volatile("msr primask, %0" :: "r"(state) : "memory");')
def unlock(state: U32) -> None:
    raise NotImplementedError


@native('uint32_t number; __asm__ volatile("mrs %0, ipsr" : "=r"(number)); return number != 0;')
def in_interrupt() -> bool:
    raise NotImplementedError


@native('__asm__ volatile("wfi" ::: "memory");')
def doze() -> None:
    """Sleep until an interrupt is pending, even one that is held back."""
    raise NotImplementedError


@native('__asm__ volatile("" ::: "memory");')
def barrier() -> None:
    """Keep the C compiler from moving a buffer's writes past this point."""
    raise NotImplementedError


def change(register: int, mask: int, bits: int) -> None:
    """Replace some bits, with no interrupt between the read and the write."""
    state = lock()
    mem32[register] = mem32[register] & ~mask | bits
    unlock(state)


def switch_on(register: int, bits: int) -> None:
    change(register, 0, bits)


def remap(bits: int) -> None:
    """Move a unit to its other pins, and keep JTAG off so that PA15, PB3 and PB4 are free."""
    # SWJ_CFG cannot be read back, so it is written every time. 2 leaves the ST-Link's two pins.
    change(AFIO + AFIO_MAPR, AFIO_MAPR_SWJ_CFG, 2 << 24 | bits)


def allow(interrupt: int) -> None:
    mem32[NVIC_ISER + (interrupt >> 5 << 2)] = 1 << (interrupt & 31)
