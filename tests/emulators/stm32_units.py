"""The STM32F103's simpler peripherals, from RM0008. They share nothing with the chip's code.

Each is strict: a unit that is not clocked, or a pin in the wrong mode, is a fault.
"""

from collections import defaultdict

AHB, APB2, APB1 = 0x14, 0x18, 0x1C


class Unit:
    """`read_N` and `write_N` serve the register at hexadecimal offset N; others only remember."""

    size = 0x400
    gate = None  # the RCC register and bit of its clock
    requests = 0  # a bit for each interrupt that it asks for

    def __init__(self, chip):
        self.chip = chip
        self.values = defaultdict(int)

    def on_read(self, offset, size):
        if not self._clocked():
            return 0
        read = getattr(self, f"read_{offset:x}", None)
        return read() if read else self.values[offset]

    def on_write(self, offset, size, value):
        if self._clocked():
            old, self.values[offset] = self.values[offset], value
            if write := getattr(self, f"write_{offset:x}", None):
                write(value, old)

    def _clocked(self):
        if self.gate and not self.chip.rcc.values[self.gate[0]] >> self.gate[1] & 1:
            self.chip.fault(f"the unit at {self.base:#x} was used with its clock off")
            return False
        return True


class Core(Unit):
    base = 0xE000E000
    size = 0x1000

    def write_100(self, value, old):
        self.chip.enabled |= value

    def write_104(self, value, old):
        self.chip.enabled |= value << 32

    def write_d08(self, value, old):
        self.chip.vectors = value


class Debug(Unit):
    base = 0xE0042000


class Rcc(Unit):
    base = 0x40021000

    def read_0(self):
        control = self.values[0]
        crystal = control >> 16 & self.chip.has_crystal
        locked = control >> 24 & 1 and (crystal or not self.values[4] >> 16 & 1)
        return control & 0x01010000 | crystal << 17 | locked << 25 | 3

    def read_4(self):
        return self.values[4] & ~12 | (self.values[4] & 3) << 2

    def write_4(self, value, old):
        if self.values[0] >> 24 & 1 and (value ^ old) & 0x3F0000:
            self.chip.fault("the PLL was set while it ran")
        source = 8 if value >> 16 & 1 else 4
        megahertz = source * min((value >> 18 & 15) + 2, 16) if value & 3 == 2 else 8
        self.chip.set_clock(megahertz)
        wait_states = self.chip.flash.values[0] & 7
        if megahertz > min(72, 24 * (wait_states + 1)) or self.megahertz(APB1) > 36:
            self.chip.fault(f"{megahertz} MHz is too fast for flash or for APB1")

    def megahertz(self, bus):
        setting = self.values[4] >> (8 if bus == APB1 else 11) & 7
        return self.chip.megahertz / (2 << (setting & 3) if setting & 4 else 1)


class Afio(Unit):
    base = 0x40010000
    gate = APB2, 0

    def remapped(self, bit):
        return self.values[4] >> bit & 1

    def port_of(self, line):
        return self.values[8 + (line & 12)] >> 4 * (line & 3) & 15


class Exti(Unit):
    base = 0x40010400
    INTERRUPTS = [6, 7, 8, 9, 10] + [23] * 5 + [40] * 6

    def __init__(self, chip):
        super().__init__(chip)
        self.pending = 0

    def edge(self, pin, level):
        line = pin & 15
        wanted = self.values[8 if level else 12] & self.values[0]
        if self.chip.afio.port_of(line) == pin >> 4 and wanted >> line & 1:
            self._set(self.pending | 1 << line)

    def write_14(self, value, old):
        self._set(self.pending & ~value)

    def _set(self, pending):
        self.values[0x14] = self.pending = pending
        self.requests = sum(
            {1 << n for line, n in enumerate(self.INTERRUPTS) if pending >> line & 1}
        )


