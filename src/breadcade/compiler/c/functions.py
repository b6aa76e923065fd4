"""Statements and functions in C."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from breadcade.compiler import ir
from breadcade.compiler.analysis import Variant
from breadcade.compiler.c import pairs, syntax
from breadcade.compiler.c.expressions import Expressions
from breadcade.compiler.c.storage import FLAG, Key, Leaf, Storage, leaves
from breadcade.compiler.c.syntax import Names
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import report_internal_errors
from breadcade.compiler.snapshot import Cell
from breadcade.compiler.types import BOOL, Float, Int, Str, Type, holds

if TYPE_CHECKING:
    from breadcade.compiler.c.unit import Unit

SET: Key = (), "set"
GO_BETWEEN = re.compile(r"(t\d+) = (.*;)\n(\w+ = |return )\1;")
Labels = frozenset[ir.Label]


def indent(lines: Iterable[str]) -> list[str]:
    return ["    " + line for line in lines]


class Function:
    def __init__(self, unit: Unit, variant: Variant) -> None:
        self.unit = unit
        self.layout = unit.layout
        self.variant = variant
        self.names = Names(unit.exported)
        self.variables: dict[str, Storage] = {}
        self.c = Expressions(unit.layout, self.variable)
        self.result = Storage(self.layout, "value", Names(), False, self.least)
        self.result.admit(variant.result.type)
        self.assigned: set[str] = set()
        self.scoped: set[Leaf] = set()
        self.labels: dict[ir.Label, str] = {}
        self.loops: list[tuple[Labels, set[ir.Label]]] = []
        self.temporaries = 0
        for statement in ir.walk(variant.body):
            self._survey(statement)
        self.parameters: list[tuple[int, Key, Leaf]] = []
        self.find_parameters()

    @property
    def least(self) -> int:
        """Narrow variables are cheaper only on a chip with narrow registers."""
        return 32 if self.layout.word == 32 else 8

    def variable(self, key: str) -> Storage:
        if key not in self.variables:
            name = key.partition("#")[0]
            self.temporaries += not name
            name = name or f"t{self.temporaries}"
            self.variables[key] = Storage(self.layout, name, self.names, False, self.least)
        return self.variables[key]

    def _survey(self, statement: ir.Statement) -> None:
        """Give storage to all that is read, before anything that assigns it is written out."""
        stack = ir.expressions(statement)[::-1]
        while stack:
            e = stack.pop()
            if not e.type.known:
                if e.op == "read":
                    self.variable(e.detail).admit(e.type)
                elif e.op == "load":
                    self.layout.storage(e.detail).admit(e.type)
                stack += e.args
        if isinstance(statement, ir.Assign):
            self.assigned.add(statement.name)
        elif isinstance(statement, ir.Require) and not statement.needless:
            what = statement.what
            (self.variable(what) if isinstance(what, str) else self.layout.storage(what)).leaf(
                SET, FLAG
            )
        elif isinstance(statement, ir.Write) and statement.result:
            self.variable(statement.result.detail).admit(statement.result.type)

    def find_parameters(self) -> None:
        self.parameters = []
        for index, name in enumerate(self.variant.source.parameters):
            given = dict(leaves(self.variant.parameters[index].type))
            for key, leaf in self.variable(name).leaves.items():
                leaf.borrowed = key[1] == "buffer" and name not in self.assigned
                if key in given or key[1] in ("class", "int") or name in self.assigned:
                    self.parameters.append((index, key, leaf))

    @property
    def result_type(self) -> str:
        if not self.result.single:
            return f"struct {self.unit.names[self.variant]}_result"
        return next((self.result.c_type(leaf) for leaf in self.result.leaves.values()), "void")

    def call(self, caller: Expressions, args: list[Expr]) -> str:
        passed = []
        for index, (path, form), leaf in self.parameters:
            code = caller.fetch(args[index], path, "text" if form == "buffer" else form, leaf)
            passed.append(code.text if code else "0")
        return f"{self.unit.names[self.variant]}({', '.join(passed)})"

    def definition(self, attribute: str) -> list[str]:
        self.labels.clear()
        body = self.block(self.variant.body, frozenset())
        if body[-1:] == ["return;"]:
            body.pop()
        source = self.variant.source
        heading, copies, passed = [], [], set()
        for index, _, leaf in self.parameters:
            storage = self.variable(source.parameters[index])
            if leaf.form == "buffer" and not leaf.borrowed:
                heading.append(f"bc_text bc_{leaf.name}_given")
                copies.append(
                    f"bc_text_copy({leaf.name}, bc_{leaf.name}_given, sizeof {leaf.name});"
                )
            else:
                heading.append(storage.declaration(leaf))
                passed.add(leaf)
        lines = []
        if not self.result.single:
            members = [f"{self.result.declaration(leaf)};" for leaf in self.result.leaves.values()]
            lines += [f"{self.result_type} {{ {' '.join(members)} }};", ""]
            copies.append(f"{self.result_type} bc_result = {{0}};")
        name = self.unit.names[self.variant]
        place = self.unit.place_of(self.variant)
        lines.append(syntax.comment(f"{self.variant.function.__qualname__}, {place}"))
        words = ["static", attribute, self.result_type, f"{name}({', '.join(heading) or 'void'})"]
        lines += [" ".join(filter(None, words)), "{"]
        return (
            lines + indent(self._declarations(passed | self.scoped, body) + copies + body) + ["}"]
        )

    def _declarations(self, elsewhere: set[Leaf], body: list[str]) -> list[str]:
        used = set(re.findall(r"\w+", " ".join(body)))
        by_type: dict[str, list[str]] = {}
        lines = []
        for storage in self.variables.values():
            for leaf in storage.leaves.values():
                if leaf in elsewhere or (leaf.name not in used and leaf.form != "buffer"):
                    continue
                if leaf.form == "buffer":
                    lines.append(f"{storage.declaration(leaf)};")
                elif "*" in (c_type := storage.c_type(leaf)):
                    lines.append(f"{storage.declaration(leaf)} = 0;")
                else:
                    by_type.setdefault(c_type, []).append(f"{leaf.name} = 0")
        for c_type, names in by_type.items():
            lines += [
                f"{c_type} {', '.join(names[at : at + 6])};" for at in range(0, len(names), 6)
            ]
        return lines

    def block(self, body: list[ir.Statement], ends: Labels, turn: bool = False) -> list[str]:
        """Running off its end reaches the labels `ends`, and with `turn` a loop's next turn."""
        lines = []
        if self.layout.word == 32 and len(body) > 1 and (pair := pairs.joined(self.c, *body[-2:])):
            return [*self.block(body[:-2], frozenset()), pair]
        for statement in body[:-1]:
            lines += self.statement(statement, frozenset(), False)
        return lines + self.statement(body[-1], ends, turn) if body else []

    def statement(self, s: ir.Statement, ends: Labels, turn: bool) -> list[str]:
        match s:
            case ir.Line():
                return self._line(s, ends, turn)
            case ir.Assign():
                storage = self.variables.get(s.name)
                lines = self.put(storage, s.value, lambda leaf: leaf.name) if storage else []
                if s.value.op == "load" and lines:
                    return self._atomic(s.value.detail, lines)
                return lines
            case ir.Store():
                storage = self.layout.storage(s.cell)
                lines = self.put(
                    storage, s.value, lambda leaf: self.c.place(s.cell, s.target, leaf)
                )
                return self._atomic(s.cell, lines)
            case ir.If():
                return self._if(s, ends, turn)
            case ir.Call():
                return self._blaming(s, self._call(s))
            case ir.Do():
                return [self._do(s)]
            case ir.Write():
                into = self.c.get(s.result, "text").array if s.result else ""
                return [f"bc_write_to({into});" if into else "bc_out = 0;", *map(self._do, s.steps)]
            case ir.Loop():
                return self._loop(s, ends)
            case ir.Block():
                if turn:
                    self.loops[-1][1].add(s.label)
                lines = self.block(s.body, ends | {s.label}, turn)
                return lines + [f"{self.labels[s.label]}:;"] if s.label in self.labels else lines
            case ir.Jump():
                return [] if s.label in ends else [self._jump(s.label)]
            case ir.Return():
                return self._return(s.value)
            case ir.Stop():
                site = self._site(s.site, s.size)
                if not s.steps:
                    return [f"bc_stop({site});"]
                return [f"bc_begin_stop({site});", *map(self._do, s.steps), "bc_end_stop();"]
        if s.needless:
            return []
        if isinstance(s.what, str):
            flag = self.variable(s.what).leaves[SET].name
        else:
            assert s.owner
            flag = self.c.place(s.what, (s.owner,), self.layout.storage(s.what).leaves[SET])
        return [f"if (!{flag}) bc_stop({self._site(s.site)});"]

    def _site(self, site: ir.Site, more: int = 0) -> int:
        return self.unit.stops.number(site, self.variant.library, more)

    def put(self, storage: Storage, e: Expr, place: Callable[[Leaf], str]) -> list[str]:
        """Assign each leaf that the value has."""
        forms = {form for _, form in storage.leaves}
        several = len(forms & {"int", "float", "class"}) > 1
        if not several or not isinstance(e.type, (Int, Float)) or e.type.known or e.op == "read":
            return self._put(storage, e, place)
        # The value may read any leaf of a number, so it is computed before the first is written.
        kept = Expr("read", e.type, (), f"#{id(e)}")
        first = self._put(self.variable(kept.detail).admit(e.type), e, lambda leaf: leaf.name)
        return first + self._put(storage, kept, place)

    def _put(self, storage: Storage, e: Expr, place: Callable[[Leaf], str]) -> list[str]:
        lines = []
        for (path, form), leaf in list(storage.leaves.items()):
            if form == "set":
                lines.append(f"{place(leaf)} = 1;")
            elif e.op == "character":
                if form == "buffer":
                    code = self.c.scalar(e.args[0]).text
                    lines.append(f"{place(leaf)}[0] = {code}, {place(leaf)}[1] = 0;")
            elif found := self.c.fetch(e, path, "text" if form == "buffer" else form, leaf):
                if form != "buffer":
                    lines.append(f"{place(leaf)} = {found.text};")
                elif found.array and storage.size(leaf) == 2:
                    lines.append(f"{place(leaf)}[0] = {found.array}[0], {place(leaf)}[1] = 0;")
                else:
                    lines.append(
                        f"bc_text_copy({place(leaf)}, {found.text}, {storage.size(leaf)});"
                    )
        return lines

    def _atomic(self, cell: Cell, lines: list[str]) -> list[str]:
        target = self.unit.target
        if (
            cell not in self.layout.shared
            or self.variant not in self.unit.interruptible
            or not lines
        ):
            return lines
        storage = self.layout.storage(cell)
        if (
            8 * sum(map(storage.size, storage.leaves.values())) <= target.atomic_bits
            and len(lines) == 1
        ):
            return lines
        return ["{", *indent(["BC_LOCK", *lines, "BC_UNLOCK"]), "}"]

    def _line(self, s: ir.Line, ends: Labels, turn: bool) -> list[str]:
        with report_internal_errors(s.place):
            lines = self._without_go_between(self.block(s.body, ends, turn), s)
        buffers = []
        inner = list(ir.walk(s.body))
        # Buffers in blocks of their own share their room on the stack.
        if not any(isinstance(i, ir.Assign) and _is_borrowed(i.value.type) for i in inner):
            for write in inner:
                if isinstance(write, ir.Write) and write.result:
                    storage = self.variable(write.result.detail)
                    self.scoped.update(storage.leaves.values())
                    buffers += [f"{storage.declaration(leaf)};" for leaf in storage.leaves.values()]
        if buffers:
            lines = ["{", *indent(buffers + lines), "}"]
        if len(lines) > 1:
            return [syntax.comment(f"{s.place.line}: {s.place.source}"), *lines]
        return lines

    def _without_go_between(self, lines: list[str], s: ir.Line) -> list[str]:
        """`x = f();` in the place of `t1 = f(); x = t1;`."""
        match = GO_BETWEEN.fullmatch("\n".join(lines[-2:]))
        value = getattr(s.body[-1], "value", None) if match else None
        if not match or not value or value.op != "read" or value.detail[0] != "#":
            return lines
        return [*lines[:-2], match[3] + match[2]]

    def _if(self, s: ir.If, ends: Labels, turn: bool) -> list[str]:
        test, then = s.test, self.block(s.then, ends, turn)
        otherwise = self.block(s.otherwise, ends, turn)
        if not then:
            test, then, otherwise = ir.negation(test), otherwise, []
        if not then:
            return []
        heading = f"if ({self.c.get(test, 'int').text})"
        if len(then) == 1 and not otherwise and not then[0].startswith("if"):
            return [f"{heading} {then[0]}"]
        lines = [heading + " {", *indent(then)]
        if otherwise and len(s.otherwise) == 1 and isinstance(s.otherwise[0], ir.If):
            return [*lines, "} else " + otherwise[0], *otherwise[1:]]
        return lines + (["} else {", *indent(otherwise)] if otherwise else []) + ["}"]

    def _loop(self, s: ir.Loop, ends: Labels) -> list[str]:
        body, heading = s.body, "for (;;)"
        if s.count:
            counter, start, stop, step = s.count
            name = self.c.get(counter, "int").text
            test = self.c.get(Expr("<" if step > 0 else ">", BOOL, (counter, stop)), "int").text
            advance = {1: "++", -1: "--"}.get(step) or f" += {self.c.maths.literal(step).text}"
            heading = f"for ({name} = {self.c.get(start, 'int').text}; {test}; {name}{advance})"
        elif body and isinstance(first := body[0], ir.If) and not first.otherwise:
            if (
                len(first.then) == 1
                and isinstance(jump := first.then[0], ir.Jump)
                and jump.label in ends
            ):
                heading = f"while ({self.c.get(ir.negation(first.test), 'int').text})"
                body = body[1:]
        self.loops.append((ends, set()))
        lines = self.block(body, frozenset(), True)
        self.loops.pop()
        return [heading + " {", *indent(lines), "}"]

    def _jump(self, label: ir.Label) -> str:
        if self.loops and label in self.loops[-1][0]:
            return "break;"
        if self.loops and label in self.loops[-1][1]:
            return "continue;"
        return f"goto {self.labels.setdefault(label, f'end{len(self.labels) + 1}')};"

    def _return(self, e: Expr) -> list[str]:
        if not self.result.single:
            return [
                *self.put(self.result, e, lambda leaf: f"bc_result.{leaf.name}"),
                "return bc_result;",
            ]
        for (path, form), leaf in self.result.leaves.items():
            code = self.c.fetch(e, path, form, leaf)
            return [f"return {code.text if code else 0};"]
        return ["return;"]

    def _blaming(self, s: ir.Call, lines: list[str]) -> list[str]:
        """Keep track of the user's line that the library is working for, in case it stops."""
        if self.variant.library:
            return lines + ["bc_caller = 0;"] * (s.callee in self.unit.stops.blamers)
        if s.callee.library and s.callee in self.unit.stops.possible:
            return [f"bc_caller = {self.unit.stops.caller(s.place)};", *lines]
        return lines

    def _call(self, s: ir.Call) -> list[str]:
        callee = self.unit.functions[s.callee]
        call = callee.call(self.c, s.args)
        storage = self.variables.get(s.result)
        for key, leaf in storage.leaves.items() if storage else ():
            if key not in callee.result.leaves or key[1] == "int":
                callee.result.leaf(key, Int(*leaf.span) if leaf.span else FLAG)
        wanted = (
            [(leaf, callee.result.leaves[key]) for key, leaf in storage.leaves.items()]
            if storage
            else []
        )
        if not wanted:
            return [call + ";"]
        if callee.result.single:
            return [f"{wanted[0][0].name} = {call};"]
        lines = [f"{callee.result_type} bc_got = {call};"]
        for mine, theirs in wanted:
            lines.append(
                f"bc_text_copy({mine.name}, BC_RAM_TEXT(bc_got.{theirs.name}), sizeof {mine.name});"
                if mine.form == "buffer"
                else f"{mine.name} = bc_got.{theirs.name};"
            )
        return ["{", *indent(lines), "}"]

    def _do(self, s: ir.Do) -> str:
        args = [self.c.scalar(arg).text for arg in s.args]
        args += [str(self._site(site)) for site in (s.site, s.overflow_site) if site]
        if isinstance(s.action, tuple):
            call = f"BC_MEM{s.action[1]}({args[0]})"
            if s.action[0] == "write":
                value = self.c.maths.cast(
                    self.c.scalar(s.args[1]), syntax.Integer(s.action[1], False)
                )
                return f"{call} = {value.text};"
        elif isinstance(s.action, str):
            call = f"bc_{s.action}({', '.join(args)})"
        else:
            call = f"{self.unit.native(s.action, s.args)}({', '.join(args)})"
        storage = self.variables.get(s.result.detail) if s.result else None
        names = [leaf.name for leaf in storage.leaves.values()] if storage else []
        return (
            f"{names[0]} = {call};" if names else f"(void){call};" if call[0] == "B" else f"{call};"
        )


def _is_borrowed(t: Type) -> bool:
    return any(isinstance(part, Str) and part.raw for part in holds(t, Str))
