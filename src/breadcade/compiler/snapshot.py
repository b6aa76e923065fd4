"""The objects that set-up left behind, taken in as frame code is found to use them.

Frame code makes no objects, so these are all that there will ever be. Objects of one class that
meet in a variable form a kind, which has one `Cell` for each attribute that is used. Nothing is
looked at until reachable code reads it, so host-only objects may hang anywhere.
"""

import sys
from array import array
from collections.abc import Callable
from functools import reduce
from types import (
    BuiltinFunctionType,
    FunctionType,
    LazyImportType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import TYPE_CHECKING, Any

from breadcade.compiler import ranges, types
from breadcade.compiler.classes import (
    ABSENT,
    find_unhandled_override,
    get_overridden_names,
    look_up,
)
from breadcade.compiler.types import NEVER, NONE, Bad, Float, Int, Ref, Seq, Str, Tup, Type

if TYPE_CHECKING:
    from breadcade.compiler.analysis import Variant

# Cells that are not attributes: a sequence's items, a dict's two columns, and one of its keys.
ITEMS, KEYS, VALUES, KEY = "[]", ".keys()", ".values()", ".key "

DICTS = (dict, frozendict)
INTEGER_CODES, FLOAT_CODES = tuple("bBhHiIlLqQ"), ("f", "d")
LONGEST_RANGE = 65536

# More pairs than this are points, and are stored in their table rather than pointed to from it.
MANY = 16

# A tuple whose class overrides one of these cannot be read as a table.
ITEM_ACCESS = {"__len__", "__iter__", "__getitem__"}

# Each of these objects is a kind to itself.
UNIQUE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, type)