class Port(Unit):
    JTAG = (15, 19, 20)

    def __init__(self, chip, letter):
        super().__init__(chip)
        self.base = 0x40010800 + 0x400 * letter
        self.gate = APB2, 2 + letter
        self.first = 16 * letter
        self.values[0] = self.values[4] = 0x44444444
        self.latch = 0
        self.states = {}
        self.wired = [pin for pin in chip.wired_pins() if pin >> 4 == letter]
        for pin in self.wired:
            chip.bench.wires.watch(pin, lambda level, pin=pin: chip.exti.edge(pin, level))

    def mode(self, line):
        return self.values[line >> 3 << 2] >> 4 * (line & 7) & 15

    def read_8(self):
        return sum(self.chip.level(pin) << (pin & 15) for pin in self.wired if self.mode(pin & 15))

    def write_10(self, value, old):
        self.latch = self.latch & ~(value >> 16) | value & 0xFFFF
        self.write_0(0, 0)

    def write_0(self, value, old):
        chip = self.chip
        for pin in self.wired:
            state = mode, level = self.mode(pin & 15), self.latch >> (pin & 15) & 1
            if state == self.states.get(pin, (4, 0)):
                continue
            self.states[pin] = state
            if pin in self.JTAG and not chip.afio.values[4] >> 25 & 3:
                chip.fault(f"pin {pin} still belongs to JTAG")
            for spi in chip.spis:
                spi.deliver()
            if mode & 3 and mode < 8 and not (mode & 4 and level):
                chip.drive(pin, level)
            else:
                chip.release(pin, mode == 8 and bool(level))
            for i2c in chip.i2cs:
                i2c.lines_moved()

    write_4 = write_0


