"""The C file: run-time, data, functions and entry points."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import FunctionType

from breadcade.compiler import ir
from breadcade.compiler.analysis import Analysis, Variant
from breadcade.compiler.c.data import Data
from breadcade.compiler.c.expressions import Expressions
from breadcade.compiler.c.functions import Function, indent
from breadcade.compiler.c.stops import Stops
from breadcade.compiler.c.storage import Layout, Storage
from breadcade.compiler.c.syntax import Names
from breadcade.compiler.infer.formatting import UNSIGNED
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Place, report_internal_errors
from breadcade.compiler.snapshot import Cell
from breadcade.compiler.source import source_of
from breadcade.compiler.target import Entry
from breadcade.compiler.types import Int, Seq, Str

C_TYPES = {
    "U8": "uint8_t",
    "U16": "uint16_t",
    "U32": "uint32_t",
    "bool": "uint8_t",
    "None": "void",
    "float": "float",
}
DEFINED = re.compile(r"^(?:#define |(?:static|BC_[A-Z]+) \w+ \*?)((?:bc|BC)_\w+)", re.MULTILINE)
RUNTIME_NAME = re.compile(r"\b(?:bc|BC)_\w+")


@dataclass
class Roots:
    entries: list[tuple[Entry, Variant]]
    putc: Variant | None = None
    on_stop: Variant | None = None


@cache
def _runtime() -> dict[str, str]:
    """The paragraphs of the run-time's files, each under the name that it defines."""
    paragraphs = {}
    for name in ("integers.c", "floats.c", "text.c"):
        for text in files(__package__).joinpath(name).read_text().strip().split("\n\n")[1:]:
            defined = DEFINED.search(text)
            assert defined, text
            paragraphs[defined[1]] = text
    return paragraphs


def _reached(roots: list[Variant]) -> set[Variant]:
    found, stack = set(), list(roots)
    while stack:
        if (variant := stack.pop()) not in found:
            found.add(variant)
            stack += variant.calls
    return found


def _cells(variants: set[Variant]) -> set[Cell]:
    found = set()
    for statement in (*ir.walk(variant.body) for variant in variants):
        if isinstance(statement, ir.Store):
            found.add(statement.cell)
        elif isinstance(statement, ir.Assign) and statement.value.op == "load":
            found.add(statement.value.detail)
    return {cell for cell in found if cell.written and cell.interrupted}