class Globals:
    """Stands for a module, given only the dict that its functions see."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.__dict__ = names


class Slot:
    """A place whose type is the join of all that is put in it: a cell, parameter or result."""

    def __init__(self) -> None:
        self.initial: Type = NEVER
        self.type: Type = NEVER
        self.readers: dict[Variant, None] = {}
        self.given: dict[Variant, Type] = {}
        self.growths: dict[Variant, int] = {}
        self.shrinks = 0


class Cell(Slot):
    """One attribute of every object of a kind, or every item of a kind of sequence."""

    def __init__(self, kind: Kind, name: str) -> None:
        super().__init__()
        self.kind = kind
        self.name = name
        self.written = False
        self.interrupted = False  # an interrupt handler uses it
        self.missing = False  # some object does not have it yet
        self.own: bool | None = None  # some object hides its class's attribute of this name
        self.filled = False
        self.first: Type = NEVER  # what later writes are blamed for differing from

    @property
    def label(self) -> str:
        if self.name == ITEMS:
            return self.kind.things[0].label
        return f"{self.kind.name}.{self.name.lstrip('.')}"

    def fill(self) -> Cell:
        """Take in the values from set-up. Put off until needed, as it makes objects meet."""
        if not self.filled:
            self.filled = True
            things = list(self.kind.things)
            seen = set(things)
            # In a linked list, each object's attribute brings the next into the kind.
            while things:
                size = len(self.kind.root.things)
                self._take_in([*self.contents(thing) for thing in things])
                things = [thing for thing in self.kind.root.things[size:] if thing not in seen]
                seen.update(things)
            self.first = types.without_none(self.initial)
        return self

    def _take_in(self, found: list[Any]) -> None:
        values = [value for value in found if value is not ABSENT]
        self.missing |= len(values) < len(found)
        if values and set(map(type, values)) == {int}:
            values = [min(values), max(values)]
        label = self.label + ("[]" if self.name == ITEMS else "")
        unique = {id(value): value for value in values}.values()
        each = [self.kind.snapshot.type_of(value, label) for value in unique]
        if len(each) > MANY and all(
            type(v) is tuple and len(v) == len(values[0]) < 4 for v in unique
        ):
            each = [types.by_value(t) or t for t in each]
        self.initial = self.type = reduce(types.join, each, self.type)

    def contents(self, thing: Thing) -> Any:
        return thing.value if self.name == ITEMS else [thing.attribute(self.name)]


class Thing:
    """One object, with the name by which it was first reached."""

    def __init__(self, value: Any, label: str) -> None:
        self.value = value
        self.label = label
        self.kind: Kind
        self.columns: dict[str, tuple[Any, ...]] = {}

    def attribute(self, name: str, inherited: bool = True) -> Any:
        """As stored, without running any property; ABSENT if there is none."""
        value = self.value
        if name in (KEYS, VALUES):
            if name not in self.columns:
                self.columns[name] = tuple(value if name == KEYS else value.values())
            return self.columns[name]
        if name.startswith(KEY):
            return value.get(self.kind.snapshot.keys[name], ABSENT)
        own = getattr(value, "__dict__", {}).get(name, ABSENT)
        if own is not ABSENT or isinstance(value, (type, Globals)):
            return own
        shared = look_up(type(value), name)[1]
        if isinstance(shared, MemberDescriptorType):
            return getattr(value, name, ABSENT)
        return shared if inherited else ABSENT


class Kind:
    """Objects of one class, or sequences of one layout, that the program mixes up."""

    def __init__(self, snapshot: Snapshot, key: object, thing: Thing) -> None:
        self.snapshot = snapshot
        self.key = key
        self.order = snapshot.orders.setdefault(key, len(snapshot.orders))
        self.cls: type = type(thing.value)
        self.things = [thing]
        self.cells: dict[str, Cell] = {}
        self.users: dict[Variant, None] = {}
        self.merged: Kind | None = None
        self.spoilt = False  # refused code would have changed its length
        self.duplicated = False  # it stands for several equal bound-method objects
        # Buffers and like tables all share the functions they are passed to; lists do not.
        self.shape: object = self
        if self.element:
            self.shape = key
        elif self.cls is tuple:
            self.shape = signature(thing.value)

    @property
    def root(self) -> Kind:
        kind = self
        while kind.merged:
            kind = kind.merged
        return kind

    @property
    def element(self) -> ranges.Span | None:
        """What an item can hold, if this is a buffer of integers."""
        value = self.things[0].value
        if type(value) is array and value.typecode not in FLOAT_CODES:
            bits = 8 * value.itemsize
            return ranges.signed(bits) if value.typecode.islower() else ranges.unsigned(bits)
        return (0, 255) if type(value) in (bytes, bytearray) else None

    @property
    def name(self) -> str:
        value = self.things[0].value
        if isinstance(value, (Globals, *UNIQUE)):
            return str(getattr(value, "__name__", "module")).rpartition(".")[2]
        return self.things[0].label if isinstance(value, (*DICTS, set)) else self.cls.__name__

    @property
    def description(self) -> str:
        if self.cls is Globals:
            return f"the module {self.name}"
        if issubclass(self.cls, UNIQUE):
            return f"the {'class' if issubclass(self.cls, type) else 'function'} {self.name}"
        return types.a_or_an(self.cls.__name__)

    def used(self) -> Kind:
        """The kind as it is now, noting that the function being analysed depends on that."""
        kind = self.root
        if self.snapshot.reader:
            kind.users[self.snapshot.reader] = None
        return kind

    def mark_duplicated(self) -> None:
        if not self.duplicated:
            self.duplicated = True
            for user in self.users:
                self.snapshot.outdate(user)

    def cell(self, name: str) -> Cell:
        kind = self.used()
        if name not in kind.cells:
            kind.cells[name] = Cell(kind, name)
        return kind.cells[name]

    def item(self, exact: Thing | None, index: int) -> Type:
        """The type of one item of a sequence that is never written."""
        if exact:
            return self.snapshot.type_of(exact.value[index], f"{exact.label}[{index}]")
        return self.cell(ITEMS).fill().type

    def merge(self, other: Kind) -> Kind:
        """Become one kind. Its cells start afresh, and whatever used them is analysed again."""
        keep, lose = self.root, other.root
        if keep is not lose:
            if len(lose.things) > len(keep.things):
                keep, lose = lose, keep
            lose.merged = keep
            keep.things += lose.things
            keep.cells = {}
            keep.spoilt |= lose.spoilt
            for user in keep.users | lose.users:
                self.snapshot.outdate(user)
            keep.users = {}
        return keep


class Snapshot:
    def __init__(self, outdate: Callable[[Variant], None]) -> None:
        self.outdate = outdate
        self.reader: Variant | None = None
        self.things: dict[object, Thing] = {}
        self.orders: dict[object, int] = {}
        self.keys: dict[str, object] = {}

    def thing(self, value: Any, label: str) -> Thing:
        identity: object = id(value)
        if isinstance(value, MethodType):
            identity = id(value.__func__), id(value.__self__)
        if identity not in self.things:
            key: object = type(value)
            if isinstance(value, UNIQUE):
                key = identity
            elif key in (bytes, bytearray, array):
                key = getattr(value, "typecode", "B")
            elif key is list or isinstance(value, (tuple, range)):
                key = list
            self._add(identity, key, Thing(value, label))
        elif self.things[identity].value is not value:
            self.things[identity].kind.mark_duplicated()
        return self.things[identity]

    def _add(self, identity: object, key: object, thing: Thing) -> None:
        thing.kind = Kind(self, key, thing)
        self.things[identity] = thing

    def module(self, names: dict[str, Any]) -> Ref:
        identity = Globals, id(names)
        if identity not in self.things:
            self._add(identity, identity, Thing(Globals(names), names.get("__name__", "module")))
        thing = self.things[identity]
        return Ref((thing.kind,), thing)

    def table(self, thing: Thing) -> Seq:
        count = len(thing.value)
        cls = next(
            c for c in (tuple, list, bytes, bytearray, array, range) if isinstance(thing.value, c)
        )
        return Seq(thing.kind.root, count, count, cls, thing)

    def type_of(self, value: Any, label: str) -> Type:
        """The type that holds just this value."""
        if value is None:
            return NONE
        cls: type = type(value)
        if cls is int:
            return Int(value, value)
        if isinstance(value, (int, float, tuple)) and cls.__module__ != "numpy":
            if name := find_unhandled_override(cls):
                why = f"{types.a_or_an(cls.__name__)}, whose `{name}` cannot run on a chip"
                return Bad(why, f"remove `{name}`, or use a plain class")
        # The unbound methods give the stored value, whatever the subclass overrides.
        if isinstance(value, int):
            return Int(int.__int__(value), int.__int__(value), cls)
        if isinstance(value, float):
            return Float(float.__float__(value), None, float if cls.__module__ == "numpy" else cls)
        if type(value) is str:
            if "\0" in value or any("\ud800" <= char <= "\udfff" for char in value):
                return Bad("text with a NUL or half a surrogate pair in it", "keep it as bytes")
            return Str.of(value)
        if isinstance(value, LazyImportType):
            return self.type_of(value.resolve(), label)
        if isinstance(value, array) and value.typecode not in INTEGER_CODES + FLOAT_CODES:
            return Bad(f"an array of type '{value.typecode}'", "use whole numbers, or type 'f'")
        if isinstance(value, ModuleType):
            return self.module(vars(value))
        if "numpy" in sys.modules and type(value).__module__ == "numpy":
            return Bad(f"a numpy {type(value).__name__}", "convert it in set-up, with tolist()")
        if isinstance(value, range) and len(value) > LONGEST_RANGE:
            return Bad("a range too long to keep as a table", "write range() in the loop itself")
        thing = self.thing(value, label)
        if isinstance(value, tuple) and (type(value) is not tuple or not _uniform(value)):
            stored = enumerate(tuple.__iter__(value))
            items = tuple(self.type_of(item, f"{label}[{n}]") for n, item in stored)
            return Tup(items, cls, thing if not get_overridden_names(cls) & ITEM_ACCESS else None)
        if type(value) is list and _mixed(value):
            items = tuple(self.type_of(item, f"{label}[{n}]") for n, item in enumerate(value))
            return Tup(items, types.Record, thing)
        if type(value) in (list, tuple, bytes, bytearray, array, range):
            return self.table(thing)
        return Ref((thing.kind.root,), thing)


def signature(value: Any) -> object:
    """Equal for values that can stand in one table."""
    if isinstance(value, (list, tuple)):
        base: Any = tuple if isinstance(value, tuple) else list
        each = [signature(item) for item in base.__iter__(value)]
        if isinstance(value, tuple) and not _alike(each):
            return type(value), tuple(each)
        return type(value), next((item for item in each if item != (tuple, None)), None)
    plain = bool, int, float, str, type(None), bytes, bytearray, array
    return next((cls for cls in plain if isinstance(value, cls)), object)


def _alike(signatures: list[object]) -> bool:
    return len(set(signatures) - {(tuple, None)}) <= 1


def _mixed(value: list[Any]) -> bool:
    """Whether a short list has items that could not share a place, as ["one", 1] has."""
    families = (int, float), (str,), (list, tuple, bytes, bytearray, array)
    found = {
        next((f for f in families if isinstance(i, f)), ()) for i in value[:17] if i is not None
    }
    return len(value) <= 16 and len(found) > 1


def _uniform(value: tuple[Any, ...]) -> bool:
    """A tuple of like items is a table, held by address; any other is a record, held by value."""
    return _alike([signature(item) for item in value])
