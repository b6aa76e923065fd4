"""Where values live in C.

A value is stored as its leaves: the scalars in it that are not constant. A place has exactly the
leaves that some read of it needs, each in the narrowest type that holds what those reads can see.

An object is a small number, and 0 is None. The attributes of a kind are an array of structures in
RAM and another in flash, or for a lone object plain variables. A sequence is a pointer.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from breadcade.compiler import ranges
from breadcade.compiler.c.syntax import Integer, Names, integer_for
from breadcade.compiler.snapshot import ITEMS, Cell, Kind, Thing
from breadcade.compiler.target import Target
from breadcade.compiler.types import Float, Int, Maybe, Ref, Seq, Str, Tup, Type

# A leaf is found by the indexes that lead to it through tuples, and by its form: a Kind for a
# pointer to a sequence; "int", "float", "ref", "text", "buffer"; or one of FLAGS.
Path = tuple[int, ...]
Form = str | Kind
Key = tuple[Path, Form]

# Whether it is not None; whether it has been assigned; which class a number has.
FLAGS = ("some", "set", "class")
FLAG = Int(0, 1)
CLASS_TAG = Int(0, 255)


@dataclass(frozen=True)
class Datum:
    c_name: str
    python_name: str
    size: int
    in_flash: bool


def only_thing(t: Type) -> Thing | None:
    """The object or sequence, if there is just one that it can be."""
    if not isinstance(t, (Ref, Seq)):
        return None
    kinds = t.kinds if isinstance(t, Ref) else (t.kind,)
    things = kinds[0].root.things
    return t.exact or (things[0] if len(kinds) == len(things) == 1 else None)


def leaves(t: Type, path: Path = ()) -> Iterator[tuple[Key, Type]]:
    if t.known:
        return
    match t:
        case Int():
            yield (path, "int"), t
        case Float():
            yield (path, "float"), t
        case Str():
            yield (path, "buffer" if t.built else "text"), t
        case Ref() | Seq() if not only_thing(t):
            yield (path, "ref" if isinstance(t, Ref) else t.kind.root), t
        case Maybe(some=Ref()):
            yield (path, "ref"), t.some
        case Maybe():
            yield (path, "some"), FLAG
            yield from leaves(t.some, path)
        case Tup():
            for index, item in enumerate(t.items):
                yield from leaves(item, (*path, index))


class Leaf:
    def __init__(self, name: str, form: Form) -> None:
        self.name = name
        self.form = form
        self.span: ranges.Span | None = None  # of an integer; or of a buffer's length
        self.kinds: dict[Kind, None] = {}
        self.borrowed = False  # a buffer that is the caller's

    def admit(self, t: Type) -> bool:
        """Make room for this. Says whether that changed anything."""
        before = self.span, len(self.kinds)
        if isinstance(t, Ref):
            self.kinds |= dict.fromkeys(kind.root for kind in t.kinds)
        elif isinstance(t, (Int, Str)):
            span = t.span if isinstance(t, Int) else (0, t.size)
            self.span = ranges.hull(span, self.span or span)
        return before != (self.span, len(self.kinds))


class Storage:
    """The leaves of one variable, attribute or kind of item."""

    def __init__(self, layout: Layout, name: str, names: Names, outer: bool, least: int) -> None:
        self.layout = layout
        self.name = name
        self.spell = names.outer if outer else names.local
        self.least = least
        self.leaves: dict[Key, Leaf] = {}
        self.fixed: Integer | None = None

    def leaf(self, key: Key, t: Type) -> Leaf:
        if key not in self.leaves:
            path, form = key
            words = [self.name, *map(str, path), *([str(form)] if form in FLAGS else [])]
            self.leaves[key] = Leaf(self.spell("_".join(words)), form)
            self.layout.changed = True
        self.layout.changed |= self.leaves[key].admit(t)
        return self.leaves[key]

    def admit(self, t: Type) -> Storage:
        for key, leaf in leaves(t):
            self.leaf(key, leaf)
        return self

    @property
    def single(self) -> bool:
        """Whether it needs no structure."""
        return len(self.leaves) < 2 and all(form != "buffer" for _, form in self.leaves)

    def integer(self, leaf: Leaf) -> Integer | None:
        if leaf.form == "ref":
            top = max(self.layout.first_number(kind) + len(kind.things) - 1 for kind in leaf.kinds)
            return Integer(integer_for((0, top), self.least).bits, False)
        if leaf.form in ("int", *FLAGS) and leaf.span:
            return self.fixed or integer_for(leaf.span, self.least)
        return None

    def c_type(self, leaf: Leaf) -> str:
        if isinstance(leaf.form, Kind):
            return self.layout.pointer(leaf.form)
        if leaf.form == "buffer" and not leaf.borrowed:
            return "uint8_t"
        return str(self.integer(leaf) or ("float" if leaf.form == "float" else "bc_text"))

    def declaration(self, leaf: Leaf, qualifier: str = "") -> str:
        array = f"[{self.size(leaf)}]" if leaf.form == "buffer" and not leaf.borrowed else ""
        words = [self.c_type(leaf), qualifier, leaf.name + array]
        return " ".join(filter(None, words)).replace("* ", "*")

    def size(self, leaf: Leaf) -> int:
        if leaf.form == "buffer" and leaf.span:
            return leaf.span[1] + 1
        integer = self.integer(leaf)
        bits = integer.bits if integer else 32 if leaf.form == "float" else self.layout.word
        return bits // 8


class Layout:
    """All static data."""

    def __init__(self, target: Target, names: Names, shared: set[Cell]) -> None:
        self.word = target.word_bits
        self.separate_flash = target.separate_flash
        self.names = names
        self.shared = shared  # with an interrupt
        self.changed = False
        self.cells: dict[Cell, Storage] = {}
        self.members: dict[Kind, Names] = {}
        self.tables: dict[tuple[Kind, bool], str] = {}
        self.numbers: dict[Kind, int] = {}
        self.indexes: dict[Thing, int] = {}
        self.item_types: dict[Kind, str] = {}
        self.sequences: dict[Thing, str] = {}
        self.named: dict[str, Thing] = {}
        self.measured: dict[Kind, str] = {}  # kinds of sequence whose length is needed
        self.texts: dict[str, str] = {}
        self.class_tags: dict[type, int] = {int: 0}
        self.data: list[Datum] = []

    def storage(self, cell: Cell) -> Storage:
        if cell not in self.cells:
            kind = cell.kind
            if cell.name != ITEMS and len(kind.things) == 1:
                storage = Storage(self, cell.label, self.names, True, 8)
            else:
                name = "item" if cell.name == ITEMS else cell.name
                storage = Storage(self, name, self.members.setdefault(kind, Names()), False, 8)
            if cell.name == ITEMS and (limits := kind.element):
                storage.fixed = Integer((limits[1] - limits[0]).bit_length(), limits[0] < 0)
                storage.admit(Int(*limits))
            self.cells[cell] = storage
        return self.cells[cell]

    def first_number(self, kind: Kind) -> int:
        if kind not in self.numbers:
            self.numbers[kind] = 1 + len(self.indexes)
            self.indexes |= {thing: index for index, thing in enumerate(kind.things)}
        return self.numbers[kind]

    def number(self, thing: Thing) -> int:
        return self.first_number(thing.kind.root) + self.indexes[thing]

    def get_class_tag(self, cls: type) -> int:
        return self.class_tags.setdefault(cls, len(self.class_tags))

    def table(self, kind: Kind, written: bool) -> str:
        """The array that has these attributes of every object of the kind."""
        if (kind, written) not in self.tables:
            self.tables[kind, written] = self.names.outer(
                kind.name + ("s" if written else "s_fixed")
            )
        return self.tables[kind, written]

    def item_type(self, kind: Kind) -> str:
        storage = self.storage(kind.cell(ITEMS))
        if storage.single:
            return next((storage.c_type(leaf) for leaf in storage.leaves.values()), "uint8_t")
        if kind not in self.item_types:
            self.item_types[kind] = "struct " + self.names.outer(kind.things[0].label + "_item")
        return self.item_types[kind]

    def qualified_item(self, kind: Kind) -> str:
        cell, item = kind.cell(ITEMS), self.item_type(kind)
        qualifier = "volatile" if cell in self.shared else "" if cell.written else "const"
        return (f"{item} {qualifier}" if "*" in item else f"{qualifier} {item}").strip()

    def pointer(self, kind: Kind) -> str:
        return self.qualified_item(kind) + " *"

    def has_header(self, kind: Kind) -> bool:
        """Whether each sequence keeps its length before its items. A few are told by address."""
        return kind in self.measured and len(kind.things) > (8 if kind.cell(ITEMS).written else 2)

    def sequence(self, thing: Thing) -> str:
        if thing not in self.sequences:
            self.sequences[thing] = self.names.outer(thing.label)
            self.named[self.sequences[thing]] = thing
        name = self.sequences[thing]
        return f"{name}.items" if self.has_header(thing.kind.root) else name

    def length_function(self, kind: Kind) -> str:
        if kind not in self.measured:
            self.measured[kind] = self.names.outer(kind.things[0].label + "_length")
            self.changed |= self.has_header(kind)
        return self.measured[kind]

    def text(self, words: str) -> str:
        if words not in self.texts:
            self.texts[words] = self.names.outer(
                "Text_" + words.encode("ascii", "ignore").decode()[:20]
            )
        return self.texts[words]
