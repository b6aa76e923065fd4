"""What stands in on a board for enums, dataclasses, named tuples and a stable sort."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.ordering import compare, is_less
from breadcade.chips.micropython.polyfills.representation import to_repr

UNSET = object()
# The name of each string that stands for a member of a StrEnum; empty if it has several.
TEXT_NAMES: dict[str, str] = OrderedDict()


class Member:
    name: Any
    value: Any
    _family: Enumeration

    def __init__(self, *values: Any) -> None:
        pass

    def __str__(self) -> str:
        if self.name is None:  # a flag with no bits
            return f"{type(self).__name__}({self.value})"
        return f"{type(self).__name__}.{self.name}"

    def __repr__(self) -> str:
        name = type(self).__name__ + ("" if self.name is None else "." + self.name)
        if config.HAS_REPR_POLYFILL:
            return f"<{name}: {to_repr(self.value)}>"
        return f"<{name}: {self.value!r}>"

    def __hash__(self) -> int:
        return hash(self.value)


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, Member) else value


def plain(value: Any) -> Any:
    """An int cannot be compared with an object, nor an object formatted as a number."""
    return value.value if isinstance(value, StrMember) else value


def unwrap_members(value: Any) -> Any:
    """`plain`, also inside lists and tuples. One that holds no member keeps its identity."""
    if type(value) is not list and type(value) is not tuple:
        return plain(value)
    items = [unwrap_members(item) for item in value]
    is_unchanged = all([new is old for new, old in zip(items, value)])
    return value if is_unchanged else type(value)(items)


def plain_for(receiver: object, value: Any) -> Any:
    """The engine is given numbers, and the game's own methods their members."""
    if not isinstance(value, StrMember):
        return value
    return value.value if getattr(type(receiver), "__module__", "").startswith("bc_") else value


class StrMember(Member):
    def __str__(self) -> str:
        return str(self.value)

    def __eq__(self, other: Any) -> Any:
        return self.value == _plain(other)

    def __hash__(self) -> int:
        return hash(self.value)


class TextBase(StrMember):
    """What `isinstance(member, str)` tests for."""


class IntMember(StrMember):
    def __float__(self) -> float:
        return float(self.value)

    def bit_length(self) -> int:
        return len(bin(abs(self.value))) - 2 if self.value else 0

    def bit_count(self) -> int:
        return bin(self.value).count("1")

    def to_bytes(self, *arguments: Any) -> Any:
        return self.value.to_bytes(*arguments)

    def __pos__(self) -> Any:
        return self.value

    def __abs__(self) -> Any:
        return abs(self.value)

    def __int__(self) -> Any:
        return self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __neg__(self) -> Any:
        return -self.value

    def __invert__(self) -> Any:
        return ~self.value


def _forward(name: str, operation: Callable[[Any, Any], Any], reverse: bool = True) -> None:
    setattr(IntMember, f"__{name}__", lambda self, other: operation(self.value, _plain(other)))
    if reverse:
        setattr(IntMember, f"__r{name}__", lambda self, other: operation(other, self.value))


