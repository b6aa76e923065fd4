"""Which characters a game can show, judged from its source."""

import ast
import string
from collections.abc import Iterator
from pathlib import Path

# Any number in an f-string may need these.
NUMBERS = set("0123456789-. ")
ASCII = set(string.printable)

# Strings given to these are names of files and their parts, pictures, tunes, or for the terminal.
NOT_TEXT = {
    "load_animation", "load_cart", "load_font", "load_map", "load_palette", "load_sprite",
    "from_art", "from_notes", "print", "flag", "layer", "find",
}  # fmt: skip
SAVES = ("console.load", "console.save")
CASE_CHANGES = {"upper", "lower", "title", "capitalize", "swapcase"}


def used_by(file: Path) -> set[str]:
    """Those in the strings of the game that this file belongs to."""
    found: set[str] = set()
    names: set[str] = set()
    for tree in _trees(file):
        found.update(*_strings(tree))
        for node in ast.walk(tree):
            names.add(getattr(node, "attr", None) or getattr(node, "id", ""))
            if isinstance(node, ast.FormattedValue) and node.format_spec:
                spec = "".join(_strings(node.format_spec))
                found.update("abcdef" * ("x" in spec), "ABCDEF" * ("X" in spec))
    if names & CASE_CHANGES:
        found.update("".join(found).upper(), "".join(found).lower())
    if names & {"chr", "ascii_letters", "ascii_lowercase", "ascii_uppercase"}:
        found |= ASCII
    return {character for character in found if character.isprintable() or character > "\x9f"}


def _trees(file: Path) -> Iterator[ast.AST]:
    """A game in a package is all of it; otherwise, the files beside it that it is linked to."""
    folder = file.parent
    if (folder / "__init__.py").is_file():
        while (folder.parent / "__init__.py").is_file():
            folder = folder.parent
        yield from (tree for path in sorted(folder.rglob("*.py")) if (tree := _parse(path)))
        return
    trees = {path.stem: tree for path in sorted(folder.glob("*.py")) if (tree := _parse(path))}
    imports = {name: _imports(tree) & trees.keys() for name, tree in trees.items()}
    linked = {file.stem} & trees.keys()
    while True:
        more = {name for name in trees if imports[name] & linked}
        more.update(*(imports[name] for name in linked))
        if more <= linked:
            break
        linked |= more
    yield from (trees[name] for name in linked)


def _parse(path: Path) -> ast.AST | None:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError, ValueError:
        return None  # it cannot be part of a game that runs


def _imports(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or "")
    return names


def _strings(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.Call):
        name: str = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name in NOT_TEXT or ast.unparse(node.func).endswith(SAVES):
            return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from _strings(child)
