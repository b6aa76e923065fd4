"""`for` loops over a range. Those that sweep buffers become unrolled walks of pointers."""

import ast
import re
from dataclasses import replace
from typing import Any

from breadcade.targets.micropython.kernels.casts import Kinds
from breadcade.targets.micropython.kernels.pointers import SIZES, Access, Redirect
from breadcade.targets.micropython.syntax import (
    blocks,
    clone,
    expression,
    integer,
    names,
    number,
    statements,
    substituted,
    walk,
)

SHORT = 4  # a loop of this many turns is written out


class Loops:
    def __init__(self, kinds: Kinds, unroll_bits: int, aligned: bool) -> None:
        self.kinds = kinds
        self.bits = unroll_bits
        self.aligned = aligned
        self.outlive: set[str] = set()

    def lower(self, body: list[ast.stmt]) -> list[ast.stmt]:
        self.outlive = _read_outside_their_loops(body, set())
        self.reads = names(body, ast.Load)
        self.block(body)
        return body

    def block(self, block: list[ast.stmt]) -> None:
        made: list[ast.stmt] = []
        for statement in block:
            match statement:
                case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), limits), body):
                    made += self.loop(counter, limits, body)
                case _:
                    for inner in blocks(statement):
                        self.block(inner)
                    made.append(statement)
        block[:] = made

    def loop(self, counter: str, limits: list[ast.expr], body: list[ast.stmt]) -> list[ast.stmt]:
        private = counter not in self.outlive and counter not in names(body, ast.Store)
        straight = not any(
            isinstance(node, ast.For | ast.While | ast.Break | ast.Continue | ast.Return)
            for node in walk(body)
        )
        if private and straight and len(limits) == 1:
            turns = integer(limits[0])
            if turns is not None and 0 < turns <= SHORT:
                return [*substituted(body, **{counter: i}) for i in range(turns)]
            if sweep := self.sweep(counter, limits[0], body):
                return sweep
        self.block(body)
        if private and len(limits) == 1 and counter not in names(body):
            return statements(
                "N = COUNT\nif N > 0:\n while N:\n  N = N - 1\n  BODY",
                N=self.kinds.new(), COUNT=limits[0], BODY=body,
            )  # fmt: skip
        first, last, step = (
            [number(0), *limits] + [number(1)] if len(limits) == 1 else [*limits, number(1)][:3]
        )
        direct = private and not any(isinstance(node, ast.Continue) for node in walk(body))
        turn = "BODY\n K = K + BY" if direct else "I = K\n K = K + BY\n BODY"
        by = integer(step)
        test = (
            "(K < END if BY > 0 else K > END)" if by is None else "K < END" if by > 0 else "K > END"
        )
        return statements(
            f"END = LAST\n{'BY = STEP' if by is None else ''}\nK = FIRST\nwhile {test}:\n {turn}",
            I=counter, K=counter if direct else self.kinds.new(), END=self.kinds.new(),
            BY=self.kinds.new() if by is None else by, FIRST=first, LAST=last, STEP=step, BODY=body,
        )  # fmt: skip

    def sweep(self, counter: str, count: ast.expr, body: list[ast.stmt]) -> list[ast.stmt]:
        """Empty unless the body is one store, and uses the counter only to step through memory."""
        reads = names(body, ast.Load)
        body = clone(body)
        if self.aligned:
            _join_bytes(body)
        match body:
            # A value that is loaded once and kept costs more than loading it again.
            case [ast.Assign([ast.Name(name)], ast.Subscript() as load), last] if (
                Access.of(load)
                and reads.count(name) == self.reads.count(name)
                and name not in names([load])
            ):
                body = substituted([last], **{name: load})
        match body:
            case [ast.Assign([ast.Subscript()]) | ast.If(_, [ast.Assign([ast.Subscript()])], [])]:
                pass
            case _:
                return []
        pointers: dict[Any, str] = {}
        steps: dict[str, int] = {}
        opening: list[ast.stmt] = []
        for node in walk(body):
            access = Access.of(node)
            if access and (step := dict(access.terms).get(counter, 0)) > 0:
                start = replace(access, terms=tuple(t for t in access.terms if t[0] != counter))
                if not all(term.isidentifier() for term, _ in start.terms):
                    return []
                if frozenset(access.terms) not in pointers:
                    pointer = pointers[frozenset(access.terms)] = self.kinds.new()
                    steps[pointer] = step
                    opening += statements("P = A", P=pointer, A=start.address())

        def run(length: int) -> list[ast.stmt]:
            made = [Redirect(pointers, steps, i).visit(clone(body[0])) for i in range(length)]
            for pointer, step in steps.items():
                made += statements("P = P + N", P=pointer, N=step * length)
            return made

        if not pointers or counter in names(run(1)):
            return []
        left, runs = self.kinds.new(), self.kinds.new()
        rest: list[ast.stmt] = []
        for bit in reversed(range(self.bits)):
            rest += statements("if N & BIT: RUN", N=left, BIT=1 << bit, RUN=run(1 << bit))
        return statements(
            "N = COUNT\n"
            "if N > 0:\n"
            "    OPENING\n"
            "    RUNS = N >> BITS\n"
            "    while RUNS:\n"
            "        RUN\n"
            "        RUNS = RUNS - 1\n"
            "    if N & MASK: REST",
            N=left, COUNT=count, RUNS=runs, BITS=self.bits, MASK=(1 << self.bits) - 1,
            OPENING=opening + self.words(run(1), left), RUN=run(1 << self.bits), REST=rest,
        )  # fmt: skip

    def words(self, turn: list[ast.stmt], left: str) -> list[ast.stmt]:
        """If the loop only fills bytes, fill most of a long run a word at a time."""
        text = ast.unparse(ast.fix_missing_locations(ast.Module(turn, [])))
        fills = re.fullmatch(r"ptr8\((\w+)\)\[0\] = (\w+)\n\1 = \1 \+ 1", text)
        if not fills:
            return []
        stores = "; ".join(f"ptr32(P)[{i}] = W" for i in range(8))
        return statements(
            "if N > 63:\n"
            "    while P & 3:\n"
            "        ptr8(P)[0] = V; P = P + 1; N = N - 1\n"
            "    W = (V & 255) * 0x01010101; RUNS = N >> 5; N = N & 31\n"
            "    while RUNS:\n"
            f"        {stores}; P = P + 32; RUNS = RUNS - 1",
            N=left, P=fills[1], V=expression(fills[2]), W=self.kinds.new(), RUNS=self.kinds.new(),
        )  # fmt: skip


def _join_bytes(body: list[Any]) -> None:
    """Two bytes moved from an even place to an even place become one 16-bit move."""
    moves = [
        (Access.of(each.targets[0]), Access.of(each.value))
        for each in body[-2:]
        if isinstance(each, ast.Assign)
    ]
    if len(moves) == 2 and all(
        low and high and low.kind == "ptr8" and low.offset == 0 and high == replace(low, offset=1)
        and sorted(n for _, n in low.terms) == [1, SIZES["ptr16"]]
        for low, high in zip(*moves)
    ):  # fmt: skip
        target, source = (replace(each, kind="ptr16").node() for each in moves[0] if each)
        body[-2:] = statements("T = S", T=target, S=source)


def _read_outside_their_loops(block: list[ast.stmt], counters: set[str]) -> set[str]:
    found: set[str] = set()
    for statement in block:
        parts = [n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.expr)]
        found |= set(names(parts, ast.Load)) - counters
        own = set(names([statement.target])) if isinstance(statement, ast.For) else set()
        for inner in blocks(statement):
            found |= _read_outside_their_loops(inner, counters | own)
    return found
