"""What is known about a value at build time, and what is known about either of two.

Types carry their ranges, because the two decide each other: a branch on a constant is dead, and
whatever is assigned only there has no effect on any type.
"""

from dataclasses import dataclass, replace
from types import NoneType
from typing import TYPE_CHECKING

from breadcade.compiler import ranges
from breadcade.compiler.classes import ClassUnion, get_members, get_overridden_names, unite_classes

if TYPE_CHECKING:
    from breadcade.compiler.snapshot import Kind, Thing

# In bytes. Text that is put together at run time lives in a buffer of its greatest length.
LONGEST_TEXT = 255

# A type that is still growing at this depth, as that of `t = (t, x)` in a loop is, never stops.
MAX_TUPLE_DEPTH = 8


class Type:
    """Never changed once made."""

    __slots__ = ()

    @property
    def known(self) -> bool:
        """Whether there is only one value, which therefore needs no storage."""
        return False


class Nothing(Type):
    """The type of None, and NEVER: that of something to which no value has come."""

    __slots__ = ()

    @property
    def known(self) -> bool:
        return True


NONE = Nothing()
NEVER = Nothing()


@dataclass(slots=True)
class Bad(Type):
    """Types that cannot share a place, or with no reason, the result of refused code."""

    why: str = ""
    instead: str = "keep to one type in each variable, attribute and list (None is allowed too)"


SPOILT = Bad()


@dataclass(slots=True)
class Int(Type):
    """`cls` is int, a subclass of it, or a `ClassUnion` of these."""

    lo: int
    hi: int
    cls: type = int

    @property
    def known(self) -> bool:
        return self.lo == self.hi and not issubclass(self.cls, ClassUnion)

    @property
    def span(self) -> ranges.Span:
        return self.lo, self.hi


BOOL = Int(0, 1, bool)
INT = Int(*ranges.I32)


@dataclass(slots=True)
class Float(Type):
    """A float of class `cls`. If Python sometimes has an int here, `integer` is that int's type.

    The int keeps its class and its exact value, in leaves that exist only if they are read.
    """

    value: float | None = None
    integer: Int | None = None
    cls: type = float
    # Whether the int is known to equal its float although it may be outside `ranges.FLOAT_EXACT`.
    is_scaled: bool = False

    def __eq__(self, other: object) -> bool:
        # By repr, so that NaN equals itself and 0.0 differs from -0.0.
        return (
            isinstance(other, Float)
            and (self.integer, self.cls) == (other.integer, other.cls)
            and self.is_scaled == other.is_scaled
            and repr(self.value) == repr(other.value)
        )

    @property
    def known(self) -> bool:
        return self.value is not None


@dataclass(slots=True)
class Str(Type):
    """Of `lo` to `hi` characters and at most `size` bytes.

    It is one of the constant `options`, or if there are none, is built at run time and copied
    from place to place. `raw` is the view of either that `utf8` gives.
    """

    lo: int
    hi: int
    size: int
    ascii: bool
    options: frozenset[str] = frozenset()
    raw: bool = False

    @property
    def known(self) -> bool:
        return len(self.options) == 1

    @property
    def built(self) -> bool:
        return not self.options and not self.raw

    @property
    def text(self) -> str:
        (text,) = self.options
        return text

    @staticmethod
    def of(*texts: str) -> Str:
        lengths = [len(text) for text in texts]
        size = max(len(text.encode()) for text in texts)
        return Str(min(lengths), max(lengths), size, all(map(str.isascii, texts)), frozenset(texts))


@dataclass(slots=True)
class Ref(Type):
    """An object of one of these kinds, no two of which have the same class."""

    kinds: tuple[Kind, ...]
    exact: Thing | None = None

    @property
    def known(self) -> bool:
        return self.exact is not None


@dataclass(slots=True)
class Seq(Type):
    """A list, buffer or table from set-up, of `lo` to `hi` items. `cls` is object for a mix."""

    kind: Kind
    lo: int
    hi: int
    cls: type
    exact: Thing | None = None

    @property
    def known(self) -> bool:
        return self.exact is not None


@dataclass(slots=True)
class Tup(Type):
    """A tuple held by value. `cls` may be a named tuple, or list for a list display."""

    items: tuple[Type, ...]
    cls: type = tuple
    exact: Thing | None = None

    @property
    def known(self) -> bool:
        return all(item.known for item in self.items)


@dataclass(slots=True)
class Maybe(Type):
    """This, or None."""

    some: Type


class Lazy(Type):
    """A generator, `zip` or the like: nothing but a recipe for the loop that it is handed to."""

    __slots__ = ()


class Record(list[object]):
    """The class given to a list of unlike items, which can be read but not changed."""


