"""A game's modules and the library's, as syntax trees, and what each name in them stands for."""

import ast
import operator
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib.util import decode_source, resolve_name
from pathlib import Path
from typing import Any, NamedTuple

import breadcade
from breadcade.errors import UserError
from breadcade.targets.micropython.features import Features
from breadcade.targets.micropython.syntax import bound, walk

LIBRARY = Path(breadcade.__file__).parent
INT_ENUMS = {"enum.IntEnum", "enum.IntFlag"}
ENUMS = {"enum.Enum", "enum.Flag", "enum.StrEnum", *INT_ENUMS}

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitOr: operator.or_, ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor, ast.USub: operator.neg, ast.Invert: operator.invert,
}  # fmt: skip


class Ref(NamedTuple):
    """A module, or something reached by attributes from one."""

    module: str
    path: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join((self.module, *self.path))


class Module:
    def __init__(self, name: str, source: str, file: str, package: bool = False) -> None:
        self.name = name
        self.file = file  # as messages and tracebacks show it
        self.package = name if package else name.rpartition(".")[0]
        self.library = name.partition(".")[0] == "breadcade"
        self.of_game = not self.library or name.startswith("breadcade.games.")
        # Its name on the board, where all modules share a folder.
        self.flat = ("bc_" if self.library else "my_") + name.removeprefix("breadcade.").replace(
            ".", "_" if self.library else "__"
        )
        try:
            self.tree = ast.parse(source)
        except SyntaxError as error:
            raise UserError(f"{file}:{error.lineno}: {error.msg}") from None
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        for each, node in bound(self.tree.body):
            self.bindings[each].append(node)
        self.rebound = {
            each for node in ast.walk(self.tree) if isinstance(node, ast.Global)
            for each in node.names
        }  # fmt: skip

    def refuse(self, node: ast.AST, message: str) -> UserError:
        return UserError(f"{self.file}:{getattr(node, 'lineno', 1)}: {message}")

    def origin(self, node: ast.ImportFrom) -> str:
        try:
            return resolve_name("." * node.level + (node.module or ""), self.package)
        except ImportError:
            raise self.refuse(node, "a relative import needs a package: drop the dot") from None

    def definition(self, name: str) -> ast.stmt | None:
        """The one statement at the top level that gives a name its value for good."""
        nodes = self.bindings.get(name, [])
        if len(nodes) != 1 or name in self.rebound:
            return None
        for statement in self.tree.body:
            if statement is nodes[0] or nodes[0] in _targets(statement):
                return statement
        return None


def _targets(statement: ast.stmt) -> list[ast.AST]:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple() | ast.Call()) | ast.Assign(targets):
            return list(targets)
        case ast.AnnAssign(target, value=ast.expr()):
            return [target]
    return []


