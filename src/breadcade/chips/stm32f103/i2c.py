"""I2C1 or I2C2 as a master: RM0008 section 26.3.3, and the errata sheet ES096."""

from typing import Final

from breadcade.chips.base import I2C, NO_REGISTER
from breadcade.chips.stm32f103 import registers as r
from breadcade.chips.stm32f103.clock import Clock
from breadcade.chips.stm32f103.pins import ALTERNATE_OPEN_DRAIN, OPEN_DRAIN, PortPin
from breadcade.portable import Bytes, mem32

APB1_MEGAHERTZ: Final = 36
PB8: Final = 24
PB10: Final = 26

ERRORS: Final = r.I2C_SR1_AF | r.I2C_SR1_ARLO | r.I2C_SR1_BERR
ON: Final = r.I2C_CR1_PE


class I2c(I2C):
    def __init__(self, clock: Clock, sda: int, scl: int, hertz: int) -> None:
        self.clock = clock
        self.sda = PortPin(sda)
        self.scl = PortPin(scl)
        self.unit = r.I2C2 if scl == PB10 else r.I2C1
        self.enable = r.RCC_APB1ENR_I2C2EN if scl == PB10 else r.RCC_APB1ENR_I2C1EN
        self.remap = r.AFIO_MAPR_I2C1_REMAP if scl == PB8 else 0
        cycles = -(-APB1_MEGAHERTZ * 1_000_000 // hertz)
        # A bit takes three times CCR in fast mode, and twice in standard mode. TRISE allows an
        # edge 300 or 1,000 ns.
        if hertz > 100_000:
            self.timing = r.I2C_CCR_F_S | -(-cycles // 3)
            self.rise = APB1_MEGAHERTZ * 3 // 10 + 1
        else:
            self.timing = min(-(-cycles // 2), 0xFFF)
            self.rise = APB1_MEGAHERTZ + 1
        # Turns of a waiting loop, at least four APB1 cycles each: three bytes, and 0.5 ms.
        self.patience = (27 * cycles + APB1_MEGAHERTZ * 500) // 4

    def start(self) -> None:
        """Also the remedy for a bus that is held low, or that the unit wrongly thinks is busy."""
        r.remap(self.remap)
        r.switch_on(r.RCC + r.RCC_APB1ENR, self.enable)
        self._control(0)
        self._drive(1, 1)
        self.sda.configure(OPEN_DRAIN)
        self.scl.configure(OPEN_DRAIN)
        # A part that was cut off mid-byte lets go of SDA within nine clocks.
        for _ in range(9):
            self._drive(1, 1)
            if self.sda.read():
                break
            self._drive(1, 0)
        # ST's sequence, which puts the input filters right by moving each line both ways.
        self._drive(1, 1)
        self._drive(0, 1)
        self._drive(0, 0)
        self._drive(0, 1)
        self._drive(1, 1)
        self.sda.configure(ALTERNATE_OPEN_DRAIN)
        self.scl.configure(ALTERNATE_OPEN_DRAIN)
        self._control(r.I2C_CR1_SWRST)
        self._control(0)
        mem32[self.unit + r.I2C_CR2] = APB1_MEGAHERTZ
        mem32[self.unit + r.I2C_CCR] = self.timing
        mem32[self.unit + r.I2C_TRISE] = self.rise
        self._control(ON)

    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        if not self._call_to_write(address):
            return self._give_up()
        for i in range(count):
            if not self._await(r.I2C_SR1_TxE):
                return self._give_up()
            mem32[self.unit + r.I2C_DR] = buffer[i]
        if count and not self._await(r.I2C_SR1_BTF):
            return self._give_up()
        self._control(ON | r.I2C_CR1_STOP)
        return self._stopped()

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        if register == NO_REGISTER:
            self._claim()
        else:
            if not self._call_to_write(address):
                return self._give_up()
            mem32[self.unit + r.I2C_DR] = register
            if not self._await(r.I2C_SR1_BTF):
                return self._give_up()
        acknowledge = r.I2C_CR1_ACK if count > 1 else 0
        if self._call((address & 0x7F) << 1 | 1, acknowledge) and self._receive(buffer, count):
            return self._stopped()
        return self._give_up()

    def _receive(self, buffer: bytearray, count: int) -> bool:
        """The NACK and STOP must be asked for while the last byte is on the wire.

        So interrupts wait while the byte before it arrives, as the errata sheet requires.
        """
        state = r.lock()
        self._clear_address_flag()
        good = True
        for i in range(count):
            if i == count - 1:
                self._control(ON | r.I2C_CR1_STOP)
            if i != count - 2:
                r.unlock(state)
            good = self._await(r.I2C_SR1_RxNE)
            if not good:
                break
            r.lock()
            buffer[i] = mem32[self.unit + r.I2C_DR] & 0xFF
        r.unlock(state)
        return good

    def _claim(self) -> None:
        """With one master and no transfer, BUSY can only mean a glitch or the erratum."""
        if mem32[self.unit + r.I2C_SR2] & r.I2C_SR2_BUSY:
            self.start()

    def _call_to_write(self, address: int) -> bool:
        self._claim()
        if not self._call((address & 0x7F) << 1, 0):
            return False
        self._clear_address_flag()
        return True

    def _call(self, address_byte: int, acknowledge: int) -> bool:
        self._control(ON | r.I2C_CR1_START | acknowledge)
        if not self._await(r.I2C_SR1_SB):
            return False
        mem32[self.unit + r.I2C_DR] = address_byte
        return self._await(r.I2C_SR1_ADDR)

    def _clear_address_flag(self) -> None:
        """Reading SR2 after SR1 does it, and lets the transfer go on."""
        _ = mem32[self.unit + r.I2C_SR1]
        _ = mem32[self.unit + r.I2C_SR2]

    def _await(self, flag: int) -> bool:
        for _ in range(self.patience):
            status = mem32[self.unit + r.I2C_SR1]
            if status & (flag | ERRORS):
                return status & ERRORS == 0
        return False

    def _stopped(self) -> bool:
        for _ in range(self.patience):
            stopping = mem32[self.unit + r.I2C_CR1] & r.I2C_CR1_STOP
            if not stopping and not mem32[self.unit + r.I2C_SR2] & r.I2C_SR2_BUSY:
                return True
        self.start()
        return False

    def _give_up(self) -> bool:
        """A part that only said no gets a STOP. Anything else needs a fresh start."""
        if mem32[self.unit + r.I2C_SR1] & ERRORS == r.I2C_SR1_AF:
            self._control(ON | r.I2C_CR1_STOP)
            mem32[self.unit + r.I2C_SR1] = 0
            self._stopped()
        else:
            self.start()
        return False

    def _control(self, bits: int) -> None:
        mem32[self.unit + r.I2C_CR1] = bits

    def _drive(self, sda: int, scl: int) -> None:
        self.sda.write(sda)
        self.scl.write(scl)
        self.clock.sleep(5)
