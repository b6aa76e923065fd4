"""Timer 1 runs free at 2 MHz. Its overflows are the clock, compare A the tone, compare B the alarm.

The timer's 16-bit registers share one latch, so they are only touched with interrupts off.
"""

from breadcade.chips.atmega328p import registers as r
from breadcade.chips.atmega328p.pins import PortPin
from breadcade.chips.base import PWM, TICKS_MASK, elapsed, later
from breadcade.portable import mem8, mem16


class Clock:
    def __init__(self) -> None:
        self.laps = 0

    def start(self) -> None:
        mem8[r.TCCR1A] = 0
        mem8[r.TCCR1B] = r.CS11
        mem8[r.TIMSK1] = r.TOIE1 | r.OCIE1B
        mem8[r.SMCR] = r.SE

    def overflow(self) -> None:
        self.laps = (self.laps + 1) & 0x7FFF

    def alarm(self) -> None:
        """Waking the processor was all there was to do."""

    def now(self) -> int:
        state = r.lock()
        count = mem16[r.TCNT1]
        if mem8[r.TIFR1] & r.TOV1:
            # Counting the lap here keeps the clock going inside other interrupts.
            mem8[r.TIFR1] = r.TOV1
            self.overflow()
            count = mem16[r.TCNT1]
        laps = self.laps
        r.unlock(state)
        return (laps << 16 | count) >> 1 & TICKS_MASK

    def sleep(self, micros: int) -> None:
        end = later(self.now(), micros)
        left = micros
        while left > 0:
            state = r.lock()
            # The alarm is set before the clock is read, so its moment cannot slip between them.
            mem16[r.OCR1B] = (end & 0x7FFF) << 1
            left = elapsed(self.now(), end)
            if left > 0 and state & r.SREG_I:
                r.doze()
            r.unlock(state)


class Tone(PWM):
    """An interrupt flips the pin, so any pin will do."""

    def __init__(self, pin: PortPin) -> None:
        self.pin = pin
        self.half_wave = 0

    def start(self) -> None:
        self.pin.output(0)

    def tone(self, hertz: int) -> None:
        r.change(r.TIMSK1, r.OCIE1A, False)
        if hertz <= 0:
            self.pin.write(0)
            return
        self.half_wave = 1_000_000 // hertz & 0x7FFF
        state = r.lock()
        mem16[r.OCR1A] = mem16[r.TCNT1] + self.half_wave
        mem8[r.TIFR1] = r.OCF1A
        r.change(r.TIMSK1, r.OCIE1A, True)
        r.unlock(state)

    def flip(self) -> None:
        self.pin.toggle()
        half_wave = self.half_wave
        due = mem16[r.OCR1A]
        now = mem16[r.TCNT1]
        if ((now - due) & 0xFFFF) + 16 > half_wave:
            # Another interrupt held this one up, and the next edge would wait a whole lap.
            due = now
        mem16[r.OCR1A] = due + half_wave
