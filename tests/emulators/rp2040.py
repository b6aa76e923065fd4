"""A Pico on rp2040js, wired to the simulator's models of a board's parts.

    with Pico.with_micropython(folder, board) as pico:   # or Pico(uf2_image(data), board)
        pico.run(5, until="seed")
        pico.bench.hold(Button.A)
        pico.run(0.1)
        picture = pico.glass()

`bench` supplies the models and their inputs; its own simulated chip and drivers stay idle.
"""

import functools
import json
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import littlefs
from elftools.elf.elffile import ELFFile
from rp2040py.device.bootrom import BOOTROM_B1

from breadcade.sim.bench import Bench

HERE = Path(__file__).parent
FLASH = 0x10000000
# Where MicroPython keeps its files on a Pico.
DISK = 0xA0000
DISK_SHAPE = {"block_size": 4096, "block_count": 352, "prog_size": 256, "disk_version": 0x20001}
SYMBOLS = (
    "fun_bc_call fun_viper_call gc_alloc gc_free gc_collect gc_info mp_obj_fun_get_name qstr_str"
)
FIRST_ADC_PIN = 26


class Mark(NamedTuple):
    """The chip reached a marked function. Times are seconds; all but `name` only ever grow."""

    name: str
    time: float
    busy: float  # not asleep, nor in a loop that only reads the timer
    bytes: int  # on SPI and I2C
    wire: float
    allocations: int  # MicroPython's, less those that it freed at once


