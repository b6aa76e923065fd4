"""Machine code for ordinary functions of the engine that run many times a frame.

Their arithmetic is all on whole numbers, as long as their arguments are. So each gets a twin in
machine code, which hands over to the bytecode for a float, a keyword or an error.
"""

import ast
from typing import Any

from breadcade.targets.micropython.syntax import bound, clone, expression, integer, statements, walk

HOT = {
    f"breadcade.{owner}.{name}"
    for owner, functions in {
        "chips.base": "elapsed later",
        "chips.micropython.strings": "utf8",
        "chips.micropython.text.Template": "put text",
        "drivers.displays.tft.TFT": "write",
        "engine.drawlist.DrawList": "begin clear",
        "engine.palette": "ink_of",
        "engine.pad.Pad": "held pressed released begin",
        "engine.renderer.Renderer": "present",
        "engine.screen": "_scale_bits",
        "engine.screen.Screen": "sprite rect pixel line circle grid text camera",
    }.items()
    for name in functions.split()
}
DECLINE = "_bc_decline"


class _Errors(ast.NodeTransformer):
    def visit_Raise(self, node: ast.Raise) -> Any:
        return statements(f"return {DECLINE}")[0]


def as_kernel(node: ast.FunctionDef) -> tuple[ast.FunctionDef, list[ast.expr]]:
    """A copy with a type for every local, and the defaults that it had."""
    function = _Errors().visit(clone(node))
    parameters = [each.arg for each in function.args.args]
    local = {name for name, _ in bound(function.body)} - set(parameters)
    numbers = local | set(vars(node)["numbers"])
    assignments = [each for each in walk(function.body) if isinstance(each, ast.Assign)]
    for _ in assignments:
        for each in assignments:
            if not _is_number(each.value, numbers):
                numbers -= {name for name, _ in bound(each.targets)} & local
    for parameter in function.args.args:
        parameter.annotation = expression("int" if parameter.arg in numbers else "object")
    function.body[:0] = statements(
        "\n".join(f"{name}: object = None" for name in sorted(local - numbers))
    )
    defaults, function.args.defaults = function.args.defaults, []
    return function, defaults


def _is_number(node: ast.expr, numbers: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in numbers
        case ast.IfExp(_, yes, no):
            return _is_number(yes, numbers) and _is_number(no, numbers)
        case ast.BinOp() | ast.Call(ast.Name("int")):
            return True
    return type(integer(node)) is int
