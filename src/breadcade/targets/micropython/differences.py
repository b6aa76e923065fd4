"""Where MicroPython would take a game's code and do something else with it.

The library is written to do the same on both, so this pass is only for the user's modules.
"""

import ast
import builtins
from typing import Any

from breadcade import Button, Canvas, Console, Grid, Screen
from breadcade.targets.micropython.lower import is_integer_format
from breadcade.targets.micropython.passes import LOWERED, MISSING, ORDERING, Pass
from breadcade.targets.micropython.program import Module, Ref
from breadcade.targets.micropython.syntax import (
    Comprehension,
    bound,
    clone,
    statements,
    walk,
)

ABSENT = set(
    "aiter anext breakpoint copyright credits exit license quit vars".split()
) | {
    name for name in vars(builtins) if name.endswith(("Error", "Warning", "Group"))
} - {
    f"{name}Error" for name in "Arithmetic Assertion Attribute EOF Import Indentation Index Key"
    " Lookup Memory Name NotImplemented OS Overflow Runtime Syntax Type Unicode Value"
    " ZeroDivision".split()
}  # fmt: skip
# What a board raises in their place.
WIDER = {
    "FileNotFoundError": "OSError", "IOError": "OSError", "ModuleNotFoundError": "ImportError",
    "RecursionError": "RuntimeError", "UnboundLocalError": "NameError",
}  # fmt: skip
NEVER_CALLED = {
    "__init_subclass__", "__set_name__", "__format__", "__round__", "__del__", "_missing_",
    "_generate_next_value_",
}  # fmt: skip
NOT_KEPT = {"__subclasses__", "__mro__", "__annotations__", "__doc__"}
METHODS = set(
    "bit_count bit_length center count index is_integer ljust removeprefix removesuffix reverse"
    " rjust zfill".split()
)
TAKE_NUMBERS = {
    "breadcade.engine.geometry.overlap",
    *(
        f"builtins.{name}"
        for name in "abs bin bytearray bytes divmod float hex int oct ord pow range round".split()
    ),
}
API_METHODS = {
    name for kind in (Canvas, Console, Grid, Screen) for name in dir(kind) if name[0] != "_"
}
BUTTONS = " ".join(str(button.name) for button in sorted(Button))
LAZY = {f"builtins.{name}" for name in "enumerate filter map range reversed zip".split()}
MIRRORS = {"__lt__": "__gt__", "__gt__": "__lt__", "__le__": "__ge__", "__ge__": "__le__"}
ORDER_SYMBOLS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
NAME_FIELDS = {
    ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg", ast.FunctionDef: "name",
    ast.ClassDef: "name",
}  # fmt: skip