@functools.cache
def micropython():
    """The interpreter's flash image, and the addresses of some of its functions."""
    script = HERE.parents[1] / "tools" / "build_micropython"
    folder = Path(subprocess.check_output([script], text=True).strip())
    with open(folder / "firmware.elf", "rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        symbols = {name: table.get_symbol_by_name(name)[0]["st_value"] for name in SYMBOLS.split()}
    return (folder / "firmware.bin").read_bytes(), symbols


def uf2_image(data):
    """What a UF2 file puts in flash."""
    image = bytearray(b"\xff" * (2 << 20))
    for at in range(0, len(data), 512):
        address, size = struct.unpack_from("<II", data, at + 12)
        image[address - FLASH : address - FLASH + size] = data[at + 32 : at + 32 + size]
    return bytes(image)


def files_under(folder):
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def micropython_image(files):
    """Flash with MicroPython and these files: a folder, or a dictionary of paths to bytes."""
    files = files_under(files) if isinstance(files, Path) else files
    disk = littlefs.LittleFS(**DISK_SHAPE)
    for name, data in files.items():
        if "/" in name:
            disk.makedirs(name.rpartition("/")[0], exist_ok=True)
        with disk.open(name, "wb") as file:
            file.write(data)
    return micropython()[0].ljust(DISK, b"\xff") + bytes(disk.context.buffer)


def files_in(image):
    """The files that MicroPython has in this flash."""
    disk = littlefs.LittleFS(mount=False, **DISK_SHAPE)
    disk.context.buffer[:] = image[DISK:]
    disk.mount()
    files = {}
    for folder, _, names in disk.walk("/"):
        for name in names:
            with disk.open(f"{folder}/{name}", "rb") as file:
                files[f"{folder}/{name}".lstrip("/")] = file.read()
    return files


class Pico:
    def __init__(self, image, board=None, marks=None, python_marks=None):
        """`marks` maps names to addresses. `python_marks` are named as module.function."""
        self.board = board
        self.bench = Bench(board) if board else None
        self.now = 0.0
        self.output = b""  # from USB and UART0
        self.marks = []
        self.tones = []  # (time, hertz)
        self.flash_writes = []  # (time, offset, bytes)
        self.powered = True
        self._faults = []
        self._driven = {}  # by the chip
        self._levels = {}  # by the parts
        self._voltages = {}
        self._reading = None
        self._scratch = tempfile.TemporaryDirectory()
        self._file = Path(self._scratch.name) / "flash.bin"
        self._file.write_bytes(image)
        self._node = subprocess.Popen(
            ["node", HERE / "rp2040.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._inputs = self._input_pins()
        keypad = board.parts.get("keypad") if board else None
        self._send(
            "boot",
            rom=BOOTROM_B1,
            flash=str(self._file),
            marks=marks or {},
            micropython=python_marks is not None
            and {"symbols": micropython()[1], "marks": python_marks},
            pins=[pin for _, pin in keypad.wires()] if keypad else [],
        )

    @classmethod
    def with_micropython(cls, files, board=None, marks=()):
        return cls(micropython_image(files), board, python_marks=list(marks))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._node.communicate()
        self._scratch.cleanup()

    @property
    def text(self):
        return self.output.decode(errors="replace").replace("\r", "")

    @property
    def faults(self):
        return self._faults + (self.bench.faults if self.bench else [])

    def glass(self):
        return self.bench.panel.glass()

    def run(self, seconds, until="", mark="", count=1):
        """Run this long, or until this text is printed, or a mark has come `count` times.

        Says whether it stopped early.
        """
        end = self.now + seconds
        start, marked = len(self.output), len(self.marks)
        while self.now < end - 1e-9 and self.powered and not self._faults:
            # Stop at each thing that a part is due to do, such as a contact's bounce.
            due = self.bench.clock._events if self.bench else []
            stop = min(end, due[0][0] / 1e6 + 1e-8) if due else end
            self._sense()
            left = count - sum(each.name == mark for each in self.marks[marked:])
            self._send("run", until=stop * 1e9, text=until, mark=mark, count=left)
            if until and until.encode() in self.output[start:]:
                return True
            if mark and sum(each.name == mark for each in self.marks[marked:]) >= count:
                return True
        return not self.powered or bool(self._faults)

    def type(self, data):
        self._send("type", text=data.decode("latin1"))

    def cut_power(self, after_writes):
        """Lose power half-way through a later write or erase of the flash."""
        self._send("cut_power", writes=after_writes)

    def image(self):
        """The flash as it is now, for another Pico to start from."""
        self._send("save", path=str(self._file))
        return self._file.read_bytes()

    def peek(self, address):
        return self._send("peek", address=address)

    def heap_free(self):
        """MicroPython's free bytes after a collection. Call it when stopped at a mark."""
        return self._send("heap")

    def profile(self):
        """{function: [calls, nanoseconds, allocations]} since the last call, which starts it."""
        return self._send("profile")

    # The other end of rp2040.js.

    def _send(self, command, **details):
        message = {"command": command, **details}
        while True:
            self._node.stdin.write(json.dumps(message).encode() + b"\n")
            self._node.stdin.flush()
            reply = json.loads(self._node.stdout.readline())
            for kind, nanos, *details in reply["events"]:
                self._advance(nanos)
                getattr(self, f"_on_{kind}")(nanos / 1e3, *details)
            self._advance(reply["now"])
            self.now = reply["now"] / 1e9
            if "ask" not in reply:
                return reply["result"]
            message = getattr(self, f"_ask_{reply['ask'][0]}")(*reply["ask"][1:])

    def _advance(self, nanos):
        if self.bench:
            self.bench.clock.advance(nanos / 1e3 - self.bench.clock.now)

    def _input_pins(self):
        if not self.board:
            return []
        parts = [
            part for table, part in self.board.parts.items() if table not in ("display", "buzzer")
        ]
        return [pin for part in parts if not part.bus for _, pin in part.wires()]

    def _changes(self):
        wires = self.bench.wires
        levels = {pin: None if pin in self._driven else wires.level(pin) for pin in self._inputs}
        changes = [item for item in levels.items() if self._levels.get(item[0]) != item[1]]
        self._levels = levels
        return changes

    def _sense(self):
        if not self.bench:
            return
        if changes := self._changes():
            self._send("drive", levels=changes)
        for pin, share in self.bench.wires.voltages.items():
            if self._voltages.get(pin) != share:
                self._voltages[pin] = share
                self._send("analogue", channel=pin - FIRST_ADC_PIN, value=round(share * 4095))

    def _on_serial(self, micros, text):
        self.output += text.encode("latin1")

    def _on_fault(self, micros, message):
        self._faults.append(message)

    def _on_mark(self, micros, name, busy, count, wire, allocations):
        self.marks.append(Mark(name, micros / 1e6, busy / 1e9, count, wire / 1e9, allocations))

    def _on_flash(self, micros, offset, count):
        self.flash_writes.append((micros / 1e6, offset, count))

    def _on_power_cut(self, micros, offset, count):
        self.powered = False

    def _on_tone(self, micros, pin, hertz):
        if (
            self.board
            and "buzzer" in self.board.parts
            and self.board.parts["buzzer"].pins["pin"] == pin
        ):
            self.tones.append((micros / 1e6, hertz))

    def _on_pin(self, micros, pin, level):
        if level is None:
            self._driven.pop(pin, None)
        else:
            self._driven[pin] = level
        if self.bench and level is None:
            self.bench.wires.input(pin, False)
        elif self.bench:
            self.bench.wires.output(pin, level)

    def _on_spi(self, micros, end, pins, hertz, mode, data):
        for (sck, mosi, dc, cs), part in self.bench.chip.spi_parts.items() if self.bench else ():
            if sck not in pins or mosi not in pins or dc not in self._driven:
                self._faults.append(f"SPI is on pins {pins}, or D/C is not an output")
            elif part.connected and (cs < 0 or self._driven.get(cs) == 0):
                self.spi_hertz = hertz
                part.clocked(hertz, mode, cs >= 0)
                part.receive(self._driven[dc], bytes.fromhex(data), micros)

    def _i2c_part(self, pins, address):
        for (sda, scl), parts in self.bench.chip.i2c_parts.items() if self.bench else ():
            if sda in pins and scl in pins:
                for part in parts:
                    if part.address == address and part.connected:
                        return part
        return None

    def _on_i2c(self, micros, start, pins, hertz, address, data):
        if part := self._i2c_part(pins, address):
            part.write(bytes(data), start / 1e3, hertz)

    def _ask_connect(self, pins, hertz, address, reading):
        self._reading = self._i2c_part(pins, address)
        return {"present": self._reading is not None}

    def _ask_read(self):
        return {"value": self._reading.read(1, self.now * 1e6)[0]}

    def _ask_levels(self):
        return {"levels": self._changes()}

    def _ask_more(self):
        return {}
