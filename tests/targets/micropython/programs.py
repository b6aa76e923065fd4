"""Running one module under CPython and, rewritten, on the emulated Pico."""

import contextlib
import io
import sys
import types

from breadcade.targets.micropython.mpy import Abi
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.rewrite import MAIN, compile_all, rewrite
from tests.emulators.rp2040 import Pico

PICO = Abi("armv6m", 3)


def on_cpython(source):
    module = sys.modules["sample"] = types.ModuleType("sample")
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, vars(module))
    del sys.modules["sample"]
    return output.getvalue()


def compiled(source, abi=PICO, chip="micropython", library=None):
    """`library` is the source of one more module of the engine, `breadcade.engine.sample`."""
    program = Program([], {})
    if library:
        program.add(Module("breadcade.engine.sample", library, "library.py"))
    root = program.add(Module("sample", source, "sample.py"))
    return compile_all(rewrite(program, root, set()), chip, [abi])


def on_pico(files):
    first = b'sys.path.insert(0, native + "/thumb")\nimport my_sample'
    main = MAIN.replace(b"import bc_main", first)
    with Pico.with_micropython(files | {"main.py": main}) as pico:
        assert pico.run(30, until=">>> ")
        assert not pico.faults
        return pico.text.partition("MicroPython v")[0]
