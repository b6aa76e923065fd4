"""Expressions and loops that MicroPython lacks, does differently, or allocates for."""

import ast
import re
from typing import Any

from breadcade.chips.micropython.text import field_style
from breadcade.targets.micropython.passes import (
    DICTS,
    FORMATTING,
    LOWERED,
    MISSING,
    POLYFILLS,
    Pass,
)
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.syntax import (
    Hole,
    expression,
    get_last_name,
    get_string,
    placed,
    statements,
)

POOL = "breadcade.engine.pool.Pool"
SIMPLE_FORMAT = re.compile(r"(?:([ -~])?([<>^]))?(0)?(\d{0,2})([dsxX]?)")
# A format for integers only, which MicroPython gets right.
INTEGER_FORMAT = re.compile(r"[<>^0]?([1-9]\d*)?[bdxX]")
# The rest of the library never lets a game print or compare its dictionaries.
SHARES_DICTS = ("breadcade.assets", LOWERED, MISSING, POLYFILLS)

# Text as it is written: literal pieces, and values with their formats.
Pieces = list[str | tuple[ast.expr, str]]


def pool_names(program: Program, module: Module) -> set[str]:
    """The variables and attributes that seem to hold a Pool."""

    def pool(node: ast.AST | None) -> bool:
        node = node.func if isinstance(node, ast.Call) else node
        node = node.value if isinstance(node, ast.Subscript) else node
        return node is not None and str(program.resolve(module, node)) == POOL

    found = set()
    for node in ast.walk(module.tree):
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, value=value) if pool(value):
                found.add(get_last_name(target))
            case ast.AnnAssign(target, annotation) if pool(annotation):
                found.add(get_last_name(target))
            case ast.arg(name, annotation) if pool(annotation):
                found.add(name)
    return found - {""}


def is_integer_format(spec: ast.expr) -> bool:
    match spec:
        case ast.JoinedStr([part]):
            return bool(INTEGER_FORMAT.fullmatch(get_string(part)))
    return False


def _pairs(key: ast.expr | None, value: ast.expr) -> ast.expr:
    """One entry of a dictionary as an item of a list. With no key, it was `**value`."""
    return ast.Tuple([key, value]) if key else ast.Starred(expression("D.items()", D=value))


