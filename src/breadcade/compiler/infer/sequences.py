"""Lists, buffers, tuples, look-up tables and registers: length, items and membership."""

import ast
from array import array
from collections import deque
from dataclasses import replace
from functools import partial

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.infer import (
    advice,
    calls,
    enums,
    hashing,
    library,
    loops,
    numbers,
    objects,
    signatures,
    special,
    text,
)
from breadcade.compiler.infer.flow import Flow, Unreachable, sound, usable
from breadcade.compiler.infer.numbers import assumed, compare, known, span
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import NO_HEAP, Refusal
from breadcade.compiler.snapshot import DICTS, ITEMS, KEY, KEYS, VALUES, Kind
from breadcade.compiler.types import NEVER, SPOILT, Float, Int, Ref, Seq, Str, Tup, describe
from breadcade.portable import Memory

TABLES = (*DICTS, set, frozenset)
COLLECTIONS = (*TABLES, deque)
INDEX = "index out of range"


def pack(items: list[Expr], cls: type = tuple) -> Expr:
    return Expr("tuple", Tup(tuple(sound(item).type for item in items), cls), tuple(items))


def part(f: Flow, e: Expr, index: int) -> Expr:
    """An item of a tuple that is known to have it."""
    if isinstance(e.type, Seq):
        return item(f, e, integer(index))
    assert isinstance(e.type, Tup)
    if e.op == "tuple":
        return e.args[index]
    return Expr("item", usable(e.type.items[index]), (e,), index)


def evaluate_items(f: Flow, nodes: list[ast.expr], *earlier: Expr) -> list[Expr]:
    """Evaluate `nodes` after `earlier`, and unpack each starred one at its turn."""
    items = list(earlier)
    for node in nodes:
        if isinstance(node, ast.Starred):
            items = f.values([node.value], *items)
            items += unpack(f, items.pop())
        else:
            items = f.values([node], *items)
    return items


def unpack(
    f: Flow, e: Expr, count: int | None = None, cause: str = "wrong number of values to unpack"
) -> list[Expr]:
    """The items, copied so that assigning one does not disturb the next."""
    e = objects.present(f, e)
    if count is not None and special.has_override(e, "__iter__"):
        return _unpack_iterable(f, loops.over(f, e), count, cause)
    if not isinstance(e.type, (Seq, Tup, Str)):
        raise Refusal(f"{describe(e.type)} cannot be unpacked", "assign one name at a time")
    special.reject_overrides(e, "__iter__")
    e = special.view_as_builtin(e if e.op == "tuple" else f.copy(e))
    size = length(f, e)
    if count is None:
        if not size.type.known:
            raise Refusal(*advice.SYNTAX[ast.Starred])
        count = known(size)
    f.check(compare(f, "==", size, integer(count)), cause)
    return [f.copy(item(f, e, integer(index))) for index in range(count)]


def _unpack_iterable(f: Flow, items: loops.Iterable, count: int, cause: str) -> list[Expr]:
    f.count += 1
    counter, *names = (
        f"{name}#{f.count}" for name in ("index", *(f"item{n}" for n in range(count)))
    )
    f.assign(counter, integer(0))

    def store(position: int, e: Expr) -> Expr:
        if position == count:
            f.stop(cause)

        def assign() -> Expr:
            f.assign(names[position], e)
            f.assign(counter, integer(position + 1))
            return ir.NOTHING

        is_next = compare(f, "==", f.read(counter), integer(position))
        return f.branch(is_next, assign, partial(store, position + 1, e))

    items.run(counter, lambda e: store(0, f.copy(sound(e))))
    f.check(compare(f, "==", f.read(counter), integer(count)), cause)
    return [f.copy(f.read(name)) for name in names]


def is_table(e: Expr) -> bool:
    t = e.type
    return isinstance(t, Ref) and all(kind.cls in TABLES for kind in t.kinds)


def column(f: Flow, e: Expr, name: str = KEYS) -> Expr:
    """The keys or the values of a constant dict or set, as a tuple."""
    return objects.dispatch(f, e, lambda owner, kind: objects.load(f, owner, kind, name))


def length(f: Flow, e: Expr) -> Expr:
    def check_result(result: Expr) -> Expr:
        size = numbers.to_int(f, special.require_result(f, "__len__", int, result))
        return numbers.checked(f, size, ranges.U64, "negative length")

    builtin = partial(_get_builtin_length, f)
    return special.dispatch_method(f, objects.present(f, e), "__len__", [], builtin, check_result)


def _get_builtin_length(f: Flow, e: Expr) -> Expr:
    t = e.type
    if isinstance(t, Seq):
        if t.kind.used().spoilt:
            raise Refusal
        return Expr("len", Int(t.lo, t.hi), (e,), long=t.hi > f.word[1])
    if isinstance(t, Tup):
        return integer(len(t.items))
    if isinstance(t, Str):
        return text.length(e)
    if is_table(e):
        return length(f, column(f, e))
    if isinstance(t, Ref) and t.exact and isinstance(t.exact.value, type):
        return length(f, enums.get_members(f, e))
    raise Refusal(f"{describe(t)} has no length", "use a list, tuple or text")


