"""Splitting long `elif` chains, whose jumps would exceed the 16 KB range of a bytecode jump."""

import ast
from typing import Any

from breadcade.targets.micropython.passes import StatementPass
from breadcade.targets.micropython.syntax import statements

MAX_BRANCHES = 50


class ChainSplittingPass(StatementPass):
    chain_count = 0

    def visit_If(self, node: ast.If) -> Any:
        branches = [node]
        while len(branches[-1].orelse) == 1 and isinstance(branches[-1].orelse[0], ast.If):
            branches.append(branches[-1].orelse[0])
        if len(branches) <= MAX_BRANCHES or self.is_in_kernel():
            return self.generic_visit(node)
        self.chain_count += 1
        flag = f"_bc_unmatched{self.chain_count}"
        for last in branches[MAX_BRANCHES - 1 : -1 : MAX_BRANCHES]:
            last.orelse = statements(f"{flag} = True")
        first, *others = heads = branches[::MAX_BRANCHES]
        for head in heads:
            self.generic_visit(head)
        block = [*statements(f"{flag} = False"), first]
        for head in others:
            block.append(ast.If(ast.Name(flag), [*statements(f"{flag} = False"), head], []))
        return block
