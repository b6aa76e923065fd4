"""Preparing kernels for machine code: types made plain, and loops and memory accesses tuned."""

import ast

from breadcade.targets.micropython.kernels.casts import Casts, Kinds
from breadcade.targets.micropython.kernels.loops import Loops
from breadcade.targets.micropython.kernels.pointers import follow_indexes
from breadcade.targets.micropython.link import KERNEL
from breadcade.targets.micropython.program import Module


def is_kernel(node: ast.FunctionDef) -> bool:
    return bool(node.decorator_list) and ast.unparse(node.decorator_list[-1]) == KERNEL


def simplified(module: Module, function: ast.FunctionDef, unroll_bits: int) -> Kinds:
    """Rewrite a kernel in place, and return the types of its locals."""
    casts = Casts(module, function)
    # Only our own buffers are known to be aligned.
    function.body = Loops(casts.kinds, unroll_bits, aligned=module.library).lower(casts.body())
    follow_indexes(function, casts.kinds)
    return casts.kinds
