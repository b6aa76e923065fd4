"""Enums: looking members up, their names and values, and the arithmetic of flags."""

import enum
from enum import Enum, EnumType, Flag
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.classes import ABSENT, find_override, look_up
from breadcade.compiler.infer import calls, library, numbers, objects, sequences, special
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.infer.numbers import Need, arithmetic, compare, span
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import Int, get_classes

# Names of combined flags are stored for values up to this.
MAX_NAMED_FLAG = 255


def _get_flag_class(cls: type) -> type | None:
    return cls if issubclass(cls, Flag) else None


def _reject_custom_lookup(cls: type) -> None:
    if look_up(cls, "_missing_")[0] not in (Enum, Flag):
        raise Refusal("`_missing_` cannot run on a chip", "test the value with `in` first")
    if find_override(type(cls), "__call__") is not ABSENT:
        raise Refusal(f"the metaclass of {cls.__name__} cannot run on a chip", "use a plain enum")


def look_up_member(f: Flow, cls: Any, value: Expr) -> Expr:
    """Return `cls(value)`."""
    _reject_custom_lookup(cls)
    value = f.copy(value)

    def look_up_value(e: Expr, value_class: type) -> Expr:
        if value_class is cls:
            return e
        if issubclass(cls, Flag) and issubclass(cls, int):
            special.reject_overrides(e, "__eq__", "__hash__")
            number = sequences.whole(f, e, "a flag")
            return _create_flag(f, cls, ir.view(number, Int(*span(number), cls)))
        members = {member._value_: member for member in cls.__members__.values()}
        cause = f"not a valid {cls.__name__}"
        if issubclass(cls, Flag):
            members |= _get_flag_members(cls)
            if cls._boundary_ is not enum.STRICT or cls._all_bits_ > MAX_NAMED_FLAG:
                cause = f"no stored {cls.__name__} has this value"
        table = objects.lift(f, calls.keep(f, (cls, dict), members), cls.__name__)
        return sequences.look_up_key(f, table, e, None, cause)

    return special.dispatch_class(f, value, look_up_value, lambda each: each is cls)


def _get_flag_members(cls: Any, limit: int = MAX_NAMED_FLAG) -> dict[int, Any]:
    """Return the member for each combination of the declared bits of `cls`, up to `limit`."""
    values = range(min(cls._all_bits_, limit) + 1)
    return {value: cls(value) for value in values if not value & ~cls._flag_mask_}


def normalise_flag(f: Flow, e: Expr) -> Expr:
    """Return the result `e` of `&`, `|` or `^` as the constructor of its flag class leaves it."""
    flags: list[Any] = [cls for cls in get_classes(e.type) if issubclass(cls, Flag)]
    if not flags:
        return e
    for cls in flags:
        _reject_custom_lookup(cls)
    if span(e)[0] >= 0 and all(cls._boundary_ is enum.KEEP for cls in flags):
        return e
    return special.dispatch_class(
        f, e, lambda x, cls: _create_flag(f, cls, x) if cls in flags else x, _get_flag_class
    )


def _create_flag(f: Flow, cls: Any, e: Expr) -> Expr:
    value = f.reusable(numbers.to_int(f, e))
    if value.type.known:
        return objects.lift(f, cls(numbers.known(value)), cls.__name__)
    if cls._boundary_ is enum.CONFORM:
        value = arithmetic(f, "&", value, integer(cls._flag_mask_))
    elif cls._boundary_ is enum.KEEP:
        if span(value)[0] < 0:
            value = calls.library(f, library.wrap_flag, value, integer(cls._all_bits_))
    else:
        undeclared = arithmetic(f, "&", value, integer(~cls._flag_mask_))
        cause = f"{cls.__name__} value has undeclared bits"
        f.check(compare(f, "==", undeclared, integer(0)), cause)
    return ir.view(value, Int(max(span(value)[0], 0), max(span(value)[1], 0), cls))


def invert(f: Flow, e: Expr, need: Need) -> Expr:
    """Return `~e`, which for a flag is not negative."""

    def invert_class(operand: Expr, cls: Any) -> Expr:
        if not issubclass(cls, Flag):
            return arithmetic(f, "-", integer(-1), operand, need)
        _reject_custom_lookup(cls)
        inverse = arithmetic(f, "-", integer(-1), operand)
        if cls._boundary_ in (enum.STRICT, enum.CONFORM):
            inverse = arithmetic(f, "&", inverse, integer(cls._singles_mask_))
        return _create_flag(f, cls, inverse)

    return special.dispatch_class(f, e, invert_class, _get_flag_class)


def get_member_attribute(f: Flow, e: Expr, cls: Any, name: str) -> Expr:
    """Return the `name` or the `value` of `e`, a member of the int enum `cls`."""
    number = numbers.to_int(f, e)
    members = {int.__int__(member): member for member in cls.__members__.values()}
    if name == "value" and all(
        type(m._value_) is int and m._value_ == n for n, m in members.items()
    ):
        return number
    if number.type.known and issubclass(cls, Flag):
        return objects.lift(f, getattr(cls(numbers.known(number)), name), name)
    if len(members) < len({id(member) for member in cls.__members__.values()}):
        raise Refusal(f"members of {cls.__name__} are equal as ints", "give each its own int")
    limit = ranges.overlap(span(number), (0, MAX_NAMED_FLAG))[1] if issubclass(cls, Flag) else -1
    if limit >= 0:
        members |= _get_flag_members(cls, limit)
    values = {key: getattr(member, name) for key, member in members.items()}
    table = objects.lift(f, calls.keep(f, (cls, name, limit), values), f"{name}s")
    cause = f"no stored name for this {cls.__name__}" if limit >= 0 else "key not found"
    return sequences.look_up_key(f, table, number, None, cause)


def get_members(f: Flow, e: Expr) -> Expr:
    """Return the members of the enum class `e`, as a tuple."""
    cls = e.type.exact.value if isinstance(e.type, types.Ref) and e.type.exact else None
    if not isinstance(cls, EnumType):
        raise Refusal(f"{types.describe(e.type)} has no items", "use a list or a tuple")
    members: tuple[Any, ...] = tuple(EnumType.__iter__(cls))
    return objects.lift(f, calls.keep(f, (cls, tuple), members), cls.__name__)
