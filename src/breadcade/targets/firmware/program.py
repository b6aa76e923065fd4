"""From a game and a board to C: set-up, the size of the draw list, and the compiler."""

from collections.abc import Callable
from dataclasses import dataclass

from breadcade.boards.board import Board
from breadcade.compiler import Entry, Program, compile_program
from breadcade.engine.drawlist import DrawList
from breadcade.engine.game import Game
from breadcade.engine.loop import DEFAULT_ITEMS, DEFAULT_TEXT, Runner
from breadcade.engine.screen import Screen
from breadcade.targets.firmware.platform import Platform

# The loop's three steps keep their names in the image, for debuggers and emulators to stop at.
NAMED = "__attribute__((noinline, used))"


@dataclass(frozen=True)
class Source:
    runner: Runner
    program: Program
    text: str  # the whole C file
    handlers: list[str]  # the C names of the interrupt handlers
    guessed: bool  # whether the draw list's size is only the chip's usual one


def translate(game: type[Game], board: Board, platform: Platform, seed: int | None) -> Source:
    chip = platform.chip()
    hardware = board.connect(chip)
    if platform.draw_list is not None and hardware.display.cell_width:
        # A character LCD's bitmap changes a dot or two at a time, so two rows of it are plenty.
        chip.band_pixels = 2 * hardware.display.bitmap_width
    runner = Runner(hardware, game, seed)
    core = platform.core
    entries = [
        Entry("game_start", runner.start, attribute=NAMED, first=True),
        Entry("game_wait", runner.wait, attribute=NAMED),
        Entry("game_tick", runner.tick, attribute=NAMED),
    ]
    handlers = [core.interrupt(*interrupt) for interrupt in sorted(chip.interrupts.items())]

    def analyse() -> Program:
        return compile_program(
            entries + handlers, target=core.target, putc=chip.write_byte, on_stop=runner.halt
        )

    usual = platform.draw_list
    guessed = usual is not None and _fit_draw_list(runner, analyse, *usual)
    program = analyse()
    text = f"{program.c_source}\n{core.start_up(sorted(chip.interrupts))}"
    return Source(runner, program, text, [handler.name for handler in handlers], guessed)


def _fit_draw_list(runner: Runner, analyse: Callable[[], Program], items: int, text: int) -> bool:
    """Make room for all that `draw` can ask for. Says whether `items` or `text` had to stand in.

    A bound is kept even where it will not fit: a refusal now is better than a stop on the board.
    """
    games = [console.game for console in runner.services.consoles]
    wants_items = not all(game.max_items for game in games)
    wants_text = not all(game.max_text for game in games) and not runner.root.characters
    most_items: int | None = 0
    most_text: int | None = 0
    if wants_items or wants_text:
        program = analyse()
        if wants_items:
            most_items = program.call_bound(Runner.draw, DrawList.add)
        if wants_text:
            texts = program.call_bound(Runner.draw, Screen.text)
            letters = program.call_bound(Runner.draw, Screen.text, text_argument="text")
            most_text = None if texts is None or letters is None else letters + 2 * texts
    runner.reserve(
        items if most_items is None else min(most_items, DEFAULT_ITEMS),
        text if most_text is None else min(most_text, DEFAULT_TEXT),
    )
    return most_items is None or most_text is None
