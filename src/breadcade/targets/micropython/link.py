"""Names: typing goes, constants are folded, and imports point at the board's modules."""

import ast
import builtins
import sys
from typing import Any

from breadcade.targets.micropython.passes import LOWERED, MAPPINGS, MISSING, POLYFILLS, Pass
from breadcade.targets.micropython.program import Ref, calculate
from breadcade.targets.micropython.syntax import blocks, expression, integer, number, placed, walk

# Modules of which nothing is left once the other passes have run.
ERASED = {"__future__", "typing", "typing_extensions", "collections.abc", "abc"}
LOWERED_NAMES = {
    "enum": "Enum IntEnum StrEnum Flag IntFlag auto unique",
    "dataclasses": "dataclass field",
}

# What stock MicroPython has. Where a module is much smaller than CPython's, its names.
ON_BOARD = {
    "array": "array",
    "collections": "deque namedtuple OrderedDict",
    "heapq": "heapify heappop heappush",
    "math": "acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp"
    " expm1 fabs factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma"
    " log log10 log2 modf nan pi pow radians sin sinh sqrt tan tanh tau trunc",
    "random": "choice getrandbits randint random randrange seed uniform",
    "struct": "calcsize pack pack_into unpack unpack_from",
    "time": "gmtime localtime mktime sleep sleep_ms sleep_us ticks_add ticks_cpu ticks_diff"
    " ticks_ms ticks_us time time_ns",
} | dict.fromkeys(
    "binascii builtins cmath errno esp esp32 framebuf gc hashlib io json machine micropython"
    " neopixel os re rp2 select sys uctypes".split(),
    "",
)

STAND_INS = {
    "breadcade.portable.utf8": Ref("breadcade.chips.micropython.strings", ("utf8",)),
    "breadcade.portable.address": Ref("uctypes", ("addressof",)),
    **{f"breadcade.portable.mem{n}": Ref("machine", (f"mem{n}",)) for n in (8, 16, 32)},
    **{f"math.{name}": Ref(MISSING, (name,)) for name in "dist gcd hypot isqrt".split()},
    **{f"random.{name}": Ref(MISSING, (name,)) for name in "choices sample shuffle".split()},
    **{
        f"json.{name}": Ref(f"{POLYFILLS}.json_codec", (name,))
        for name in "dump dumps load loads".split()
    },
    "json.JSONDecodeError": Ref("builtins", ("ValueError",)),
    "random.getrandbits": Ref(MISSING, ("getrandbits",)),
    "collections.OrderedDict": Ref(MAPPINGS, ("OrderedDict",)),
    "collections.deque": Ref(MISSING, ("Deque",)),
    "collections.namedtuple": Ref(LOWERED, ("named_row",)),
}
# A kernel's annotations are reduced to viper's types.
KERNEL_TYPES = {
    "builtins.int": "int", "builtins.bool": "bool", "breadcade.portable.Long": "int",
    "breadcade.portable.U8": "int", "breadcade.portable.U16": "int",
    "breadcade.portable.U32": "int", "builtins.bytes": "ptr8", "builtins.bytearray": "ptr8",
    "breadcade.portable.Bytes": "ptr8", "breadcade.portable.Words": "ptr16",
}  # fmt: skip
NUMBERS = {"builtins.int", "builtins.float", "breadcade.engine.font.Align"}
KERNEL = "_bc_kernel"
NATIVE = "_bc_native"
BUILTIN_TYPES = {
    f"builtins.{name}" for name in "bool bytes bytearray dict float frozenset int list object"
    " set str tuple type".split()
} | {"collections.deque", "collections.OrderedDict", "array.array"}  # fmt: skip