def without_none(t: Type) -> Type:
    return t.some if isinstance(t, Maybe) else NEVER if t is NONE else t


def join(a: Type, b: Type) -> Type:
    """The type of a place that may hold either. Objects of one class that meet become one kind."""
    if a is b or b is NEVER:
        return a
    if a is NEVER:
        return b
    if type(a) is Int and type(b) is Int:
        cls = a.cls if a.cls is b.cls else unite_classes(a.cls, b.cls)
        if cls is a.cls and a.lo <= b.lo and b.hi <= a.hi:
            return a
        return Int(min(a.lo, b.lo), max(a.hi, b.hi), cls)
    if isinstance(a, Bad) or isinstance(b, Bad):
        return SPOILT if SPOILT in (a, b) else a if isinstance(a, Bad) else b
    if a is NONE or b is NONE or isinstance(a, Maybe) or isinstance(b, Maybe):
        some = join(without_none(a), without_none(b))
        return some if isinstance(some, Bad) else Maybe(some)
    return _join_unlike(a, b) or Bad(f"sometimes {describe(a)} and sometimes {describe(b)}")


def get_integer_type(t: Type) -> Int | None:
    """Return the type that a number has when it is an int; None if it never is."""
    return t if isinstance(t, Int) else t.integer if isinstance(t, Float) else None


def is_exact_as_float(t: Type) -> bool:
    """Whether a 32-bit float holds every int that a number of type `t` may be."""
    integer = get_integer_type(t)
    if integer is None or (isinstance(t, Float) and t.is_scaled):
        return True
    return ranges.within(integer.span, ranges.FLOAT_EXACT)


def get_classes(t: Type) -> tuple[type, ...]:
    """Return every Python class that a value of type `t` may have."""
    match t:
        case Int():
            return get_members(t.cls)
        case Float():
            return get_members(t.cls) + (get_members(t.integer.cls) if t.integer else ())
        case Str():
            return (str,)
        case Ref():
            return tuple(kind.cls for kind in t.kinds)
        case Seq() if t.cls is object:
            return tuple(dict.fromkeys(type(thing.value) for thing in t.kind.used().things))
        case Seq() | Tup():
            return (list if t.cls is Record else t.cls,)
        case Maybe():
            return NoneType, *get_classes(t.some)
    return (NoneType,) if t is NONE else ()


def restrict_number(t: Type, classes: tuple[type, ...], inside: bool) -> Type:
    """Narrow a number to the classes that are among `classes`, or if not `inside`, to the rest."""
    if not isinstance(t, (Int, Float)):
        return t
    kept = [cls for cls in get_classes(t) if (cls in classes) == inside]
    integer = get_integer_type(t)
    integer_classes = [cls for cls in kept if issubclass(cls, int)]
    float_classes = [cls for cls in kept if issubclass(cls, float)]
    if integer and integer_classes:
        lo, hi = ranges.overlap(
            integer.span, BOOL.span if integer_classes == [bool] else integer.span
        )
        integer = Int(lo, hi, unite_classes(*integer_classes)) if lo <= hi else BOOL
    else:
        integer = None
    if isinstance(t, Float) and float_classes:
        return replace(t, integer=integer, cls=unite_classes(*float_classes))
    return integer or NEVER


def _join_unlike(a: Type, b: Type) -> Type | None:
    match a, b:
        case Float(), Float() if a == b:
            return a
        case (Int() | Float(), Int() | Float()):
            integer = join(get_integer_type(a) or NEVER, get_integer_type(b) or NEVER)
            cls = unite_classes(*(t.cls for t in (a, b) if isinstance(t, Float)))
            is_scaled = any(getattr(t, "is_scaled", False) for t in (a, b))
            is_scaled &= is_exact_as_float(a) and is_exact_as_float(b)
            return Float(None, get_integer_type(integer), cls, is_scaled)
        case Str(), Str() if a.raw == b.raw:
            options = a.options | b.options if a.options and b.options else frozenset()
            size, ascii = max(a.size, b.size), a.ascii and b.ascii
            return Str(min(a.lo, b.lo), max(a.hi, b.hi), size, ascii, options, a.raw)
        case Ref(), Ref():
            kinds: dict[object, Kind] = {}
            for kind in a.kinds + b.kinds:
                kinds[kind.key] = kinds.get(kind.key, kind).merge(kind)
            ordered = tuple(sorted(kinds.values(), key=lambda kind: kind.order))
            return Ref(ordered, a.exact if a.exact is b.exact else None)
        case Seq(), Seq() if a.kind.key == b.kind.key:
            cls = a.cls if a.cls is b.cls else object
            exact = a.exact if a.exact is b.exact else None
            return Seq(a.kind.merge(b.kind), min(a.lo, b.lo), max(a.hi, b.hi), cls, exact)
        case (Seq() | Tup(), Seq() | Tup()):
            left, right = by_value(a), by_value(b)
            if left and right and len(left.items) == len(right.items) and left.cls is right.cls:
                items = tuple(map(join, left.items, right.items))
                bad = next((item for item in items if isinstance(item, Bad)), None)
                return bad or Tup(items, left.cls, left.exact if left == right else None)
    return None


