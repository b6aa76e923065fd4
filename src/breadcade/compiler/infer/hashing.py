"""Checks that a linear search with `==` finds what a hash table would.

Dicts and sets are searched without hashing. That is equivalent only if every key is hashable,
equal keys have equal hashes, and neither has changed since set-up.
"""

import dis
from collections.abc import Iterable, Iterator
from itertools import product
from types import FunctionType, NoneType
from typing import Any

from breadcade.compiler import types
from breadcade.compiler.classes import ABSENT, find_override, look_up
from breadcade.compiler.infer import calls, objects
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import Maybe, Ref, Seq, Tup, Type, a_or_an, get_classes

STORE_OPCODES = {"STORE_ATTR", "STORE_GLOBAL", "STORE_SUBSCR"}


def check_table_key(f: Flow, table: Ref, key: Type) -> None:
    """Reject looking `key` up in the constant dict or set `table` if hashing would matter."""
    things = [table.exact] if table.exact else [*kind.used().things for kind in table.kinds]
    stored = [*thing.value for thing in things]
    classes = {*map(type, _flatten_value(value)) for value in stored}
    if any(map(_has_custom_lookup, classes)) or has_custom_key(key):
        check_keys(f, key, [f.snapshot.type_of(value, "key") for value in stored])


def has_custom_key(key: Type) -> bool:
    """Whether `key` or one of its items is unhashable, or has its own `__eq__` or `__hash__`."""
    return not all(map(_is_plain, _flatten_type(key)))


def check_keys(f: Flow, key: Type, stored: list[Type]) -> None:
    """Reject looking `key` up among keys of the types `stored` if hashing would matter."""
    for t in (*_flatten_type(t) for t in (key, *stored)):
        for cls in get_classes(t):
            if look_up(cls, "__hash__")[1] is None:
                raise Refusal(
                    f"{a_or_an(cls.__name__)} is not hashable, so it cannot be a key",
                    "use a number, text or a tuple",
                )
            if _has_custom_lookup(cls):
                _check_custom_key(f, t, cls, [key, *stored])
    candidates, members = _get_objects([key]), _get_objects(stored)
    if not all(map(_has_generated_lookup, {*map(type, candidates + members)})):
        for a, b in product(candidates, members):
            if b == a and hash(a) != hash(b):
                raise _describe_custom_key(type(a), "equal objects have different hashes")


def _check_custom_key(f: Flow, t: Type, cls: type, keys: list[Type]) -> None:
    classes = {*get_classes(key) for key in keys} - {NoneType}
    is_equality_custom = find_override(cls, "__eq__") is not ABSENT
    if not isinstance(t, Ref):
        if is_equality_custom or classes != {cls}:
            raise _describe_custom_key(cls, "it defines `__eq__` or `__hash__`")
        return
    if is_equality_custom and any(issubclass(other, (int, float, str)) for other in classes):
        raise _describe_custom_key(cls, "it may be compared with a number or text")
    (kind,) = (kind for kind in t.kinds if kind.cls is cls)
    for name in _get_names_read(cls, ["__eq__", "__hash__"]):
        if objects.use(f, kind, name).written:
            raise _describe_custom_key(cls, f"its hash or equality reads `{name}`, which changes")


def _get_names_read(cls: type, method_names: list[str]) -> set[str]:
    """Return the names that these methods mention, directly or through others of `cls`."""
    names = set(method_names)
    while method_names:
        method = look_up(cls, name := method_names.pop())[1]
        method = method.fget if isinstance(method, property) else method
        if isinstance(method, FunctionType) and method.__module__ != "enum":
            code = method.__code__
            opcodes = {instruction.opname for instruction in dis.get_instructions(code)}
            if opcodes & STORE_OPCODES or "print" in code.co_names:
                raise _describe_custom_key(cls, f"`{name}` has side effects")
            method_names += set(code.co_names) - names
            names.update(code.co_names)
    return names


def _describe_custom_key(cls: type, reason: str) -> Refusal:
    return Refusal(
        f"{a_or_an(cls.__name__)} cannot be a key on a chip: {reason}",
        "use a number, text or a plain tuple as the key",
    )


def _has_custom_lookup(cls: type) -> bool:
    return any(find_override(cls, name) is not ABSENT for name in ("__eq__", "__hash__"))


def _has_generated_lookup(cls: type) -> bool:
    """Whether `dataclass` wrote both `__eq__` and `__hash__`, which then agree."""
    methods = (look_up(cls, name)[1] for name in ("__eq__", "__hash__"))
    return all(isinstance(m, FunctionType) and calls.is_generated_or_standard(m) for m in methods)


def _is_plain(t: Type) -> bool:
    return not any(
        _has_custom_lookup(cls) or look_up(cls, "__hash__")[1] is None for cls in get_classes(t)
    )


def _get_objects(keys: Iterable[Type]) -> list[Any]:
    """Return the objects with their own `__eq__` or `__hash__` that these keys can be."""
    things = {
        *([t.exact] if t.exact else [*kind.used().things for kind in t.kinds])
        for t in map(types.without_none, keys)
        if isinstance(t, Ref) and not _is_plain(t)
    }
    return [thing.value for thing in things]


def _flatten_type(t: Type) -> Iterator[Type]:
    """Yield `t` and the types of its items, without None."""
    t = t.some if isinstance(t, Maybe) else t
    yield t
    if isinstance(t, Seq) and t.cls is tuple and (by_value := types.by_value(t)):
        t = by_value
    for item in t.items if isinstance(t, Tup) else ():
        yield from _flatten_type(item)


def _flatten_value(value: Any) -> Iterator[Any]:
    yield value
    for item in tuple.__iter__(value) if isinstance(value, tuple) else ():
        yield from _flatten_value(item)
