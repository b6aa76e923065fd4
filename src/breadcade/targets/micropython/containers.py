"""Dictionaries, their views, ranges and buffers in the user's code."""

import ast
from typing import Any

from breadcade.targets.micropython.passes import (
    DICTS,
    MAPPINGS,
    MISSING,
    OPERATORS,
    POLYFILLS,
    UserCodePass,
)
from breadcade.targets.micropython.program import Ref
from breadcade.targets.micropython.syntax import get_last_name, walk

RANGES = f"{POLYFILLS}.ranges"
VIEW_METHODS = {"keys", "values", "items"}
# These only iterate over their arguments, so MicroPython's own view or range will do.
ITERATING_FUNCTIONS = {
    f"builtins.{name}"
    for name in "all any bytearray bytes dict enumerate filter frozenset iter list map max min"
    " set sorted sum tuple zip".split()
} | {"array.array", "collections.deque"}
# These call a class that is passed to them.
FACTORY_USERS = {"builtins.map", "dataclasses.field", "breadcade.engine.pool.Pool"}
# Functions whose result does not depend on the order of a dictionary.
UNORDERED_FUNCTIONS = {f"builtins.{name}" for name in "all any frozenset len set sorted".split()}
MIRRORED: dict[type, type] = {
    ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE, ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
}  # fmt: skip


