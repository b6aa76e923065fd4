"""Dictionaries that keep insertion order, their views, and the order of `**keywords`."""

from collections.abc import Iterable
from typing import Any

from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.representation import to_repr


def _make_prototype() -> Any:
    # The tables in MicroPython's ROM are real dicts with the ordered flag, which a copy keeps.
    # An OrderedDict would print its class and compare by order, even inside a list.
    prototype: Any = dict.__dict__.copy()
    prototype.clear()
    if config.HAS_STR_SUBCLASSES:
        # A dict that has only held interned strings does not call a key's `__eq__`.
        prototype[0] = 0
        del prototype[0]
    return prototype


_PROTOTYPE = _make_prototype()


def make_dict(pairs: Any) -> Any:
    result = _PROTOTYPE.copy()
    result.update(pairs)
    return result


def get_pairs(source: Any) -> Any:
    """MicroPython's `update` takes any mapping but its own for a sequence of pairs."""
    if type(source) is not dict and hasattr(source, "keys"):
        return [(key, source[key]) for key in source.keys()]
    return source


def convert_to_dict(source: Any = (), keywords: Any = ()) -> Any:
    result = make_dict(get_pairs(source))
    result.update(keywords)
    return result


def bind_clear(receiver: Any) -> Any:
    """A dict's own `clear` would undo what `_make_prototype` does for subclasses of `str`."""
    if type(receiver) is not dict:
        return receiver.clear

    def clear_dict() -> None:
        while receiver:
            receiver.popitem()

    return clear_dict


def bind_update(receiver: Any) -> Any:
    if type(receiver) is not dict:
        return receiver.update
    return lambda source=(), **keywords: receiver.update(
        convert_to_dict(source, sort_keywords(keywords))
    )


_keyword_order: list[Iterable[str]] = [()]


def record_keywords(names: Iterable[str], last_value: Any) -> Any:
    """Wraps the last argument of a call, so that it runs just before the callee."""
    _keyword_order[0] = names
    return last_value


def record_unpacked(keywords: Any) -> Any:
    return record_keywords(keywords, keywords)


def sort_keywords(keywords: Any) -> Any:
    result = make_dict([(name, None) for name in _keyword_order[0] if name in keywords])
    result.update(keywords)
    return result


def wrap_dict(value: Any) -> Any:
    return ViewFactory(value) if type(value) is dict else value


class ViewFactory:
    """MicroPython's views have no length, truth value, equality or set operators."""

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def keys(self) -> SetView:
        return SetView(self._mapping, "keys")

    def values(self) -> ValuesView:
        return ValuesView(self._mapping, "values")

    def items(self) -> SetView:
        return SetView(self._mapping, "items")


class ValuesView:
    def __init__(self, mapping: Any, method_name: str) -> None:
        self.mapping = mapping
        self._method_name = method_name

    def __iter__(self) -> Any:
        return iter(getattr(self.mapping, self._method_name)())

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __len__(self) -> int:
        return len(self.mapping)

    def __repr__(self) -> str:
        if config.HAS_REPR_POLYFILL:
            return f"dict_{self._method_name}({to_repr(list(self))})"
        return f"dict_{self._method_name}({list(self)})"


def _is_subset(items: Any, others: Any) -> bool:
    return all([item in others for item in items])


def _is_set(value: Any) -> bool:
    return isinstance(value, set | frozenset | SetView)


class SetView(ValuesView):
    def __contains__(self, item: Any) -> bool:
        if self._method_name == "keys":
            return item in self.mapping
        return item in self.mapping.items()

    def isdisjoint(self, other: Any) -> bool:
        return not self & other

    def __eq__(self, other: Any) -> bool:
        return _is_set(other) and len(self) == len(other) and _is_subset(self, other)

    def __le__(self, other: Any) -> bool:
        return _is_subset(self, other)

    def __ge__(self, other: Any) -> bool:
        return _is_subset(other, self)

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def __gt__(self, other: Any) -> bool:
        return len(self) > len(other) and self >= other

    def __and__(self, other: Any) -> set[Any]:
        return {item for item in other if item in self}

    def __or__(self, other: Any) -> set[Any]:
        return set(self) | set(other)

    def __xor__(self, other: Any) -> set[Any]:
        return set(self) ^ set(other)

    def __sub__(self, other: Any) -> set[Any]:
        return set(self) - set(other)

    def __rsub__(self, other: Any) -> set[Any]:
        return set(other) - set(self)

    def __rand__(self, other: Any) -> Any:
        return self & other

    def __ror__(self, other: Any) -> Any:
        return self | other

    def __rxor__(self, other: Any) -> Any:
        return self ^ other