class Program:
    """Reads modules as they are asked for. The game's own imports are found in `folders`."""

    def __init__(self, folders: list[Path], files: dict[str, Path]) -> None:
        self.folders = folders
        self.files = files  # the game's modules that CPython has already found
        self.modules: dict[str, Module | None] = {}
        self._following: set[Ref] = set()
        self._user_attributes: set[tuple[str, type]] = set()
        self._object_enum_kinds: set[str | None] | None = None
        self.features = Features()
        # Enums whose members the user's code can tell from their plain values.
        self.observed_enums: set[Ref] = set()
        # Names from the user's code.
        self.read_through_super: set[str] = set()
        self.class_tests: set[str] = set()
        self.looks_in_numbers = False  # with `in`: in a buffer of them, or among flags
        self._inverts = False  # with a `~` that no `&` masks

    def add(self, module: Module) -> Module:
        self.modules[module.name] = module
        if module.of_game:
            # All of the game's code has a say in what is constant, so read it now.
            masked: set[ast.AST] = set()
            for node in walk([module.tree]):
                match node:
                    case ast.Attribute(ast.Name("self")):
                        pass
                    case ast.Attribute(ast.Call(ast.Name("super")), name):
                        self.read_through_super.add(name)
                    case ast.Name("bytearray" | "array" | "IntFlag") if not module.library:
                        self.looks_in_numbers = True
                    case ast.BinOp(op=ast.BitAnd()) | ast.AugAssign(op=ast.BitAnd()):
                        masked.update(ast.iter_child_nodes(node))
                    case ast.UnaryOp(ast.Invert()) if not module.library and node not in masked:
                        self._inverts = True
                    case ast.Call(ast.Name("isinstance"), [_, kinds]):
                        self.class_tests.update(re.findall(r"\w+", ast.unparse(kinds)))
                    case ast.Assign(value=ast.BinOp(op=ast.BitOr()) as union):
                        # Whole names only: `Kind.A | Kind.B` is a value.
                        self.class_tests.update(ast.unparse(union).split(" | "))
                    case ast.MatchClass(kind):
                        self.class_tests.update(ast.unparse(kind).split("."))
                    case ast.Attribute(_, name, context) if not module.library:
                        self._user_attributes.add((name, type(context)))
                        self.looks_in_numbers |= name == "IntFlag"
                    case ast.Import(aliases):
                        for alias in aliases:
                            self.module(alias.name.partition(".")[0])
                            self.module(alias.name)
                    case ast.ImportFrom(names=aliases) if self.module(module.origin(node)):
                        for alias in aliases:
                            self.module(f"{module.origin(node)}.{alias.name}")
        return module

    def module(self, name: str) -> Module | None:
        """The library's or the game's module of this name; None for any other."""
        if name not in self.modules:
            self.modules[name] = None
            if path := self._find(name):
                package = path.is_dir() or path.name == "__init__.py"
                depth = name.count(".") + (path.name == "__init__.py")
                shown = "/".join(path.parts[-1 - depth :])
                source = "" if path.is_dir() else decode_source(path.read_bytes())
                self.add(Module(name, source, shown, package))
        return self.modules[name]

    def _find(self, name: str) -> Path | None:
        top, (parent, _, last) = name.partition(".")[0], name.rpartition(".")
        if name in self.files or (top in sys.stdlib_module_names and top not in self.files):
            return self.files.get(name)
        if not parent:
            folders = [LIBRARY.parent] if name == "breadcade" else self.folders
        else:
            outer = self._find(parent)
            if outer is None or not (outer.is_dir() or outer.name == "__init__.py"):
                return None
            folders = [outer if outer.is_dir() else outer.parent]
        for folder in folders:
            # By listing, since a file system may take `Sprite` for sprite.py.
            for path in sorted(folder.iterdir()):
                if path.name == last and (path / "__init__.py").is_file():
                    return path / "__init__.py"
                if path.name == f"{last}.py":
                    return path
            if any((folder / last).glob("*.py")):
                return folder / last
        return None

    def game_reads(self, *attributes: str) -> bool:
        return any((name, ast.Load) in self._user_attributes for name in attributes)

    def exported(self, module: Module) -> list[str]:
        """What `from module import *` brings."""
        listed = module.definition("__all__")
        if isinstance(listed, ast.Assign):
            return list(ast.literal_eval(listed.value))
        found = [name for name in module.bindings if name[0] not in "_*"]
        return found + [*self.exported(other) for other in self._starred(module)]

    def _starred(self, module: Module) -> list[Module]:
        nodes = [n for n in module.bindings.get("*", []) if isinstance(n, ast.ImportFrom)]
        return [other for node in nodes if (other := self.module(module.origin(node)))]

    def imported(self, module: Module, node: ast.AST, name: str) -> Ref | None:
        """What an import statement binds to `name`."""
        for alias in getattr(node, "names", []):
            if (alias.asname or alias.name.partition(".")[0]) == name:
                if isinstance(node, ast.ImportFrom):
                    origin = module.origin(node)
                    if origin == module.name and self.module(f"{origin}.{alias.name}"):
                        return Ref(f"{origin}.{alias.name}")
                    return self.member(Ref(origin), alias.name)
                return Ref(alias.name if alias.asname else name)
        return None

    def member(self, ref: Ref, name: str) -> Ref:
        """`ref.name`, followed through imports to where it is defined."""
        module = None if ref.path else self.module(ref.module)
        here = Ref(ref.module, (*ref.path, name))
        if module is None or here in self._following:
            return here
        self._following.add(here)
        try:
            nodes = module.bindings.get(name)
            if nodes:
                meanings = {self.imported(module, node, name) for node in nodes}
                steady = len(meanings) == 1 and name not in module.rebound
                return self._lasting(meanings.pop() if steady else None) or here
            for other in self._starred(module):
                if name in self.exported(other):
                    return self._lasting(self.member(Ref(other.name), name)) or here
            return Ref(str(here)) if self.module(str(here)) else here
        finally:
            self._following.remove(here)

    def _lasting(self, ref: Ref | None) -> Ref | None:
        """An import copies a variable, so it is the same thing only if that never changes."""
        module = self.module(ref.module) if ref and ref.path else None
        return ref if module is None or module.library or self.definition(ref) else None

    def resolve(self, module: Module, node: ast.AST) -> Ref | None:
        """What a name or dotted name means at the top level of a module."""
        match node:
            case ast.Name(name):
                ref = self.member(Ref(module.name), name)
                known = name in module.bindings or name in module.rebound
                known |= any(name in self.exported(other) for other in self._starred(module))
                return ref if known or ref != (module.name, (name,)) else Ref("builtins", (name,))
            case ast.Attribute(value, name) if outer := self.resolve(module, value):
                return self.member(outer, name)
        return None

    def definition(self, ref: Ref | None) -> tuple[Module, ast.stmt] | None:
        module = self.module(ref.module) if ref and len(ref.path) == 1 else None
        if ref is None or module is None or (ref.path[0], ast.Store) in self._user_attributes:
            return None
        statement = module.definition(ref.path[0])
        return (module, statement) if statement else None

    def base(self, module: Module, node: ast.expr) -> tuple[Module, ast.ClassDef] | None:
        """The class that a base names, with or without type arguments."""
        named = node.value if isinstance(node, ast.Subscript) else node
        match self.definition(self.resolve(module, named)):
            case other, ast.ClassDef() as parent:
                return other, parent
        return None

    def enum_kind(self, ref: Ref | None) -> str | None:
        """Which of the `enum` module's classes this one extends."""
        match self.definition(ref):
            case module, ast.ClassDef(bases=bases):
                for base in bases:
                    parent = self.resolve(module, base)
                    if kind := str(parent) if str(parent) in ENUMS else self.enum_kind(parent):
                        return kind
        return None

    def constant(self, ref: Ref | None) -> Any:
        """The number, string or tuple of them that a module-level name always has, or None."""
        if ref is None or ref in self._following:
            return None
        self._following.add(ref)
        try:
            match self.definition(ref):
                case module, ast.Assign([ast.Tuple(targets)], value):
                    values = self.evaluate(module, value)
                    place = [getattr(target, "id", "") for target in targets].index(ref.path[0])
                    return values[place] if values and len(values) == len(targets) else None
                case module, ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                    found = self.evaluate(module, value)
                    return found if isinstance(found, int | str | tuple) else None
            if len(ref.path) == 2:
                return self.plain_members(Ref(ref.module, ref.path[:1])).get(ref.path[1])
            return None
        finally:
            self._following.remove(ref)

    def plain_members(self, ref: Ref) -> dict[str, Any]:
        """The members of an enum, if plain numbers or strings can stand in for them."""
        kind, found = self.enum_kind(ref), self.definition(ref)
        if kind not in (*INT_ENUMS, "enum.StrEnum") or found is None:
            return {}
        module, node = found
        if not module.library and (
            self.is_observed(ref)
            or (kind in INT_ENUMS and self.game_reads("name", "value"))
            or (kind == "enum.IntFlag" and self._inverts)
        ):
            return {}
        members: dict[str, Any] = {}
        for statement in getattr(node, "body", []):
            match statement:
                case ast.Expr(ast.Constant()):
                    continue
                case ast.Assign([ast.Name(name)], ast.Call(function)) if (
                    str(self.resolve(module, function)) == "enum.auto"
                ):
                    members[name] = _automatic(kind, name, max(members.values(), default=0))
                case ast.Assign([ast.Name(name)], value) if isinstance(
                    given := self.evaluate(module, value), int if kind in INT_ENUMS else str
                ):
                    members[name] = given
                case _:
                    return {}
        return members

    def is_observed(self, enum: Ref) -> bool:
        return enum in self.observed_enums or enum.path[0] in self.class_tests

    def get_constant(self, module: Module, ref: Ref | None) -> Any:
        """`constant`, except that an observed enum of the library is objects to a user's module."""
        if ref and len(ref.path) == 2 and not module.library:
            if self.is_observed(Ref(ref.module, ref.path[:1])):
                return None
        return self.constant(ref)

    def has_int_members(self) -> bool:
        """Whether the user has an integer enum for which plain numbers cannot stand in."""
        return bool(self._find_object_enum_kinds() & INT_ENUMS)

    def has_str_members(self) -> bool:
        return "enum.StrEnum" in self._find_object_enum_kinds()

    def has_mixed_ordering(self) -> bool:
        """Whether an object may stand for a number, string or tuple in a comparison."""
        return self.has_int_members() or self.has_str_members() or self.features.has_named_tuples

    def _find_object_enum_kinds(self) -> set[str | None]:
        if self._object_enum_kinds is None:
            self._object_enum_kinds = set()
            for module in list(self.modules.values()):
                for name in module.bindings if module else ():
                    assert module is not None
                    ref = Ref(module.name, (name,))
                    if self.is_observed(ref) or not (module.library or self.plain_members(ref)):
                        self._object_enum_kinds.add(self._get_value_kind(ref))
        return self._object_enum_kinds

    def _get_value_kind(self, ref: Ref) -> str | None:
        """`enum_kind`, with an `int` or `str` mix-in counted as IntEnum or StrEnum."""
        kind, found = self.enum_kind(ref), self.definition(ref)
        bases = {ast.unparse(base) for base in getattr(found and found[1], "bases", [])}
        if kind and bases & {"int", "str"}:
            return "enum.IntEnum" if "int" in bases else "enum.StrEnum"
        return kind

    def evaluate(self, module: Module, node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | str() as value):
                return value
            case ast.Name() | ast.Attribute():
                return self.get_constant(module, self.resolve(module, node))
            case ast.Tuple(parts):
                values = tuple(self.evaluate(module, part) for part in parts)
                return values if all(isinstance(each, int | str) for each in values) else None
            case ast.Subscript(whole, index):
                row, place = self.evaluate(module, whole), self.evaluate(module, index)
                if isinstance(row, tuple) and isinstance(place, int) and 0 <= place < len(row):
                    return row[place]
            case ast.Call(ast.Name("range"), [limit]) if "range" not in module.bindings:
                count = self.evaluate(module, limit)
                return range(count) if isinstance(count, int) else None
            case ast.UnaryOp(op, operand):
                return calculate(op, self.evaluate(module, operand))
            case ast.BinOp(left, op, right):
                first, second = self.evaluate(module, left), self.evaluate(module, right)
                if isinstance(op, ast.Add) and isinstance(first, str) and isinstance(second, str):
                    return first + second
                return calculate(op, first, second)
        return None


def calculate(op: ast.AST, *operands: Any) -> int | None:
    """Whole-number arithmetic; None for anything else, which is left to the board."""
    if type(op) not in OPERATORS or not all(isinstance(each, int) for each in operands):
        return None
    if isinstance(op, ast.LShift | ast.RShift) and not 0 <= operands[1] <= 64:
        return None
    if isinstance(op, ast.FloorDiv | ast.Mod) and operands[1] == 0:
        return None
    result: int = OPERATORS[type(op)](*operands)
    return result


def _automatic(kind: str | None, name: str, highest: Any) -> Any:
    if kind == "enum.StrEnum":
        return name.lower()
    return 1 << highest.bit_length() if kind == "enum.IntFlag" else highest + 1
