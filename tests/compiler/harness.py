"""Runs programs under CPython and compiled, many to a C file. Each is a module with `main()`."""

import ast
import contextlib
import functools
import io
import os
import subprocess
import sys
import traceback
from dataclasses import replace
from pathlib import Path

from breadcade.compiler import AVR, HOST, WASM, Entry, compile_program
from breadcade.portable import U8, native

RUNNER = Path(__file__).with_name("run.mjs")
END = "\x1e"
STOPPED = "\x1f"

# A stop ends one program of the batch, and the next is then free to stop too.
CARRY_ON = "stopped = 0; longjmp(next, 1);"
PRELUDE = "#include <setjmp.h>\nstatic jmp_buf next;\nvoid send(uint8_t byte);"
MAIN = """
static void (*const programs[])(void) = {%s};
int main(void)
{
    for (turn = 0; turn < sizeof programs / sizeof *programs; turn++) {
        if (!setjmp(next)) programs[turn]();
        send(0x1e);
    }
    %s
}
"""


@native("send(byte);")
def send(byte: U8) -> None: ...


def report(message):
    print(STOPPED, message, sep="", end="")


def load(path, source):
    path.write_text(source, encoding="utf-8")
    module = {"__name__": path.stem}
    # dataclasses look their module up.
    sys.modules.setdefault(path.stem, type(sys)(path.stem))
    exec(compile(source, str(path), "exec"), module)
    return module["main"]


def interpret(path, source):
    """What CPython prints; and if it raises, on which line and what."""
    main, out = load(path, source), io.StringIO()
    try:
        with contextlib.redirect_stdout(out):
            main()
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        return out.getvalue(), (frames[-1].lineno, error)
    return out.getvalue(), None


def translate(folder, sources, target):
    entries = [
        Entry(f"program_{number}", load(folder / f"{name}.py", source))
        for number, (name, source) in enumerate(sources.items())
    ]
    program = compile_program(entries, target, putc=send, on_stop=report)
    return program.c_source, [entry.name for entry in entries]


def _run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=240)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[:3000]
    return done.stdout


def _on_host(folder, sources):
    text, names = translate(folder, sources, replace(HOST, halt=CARRY_ON, prelude=PRELUDE))
    text += "#include <stdio.h>\nvoid send(uint8_t byte) { putchar(byte); }\n"
    text += "static unsigned turn;" + MAIN % (", ".join(names), "return 0;")
    (folder / "host.c").write_text(text, encoding="utf-8")
    checks = "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"
    strict = "-Werror=incompatible-pointer-types", "-Werror=int-conversion", "-Werror=implicit"
    _run("gcc", "-O0", *checks, *strict, folder / "host.c", "-lm", "-o", folder / "host")
    return _run(folder / "host")


def _on_avr(folder, sources):
    """On an ATmega328P's core, given more memory so that a batch fits."""
    text, names = translate(folder, sources, replace(AVR, halt=CARRY_ON, prelude=PRELUDE))
    text += "void send(uint8_t byte) { BC_MEM8(0x3E) = byte; }\n"
    text += "static unsigned turn;" + MAIN % (", ".join(names), "BC_MEM8(0x4A) = 1;")
    (folder / "avr.c").write_text(text, encoding="utf-8")
    _run("avr-gcc", "-mmcu=atmega1284p", "-Os", folder / "avr.c", "-lm", "-o", folder / "avr.elf")
    _run("avr-objcopy", "-O", "binary", folder / "avr.elf", folder / "avr.bin")
    return _run("node", RUNNER, "avr", folder / "avr.bin")


def _on_wasm(folder, sources):
    prelude = '__attribute__((import_name("send"))) void send(uint8_t byte);'
    target = replace(WASM, halt="stopped = 0; __builtin_trap();", prelude=prelude)
    text, names = translate(folder, sources, target)
    (folder / "wasm.c").write_text(text, encoding="utf-8")
    _run(
        sys.executable, "-m", "ziglang", "cc", "-target", "wasm32-freestanding", "-O2",
        "-Wl,--no-entry", *(f"-Wl,--export={name}" for name in names),
        folder / "wasm.c", "-o", folder / "batch.wasm",
    )  # fmt: skip
    return _run("node", RUNNER, "wasm", folder / "batch.wasm", len(names))


def execute(folder, sources, machine="host"):
    """For each program by name: what it printed, and the message if it stopped."""
    output = {"host": _on_host, "avr": _on_avr, "wasm": _on_wasm}[machine](folder, sources)
    results = output.decode(errors="replace").split(END)[:-1]
    assert len(results) == len(sources)
    parts = [result.partition(STOPPED) for result in results]
    return {name: (out, message or None) for name, (out, _, message) in zip(sources, parts)}


CAUSES = {
    IndexError: ("index out of range",),
    KeyError: ("key not found",),
    ZeroDivisionError: ("division by zero",),
    OverflowError: ("value out of range",),
    # A bytearray looks at the value before the index, which matters only if both are wrong.
    ValueError: ("value out of range", "index out of range"),
}


def disagreement(path, source, printed, stop):
    """How the compiled run broke the promise, if it did."""
    if stop and stop.endswith(": integer overflow"):
        line = int(stop.split(":")[1])
        expected = _printed_before_overflows(path, source, line)
        return None if printed in expected else f"no overflow at {stop}, after {printed[-200:]!r}"
    expected, raised = interpret(path, source)
    if printed != expected:
        at = len(os.path.commonprefix([printed, expected]))
        near = slice(max(at - 40, 0), at + 40)
        return f"printed {printed[near]!r}, not {expected[near]!r}; {stop}"
    allowed = (
        [f"{path.name}:{raised[0]}: {cause}" for cause in CAUSES[type(raised[1])]]
        if raised
        else [None]
    )
    return None if stop in allowed else f"stopped with {stop}, not {allowed}"


class _Watched(ast.NodeTransformer):
    """Passes every integer that is worked out on one line to `watch`."""

    def __init__(self, line):
        self.line = line

    def visit(self, node):
        self.generic_visit(node)
        if getattr(node, "lineno", 0) != self.line:
            return node
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):
            return ast.copy_location(ast.Call(ast.Name("watch", ast.Load()), [node], []), node)
        if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.Sub)):
            operand = ast.Call(ast.Name("Watched", ast.Load()), [node.value], [])
            node.value = ast.copy_location(operand, node)
        elif isinstance(node, ast.AugAssign):
            return [node, ast.parse(f"watch({ast.unparse(node.target)})").body[0]]
        return node


def _printed_before_overflows(path, source, line):
    """All that CPython had printed, at each time that the line left the signed 32 bits."""
    out, found = io.StringIO(), []

    def watch(value):
        if isinstance(value, int) and not -(2**31) < value < 2**31:
            found.append(out.getvalue())
            assert value.bit_length() < 4096
        return value

    class Watched(int):
        """The right side of `+=` or `-=`, through which the result can be seen."""

        def __radd__(self, other):
            return watch(other + int(self))

        def __rsub__(self, other):
            return watch(other - int(self))

    def watched_sum(items):
        return functools.reduce(lambda total, item: watch(total + item), items, 0)

    tree = ast.fix_missing_locations(_Watched(line).visit(ast.parse(source)))
    module = {"watch": watch, "Watched": Watched, "sum": watched_sum}
    exec(compile(tree, str(path), "exec"), module)
    with contextlib.redirect_stdout(out), contextlib.suppress(Exception):
        module["main"]()
    return found