class Link(Pass):
    in_kernel = False
    guarded = False  # inside a `try` that catches a failed import

    def generic_visit(self, node: ast.AST) -> Any:
        filled = list(blocks(node))
        super().generic_visit(node)
        for block in filled:
            if not block and block is not getattr(node, "orelse", None):
                block.append(ast.Pass())
        return node

    # Typing.

    def typing(self, node: ast.AST) -> bool:
        ref = self.ref(node.value if isinstance(node, ast.Subscript) else node)
        name = str(ref)
        return ref is not None and any(f"{name}.".startswith(f"{each}.") for each in ERASED)

    def is_type(self, node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                return any(self.is_type(side) or _is_none(side) for side in (left, right))
            case ast.Subscript(value):
                return self.is_type(value) and not self.program.enum_kind(self.ref(value))
        match self.program.definition(self.ref(node)):
            case module, ast.Assign(value=alias) | ast.AnnAssign(value=alias):
                if isinstance(alias, ast.BinOp | ast.Subscript):
                    return Link(self.program, module, {}).is_type(alias)
        return self.typing(node) or self.is_class(node)

    def is_class(self, node: ast.expr) -> bool:
        found = self.program.definition(self.ref(node))
        return isinstance(found[1], ast.ClassDef) if found else self.meaning(node) in BUILTIN_TYPES

    def union(self, kinds: list[ast.expr]) -> ast.expr:
        """On the board it is a tuple, which `isinstance` takes."""
        return ast.Call(self.borrow(MISSING, "union"), [self.visit(each) for each in kinds], [])

    def kernel_type(self, annotation: ast.expr | None) -> ast.expr:
        return ast.Name(KERNEL_TYPES.get(self.meaning(annotation), "object"), ast.Load())

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        meanings = [self.meaning(each) for each in node.decorator_list]
        if "typing.overload" in meanings:
            return None
        outer, self.in_kernel = self.in_kernel, "breadcade.portable.kernel" in meanings
        node.decorator_list = [
            each
            for each, meaning in zip(node.decorator_list, meanings)
            if not self.typing(each) and not meaning.startswith("breadcade.portable.")
        ]
        # For thumb/shortcuts.py.
        owners = [getattr(scope, "name", "") for scope, _ in self.scopes]
        vars(node)["origin"] = ".".join([self.module.name, *owners])
        vars(node)["numbers"] = [
            each.arg for each in node.args.args if self.meaning(each.annotation) in NUMBERS
        ]
        returns = self.kernel_type(node.returns)
        node.returns = None
        node.type_params = []
        self.generic_visit(node)
        if self.in_kernel:
            node.decorator_list.append(ast.Name(KERNEL, ast.Load()))
            node.returns = returns
        self.in_kernel = outer
        return node

    def visit_arguments(self, node: ast.arguments) -> Any:
        node.args, node.posonlyargs = node.posonlyargs + node.args, []
        # Defaults belong to the scope around the function.
        scope = self.scopes.pop()
        self.generic_visit(node)
        self.scopes.append(scope)
        return node

    def visit_arg(self, node: ast.arg) -> Any:
        node.annotation = self.kernel_type(node.annotation) if self.in_kernel else None
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        node.bases = [base for base in node.bases if not self.typing(base)]
        node.keywords = [each for each in node.keywords if not self.typing(each.value)]
        node.decorator_list = [each for each in node.decorator_list if not self.typing(each)]
        node.type_params = []
        if node.keywords:
            raise self.module.refuse(node, "MicroPython has no metaclasses: use a plain class")
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None:
            return None
        value = self.visit(node.value)
        if self.in_kernel and isinstance(node.target, ast.Name):
            node.annotation, node.value = self.kernel_type(node.annotation), value
            return node
        return ast.copy_location(ast.Assign([self.visit(node.target)], value), node)

    def visit_TypeAlias(self, node: ast.TypeAlias) -> Any:
        return ast.copy_location(ast.Assign([node.name], ast.Name("object", ast.Load())), node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        kinds = getattr(node.slice, "elts", [node.slice])
        match self.meaning(node.value):
            case "typing.Union":
                return self.union(kinds)
            case "typing.Optional":
                return self.union([*kinds, ast.Constant(None)])
        if getattr(node.value, "id", "") in ("_bc_DictBase", "_bc_frozendict"):
            return node.value
        return self.visit(node.value) if self.is_type(node) else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        meaning = self.meaning(node.func)
        if meaning == "typing.cast":
            return self.visit(node.args[1])
        if meaning == "math.floor" and self.module.library:
            # The board's own floor converts an int to a float, which allocates and rounds.
            return expression("int(X // 1)", X=self.visit(node.args[0]))
        if meaning == "typing.NewType":
            return ast.parse("lambda value: value", mode="eval").body
        if meaning == "typing.NamedTuple":
            raise self.module.refuse(node, "write this NamedTuple as a class")
        if self.typing(node.func):
            return ast.Name("object", ast.Load())
        if meaning in ("builtins.isinstance", "builtins.issubclass") and len(node.args) == 2:
            kinds = self.classes(node.args[1])
            if not self.module.library and not all(map(self.is_single_class, kinds)):
                # One may be a tuple itself, and MicroPython does not look inside.
                node.args = [self.visit(node.args[0]), self.union(kinds)]
                return node
            kinds += [*self.list_substitute_classes(kind) for kind in kinds]
            node.args[1] = kinds[0] if len(kinds) == 1 else ast.Tuple(kinds)
        return self.generic_visit(node)

    def is_single_class(self, node: ast.expr) -> bool:
        is_generated = not getattr(node, "lineno", 0)
        return is_generated or self.is_class(node) or self.meaning(node).startswith("builtins.")

    def list_substitute_classes(self, node: ast.expr) -> list[ast.expr]:
        """The board's classes for values that are instances of the built-in `node` in CPython."""
        if self.module.library or not getattr(node, "lineno", 0):
            return []
        program = self.program
        match self.meaning(node):
            case "builtins.int":
                members = [self.borrow(LOWERED, "IntMember")] if program.has_int_members() else []
                return [self.builtin("bool"), *members]
            case "builtins.str" if program.has_str_members():
                return [self.borrow(LOWERED, "TextBase")]
            case "builtins.tuple" if program.features.has_named_tuples:
                return [self.borrow(LOWERED, "Row")]
            case "builtins.dict" if program.features.has_mapping_classes:
                return [self.borrow(MAPPINGS, "DictBase")]
        return []

    def classes(self, node: ast.expr) -> list[ast.expr]:
        """What the second argument of `isinstance` lists, as MicroPython takes them."""
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                return self.classes(left) + self.classes(right)
            case ast.Tuple(parts):
                return [*self.classes(part) for part in parts]
            case ast.Constant(None):
                return [ast.Call(self.builtin("type"), [node], [])]
            case ast.Name() | ast.Attribute() if self.typing(node):
                message = f"MicroPython cannot test for {ast.unparse(node)}: name the classes"
                raise self.module.refuse(node, message)
        if self.program.enum_kind(self.ref(node)):
            return [ast.Attribute(node, "member_class", ast.Load())]
        return [node]

    # Constants.

    def visit_If(self, node: ast.If) -> Any:
        if self.meaning(node.test).startswith(f"{POLYFILLS}.config."):
            taken = node.body if self.program.constant(self.ref(node.test)) else node.orelse
            return [] if not taken else self.generic_visit(ast.Module(taken, [])).body
        if self.meaning(node.test) in ("typing.TYPE_CHECKING", "breadcade.portable.ON_HOST") or (
            ast.unparse(node.test) == "__name__ == '__main__'"
        ):
            return self.generic_visit(ast.Module(node.orelse, [])).body
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if self.is_type(node):
            return self.union([node.left, node.right])
        self.generic_visit(node)
        value = calculate(node.op, integer(node.left), integer(node.right))
        return node if value is None else number(value)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        value = calculate(node.op, integer(node.operand))
        return node if value is None else number(value)

    def visit_Name(self, node: ast.Name) -> Any:
        return self.visit_Attribute(node)

    def visit_Attribute(self, node: ast.Attribute | ast.Name) -> Any:
        ref = self.ref(node) if isinstance(node.ctx, ast.Load) else None
        if ref is None:
            return self.generic_visit(node)
        if str(ref) == "breadcade.chips.micropython.NATIVE":
            return ast.Name(NATIVE, ast.Load())
        if str(ref) == "typing.TYPE_CHECKING":
            return ast.Constant(False)
        if self.typing(node):
            return ast.Name("object", ast.Load())
        if isinstance(value := self.program.get_constant(self.module, ref), int):
            return number(value)
        if ref.path[-1:] in (("name",), ("value",)) and len(ref.path) == 3:
            members = self.program.plain_members(Ref(ref.module, ref.path[:1]))
            if ref.path[1] in members:
                value = members[ref.path[1]] if ref.path[2] == "value" else ref.path[1]
                return number(value) if isinstance(value, int) else ast.Constant(value)
        if stand_in := self.find_stand_in(ref):
            return self.borrow(stand_in.module, stand_in.path[0])
        target = self.program.module(ref.module)
        if target is None:
            if len(ref.path) == 1 and ref.module != "builtins":
                self.need(node, ref.module, ref.path[0], used=True)
        elif isinstance(node, ast.Attribute) and not ref.path:
            self.prelude[target.flat] = ast.Import([ast.alias(target.name, target.flat)])
            return ast.Name(target.flat, ast.Load())
        elif isinstance(node, ast.Attribute) and len(ref.path) == 1 and target.library:
            return self.borrow(ref.module, ref.path[0])
        return self.generic_visit(node)

    def find_stand_in(self, ref: Ref) -> Ref | None:
        """The library uses the board's own version of a standard module."""
        is_native = self.module.library and not ref.module.startswith("breadcade")
        return None if is_native and ref.module != "math" else STAND_INS.get(str(ref))

    # Imports. Each becomes one statement that names a module in full, and always has an `as`.

    def need(self, node: ast.AST, module: str, name: str = "", used: bool = False) -> None:
        """Refuse what the board lacks. In the library, that is left until it is reached."""
        if self.guarded or self.module.library or f"{module}.{name}" in STAND_INS:
            return
        if module in LOWERED_NAMES:
            if name and (used or name not in LOWERED_NAMES[module].split()):
                message = f"{module}.{name} cannot be used like this on MicroPython"
                raise self.module.refuse(node, message + ": write out what it does")
        elif module not in ON_BOARD:
            raise self.module.refuse(node, missing(module))
        elif name and ON_BOARD[module] and name not in ("*", *ON_BOARD[module].split()):
            raise self.module.refuse(
                node, f"MicroPython's {module} has no {name}: write it out, or use one of"
                f" {', '.join(ON_BOARD[module].split())}",
            )  # fmt: skip

    def visit_Try(self, node: ast.Try) -> Any:
        outer = self.guarded
        caught = " ".join(
            ast.unparse(each.type) if each.type else "Exception" for each in node.handlers
        )
        self.guarded |= any(n in caught for n in ("ImportError", "ModuleNotFound", "Exception"))
        self.generic_visit(node)
        self.guarded = outer
        return node

    def visit_Import(self, node: ast.Import) -> Any:
        found: list[ast.stmt] = []
        for alias in node.names:
            local = alias.asname or alias.name.partition(".")[0]
            found += self.bind(node, local, Ref(alias.name if alias.asname else local))
            if alias.name != local and not alias.asname:
                found += self.bind(node, "_bc_imported", Ref(alias.name))
        return found

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        origin = self.module.origin(node)
        source = self.program.module(origin)
        if source and node.names[0].name == "*":
            node.names = [ast.alias(name) for name in self.program.exported(source)]
        found: list[ast.stmt] = []
        for alias in node.names:
            local = alias.asname or alias.name
            ref = self.program.imported(self.module, node, local)
            assert ref is not None
            if source and not source.library and source is not self.module:
                # Its top level must run, wherever the name itself is from.
                found += self.bind(node, "_bc_imported", Ref(origin))
            found += self.bind(node, local, ref)
            if local == "*":
                found += self.starred(node, origin)
        return list({ast.dump(each): each for each in found}.values())

    def starred(self, node: ast.ImportFrom, origin: str) -> list[ast.stmt]:
        """Stand-ins for what the game expects `import *` to bring, and the board's module lacks."""
        found: list[ast.stmt] = []
        for each in walk([self.module.tree]):
            match each:
                case ast.Name(name) if self.meaning(each) == f"builtins.{name}":
                    if stand_in := STAND_INS.get(f"{origin}.{name}"):
                        found += self.bind(node, name, stand_in)
                    elif name not in vars(builtins) and hasattr(sys.modules.get(origin), name):
                        self.need(each, origin, name)
        return found

    def bind(self, node: ast.stmt, local: str, ref: Ref) -> list[ast.stmt]:
        if ref.module in ERASED or str(ref) in ERASED:
            return []
        if self.program.module(ref.module) is None:
            self.need(node, ref.module, "".join(ref.path))
        if ref.module in LOWERED_NAMES or self.find_stand_in(ref):
            return []
        if not ref.path:
            return placed([ast.Import([ast.alias(ref.module, local)])], node)
        alias = ast.alias(ref.path[0], None if local == "*" else local)
        return placed([ast.ImportFrom(ref.module, [alias], 0)], node)


def missing(module: str) -> str:
    return (
        f"MicroPython has no module '{module}', and set-up runs on the board: do without it, or"
        " work the values out on the PC and paste them in"
    )


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
