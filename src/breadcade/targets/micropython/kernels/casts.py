"""Giving a kernel the casts that viper needs, in a form that is easy to optimise.

Afterwards every local is an `int` or an `object`, every assignment has one target, and memory
is reached only as `ptr8(address)[index]`, or with ptr16 or ptr32.
"""

import ast
from typing import Any

from breadcade.targets.micropython.program import Module
from breadcade.targets.micropython.syntax import (
    expression,
    integer,
    names,
    number,
    placed,
    statements,
    walk,
)

REGISTERS = {"_bc_mem8": "ptr8", "_bc_mem16": "ptr16", "_bc_mem32": "ptr32"}
ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq


class Kinds(dict[str, str]):
    """The viper type of each local."""

    def new(self, kind: str = "int") -> str:
        name = f"_{len(self)}"
        self[name] = kind
        return name


class Casts:
    def __init__(self, module: Module, function: ast.FunctionDef) -> None:
        self.module = module
        self.function = function
        self.returns = ast.unparse(function.returns or ast.Name("object"))
        signature = function.args
        if signature.defaults or signature.vararg or signature.kwarg or signature.kwonlyargs:
            raise module.refuse(function, "a kernel takes only plain, positional parameters")
        declared = dict.fromkeys(names(function.body, ast.Store), "int")
        for node in walk([function]):
            match node:
                case ast.arg(name, ast.Name(kind)) | ast.AnnAssign(ast.Name(name), ast.Name(kind)):
                    declared[name] = "int" if kind == "bool" else kind
        self.buffers = {name: kind for name, kind in declared.items() if kind.startswith("ptr")}
        self.kinds = Kinds(declared | dict.fromkeys(self.buffers, "object"))
        # A buffer has a second local for its address.
        self.addresses = {name: self.kinds.new() for name in self.buffers}

    def body(self) -> list[ast.stmt]:
        body = self.block(self.function.body)
        used = names(body, ast.Load)
        opening: list[ast.stmt] = []
        for parameter in self.function.args.args:
            name = parameter.arg
            if name in self.buffers and name not in used and self.addresses[name] in used:
                self.kinds[name] = "ptr8"
                opening += statements("A = int(B)", A=self.addresses[name], B=name)
            elif name in self.buffers:
                opening += self.locate(name)
            parameter.annotation = ast.Name(self.kinds[name], ast.Load())
        return opening + body

    def locate(self, buffer: str) -> list[ast.stmt]:
        return statements("A = int(ptr8(B))", A=self.addresses[buffer], B=buffer)

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [*placed(self.statement(old), old) for old in block]

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, value=ast.expr() as value):
                return self.assign(target, value)
            case ast.Assign(targets, value):
                return self.assign(ast.Tuple(targets), ast.Tuple([value] * len(targets)))
            case ast.AugAssign(target, op, value):
                current = expression("T", T=target)
                return self.assign(target, ast.BinOp(current, op, value))
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                return [type(node)(self.test(test), self.block(body), self.block(orelse))]
            case ast.For(ast.Name() as target, ast.Call(ast.Name("range"), limits), body, []):
                limits = [self.int(each) for each in limits]
                (loop,) = statements("for I in range(): BODY", I=target, BODY=self.block(body))
                vars(loop)["iter"].args = limits
                return [loop]
            case ast.For(target, items, body, []):
                item = self.kinds.new("object")
                body = self.assign(target, expression(item)) + self.block(body)
                return statements("for I in ALL: BODY", I=item, ALL=self.any(items), BODY=body)
            case ast.Return(ast.expr() as value) if self.returns == "bool":
                return statements("return bool(V)", V=self.any(value))
            case ast.Return(ast.expr() as value):
                return [ast.Return(self.int(value) if self.returns == "int" else self.any(value))]
            case ast.Expr(value):
                return [ast.Expr(self.any(value))]
            case ast.Raise(ast.expr() as error):
                return [ast.Raise(self.any(error), None)]
            case ast.Return() | ast.Pass() | ast.Break() | ast.Continue():
                return [node]
        raise self.module.refuse(node, "a kernel cannot do this: move it to an ordinary function")

    def assign(self, target: ast.expr, value: ast.expr) -> list[ast.stmt]:
        match target, value:
            case ast.Tuple(targets), ast.Tuple(values):
                return self.assign_all(targets, values)
            case ast.Name(), ast.IfExp(test, yes, no):
                return [ast.If(self.test(test), self.assign(target, yes), self.assign(target, no))]
            case ast.Name(name), _ if self.kinds[name] == "object":
                located = self.locate(name) if name in self.buffers else []
                return statements("T = V", T=name, V=self.any(value)) + located
            case ast.Name(name), _:
                return statements("T = V", T=name, V=self.int(value))
            case ast.Subscript() | ast.Attribute(), _:
                place, kind = self.typed(target)
                return statements(
                    "T = V", T=place, V=(self.int if kind == "int" else self.any)(value)
                )
        raise self.module.refuse(target, "a kernel can unpack only a tuple that is written out")

    def assign_all(self, targets: list[ast.expr], values: list[ast.expr]) -> list[ast.stmt]:
        written = {each.id for each in targets if isinstance(each, ast.Name)}
        simple = all(isinstance(each, ast.Name | ast.Constant) for each in values)
        distinct = len(written) == len(targets) == len(set(map(id, values)))
        if written.isdisjoint(names(values)) and (simple or distinct):
            return [*self.assign(*pair) for pair in zip(targets, values)]
        kept = {}
        for value in values:
            kept[value] = expression(
                self.kinds.new("object" if self.typed(value)[1] == "object" else "int")
            )
        pairs = [(kept[value], value) for value in kept]
        pairs += [(target, kept[value]) for target, value in zip(targets, values)]
        return [*self.assign(*pair) for pair in pairs]

    def any(self, node: ast.expr) -> ast.expr:
        """Where an object is wanted, viper boxes a number by itself."""
        return self.typed(node)[0]

    def int(self, node: ast.expr) -> ast.expr:
        if (value := integer(node)) is not None:
            return number(+value)
        result, kind = self.typed(node)
        return result if kind == "int" else expression("int(V)", V=result)

    def test(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp(op, parts):
                return ast.BoolOp(op, [self.test(part) for part in parts])
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self.test(operand))
            case ast.Compare(left, [_, _, *_] as ops, rights):
                links = zip([left, *rights], ops, rights)
                return self.test(
                    ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for a, op, b in links])
                )
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [right]):
                # Viper turns a comparison into 0 or 1 before it tests that.
                differ = self.int(
                    left if integer(right) == 0 else ast.BinOp(left, ast.BitXor(), right)
                )
                return differ if isinstance(op, ast.NotEq) else ast.UnaryOp(ast.Not(), differ)
        return self.any(node)

    def typed(self, node: ast.expr) -> tuple[ast.expr, str]:
        if (value := integer(node)) is not None:
            return node, "bool" if isinstance(value, bool) else "int"
        made: Any
        match node:
            case ast.Name(name):
                return node, self.kinds.get(name, "object")
            case ast.Subscript(ast.Name(name), index) if name in self.buffers:
                made = expression(
                    "P(A)[I]", P=self.buffers[name], A=self.addresses[name], I=self.int(index)
                )
            case ast.Subscript(ast.Name(name), address) if name in REGISTERS:
                made = expression("P(A)[0]", P=REGISTERS[name], A=self.int(address))
            case ast.Call(ast.Name("_bc_addressof"), [ast.Name(name)]) if name in self.buffers:
                made = expression(self.addresses[name])
            case ast.Call(ast.Name("int"), [operand]):
                made = self.int(operand)
            case ast.BinOp(left, op, right):
                made = _arithmetic(self.int(left), op, self.int(right))
            # Viper's own - and ~ are missing before 1.23, and overwrite a register after.
            case ast.UnaryOp(ast.USub(), operand):
                made = expression("0 - V", V=self.int(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                made = expression("V ^ -1", V=self.int(operand))
            case ast.Compare(left, [op], [right]) if isinstance(op, ORDERINGS):
                return ast.Compare(self.int(left), [op], [self.int(right)]), "bool"
            case ast.UnaryOp(ast.Not()) | ast.Compare(ops=[_, _, *_]):
                return expression("True if T else False", T=self.test(node)), "bool"
            case ast.BoolOp(op, parts):
                made = ast.BoolOp(op, [self.int(part) for part in parts])
            case ast.IfExp(test, yes, no):
                if self.typed(yes)[1] == self.typed(no)[1] == "object":
                    return ast.IfExp(self.test(test), self.any(yes), self.any(no)), "object"
                made = ast.IfExp(self.test(test), self.int(yes), self.int(no))
            case _:
                return self.object(node), "object"
        return made, "int"

    def object(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Attribute(owner, name):
                return ast.Attribute(self.any(owner), name, ast.Load())
            case ast.Subscript(owner, index):
                return ast.Subscript(self.any(owner), self.any(index), ast.Load())
            case ast.Call(function, arguments, []):
                return ast.Call(self.any(function), [self.any(each) for each in arguments], [])
            case ast.Compare(left, ops, [right]):
                return ast.Compare(self.any(left), ops, [self.any(right)])
            case ast.Constant():
                return node
        raise self.module.refuse(node, "a kernel cannot do this: move it to an ordinary function")


def _arithmetic(left: ast.expr, op: ast.operator, right: ast.expr) -> ast.expr:
    divisor = integer(right) or 0
    if divisor == 1 and isinstance(op, ast.FloorDiv):
        return left
    if divisor > 0 and divisor.bit_count() == 1:
        if isinstance(op, ast.FloorDiv):
            return ast.BinOp(left, ast.RShift(), number(divisor.bit_length() - 1))
        if isinstance(op, ast.Mod):
            return ast.BinOp(left, ast.BitAnd(), number(divisor - 1))
    return ast.BinOp(left, op, right)
