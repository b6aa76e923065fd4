"""Joining the engine, the drivers and the chip into one module.

Each module costs a board about 300 bytes of heap and a search of the file system.
"""

import ast
from graphlib import TopologicalSorter
from typing import Any

from breadcade.targets.micropython.passes import Pass
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.syntax import bound, statements, walk

# A board imports one of these two or the other, and only the first needs the third.
CHIPS = "breadcade.chips.micropython"
APART = tuple(
    f"{CHIPS}.{name}"
    for name in "plain pico views lowered missing polyfills format_1_saves".split()
)
ELSEWHERE = (
    *APART,
    *(f"breadcade.{name}" for name in "games main assets targets engine.save_log".split()),
)
ENGINE = "breadcade.engine"

# Only set-up makes objects of the classes in these.
MADE_ONCE = (
    "breadcade.drivers",
    "breadcade.chips.rp2040",
    f"{CHIPS}.chip",
    f"{CHIPS}.storage",
    f"{CHIPS}.i2c",
    *(
        f"breadcade.engine.{name}"
        for name in "console damage drawlist hardware loop renderer saves screen view".split()
    ),
)
SET_UP_METHODS = {"__init__", "reserve", "_offset", "margins"}


class _Rename(Pass):
    renamed: dict[str, str]

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id in self.renamed and not self.is_local(node.id):
            node.id = self.renamed[node.id]
            assert not self.is_local(node.id), f"a local of {self.module.name} hides {node.id}"
        return node


def merge(program: Program, trees: dict[Module, ast.Module]) -> dict[Module, ast.Module]:
    members = {m.flat: m for m in trees if m.library and not m.name.startswith(ELSEWHERE)}
    needs = {
        flat: [each.module for each in trees[module].body if _from(each, members)]  # type: ignore[attr-defined]
        for flat, module in members.items()
    }
    whole = Module(ENGINE, "", "breadcade/engine")
    body = whole.tree.body
    forget = statements("pass")
    names: dict[tuple[str, str], str] = {}  # what each module's globals are now called
    for flat in TopologicalSorter(needs).static_order():
        tree = trees.pop(members[flat])
        rename = _Rename(program, members[flat], {})
        rename.renamed = {}
        for statement in list(tree.body):
            for name, _ in bound([statement]):
                meaning = flat, name
                match statement:
                    case ast.ImportFrom(str(origin), [ast.alias(source)]):
                        meaning = origin, source
                    case ast.Import([ast.alias(origin)]):
                        meaning = origin, ""
                if meaning in names and meaning[0] != flat:
                    tree.body.remove(statement)
                elif meaning not in names:
                    names[meaning] = name + "_" * sum(n.rstrip("_") == name for n in names.values())
                names[flat, name] = rename.renamed[name] = names[meaning]
        for statement in rename.visit(tree).body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                statement.name = rename.renamed[statement.name]
            if isinstance(statement, ast.ClassDef) and members[flat].name.startswith(MADE_ONCE):
                for method in sorted(SET_UP_METHODS.intersection(dict(bound(statement.body)))):
                    forget += statements(f"{statement.name}.{method} = None")
            for alias in getattr(statement, "names", []):
                alias.asname = rename.renamed[alias.asname]
        body += tree.body
    for node in walk([*trees.values(), whole.tree]):
        if isinstance(node, ast.ImportFrom) and _from(node, members):
            node.names[0].name = names[str(node.module), node.names[0].name]
            node.module = whole.flat
        elif isinstance(node, ast.Import) and node.names[0].name in members:
            node.names[0].name = whole.flat
    for node in walk(body):
        if isinstance(node, ast.FunctionDef) and node.name == "forget_set_up":
            node.body = forget
        if isinstance(node, ast.stmt):
            node.lineno = 0  # they would mean nothing now
    return {whole: whole.tree} | trees


def _from(node: ast.AST, members: dict[str, Module]) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module in members
