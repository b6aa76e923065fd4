"""Gathering the modules that a game reaches, and dropping the library code that it does not.

On a board all code lives in the heap. A method is kept if anything kept mentions its name.
"""

import ast
from collections import defaultdict
from collections.abc import Callable

from breadcade.targets.micropython.link import ON_BOARD, missing
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.syntax import blocks, bound, walk

# The parts of the library that can run on a board.
PORTABLE = tuple(
    f"breadcade.{name}" for name in "chips drivers engine errors games portable".split()
)
STAND_ALONE = {
    "breadcade",
    "breadcade.assets",
    "breadcade.assets.level",
    "breadcade.wiring",
    "breadcade.targets.micropython.thumb.layouts",
}

Statements = list[tuple[Module, ast.stmt]]


class Shaker:
    def __init__(
        self, program: Program, rewrite: Callable[[Module], ast.Module], unused: set[str]
    ) -> None:
        """`unused` names methods of the library that are mentioned, but known never to run."""
        self.unused = unused
        self.program = program
        self.rewrite = rewrite
        self.trees: dict[Module, ast.Module] = {}
        self.kept: set[ast.AST] = set()
        self.attributes: set[str] = set()
        # Statements that wait for a mention: by (module, name), and methods by (None, name).
        self.waiting: dict[tuple[Module | None, str], Statements] = defaultdict(list)
        self.work: Statements = []

    def gather(self, root: Module) -> dict[Module, ast.Module]:
        self.load(root)
        while self.work:
            module, statement = self.work.pop()
            if statement not in self.kept:
                self.kept.add(statement)
                self.keep(module, statement)
        for module, tree in self.trees.items():
            self.prune(module, tree)
        return self.trees

    def load(self, module: Module) -> None:
        if module in self.trees:
            return
        tree = self.trees[module] = self.rewrite(module)
        for statement in tree.body:
            if self.optional(module, statement):
                for name, _ in bound([statement]):
                    self.waiting[module, name].append((module, statement))
            else:
                self.work.append((module, statement))

    def optional(self, module: Module, statement: ast.stmt) -> bool:
        """Whether a statement does nothing but define names."""
        match statement:
            case ast.Import([ast.alias(name)]) | ast.ImportFrom(str(name)):
                source = self.program.module(name)
                return source.library if source else module.library
            case ast.Assign(targets):
                return module.library and all(isinstance(t, ast.Name | ast.Tuple) for t in targets)
        return module.library and isinstance(statement, ast.FunctionDef | ast.ClassDef)

    def mention(self, module: Module | None, name: str) -> None:
        self.work += self.waiting.pop((module, name), [])
        if module is None:
            self.attributes.add(name)

    def keep(self, module: Module, statement: ast.stmt) -> None:
        parts: list[ast.AST] = [statement]
        if module.library and isinstance(statement, ast.ClassDef):
            parts = [*statement.bases, *statement.decorator_list]
            for each in statement.body:
                name = each.name if isinstance(each, ast.FunctionDef) else "__"
                if name in self.unused:
                    continue
                if name.startswith("__") or name in self.attributes:
                    self.work.append((module, each))
                else:
                    self.waiting[None, name].append((module, each))
        for node in walk(parts):
            match node:
                case ast.Name(name):
                    self.mention(module, name)
                case ast.Attribute(attr=name):
                    self.mention(None, name)
                case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                    self.mention(None, name)
                case ast.Import([ast.alias(name)]) if other := self.source(module, node, name):
                    # Anything in a module that is passed around whole may be used.
                    for each_name, _ in bound(self.trees[other].body if other.library else []):
                        self.mention(other, each_name)
                case ast.ImportFrom(str(origin), [ast.alias(name)]):
                    if other := self.source(module, node, origin):
                        self.mention(other, name)

    def source(self, module: Module, node: ast.AST, name: str) -> Module | None:
        other = self.program.module(name)
        if other is None:
            if module.library and name not in ON_BOARD:
                raise module.refuse(node, missing(name))
            return None
        portable = name in STAND_ALONE or name.startswith(PORTABLE)
        if other.library and not portable:
            raise module.refuse(node, f"{name} runs only on the PC, and cannot go on a board")
        self.load(other)
        return other

    def prune(self, module: Module, tree: ast.Module) -> None:
        tree.body = [each for each in tree.body if each in self.kept]
        for node in tree.body:
            if module.library and isinstance(node, ast.ClassDef):
                kept = [each for each in node.body if each in self.kept and not _abstract(each)]
                node.body = kept or [ast.Pass()]
        for inner in list(walk([tree])):
            for block in blocks(inner):
                for each in block:
                    self.flatten(each)

    def flatten(self, node: ast.stmt) -> None:
        match node:
            case ast.Import([alias]) if other := self.program.module(alias.name):
                alias.name = other.flat
            case ast.ImportFrom(str(origin)) if other := self.program.module(origin):
                node.module = other.flat


def _abstract(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=[ast.Raise(ast.Name("NotImplementedError"))]):
            return True
    return False