class ContainerPass(UserCodePass):
    def visit_Module(self, node: ast.Module) -> Any:
        self.iterated_only: set[ast.AST] = set()
        self.order_independent: set[ast.AST] = set()
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> Any:
        self.iterated_only.add(node.iter)
        return self.generic_visit(node)

    visit_comprehension = visit_For

    def visit_Starred(self, node: ast.Starred) -> Any:
        self.iterated_only.add(node.value)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        if all(isinstance(target, ast.Tuple | ast.List) for target in node.targets):
            self.iterated_only.add(node.value)
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Subscript(items, ast.Slice(start, stop))], value) if (
                not isinstance(value, ast.List | ast.ListComp | ast.Tuple)
            ):
                bounds = [bound or ast.Constant(None) for bound in (start, stop)]
                call = self.call_polyfill(MISSING, "assign_slice", value, items, *bounds)
                return ast.copy_location(ast.Expr(call), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
                self.iterated_only.add(container)
                self.order_independent.add(container)
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                self.order_independent.update((left, right))
        if len(node.ops) == 1 and self.meaning(node.comparators[0]) == "builtins.range":
            # `type(x) is range`, where the polyfill is a subclass.
            node.comparators[0] = ast.Tuple([node.comparators[0], self.borrow(RANGES, "range")])
            node.ops[0] = ast.In() if isinstance(node.ops[0], ast.Is | ast.Eq) else ast.NotIn()
        if self.needs_mirroring(node):
            node.left, node.comparators = node.comparators[0], [node.left]
            node.ops = [MIRRORED[type(node.ops[0])]()]
        return self.generic_visit(node)

    def needs_mirroring(self, node: ast.Compare) -> bool:
        """MicroPython's sets and tuples do not defer to a view or named tuple on their right."""
        match node:
            case ast.Compare(left, [op], [ast.Call(ast.Attribute(right, "keys" | "items"))]):
                is_affected = True
            case ast.Compare(ast.Tuple() as left, [op], [right]):
                is_ordering = not isinstance(op, ast.Eq | ast.NotEq)
                is_affected = is_ordering and self.program.features.has_named_tuples
            case _:
                return False
        # Mirroring changes the order of evaluation.
        calls = [part for part in walk([left, right]) if isinstance(part, ast.Call)]
        is_pure = all(self.meaning(call.func) in ITERATING_FUNCTIONS for call in calls)
        return is_affected and type(op) in MIRRORED and is_pure

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        for index, base in enumerate(node.bases):
            named = base.value if isinstance(base, ast.Subscript) else base
            if self.meaning(named) == "builtins.dict":
                node.bases[index] = self.borrow(MAPPINGS, "DictBase")
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        is_frozendict = isinstance(node.ctx, ast.Load) and node.id == "frozendict"
        if is_frozendict and self.meaning(node) == "builtins.frozendict":
            return self.borrow(MAPPINGS, "frozendict")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr == "__dict__" and node not in self.order_independent:
            message = "MicroPython's __dict__ is a copy in another order: use getattr and setattr"
            raise self.module.refuse(node, message)
        if node.attr == "__members__":
            return self.call_polyfill(DICTS, "make_dict", node)
        if node.attr == "get":
            self.order_independent.add(node.value)
        # `dict.__init__(self)` in a subclass.
        in_subclass = any(
            "_bc_DictBase" in map(get_last_name, getattr(scope, "bases", ()))
            for scope, _ in self.scopes
        )
        if in_subclass and self.meaning(node.value) == "builtins.dict":
            node.value = self.borrow(MAPPINGS, "DictBase")
        return self.generic_visit(node)

    def visit_keyword(self, node: ast.keyword) -> Any:
        if node.arg is None:
            self.order_independent.add(node.value)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.ctx, ast.Load):
            self.order_independent.add(node.value)
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store) and self.checks_buffers(node):
            node.value = self.call_polyfill(OPERATORS, "wrap_buffer", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        callee = node.func.value if isinstance(node.func, ast.Subscript) else node.func
        meaning = self.meaning(callee)
        self.classify_arguments(node, meaning)
        self.generic_visit(node)
        is_guarded = self.checks_buffers(node)
        match node:
            case ast.Call(_, []) if meaning == "builtins.locals":
                message = "MicroPython's locals() omits a function's variables: pass them by name"
                raise self.module.refuse(node, message)
            case ast.Call() if meaning == "builtins.dict" or self.extends_typed_dict(
                self.ref(callee)
            ):
                keys = [word.arg and ast.Constant(word.arg) for word in node.keywords]
                entries = ast.Dict([key or None for key in keys], [w.value for w in node.keywords])
                named = [ast.keyword("keywords", entries)] if keys else []
                return ast.Call(self.borrow(DICTS, "convert_to_dict"), node.args, named)
            case ast.Call(_, _, [_]) if meaning == "builtins.zip" and hasattr(node, "is_guarded"):
                node.func = self.borrow(OPERATORS, "zip_checked")
            case ast.Call() if meaning == "builtins.range" and node not in self.iterated_only:
                node.func = self.borrow(RANGES, "range")
            case ast.Call(_, _, []) if is_guarded and meaning in (
                "builtins.bytearray",
                "array.array",
            ):
                return self.call_polyfill(OPERATORS, "make_checked", node.func, *node.args)
            case ast.Call(ast.Attribute(receiver, name) as method) if self.is_wrappable(receiver):
                if name in VIEW_METHODS and not node.args and node not in self.iterated_only:
                    method.value = self.call_polyfill(DICTS, "wrap_dict", receiver)
                elif name == "update" and self.program.features.has_mapping_classes:
                    node.func = self.call_polyfill(DICTS, "bind_update", receiver)
                elif name == "clear" and self.program.features.has_str_subclasses:
                    node.func = self.call_polyfill(DICTS, "bind_clear", receiver)
                elif name == "insert" and _has_computed_index(node):
                    return self.call_polyfill(MISSING, "insert_item", receiver, *node.args)
                elif name in ("append", "extend") and is_guarded:
                    method.value = self.call_polyfill(OPERATORS, "wrap_buffer", receiver)
        return node

    def extends_typed_dict(self, ref: Ref | None) -> bool:
        match self.program.definition(ref):
            case module, ast.ClassDef(bases=bases):
                parents = [self.program.resolve(module, base) for base in bases]
                return any(
                    str(parent) == "typing.TypedDict" or self.extends_typed_dict(parent)
                    for parent in parents
                )
        return False

    def checks_buffers(self, node: ast.AST) -> bool:
        has_buffers = self.program.features.mentioned_names & {"array", "bytearray"}
        return bool(has_buffers) and getattr(node, "is_guarded", False)

    def classify_arguments(self, node: ast.Call, meaning: str) -> None:
        if meaning in ITERATING_FUNCTIONS or get_last_name(node.func) in (
            "choice",
            "extend",
            "join",
        ):
            # `max(a, b)` returns one of its arguments.
            if len(node.args) == 1 or meaning not in ("builtins.min", "builtins.max"):
                self.iterated_only.update(node.args)
        if meaning == "builtins.reversed" or get_last_name(node.func) == "_bc_backwards":
            self.iterated_only.update(node.args)
        if meaning in UNORDERED_FUNCTIONS:
            for argument in node.args[:1]:
                view_owner = getattr(getattr(argument, "func", None), "value", argument)
                self.order_independent.update((argument, view_owner))
        if meaning in FACTORY_USERS:
            node.args[:1] = map(self.replace_factory, node.args[:1])
            for keyword in node.keywords:
                keyword.value = self.replace_factory(keyword.value)

    def replace_factory(self, node: ast.expr) -> ast.expr:
        match self.meaning(node.value if isinstance(node, ast.Subscript) else node):
            case "builtins.dict":
                return self.borrow(DICTS, "convert_to_dict")
            case "builtins.range":
                return self.borrow(RANGES, "range")
        return node


def _has_computed_index(call: ast.Call) -> bool:
    """Whether `call` is `insert(index, item)`, with an `index` that is not an int literal."""
    match call:
        case ast.Call(_, [index, _], []) if not any(isinstance(a, ast.Starred) for a in call.args):
            return not (isinstance(index, ast.Constant) and type(index.value) is int)
    return False