def by_value(t: Type) -> Tup | None:
    """A tuple of a known length, item by item."""
    if isinstance(t, Seq) and t.cls is tuple and t.lo == t.hi:
        return Tup(tuple(t.kind.root.item(t.exact, index) for index in range(t.lo)))
    return t if isinstance(t, Tup) else None


def widen(old: Type, new: Type, haste: int) -> Type:
    """`new`, which holds `old`, with room to spare wherever it has grown."""
    if isinstance(old, Int) and isinstance(new, Int):
        return Int(*ranges.widen(old.span, new.span, haste), new.cls)
    if isinstance(new, Float) and new.integer and (integer := get_integer_type(old)):
        span = ranges.widen(integer.span, new.integer.span, haste)
        if ranges.within(new.integer.span, ranges.FLOAT_EXACT):
            span = ranges.overlap(span, ranges.FLOAT_EXACT)
        return replace(new, integer=Int(*span, new.integer.cls))
    if _get_tuple_depth(new) > MAX_TUPLE_DEPTH:
        return Bad("a tuple that is nested in itself without limit", "use a list made in __init__")
    if isinstance(new, Maybe):
        return Maybe(widen(without_none(old), new.some, haste))
    if isinstance(old, Tup) and isinstance(new, Tup):
        items = tuple(widen(a, b, haste) for a, b in zip(old.items, new.items))
        return replace(new, items=items)
    if isinstance(old, Str) and isinstance(new, Str) and new.built and new.size > old.size:
        size = max(new.size, LONGEST_TEXT if haste else 32)
        return replace(new, lo=0, hi=size, size=size)
    return new


def _get_tuple_depth(t: Type) -> int:
    t = without_none(t)
    return 1 + max(map(_get_tuple_depth, t.items), default=0) if isinstance(t, Tup) else 0


def clip_mixed_integers(t: Type) -> Type:
    """Return `t` with each int that shares a value with a float limited to `FLOAT_EXACT`."""
    if isinstance(t, Maybe):
        return Maybe(clip_mixed_integers(t.some))
    if isinstance(t, Tup):
        return replace(t, items=tuple(map(clip_mixed_integers, t.items)))
    if isinstance(t, Float) and t.integer and not is_exact_as_float(t):
        lo, hi = ranges.overlap(t.integer.span, ranges.FLOAT_EXACT)
        return replace(t, integer=Int(lo, hi, t.integer.cls)) if lo <= hi else t
    return t


def shape(t: Type) -> object:
    """Calls whose arguments have the same shapes share one C function."""
    match t:
        case Int() | Float() if t.cls is bool or has_custom_class(t):
            return t.cls
        case Int():
            return int
        case Str():
            return str, t.raw
        case Ref():
            return tuple(kind.used() for kind in t.kinds)
        case Seq():
            return t.cls, t.kind.used().shape
        case Tup():
            return t.cls, *map(shape, t.items)
        case Maybe():
            return shape(t.some)
    return type(t)


def has_custom_class(t: Int | Float | Tup) -> bool:
    """Whether the value may be of a class that overrides a special method."""
    return t.cls is not int and any(map(get_overridden_names, get_classes(t)))


def holds(t: Type, test: type[Type]) -> list[Type]:
    """The parts of a type that are of this class."""
    if isinstance(t, Maybe):
        return holds(t.some, test)
    inner = [*holds(item, test) for item in t.items] if isinstance(t, Tup) else []
    return [t, *inner] if isinstance(t, test) else inner


def describe(t: Type) -> str:
    match t:
        case Int():
            return a_or_an(t.cls.__name__ if t.cls is bool or has_custom_class(t) else "int")
        case Float():
            return a_or_an(t.cls.__name__)
        case Str():
            return "text"
        case Ref():
            return " or ".join(kind.description for kind in t.kinds)
        case Seq():
            return a_or_an("sequence" if t.cls is object else t.cls.__name__)
        case Tup():
            return f"a {'list' if t.cls is Record else t.cls.__name__} of {len(t.items)}"
        case Maybe():
            return describe(t.some)
    return "None"


def a_or_an(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"
