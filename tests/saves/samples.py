"""Saves as release 0.1.0 wrote them, and a game that prints and changes its own."""

from breadcade.engine.saves import SaveNamespace
from breadcade.saves.entries import SaveEntry
from tests.cli.samples import write

# Bank 0 is the newer. Its live values are dino/best = 900, snake/best = 6, and count = -70000
# for main.MyGame, which MicroPython calls my_main.MyGame. Bank 1 has dino/best = 10.
FORMAT_1_BANKS = [
    bytes.fromhex(
        "4243010002000000963418baf822ee020000695018baf822ef020000fe3118baf822f0020000d60a"
        "18baf822f1020000416b18baf822f2020000f84918baf822f30200006f28988b3f0406000000870e"
        "18baf82284030000ae3d339ad13090eefeff1b5a216c432390eefeff6316"
    ),
    bytes.fromhex("42430100010000002f1618baf8220a0000007d34"),
]
FORMAT_1_DINO_JSON = '{\n  "22f8ba18": 900,\n  "043f8b98": 6\n}\n'
FORMAT_1_COUNT_JSON = '{\n  "30d19a33": -70000\n}\n'

COUNTER = """\
from breadcade import Button, Game


class MyGame(Game):
    def start(self):
        self.count = self.console.load("count")
        print("count", self.count)

    def update(self, pad):
        if pad.pressed(Button.A):
            self.count += 1
            self.console.save("count", self.count)
        if pad.pressed(Button.UP):
            self.count += 1
            self.console.save_max("count", self.count)
        if pad.pressed(Button.B):
            print("stored", self.console.load("count"))
"""
# This one needs no input: it adds 1 at each power-on.
BOOT_COUNTER = COUNTER.replace(
    'self.count)\n\n', 'self.count)\n        self.console.save("count", self.count + 1)\n\n'
)  # fmt: skip


def write_counter(directory, source=COUNTER):
    return write(directory / "main.py", source)


def create_format_1_image(bank_size):
    return b"".join(bank.ljust(bank_size, b"\xff") for bank in FORMAT_1_BANKS)


def create_entry(game, name, value):
    return SaveEntry.create(SaveNamespace(game, game), name, value)
