"""A Blue Pill on unicorn, with our own peripherals: see rig.py for how to work it.

unicorn runs the instructions. stm32_meter.c counts their cycles, and this file takes interrupts.
"""

import ctypes
import functools
import heapq
import itertools
import math
import subprocess
import tempfile
from pathlib import Path

import unicorn
from unicorn import arm_const as arm
from unicorn.unicorn_py3.unicorn import uclib

from tests.emulators import stm32_units as units
from tests.emulators.rig import Rig
from tests.emulators.stm32_buses import Dma, I2c, Spi

FLASH = 0x08000000
SAVES = 0x0800F800
RAM = 0x20000000
RAM_SIZE = 20 * 1024
# Where interrupt handlers return to: in the system ROM, which no program of ours calls.
RETURN = 0x1FFFF000
INTERRUPT_CYCLES = 12


class Meter(ctypes.Structure):
    _fields_ = [
        ("cycles", ctypes.c_uint64),
        ("deadline", ctypes.c_uint64),
        ("stops", ctypes.c_uint32 * 3),
        ("passing", ctypes.c_uint32),
        ("stopped_at", ctypes.c_uint32),
        ("pending", ctypes.c_uint32),
        ("lowest_sp", ctypes.c_uint32),
        ("sp_register", ctypes.c_int),
        ("primask_register", ctypes.c_int),
        ("stop", ctypes.c_void_p),
        ("read_register", ctypes.c_void_p),
        ("flash", ctypes.c_uint16 * 32768),
        ("spent", ctypes.c_uint64 * 32768),
    ]


