"""Small games, and a way to run commands on them."""

from pathlib import Path
from typing import NamedTuple

from breadcade import Button, Game, Sound
from breadcade.cli import main

WALK = """\
from breadcade import Button, Game


class Walk(Game):
    def __init__(self, console):
        self.x = 10

    def update(self, pad):
        if pad.held(Button.RIGHT):
            self.x += 1

    def draw(self, screen):
        screen.rect(self.x, 5, 2, 2, 7)
"""


class Probe(Game):
    """Notes every pad it is given. A beeps and counts a saved number; B rolls a die."""

    def __init__(self, console):
        self.seen = []
        self.x = self.count = 0

    def start(self):
        self.count = self.console.load("count")

    def update(self, pad):
        self.seen.append((pad.buttons, pad.x, pad.y, pad.knob))
        self.x += pad.held(Button.RIGHT) + pad.knob
        if pad.pressed(Button.A):
            self.count += 1
            self.console.save("count", self.count)
            self.console.play(Sound([(440, 20), (880, 20)]))
        if pad.pressed(Button.B):
            self.x = self.console.random(50)

    def draw(self, screen):
        screen.rect(self.x, 1, 2, 2, 8)
        screen.text(f"count {self.count}", 25, 8)


class Result(NamedTuple):
    status: int
    out: str
    err: str


def write(path: Path, text: str = WALK) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def command(capsys, *arguments) -> Result:
    try:
        status = main([str(argument) for argument in arguments])
    except SystemExit as exit:
        status = exit.code
    return Result(status, *capsys.readouterr())
