"""The snapshot as C definitions: constant data in flash, the rest in RAM."""

import textwrap
from typing import Any

from breadcade.compiler import ir
from breadcade.compiler.c import syntax
from breadcade.compiler.c.expressions import Expressions
from breadcade.compiler.c.storage import Datum, Key, Layout, Leaf, Storage
from breadcade.compiler.classes import ABSENT
from breadcade.compiler.snapshot import ITEMS, Cell, Kind, Snapshot, Thing
from breadcade.compiler.types import Str, without_none


class Data:
    def __init__(self, layout: Layout, snapshot: Snapshot) -> None:
        self.layout = layout
        self.snapshot = snapshot
        variables: dict[str, Storage] = {}
        self.c = Expressions(layout, variables.__getitem__)
        self.lines: list[str] = []
        self.defined: set[Thing] = set()
        layout.data = []

    def definitions(self) -> list[str]:
        """Each comes after all that it points to."""
        layout = self.layout
        for thing in list(layout.sequences):
            self._sequence(thing)
        fields: dict[tuple[Kind, bool], list[Cell]] = {}
        for cell, storage in list(layout.cells.items()):
            if cell.name != ITEMS and storage.leaves:
                fields.setdefault((cell.kind, cell.written), []).append(cell)
        for (kind, written), cells in fields.items():
            if len(kind.things) == 1:
                for cell in cells:
                    self._variables(cell)
            else:
                self._table(kind, written, cells)
        for kind, name in layout.measured.items():
            self._length(kind, name)
        texts = []
        for words, name in layout.texts.items():
            texts.append(f"static const uint8_t {name}[] BC_FLASH = {syntax.string(words)};")
            layout.data.append(Datum(name, repr(words[:30]), len(words.encode()) + 1, True))
        return self._structures() + texts + self.lines

    def _structures(self) -> list[str]:
        layout, lines = self.layout, []
        done: set[Kind] = set()
        while left := [kind for kind in layout.item_types if kind not in done]:
            for kind in left:
                done.add(kind)
                storage = layout.storage(kind.cell(ITEMS))
                members = [f"{storage.declaration(leaf)};" for _, leaf in _packed(storage)]
                lines.append(f"{layout.item_types[kind]} {{ {' '.join(members)} }};")
        return [f"{name};" for name in layout.item_types.values()] + lines

    def _value(self, storage: Storage, key: Key, value: Any, label: str) -> str:
        (path, form), leaf = key, storage.leaves[key]
        if form == "set" or value is ABSENT:
            return '""' if form == "buffer" else str(int(value is not ABSENT))
        e = ir.constant(self.snapshot.type_of(value, label))
        if form == "buffer":
            for index in path:
                items = [*tuple.__iter__(value)] if isinstance(value, tuple) else []
                value = items[index] if index < len(items) else None
            t = without_none(self.snapshot.type_of(value, label))
            return syntax.string(
                t.text if isinstance(t, Str) and t.size < storage.size(leaf) else ""
            )
        code = self.c.fetch(e, path, form, leaf)
        if code and isinstance(form, Kind):
            self._sequence(self.layout.named[code.text.partition(".")[0]])
        return "0" if code is None else code.text

    def _define(self, declaration: str, values: str, datum: Datum) -> None:
        self.layout.data.append(datum)
        declaration += " BC_FLASH" if datum.in_flash else ""
        if not datum.in_flash and not values.strip('{}0, "'):
            self.lines.append(f"static {declaration};")
        elif len(declaration) + len(values) < 88 or '"' in values:
            self.lines.append(f"static {declaration} = {values};")
        else:
            rows = textwrap.wrap(values[1:-1], 96, break_on_hyphens=False, break_long_words=False)
            self.lines += [f"static {declaration} = {{", *("    " + row for row in rows), "};"]

    def _qualifier(self, cell: Cell) -> str:
        return "volatile" if cell in self.layout.shared else ""

    def _variables(self, cell: Cell) -> None:
        storage = self.layout.storage(cell)
        value = cell.kind.things[0].attribute(cell.name)
        for key, leaf in storage.leaves.items():
            datum = Datum(leaf.name, cell.label, storage.size(leaf), False)
            first = self._value(storage, key, value, cell.label)
            self._define(storage.declaration(leaf, self._qualifier(cell)), first, datum)

    def _table(self, kind: Kind, written: bool, cells: list[Cell]) -> None:
        layout = self.layout
        columns = [
            (cell, layout.storage(cell), *each)
            for cell in cells
            for each in _packed(layout.storage(cell))
        ]
        columns.sort(key=lambda column: -_alignment(column[1], column[3]))
        members = [f"{s.declaration(leaf, self._qualifier(cell))};" for cell, s, _, leaf in columns]
        rows = [
            _braces(
                [
                    self._value(s, key, thing.attribute(cell.name), cell.label)
                    for cell, s, key, _ in columns
                ]
            )
            for thing in kind.things
        ]
        name, count = layout.table(kind, written), len(kind.things)
        size = count * sum(storage.size(leaf) for _, storage, _, leaf in columns)
        declaration = (
            f"{'' if written else 'const '}struct {{ {' '.join(members)} }} {name}[{count}]"
        )
        self._define(
            declaration, _braces(rows), Datum(name, f"{count} of {kind.name}", size, not written)
        )

    def _sequence(self, thing: Thing) -> None:
        if thing in self.defined:
            return
        layout, kind = self.layout, thing.kind.root
        cell = kind.cell(ITEMS)
        storage = layout.storage(cell)
        keys = [key for key, _ in _packed(storage)]
        self.defined.add(thing)
        if storage.fixed and storage.fixed.bits < 32:
            items = list(map(str, thing.value))
        else:
            rows = [
                [self._value(storage, key, item, cell.label + "[]") for key in keys]
                for item in thing.value
            ]
            items = [(row or ["0"])[0] if storage.single else _braces(row) for row in rows]
        name, count = layout.sequences[thing], max(len(items), 1)
        values = _braces(items or ["0"])
        declaration = f"{layout.qualified_item(kind)} {name}[{count}]"
        if layout.has_header(kind):
            fixed = "" if cell.written else "const "
            item = layout.qualified_item(kind) if cell.written else layout.item_type(kind)
            declaration = f"{fixed}struct {{ unsigned length; {item} items[{count}]; }} {name}"
            values = f"{{{len(items)}, {values}}}"
        size = count * (sum(map(storage.size, storage.leaves.values())) or 1)
        declaration += " BC_ALIGNED" if storage.fixed else ""
        self._define(declaration, values, Datum(name, thing.label, size, not cell.written))

    def _length(self, kind: Kind, name: str) -> None:
        layout = self.layout
        if layout.has_header(kind):
            found = "*(const unsigned *)((const char *)items - BC_HEADER(items))"
            found = found if kind.cell(ITEMS).written else f"BC_ROM(unsigned, {found})"
        else:
            last = len(kind.things[-1].value)
            others = [thing for thing in kind.things if len(thing.value) != last]
            found = "".join(
                f"items == {layout.sequence(t)} ? {len(t.value)} : " for t in others
            ) + str(last)
            for thing in others:
                self._sequence(thing)
        self.lines.append(
            f"static unsigned {name}({layout.pointer(kind)}items) {{ return {found}; }}"
        )


def _alignment(storage: Storage, leaf: Leaf) -> int:
    return 1 if leaf.form == "buffer" else storage.size(leaf)


def _packed(storage: Storage) -> list[tuple[Key, Leaf]]:
    return sorted(storage.leaves.items(), key=lambda entry: -_alignment(storage, entry[1]))


def _braces(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"