class Unit:
    def __init__(self, analysis: Analysis, variants: list[Variant], roots: Roots) -> None:
        self.target = analysis.target
        self.roots = roots
        self.exported = frozenset(entry.name for entry, _ in roots.entries)
        handlers = [variant for entry, variant in roots.entries if entry.interrupt]
        self.interruptible = _reached([v for v in analysis.roots if v not in handlers])
        shared = _cells(_reached(handlers)) & _cells(self.interruptible) if handlers else set()
        self.layout = Layout(self.target, Names(self.exported), shared)
        self.names = {variant: self.layout.names.outer(_title(variant)) for variant in variants}
        self.functions = {variant: Function(self, variant) for variant in variants}
        self.stops = Stops(variants)
        self.natives: dict[object, tuple[str, str]] = {}
        self.declarations: dict[str, None] = {}
        self.bodies: dict[str, str] = {}
        in_ram = _reached(
            [variant for variant in variants if "in_ram" in variant.function.__dict__]
        )
        # Writing a function out can turn up a leaf that some place has yet to be given.
        self.layout.changed = True
        while self.layout.changed:
            self.layout.changed = False
            for variant, function in self.functions.items():
                with report_internal_errors(self.place_of(variant)):
                    self._emit_function(function, self._attribute(variant, variant in in_ram))
        for entry, variant in roots.entries:
            self.bodies[entry.name] = self._entry(entry, variant)
        self.source = self._assemble(Data(self.layout, analysis.snapshot))

    def _emit_function(self, function: Function, attribute: str) -> None:
        """Emit `function` until it needs no new leaf, which saves passes over the whole program."""
        has_changed, self.layout.changed = self.layout.changed, True
        while self.layout.changed:
            self.layout.changed = False
            function.find_parameters()
            self.bodies[self.names[function.variant]] = "\n".join(function.definition(attribute))
            has_changed |= self.layout.changed
        self.layout.changed = has_changed

    def _attribute(self, variant: Variant, in_ram: bool) -> str:
        if in_ram:
            return self.target.ram_function
        loops = any(isinstance(statement, ir.Loop) for statement in ir.walk(variant.body))
        return self.target.hot_function if loops and "kernel" in variant.function.__dict__ else ""

    def place_of(self, variant: Variant) -> Place:
        return Place(variant.source.path, variant.source.line)

    def native(self, function: FunctionType, args: list[Expr]) -> str:
        source = source_of(function)
        assert source
        code, declare = function.__dict__["native"]
        self.declarations[declare] = None
        heading = []
        for name, e in zip(source.parameters, args):
            c_type = C_TYPES.get(source.annotations.get(name, ""), "int32_t")
            if isinstance(e.type, (Seq, Str)):
                c_type = (
                    self.layout.pointer(e.type.kind.root) if isinstance(e.type, Seq) else "bc_text"
                )
            heading.append(f"{c_type} {name}")
        key = function, *heading
        if key not in self.natives:
            name = self.layout.names.outer("Native_" + function.__name__)
            result = C_TYPES.get(source.annotations.get("return", "None"), "int32_t")
            signature = f"BC_INLINE {result} {name}({', '.join(heading) or 'void'})"
            text = f"{signature}\n{{\n    {code.strip()}\n}}"
            self.natives[key] = name, text
        return self.natives[key][0]

    def _forward(self, variant: Variant, names: list[str]) -> str:
        """A call of a root, with these C variables as its last arguments."""
        given = [slot.initial for slot in variant.parameters]
        first = len(given) - len(names)
        storages = {}
        for name, t in zip(names, given[first:]):
            storages[name] = Storage(self.layout, name, Names(), False, 32).admit(t)
            for leaf in storages[name].leaves.values():
                leaf.name, leaf.borrowed = name, True
        args = [Expr("read", t, (), name) for name, t in zip([""] * first + names, given)]
        return self.functions[variant].call(Expressions(self.layout, storages.__getitem__), args)

    def _entry(self, entry: Entry, variant: Variant) -> str:
        source = variant.source
        given = source.parameters[hasattr(entry.function, "__self__") :]
        spelling = Names(self.exported)
        names = [spelling.local(name) for name in given]
        heading = [
            f"{C_TYPES.get(source.annotations.get(name, ''), 'int32_t')} {spelt}"
            for name, spelt in zip(given, names)
        ]
        lines = [self._forward(variant, names) + ";"]
        result = C_TYPES.get(source.annotations.get("return", "None"), "int32_t")
        if result != "void":
            t = variant.result.type
            if self.functions[variant].result.leaves:
                lines = [f"return {lines[0]}"]
            else:
                lines.append(f"return {t.lo if isinstance(t, Int) else getattr(t, 'value', 0)};")
        words = [entry.attribute, result, f"{entry.name}({', '.join(heading) or 'void'})"]
        return "\n".join([" ".join(filter(None, words)), "{", *indent(lines), "}"])

    def _hooks(self) -> None:
        """What the run-time calls: the serial port, and the end of a stop."""
        putc, on_stop = self.roots.putc, self.roots.on_stop
        for name, heading, root, argument in (
            ("bc_putc", "uint8_t byte", putc, "byte"),
            ("bc_on_stop", "bc_text message", on_stop, "message"),
        ):
            call = f"{self._forward(root, [argument])};" if root else f"(void){argument};"
            self.bodies[name] = f"static void {name}({heading})\n{{\n    {call}\n}}"

    def _assemble(self, data: Data) -> str:
        target = self.target
        self._hooks()
        code = [text for _, text in self.natives.values()] + list(self.bodies.values())
        definitions = "\n".join(data.definitions())
        runtime = _runtime()
        needed: set[str] = set()
        stack = RUNTIME_NAME.findall("\n".join(code))
        while stack:
            if (name := stack.pop()) in runtime and name not in needed:
                needed.add(name)
                stack += RUNTIME_NAME.findall(runtime[name])
        self.helpers = {name: text for name, text in runtime.items() if name in needed}
        flags = 0
        for variant in self.functions:
            for statement in ir.walk(variant.body):
                for step in getattr(statement, "steps", ()):
                    if step.action in ("put_number", "put_float"):
                        flags |= step.args[3].type.lo | (UNSIGNED if step.site else 0)
        settings = {
            "SMALL": int(target.word_bits < 32), "LOCK": target.lock,
            "UNLOCK": target.unlock, "UNWIND": target.unwind, "HALT": target.halt,
            "SPLIT": int(target.separate_flash), "FORMATS": flags,
        }  # fmt: skip
        parts = [
            "/* Compiled from Python by Breadcade. */\n#include <stdint.h>",
            target.prelude,
            *self.declarations,
            "\n".join(f"#define BC_{name} {value}".strip() for name, value in settings.items()),
            files(__package__).joinpath("prelude.c").read_text().strip(),
            self.stops.table(),
            *self.helpers.values(),
            definitions,
            *code,
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def calls(self) -> dict[str, set[str]]:
        bodies = self.helpers | self.bodies
        return {
            name: (set(re.findall(r"\b(\w+)\(", text)) & bodies.keys()) - {name}
            for name, text in bodies.items()
        }


def _title(variant: Variant) -> str:
    name = variant.function.__qualname__.rpartition("<locals>.")[2]
    return name if "." in name else f"{variant.function.__module__.rpartition('.')[2]}.{name}"
