"""The methods of lists, tuples, buffers, dicts, text and ints. Any other is rejected."""

import ast
from array import array
from functools import cache, partial

from breadcade.compiler import ir, ranges
from breadcade.compiler.classes import get_builtin_base
from breadcade.compiler.infer import (
    advice,
    calls,
    formatting,
    hashing,
    library,
    loops,
    numbers,
    objects,
    sequences,
    signatures,
    special,
    text,
)
from breadcade.compiler.infer.flow import Flow, sound
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal
from breadcade.compiler.snapshot import DICTS, VALUES
from breadcade.compiler.types import Int, Ref, Seq, Str, Tup, describe, get_classes

NOT_FOUND = "value not found"


def call_method(f: Flow, node: ast.Call, receiver: Expr, name: str) -> Expr:
    t = receiver.type
    if isinstance(t, (Seq, Tup)) and name in advice.RESIZING:
        sequences.spoil(f, receiver)
        f.report(advice.for_method("a list", name))
    (receiver, *args), keywords = calls.arguments(f, node, receiver)
    args = [sound(e) for e in args]
    if isinstance(t, Str) and name == "format":
        return formatting.braces(f, receiver, args, keywords)
    if isinstance(t, Str) and t.options and not keywords and not name.startswith("_"):
        if all(isinstance(arg.type, (Int, Str)) and arg.type.known for arg in args):
            values = [text.python_value(arg.type) for arg in args]
            if name not in ("find", "index") or len(args) > 1:
                if result := text.for_each_option(f, f.reusable(receiver), name, values):
                    return result
    bases = get_classes(t) if isinstance(t, Ref) else map(get_builtin_base, get_classes(t))
    found = {_get_signatures().get((base, name)) for base in bases}
    signature = found.pop() if len(found) == 1 else None
    if signature is None:
        is_resizing = isinstance(t, (Seq, Tup)) and name in advice.RESIZING
        raise advice.for_method("a list" if is_resizing else describe(t), name)
    args = signature.check_arguments(f, node, args, keywords)
    return signature.action(f, special.view_as_builtin(receiver), *args)


def is_byte_string(e: Expr) -> bool:
    """Whether `e` may be bytes or a bytearray, which search for subsequences as well as items."""
    return isinstance(e.type, Seq) and any(cls in (bytes, bytearray) for cls in get_classes(e.type))


def _check_byte_pattern(f: Flow, receiver: Expr, pattern: Expr) -> Expr:
    pattern = objects.present(f, pattern)
    if isinstance(pattern.type, Int):
        return numbers.checked(f, numbers.to_int(f, pattern), (0, 255), "value out of range")
    if not {*get_classes(pattern.type), *get_classes(receiver.type)} <= {bytes, bytearray}:
        raise Refusal(
            f"{describe(receiver.type)} cannot be searched for {describe(pattern.type)} on a chip",
            "search for an int, or in bytes for bytes",
        )
    return pattern


def find_in_bytes(f: Flow, receiver: Expr, pattern: Expr) -> Expr:
    pattern = _check_byte_pattern(f, receiver, pattern)
    if isinstance(pattern.type, Int):
        return calls.library(f, library.find, loops.over(f, receiver), pattern)
    return calls.library(f, library.find_subsequence, receiver, pattern)


def _count_items(f: Flow, receiver: Expr, item: Expr) -> Expr:
    if is_byte_string(receiver):
        item = _check_byte_pattern(f, receiver, item)
        if not isinstance(item.type, Int):
            return calls.library(f, library.count_subsequence, receiver, item)
    return calls.library(f, library.count, loops.over(f, receiver), item)


def _find_index(f: Flow, receiver: Expr, item: Expr) -> Expr:
    if isinstance(receiver.type, Str):
        index = text.find(f, receiver, item)
    elif is_byte_string(receiver):
        index = find_in_bytes(f, receiver, item)
    else:
        index = calls.library(f, library.find, loops.over(f, receiver), item)
    return numbers.checked(f, index, ranges.U32, NOT_FOUND)


def _get_value(f: Flow, table: Expr, key: Expr, default: Expr = ir.NOTHING) -> Expr:
    return sequences.look_up_key(f, table, key, f.copy(default))


def _view_dict(name: str, f: Flow, table: Expr) -> Expr:
    t = table.type
    assert isinstance(t, Ref)
    columns = [] if name == "values" else [table]
    columns += [] if name == "keys" else [sequences.column(f, table, VALUES)]
    each = [loops.over(f, column) for column in columns]
    items = loops.zipped(f, each) if name == "items" else each[0]
    items.has_length = items.is_reversible = True

    def check_key(item: Expr) -> None:
        if name == "items":
            if get_classes(item.type) != (tuple,):
                raise Refusal("only a tuple can be `in` a dict's items on a chip", "use `get`")
            item = sequences.unpack(f, item)[0]
        hashing.check_table_key(f, t, item.type)

    items.check_key = None if name == "values" else check_key
    return loops.lazy(items)


def _accept_constant(parameter: signatures.Parameter, f: Flow, e: Expr) -> Expr | None:
    return parameter(f, e) if e.type.known else None


def _justify(align: str, f: Flow, e: Expr, width: Expr, fill: Expr | None = None) -> Expr:
    character = formatting.constant_text(fill) if fill else " "
    if len(character) != 1:
        raise Refusal(f"the fill {character!r} is not one character", "pass one character")
    return text.build(f, text.padded(f, text.get_pieces(e), numbers.known(width), align, character))


def _fill_zeros(f: Flow, e: Expr, width: Expr) -> Expr:
    t, count = e.type, max(numbers.known(width), 0)
    assert isinstance(t, Str)
    padded = Str(max(t.lo, count), max(t.hi, count), t.size + max(count - t.lo, 0), t.ascii)
    return text.build(f, [text.Piece("put_zero_filled", [e, ir.integer(count)], padded)])


@cache
def _get_signatures() -> dict[tuple[type, str], signatures.Signature]:
    """Return each supported method, by its built-in class and its name."""
    signature, anything = signatures.Signature, (signatures.accept_any,)
    one_text = (signatures.accept_text,)
    width = partial(_accept_constant, signatures.accept_integer)
    justification = width, partial(_accept_constant, signatures.accept_text)
    searchable = list, tuple, range, array, bytes, bytearray

    def reverse(f: Flow, e: Expr) -> Expr:
        return calls.library(f, library.reverse, e)

    def count_bits(f: Flow, e: Expr) -> Expr:
        return calls.library(f, library.bit_length, numbers.to_int(f, e))

    rows: list[tuple[tuple[type, ...], str, signatures.Signature]] = [
        (searchable, "count", signature(_count_items, anything)),
        (searchable, "index", signature(_find_index, anything)),
        ((bytes, bytearray), "find", signature(find_in_bytes, anything)),
        ((list, array, bytearray), "reverse", signature(reverse, ())),
        (DICTS, "get", signature(_get_value, anything * 2, 1)),
        *((DICTS, n, signature(partial(_view_dict, n), ())) for n in ("keys", "values", "items")),
        ((int, bool), "bit_length", signature(count_bits, ())),
        ((str,), "find", signature(text.find, one_text)),
        ((str,), "index", signature(_find_index, one_text)),
        ((str,), "ljust", signature(partial(_justify, "<"), justification, 1)),
        ((str,), "rjust", signature(partial(_justify, ">"), justification, 1)),
        ((str,), "zfill", signature(_fill_zeros, (width,))),
    ]
    return {(cls, name): each for classes, name, each in rows for cls in classes}
