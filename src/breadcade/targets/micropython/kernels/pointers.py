"""Memory accesses. `pointer[constant]` is one instruction; any other index costs about ten."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from breadcade.targets.micropython.kernels.casts import Kinds
from breadcade.targets.micropython.syntax import (
    blocks,
    expression,
    integer,
    names,
    number,
    statements,
    walk,
)

SIZES = {"ptr8": 1, "ptr16": 2, "ptr32": 4}
REACH = 32  # elements that a Thumb load or store can add to a register


@dataclass(frozen=True)
class Access:
    """An element at `offset` bytes plus the sum of some multiples of expressions."""

    kind: str
    terms: tuple[tuple[str, int], ...]
    offset: int

    @staticmethod
    def of(node: ast.AST) -> Access | None:
        match node:
            case ast.Subscript(ast.Call(ast.Name(kind), [address]), index) if kind in SIZES:
                terms = linear(
                    ast.BinOp(ast.BinOp(index, ast.Mult(), number(SIZES[kind])), ast.Add(), address)
                )
                offset = terms.pop("", 0)
                return Access(kind, tuple((term, n) for term, n in terms.items() if n), offset)
        return None

    def address(self) -> ast.expr:
        """Without the offset."""
        # Products go first: their result stays in a register while the next term is loaded.
        ordered = sorted(
            self.terms, key=lambda term: (term[1] < 0, term[1] == 1 and term[0].isidentifier())
        )
        total = "0" if not ordered or ordered[0][1] < 0 else ""
        for term, n in ordered:
            total += (" - " if n < 0 else " + " if total else "") + f"({term})"
            total += f" * {abs(n)}" if abs(n) != 1 else ""
        return expression(total)

    def through(self, pointer: str, offset: int = 0) -> Access:
        return replace(self, terms=((pointer, 1),), offset=self.offset + offset)

    def node(self) -> ast.expr:
        size = SIZES[self.kind]
        near = self.offset % (REACH * size) if self.offset > 0 and self.offset % size == 0 else 0
        address = self.address()
        if far := self.offset - near:
            address = expression("A + F", A=address, F=far) if self.terms else number(far)
        return expression("P(A)[I]", P=self.kind, A=address, I=near // size)


def linear(node: ast.expr) -> dict[str, int]:
    """An expression as a sum of multiples. The constant part is under the empty string."""
    if (value := integer(node)) is not None:
        return {"": value}
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            total = linear(left)
            for term, n in linear(right).items():
                total[term] = total.get(term, 0) + (n if isinstance(op, ast.Add) else -n)
            return total
        case ast.BinOp(left, ast.Mult(), right):
            for part, factor in (left, integer(right)), (right, integer(left)):
                if factor is not None:
                    return {term: n * factor for term, n in linear(part).items()}
    return {ast.unparse(node): 1}


class Redirect(ast.NodeTransformer):
    """Sends accesses with certain terms through pointers that already hold their sum."""

    def __init__(self, pointers: dict[Any, str], steps: dict[str, int], turn: int = 0) -> None:
        self.pointers = pointers
        self.steps = steps
        self.turn = turn

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        access = Access.of(node)
        if access is None:
            return node
        if pointer := self.pointers.get(frozenset(access.terms)):
            access = access.through(pointer, self.turn * self.steps.get(pointer, 0))
        made: Any = access.node()
        made.ctx = node.ctx
        return made


def weighed(block: list[ast.stmt], weight: float = 1) -> Iterator[tuple[ast.AST, float]]:
    """Every node, with a guess at how often it runs."""
    for statement in block:
        inner = list(blocks(statement))
        loop = isinstance(statement, ast.While | ast.For)
        parts = [n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.expr)]
        for node in walk(parts):
            yield node, weight * 6 if loop else weight
        for each in inner:
            yield from weighed(each, weight * 6 if loop else weight / 2)


def follow_indexes(function: ast.FunctionDef, kinds: Kinds) -> None:
    """Where `buffer[at + n]` is common, keep a pointer up to date with `at` and use that."""
    uses: Counter[Any] = Counter()
    stores: Counter[str] = Counter()
    for node, weight in weighed(function.body):
        if access := Access.of(node):
            uses[frozenset(access.terms)] += weight  # type: ignore[assignment]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            stores[node.id] += weight  # type: ignore[assignment]
    everywhere = names(function.body, ast.Store)
    steady = {
        name for each in function.body for name in _assigned(each) if everywhere.count(name) == 1
    }
    pointers = {
        terms: kinds.new()
        for terms, count in uses.items()
        if len(terms) == 2
        and all(kinds.get(term) == "int" for term, _ in terms)
        and any(term in steady for term, _ in terms)
        and count > 1.5 * max(max(stores[term] for term, _ in terms), 1)
    }
    Redirect(pointers, {}).visit(function)
    known = {parameter.arg for parameter in function.args.args}

    def updates(name: str, step: int | None) -> Iterator[ast.stmt]:
        for terms, pointer in pointers.items():
            multiple = dict(terms).get(name)
            if multiple and all(term in known for term, _ in terms):
                value = Access("ptr8", tuple(sorted(terms)), 0).address()
                if step is not None:
                    value = expression("P + N", P=pointer, N=step * multiple)
                yield from statements("P = V", P=pointer, V=value)

    def keep_up(block: list[ast.stmt]) -> None:
        for statement in list(block):
            for inner in blocks(statement):
                keep_up(inner)
            for name in _assigned(statement):
                known.add(name)
                terms = linear(vars(statement)["value"])
                step = terms.pop("", 0)
                after = block.index(statement) + 1
                block[after:after] = updates(name, step if terms == {name: 1} else None)

    opening = [*updates(name, None) for name in sorted(known)]
    keep_up(function.body)
    function.body[:0] = opening


def _assigned(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return [name]
    return []
