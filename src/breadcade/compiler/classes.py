"""Python classes as the compiler sees them: attribute lookup, overrides and unions of classes."""

from enum import Enum
from functools import lru_cache
from types import FunctionType
from typing import Any
from weakref import WeakValueDictionary

ABSENT: Any = sentinel("ABSENT")

# Py_TPFLAGS_IMMUTABLETYPE, which no class statement can set.
IMMUTABLE_TYPE = 1 << 8

BINARY_OPERATORS = (
    "add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift", "rshift",
    "and", "or", "xor", "matmul",
)  # fmt: skip

# Each operation that uses one of these calls the override, or rejects it by line.
HANDLED_METHODS = frozenset(
    f"__{name}__"
    for name in (
        *(prefix + name for name in BINARY_OPERATORS for prefix in ("", "r", "i")),
        *"eq ne lt le gt ge hash bool neg pos invert abs int float index round floor ceil trunc"
        " len contains getitem setitem iter reversed str repr format".split(),
    )
)

# No supported operation calls these on an existing int, float or tuple.
INERT_METHODS = frozenset(
    f"__{name}__"
    for name in "new init init_subclass subclasshook class_getitem setattr delattr dir sizeof"
    " reduce reduce_ex getnewargs getstate getformat doc".split()
)


class ClassUnion:
    """The base of the classes that `unite_classes` creates."""

    members: tuple[type, ...]


_UNIONS: WeakValueDictionary[frozenset[type], type] = WeakValueDictionary()


def get_members(cls: type) -> tuple[type, ...]:
    return cls.members if issubclass(cls, ClassUnion) else (cls,)


def unite_classes(*classes: type) -> type:
    """Return the only class among `classes`, or the `ClassUnion` that stands for all of them."""
    members = dict.fromkeys(member for cls in classes for member in get_members(cls))
    if len(members) == 1:
        return classes[0]
    ordered = tuple(sorted(members, key=lambda cls: (cls.__module__, cls.__qualname__)))
    union = _UNIONS.get(key := frozenset(ordered))
    if union is None:
        name = " or ".join(cls.__name__ for cls in ordered)
        union = _UNIONS[key] = type(name, (ClassUnion,), {"members": ordered})
    return union


def look_up(cls: type, name: str, after: type | None = None) -> tuple[type | None, Any]:
    """The first class in the method resolution order that has this name, and its value there."""
    order = cls.__mro__
    for owner in order[order.index(after) + 1 :] if after else order:
        if name in owner.__dict__:
            return owner, owner.__dict__[name]
    return None, ABSENT


def get_builtin_base(cls: type) -> type:
    """Return the nearest class in the MRO of `cls` that is implemented in C."""
    return next(base for base in cls.__mro__ if base.__flags__ & IMMUTABLE_TYPE)


def find_override(cls: type, name: str) -> Any:
    """Return the program's own definition of `name` for `cls`, or ABSENT.

    What `cls` inherits from its built-in base or from the `enum` module is no override. Any other
    value is one, including None, which disables the operation.
    """
    if cls.__flags__ & IMMUTABLE_TYPE:
        return ABSENT
    method = look_up(cls, name)[1]
    if method is look_up(get_builtin_base(cls), name)[1]:
        return ABSENT
    if isinstance(method, FunctionType) and method.__module__ == "enum":
        # Flag's reflected operators are aliases of the plain ones.
        if method.__name__ in (name, name.replace("__r", "__", 1)):
            return ABSENT
    return method


@lru_cache(maxsize=256)
def get_overridden_names(cls: type) -> frozenset[str]:
    """Return the special methods that `cls` overrides, apart from the inert ones."""
    inherited = {name for name in dir(get_builtin_base(cls)) if name.startswith("__")}
    names = (inherited | HANDLED_METHODS) - INERT_METHODS
    if issubclass(cls, Enum) and look_up(cls, "__str__")[1] is int.__repr__:
        names -= {"__str__"}
    return frozenset(name for name in names if find_override(cls, name) is not ABSENT)


def find_unhandled_override(cls: type) -> str | None:
    """Return the name of an override of `cls` that the compiler would ignore, if it has one."""
    return min(get_overridden_names(cls) - HANDLED_METHODS, default=None)
