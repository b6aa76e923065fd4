"""From a game's source to the files that a board runs."""

import ast
import contextlib
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from breadcade import loader
from breadcade.assets import baking
from breadcade.boards import Board
from breadcade.engine import save_names
from breadcade.engine.loop import Runner
from breadcade.recursion import raise_recursion_limit
from breadcade.sim.bench import Bench
from breadcade.targets.micropython import thumb
from breadcade.targets.micropython.analysis import analyse_program
from breadcade.targets.micropython.bake import Bake
from breadcade.targets.micropython.chains import ChainSplittingPass
from breadcade.targets.micropython.classes import Classes
from breadcade.targets.micropython.containers import ContainerPass
from breadcade.targets.micropython.differences import Differences
from breadcade.targets.micropython.kernels.viper import Viper
from breadcade.targets.micropython.keywords import KeywordOrderPass
from breadcade.targets.micropython.link import KERNEL, NATIVE, Link
from breadcade.targets.micropython.lower import Lower, pool_names
from breadcade.targets.micropython.matching import Matching
from breadcade.targets.micropython.merge import ENGINE, merge
from breadcade.targets.micropython.mpy import Abi, Listing, compile_module, compiler
from breadcade.targets.micropython.operators import OperatorPass
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.shake import Shaker
from breadcade.targets.micropython.strings import StringPass
from breadcade.targets.micropython.syntax import clone, names

FOLDER = "breadcade"
ENTRY = "/bc_main.mpy"
# The passes recurse once per level of a tree, and each `elif` or operator adds a level.
RECURSION_LIMIT = 1_000_000

# The same for every game and board, which is how it is known to be ours.
MAIN = b"""\
# Starts a Breadcade game. Press Ctrl-C for the REPL.
import sys

# Kernels come as machine code for some versions of MicroPython, and as bytecode for the rest.
native = "breadcade/native-%x" % (sys.implementation._mpy & 0xFFFF)
sys.path[:0] = ["breadcade", native, "breadcade/bytecode"]
import bc_main
"""

# A call of a large function takes its frame from the heap, searching from the bottom. So a gap
# of this many bytes is kept there, to be opened when set-up is over.
FRAME_ROOM = 1536
# Collecting this often keeps what set-up makes close together, and the free space in one piece.
SET_UP_GARBAGE = 12288

START = """\
import gc
room = [bytearray({room})]
gc.threshold({garbage})
{thumb}
from breadcade.chips.micropython.launch import launch
from breadcade.wiring import connect
import {package}
from {module} import {game} as game
{chip}
launch(connect, Chip(), game, {seed}, room)
"""
THUMB = """\
import sys
from breadcade.chips.micropython import NATIVE
if NATIVE:
    from breadcade.targets.micropython.thumb.layouts import as_expected
    if as_expected():
        sys.path.insert(1, sys.path[1] + "/thumb")
    as_expected = sys.modules["bc_targets_micropython_thumb_layouts"] = None"""
PLAIN = "from breadcade.chips.micropython.plain import PlainChip as Chip"
PICO = f"""\
from breadcade.chips.micropython import NATIVE
if NATIVE:
    from breadcade.chips.micropython.pico import PicoChip as Chip
else:
    {PLAIN}"""
PASSES = (
    Bake, Differences, ContainerPass, OperatorPass, StringPass, KeywordOrderPass, Classes,
    Matching, ChainSplittingPass, Lower, Link,
)  # fmt: skip


@raise_recursion_limit(RECURSION_LIMIT)
def rewrite(program: Program, root: Module, unused: set[str]) -> dict[Module, ast.Module]:
    """Every module that `root` reaches, in the Python that MicroPython takes."""
    for node in root.tree.body:
        match node:
            case ast.Import([ast.alias(name)]) | ast.ImportFrom(str(name)):
                program.module(name)  # which reads all that a game's module imports
    analyse_program(program)
    pools: set[str] = set()
    searched: set[Module] = set()

    def lowered(module: Module) -> ast.Module:
        for other in list(program.modules.values()):
            if other and other not in searched and (other is module or other.of_game):
                searched.add(other)
                pools.update(pool_names(program, other))
        tree = clone(module.tree)
        prelude: dict[str, ast.stmt] = {}
        for step in PASSES:
            visitor = step(program, module, prelude)
            if isinstance(visitor, Lower):
                visitor.pools = pools
            visitor.visit(tree)
        tree.body[:0] = prelude.values()
        return tree

    return merge(program, Shaker(program, lowered, unused).gather(root))