def _give_arithmetic() -> None:
    _forward("add", lambda a, b: a + b)
    _forward("sub", lambda a, b: a - b)
    _forward("mul", lambda a, b: a * b)
    _forward("floordiv", lambda a, b: a // b)
    _forward("truediv", lambda a, b: a / b)
    _forward("pow", lambda a, b: a**b)
    _forward("mod", lambda a, b: a % b)
    _forward("lshift", lambda a, b: a << b)
    _forward("rshift", lambda a, b: a >> b)
    _forward("and", lambda a, b: a & b)
    _forward("or", lambda a, b: a | b)
    _forward("xor", lambda a, b: a ^ b)
    _forward("lt", lambda a, b: a < b, False)
    _forward("le", lambda a, b: a <= b, False)
    _forward("gt", lambda a, b: a > b, False)
    _forward("ge", lambda a, b: a >= b, False)


class FlagMember(Member):
    _combines = True

    def __or__(self, other: Any) -> Any:
        return self._family(self.value | _plain(other))

    def __and__(self, other: Any) -> Any:
        return self._family(self.value & _plain(other))

    def __xor__(self, other: Any) -> Any:
        return self._family(self.value ^ _plain(other))

    def __invert__(self) -> Any:
        return self._family(sum(member.value for member in self._family) & ~self.value)

    def __contains__(self, other: Any) -> Any:
        return self.value & other.value == other.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator[Any]:
        return iter([each for each in self._family if each.value & self.value])

    def __len__(self) -> int:
        return bin(self.value).count("1")


class IntFlagMember(FlagMember, IntMember):
    __str__ = StrMember.__str__
    __hash__ = StrMember.__hash__
    __ror__ = FlagMember.__or__
    __rand__ = FlagMember.__and__
    __rxor__ = FlagMember.__xor__


class Enumeration:
    """Takes the place of an enum's class, since only an instance can be called or looped over."""

    def __init__(self, member_class: Any, names: tuple[str, ...], folded: bool) -> None:
        """A `folded` one hands out its members' values in their place."""
        self.member_class = member_class
        self._folded = folded
        self.__members__: dict[str, Any] = OrderedDict()
        self._flags = hasattr(member_class, "_combines")
        self._all: list[Any] = []
        self._listed: list[Any] = []
        member_class._family = self
        if hasattr(member_class, "__int__") and not hasattr(member_class, "__add__"):
            _give_arithmetic()
        for name in names:
            value = getattr(member_class, name)
            member = self._find(value)
            if member is None:
                member = self._make(name, value)
                if folded and type(value) is str:
                    TEXT_NAMES[value] = name if TEXT_NAMES.get(value, name) == name else ""
                if not self._flags or (value and not value & (value - 1)):
                    self._listed.append(value if folded else member)
            self.__members__[name] = value if folded else member
            setattr(self, name, self.__members__[name])
            setattr(member_class, name, member)

    def _find(self, value: Any) -> Any:
        for member in self._all:
            if member.value == value or member is value:
                return member
        return None

    def _make(self, name: str | None, value: Any) -> Any:
        member = self.member_class(*(value if isinstance(value, tuple) else (value,)))
        if config.SETS_ENUM_VALUE:
            value = getattr(member, "_value_", value)
        member.name, member.value = name, value
        self._all.append(member)
        return member

    def __call__(self, value: Any, *more: Any) -> Any:
        member = self._find((value,) + more if more else value)
        if member is not None:
            return member.value if self._folded else member
        if self._folded and self._flags:
            return value
        if not self._flags:
            raise ValueError(f"{value!r} is not a valid {self.member_class.__name__}")
        names = [each.name for each in self if each.value & value]
        unnamed = value & ~sum([each.value for each in self])
        return self._make("|".join(names + [str(unnamed)] * bool(names and unnamed)) or None, value)

    def __repr__(self) -> str:
        return f"<{'flag' if self._flags else 'enum'} '{self.member_class.__name__}'>"

    def __getattr__(self, name: str) -> Any:
        return getattr(self.member_class, name)

    def __getitem__(self, name: str) -> Any:
        return self.__members__[name]

    def __contains__(self, value: Any) -> bool:
        if self._flags and isinstance(value, int):
            keeps_any_bits = hasattr(self.member_class, "__int__")
            return keeps_any_bits or not value & ~sum(each.value for each in self)
        return self._find(value) is not None

    def __reversed__(self) -> Any:
        return reversed(self._listed)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


def get_enumeration(member_class: Any) -> Any:
    return getattr(member_class, "_family", member_class)


def reject_assignment(record: Any, name: str, *value: Any) -> None:
    """`__setattr__` and `__delattr__` of a frozen dataclass or a named tuple."""
    if name in record._fields or not value:
        raise AttributeError(f"cannot assign to field '{name}'")
    object.__setattr__(record, name, value[0])  # a subclass may have attributes of its own


def _key_of(other: Any) -> Any:
    return other if type(other) is tuple else other._key()


class Record:
    _fields: tuple[str, ...]
    _compared: tuple[str, ...]
    _hidden: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        pass

    def _key(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self._compared])

    def __repr__(self) -> str:
        shown = [name for name in self._fields if name not in self._hidden]
        convert: Any = repr
        if config.HAS_REPR_POLYFILL:
            convert = to_repr
        fields = ", ".join([f"{name}={convert(getattr(self, name))}" for name in shown])
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __lt__(self, other: Any) -> Any:
        if config.HAS_MIXED_ORDERING:
            return compare(self._key(), "<", _key_of(other))
        return self._key() < _key_of(other)

    def __le__(self, other: Any) -> Any:
        if config.HAS_MIXED_ORDERING:
            return compare(self._key(), "<=", _key_of(other))
        return self._key() <= _key_of(other)

    def __gt__(self, other: Any) -> Any:
        if config.HAS_MIXED_ORDERING:
            return compare(self._key(), ">", _key_of(other))
        return self._key() > _key_of(other)

    def __ge__(self, other: Any) -> Any:
        if config.HAS_MIXED_ORDERING:
            return compare(self._key(), ">=", _key_of(other))
        return self._key() >= _key_of(other)


