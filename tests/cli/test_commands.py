import importlib
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from breadcade import boards, loader
from breadcade.cli.arguments import COMMANDS, parse
from breadcade.sim import replay
from tests.cli.samples import WALK, write

DOCS = Path(__file__).parents[2] / "docs"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "breadcade", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in COMMANDS)
    assert not re.search(r"numpy|pygame|PIL|breadcade\.(sim|boards|compiler)", done.stderr)


@pytest.mark.parametrize("line", ["--help", "boards", "run game.py --frames 999"])
def test_command_ends_quietly_on_closed_pipe(tmp_path, monkeypatch, line):
    write(tmp_path / "game.py", f"{WALK}        print('x' * 999)\n")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "breadcade", *line.split()]
        result = subprocess.run(command, cwd=tmp_path, stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")


def test_no_command_opens_the_menu():
    options = parse([])
    assert (options.command, options.game) == ("play", "menu")


def test_boards_lists_every_preset(breadcade):
    lines = breadcade("boards").out.splitlines()
    assert [line.split()[0] for line in lines[1:-2]] == boards.presets()


def test_wiring_prints_the_pins_and_draws_them(breadcade):
    assert "GP28" in breadcade("wiring", "pico-st7789", "-o", "a.svg").out
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    "line, target, expected",
    [
        ("build dino --board pico-st7789 -o d", "micropython", {"out": Path("d"), "seed": None}),
        (
            "build dino --board pico-st7789 --runtime firmware --seed 0 -o d",
            "firmware",
            {"seed": 0},
        ),
        ("build dino --board web -o d", "web", {"game": loader.locate("dino")}),
        ("build Snake --board ulx3s -o d", "fpga", {"game": "snake"}),
        (
            "flash dino --board pico-st7789 --monitor --seed 3",
            "micropython",
            {"monitor": True, "seed": 3},
        ),
        ("flash snake --board uno-lcd1602 --port COM9", "firmware", {"port": "COM9"}),
        ("flash snake --board ulx3s --seed 3", "fpga", {"port": None, "seed": 3}),
    ],
)
def test_build_and_flash_reach_the_boards_target(breadcade, monkeypatch, line, target, expected):
    module, command = importlib.import_module(f"breadcade.targets.{target}"), line.split()[0]
    signature = inspect.signature(getattr(module, command))
    given = {}

    def note(*arguments, **keywords):
        given.update(signature.bind(*arguments, **keywords).arguments)
        return "done"

    monkeypatch.setattr(module, command, note)
    assert breadcade(*line.split())[:2] == (0, "done\n")
    assert {name: given[name] for name in expected} == expected


def test_the_manual_has_every_option_of_every_command():
    manual = (DOCS / "commands.md").read_text()
    for name, (_, options) in COMMANDS.items():
        section = manual.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
        assert f"breadcade {name}" in section
        assert all(option in section for option in re.findall(r"--\w+", options)), name


def test_the_manuals_replay_can_be_read():
    example = re.search(r"```\n(breadcade replay.*?)```", (DOCS / "commands.md").read_text(), re.S)
    assert replay.parse(example[1]).updates == 76
