"""Compiles portable Python to C. It knows nothing of games.

Set-up has already run. From the live objects that it left, the stages are:

    snapshot    takes in objects as code is found to use them
    infer       walks one function, with `types` and `ranges`, and writes it out as `ir`
    analysis    repeats that over the program until nothing changes
    c           chooses storage for what is read, and prints C

A program behaves as it does under CPython, or is refused here, or stops and names its line.
"""

from breadcade.compiler.c.storage import Datum
from breadcade.compiler.problems import Problem, Refused
from breadcade.compiler.program import Program, compile_program
from breadcade.compiler.target import AVR, CORTEX_M, HOST, WASM, Entry, Target

__all__ = [
    "AVR",
    "CORTEX_M",
    "HOST",
    "WASM",
    "Datum",
    "Entry",
    "Problem",
    "Program",
    "Refused",
    "Target",
    "compile_program",
]
