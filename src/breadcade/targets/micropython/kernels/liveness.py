"""Sharing out registers among a kernel's locals."""

import ast
from collections import defaultdict

from breadcade.targets.micropython.kernels.pointers import weighed
from breadcade.targets.micropython.syntax import blocks, names, walk


class Liveness:
    """Finds which locals are in use at the same time, and which assignments nothing reads."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.clashes: dict[str, set[str]] = defaultdict(set)
        self.needed: set[ast.stmt] = set()
        self.block(body, set(), set(), set())

    def clash(self, name: str, live: set[str]) -> None:
        for other in live - {name}:
            self.clashes[name].add(other)
            self.clashes[other].add(name)

    def block(
        self, block: list[ast.stmt], live: set[str], out: set[str], again: set[str]
    ) -> set[str]:
        """What is live before a block, given what is after it, at `break` and at `continue`."""
        for statement in reversed(block):
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    if name not in live and _harmless(value):
                        continue
                    self.clash(name, live)
                    live = live - {name} | set(names([value]))
                case ast.If(test, body, orelse):
                    branches = [self.block(each, live, out, again) for each in (body, orelse)]
                    live = set(names([test])).union(*branches)
                case ast.While(test, body, orelse) | ast.For(iter=test, body=body, orelse=orelse):
                    head = set(names([test])) | self.block(orelse, live, out, again)
                    while not (inside := self.block(body, head, live, head)) <= head:
                        head = head | inside
                    live = head
                case ast.Break():
                    live = out
                case ast.Continue():
                    live = again
                case ast.Return() | ast.Raise():
                    live = set(names([statement]))
                case _:
                    live = live | set(names([statement]))
            self.needed.add(statement)
        return live


def _harmless(value: ast.expr) -> bool:
    """Whether it calls nothing but casts, and reads no register."""
    casts = ("int", "ptr8", "ptr16", "argument", "unbox", "locate")
    calls = [node.func for node in walk([value]) if isinstance(node, ast.Call)]
    return all(isinstance(each, ast.Name) and each.id in casts for each in calls)


def _prune(block: list[ast.stmt], needed: set[ast.stmt]) -> None:
    block[:] = [each for each in block if each in needed] or [ast.Pass()]
    for statement in block:
        for inner in blocks(statement):
            _prune(inner, needed)


def share(body: list[ast.stmt], candidates: set[str], registers: list[str]) -> dict[str, str]:
    """Give the busiest locals a register each, for as long as they are in use.

    A register is named as the code names it. Assignments that nothing reads are dropped.
    """
    liveness = Liveness(body)
    _prune(body, liveness.needed)
    weights: dict[str, float] = defaultdict(float)
    for node, weight in weighed(body):
        if isinstance(node, ast.Name) and node.id in candidates:
            weights[node.id] += weight
    tenants = {register: {register} for register in registers}
    homes = {}
    for name in sorted(weights, key=lambda name: -weights[name]):
        for register in registers:
            if liveness.clashes[name].isdisjoint(tenants[register]):
                tenants[register].add(name)
                homes[name] = register
                break
    return homes
