"""Kernels as viper, MicroPython's typed dialect, which it compiles for any chip."""

import ast
from typing import Any

from breadcade.targets.micropython.kernels import is_kernel, simplified
from breadcade.targets.micropython.kernels.casts import Kinds
from breadcade.targets.micropython.kernels.liveness import share
from breadcade.targets.micropython.kernels.pointers import SIZES
from breadcade.targets.micropython.link import NATIVE
from breadcade.targets.micropython.program import Module
from breadcade.targets.micropython.syntax import expression, integer, statements

REGISTERS = 2  # in a .mpy file, only a function's first two locals have one
SMALL = 1 << 30  # viper takes a larger literal for an object


class Viper(ast.NodeTransformer):
    """Makes each kernel viper or, where the board has no native code, an ordinary function."""

    def __init__(self, module: Module, native: bool) -> None:
        self.module = module
        self.native = native

    def visit_Name(self, node: ast.Name) -> Any:
        return ast.Constant(self.native) if node.id == NATIVE else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.generic_visit(node)
        if is_kernel(node):
            node.decorator_list.pop()
            if self.native:  # otherwise the annotations are ignored
                _allocate(node, simplified(self.module, node, unroll_bits=3))
                _Literals().visit(node)
                node.decorator_list.append(expression("micropython.viper"))
        return node


class _Literals(ast.NodeTransformer):
    """Builds large literals from halves, which is quicker than unboxing them."""

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return self.generic_visit(node) if integer(node) is None else self.visit_Constant(node)

    def visit_Constant(self, node: ast.expr) -> Any:
        value = integer(node) or 0
        if -SMALL < value < SMALL:
            return node
        # The cast stops the parser from folding it back.
        high = expression("int(H) << 16", H=value >> 16)
        return expression("H | L", H=high, L=value & 0xFFFF) if value & 0xFFFF else high


class _Rename(ast.NodeTransformer):
    def __init__(self, homes: dict[str, str], kinds: Kinds) -> None:
        self.homes = homes
        self.kinds = kinds

    def visit_Name(self, node: ast.Name) -> Any:
        home = self.homes.get(node.id)
        if home is None:
            return node
        # A register that began as a buffer keeps that type, but casts cost nothing.
        return expression("int(R)" if self.kinds[home] in SIZES else "R", R=home)

    def visit_Assign(self, node: ast.Assign) -> Any:
        home = self.homes.get(getattr(node.targets[0], "id", ""))
        self.generic_visit(node)
        if home and ast.dump(node.targets[0]) == ast.dump(node.value):
            return ast.Pass()
        if home:
            node.targets = [ast.Name(home, ast.Store())]
            if self.kinds[home] in SIZES:
                node.value = expression("ptr8(V)", V=node.value)
        return node


def _allocate(function: ast.FunctionDef, kinds: Kinds) -> None:
    """Move the busiest integers into the first two locals, for as long as each is in use."""
    parameters = function.args.args
    registers = []
    for place in range(REGISTERS):
        if place >= len(parameters):
            registers.append(kinds.new())
        elif kinds[name := parameters[place].arg] == "int":
            registers.append(kinds.new())
            parameters[place].arg = registers[-1]
            function.body[:0] = statements("P = R", P=name, R=registers[-1])
        elif kinds[name] in SIZES:
            registers.append(name)
    fixed = {parameter.arg for parameter in parameters} | set(registers)
    homes = share(
        function.body, {name for name in kinds if kinds[name] == "int"} - fixed, registers
    )
    _Rename(homes, kinds).visit(function)
    # Locals are numbered in the order of their first mention.
    for register in reversed(registers):
        if register not in [parameter.arg for parameter in parameters]:
            function.body[:0] = statements("R = 0", R=register)
