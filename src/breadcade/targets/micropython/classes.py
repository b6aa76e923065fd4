"""Enums, dataclasses and named tuples, written out as the plain classes that MicroPython has."""

import ast
from typing import Any, NamedTuple

from breadcade.targets.micropython.passes import ENUM_TEXT, LOWERED, StatementPass
from breadcade.targets.micropython.program import ENUMS, Module, Ref
from breadcade.targets.micropython.syntax import expression, names, placed, statements

MEMBER_CLASSES = {
    "enum.Enum": "Member", "enum.IntEnum": "IntMember",
    "enum.Flag": "FlagMember", "enum.IntFlag": "IntFlagMember",
}  # fmt: skip


class Field(NamedTuple):
    options: dict[str, ast.expr]  # as `dataclasses.field` takes them
    node: ast.AnnAssign

    def has(self, option: str, otherwise: bool = True) -> bool:
        return bool(getattr(self.options.get(option), "value", otherwise))


class Classes(StatementPass):
    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        self.generic_visit(node)
        for base in node.bases:
            meaning = self.meaning(base)
            if kind := meaning if meaning in ENUMS else self.program.enum_kind(self.ref(base)):
                return self.enum(node, kind)
            if meaning == "typing.NamedTuple":
                node.bases = []
                return self.record(node, "Row", {"frozen": True})
        for decorator in node.decorator_list:
            if self.meaning(getattr(decorator, "func", decorator)) == "dataclasses.dataclass":
                node.decorator_list.remove(decorator)
                options = {
                    str(each.arg): bool(getattr(each.value, "value", True))
                    for each in getattr(decorator, "keywords", [])
                }
                return self.record(node, "Record", options)
        return node

    def enum(self, node: ast.ClassDef, kind: str) -> list[ast.stmt]:
        mixins = [self.meaning(base) for base in node.bases]
        if "builtins.int" in mixins or "builtins.str" in mixins:
            if kind == "enum.Enum":  # whose members are still shown by name
                node.body[:0] = statements("__str__ = M.__str__", M=self.borrow(LOWERED, "Member"))
            kind = "enum.IntEnum" if "builtins.int" in mixins else "enum.StrEnum"
        parents = [base for base in node.bases if self.program.enum_kind(self.ref(base))]
        others = [b for b in node.bases if b not in parents and self.program.base(self.module, b)]
        inherited = [expression("PARENT.member_class", PARENT=parent) for parent in parents]
        node.bases = others + (inherited or [self.get_member_class(node, kind)])
        node.decorator_list = [d for d in node.decorator_list if self.meaning(d) != "enum.unique"]
        members: list[str] = []
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), value=ast.expr() as value
                ) if not name.startswith("_") and not isinstance(value, ast.Lambda):
                    if isinstance(value, ast.Call) and self.meaning(value.func) == "enum.auto":
                        statement.value = _automatic(kind, name, members)
                    members.append(name)
                case ast.Assign([ast.Tuple(targets)]):
                    members += names(targets)
                case ast.FunctionDef(
                    args=ast.arguments(args=[ast.arg(first), *_]),
                    decorator_list=[ast.Name("classmethod")],
                ):
                    statement.body[:0] = statements("CLS = CLS._family", CLS=first)
        maker = self.borrow(LOWERED, "Enumeration")
        # Where values take the place of `Kind.ONE`, they do so in `Kind(1)` and in loops too.
        folded = (
            not self.module.library
            and len(self.scopes) == 1
            and bool(self.program.plain_members(Ref(self.module.name, (node.name,))))
        )
        made = f"E = MAKE(E, {tuple(members)!r}, {folded})"
        return [node, *statements(made, E=node.name, MAKE=maker)]

    def get_member_class(self, node: ast.ClassDef, kind: str) -> ast.expr:
        if kind != "enum.StrEnum":
            return self.borrow(LOWERED, MEMBER_CLASSES[kind])
        if self.program.plain_members(Ref(self.module.name, (node.name,))):
            return self.borrow(LOWERED, "StrMember")
        return self.borrow(ENUM_TEXT, "TextMember")

    def fields(self, module: Module, node: ast.ClassDef, own: bool = True) -> dict[str, Field]:
        found: dict[str, Field] = {}
        for base in reversed(node.bases):
            if parent := self.program.base(module, base):
                found |= self.fields(*parent, bool(parent[1].decorator_list))
        for each in node.body if own else ():
            match each:
                case ast.AnnAssign(ast.Name(name), annotation, value):
                    if "ClassVar" in ast.unparse(annotation):
                        continue
                    options = {"default": value} if value else {}
                    if isinstance(value, ast.Call):
                        if self.program.resolve(module, value.func) == Ref(
                            "dataclasses", ("field",)
                        ):
                            options = {str(word.arg): word.value for word in value.keywords}
                    found[name] = Field(options, each)
        return found

    def record(self, node: ast.ClassDef, base: str, options: dict[str, bool]) -> ast.ClassDef:
        """Defaults and factories are kept in the class, where a subclass finds them too."""
        fields = self.fields(self.module, node)
        positional = ["self"]
        named: list[str] = []
        body: list[str] = []
        unset = self.borrow(LOWERED, "UNSET").id
        # Unless the error can be caught, a program that assigns to a field fails on the PC too.
        is_frozen = options.get("frozen") and self.program.features.catches_attribute_error
        assignment = "object.__setattr__(self, {!r}, {})" if is_frozen else "self.{} = {}"
        for name, field in fields.items():
            default = ""
            if "default_factory" in field.options:
                default = f"self._new_{name}[0]()"
            elif "default" in field.options:
                default = f"self._default_{name}[0]"
            if field.node in node.body:
                field.node.value = field.options.get("default")
                if factory := field.options.get("default_factory"):
                    field.node.target = ast.Name(f"_new_{name}", ast.Store())
                    field.node.value = ast.Tuple([factory], ast.Load())
                elif field.node.value:
                    # A later change to the class attribute does not change the default.
                    index = node.body.index(field.node) + 1
                    node.body[index:index] = statements(f"_default_{name} = ({name},)")
            if field.has("init"):
                by_name = field.has("kw_only", options.get("kw_only", False))
                (named if by_name else positional).append(f"{name}={unset}" if default else name)
                value = f"{default} if {name} is {unset} else {name}" if default else name
                body.append(assignment.format(name, value))
            elif default:
                body.append(assignment.format(name, default))
        body.append("self.__post_init__()")
        signature = ", ".join(positional + ["*"] * bool(named) + named)
        compared = tuple(name for name, field in fields.items() if field.has("compare"))
        made = f"_fields = {tuple(fields)!r}\n_compared = {compared!r}\n"
        made += f"__match_args__ = {tuple(each.partition('=')[0] for each in positional[1:])!r}\n"
        hidden = tuple(name for name, field in fields.items() if not field.has("repr"))
        if not options.get("repr", True):  # the inherited one shows only the inherited fields
            hidden += tuple(name for name, field in fields.items() if field.node in node.body)
        if hidden:
            made += f"_hidden = {hidden!r}\n"
        if not options.get("eq", True):
            made += "def __eq__(self, other): return self is other\n"
            made += "def __hash__(self): return id(self)\n"
        if is_frozen:
            made += f"__setattr__ = __delattr__ = {self.borrow(LOWERED, 'reject_assignment').id}\n"
        # A generated method overrides one that is inherited from any other base.
        for option in ("repr", "eq") if node.bases else ():
            if options.get(option, True):
                made += f"__{option}__ = {self.borrow(LOWERED, base).id}.__{option}__\n"
        if options.get("init", True):
            made += f"def __init__({signature}): {'; '.join(body)}"
        # First, so that a method the class writes for itself takes the place of one of these.
        node.body[:0] = placed(statements(made), node)
        if not self.extends_record(self.module, node):
            node.bases.append(self.borrow(LOWERED, base))
        return node

    def extends_record(self, module: Module, node: ast.ClassDef) -> bool:
        for base in node.bases:
            parent = self.program.base(module, base)
            if parent and (parent[1].decorator_list or self.extends_record(*parent)):
                return True
        return False


def _automatic(kind: str, name: str, earlier: list[str]) -> ast.expr:
    if kind == "enum.StrEnum":
        return ast.Constant(name.lower())
    if not earlier:
        return ast.Constant(1)
    if kind.endswith("Flag"):
        return expression(f"1 << len(bin({' | '.join(earlier)}).lstrip('0b'))")
    return expression(f"max([{', '.join(earlier)}]) + 1")
