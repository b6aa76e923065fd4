"""Every bundled game on every preset and runtime, held to the table in docs/compatibility.md.

`python -m tests.test_compatibility` writes that table afresh.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from benchmarks import bots, report
from benchmarks.games import fits
from benchmarks.machines import RUNTIMES, SEED, micropython_files, presets, switch_on
from breadcade import Button, loader
from breadcade.errors import UserError
from breadcade.targets import fpga, web
from breadcade.targets.firmware.usage import TooLarge
from breadcade.testing import Play
from tests.emulators.rig import Reference
from tests.fpga.helpers import expected_picture, find_cake, python_snake
from tests.targets.test_web import Tab

PAGE = Path(__file__).parents[1] / "docs" / "compatibility.md"
HEADING = ["Board", "Runtime", *bots.BOTS]
UPDATES = 12


def on_the_emulator(game, board):
    with switch_on(game, board) as machine:
        reference = Reference(game, board, SEED).start()
        bots.play(game, reference, [machine], UPDATES)
        assert bots.same_glass(reference, machine)
        assert machine.faults == reference.bench.faults == []
    return "emulated"


def in_the_simulator(game, board):
    assert micropython_files(game, board, native=False)
    reference = Reference(game, board, SEED).start()
    bots.play(game, reference, [], UPDATES)
    assert reference.glass().any() and reference.bench.faults == []
    return "simulated"


def in_the_browser(game, board):
    play = Play(game, board.name, seed=SEED)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "game.html")
        web.build(game, board, file, SEED)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = Tab(browser.new_context(), file)
        for held, act in (Button.B, tab.page.keyboard.down), (0, tab.page.keyboard.up):
            act("x")
            play.hold(held, UPDATES)
            tab.crank(UPDATES, play.session.period)
        assert tab.pixels().any() and np.array_equal(tab.pixels(), play.picture())
    return "browser"


def as_logic(game, board):
    if game != "snake":
        with pytest.raises(UserError, match="only the bundled snake"):
            fpga.simulate(game, board)
        return "–"
    machine, rules = fpga.simulate(game, board, SEED), python_snake()
    for buttons in Button.RIGHT, 0, 0, 0:
        machine.step(buttons)
    scale = len(machine.image()) // 240
    picture = machine.image()[::scale, ::scale]
    rules.source.cell = find_cake(picture)
    rules.reset()
    assert np.array_equal(picture, expected_picture(rules)) and machine.faults == []
    return "logic"


def outcome(game, board):
    if board.runtime == "fpga":
        return as_logic(game, board)
    if board.chip == "wasm":
        return in_the_browser(game, board)
    if not fits(game, board):
        with pytest.raises(UserError, match="needs a screen of"):
            Reference(game, board, SEED)
        return "no: screen"
    # MicroPython takes seconds to boot on the emulator, and these are pico-st7789 on other pins.
    if board.runtime == "micropython" and board.tables.get("ready_made"):
        return in_the_simulator(game, board)
    try:
        return on_the_emulator(game, board)
    except TooLarge:
        return "no: memory"


def label(board):
    return f"`{board.name}`", RUNTIMES[board.runtime]


def on_the_page():
    lines = PAGE.read_text(encoding="utf-8").partition("<!-- table -->\n")[2].partition("<!--")[0]
    heading, _, *rows = (line.strip("| ").split(" | ") for line in lines.splitlines())
    return {(*row[:2], game): cell for row in rows for game, cell in zip(heading[2:], row[2:])}


def test_the_page_has_every_game_and_preset_and_no_other():
    pairs = {(*label(board), game) for board in presets() for game in loader.bundled()}
    assert set(on_the_page()) == pairs


@pytest.mark.slow
@pytest.mark.parametrize("game", bots.BOTS)
@pytest.mark.parametrize("board", presets(), ids=lambda board: f"{board.name}-{board.runtime}")
def test_a_pair_does_what_the_page_says(board, game):
    assert outcome(game, board) == on_the_page()[*label(board), game]


if __name__ == "__main__":
    rows = [[*label(board), *(outcome(game, board) for game in bots.BOTS)] for board in presets()]
    report.rewrite(PAGE, "table", report.table(HEADING, rows))