def whole(f: Flow, e: Expr, what: str) -> Expr:
    e = objects.present(f, e)
    if not isinstance(e.type, Int):
        maybe = isinstance(e.type, Float)
        raise Refusal(
            f"{what} must be an int, and this {'may be' if maybe else 'is'} {describe(e.type)}",
            "convert it with int(), or divide with // rather than /" if maybe else "use an int",
        )
    return e


def position(f: Flow, e: Expr, index: Expr) -> Expr:
    """An index as an offset from the start, checked."""
    index = whole(f, index, "an index")
    if f.scope.kernel:
        return assumed(index, (0, ranges.I32[1] if index.long else f.word[1]))
    size = length(f, e)
    (lo, hi), (least, most) = span(index), span(size)
    if lo >= most or hi < -most or not most:
        f.stop(INDEX)
    if lo >= 0:
        if hi >= least:
            index = f.reusable(index)
            f.check(compare(f, "<", index, size), INDEX)
        return assumed(index, (0, most - 1))
    if hi < 0 and lo >= -least:
        return numbers.arithmetic(f, "+", size, index)
    index = numbers.checked(f, index, ranges.I32, INDEX)
    name = "index" if ranges.within(ranges.hull(span(index), span(size)), f.word) else "long_index"
    return f.do(name, [index, size], Int(0, most - 1), INDEX)


def item(f: Flow, e: Expr, at: Expr) -> Expr:
    """The item at an offset that is known to be in range."""
    t = e.type
    if isinstance(t, Str):
        return text.character(f, e, at)
    if isinstance(t, Tup):
        if at.type.known:
            return part(f, e, known(at))
        if t.exact and t.known:
            return item(f, ir.constant(f.snapshot.table(t.exact)), at)
        return _choose(f, f.reusable(e) if e.op != "tuple" else e, f.reusable(at), span(at)[0])
    assert isinstance(t, Seq)
    cell = objects.use(f, t.kind, ITEMS)
    if t.exact and at.type.known and not cell.written and known(at) < t.hi:
        return ir.constant(usable(t.kind.item(t.exact, known(at))))
    if cell.fill().type is NEVER:
        raise Unreachable
    found = usable(cell.type, f"{cell.label}[...]")
    if isinstance(found, Int) and (limits := cell.kind.element):
        found = Int(*ranges.overlap(found.span, limits))
    long = isinstance(found, Int) and not ranges.within(found.span, (f.word[0], 2 * f.word[1] + 1))
    return objects.fetched(f, cell, Expr("load", found, (e, at), cell, None, long))


def _choose(f: Flow, e: Expr, at: Expr, first: int) -> Expr:
    assert isinstance(e.type, Tup)
    if first >= min(span(at)[1], len(e.type.items) - 1):
        return part(f, e, first)
    here = Expr("==", types.BOOL, (replace(at, about=None), integer(first)))
    return f.branch(here, partial(part, f, e, first), partial(_choose, f, e, at, first + 1))


def register_bits(e: Expr) -> int:
    """Return the width of the registers that `e` indexes, or 0 if it is no `Memory`."""
    t = e.type
    if not isinstance(t, Ref) or Memory not in types.get_classes(t):
        return 0
    things = [t.exact] if t.exact else [*kind.used().things for kind in t.kinds]
    widths: set[int] = {thing.value.bits if thing.kind.cls is Memory else 0 for thing in things}
    if len(widths) > 1:
        raise Refusal(
            "the width of a register must be known at build time", "name mem8, mem16 or mem32"
        )
    return widths.pop()


def subscript(f: Flow, e: Expr, index: Expr) -> Expr:
    e = objects.present(f, e)
    if register_bits(e):
        return _get_builtin_item(f, e, index)
    return special.dispatch_method(f, e, "__getitem__", [index], partial(_get_builtin_item, f))


def _get_builtin_item(f: Flow, e: Expr, index: Expr) -> Expr:
    e = special.view_as_builtin(e)
    if isinstance(e.type, (Seq, Str, Tup)):
        if e.op != "tuple":
            e = f.reusable(e)
        return item(f, e, position(f, e, index))
    if bits := register_bits(e):
        f.effects += 1
        value = f.do(("read", bits), [whole(f, index, "an address")], Int(*ranges.unsigned(bits)))
        value.long = bits > f.word[1].bit_length()
        return value
    if is_table(e):
        return look_up_key(f, e, sound(index), None)
    raise Refusal(f"{describe(e.type)} cannot be indexed", "use a list, tuple or constant dict")


