"""Why each thing that frame code may not do is refused, and what to write instead."""

import ast
from typing import Any

from breadcade.compiler.problems import NO_HEAP, Refusal

IN_SET_UP = "do this in __init__ or at module level, which run on the PC"
POOL = "make every object in __init__, in a breadcade.Pool, and use its spawn() and free()"
REFILL = "make the list once in __init__, and assign its items in a loop"
RANDOM = "use self.console.random(n), self.console.randint(low, high) or self.console.choice(items)"

GENERATOR = Refusal(
    f"a generator, range, zip or enumerate cannot be kept or passed on, as {NO_HEAP}",
    "write it directly in a `for`, or in sum(), min(), max(), any() or all()",
)

_ERRORS = "errors cannot be caught on a chip", "test with `if` before the step that could fail"
_INNER = f"this makes a new function, and {NO_HEAP}", "define it as a method or at module level"
_IMPORT = "a chip cannot import in play", "move the import to the top of the file"
_DICT = f"this makes a new dict, and {NO_HEAP}", "define it at module level, as a look-up table"
_SET = f"this makes a new set, and {NO_HEAP}", "use a tuple, or a list of flags made in __init__"

SYNTAX: dict[type[ast.AST], tuple[str, str]] = {
    ast.Try: _ERRORS,
    ast.TryStar: _ERRORS,
    ast.With: ("`with` is not available on a chip", "call the steps one after another"),
    ast.Delete: (f"nothing can be deleted, as {NO_HEAP}", f"assign None; or {POOL}"),
    ast.FunctionDef: _INNER,
    ast.Lambda: _INNER,
    ast.ClassDef: (f"this makes a new class, and {NO_HEAP}", "define it at module level"),
    ast.Import: _IMPORT,
    ast.ImportFrom: _IMPORT,
    ast.Nonlocal: ("`nonlocal` is not available on a chip", "keep the value in an attribute"),
    ast.ListComp: (
        f"this makes a new list, and {NO_HEAP}",
        f"{REFILL}; for things that come and go, use a breadcade.Pool",
    ),
    ast.Dict: _DICT,
    ast.DictComp: _DICT,
    ast.Set: _SET,
    ast.SetComp: _SET,
    ast.TemplateStr: (f"a t-string makes new objects, and {NO_HEAP}", "use an f-string"),
    ast.Slice: (f"a slice makes a new list, and {NO_HEAP}", "loop over range(start, stop)"),
    ast.Starred: ("`*` needs a tuple of known length here", "index the items one by one"),
    ast.Yield: ("a `yield` cannot receive a value on a chip", "write it as a statement"),
}

RESIZING = {"append", "extend", "insert", "pop", "remove", "clear", "appendleft", "popleft"}

_MODULES = {
    "random": ("the `random` module is not available on a chip", RANDOM),
    "time": ("the `time` module is not available on a chip", "count updates: `fps` make a second"),
}
_CALLS = {
    "list": REFILL,
    "bytearray": "make the buffer once in __init__, and assign its items in a loop",
    "sorted": "loop over the list to find the item you need, or sort it in set-up",
    "next": "write a `for` loop that breaks at the first match",
    "iter": "write a `for` loop",
    "tuple": "write the items out, as in (a, b)",
    "map": "write a `for` loop",
    "filter": "write a `for` loop with an `if`",
    "input": "read the buttons with pad.pressed()",
    "open": "keep numbers with console.save() and console.load(); read files in set-up",
    "getattr": "name the attribute, as in `thing.speed`",
    "setattr": "name the attribute, as in `thing.speed = 1`",
    "hasattr": "give every object the attribute in __init__, or use isinstance()",
}


def for_syntax(node: ast.AST) -> Refusal:
    unusual = "this is not part of portable Python", IN_SET_UP
    return Refusal(*SYNTAX.get(type(node), unusual))


def for_call(value: Any) -> Refusal:
    name = getattr(value, "__name__", type(value).__name__)
    module = getattr(value, "__module__", None) or type(getattr(value, "__self__", 0)).__module__
    if module.lstrip("_") in _MODULES:
        return Refusal(*_MODULES[module.lstrip("_")])
    if isinstance(value, type) and name == "Pool":
        why = f"`Pool(...)` makes new objects, and {NO_HEAP}"
        return Refusal(why, "make it once in __init__, and call its clear() here")
    if isinstance(value, type) and module != "builtins":
        return Refusal(
            f"`{name}(...)` makes a new object, and {NO_HEAP}",
            "make it once in __init__ and reset the old one's attributes here;"
            " for things that come and go, use a breadcade.Pool",
        )
    shown = name if module == "builtins" else f"{module}.{name}"
    return Refusal(f"`{shown}()` is not available on a chip", _CALLS.get(shown, IN_SET_UP))


def for_method(owner: str, name: str) -> Refusal:
    if owner in ("a dict", "a frozendict", "a set") and name not in ("copy", "union"):
        return Refusal(
            f"{owner} is only a constant look-up table on a chip, and cannot change",
            "keep what changes in attributes, or in a list made in __init__",
        )
    if name in RESIZING:
        return Refusal(f"`{name}` changes the length of {owner}, and {NO_HEAP}", POOL)
    return Refusal(
        f"`{name}` of {owner} is not available on a chip", f"write a loop; or {IN_SET_UP}"
    )
