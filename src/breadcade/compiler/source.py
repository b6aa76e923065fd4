"""Finds the syntax tree of a live function."""

import ast
import inspect
import linecache
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(frozen=True)
class Source:
    path: str
    line: int
    body: list[ast.stmt]
    parameters: tuple[str, ...]
    locals: frozenset[str]
    # The annotations of parameters, locals and "return", as written.
    annotations: dict[str, str]
    # What Python puts before a `__private` name here.
    private: str
    generator: bool
    walrus: bool
    # Parameters that are only stored or compared by `is`: any object will do for one.
    opaque: frozenset[str]
    unused: frozenset[str]
    # The name of the `**` parameter, or "".
    keywords_parameter: str


def source_of(function: FunctionType) -> Source | None:
    """None if there is no file to read, as for a function that `exec` made."""
    code = function.__code__
    return _source(code, code.co_filename, code.co_qualname)


@lru_cache(maxsize=4096)
def _source(code: CodeType, path: str, qualname: str) -> Source | None:
    linecache.checkcache(path)
    found = _definitions("".join(linecache.getlines(path))).get((code.co_firstlineno, code.co_name))
    if not found:
        return None
    node, owner = found[0] if len(found) == 1 else _by_column(code, found)
    body: list[ast.stmt]
    annotations = {}
    if isinstance(node, ast.Lambda):
        body = [ast.copy_location(ast.Return(node.body), node.body)]
    else:
        body = node.body
        if node.returns:
            annotations["return"] = _name(node.returns)
    walrus = False
    passed: list[ast.expr] = []
    used, named = set(), set()
    nodes = list(ast.walk(node))
    for inner in nodes:
        if isinstance(inner, ast.Name):
            name = code.co_varnames[0] if inner.id == "super" and code.co_argcount else inner.id
            named.add(name)
            if inner not in passed:
                used.add(name)
        elif isinstance(inner, ast.Assign) and not isinstance(inner.targets[0], ast.Name):
            passed.append(inner.value)
        elif isinstance(inner, ast.Compare) and isinstance(inner.ops[0], (ast.Is, ast.IsNot)):
            passed += [inner.left, inner.comparators[0]]
        elif isinstance(inner, ast.arg) and inner.annotation:
            annotations[inner.arg] = _name(inner.annotation)
        elif isinstance(inner, ast.AnnAssign) and isinstance(inner.target, ast.Name):
            annotations[inner.target.id] = _name(inner.annotation)
        elif isinstance(inner, ast.NamedExpr):
            walrus = True
    count = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)
    return Source(
        path,
        node.lineno,
        body,
        code.co_varnames[:count],
        frozenset(code.co_varnames + code.co_cellvars) - _not_its_own(nodes),
        annotations,
        f"_{owner.lstrip('_')}" if owner.strip("_") else "",
        bool(code.co_flags & inspect.CO_GENERATOR),
        walrus,
        frozenset(code.co_varnames[:count]) - used,
        frozenset(name for name in code.co_varnames[:count] if "__" not in name) - named,
        code.co_varnames[count] if code.co_flags & inspect.CO_VARKEYWORDS else "",
    )


def _not_its_own(nodes: list[ast.AST]) -> set[str]:
    """Names that only a comprehension binds. CPython lists them among the function's locals."""
    targets = {*ast.walk(node.target) for node in nodes if isinstance(node, ast.comprehension)}
    inner, own, shared = set(), set(), set()
    for node in nodes if targets else ():
        match node:
            case ast.Name(name, ast.Store()) if node in targets:
                inner.add(name)
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.MatchAs(name=str(name)):
                own.add(name)
            case ast.Global(names):
                shared.update(names)
    return inner - (own - shared)


def _name(annotation: ast.expr) -> str:
    if isinstance(annotation, ast.Constant):
        return str(annotation.value)
    return getattr(annotation, "id", None) or getattr(annotation, "attr", "")


@lru_cache(maxsize=256)
def _definitions(text: str) -> dict[tuple[int, str], list[tuple[Definition, str]]]:
    """Every function in a file by first line and name, each with the class it is in."""
    found: dict[tuple[int, str], list[tuple[Definition, str]]] = {}
    lambdas = "lambda" in text

    def visit(node: ast.AST, owner: str) -> None:
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append((node, owner))
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            line = min([node.lineno, *(mark.lineno for mark in node.decorator_list)])
            found.setdefault((line, node.name), []).append((node, owner))
        for child in ast.iter_child_nodes(node):
            if lambdas or not isinstance(child, ast.expr):
                visit(child, node.name if isinstance(node, ast.ClassDef) else owner)

    visit(ast.parse(text), "")
    return found


def _by_column(code: CodeType, lambdas: list[tuple[Definition, str]]) -> tuple[Definition, str]:
    """Of several lambdas on a line, the innermost whose body holds all of the code."""
    spots = [(line, start) for line, _, start, end in code.co_positions() if line and start and end]

    def holds(node: Definition) -> bool:
        assert isinstance(node.body, ast.expr)
        first = node.body.lineno, node.body.col_offset
        last = node.body.end_lineno or 0, node.body.end_col_offset or 0
        return all(first <= spot <= last for spot in spots)

    return [entry for entry in lambdas if holds(entry[0])][-1]
