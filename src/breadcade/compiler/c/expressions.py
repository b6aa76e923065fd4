"""Expressions in C, one leaf at a time."""

from collections.abc import Callable

from breadcade.compiler import ir, ranges
from breadcade.compiler.c import syntax
from breadcade.compiler.c.arithmetic import Arithmetic, Operand
from breadcade.compiler.c.storage import (
    CLASS_TAG,
    FLAG,
    Form,
    Layout,
    Leaf,
    Path,
    Storage,
    only_thing,
)
from breadcade.compiler.c.syntax import Code, Integer
from breadcade.compiler.ir import Expr
from breadcade.compiler.snapshot import ITEMS, Cell, Kind
from breadcade.compiler.types import (
    BOOL,
    NONE,
    Float,
    Int,
    Maybe,
    Ref,
    Seq,
    Str,
    Tup,
    Type,
    get_classes,
    is_exact_as_float,
    without_none,
)


class Expressions:
    def __init__(self, layout: Layout, variable: Callable[[str], Storage]) -> None:
        self.layout = layout
        self.variable = variable
        self.maths = Arithmetic(layout.word)
        self.word = Integer(layout.word, True)

    def scalar(self, e: Expr) -> Code:
        """A value that is one number, address or object."""
        t = without_none(e.type)
        forms: dict[type, Form] = {Int: "int", Float: "float", Str: "text"}
        return self.get(e, t.kind.root if isinstance(t, Seq) else forms.get(type(t), "ref"))

    def get(self, e: Expr, form: Form) -> Code:
        code = self.fetch(e, (), form)
        assert code, f"no {form} in {e}"
        return code

    def operand(self, e: Expr) -> Operand:
        assert isinstance(e.type, Int)
        return self.get(e, "int"), e.type.span

    def fetch(self, e: Expr, path: Path, form: Form, leaf: Leaf | None = None) -> Code | None:
        """One leaf of the value; None if it has no such leaf, or none that could go in `leaf`."""
        t = e.type
        for depth, index in enumerate(path):
            outer, t = t, without_none(t)
            if isinstance(t, Seq) and t.cls is tuple and index < t.lo:
                return self._from_table(
                    Expr("part", outer, (e,), path[:depth]), path[depth:], form, leaf
                )
            if not isinstance(t, Tup) or index >= len(t.items):
                return None
            t = t.items[index]
        inner = without_none(t)
        if form == "some" and not isinstance(t, Maybe):
            return self.maths.literal(int(t is not NONE))
        if form == "some":
            return None if isinstance(inner, Ref) else self._computed(e, path, form, FLAG)
        if form == "ref" and t is NONE:
            return self.maths.literal(0)
        match inner:
            case Int() | Float() if form == "class":
                if len(classes := get_classes(inner)) == 1:
                    return self.maths.literal(self.layout.get_class_tag(classes[0]))
                inner = CLASS_TAG
            case Float(integer=Int() as integer) if form == "int":
                if leaf and leaf.span and ranges.decide("==", integer.span, leaf.span) is False:
                    return None
                if integer.lo == integer.hi:
                    return self.maths.literal(integer.lo)
                if is_exact_as_float(inner):
                    return self._recover_integer(e, path, integer)
                inner = integer
            case Int() if form == "float":
                whole = self.fetch(e, path, "int")
                return syntax.real(float(inner.lo)) if inner.known else Code(f"(float){whole}")
            case Int() if form == "int":
                if leaf and leaf.span and ranges.decide("==", inner.span, leaf.span) is False:
                    return None
                if inner.lo == inner.hi:
                    return self.maths.literal(inner.lo)
            case Float() if form == "float":
                if inner.value is not None:
                    return syntax.real(inner.value)
            case Str() if form == "text":
                if inner.known:
                    return Code(self.layout.text(inner.text))
                form = "buffer" if inner.built else form
            case Ref() if form == "ref":
                if leaf and not any(kind.root in leaf.kinds for kind in inner.kinds):
                    return (
                        self.maths.literal(0)
                        if t is inner
                        else self._computed(e, path, form, inner)
                    )
                if t is inner and (thing := only_thing(t)):
                    return self.maths.literal(self.layout.number(thing))
            case Seq() if form is inner.kind.root:
                if thing := only_thing(inner):
                    return Code(self.layout.sequence(thing))
            case _:
                return None
        return self._computed(e, path, form, inner)

    def _recover_integer(self, e: Expr, path: Path, integer: Int) -> Code:
        """Convert the float leaf back to the int that it holds exactly, or give 0 for a float."""
        c_type = self.maths.type_for(integer.span)
        is_integer = self._test_class(self.fetch(e, path, "class"), get_classes(integer))
        return Code(f"{is_integer} ? ({c_type}){self.fetch(e, path, 'float')} : 0", c_type, False)

    def _test_class(self, tag: Code | None, classes: tuple[type, ...]) -> Code:
        tests = (f"{tag} == {self.layout.get_class_tag(cls)}" for cls in classes)
        return self._truth(" || ".join(tests))

    def _select_class_tag(self, e: Expr) -> Code:
        *tags, last = map(self.layout.get_class_tag, e.detail)
        choices = (f"{self.get(test, 'int')} ? {tag} : " for test, tag in zip(e.args[1:], tags))
        return Code(f"{''.join(choices)}{last}", self.word, False)

    def _from_table(self, table: Expr, path: Path, form: Form, leaf: Leaf | None) -> Code | None:
        """A tuple that is held by address, going where one is held by value."""
        t = without_none(table.type)
        assert isinstance(t, Seq)
        cell = t.kind.cell(ITEMS)
        if not t.exact and not cell.filled:
            return None
        item = Expr("load", t.kind.item(t.exact, path[0]), (table, ir.integer(path[0])), cell)
        code = self.fetch(item, path[1:], form, leaf)
        if code is None or t.exact:
            return code
        # The pointer is not to be followed if it, or a tuple around it, is None.
        whole, around = table.args[0], table.detail
        flags = [self.fetch(whole, around[:depth], "some") for depth in range(len(around) + 1)]
        tests = [str(flag) for flag in flags if flag and flag.value is None]
        return Code(f"{' && '.join(tests)} ? {code} : 0", code.type, False) if tests else code

    def _computed(self, e: Expr, path: Path, form: Form, t: Type) -> Code | None:
        op, args = e.op, e.args
        if op in ("read", "load"):
            storage = self.variable(e.detail) if op == "read" else self.layout.storage(e.detail)
            leaf = storage.leaf((path, form), t)
            place = leaf.name if op == "read" else self.place(e.detail, args, leaf)
            if form == "buffer" and not leaf.borrowed:
                return Code(f"BC_RAM_TEXT({place})", array=place)
            if op == "load" and self.layout.separate_flash and not e.detail.written:
                place = f"BC_ROM({storage.c_type(leaf)}, {place})"
            return Code(place, storage.integer(leaf))
        form = "text" if form == "buffer" else form
        if op == "tagged" and form == "class":
            return self._select_class_tag(e)
        if op in ("view", "raw", "tagged"):
            return self.fetch(args[0], path, form)
        if op == "tuple":
            return self.fetch(args[path[0]], path[1:], form)
        if op in ("item", "part"):
            return self.fetch(args[0], (*((e.detail,) if op == "item" else e.detail), *path), form)
        if op == "select":
            return self._select(e, path, form, t)
        return self._operation(e)

    def place(self, cell: Cell, target: tuple[Expr, ...], leaf: Leaf) -> str:
        """Where a leaf of an attribute or an item is."""
        layout, kind = self.layout, cell.kind
        if cell.name == ITEMS:
            index = self.operand(target[1])
            offset = self.maths.cast(index[0], self.maths.type_for(index[1]))
            item = f"{self.get(target[0], kind)}[{offset.text}]"
            return item if layout.storage(cell).single else f"{item}.{leaf.name}"
        if len(kind.things) == 1:
            return leaf.name
        owner, first = self.get(target[0], "ref"), layout.first_number(kind)
        at = f"{owner} - {first}" if owner.value is None else str(owner.value - first)
        return f"{layout.table(kind, cell.written)}[{at}].{leaf.name}"

    def _select(self, e: Expr, path: Path, form: Form, t: Type) -> Code:
        a, b = (self.fetch(arg, path, form) for arg in e.args[1:])
        result = self.maths.type_for(t.span) if isinstance(t, Int) else None
        if result:
            a, b = (self.maths.cast(code, result) if code else None for code in (a, b))
        return Code(f"{self.get(e.args[0], 'int')} ? {a or 0} : {b or 0}", result, False)

    def _operation(self, e: Expr) -> Code:
        op, args, t = e.op, e.args, e.type
        if op in ranges.OPPOSITE:
            if isinstance(args[0].type, Int):
                return self.maths.compare(op, *map(self.operand, args))
            return self._truth(f"{self.scalar(args[0])} {op} {self.scalar(args[1])}")
        if op in ("and", "or"):
            parts = [self.get(arg, "int") for arg in args]
            plain = [
                code.text if arg.op in (op, *ranges.OPPOSITE) else str(code)
                for arg, code in zip(args, parts)
            ]
            return self._truth((" && " if op == "and" else " || ").join(plain))
        if op == "not":
            return self._negation(args[0])
        if op == "none":
            return Code(f"!{self._presence(args[0])}", self.word)
        if op == "kind":
            return self._is_kind(args[0], e.detail.root)
        if op == "float":
            return self.get(args[0], op)
        if op == "class":
            return self._test_class(self.get(args[0], op), e.detail)
        if op == "helper":
            call = f"bc_{e.detail}({', '.join(self.scalar(arg).text for arg in args)})"
            return Code(call, self.maths.type_for(t.span) if isinstance(t, Int) else None)
        if op == "byte":
            text, at = self.get(args[0], "text"), self.get(args[1], "int")
            byte = f"{text.array}[{at.text}]" if text.array else f"bc_byte({text} + {at})"
            return Code(byte, Integer(8, False))
        unsigned = Integer(self.layout.word, False)
        if op == "len":
            assert isinstance(args[0].type, Seq)
            name = self.layout.length_function(args[0].type.kind.root)
            return Code(f"{name}({self.scalar(args[0]).text})", unsigned)
        if op == "address":
            return Code(f"({unsigned})(uintptr_t){self.scalar(args[0])}", unsigned)
        if isinstance(t, Float):
            return Code(
                f"{self.get(args[0], 'float')} {op} {self.get(args[1], 'float')}", None, False
            )
        assert isinstance(t, Int)
        a, b = map(self.operand, args)
        if op == "wrap":
            return self.maths.wrap(e.detail, a, b, t.hi.bit_length())
        return self.maths.operate(op, a, b, t.span)

    def _truth(self, text: str) -> Code:
        return Code(text, self.word, False)

    def _presence(self, e: Expr) -> Code:
        return self.get(e, "ref" if isinstance(without_none(e.type), Ref) else "some")

    def _negation(self, e: Expr) -> Code:
        if e.op == "none":
            return self._truth(f"{self._presence(e.args[0])} != 0")
        if e.op in ("==", "!=") or e.op in ranges.OPPOSITE and isinstance(e.args[0].type, Int):
            return self._operation(Expr(ranges.OPPOSITE[e.op], BOOL, e.args))
        return Code(f"!{self.get(e, 'int')}", self.word)

    def _is_kind(self, e: Expr, kind: Kind) -> Code:
        assert isinstance(e.type, Ref)
        number, first = self.get(e, "ref"), self.layout.first_number(kind)
        last = first + len(kind.things) - 1
        if first == last:
            return self._truth(f"{number} == {first}")
        others = [self.layout.first_number(other.root) for other in e.type.kinds]
        tests = [f"{number} >= {first}"] * (min(others) < first)
        tests += [f"{number} <= {last}"] * (max(others) > first)
        return self._truth(" && ".join(tests))
