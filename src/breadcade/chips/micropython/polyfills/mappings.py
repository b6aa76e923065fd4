"""`frozendict`, `OrderedDict`, and the base that replaces `dict` in a class statement."""

from typing import Any

from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.dicts import (
    SetView,
    ValuesView,
    convert_to_dict,
    make_dict,
    sort_keywords,
)
from breadcade.chips.micropython.polyfills.representation import to_repr


class BaseMapping:
    _entries: Any

    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        # A subclass need not call `__init__`.
        mapping = object.__new__(cls)
        object.__setattr__(mapping, "_entries", make_dict(()))
        return mapping

    def __init__(self, _source: Any = (), **keywords: Any) -> None:
        self._entries.update(convert_to_dict(_source, sort_keywords(keywords)))

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None) -> Any:
        return cls([(key, value) for key in keys])

    def __getitem__(self, key: Any) -> Any:
        if key not in self._entries and hasattr(type(self), "__missing__"):
            return self.__missing__(key)  # type: ignore[attr-defined]
        return self._entries[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._entries

    def __iter__(self) -> Any:
        return iter(self._entries)

    def __reversed__(self) -> Any:
        return reversed(list(self._entries))

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: Any) -> Any:
        return self._entries == (other._entries if isinstance(other, BaseMapping) else other)

    def __or__(self, other: Any) -> Any:
        result = self.copy()
        getattr(result, "_entries", result).update(convert_to_dict(other))
        return result

    def __repr__(self) -> str:
        if config.HAS_REPR_POLYFILL:
            return to_repr(self._entries)
        return repr(self._entries)

    def copy(self) -> Any:
        return self._entries.copy()

    def get(self, key: Any, default: Any = None) -> Any:
        return self._entries.get(key, default)

    def keys(self) -> Any:
        return SetView(self._entries, "keys")

    def values(self) -> Any:
        return ValuesView(self._entries, "values")

    def items(self) -> Any:
        return SetView(self._entries, "items")


class frozendict(BaseMapping):
    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({super().__repr__() if self else ''})"

    def copy(self) -> Any:
        return frozendict(self._entries)


class DictBase(BaseMapping):
    def __setitem__(self, key: Any, value: Any) -> None:
        self._entries[key] = value

    def __delitem__(self, key: Any) -> None:
        del self._entries[key]

    def __ior__(self, other: Any) -> Any:
        self._entries.update(convert_to_dict(other))
        return self

    def update(self, _source: Any = (), **keywords: Any) -> None:
        self._entries.update(convert_to_dict(_source, sort_keywords(keywords)))

    def setdefault(self, key: Any, default: Any = None) -> Any:
        return self._entries.setdefault(key, default)

    def pop(self, *arguments: Any) -> Any:
        return self._entries.pop(*arguments)

    def popitem(self) -> Any:
        return self._entries.popitem()

    def clear(self) -> None:
        self._entries.clear()


class OrderedDict(DictBase):
    def __eq__(self, other: Any) -> Any:
        if isinstance(other, OrderedDict) and list(self) != list(other):
            return False
        return super().__eq__(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({super().__repr__() if self else ''})"

    def copy(self) -> Any:
        return type(self)(self._entries)

    def popitem(self, last: bool = True) -> Any:
        if last or not self:
            return self._entries.popitem()
        key = next(iter(self))
        return key, self._entries.pop(key)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = self._entries.pop(key)
        others = [] if last else list(self._entries)
        self._entries[key] = value
        for other in others:
            self._entries[other] = self._entries.pop(other)