class Timer(Unit):
    """Counts up. Compare 1 can interrupt, and `pitch` is what the outputs would sound like."""

    PINS = {3: (6, 7, 16, 17), 4: (22, 23, 24, 25)}

    def __init__(self, chip, number):
        super().__init__(chip)
        self.number = number
        self.base = 0x40000000 + 0x400 * (number - 2)
        self.gate = APB1, number - 2
        self.values[0x2C] = 0xFFFF
        self.flags = 0
        self.prescaler = 0
        self.zero = 0.0  # when the count was last 0
        self.plans = {}

    def tick_us(self):
        return (self.prescaler + 1) / min(2 * self.chip.rcc.megahertz(APB1), self.chip.megahertz)

    def pitch(self, pin):
        channel = self.PINS[self.number].index(pin)
        pwm = self.values[0x18 + (channel >> 1 << 2)] >> 8 * (channel & 1) & 0x73 == 0x60
        wired = self.values[0x20] >> 4 * channel & 1 and self.chip.mode(pin) in (9, 10, 11)
        period = self.values[0x2C] + 1
        on = pwm and wired and self.values[0] & 1 and 0 < self.values[0x34 + 4 * channel] < period
        return 1e6 / (period * self.tick_us()) if on else 0

    def read_10(self):
        return self.flags

    def read_24(self):
        ticks = int((self.chip.now - self.zero) / self.tick_us() + 1e-6)
        return ticks % (self.values[0x2C] + 1) if self.values[0] & 1 else 0

    def write_0(self, value, old):
        self.zero = self.chip.now
        self.write_c(0, 0)

    def write_10(self, value, old):
        self._flag(self.flags & value)

    def write_14(self, value, old):
        if value & 1:
            self.prescaler = self.values[0x28]
            self.zero = self.chip.now
            self.flags |= 1
            self.write_c(0, 0)

    def write_c(self, value, old):
        self._flag(self.flags)
        self._plan(1)
        self._plan(2)

    def write_34(self, value, old):
        if value != old:
            self._plan(2)

    def _flag(self, flags):
        self.flags = flags
        self.requests = bool(flags & self.values[0x0C]) << 26 + self.number

    def _plan(self, flag):
        """Flags are only kept up to date while their interrupts are on."""
        plan = self.plans[flag] = object()
        if not (self.values[0] & 1 and self.values[0x0C] & flag):
            return
        tick = self.tick_us()
        lap = (self.values[0x2C] + 1) * tick
        first = self.zero + (self.values[0x34] * tick if flag == 2 else 0)

        def reached():
            if self.plans[flag] is plan:
                self._flag(self.flags | flag)
                self._plan(flag)

        self.chip.at(first + ((self.chip.now - first + 1e-4) // lap + 1) * lap, reached)


class Usart(Unit):
    base = 0x40013800
    gate = APB2, 14
    free_at = 0.0

    def read_0(self):
        if self.chip.now < self.free_at:
            self.chip.skip_to(self.free_at)
        return 0xC0 if self.chip.now >= self.free_at else 0

    def write_4(self, value, old):
        chip = self.chip
        baud = chip.rcc.megahertz(APB2) * 1e6 / self.values[8]
        if abs(baud / 115200 - 1) > 0.01 or self.values[0xC] != 0x2008 or chip.mode(9) < 9:
            chip.fault("PA9 is not a serial output at 115200 baud")
        if chip.now < self.free_at:
            chip.fault("a byte for the serial port overran the last")
        self.free_at = chip.now + 10e6 / baud
        chip.output.append(value & 0xFF)


class Adc(Unit):
    base = 0x40012400
    gate = APB2, 9
    SAMPLING = (1.5, 7.5, 13.5, 28.5, 41.5, 55.5, 71.5, 239.5)

    def write_8(self, value, old):
        chip = self.chip
        self.values[8] = value & ~0x40000C  # starting and calibrating clear their own bits
        if value & 0x5E0001 != 0x5E0001 or not old & 1:
            return
        megahertz = chip.rcc.megahertz(APB2) / (2 + 2 * (chip.rcc.values[4] >> 14 & 3))
        channel = self.values[0x34] & 31
        pin = channel + 8 * (channel >= 8)
        if megahertz > 14 or (channel < 10 and chip.mode(pin) != 0):
            chip.fault("the converter's clock is too fast, or its pin is not analogue")
        sampling = self.SAMPLING[self.values[0x10] >> 3 * channel & 7]
        chip.stall((sampling + 12.5) / megahertz)
        self.values[0x4C] = min(int(4096 * chip.bench.wires.voltages.get(pin, 0.43)), 4095)
        self.values[0] = 2

    def read_4c(self):
        self.values[0] = 0
        return self.values[0x4C]


class Flash(Unit):
    """The flash controller and the last two pages, with PM0075's rules and typical times."""

    base = 0x40022000
    FIRST = 0x0800F800

    def __init__(self, chip, saves):
        super().__init__(chip)
        self.saves = bytearray(saves or b"\xff" * 2048)
        self.values[0x10] = 0x80

    def write_4(self, value, old):
        if (old, value) == (0x45670123, 0xCDEF89AB):
            self.values[0x10] &= ~0x80
        elif value != 0x45670123 or not self.values[0x10] & 0x80:
            self.chip.fault("a wrong key locks flash until the next reset")

    def write_10(self, value, old):
        if old & 0x80:
            self.values[0x10] = old
        elif value & 0x42 == 0x42:
            page = self.values[0x14] - self.FIRST & ~1023
            assert page in (0, 1024), "the program erased itself"
            self.saves[page : page + 1024] = b"\xff" * 1024
            self.chip.stall(30_000)

    def read_saves(self, offset, size):
        return int.from_bytes(self.saves[offset : offset + size], "little")

    def write_saves(self, offset, size, value):
        if self.values[0x10] != 1 or size != 2 or self.read_saves(offset, 2) != 0xFFFF:
            self.chip.fault("flash takes halfwords, when it is unlocked and erased")
        else:
            self.saves[offset : offset + 2] = (value & 0xFFFF).to_bytes(2, "little")
            self.chip.stall(52.5)
