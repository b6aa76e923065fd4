"""Operators on bools, in-place operators and `%` in the user's code."""

import ast
import re
from typing import Any

from breadcade.targets.micropython.link import Link
from breadcade.targets.micropython.passes import FORMATTING, OPERATORS, SUBCLASSES, UserCodePass
from breadcade.targets.micropython.program import ENUMS
from breadcade.targets.micropython.syntax import bound, clone, expression, get_string, placed, walk

BITWISE: dict[type, str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
METHOD_STEMS: dict[type, str] = BITWISE | {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Div: "truediv",
    ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift",
    ast.RShift: "rshift",
}  # fmt: skip
# For each method, the one that the right operand answers with.
REFLECTED = {f"__{stem}__": f"__r{stem}__" for stem in METHOD_STEMS.values()} | {
    "__eq__": "__eq__", "__ne__": "__ne__", "__lt__": "__gt__", "__gt__": "__lt__",
    "__le__": "__ge__", "__ge__": "__le__",
}  # fmt: skip
# The conversions that MicroPython's `%` gets right, for ASCII text.
NATIVE_CONVERSION = re.compile(r"%([-0]?([1-9]\d*)?[dxX]|(-?[1-9]\d*)?s|%)")


class OperatorPass(UserCodePass):
    def may_be_bool(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant(value):
                return isinstance(value, bool)
            case ast.BinOp(left, op, right):
                return type(op) in BITWISE and self.may_be_bool(right) and self.may_be_bool(left)
            case ast.UnaryOp(op):
                return isinstance(op, ast.Not)
            case ast.Set() | ast.SetComp() | ast.Dict() | ast.DictComp():
                return False
            case ast.Call(callee):
                return self.meaning(callee) not in ("builtins.int", "builtins.len", "builtins.set")
        ref = self.ref(node)
        if ref and len(ref.path) == 2 and self.program.enum_kind(ref._replace(path=ref.path[:1])):
            return False
        return isinstance(self.program.constant(ref), bool | None)

    def needs_polyfill(self, op: ast.operator, left: ast.expr, right: ast.expr) -> bool:
        if isinstance(op, ast.BitOr) and self.program.features.has_mapping_classes:
            if (
                not isinstance(right, ast.Constant)
                and self.program.constant(self.ref(right)) is None
            ):
                return True
        return type(op) in BITWISE and self.may_be_bool(right) and self.may_be_bool(left)

    def is_format(self, pattern: ast.expr) -> bool:
        """Whether `pattern % ...` may be a format that MicroPython gets wrong."""
        features = self.program.features
        if text := get_string(pattern):
            has_objects = features.has_named_tuples or self.program.has_str_members()
            shows_text = features.has_unicode or features.has_repr_polyfill
            is_native = "%" not in NATIVE_CONVERSION.sub("", text)
            return not is_native or ("s" in text and shows_text) or has_objects
        match pattern:
            case ast.Constant() | ast.UnaryOp() | ast.BinOp(op=ast.Sub() | ast.FloorDiv()):
                return False
            case ast.BinOp(_, ast.Add(), ast.Constant(int() | float())):
                return False
            case ast.BinOp() | ast.JoinedStr() | ast.IfExp():
                if any("%" in get_string(part) for part in walk([pattern])):
                    return True
        return features.has_stored_patterns

    def is_type_union(self, node: ast.BinOp) -> bool:
        link = Link(self.program, self.module, {})
        link.scopes = self.scopes
        names = [getattr(side, "id", "") for side in (node.left, node.right)]
        return link.is_type(node) or "_bc_frozendict" in names

    def is_new_buffer(self, node: ast.expr) -> bool:
        return self.meaning(getattr(node, "func", None)) in ("builtins.bytearray", "array.array")

    def visit_Call(self, node: ast.Call) -> Any:
        if self.meaning(node.func) in ("builtins.isinstance", "builtins.issubclass"):
            node.args[:1] = map(self.visit, node.args[:1])  # `|` in the second joins classes
            return node
        meaning = self.meaning(node.func)
        self.generic_visit(node)
        takes_floats = meaning in ("builtins.float", "builtins.round") or meaning.startswith(
            "math."
        )
        if takes_floats and self.program.features.has_number_subclasses:
            for index, argument in enumerate(node.args):
                if not isinstance(argument, ast.Starred):
                    node.args[index] = self.call_polyfill(SUBCLASSES, "unwrap_number", argument)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        is_format = isinstance(node.op, ast.Mod) and self.is_format(node.left)
        is_bitwise = self.needs_polyfill(node.op, node.left, node.right)
        if is_bitwise and self.is_type_union(node):
            return node
        is_repetition = isinstance(node.op, ast.Mult) and self.is_new_buffer(node.left)
        self.generic_visit(node)
        if is_repetition:  # MicroPython has no `*` for buffers
            return self.call_polyfill(OPERATORS, "multiply_in_place", node.left, node.right)
        if is_format:
            return self.call_polyfill(FORMATTING, "apply_modulo", node.left, node.right)
        if not is_bitwise:
            return node
        call = self.call_polyfill(
            OPERATORS, f"apply_{BITWISE[type(node.op)]}", node.left, node.right
        )
        variables = [side for side in (node.left, node.right) if isinstance(side, ast.Name)]
        is_small = len(list(walk([node]))) <= 16
        if not variables or not is_small or self.program.features.has_mapping_classes:
            return call
        # A call takes several times as long as the operator, so integers avoid it.
        return expression(
            "CALL if X is True or X is False else OP", CALL=call, X=variables[0], OP=node
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        function = self.choose_in_place_function(node)
        self.generic_visit(node)
        extra: list[ast.expr] = []
        method_name = f"__i{METHOD_STEMS[type(node.op)]}__"
        if self.defines_in_place_method(method_name):
            fallback = ast.BinOp(ast.Name("a"), node.op, ast.Name("b"))
            if isinstance(node.op, ast.Mult) or type(node.op) in BITWISE:
                function = self.get_in_place_function(node.op)
            extra = [
                ast.Constant(method_name),
                function or expression("lambda a, b: R", R=fallback),
            ]
            function = self.borrow(OPERATORS, "apply_in_place")
        if function is None:
            return node
        block = self.spill_target(node.target)
        call = ast.Call(function, [expression("OLD", OLD=node.target), node.value, *extra])
        return placed([*block, ast.Assign([node.target], call)], node)

    def choose_in_place_function(self, node: ast.AugAssign) -> ast.expr | None:
        match node:
            case ast.AugAssign(_, ast.Mult(), ast.Constant(float()) | ast.BinOp(op=ast.Div())):
                return None
            case ast.AugAssign(target, ast.Mod()) if self.is_format(target):
                return self.borrow(FORMATTING, "apply_modulo")
            case ast.AugAssign(_, op, value):
                if isinstance(op, ast.Mult) or self.needs_polyfill(op, value, value):
                    return self.get_in_place_function(op)
        return None

    def get_in_place_function(self, op: ast.operator) -> ast.expr:
        return self.borrow(OPERATORS, f"{BITWISE.get(type(op), 'multiply')}_in_place")

    def defines_in_place_method(self, name: str) -> bool:
        features = self.program.features
        if name == "__ior__" and features.has_mapping_classes:
            return True
        if name == "__imul__" and "deque" in features.mentioned_names:
            return True
        if name in ("__iadd__", "__isub__"):
            return False
        if features.has_immutable_subclasses and f"__{name[3:]}" in features.defined_names:
            return True
        return name in features.defined_names

    def spill_target(self, target: ast.expr) -> list[ast.stmt]:
        """Move the operands of `target` to temporaries, so that they are evaluated once."""
        block: list[ast.stmt] = []

        def spill_operand(owner: ast.AST, field: str) -> None:
            operand = getattr(owner, field, None)
            if isinstance(operand, ast.Slice):
                for part in "lower", "upper", "step":
                    spill_operand(operand, part)
            elif isinstance(operand, ast.expr) and not isinstance(operand, ast.Name | ast.Constant):
                name = f"_bc_operand{len(block)}"
                block.append(ast.Assign([ast.Name(name, ast.Store())], operand))
                setattr(owner, field, ast.Name(name))

        spill_operand(target, "value")
        spill_operand(target, "slice")
        return block

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        self.generic_visit(node)
        # Not the mirrored comparisons that an earlier pass has added, which have no line.
        defined = {name for name, binder in bound(node.body) if getattr(binder, "lineno", 0)}
        block: list[ast.stmt] = [node]
        for base in node.bases:
            inherited = self.list_inherited_names(base)
            for name, reflected in REFLECTED.items():
                if name in inherited and reflected in defined:
                    names = ast.Constant(name), ast.Constant(reflected)
                    arguments = clone(base), ast.Name(node.name), *names
                    call = self.call_polyfill(OPERATORS, "prefer_reflected", *arguments)
                    block.append(ast.Expr(call))
        if not any(
            self.meaning(b) in ENUMS or self.program.enum_kind(self.ref(b)) for b in node.bases
        ):
            bases = [*(*self.list_mixins(base), base) for base in node.bases]
            if bases != node.bases and "__new__" in defined:
                message = "MicroPython has no __new__ for a built-in base: use a factory function"
                raise self.module.refuse(dict(bound(node.body))["__new__"], message)
            node.bases = bases
        return block

    def list_mixins(self, base: ast.expr) -> list[ast.expr]:
        match self.meaning(base.value if isinstance(base, ast.Subscript) else base):
            case "builtins.int" | "builtins.float":
                return [self.call_polyfill(SUBCLASSES, "create_number_mixin")]
            case "builtins.str" | "builtins.tuple":
                return [self.borrow(SUBCLASSES, "ImmutableMixin")]
            case "builtins.list":
                return [self.borrow(SUBCLASSES, "ListMixin")]
        return []

    def list_inherited_names(self, base: ast.expr) -> set[str]:
        names: set[str] = set()
        pending = [] if self.program.enum_kind(self.ref(base)) else [(self.module, base)]
        while pending:
            if parent := self.program.base(*pending.pop()):
                names.update(name for name, _ in bound(parent[1].body))
                pending += [(parent[0], ancestor) for ancestor in parent[1].bases]
        return names
