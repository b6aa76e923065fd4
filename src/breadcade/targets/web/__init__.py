"""One self-contained web page: the game, compiled to WebAssembly, and a canvas to show it."""

import base64
import dataclasses
import gzip
import html
import json
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from breadcade import loader, outputs, tools
from breadcade.boards.board import Board
from breadcade.chips import wasm
from breadcade.compiler import WASM, Entry, compile_program
from breadcade.engine.loop import Runner
from breadcade.errors import UserError

HERE = Path(__file__).parent
STACK_BYTES = 256 * 1024
PAGE_SIGNATURE = re.compile(
    rb'<!doctype html>\n<html lang="en">\n.*\n<script type="application/wasm\+gzip">H4sI', re.DOTALL
).match


@dataclasses.dataclass(frozen=True)
class Usage:
    """A page has no limits: `flash` is its size in bytes."""

    flash: int
    ram: int
    save_advice: str = ""
    flash_limit = None
    ram_limit = None


def _export(name: str) -> str:
    return f'__attribute__((export_name("{name}")))'


def make(game: Path | str, board: Board, seed: int | None = None) -> tuple[bytes, Usage]:
    page = wasm.Page()
    runner = Runner(wasm.connect(page, *board.size), loader.load(game, seed), seed)
    exports: dict[str, Callable[..., None]] = {
        "start": runner.start,
        "advance": wasm.Player(page, runner).advance,
    }
    program = compile_program(
        [
            Entry(f"game_{name}", call, attribute=_export(name), first=name == "start")
            for name, call in exports.items()
        ],
        target=dataclasses.replace(WASM, halt="__builtin_trap();"),
        putc=page.write_byte,
        on_stop=runner.halt,
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.c").write_text(program.c_source, encoding="utf-8")
        tools.compile_c([
            *tools.zig("cc"),
            "-target", "wasm32-freestanding", "-Os", "-s", "-fno-sanitize=undefined",
            "-Wl,--no-entry", f"-Wl,-z,stack-size={STACK_BYTES}", "game.c", "-o", "game.wasm",
        ], Path(folder))  # fmt: skip
        code = Path(folder, "game.wasm").read_bytes()
    made = type(runner.root.game)
    fields = {
        "TITLE": html.escape(made.__name__),
        "WIDTH": str(board.size[0]),
        "HEIGHT": str(board.size[1]),
        "WASM": base64.b64encode(gzip.compress(code, mtime=0)).decode(),
        "SCRIPT": (HERE / "page.js").read_text(encoding="utf-8"),
    }
    template = (HERE / "page.html").read_text(encoding="utf-8")
    # One pass, so that a game's name is never read as another field.
    text = re.sub("@([A-Z]+)@", lambda field: fields[field[1]], template).encode()
    save_advice = _get_save_advice(runner) if "page_save(" in program.c_source else ""
    return text, Usage(len(text), sum(datum.size for datum in program.data), save_advice)


def _get_save_advice(runner: Runner) -> str:
    """For each game whose namespace depends on its path, the line that makes it permanent."""
    return "".join(
        f"\nSo that players keep their saves if you move {type(console.game).__name__}, add to"
        f" that class: save_name = {json.dumps(console.save_namespace.name, ensure_ascii=False)}"
        for console in runner.services.consoles
        if not console.game.save_name
    )


def check(game: Path | str, board: Board) -> Usage:
    return make(game, board)[1]


def build(
    game: Path | str, board: Board, out: Path, seed: int | None = None, force: bool = False
) -> str:
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{out}: for the web, end the name with .html")
    outputs.validate_output_path(out, "-o", force=force, signature=PAGE_SIGNATURE)
    text, usage = make(game, board, seed)
    outputs.validate_output_path(out, "-o", force=force, signature=PAGE_SIGNATURE)
    outputs.write_atomically(out, text)
    size = f"{usage.flash / 1000:.0f} KB"
    return f"wrote {out}, {size}: open it in a browser, or put it on any site{usage.save_advice}"
