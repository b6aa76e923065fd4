"""The library's kernels as Thumb machine code of our own making, for the Pico and Pico 2.

Viper keeps two locals in registers, and goes through the interpreter for every attribute and
call, which on a Cortex-M0+ costs more than the pixels do. Here all the kernels are linked into
one block of code with a small runtime that remembers where it found each name. The block takes
the place of a viper function's code in the module `bc_kernels`.
"""

import ast
import builtins
from typing import Any

from breadcade.targets.micropython.kernels import is_kernel, simplified
from breadcade.targets.micropython.link import NATIVE, Link
from breadcade.targets.micropython.mpy import Abi, Listing, compile_module, graft
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.syntax import bound, clone, placed, statements
from breadcade.targets.micropython.thumb import runtime, shortcuts
from breadcade.targets.micropython.thumb.arithmetic import Unsupported
from breadcade.targets.micropython.thumb.assembler import CONDITIONS, LR, Assembler
from breadcade.targets.micropython.thumb.function import Function
from breadcade.targets.micropython.thumb.objects import Objects

CHIPS = ("rp2040", "rp2350")
SHELL = """\
from array import array
@micropython.viper
def link():
    pass
link(list, bytearray, array, bytes)
"""


def suits(chip: str, abi: Abi | None) -> bool:
    """Whether to make this code at all. The board has the last word, in layouts.py."""
    return chip in CHIPS and abi in (Abi("armv6m", 3), Abi("armv7emsp", 3))


class Linker(ast.NodeTransformer):
    """`take` the kernels out of a module; `module` is then the file that holds them."""

    def __init__(self) -> None:
        self.code = Assembler()
        self.sites: dict[tuple[str, str, str], int] = {}
        self.used: set[str] = set()
        self.count = 0
        self._runtime()

    def take(self, module: Module, tree: ast.Module) -> ast.Module:
        """Any that cannot be compiled here are left in place."""
        self.source = module
        self.visit(tree)
        # The runtime looks only in the module's own globals.
        missing = self.used & set(dir(builtins)) - {name for name, _ in bound(tree.body)}
        imports = [f"from builtins import {name}" for name in sorted(missing)]
        tree.body[:0] = statements("\n".join(["from bc_kernels import link as _bc_link", *imports]))
        return tree

    def visit_Name(self, node: ast.Name) -> Any:
        return ast.Constant(True) if node.id == NATIVE else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.generic_visit(node)
        origin = vars(node).get("origin", "")
        if origin in shortcuts.HOT:
            function, defaults = shortcuts.as_kernel(node)
        elif is_kernel(node) and len(node.decorator_list) == 1:
            function, defaults = clone(node), None
        else:
            return node

        def site(name: str, owner: str) -> int:
            # What `self` is depends on the class; other variables mostly mean one thing.
            where = origin.rpartition(".")[0] if owner.startswith("self") else self.source.name
            return self.sites.setdefault((name, owner, where), len(self.sites))

        objects = Objects(simplified(self.source, function, unroll_bits=3), site)
        try:
            body = objects.body(function, defaults)
            made = Function(f"kernel{self.count}", [*objects.entry.values()], body).assemble()
        except Unsupported:
            return node
        self.code.items += made.items
        self.used |= objects.globals
        self.count += 1
        twin = "None" if defaults is None else node.name
        linked = statements(f"{node.name} = _bc_link({self.count - 1}, globals(), {twin})")
        return placed(linked, node) if defaults is None else [node, *linked]

    def _runtime(self) -> None:
        program = Program([], {})
        module = program.module(runtime.__name__)
        assert module is not None
        tree = Link(program, module, {}).visit(clone(module.tree))
        for node in tree.body:  # `link` is first, so that the block starts with it
            if isinstance(node, ast.FunctionDef) and is_kernel(node):
                simplified(module, node, unroll_bits=0)
                parameters = [each.arg for each in node.args.args]
                body = _Uncast().visit(node).body
                self.code.items += Function(node.name, parameters, body).assemble().items
        # Small integers are stored as 2n + 1. Each of these falls back on the runtime.
        code = self.code
        code.items.append("unbox")
        code.three("asr#", 0, 0, 1)
        code.jump("unbox.slow", CONDITIONS["cc"])
        code.exchange(LR)
        code.items.append("unbox.slow")
        code.three("lsl#", 0, 0, 1)
        code.jump("to_integer")
        code.items.append("box")
        code.three("add", 1, 0, 0)
        code.jump("to_object", CONDITIONS["vs"])
        code.three("add#", 0, 1, 1)
        code.exchange(LR)

    def module(self, abi: Abi) -> bytes:
        shell = compile_module(Listing.of(ast.parse(SHELL), "breadcade/engine"), abi)
        return graft(shell, [name for name, _, _ in self.sites], self._block)

    def _block(self, first_name: int) -> bytes:
        code = Assembler()
        code.items = [*self.code.items, "DATA", "SITES", "FUNCTIONS", "END"]
        places = code.places()
        code.items[-4:] = [0] * (places["DATA"] // 2 % 2) + ["DATA"]
        code.words(*[0] * (runtime.DATA_SIZE // 4))
        code.items.append("SITES")
        for site in range(len(self.sites)):
            code.words(first_name + site, 0)
        code.items.append("FUNCTIONS")
        for kernel in range(self.count):
            code.words(0, 0, 0, places[f"kernel{kernel}"], 0)
        code.items.append("END")
        return code.assemble()


class _Uncast(ast.NodeTransformer):
    """In the runtime everything is a word already."""

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        return node.args[0] if ast.unparse(node.func) == "int" else node
