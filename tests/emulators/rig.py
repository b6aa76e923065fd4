"""What the AVR and STM32 emulators share: the simulator's part models, wired to an emulated chip.

A rig rests at the start of an update. Work `rig.bench`'s inputs, then `step`. `Reference` is the
same game under CPython, and is worked in the same way.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass

from intelhex import IntelHex

from breadcade import loader
from breadcade.engine.loop import Runner
from breadcade.sim.bench import Bench
from breadcade.targets.firmware.image import Image

# No start-up and no frame takes this long.
PATIENCE_US = 10e6


@dataclass
class Frame:
    """One update, and its draw if there was time for one."""

    start: float
    micros: float
    bytes: int  # on the display's bus
    wire_us: float  # of the display's bus
    sensor_us: float  # of the other parts' buses
    drew: bool


def flash_contents(file):
    """The bytes that a flashing program would take from this file."""
    if file.suffix == ".hex":
        return IntelHex(str(file)).tobinstr()
    return Image(file.read_bytes()).binary if file.suffix == ".elf" else file.read_bytes()


class Rig:
    """Runs `file`. `image` is the same program, and only says where the loop's steps begin.

    `storage` is an earlier run's, and `power_on` chooses what RAM wakes up holding.
    """

    def __init__(self, file, image, board, storage=None, power_on=0):
        self.image = image
        self.board = board
        self.bench = bench = Bench(board)
        self.frames = []
        self.output = bytearray()
        self.edges = defaultdict(list)  # (time, level) of each pin that the chip drives
        self.broken = []
        # Faults to inject, besides `bench.unplug` and a model's `holds_sda`.
        self.acknowledges = None  # bytes until parts stop acknowledging
        self.lets_go_after = None  # SCL pulses until a part that holds SDA releases it
        self._buses = bench.chip.i2c_parts
        self._low = set()
        self._began = None
        self._inputs = set()
        noise = random.Random(power_on).randbytes
        self.power_on(flash_contents(file), storage, noise)

    # For tests.

    @property
    def now(self):
        return self.bench.clock.now

    @property
    def serial(self):
        return self.output.decode()

    @property
    def faults(self):
        return self.broken + self.bench.faults

    def glass(self):
        return self.bench.panel.glass()

    def start(self):
        self._reach("game_tick")
        return self

    def step(self, count=1):
        for _ in range(count):
            self._reach("game_tick")
        return self.frames[-1]

    def run_for(self, micros):
        """Let time pass, whether or not there are frames. It may end in the middle of one."""
        end = self.now + micros
        while self._run(end):
            pass

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    # Each chip provides these, with `stack` (its deepest), `storage`, `peek`, `poke`, `profile`.

    def power_on(self, program, storage, noise):
        raise NotImplementedError

    def resume(self, until):
        """Run until then (None), or a step begins: (its name, the last function's result)."""
        raise NotImplementedError

    def close(self):
        pass

    # For each chip to call.

    def catch_up(self, micros):
        self.bench.clock.advance(max(micros - self.now, 0))

    def next_event(self):
        events = self.bench.clock._events
        return events[0][0] if events else math.inf

    def fault(self, message):
        if message not in self.broken:
            self.broken.append(message)

    def drive(self, pin, level):
        """The chip makes a pin an output."""
        self._inputs.discard(pin)
        if self._bus_of(pin):
            if level:
                self.fault(f"I2C pin {pin} is driven high")
            self._low.add(pin)
            return
        edges = self.edges[pin]
        if not edges or edges[-1][1] != level:
            edges.append((self.now, level))
        self.bench.wires.output(pin, level)

    def release(self, pin, pull_up):
        """The chip makes a pin an input."""
        self._inputs.add(pin)
        bus = self._bus_of(pin)
        if not bus:
            self.bench.wires.input(pin, pull_up)
        elif pin in self._low:
            self._low.remove(pin)
            if pin == bus[1] and self.lets_go_after is not None:
                self.lets_go_after -= 1
                if self.lets_go_after <= 0:
                    self.lets_go_after = None
                    for part in self._buses[bus]:
                        part.holds_sda = False

    def level(self, pin):
        """A floating pin reads low, so that a missing pull-up shows. I2C modules have their own."""
        if bus := self._bus_of(pin):
            return int(pin not in self._low and not (pin == bus[0] and self.jammed(bus)))
        return self.bench.wires.level(pin) or 0

    def wired_pins(self):
        return sorted({pin for part in self.board.parts.values() for _, pin in part.wires()})

    def jammed(self, bus):
        return any(part.holds_sda for part in self._buses.get(bus, ()))

    def i2c_part(self, bus, address):
        parts = self._buses.get(bus, ())
        return next((p for p in parts if p.address == address and p.connected), None)

    def i2c_allowance(self):
        return math.inf if self.acknowledges is None else self.acknowledges

    def i2c_write(self, part, data, start, hertz):
        """A transfer that has just ended."""
        part.write(bytes(data), start, hertz)
        self.count(part, 1 + len(data), self.now - start)
        if self.acknowledges is not None:
            self.acknowledges = max(self.acknowledges - len(data), 0)

    def spi(self, pins, data, start, hertz, mode):
        """Bytes that went out on these pins while D/C and CS stayed as they are now."""
        for (sck, mosi, dc, cs), part in self.bench.chip.spi_parts.items():
            selected = cs < 0 or self.bench.wires.level(cs) == 0
            if (sck, mosi) == pins and selected and part.connected:
                part.clocked(hertz, mode, cs >= 0)
                part.receive(self.level(dc), bytes(data), start)
                self.count(part, len(data), len(data) * 8e6 / hertz)

    def count(self, part, size, micros):
        part.bus_bytes += size
        part.bus_us += micros

    def _bus_of(self, pin):
        return next((bus for bus in self._buses if pin in bus), None)

    def _totals(self):
        others = [m for m in self.bench.inputs.values() if hasattr(m, "bus_us")]
        return self.bench.bus_bytes, self.bench.bus_us, sum(model.bus_us for model in others)

    def _run(self, until):
        stop = self.resume(until)
        if stop is None:
            return None
        name, result = stop
        if name == "game_tick":
            self._began = self.now, self._totals()
        elif self._began is not None:
            (start, before), self._began = self._began, None
            spent = (after - earlier for after, earlier in zip(self._totals(), before))
            self.frames.append(Frame(start, self.now - start, *spent, bool(result)))
        return name

    def _reach(self, name):
        until = self.now + PATIENCE_US
        while (stop := self._run(until)) != name:
            if stop is None:
                raise TimeoutError(f"the game has stopped; its serial port said {self.serial!r}")


class Reference:
    """The same game on the same modelled parts, under CPython."""

    def __init__(self, game, board, seed):
        self.bench = Bench(board)
        self.runner = Runner(self.bench.hardware, loader.load(game), seed)
        self.runner.announce = lambda: None
        self.drew = False

    @property
    def game(self):
        return self.runner.console.game

    def glass(self):
        return self.bench.panel.glass()

    def start(self):
        self.runner.start()
        return self

    def step(self, count=1):
        for _ in range(count):
            self.drew = self.runner.tick()
            self.runner.wait()
        return self