@raise_recursion_limit(RECURSION_LIMIT)
def compile_all(
    trees: dict[Module, ast.Module], chip: str, abis: Sequence[Abi | None]
) -> dict[str, bytes]:
    """The .mpy files, by their paths. A module with kernels is compiled for each of `abis`."""
    files: dict[str, bytes] = {}
    jobs: dict[str, tuple[Listing, Abi | None]] = {}
    varied = {m: tree for m, tree in trees.items() if {KERNEL, NATIVE} & set(names([tree]))}
    for module, tree in trees.items():
        if module not in varied:
            jobs[f"{FOLDER}/{module.flat}.mpy"] = Listing.of(tree, module.file), None
    forms = {
        (module, native): Listing.of(Viper(module, native).visit(clone(tree)), module.file)
        for module, tree in varied.items()
        for native in {abi is not None for abi in abis}
    }
    for abi in abis:
        folder = f"{FOLDER}/native-{abi.code:x}" if abi else f"{FOLDER}/bytecode"
        for module in varied:
            jobs[f"{folder}/{module.flat}.mpy"] = forms[module, abi is not None], abi
        if abi:
            compiler(abi.revision)
        if abi and thumb.suits(chip, abi):
            linker = thumb.Linker()
            engine = next(module for module in trees if module.name == ENGINE)
            tree = Viper(engine, True).visit(linker.take(engine, clone(trees[engine])))
            jobs[f"{folder}/thumb/{engine.flat}.mpy"] = Listing.of(tree, engine.file), abi
            files[f"{folder}/thumb/bc_kernels.mpy"] = linker.module(abi)
    with ThreadPoolExecutor() as pool:
        return files | dict(zip(jobs, pool.map(lambda job: compile_module(*job), jobs.values())))


def _create_save_names_module(program: Program, runner: Runner) -> Module:
    """The PC's results of `get_module_prefix`, by the names that the modules have on a board."""
    names = [type(console.game).__module__ for console in runner.services.consoles]
    prefixes = {
        module.flat: save_names.get_module_prefix(name)
        for name in names
        if (module := program.module(name)) and not module.library
    }
    source = f"def get_module_prefix(name):\n    return {prefixes!r}.get(name, name)\n"
    return Module(save_names.__name__, source, "breadcade/engine/save_names.py")


@raise_recursion_limit(RECURSION_LIMIT)
def game_modules(game: Path | str, board: Board, seed: int | None) -> dict[Module, ast.Module]:
    """Set the game up on the PC, which finds its mistakes and its assets, and then rewrite it."""
    path = loader.locate(game)
    bundled = loader.is_bundled(path)
    with baking.recording() as loaded, contextlib.redirect_stdout(io.StringIO()):
        kind = loader.load(path)
        runner = Runner(Bench(board).hardware, kind, seed)
    files = {} if bundled else loader.user_modules()
    program = Program([] if bundled else [path, path.parent][path.is_file() :], files)
    program.add(Module("breadcade.wiring", board.source(), "breadcade/wiring.py"))
    program.add(Module("breadcade.assets", baking.source(loaded), "breadcade/assets.py"))
    program.add(_create_save_names_module(program, runner))
    own = [name for name, file in files.items() if file in (path, path / "__init__.py")]
    start = START.format(
        package=own[0] if own else "sys",
        module=kind.__module__,
        game=kind.__name__,
        chip=PICO if board.chip == "rp2040" else PLAIN,
        seed=seed,
        thumb=THUMB if board.chip in thumb.CHIPS else "",
        room=FRAME_ROOM,
        garbage=SET_UP_GARBAGE,
    )
    unused = set() if runner.display.cell_width else {"_cells"}
    if not any(console.view.scaled for console in runner.services.consoles):
        unused |= {"_compose_scaled", "_place_scaled"}
    if len(runner.services.consoles) == 1:
        unused.add("_watch_start")
    return rewrite(
        program, program.add(Module("breadcade.main", start, "breadcade/main.py")), unused
    )
