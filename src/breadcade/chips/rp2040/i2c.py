"""An I2C master with time-outs and bus recovery (RP2040 datasheet 4.3)."""

from typing import Final

from breadcade.chips.base import I2C, NO_REGISTER
from breadcade.chips.rp2040 import gpio, system
from breadcade.portable import Bytes, mem32

I2C0: Final = 0x40044000
I2C_SIZE: Final = 0x4000
IC_TAR: Final = 0x04
IC_DATA_CMD: Final = 0x10
IC_FS_SCL_HCNT: Final = 0x1C
IC_FS_SCL_LCNT: Final = 0x20
IC_RAW_INTR_STAT: Final = 0x34
IC_CLR_INTR: Final = 0x40
IC_ENABLE: Final = 0x6C
IC_STATUS: Final = 0x70
IC_SDA_HOLD: Final = 0x7C
IC_FS_SPKLEN: Final = 0xA0

FAST_MASTER: Final = 0x65  # IC_CON: master only, fast mode, restarts allowed
READ: Final = 1 << 8
STOP: Final = 1 << 9
RESTART: Final = 1 << 10
TX_ABRT: Final = 1 << 6
STOP_DET: Final = 1 << 9
TX_NOT_FULL: Final = 1 << 1
RX_NOT_EMPTY: Final = 1 << 3

# The queue's 16 bytes take 1.5 ms at 100 kHz.
PATIENCE_US: Final = 5000


class Master(I2C):
    def __init__(self, sda: int, scl: int, hertz: int) -> None:
        self.sda = gpio.GpioPin(sda)
        self.scl = gpio.GpioPin(scl)
        self.unit = sda // 2 % 2
        self.base = I2C0 + self.unit * I2C_SIZE
        self.period = -(-system.SYSTEM_HZ // hertz)
        self.spare = bytearray(1)

    def start(self) -> None:
        self._free_bus()
        system.restart(system.RESET_I2C0 << self.unit)
        low = self.period * 3 // 5
        mem32[self.base] = FAST_MASTER
        mem32[self.base + IC_FS_SCL_HCNT] = self.period - low
        mem32[self.base + IC_FS_SCL_LCNT] = low
        mem32[self.base + IC_FS_SPKLEN] = low // 16
        mem32[self.base + IC_SDA_HOLD] = system.SYSTEM_HZ * 3 // 10_000_000 + 1  # 300 ns
        gpio.connect(self.sda.number, gpio.FUNCTION_I2C, gpio.PAD_PULL_UP)
        gpio.connect(self.scl.number, gpio.FUNCTION_I2C, gpio.PAD_PULL_UP)

    def write(self, address: int, buffer: Bytes, count: int) -> bool:
        if count == 0:
            # This controller cannot send an address alone.
            return self.read(address, NO_REGISTER, self.spare, 1)
        self._begin(address)
        for i in range(count):
            if not self._await(IC_STATUS, TX_NOT_FULL):
                break
            mem32[self.base + IC_DATA_CMD] = buffer[i] | (STOP if i == count - 1 else 0)
        return self._end()

    def read(self, address: int, register: int, buffer: bytearray, count: int) -> bool:
        self._begin(address)
        command = READ
        if register != NO_REGISTER:
            mem32[self.base + IC_DATA_CMD] = register
            command = READ | RESTART
        for i in range(count):
            mem32[self.base + IC_DATA_CMD] = command | (STOP if i == count - 1 else 0)
            command = READ
            if not self._await(IC_STATUS, RX_NOT_EMPTY):
                break
            buffer[i] = mem32[self.base + IC_DATA_CMD] & 0xFF
        return self._end()

    def _begin(self, address: int) -> None:
        mem32[self.base + IC_ENABLE] = 0
        mem32[self.base + IC_TAR] = address
        mem32[self.base + IC_ENABLE] = 1
        _ = mem32[self.base + IC_CLR_INTR]

    def _await(self, register: int, bit: int, unless: int = TX_ABRT) -> bool:
        """False if the interrupt `unless` comes first, or the bus stands still."""
        began = system.ticks_us()
        while system.since(began) < PATIENCE_US:
            if mem32[self.base + IC_RAW_INTR_STAT] & unless:
                break
            if mem32[self.base + register] & bit:
                return True
        return False

    def _end(self) -> bool:
        # A refused transfer ends in a STOP too. Only a jammed bus has none.
        if self._await(IC_RAW_INTR_STAT, STOP_DET, 0):
            return mem32[self.base + IC_RAW_INTR_STAT] & TX_ABRT == 0
        self.start()
        return False

    def _free_bus(self) -> None:
        """A part cut off in mid-byte holds SDA low until it has had up to nine clocks."""
        self.sda.input(True)
        self.scl.input(True)
        system.sleep_us(5)
        for _ in range(9):
            if self.sda.read():
                return
            self.scl.output(0)
            system.sleep_us(5)
            self.scl.input(True)
            system.sleep_us(5)