def look_up_key(
    f: Flow, table: Expr, key: Expr, default: Expr | None, cause: str = "key not found"
) -> Expr:
    assert isinstance(table.type, Ref)
    if any(kind.cls not in DICTS for kind in table.type.kinds):
        raise Refusal("a set cannot be indexed", "use a tuple")
    hashing.check_table_key(f, table.type, key.type)
    is_constant = key.type.known and not hashing.has_custom_key(key.type)
    if table.type.exact and is_constant:
        found = table.type.exact
        if (wanted := text.python_value(key.type)) in found.value:
            return objects.lift(f, found.value[wanted], f"{found.label}[{wanted!r}]")
        return default or f.stop(cause)
    if is_constant and len(table.type.kinds) == 1 and isinstance(key.type, (Str, Int)):
        # Dicts that serve as records have a type for each key.
        kind, name = table.type.kinds[0].used(), KEY + repr(text.python_value(key.type))
        f.snapshot.keys[name] = text.python_value(key.type)
        if not objects.use(f, kind, name).fill().missing:
            return objects.load(f, table, kind, name)
    table = f.copy(table)
    at = f.copy(calls.library(f, library.find, loops.over(f, column(f, table)), key))
    return f.branch(
        compare(f, ">=", at, integer(0)),
        lambda: item(f, column(f, table, VALUES), assumed(at, (0, span(at)[1]))),
        lambda: default or f.stop(cause),
    )


def set_subscript(f: Flow, e: Expr, index: Expr, value: Expr) -> None:
    e = objects.present(f, e)
    if register_bits(e):
        _set_builtin_item(f, e, index, value)
    else:
        builtin = partial(_set_builtin_item, f)
        special.dispatch_method(f, e, "__setitem__", [index, value], builtin, lambda _: ir.NOTHING)


def _set_builtin_item(f: Flow, e: Expr, index: Expr, value: Expr) -> Expr:
    t = e.type
    if bits := register_bits(e):
        args = [whole(f, index, "an address"), whole(f, value, "a register's value")]
        f.block.append(ir.Do(None, ("write", bits), args))
        f.effects += 1
    elif isinstance(t, Seq) and t.cls in (list, bytearray, array):
        e = f.reusable(e)
        at = position(f, e, index)
        kind = t.kind.used()
        if value.type is not SPOILT and t.cls is not list:
            value = _for_buffer(f, kind, value)
        objects.store(f, objects.use(f, kind, ITEMS), (e, at), value)
    elif is_table(e):
        raise advice.for_method(describe(t), "update")
    elif isinstance(t, Tup) and t.cls is types.Record:
        raise Refusal("a list of unlike items cannot change on a chip", "use an object of a class")
    elif isinstance(t, Tup) and t.cls is list:
        raise Refusal(f"a list made in play cannot change, as {NO_HEAP}", advice.REFILL)
    else:
        raise Refusal(
            f"{describe(t)} cannot be changed", "use a list or bytearray that is made in __init__"
        )
    return ir.NOTHING


def _for_buffer(f: Flow, kind: Kind, value: Expr) -> Expr:
    if kind.element is None:
        number = signatures.accept_real(f, value)
        if number is None:
            raise Refusal(f"an array of floats cannot hold {describe(value.type)}", "use a number")
        return numbers.to_float(number)
    value = numbers.to_int(f, whole(f, value, "an item of a buffer"))
    return numbers.checked(f, value, kind.element, "value out of range")


def expose(f: Flow, e: Expr) -> None:
    """Hardware or native code gets at this buffer, and may write anything in a mutable one."""
    t = e.type
    if not isinstance(t, Seq) or not t.kind.element:
        raise Refusal(f"{describe(t)} is not a buffer", "use bytes, a bytearray or an array")
    cell = objects.use(f, t.kind, ITEMS).fill()
    if t.cls is not bytes:
        objects.mark_written(f, cell)
        f.gives.append((cell, Int(*t.kind.element)))


def spoil(f: Flow, e: Expr) -> None:
    """Refused code would resize this list, so go on into loops over it to find more problems."""
    if isinstance(e.type, Seq) and not (kind := e.type.kind.used()).spoilt:
        kind.spoilt = True
        for user in kind.users:
            f.analysis.outdate(user)


def slice_of(f: Flow, e: Expr, node: ast.Slice) -> Expr:
    nodes = [bound or ast.Constant(None) for bound in (node.lower, node.upper, node.step)]
    e, *bounds = f.values(
        [ast.copy_location(bound, node) for bound in nodes], objects.present(f, e)
    )
    special.reject_overrides(e, "__getitem__")
    e = special.view_as_builtin(e)
    t = e.type
    for bound in bounds:
        if sound(bound).type is not types.NONE:
            whole(f, objects.some(bound), "a slice's end")
    if all(bound.type.known for bound in bounds):
        cut = slice(*(text.python_value(bound.type) for bound in bounds))
        if isinstance(t, Str) and t.known:
            return ir.constant(Str.of(t.text[cut]))
        if isinstance(t, Seq) and t.exact and t.cls in (tuple, bytes):
            value = calls.keep(f, (t.exact, repr(cut)), t.exact.value[cut])
            return objects.lift(f, value, t.exact.label)
        if isinstance(t, Tup) or isinstance(t, Seq) and t.cls is tuple and t.lo == t.hi:
            return pack(unpack(f, e)[cut], list if issubclass(t.cls, list) else tuple)
    if isinstance(t, Str) and node.step is None:
        return text.cut(f, e, bounds[0], bounds[1])
    raise advice.for_syntax(node)
