"""The base of the passes over a module: it knows what a name means where it stands."""

import ast
from collections.abc import Iterator
from typing import Any

from breadcade.targets.micropython.program import Module, Program, Ref
from breadcade.targets.micropython.syntax import Comprehension, OwnScope, bound, names, own

LOWERED = "breadcade.chips.micropython.lowered"
MISSING = "breadcade.chips.micropython.missing"
POLYFILLS = "breadcade.chips.micropython.polyfills"
DICTS = f"{POLYFILLS}.dicts"
ENUM_TEXT = f"{POLYFILLS}.text_members"
FORMATTING = f"{POLYFILLS}.formatting"
MAPPINGS = f"{POLYFILLS}.mappings"
OPERATORS = f"{POLYFILLS}.operators"
ORDERING = f"{POLYFILLS}.ordering"
REPRESENTATION = f"{POLYFILLS}.representation"
SUBCLASSES = f"{POLYFILLS}.subclasses"
ANNOTATIONS = ("annotation", "returns")
UNCHANGED = (ast.Constant, ast.expr_context, ast.operator, ast.cmpop)


class Pass(ast.NodeTransformer):
    """`prelude` collects statements that must go at the top of the module."""

    def __init__(self, program: Program, module: Module, prelude: dict[str, ast.stmt]) -> None:
        self.program = program
        self.module = module
        self.prelude = prelude
        self.scopes: list[tuple[ast.AST, dict[str, Ref | None]]] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, UNCHANGED):
            return node
        if not isinstance(node, OwnScope):
            return super().visit(node)
        inside = [node.args] if hasattr(node, "args") else []
        inside += getattr(node, "generators", [])
        body = getattr(node, "body", [])
        inside += body if isinstance(body, list) else [body]
        local: dict[str, Ref | None] = {}
        for name, binder in bound(inside):
            local[name] = (
                None if name in local else self.program.imported(self.module, binder, name)
            )
        if isinstance(node, Comprehension):
            # Not the targets of `:=`.
            local = dict.fromkeys(names([loop.target for loop in node.generators], ast.Store))
        for each in own(inside):
            for name in each.names if isinstance(each, ast.Global) else ():
                local.pop(name, None)
        self.scopes.append((node, local))
        try:
            return super().visit(node)
        finally:
            self.scopes.pop()

    def ref(self, node: ast.AST | None) -> Ref | None:
        """What a name or dotted name stands for; None if it is local, or not a name at all."""
        match node:
            case ast.Name(name):
                if getattr(self.prelude.get(name), "module", "") == "builtins":
                    return Ref("builtins", (vars(self.prelude[name])["names"][0].name,))
                for local in self.visible():
                    if name in local:
                        return local[name]
                return self.program.resolve(self.module, node)
            case ast.Attribute(value, name) if outer := self.ref(value):
                return self.program.member(outer, name)
        return None

    def is_local(self, name: str) -> bool:
        return any(name in local for local in self.visible())

    def visible(self) -> Iterator[dict[str, Ref | None]]:
        for depth, (scope, local) in enumerate(reversed(self.scopes)):
            # A method's body does not see the names of its class.
            if depth == 0 or not isinstance(scope, ast.ClassDef):
                yield local

    def is_in_kernel(self) -> bool:
        return any(
            self.meaning(decorator) == "breadcade.portable.kernel"
            for scope, _ in self.scopes
            for decorator in getattr(scope, "decorator_list", ())
        )

    def meaning(self, node: ast.AST | None) -> str:
        return str(self.ref(node) or "")

    def builtin(self, name: str) -> ast.Name:
        """A built-in, even where the game has given its name to something else."""
        plain = ast.Name(name, ast.Load())
        return plain if self.meaning(plain) == f"builtins.{name}" else self.borrow("builtins", name)

    def borrow(self, module: str, name: str) -> ast.Name:
        """Something from another module, under a name that cannot clash."""
        alias = f"_bc_{name}"
        if getattr(self.prelude.get(alias), "module", module) != module:
            alias += "_" + module.replace(".", "_")
        self.prelude[alias] = ast.ImportFrom(module, [ast.alias(name, alias)], 0)
        return ast.Name(alias, ast.Load())


class StatementPass(Pass):
    """A pass that changes only statements, and so need not look inside expressions."""

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)


class UserCodePass(Pass):
    """A pass over the user's modules that leaves kernels and annotations alone."""

    def visit(self, node: ast.AST) -> Any:
        is_kernel = any(
            self.meaning(decorator) == "breadcade.portable.kernel"
            for decorator in getattr(node, "decorator_list", ())
        )
        if self.module.library or is_kernel or isinstance(node, ast.arg | ast.TypeAlias):
            return node
        annotations = {name: vars(node).pop(name) for name in ANNOTATIONS if name in vars(node)}
        result = super().visit(node)
        vars(node).update(annotations)
        return result

    def call_polyfill(self, module: str, name: str, *arguments: ast.expr) -> ast.Call:
        return ast.Call(self.borrow(module, name), list(arguments))

    def is_wrappable(self, receiver: ast.expr) -> bool:
        """Whether `receiver` can be a built-in value: not `self`, `super()` or a module."""
        ref = self.ref(receiver)
        is_super = self.meaning(getattr(receiver, "func", None)) == "builtins.super"
        return not (is_super or getattr(receiver, "id", "") == "self" or (ref and not ref.path))
