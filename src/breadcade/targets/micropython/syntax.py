"""Small tools for making and reading syntax trees."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, cast

Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
OwnScope = Scope | Comprehension
# Most of a tree's nodes are of these kinds, which hold nothing to look into.
LEAVES = {ast.Name, ast.Constant, ast.Load, ast.Store}
Hole = ast.expr | str | int | list[ast.stmt]


def clone[Tree](tree: Tree) -> Tree:
    """A deep copy, several times quicker than the `copy` module's."""
    copied: Any = tree
    if isinstance(tree, list):
        copied = [clone(each) for each in tree]
    elif isinstance(tree, ast.AST) and not isinstance(tree, ast.expr_context):
        copied = ast.AST.__new__(type(tree))
        for name, value in vars(tree).items():
            vars(copied)[name] = clone(value) if isinstance(value, (ast.AST, list)) else value
    return cast("Tree", copied)


class _Fill(ast.NodeTransformer):
    def __init__(self, holes: dict[str, Hole]) -> None:
        self.holes = holes

    def visit_Expr(self, node: ast.Expr) -> Any:
        hole = self.holes.get(node.value.id) if isinstance(node.value, ast.Name) else None
        return hole if isinstance(hole, list) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        hole = self.holes.get(node.id, node)
        if isinstance(hole, str):
            return ast.Name(hole, node.ctx)
        if isinstance(hole, int):
            return number(hole)
        filled: Any = clone(hole)
        if hasattr(filled, "ctx"):
            filled.ctx = node.ctx
        return filled


def statements(template: str, **holes: Hole) -> list[ast.stmt]:
    """Parse code, putting an expression, a name, a number or a block for each named hole.

    The new statements have no line, and so are reported at the line of the one before.
    """
    tree = ast.parse(template)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            node.lineno = 0
    _Fill(holes).visit(tree)
    return tree.body


def expression(template: str, **holes: Hole) -> ast.expr:
    (statement,) = statements(template, **holes)
    assert isinstance(statement, ast.Expr)
    return statement.value


def number(value: int) -> ast.expr:
    # A bare negative constant would be written out without the brackets it may need.
    return ast.Constant(value) if value >= 0 else ast.UnaryOp(ast.USub(), ast.Constant(-value))


def integer(node: ast.AST | None) -> int | None:
    """The value of a whole-number literal."""
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return None


def get_string(node: ast.AST | None) -> str:
    """The value of a string literal, or "" for any other node."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def get_last_name(node: ast.AST) -> str:
    """`b` for both `b` and `a.b`, or "" for any other node."""
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def placed(block: list[ast.stmt], like: ast.stmt) -> list[ast.stmt]:
    block[0].lineno = like.lineno
    return block


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node, in the order of the source."""
    return _descend(nodes, ())


def own(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node, but not the insides of functions, classes and comprehensions."""
    return _descend(nodes, OwnScope)


def _descend(nodes: Iterable[ast.AST], closed: Any) -> Iterator[ast.AST]:
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        if type(node) in LEAVES or isinstance(node, closed):
            continue
        # `ast.iter_child_nodes` backwards, without its two generators.
        for field in reversed(node._fields):
            child = getattr(node, field, None)
            if isinstance(child, ast.AST):
                waiting.append(child)
            elif isinstance(child, list):
                waiting += [each for each in reversed(child) if isinstance(each, ast.AST)]


def bound(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, ast.AST]]:
    """Each name that this scope binds, with the node that does it."""
    for node in own(nodes):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                yield name, node
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name, node
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                # `:=` binds in the scope around the comprehension.
                for inner in _descend([node], Scope):
                    if isinstance(inner, ast.NamedExpr):
                        yield inner.target.id, inner.target
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                yield name, node
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield name, node
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                for alias in aliases:
                    yield alias.asname or alias.name.partition(".")[0], node


def names(nodes: Iterable[ast.AST], context: Any = ast.expr_context) -> list[str]:
    """The variables mentioned, or only those with this context, once for each mention."""
    return [n.id for n in walk(nodes) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly inside a statement."""
    for field in ("body", "orelse", "finalbody"):
        block = getattr(node, field, None)
        if isinstance(block, list) and block:
            yield block
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield part.body


def substituted(block: list[ast.stmt], **holes: Hole) -> list[ast.stmt]:
    """A copy with some variables replaced."""
    tree = ast.Module(clone(block), [])
    _Fill(holes).visit(tree)
    return tree.body