class Differences(Pass):
    def visit_Module(self, node: ast.Module) -> Any:
        return node if self.module.library else self.generic_visit(node)

    # Classes.

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        self.check_bases(node)
        self.generic_visit(node)
        self.hide_private_names(node)
        defined = dict(bound(node.body))
        for name in NEVER_CALLED & set(defined):
            message = f"MicroPython never calls {name}: use a plain method"
            raise self.module.refuse(defined[name], message)
        # MicroPython does not turn `a > b` round into `b < a`, and max() and sort() rely on `>`.
        parents = [parent for _, parent in self.ancestors(self.module, node)]
        inherited = {name for parent in parents for name, _ in bound(parent.body)}
        for name, mirror in MIRRORS.items():
            if name in defined and mirror not in {*defined, *inherited}:
                node.body += statements(f"def {mirror}(self, other): return other.{name}(self)")
        node.body = [*self.expose_getter(each) for each in node.body]
        return node

    def hide_private_names(self, node: ast.ClassDef) -> None:
        for each in walk(node.body):
            field = NAME_FIELDS.get(type(each), "")
            name = getattr(each, field, "")
            if name.startswith("__") and not name.endswith("__"):
                setattr(each, field, f"_{node.name.lstrip('_')}{name}")

    def expose_getter(self, node: ast.stmt) -> list[ast.stmt]:
        """`super().size` would be the property itself, so keep its function at hand."""
        match node:
            case ast.FunctionDef(name) if (
                _is_property(node) and name in self.program.read_through_super
            ):
                del node.decorator_list[0]
                return [node, *statements(f"_bc_get_{name} = {name}\n{name} = property({name})")]
        return [node]

    def ancestors(self, module: Module, node: ast.ClassDef) -> list[tuple[Module, ast.ClassDef]]:
        """As MicroPython searches them: each base's whole line before the next base."""
        return [*self.line_of(module, base) for base in node.bases]

    def line_of(self, module: Module, base: ast.expr) -> list[tuple[Module, ast.ClassDef]]:
        parent = self.program.base(module, base)
        return [parent, *self.ancestors(*parent)] if parent else []

    def check_bases(self, node: ast.ClassDef) -> None:
        lines = [[each for _, each in self.line_of(self.module, base)] for base in node.bases]
        for place, line in enumerate(lines):
            later = [each for other in lines[place + 1 :] for each in other]
            if shared := [each for each in line if each in later]:
                why = f"two bases of {node.name} both extend {shared[0].name}"
            elif line and later and any(map(_is_super, walk([line[-1]]))):
                why = f"super() in {line[-1].name} must reach the next base of {node.name}"
            else:
                continue
            message = f"{why}, which MicroPython gets wrong: give {node.name} one base class"
            raise self.module.refuse(node, message)

    # Names and calls.

    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Load) and self.meaning(node) == f"builtins.{node.id}":
            if node.id in WIDER:
                return self.builtin(WIDER[node.id])
            if node.id == "sentinel":
                return self.borrow(MISSING, "Sentinel")
            if node.id in ABSENT:
                raise self.module.refuse(node, f"MicroPython has no {node.id}: do without it")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr in NOT_KEPT:
            raise self.module.refuse(node, f"MicroPython has no {node.attr}: do without it")
        if self.meaning(node) == "builtins.dict.fromkeys":
            return self.borrow(MISSING, "fromkeys")
        owner = self.ref(node.value)
        self.generic_visit(node)
        if getattr(node, "may_be_enum", False):
            return self.get_enum_class(node)
        match node:
            case ast.Attribute(_, name) if _is_super(node):
                if self.inherits_property(name):
                    node.attr = f"_bc_get_{name}"
                    return ast.Call(node, [], [])
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(value, "name" | "value" as name, ast.Load()) if owner is None or (
                owner.path and not self.program.enum_kind(Ref(owner.module, owner.path[:1]))
            ):
                # On the board a Button is a plain number, and a StrEnum's member plain text.
                given = [value, ast.Constant(name), ast.Constant(BUTTONS)]
                return ast.Call(self.borrow(MISSING, "of_member"), given, [])
        return node

    def get_enum_class(self, node: ast.expr) -> ast.expr:
        """`node` gives a member's class, but an enum's name is bound to its Enumeration."""
        return ast.copy_location(ast.Call(self.borrow(LOWERED, "get_enumeration"), [node]), node)

    def inherits_property(self, name: str) -> bool:
        classes = [scope for scope, _ in self.scopes if isinstance(scope, ast.ClassDef)]
        for _, parent in self.ancestors(self.module, classes[-1]) if classes else ():
            if found := [each for bound_name, each in bound(parent.body) if bound_name == name]:
                return _is_property(found[0])
        return False

    def visit_Call(self, node: ast.Call) -> Any:
        meaning = self.meaning(node.func)
        self.generic_visit(node)
        match node:
            case ast.Call() if meaning == "builtins.type" and getattr(node, "may_be_enum", False):
                return self.get_enum_class(node)
            case ast.Call(ast.Attribute(value, name)) if name in API_METHODS:
                node.args = [self.plain_for(value, each) for each in node.args]
                for word in node.keywords:
                    word.value = self.plain_for(value, word.value) if word.arg else word.value
            case ast.Call(ast.Attribute(value, name) as method) if name in METHODS:
                if not _is_super(method):
                    method.value = ast.Call(self.borrow(MISSING, "whole"), [value], [])
            case ast.Call(_, []) if meaning == "builtins.super":
                # A comprehension is a function of its own there, which has no `self` to find.
                match [scope for scope, _ in self.scopes if not isinstance(scope, Comprehension)]:
                    case [*_, ast.FunctionDef(args=given) as function] if (
                        function is not self.scopes[-1][0]
                    ):
                        first = [*given.posonlyargs, *given.args][0]
                        node.args = [ast.Name("__class__"), ast.Name(first.arg)]
            case ast.Call(_, [_]) if meaning == "builtins.reversed":
                node.func = self.borrow(MISSING, "backwards")
            case ast.Call(_, [items], [ast.keyword("start", start)]) if meaning == "builtins.sum":
                node.args, node.keywords = [items, start], []
            case ast.Call() if meaning in ("builtins.min", "builtins.max"):
                has_members = self.program.has_int_members() or self.program.has_str_members()
                if self.needs_ordering_polyfill(node) or (has_members and node.keywords):
                    node.func = self.borrow(ORDERING, "find_extreme")
                    node.args.insert(0, ast.Constant("<" if meaning == "builtins.min" else ">"))
                elif has_members:
                    node.keywords = [ast.keyword("key", self.borrow(LOWERED, "plain"))]
            case ast.Call() if meaning in TAKE_NUMBERS:
                node.args = [self.plain(each) for each in node.args]
            case ast.Call() if meaning in (
                "builtins.getattr",
                "builtins.hasattr",
                "builtins.setattr",
            ):
                node.args[1:2] = map(self.plain, node.args[1:2])
            case ast.Call() if meaning.startswith(("breadcade.engine.", "breadcade.assets.")):
                node.args = [self.plain(each, "unwrap_members") for each in node.args]
                for word in node.keywords:
                    word.value = self.plain(word.value, "unwrap_members")
        return node

    def visit_TemplateStr(self, node: ast.TemplateStr) -> Any:
        raise self.module.refuse(node, "MicroPython has no t-strings: use an f-string")

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Subscript(items, ast.Slice(start, stop, ast.expr() as step), ast.Load()):
                ends = [end or ast.Constant(None) for end in (start, stop)]
                return ast.Call(self.borrow(MISSING, "stepped"), [items, *ends, step], [])
            case ast.Subscript(_, ast.Slice(step=ast.expr())):
                message = "MicroPython cannot change a slice that has a step: loop over range()"
                raise self.module.refuse(node, message)
        return node

    # A member of an IntEnum is a number where the build can make it one, and else an object.

    def visit_Compare(self, node: ast.Compare) -> Any:
        sides = [self.ref(each) for each in (node.left, *node.comparators)]
        self.generic_visit(node)
        match node:
            case ast.Compare(item, [ast.In() | ast.NotIn() as how], [items]) if (
                self.program.has_str_members()
                or (
                    self.program.looks_in_numbers
                    and not isinstance(items, ast.Tuple | ast.Constant)
                )
            ):
                found = ast.Call(self.borrow(MISSING, "holds"), [item, items], [])
                return found if isinstance(how, ast.In) else ast.UnaryOp(ast.Not(), found)
            case ast.Compare(left, [op], [right]) if type(
                op
            ) in ORDER_SYMBOLS and self.needs_ordering_polyfill(node):
                symbol = ast.Constant(ORDER_SYMBOLS[type(op)])
                return ast.Call(self.borrow(ORDERING, "compare"), [left, symbol, right], [])
        for place, op in enumerate(node.ops):
            if isinstance(op, ast.Is | ast.IsNot) and any(
                self.is_folded(side) for side in sides[place : place + 2]
            ):
                node.ops[place] = ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()
            elif isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                node.comparators[place] = self.plain(node.comparators[place])
        return node

    def needs_ordering_polyfill(self, node: ast.Compare | ast.Call) -> bool:
        may_order_objects = getattr(node, "may_order_objects", False)
        return may_order_objects and self.program.has_mixed_ordering() and not self.is_in_kernel()

    def is_folded(self, ref: Ref | None) -> bool:
        is_member = ref is not None and len(ref.path) == 2
        return is_member and self.program.get_constant(self.module, ref) is not None

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        self.generic_visit(node)
        if node.format_spec and node.conversion == -1 and is_integer_format(node.format_spec):
            node.value = self.plain(node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        maker = self.meaning(getattr(node.value, "func", None))
        lazy = isinstance(node.value, ast.GeneratorExp) or maker in LAZY
        self.generic_visit(node)
        match node.targets:
            case [ast.Name("background" | "fps") | ast.Attribute(_, "background" | "fps")]:
                node.value = self.plain(node.value)
            case [ast.Subscript(_, ast.Slice())] if lazy:
                node.value = ast.Call(self.builtin("list"), [node.value], [])
        return node

    def plain_for(self, receiver: ast.expr, node: ast.expr) -> ast.expr:
        # The receiver is worked out again for each argument, so it must have no effects.
        steady = not any(isinstance(each, ast.Call) for each in walk([receiver]))
        text = isinstance(node, ast.JoinedStr | ast.BinOp)
        if text or not steady or self.plain(node) is node:
            return node
        return ast.Call(self.borrow(LOWERED, "plain_for"), [clone(receiver), node], [])

    def plain(self, node: ast.expr, function: str = "plain") -> ast.expr:
        has_members = self.program.has_int_members() or self.program.has_str_members()
        if isinstance(node, ast.Constant | ast.Starred) or not has_members:
            return node
        return ast.Call(self.borrow(LOWERED, function), [node], [])


def _is_property(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(decorator_list=[ast.Name("property"), *_]):
            return True
    return False


def _is_super(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Call(ast.Name("super"))):
            return True
    return False
