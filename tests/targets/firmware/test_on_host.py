"""Snake's firmware with the chip swapped for the PC, which is quick enough to finish the game."""

import ctypes
import subprocess

import pytest

from breadcade import boards, loader
from breadcade.chips.base import ADC, I2C, TICKS_MASK, Chip
from breadcade.compiler import HOST, Entry, compile_program
from breadcade.engine.log_store import LogStore
from breadcade.engine.loop import Runner
from breadcade.engine.save_log import MemoryStorage
from breadcade.games.snake.rules import DOWN, LEFT, RIGHT
from breadcade.portable import Bytes, native
from breadcade.sim.parts import model
from tests.games.snake.bot import hamiltonian

pytestmark = pytest.mark.slow

BOARD = boards.load("uno-lcd1602")
STICK = {RIGHT: (1023, 512), DOWN: (512, 1023), LEFT: (0, 512)}
Wire = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_bool, ctypes.c_void_p, ctypes.c_int, ctypes.c_int)


@native(
    "return wire(writing, buffer, count, now);",
    declare="_Bool (*wire)(_Bool, const volatile void *, int, int);",
)
def transfer(writing: bool, buffer: Bytes, count: int, now: int) -> bool: ...


class Bus(I2C):
    def __init__(self, chip):
        self.chip = chip

    def start(self):
        pass

    def write(self, address, buffer, count):
        good = transfer(True, buffer, count, self.chip.now)
        self.chip.sleep_us(90 * count + 110)
        return good

    def read(self, address, register, buffer, count):
        return transfer(False, buffer, count, self.chip.now)


class Axis(ADC):
    def __init__(self):
        self.reading = 512

    def start(self):
        pass

    def read(self):
        return self.reading


class Pc(Chip):
    band_pixels = 128

    def __init__(self):
        self.now = 0
        self.x, self.y = Axis(), Axis()

    def start(self):
        pass

    def ticks_us(self):
        return self.now

    def sleep_us(self, micros):
        self.now = (self.now + micros) & TICKS_MASK

    def i2c(self, sda, scl, hertz):
        return Bus(self)

    def adc(self, number):
        return self.x if number == BOARD.parts["joystick"].pins["x"] else self.y

    def create_save_store(self):
        return LogStore(MemoryStorage(bytearray(1024)))


def compile_snake(folder):
    chip = Pc()
    runner = Runner(BOARD.connect(chip), loader.load("snake"), 3)
    runner.reserve(1, 0)
    rules = runner.root.game.rules

    def frame(x: int, y: int) -> int:
        chip.x.reading = x & 1023
        chip.y.reading = y & 1023
        runner.wait()
        runner.tick()
        return -rules.length if rules.over() else rules.head

    def ignore(byte: int) -> None:
        pass

    entries = [Entry("start", runner.start), Entry("frame", frame)]
    program = compile_program(entries, target=HOST, putc=ignore, on_stop=runner.halt)
    source = program.c_source.replace(HOST.halt, "__builtin_trap();")
    (folder / "snake.c").write_text(source)
    subprocess.run("gcc -O1 -shared -fPIC snake.c -o snake.so".split(), cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "snake.so"))


def test_a_bot_fills_all_320_cells(tmp_path):
    snake = compile_snake(tmp_path)
    lcd = None
    plugged_in = True

    def wire(writing, buffer, count, now):
        if lcd and writing:
            lcd.write(ctypes.string_at(buffer, count), now, 100_000)
        elif lcd:
            ctypes.memmove(buffer, lcd.read(count, now), count)
        return plugged_in

    callback = Wire(wire)
    ctypes.c_void_p.in_dll(snake, "wire").value = ctypes.cast(callback, ctypes.c_void_p).value
    snake.start()
    head = snake.frame(*STICK[RIGHT])
    for _ in range(500_000):
        if head < 0:
            break
        head = snake.frame(*STICK[hamiltonian(head, 20, 16)])
    assert head == -320

    # The model would slow the game down, so it is only now swapped in, to be drawn on afresh.
    for plugged_in, lcd in (False, None), (True, model(BOARD.display)):  # noqa: B007
        for _ in range(100):
            snake.frame(512, 512)
    assert [row[5:].strip() for row in lcd.cells()] == [b"YOU WIN!", b"Score  317"]
    assert lcd.glass()[:, :20].all()