class Row(Record):
    """A named tuple. It cannot extend `tuple`: MicroPython's `+` misreads a subclass."""

    _is_sequence = True

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Any:
        return cls(*values)

    def __eq__(self, other: Any) -> Any:
        return self._key() == (other._key() if isinstance(other, Row) else other)

    def __hash__(self) -> int:
        return hash(self._key())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._key())

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int:
            return getattr(self, self._fields[index])
        items = list(self._key())[index]
        return tuple(items) if type(index).__name__ == "slice" else items

    def __len__(self) -> int:
        return len(self._fields)

    def __add__(self, other: Any) -> Any:
        return self._key() + _key_of(other)

    def __radd__(self, other: Any) -> Any:
        return other + self._key()

    def __mul__(self, count: int) -> Any:
        return self._key() * count

    def __rmul__(self, count: int) -> Any:
        return self._key() * count

    def count(self, value: Any) -> int:
        return self._key().count(value)

    def index(self, *arguments: Any) -> int:
        return self._key().index(*arguments)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self._key()))

    def _replace(self, **changes: Any) -> Any:
        kind: Any = type(self)
        return kind(*[changes.get(name, getattr(self, name)) for name in self._fields])


def named_row(name: str, fields: Any, defaults: Iterable[Any] = ()) -> Any:
    """MicroPython's `namedtuple` has no `_replace` or defaults, and takes commas into its names."""
    names = tuple(fields.replace(",", " ").split() if isinstance(fields, str) else fields)
    given = dict(zip(reversed(names), reversed(tuple(defaults))))

    def start(self: Row, *values: Any, **named: Any) -> None:
        for at, field in enumerate(names):
            value = values[at] if at < len(values) else named.get(field, given.get(field, UNSET))
            if value is UNSET:
                raise TypeError(f"{name} needs {field}")
            object.__setattr__(self, field, value)

    parts = {"__init__": start, "_fields": names, "_compared": names, "__match_args__": names}
    if config.CATCHES_ATTRIBUTE_ERROR:
        parts["__setattr__"] = parts["__delattr__"] = reject_assignment
    kind: Any = type
    return kind(name, (Row,), parts)


def stable_sorted(items: Iterable[Any], key: Any = None, reverse: bool = False) -> list[Any]:
    """MicroPython's own sort shuffles items that compare equal."""
    ranks: list[Any] = []
    result: list[Any] = []
    for item in items:
        rank = key(item) if key else item
        low, high = 0, len(ranks)
        while low < high:
            middle = (low + high) >> 1
            other = ranks[middle]
            if config.HAS_MIXED_ORDERING:
                is_before = is_less(other, rank) if reverse else is_less(rank, other)
            else:
                is_before = other < rank if reverse else rank < other
            if is_before:
                high = middle
            else:
                low = middle + 1
        ranks.insert(low, rank)
        result.insert(low, item)
    return result


def sort(items: Any, **options: Any) -> Any:
    if type(items) is not list:
        return items.sort(**options)
    items[:] = stable_sorted(items, **options)
