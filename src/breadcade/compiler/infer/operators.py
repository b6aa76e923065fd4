"""Binary and unary operators on values of any type."""

import ast
from functools import partial
from types import NoneType, UnionType
from typing import Any

from breadcade.compiler import types
from breadcade.compiler.infer import (
    advice,
    calls,
    enums,
    formatting,
    numbers,
    objects,
    sequences,
    special,
    text,
)
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.infer.numbers import EXACT, Need, is_number
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import NO_HEAP, Refusal
from breadcade.compiler.types import Int, Seq, Str, Tup, describe

OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"), ast.Sub: ("-", "sub"), ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"), ast.FloorDiv: ("//", "floordiv"), ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"), ast.LShift: ("<<", "lshift"), ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"), ast.BitOr: ("|", "or"), ast.BitXor: ("^", "xor"),
    ast.MatMult: ("@", "matmul"),
}  # fmt: skip
UNARY_METHODS: dict[type, str] = {
    ast.USub: "__neg__",
    ast.UAdd: "__pos__",
    ast.Invert: "__invert__",
}


def apply_binary(
    f: Flow, operator: type, a: Expr, b: Expr, need: Need = EXACT, in_place: bool = False
) -> Expr:
    """Return `a operator b`, or with `in_place`, the new value of `a` after `a operator= b`."""
    op, name = OPERATORS[operator]
    if in_place and isinstance(a.type, (Seq, Tup)) and list in types.get_classes(a.type):
        sequences.spoil(f, a)
        raise advice.for_method("a list", "extend")
    builtin = partial(_apply_builtin, f, op, need)

    def fall_back(left: Expr, right: Expr) -> Expr:
        if special.has_override(left, f"__{name}__") or is_number(left) and is_number(right):
            raise _describe_unsupported(op, left, right)
        return builtin(special.view_as_builtin(left), special.view_as_builtin(right))

    operation = special.BinaryOperation(
        f"__{name}__", f"__r{name}__", builtin, fall_back, in_place_name=f"__i{name}__" * in_place
    )
    if special.has_binary_override(operation, a, b):
        return special.dispatch_binary(f, operation, a, b)
    return builtin(a, b)


def _apply_builtin(f: Flow, op: str, need: Need, a: Expr, b: Expr) -> Expr:
    if not (is_number(a) and is_number(b)):
        sides: list[Any] = [text.python_value(e.type) if e.type.known else e for e in (a, b)]
        if op == "|" and all(isinstance(side, (type, UnionType, NoneType)) for side in sides):
            return objects.lift(f, calls.keep(f, (op, *sides), sides[0] | sides[1]), "classes")
        if op == "%" and isinstance(types.without_none(a.type), Str):
            return formatting.percent(f, objects.present(f, a), b)
        a, b = objects.present(f, a), objects.present(f, b)
    if is_number(a) and is_number(b) and op != "@":
        result = numbers.arithmetic(f, op, a, b, need)
        return enums.normalise_flag(f, result) if op in "&|^" else result
    s, t = a.type, b.type
    if op == "+" and isinstance(s, Str) and isinstance(t, Str):
        return text.build(f, text.get_pieces(a) + text.get_pieces(b))
    if op == "*" and {type(s), type(t)} == {Str, Int}:
        return text.repeated(f, a, b) if isinstance(s, Str) else text.repeated(f, b, a)
    if op == "+" and all(
        (items := types.by_value(e)) and issubclass(items.cls, tuple) for e in (s, t)
    ):
        a, b = special.view_as_builtin(a), special.view_as_builtin(b)
        return sequences.pack(sequences.unpack(f, a) + sequences.unpack(f, b))
    if op in "+*" and any(isinstance(e, (Seq, Tup)) for e in (s, t)):
        raise Refusal(f"this makes a new list, and {NO_HEAP}", advice.REFILL)
    raise _describe_unsupported(op, a, b)


def _describe_unsupported(op: str, a: Expr, b: Expr) -> Refusal:
    joining = op == "+" and Str in (type(a.type), type(b.type))
    return Refusal(
        f"`{op}` cannot be used on {describe(a.type)} and {describe(b.type)}",
        "use an f-string to put numbers in text" if joining else "use numbers",
    )


def apply_unary(f: Flow, operator: type, e: Expr, need: Need) -> Expr:
    def apply_builtin(operand: Expr) -> Expr:
        if not is_number(operand):
            raise Refusal(f"this sign cannot be used on {describe(operand.type)}", "use a number")
        if operator is ast.USub:
            return numbers.negate(f, operand, need)
        if operator is ast.UAdd:
            return numbers.arithmetic(f, "*", operand, integer(1), need)
        return enums.invert(f, sequences.whole(f, operand, "this"), need)

    name = UNARY_METHODS[operator]
    return special.dispatch_method(f, objects.present(f, e), name, [], apply_builtin)


def apply_divmod(f: Flow, a: Expr, b: Expr) -> Expr:
    def apply_builtin(left: Expr, right: Expr) -> Expr:
        left, right = (f.reusable(objects.present(f, e)) for e in (left, right))
        if not (is_number(left) and is_number(right)):
            raise _describe_unsupported("divmod", left, right)
        return sequences.pack([numbers.arithmetic(f, op, left, right) for op in ("//", "%")])

    def fall_back(left: Expr, right: Expr) -> Expr:
        raise _describe_unsupported("divmod", objects.present(f, left), objects.present(f, right))

    operation = special.BinaryOperation("__divmod__", "__rdivmod__", apply_builtin, fall_back)
    if special.has_binary_override(operation, a, b):
        return special.dispatch_binary(f, operation, a, b)
    return apply_builtin(a, b)
