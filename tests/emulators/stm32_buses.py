"""The STM32F103's I2C, SPI and DMA units, from RM0008, with their time on the wire."""

from tests.emulators.stm32_units import AHB, APB1, APB2, Unit

PE, START, STOP, ACK, SWRST = 1, 1 << 8, 1 << 9, 1 << 10, 1 << 15
SB, ADDR, BTF, RXNE, TXE, AF = 1, 2, 4, 1 << 6, 1 << 7, 1 << 10

# The (SDA, SCL) levels of the erratum's remedy, in order.
REMEDY = [(1, 1), (0, 1), (0, 0), (0, 1), (1, 1)]


class I2c(Unit):
    """A master. `stuck` is the erratum: BUSY on an idle bus, until ST's remedy has been used."""

    def __init__(self, chip, number):
        super().__init__(chip)
        self.number = number
        self.base = 0x40005000 + 0x400 * number
        self.gate = APB1, 20 + number
        self.stuck = False
        self.seen = []
        self._reset()

    @property
    def pins(self):
        if self.number == 2:
            return 27, 26
        return (25, 24) if self.chip.afio.remapped(1) else (23, 22)

    def hertz(self):
        setting = self.values[0x1C]
        periods = {0: 2, 1: 2, 2: 3, 3: 25}[setting >> 14]
        return self.chip.rcc.megahertz(APB1) * 1e6 / (periods * (setting & 0xFFF))

    def lines_moved(self):
        if self.stuck and not self.values[0] & PE:
            levels = tuple(map(self.chip.level, self.pins))
            self.seen += [levels] * (self.seen[-1:] != [levels])

    def read_0(self):
        self._hurry()
        return self.values[0]

    def read_14(self):
        if not self.flags & (SB | ADDR | BTF | RXNE | TXE | AF) or self.polled:
            self._hurry()
        self.polled = True
        return self.flags

    def read_18(self):
        if self.flags & ADDR and self.polled:
            self.flags &= ~ADDR
            if self.writing:
                self.flags |= TXE
            else:
                self._receive()
        return 3 if self.master else 2 * (self.stuck or self.chip.jammed(self.pins))

    def read_10(self):
        byte = self.received.pop(0) if self.received else 0
        self.flags &= ~(BTF if self.received else BTF | RXNE)
        self.polled = False
        self._go_on()
        return byte

    def write_0(self, value, old):
        if old & (START | STOP) and value & PE:
            self.chip.fault("I2C's CR1 was written while a START or STOP was pending")
        if value & SWRST:
            self.values.clear()
            self.stuck &= self.seen[-5:] != REMEDY
        if not value & PE:
            self._end_transfer()
            self._reset()
        else:
            self._go_on()

    def write_10(self, value, old):
        self.polled = False
        if self.flags & SB:
            self.flags &= ~SB
            self._after(9, lambda: self._addressed(value))
        elif self.flags & TXE:
            self.flags &= ~(TXE | BTF)
            self.waiting = value & 0xFF
            self._go_on()
        else:
            self.chip.fault("I2C's DR was written when it was not empty")

    def write_14(self, value, old):
        self.flags &= value | 0xFF

    def _reset(self):
        self.flags = 0
        self.master = self.polled = self.writing = self.refused = False
        self.part = self.waiting = self.due = None
        self.received = []
        self.data = []

    def _hurry(self):
        if self.due:
            self.chip.skip_to(self.due[0])

    def _after(self, bits, action):
        due = self.due = [self.chip.now + bits * 1e6 / self.hertz()]

        def done():
            if self.due is due:
                self.due = None
                action()
                self._go_on()

        self.chip.at(due[0], done)

    def _go_on(self):
        """Between bytes: do whatever has been asked for."""
        control = self.values[0]
        if self.due or self.flags & (SB | ADDR):
            return
        if control & STOP and self.master:
            self._after(1, self._stopped)
        elif control & START:
            if any(self.chip.mode(pin) < 13 for pin in self.pins):
                self.chip.fault("I2C's pins are not open-drain alternate functions")
            elif self.master or not (self.stuck or self.chip.jammed(self.pins)):
                self._end_transfer()
                self.began = self.chip.now
                self._after(1, self._started)
        elif self.part and not self.flags & AF:
            if self.waiting is not None:
                byte, self.waiting = self.waiting, None
                self.flags |= TXE
                self._after(9, lambda: self._sent(byte))
            elif not self.writing and len(self.received) < 2:
                self._receive()

    def _started(self):
        self.values[0] &= ~START
        self.master = True
        self.flags = SB

    def _stopped(self):
        self._end_transfer()
        self.values[0] &= ~STOP
        self.master = False
        self.flags &= RXNE | AF

    def _addressed(self, byte):
        self.part = self.chip.i2c_part(self.pins, byte >> 1)
        self.writing = not byte & 1
        self.flags |= ADDR if self.part else AF
        self.polled = self.refused = False

    def _sent(self, byte):
        if len(self.data) >= self.chip.i2c_allowance():
            self.flags |= AF
            self.waiting = None
            return
        self.data.append(byte)
        if self.waiting is None:
            self.flags |= BTF

    def _receive(self):
        if self.refused:
            self.chip.fault("an I2C byte was read after the NACK")

        def arrived():
            self.refused = not self.values[0] & ACK
            self.data += self.part.read(1, self.chip.now)
            self.received.append(self.data[-1])
            self.flags |= RXNE if len(self.received) == 1 else BTF

        self._after(9, arrived)

    def _end_transfer(self):
        part, data, self.part, self.data = self.part, self.data, None, []
        if part and self.writing:
            self.chip.i2c_write(part, data, self.began, self.hertz())
        elif part:
            if not self.refused:
                self.chip.fault("the last byte of an I2C read was acknowledged")
            self.chip.count(part, 1 + len(data), self.chip.now - self.began)