class Lower(Pass):
    pools: set[str] = set()
    loops = 0

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        if get_last_name(node.iter) not in self.pools:
            return node
        # A generator is an object; the pool's own list is walked without making one.
        self.loops += 1
        block = statements(
            "ALL = ITEMS\n"
            "POOLED = TYPE(ALL) is POOL\n"
            "for ONE in ALL.slots if POOLED else ALL:\n"
            "    if ONE is None and POOLED: continue\n"
            "    TARGET = ONE\n"
            "    BODY",
            ALL="_bc_all", POOLED=f"_bc_pooled{self.loops}", ONE="_bc_one",
            ITEMS=node.iter, POOL=self.borrow(*POOL.rsplit(".", 1)), TARGET=node.target,
            BODY=node.body, TYPE=self.builtin("type"),
        )  # fmt: skip
        vars(block[-1])["orelse"] = node.orelse
        return placed(block, node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if (
                self.scopes
                and isinstance(self.scopes[-1][0], ast.FunctionDef)
                and "breadcade.portable.kernel"
                not in map(self.meaning, self.scopes[-1][0].decorator_list)
                and len(targets) == len(values)
                and not any(isinstance(each, ast.Starred) for each in targets)
            ):
                # `a, b = b, a` would build a tuple.
                kept = [f"_bc_value{place}" for place in range(len(values))]
                pairs: list[tuple[Hole, Hole]] = [*zip(kept, values), *zip(targets, kept)]
                return placed([statements("T = V", T=t, V=v)[0] for t, v in pairs], node)
        return node

    # Text.

    def visit_Call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(ast.Attribute(ast.Name() as screen, "text" | "text_width")):
                node.args[:1] = [self.template(screen, each) for each in node.args[:1]]
                for word in node.keywords:
                    if word.arg == "text":
                        word.value = self.template(screen, word.value)
            case ast.Call(ast.Attribute(items, "sort"), []) if self.may_sort_objects(node):
                node.func, node.args = self.borrow(LOWERED, "sort"), [items]
            case ast.Call(function) if self.meaning(function) == "builtins.sorted":
                if self.may_sort_objects(node):
                    node.func = self.borrow(LOWERED, "stable_sorted")
            case ast.Call(function) if self.meaning(function) == "builtins.zip":
                node.keywords = []
            case ast.Call(function) if self.meaning(function) == "builtins.dict":
                node.func = self.get_dict_factory()
        return self.generic_visit(node)

    def get_dict_factory(self) -> ast.Name:
        if self.module.library and not self.module.name.startswith(SHARES_DICTS):
            return self.borrow("collections", "OrderedDict")
        return self.borrow(DICTS, "make_dict")

    def may_sort_objects(self, node: ast.Call) -> bool:
        return self.module.name != LOWERED and (bool(node.keywords) or not self.module.library)

    def pieces(self, node: ast.expr) -> Pieces | None:
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.Call(function, [value], []) if self.meaning(function) == "builtins.str":
                return None if isinstance(value, ast.Starred) else [(value, "")]
            case ast.BinOp(left, ast.Add(), right):
                first, second = self.pieces(left), self.pieces(right)
                return None if first is None or second is None else first + second
            case ast.JoinedStr(parts):
                return [*(self.pieces(part) or []) for part in parts]
            case ast.FormattedValue(value, -1, None):
                return [(value, "")]
            case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(spec))])) if (
                SIMPLE_FORMAT.fullmatch(spec)
            ):
                return [(self.prepare_field(value, spec), spec)]
            case ast.FormattedValue():
                return [(ast.JoinedStr([node]), "")]
        return None

    def prepare_field(self, value: ast.expr, spec: str) -> ast.expr:
        """Without a type code in `spec`, `value` may be a float or an enum member."""
        parts = SIMPLE_FORMAT.fullmatch(spec)
        assert parts is not None
        fill, align, zero, width, code = parts.groups("")
        if code or self.module.library:
            return value
        layout = fill or zero or " ", align or ("=" if zero else ">"), int(width or 0)
        function = self.borrow(FORMATTING, "prepare_field")
        return ast.Call(function, [value, *(ast.Constant(part) for part in layout)])

    def template(self, screen: ast.expr, node: ast.expr) -> ast.expr:
        """Format into a buffer that belongs to this one call."""
        if isinstance(node, ast.IfExp):
            node.body = self.template(screen, node.body)
            node.orelse = self.template(screen, node.orelse)
        pieces = self.pieces(node) or []
        name = f"_bc_text{len(self.prelude)}"
        call = expression(name)
        literals, styles = [""], b""
        specs: list[str] = []
        for piece in pieces:
            if isinstance(piece, str):
                literals[-1] += piece
                continue
            call = expression("T.put(I, VALUE)", T=call, I=len(specs), VALUE=piece[0])
            parts = SIMPLE_FORMAT.fullmatch(piece[1])
            assert parts is not None
            styles += field_style(*parts.groups(""))
            specs.append(f"{{:{piece[1]}}}" if piece[1] else "{}")
            literals.append("")
        if not specs:
            return node
        maker = self.borrow("breadcade.chips.micropython.text", "Template")
        (self.prelude[name],) = statements(
            f"{name} = MAKE({tuple(literals)!r}, {tuple(specs)!r}, {styles!r})", MAKE=maker
        )
        return expression("T.text(SCREEN)", T=call, SCREEN=screen)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        # MicroPython's own f-strings take only some expressions, and fewer in older versions.
        if len(node.values) == 1 and isinstance(node.values[0], ast.Constant):
            return node.values[0]
        values: list[ast.expr] = []

        def pattern(text: ast.expr) -> str:
            match text:
                case ast.JoinedStr(parts):
                    return "".join(map(pattern, parts))
                case ast.FormattedValue(value, -1, ast.expr() as spec) if not (
                    self.module.library or is_integer_format(spec)
                ):
                    given = [self.visit(value), self.visit(spec)]
                    values.append(ast.Call(self.borrow(FORMATTING, "format_value"), given, []))
                    return "{}"
                case ast.FormattedValue(value, conversion, spec):
                    values.append(self.visit(value))
                    how = {-1: "", ord("s"): "!s"}.get(conversion, "!r")
                    return "{" + how + (":" + pattern(spec) if spec else "") + "}"
            return str(ast.literal_eval(text)).replace("{", "{{").replace("}", "}}")

        return ast.Call(
            ast.Attribute(ast.Constant(pattern(node)), "format", ast.Load()), values, []
        )

    # Displays.

    def visit_List(self, node: ast.List | ast.Tuple | ast.Set) -> Any:
        self.generic_visit(node)
        loaded = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not loaded or not any(isinstance(each, ast.Starred) for each in node.elts):
            return node
        total = expression("[]")
        for each in node.elts:
            if isinstance(each, ast.Starred):
                total = ast.BinOp(total, ast.Add(), ast.Call(self.builtin("list"), [each.value]))
                continue
            if not isinstance(getattr(total, "right", total), ast.List):
                total = ast.BinOp(total, ast.Add(), ast.List([]))
            vars(getattr(total, "right", total))["elts"].append(each)
        return expression("KIND(ALL)", KIND=self.builtin(type(node).__name__.lower()), ALL=total)

    visit_Tuple = visit_Set = visit_List

    def visit_Dict(self, node: ast.Dict) -> Any:
        """MicroPython's dictionaries forget their order, which would change how a game plays."""
        items = self.visit(ast.List(list(map(_pairs, node.keys, node.values))))
        return ast.Call(self.get_dict_factory(), [items], [])

    def visit_DictComp(self, node: ast.DictComp) -> Any:
        pair = _pairs(node.key, node.value) if node.value else _pairs(None, node.key)
        items = self.visit(ast.ListComp(pair, node.generators))
        return ast.Call(self.get_dict_factory(), [items], [])

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Any:
        if isinstance(node.elt, ast.Starred):
            loop = ast.comprehension(ast.Name("_bc_one", ast.Store()), node.elt.value, [], 0)
            node.generators.append(loop)
            node.elt = ast.Name("_bc_one")
        return self.generic_visit(node)

    visit_SetComp = visit_GeneratorExp = visit_ListComp

    def visit_Raise(self, node: ast.Raise) -> Any:
        node.cause = None  # or MicroPython prints a warning
        return self.generic_visit(node)
