"""Addresses and bits, named as in the ATmega328P datasheet, and the instructions Python lacks."""

from typing import Final

from breadcade.portable import U8, mem8, native

CPU_HERTZ: Final = 16_000_000
RAMSTART: Final = 0x100
RAMEND: Final = 0x8FF

# Each port is three registers: PINx, DDRx, PORTx.
PINB: Final = 0x23
PINC: Final = 0x26
DDRC: Final = 0x27
PORTC: Final = 0x28
PIND: Final = 0x29
TIFR1: Final = 0x36
EECR: Final = 0x3F
EEDR: Final = 0x40
EEAR: Final = 0x41
SPCR: Final = 0x4C
SPSR: Final = 0x4D
SPDR: Final = 0x4E
SMCR: Final = 0x53
PCICR: Final = 0x68
PCMSK0: Final = 0x6B
TIMSK1: Final = 0x6F
ADCW: Final = 0x78
ADCSRA: Final = 0x7A
ADMUX: Final = 0x7C
DIDR0: Final = 0x7E
TCCR1A: Final = 0x80
TCCR1B: Final = 0x81
TCNT1: Final = 0x84
OCR1A: Final = 0x88
OCR1B: Final = 0x8A
TWBR: Final = 0xB8
TWSR: Final = 0xB9
TWDR: Final = 0xBB
TWCR: Final = 0xBC
UCSR0A: Final = 0xC0
UCSR0B: Final = 0xC1
UCSR0C: Final = 0xC2
UBRR0: Final = 0xC4
UDR0: Final = 0xC6

# Bits, as masks.
SREG_I: Final = 0x80
SE: Final = 0x01
CS11: Final = 0x02
TOV1: Final = 0x01
OCF1A: Final = 0x02
TOIE1: Final = 0x01
OCIE1A: Final = 0x02
OCIE1B: Final = 0x04
EERE: Final = 0x01
EEPE: Final = 0x02
EEPM0: Final = 0x10
EEPM1: Final = 0x20
SPE: Final = 0x40
MSTR: Final = 0x10
SPIF: Final = 0x80
ADEN: Final = 0x80
ADSC: Final = 0x40
REFS0: Final = 0x40
TWINT: Final = 0x80
TWEA: Final = 0x40
TWSTA: Final = 0x20
TWSTO: Final = 0x10
TWEN: Final = 0x04
U2X0: Final = 0x02
UDRE0: Final = 0x20
TXEN0: Final = 0x08
UCSZ00: Final = 0x02
UCSZ01: Final = 0x04

# Interrupts, counting reset as 0.
PCINT0_vect_num: Final = 3
TIMER1_COMPA_vect_num: Final = 11
TIMER1_COMPB_vect_num: Final = 12
TIMER1_OVF_vect_num: Final = 13


@native('uint8_t state; __asm__ volatile("in %0, __SREG__\\n cli" : "=r"(state) :: "memory");'
        " return state;")  # fmt: skip
def lock() -> U8:
    """Hold interrupts back. Returns the status register, for `unlock`."""
    raise NotImplementedError


@native('__asm__ volatile("out __SREG__, %0" :: "r"(state) : "memory");')
def unlock(state: U8) -> None:
    raise NotImplementedError


@native('__asm__ volatile("sei\\n sleep\\n cli" ::: "memory");')
def doze() -> None:
    """While locked: sleep until an interrupt. None can come between SEI and the next word."""
    raise NotImplementedError


@native('__asm__ volatile("sbi 0x1F, 2\\n sbi 0x1F, 1" ::: "memory");')
def start_eeprom_write() -> None:
    """While locked: EEMPE, then EEPE, which must follow within four cycles."""
    raise NotImplementedError


@native("__builtin_avr_delay_cycles(80);")
def wait_5_us() -> None:
    raise NotImplementedError


def change(register: int, mask: int, on: bool) -> None:
    """Set or clear bits, with no interrupt between the read and the write."""
    state = lock()
    mem8[register] = mem8[register] | mask if on else mem8[register] & ~mask
    unlock(state)
