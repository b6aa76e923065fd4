"""Mix-ins that the build puts before a built-in base class.

MicroPython passes `+=` straight to the built-in, past the subclass's `__add__`, and its numbers do
not accept an instance of a subclass as their right operand.
"""

from collections.abc import Callable
from typing import Any


class ListMixin:
    def __iadd__(self: Any, other: Any) -> Any:
        self.extend(other)
        return self


class ImmutableMixin:
    def __iadd__(self: Any, other: Any) -> Any:
        return self + other

    def __isub__(self: Any, other: Any) -> Any:
        return self - other

    def __iand__(self: Any, other: Any) -> Any:
        return self & other

    def __ior__(self: Any, other: Any) -> Any:
        return self | other

    def __ixor__(self: Any, other: Any) -> Any:
        return self ^ other


def _get_number(value: Any) -> Any:
    """Return the built-in number inside `value`, by an operator that it does not override."""
    if not isinstance(value, NumberMixin):
        return value
    number: Any = value
    return -1 * -number if hasattr(type(value), "__pos__") else +number


class NumberMixin(ImmutableMixin):
    """It has no `__float__`, with which `1.5 + value` would skip the subclass's `__radd__`."""

    def __int__(self) -> int:
        return int(_get_number(self))


def unwrap_number(value: Any) -> Any:
    """Prepare `value` for `float`, `round`, a `math` function or a format."""
    return value if hasattr(type(value), "__float__") else _get_number(value)


def _define_operator(name: str, operation: Callable[[Any, Any], Any], reflected: str = "") -> None:
    reflected_name = f"__{reflected or 'r' + name}__"

    def apply(self: Any, other: Any) -> Any:
        return operation(_get_number(self), _get_number(other))

    def apply_reflected(self: Any, other: Any) -> Any:
        return operation(_get_number(other), _get_number(self))

    setattr(NumberMixin, f"__{name}__", apply)
    setattr(NumberMixin, reflected_name, apply_reflected)


def create_number_mixin() -> type:
    _define_operator("add", lambda a, b: a + b)
    _define_operator("sub", lambda a, b: a - b)
    _define_operator("mul", lambda a, b: a * b)
    _define_operator("truediv", lambda a, b: a / b)
    _define_operator("floordiv", lambda a, b: a // b)
    _define_operator("mod", lambda a, b: a % b)
    _define_operator("pow", lambda a, b: a**b)
    _define_operator("lshift", lambda a, b: a << b)
    _define_operator("rshift", lambda a, b: a >> b)
    _define_operator("and", lambda a, b: a & b)
    _define_operator("or", lambda a, b: a | b)
    _define_operator("xor", lambda a, b: a ^ b)
    _define_operator("lt", lambda a, b: a < b, "gt")
    _define_operator("le", lambda a, b: a <= b, "ge")
    return NumberMixin
