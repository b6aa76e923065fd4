"""Turning all that a kernel does with objects into calls of the runtime, on plain words."""

import ast
from collections.abc import Callable
from typing import Any

from breadcade.targets.micropython.kernels.casts import ORDERINGS, Kinds
from breadcade.targets.micropython.kernels.pointers import SIZES
from breadcade.targets.micropython.syntax import expression, integer, number, statements
from breadcade.targets.micropython.thumb import runtime
from breadcade.targets.micropython.thumb.arithmetic import Unsupported
from breadcade.targets.micropython.thumb.shortcuts import DECLINE

SINGLETONS = {None: runtime.NONE, False: runtime.FALSE, True: runtime.TRUE}
HAND_OVER = "decline(F, COUNT, KEYWORDS, ALL)"
DIVISIONS = {ast.FloorDiv: "divide", ast.Mod: "modulo"}


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Objects:
    """`site(name, owner)` numbers a place where a name is looked up."""

    def __init__(self, kinds: Kinds, site: Callable[[str, str], int]) -> None:
        self.kinds = kinds
        self.site = site
        self.globals: set[str] = set()
        # What MicroPython calls a function with.
        self.entry = dict(zip(("F", "COUNT", "KEYWORDS", "ALL"), iter(kinds.new, "")))
        self.function = self.entry["F"]

    def body(self, function: ast.FunctionDef, defaults: list[ast.expr] | None) -> list[ast.stmt]:
        """Only a shortcut has `defaults`, and it checks how it was called."""
        parameters = [each.arg for each in function.args.args]
        body: list[ast.stmt] = []
        least = len(parameters) - len(defaults or [])
        if defaults is not None:
            body += self.unless(f"not KEYWORDS and COUNT >= {least} and COUNT <= {len(parameters)}")
        for place, name in enumerate(parameters):
            take = statements("P = argument(ALL, N)", P=name, N=place, **self.entry)
            if defaults and place >= least:
                default = statements("P = V", P=name, V=self.object(defaults[place - least]))
                take = [ast.If(expression(f"COUNT > {place}", **self.entry), take, default)]
            body += take
        numbers = [name for name in parameters if self.kinds[name] == "int"]
        if defaults is not None and numbers:
            body += self.unless(" & ".join([*numbers, "1"]))
        for name in parameters:
            if self.kinds[name] == "ptr8":
                body += statements("P = locate(P)", P=name)
            elif name in numbers:
                body += statements("P = unbox(P)" if defaults is None else "P = P >> 1", P=name)
        return body + self.block([*function.body, ast.Return(None)])

    def unless(self, condition: str) -> list[ast.stmt]:
        return statements(f"if not ({condition}): return {HAND_OVER}", **self.entry)

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [self.statement(each) for each in block]

    def statement(self, node: ast.stmt) -> ast.stmt:
        match node:
            case ast.Assign([ast.Attribute(owner, name)], value):
                site = number(self.site(name, ast.unparse(owner)))
                return ast.Expr(_call("store", self.object(owner), self.object(value), site))
            case ast.Assign([ast.Subscript(owner, index) as place], value) if (
                self.kind(place) == "object"
            ):
                return ast.Expr(_call("set_item", *map(self.object, (owner, index, value))))
            case ast.Assign([target], value):
                convert = self.object if self.kind(target) == "object" else self.word
                return statements("T = V", T=self.word(target), V=convert(value))[0]
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                return type(node)(self.test(test), self.block(body), self.block(orelse))
            case ast.Return(value):
                return ast.Return(self.object(value or ast.Constant(None)))
            case ast.Expr(value):
                return ast.Expr(self.word(value))
            case ast.Pass() | ast.Break() | ast.Continue():
                return node
        raise Unsupported

    def kind(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(bool()) | ast.Compare() | ast.Call(ast.Name("bool")):
                return "bool"
            case ast.Name(name):
                return "object" if self.kinds.get(name, "object") == "object" else "int"
            case ast.Subscript(ast.Call(ast.Name(cast))) | ast.Call(ast.Name(cast)):
                return "int" if cast == "int" or cast in SIZES else "object"
            case ast.IfExp(_, yes):
                return self.kind(yes)
            case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Constant(int()):
                return "int"
        return "object"

    def test(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp(op, parts):
                return ast.BoolOp(op, [self.test(part) for part in parts])
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self.test(operand))
        word = self.word(node)
        return _call("truth", word) if self.kind(node) == "object" else word

    def object(self, node: ast.expr) -> ast.expr:
        kind, value = self.kind(node), integer(node)
        if isinstance(node, ast.Constant) and (kind == "bool" or node.value is None):
            return number(SINGLETONS[node.value])  # type: ignore[index]
        if kind == "bool":
            return ast.IfExp(self.word(node), number(runtime.TRUE), number(runtime.FALSE))
        if value is not None and abs(value) < 1 << 30:
            return number(value << 1 | 1)
        return _call("box", self.word(node)) if kind == "int" else self.word(node)

    def word(self, node: ast.expr) -> Any:
        """An integer as it is, and an object as its pointer."""
        if (value := integer(node)) is not None:
            return number(+value)
        match node:
            case ast.Name(name) if name in self.kinds:
                return node
            case ast.Name(name) if name == DECLINE:
                return expression(HAND_OVER, **self.entry)
            case ast.Name(name):
                self.globals.add(name)
                return _call("variable", expression(self.function), number(self.site(name, "")))
            case ast.Attribute(owner, name):
                return _call(
                    "load", self.object(owner), number(self.site(name, ast.unparse(owner)))
                )
            case ast.Subscript(ast.Call(ast.Name(cast), [address]), index) if cast in SIZES:
                return expression("P(A)[I]", P=cast, A=self.word(address), I=index)
            case ast.Subscript(owner, index):
                return _call("item", self.object(owner), self.object(index))
            case ast.Call(ast.Name("bool"), [operand]):
                return ast.IfExp(self.test(operand), number(1), number(0))
            case ast.Call(ast.Name("int" | "ptr8" as cast), [operand]):
                if self.kind(operand) != "object":
                    return self.word(operand)
                if isinstance(operand, ast.Attribute):  # one call is smaller than two
                    both = "load_integer" if cast == "int" else "load_buffer"
                    return _call(both, *self.word(operand).args)
                return _call("unbox" if cast == "int" else "locate", self.word(operand))
            case ast.Call(ast.Attribute(owner, name), arguments):
                frame = ast.List([number(0), *map(self.object, (owner, *arguments))])
                return _call("send", frame, number(len(arguments)), number(self.site(name, "()")))
            case ast.Call(function, arguments):
                frame = ast.List([self.object(function), number(0), *map(self.object, arguments)])
                if ast.unparse(function) == "len":
                    return _call("length", frame)
                return _call("invoke", frame, number(len(arguments)))
            case ast.BinOp(left, op, right) if type(op) in DIVISIONS:
                return _call(DIVISIONS[type(op)], self.word(left), self.word(right))
            case ast.BinOp(left, op, right):
                return ast.BinOp(self.word(left), op, self.word(right))
            case ast.Compare(left, [op], [right]):
                side = self.word if isinstance(op, ORDERINGS) else self.object
                return ast.Compare(side(left), [op], [side(right)])
            case ast.BoolOp(op, parts):
                return ast.BoolOp(op, [self.word(part) for part in parts])
            case ast.Constant(None):
                return number(runtime.NONE)
            case ast.IfExp(test, yes, no):
                return ast.IfExp(self.test(test), self.word(yes), self.word(no))
        raise Unsupported