@functools.cache
def _hooks():
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "meter.so")
        source = Path(__file__).with_name("stm32_meter.c")
        subprocess.run(["gcc", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


class BluePill(Rig):
    has_crystal = True

    def power_on(self, program, storage, noise):
        self.megahertz = 8
        self.enabled = 0  # a bit for each interrupt
        self.vectors = 0
        self._epoch = (0, 0.0)  # cycles and microseconds when the clock last changed
        self._alarms = []
        self._order = itertools.count()
        self._until = 0
        self._interrupted = None
        self._asleep = False
        self._stops = {self.image.address(name): name for name in ("game_tick", "game_wait")}
        self._make_processor(program, noise)
        self.rcc = units.Rcc(self)
        self.afio = units.Afio(self)
        self.exti = units.Exti(self)
        self.ports = [units.Port(self, letter) for letter in range(3)]
        self.timers = [units.Timer(self, number) for number in (2, 3, 4)]
        self.flash = units.Flash(self, storage)
        self.dma = Dma(self)
        self.debug = units.Debug(self)
        self.spis = [Spi(self, 1), Spi(self, 2)]
        self.i2cs = [I2c(self, 1), I2c(self, 2)]
        for unit in (
            self.rcc, self.afio, self.exti, *self.ports, *self.timers, self.flash, self.dma,
            *self.spis, *self.i2cs, units.Usart(self), units.Adc(self), units.Core(self),
            self.debug,
        ):  # fmt: skip
            self._map(unit.base, unit.size, unit.on_read, unit.on_write)
        self._map(SAVES, 2048, self.flash.read_saves, self.flash.write_saves)

    @property
    def stack(self):
        return RAM + RAM_SIZE - self.meter.lowest_sp

    @property
    def storage(self):
        return bytes(self.flash.saves)

    def peek(self, address):
        return self.cpu.mem_read(address, 1)[0]

    def poke(self, address, data):
        self.cpu.mem_write(address, bytes(data))

    def profile(self):
        """Cycles spent so far, by address."""
        return {FLASH + 2 * at: cycles for at, cycles in enumerate(self.meter.spent) if cycles}

    def resume(self, until):
        meter = self.meter
        self._until = until
        while True:
            self._sync()
            if self.now >= until:
                return None
            requests = self._requests()
            if self._asleep and not requests:
                self.skip_to(until)
                continue
            self._asleep = False
            if requests and not self._interrupted and not self.cpu.reg_read(arm.UC_ARM_REG_PRIMASK):
                self._enter((requests & -requests).bit_length() - 1)
            self._plan()
            meter.stopped_at = 0
            self.cpu.emu_start(self._pc | 1, 0)
            # Only WFI ends a run without the meter's knowing.
            self._asleep = not meter.stopped_at
            if self._asleep and not self.debug.values[4] & 1:
                self.fault("sleeping without DBG_SLEEP locks an ST-Link out")
            self._pc = meter.stopped_at or self.cpu.reg_read(arm.UC_ARM_REG_PC)
            if self._pc == RETURN:
                context, self._pc = self._interrupted
                self.cpu.context_restore(context)
                self._interrupted = None
                meter.cycles += INTERRUPT_CYCLES
            elif self._pc in self._stops and self._pc != meter.passing:
                meter.passing = self._pc
                self._sync()
                return self._stops[self._pc], self.cpu.reg_read(arm.UC_ARM_REG_R0) & 0xFF

    # For the peripherals.

    def at(self, time, action):
        heapq.heappush(self._alarms, (time, next(self._order), action))

    def skip_to(self, time):
        """The program is only waiting, so go straight to then, or to anything that comes first."""
        self.stall(min(time, self._next_moment()) - self.now)

    def stall(self, micros):
        self.meter.cycles += max(math.ceil(micros * self.megahertz), 1)
        self._sync()

    def set_clock(self, megahertz):
        self._epoch = (self.meter.cycles, self.now)
        self.megahertz = megahertz

    def mode(self, pin):
        return self.ports[pin >> 4].mode(pin & 15)

    def _make_processor(self, program, noise):
        self.cpu = cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M3)
        cpu.mem_map(FLASH, SAVES - FLASH, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        cpu.mem_write(FLASH, program)
        cpu.mem_map(RAM, RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        cpu.mem_write(RAM, noise(RAM_SIZE))
        cpu.mem_map(RETURN, 1024)
        cpu.mem_write(RETURN, b"\xfe\xe7")
        cpu.reg_write(arm.UC_ARM_REG_SP, self._word(FLASH))
        self._pc = self._word(FLASH + 4) & ~1
        self.meter = meter = Meter(
            stops=(*self._stops, RETURN),
            lowest_sp=RAM + RAM_SIZE,
            sp_register=arm.UC_ARM_REG_SP,
            primask_register=arm.UC_ARM_REG_PRIMASK,
            stop=ctypes.cast(uclib.uc_emu_stop, ctypes.c_void_p),
            read_register=ctypes.cast(uclib.uc_reg_read, ctypes.c_void_p),
        )
        ctypes.memmove(meter.flash, program, len(program))
        failed = uclib.uc_hook_add(
            cpu._uch, ctypes.byref(ctypes.c_size_t()), unicorn.UC_HOOK_BLOCK, _hooks().block,
            ctypes.byref(meter), ctypes.c_uint64(1), ctypes.c_uint64(0),
        )  # fmt: skip
        assert not failed

    def _word(self, address):
        return int.from_bytes(self.cpu.mem_read(address, 4), "little")

    def _map(self, base, size, read, write):
        def serve(action):
            def access(cpu, *arguments):
                self._sync()
                result = action(*arguments[:-1])
                self._plan()
                return result

            return access

        self.cpu.mmio_map(base, size, serve(read), None, serve(write), None)

    def _sync(self):
        """Bring the peripherals and the parts up to the processor's time."""
        cycles, micros = self._epoch
        end = micros + (self.meter.cycles - cycles) / self.megahertz
        alarms = self._alarms
        while alarms and alarms[0][0] <= end:
            time, _, action = heapq.heappop(alarms)
            self.catch_up(time)
            action()
        self.catch_up(end)

    def _next_moment(self):
        return min(self._alarms[0][0] if self._alarms else math.inf, self.next_event(), self._until)

    def _plan(self):
        meter = self.meter
        wait = (self._next_moment() - self.now) * self.megahertz
        meter.deadline = meter.cycles + max(math.ceil(wait), 1)
        meter.pending = bool(not self._interrupted and self._requests())

    def _requests(self):
        requests = self.exti.requests
        for timer in self.timers:
            requests |= timer.requests
        return requests & self.enabled

    def _enter(self, number):
        cpu = self.cpu
        self._interrupted = cpu.context_save(), self._pc
        cpu.reg_write(arm.UC_ARM_REG_SP, (cpu.reg_read(arm.UC_ARM_REG_SP) - 32) & ~7)
        cpu.reg_write(arm.UC_ARM_REG_LR, RETURN | 1)
        cpu.reg_write(arm.UC_ARM_REG_XPSR, 1 << 24 | 16 + number)
        self._pc = self._word(self.vectors + 4 * (16 + number)) & ~1
        self.meter.cycles += INTERRUPT_CYCLES
