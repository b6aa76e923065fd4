"""The two-wire unit as a master, on A4 (SDA) and A5 (SCL): datasheet, "2-wire Serial Interface"."""

from typing import Final

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.base import I2C, NO_REGISTER
from breadcade.portable import Bytes, kernel, mem8

SDA: Final = 0x10
SCL: Final = 0x20

# Status codes, named as in avr-libc's util/twi.h.
TW_START: Final = 0x08
TW_REP_START: Final = 0x10
TW_MT_SLA_ACK: Final = 0x18
TW_MT_DATA_ACK: Final = 0x28
TW_MT_DATA_NACK: Final = 0x30
TW_MR_SLA_ACK: Final = 0x40
TW_MR_DATA_ACK: Final = 0x50
TW_MR_DATA_NACK: Final = 0x58
TW_NO_INFO: Final = 0xF8


class Twi(I2C):
    def __init__(self, hertz: int) -> None:
        # A bit takes 16 + 2 * TWBR * 4 ** prescaler cycles.
        cycles = max(-(-r.CPU_HERTZ // hertz), 16)
        self.prescaler = next((n for n in range(3) if cycles <= 16 + (510 << 2 * n)), 3)
        self.bit_rate = min(-((16 - cycles) // (2 << 2 * self.prescaler)), 255)
        # Turns of a waiting loop, at least six cycles each: two bytes, and 1 ms of stretching.
        self.patience = min((18 * cycles + 16000) // 6, 0x7FFF)

    def start(self) -> None:
        """Also frees the bus from a part that was cut off mid-byte and holds SDA low."""
        mem8[r.TWCR] = 0
        _release(SDA | SCL)
        for _ in range(9):
            if mem8[r.PINC] & SDA:
                break
            _pull(SCL)
            _release(SCL)
        # A START and a STOP.
        _pull(SDA)
        _release(SDA)
        mem8[r.TWSR] = self.prescaler
        mem8[r.TWBR] = self.bit_rate
        mem8[r.TWCR] = r.TWEN

    @kernel
    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        good = self._call((address & 0x7F) << 1) == TW_MT_SLA_ACK
        for i in range(count):
            if not good:
                break
            good = self._put(buffer[i]) == TW_MT_DATA_ACK
        self._stop()
        return good

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        good = register == NO_REGISTER or (
            self._call((address & 0x7F) << 1) == TW_MT_SLA_ACK
            and self._put(register & 0xFF) == TW_MT_DATA_ACK
        )
        good = good and self._call((address & 0x7F) << 1 | 1) == TW_MR_SLA_ACK
        for i in range(count):
            if not good:
                break
            if i == count - 1:
                good = self._step(0) == TW_MR_DATA_NACK
            else:
                good = self._step(r.TWEA) == TW_MR_DATA_ACK
            buffer[i] = mem8[r.TWDR]
        self._stop()
        return good

    def _call(self, address_byte: int) -> int:
        status = self._step(r.TWSTA)
        return self._put(address_byte) if status in (TW_START, TW_REP_START) else status

    def _put(self, byte: int) -> int:
        mem8[r.TWDR] = byte
        return self._step(0)

    def _step(self, action: int) -> int:
        """Returns the status, which is TW_NO_INFO if the step did not end in time."""
        mem8[r.TWCR] = r.TWINT | r.TWEN | action
        for _ in range(self.patience):
            if mem8[r.TWCR] & r.TWINT:
                return mem8[r.TWSR] & 0xF8
        return TW_NO_INFO

    def _stop(self) -> None:
        """End the transfer; after a time-out, a bus error or lost arbitration, start afresh."""
        status = mem8[r.TWSR] & 0xF8
        ours = TW_MT_SLA_ACK <= status <= TW_MT_DATA_NACK or (
            TW_MR_SLA_ACK <= status <= TW_MR_DATA_NACK
        )
        if ours and mem8[r.TWCR] & r.TWINT:
            mem8[r.TWCR] = r.TWINT | r.TWEN | r.TWSTO
            for _ in range(self.patience):
                if not mem8[r.TWCR] & r.TWSTO:
                    return
        self.start()


def _pull(line: int) -> None:
    r.change(r.PORTC, line, False)
    r.change(r.DDRC, line, True)
    r.wait_5_us()


def _release(lines: int) -> None:
    """The pull-ups keep a bus with nothing on it high, so that a missing part just says no."""
    r.change(r.DDRC, lines, False)
    r.change(r.PORTC, lines, True)
    r.wait_5_us()