class Spi(Unit):
    """Bytes reach the display once they are all out; D/C and CS must not move before then."""

    def __init__(self, chip, number):
        super().__init__(chip)
        self.number = number
        self.base = 0x40013000 if number == 1 else 0x40003800
        self.gate = (APB2, 12) if number == 1 else (APB1, 14)
        self.queue = bytearray()
        self.began = self.free_at = 0.0

    @property
    def pins(self):
        if self.number == 2:
            return 29, 31
        return (19, 21) if self.chip.afio.remapped(0) else (5, 7)

    def hertz(self):
        return self.chip.rcc.megahertz(self.gate[0]) * 1e6 / (2 << (self.values[0] >> 3 & 7))

    def book(self, count):
        """Take the wire for so many more bytes. Returns when the last has been handed over."""
        if self.values[0] & 0xFFC4 != 0x344 or any(self.chip.mode(p) != 11 for p in self.pins):
            self.chip.fault("SPI is not an 8-bit master on fast alternate-function pins")
        if not self.queue:
            self.began = max(self.free_at, self.chip.now)
        self.free_at = max(self.free_at, self.chip.now) + count * 8e6 / self.hertz()
        return self.free_at - 16e6 / self.hertz()

    def deliver(self):
        """Called before any pin changes, and when the bus is seen to be idle."""
        if self.queue and self.chip.now >= self.free_at:
            data, self.queue = self.queue, bytearray()
            self.chip.spi(self.pins, data, self.began, self.hertz(), self.values[0] & 3)

    def read_8(self):
        empty_at = self.free_at - 8e6 / self.hertz()
        if self.chip.now < self.free_at:
            self.chip.skip_to(empty_at if self.chip.now < empty_at else self.free_at)
        self.deliver()
        return (self.chip.now >= empty_at) << 1 | (self.chip.now < self.free_at) << 7

    def write_c(self, value, old):
        if self.book(1) > self.chip.now + 1e-6:
            self.chip.fault("SPI's DR was written when it was not empty")
        self.queue.append(value & 0xFF)


class Dma(Unit):
    """Channels 3 and 5, to the SPI units. Memory is read as late as the real thing might."""

    base = 0x40020000
    gate = AHB, 0
    ends = 0.0

    def on_read(self, offset, size):
        if offset in (0x34, 0x5C) and self.values[offset]:
            self.chip.skip_to(self.ends)
        return super().on_read(offset, size)

    def write_30(self, value, old):
        self._start(0x30, value, old, self.chip.spis[0])

    def write_58(self, value, old):
        self._start(0x58, value, old, self.chip.spis[1])

    def _start(self, channel, control, old, spi):
        count, port, memory = (self.values[channel + offset] for offset in (4, 8, 12))
        if not control & 1 or not count:
            return
        if old & 1 or control != 0x91 or port != spi.base + 0xC or not spi.values[4] & 2:
            self.chip.fault("DMA is not set to send bytes from memory to the SPI unit")

        def done():
            spi.queue += self.chip.cpu.mem_read(memory, count)
            self.values[channel + 4] = 0

        self.ends = spi.book(count)
        self.chip.at(self.ends, done)
