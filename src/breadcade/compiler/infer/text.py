"""Text: joining, padding, indexing and cutting.

Text that is put together at run time goes into a buffer as long as it could ever be, and is
copied on assignment like any other value.
"""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.infer import calls, comparisons, numbers, objects, sequences
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.infer.numbers import compare, known, span
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import LONGEST_TEXT, NONE, Float, Int, Ref, Seq, Str, Tup, Type

TOO_LONG = "text too long"
# In bytes, for short text that is repeated an unbounded number of times.
MAX_REPEATED_SIZE = 64


@dataclass
class Piece:
    """A call of the C run-time that writes some text, and the type of what it writes."""

    action: str
    args: list[Expr]
    type: Str
    cause: str = ""


def python_value(t: Type) -> Any:
    """The value of a known type. A subclass of int, float or tuple gives its built-in base."""
    match t:
        case Int():
            return bool(t.lo) if t.cls is bool else t.lo
        case Float():
            return t.value
        case Str():
            return t.text
        case Tup():
            return tuple(map(python_value, t.items))
        case Ref() | Seq() if t.exact:
            return t.exact.value
    return None


def literal(words: str) -> Expr:
    return ir.constant(Str.of(words))


def get_pieces(e: Expr) -> list[Piece]:
    assert isinstance(e.type, Str)
    return [Piece("put_text", [e], e.type)] if e.type.size else []


def steps(f: Flow, pieces: list[Piece]) -> list[ir.Do]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and piece.type.known and joined[-1].type.known:
            joined[-1:] = get_pieces(literal(joined[-1].type.text + piece.type.text))
        else:
            joined.append(piece)
    return [
        ir.Do(None, p.action, p.args, ir.Site(f.place, p.cause) if p.cause else None)
        for p in joined
    ]


def build(f: Flow, pieces: list[Piece]) -> Expr:
    each = [piece.type for piece in pieces]
    if all(t.known for t in each):
        return literal("".join(t.text for t in each))
    if len(pieces) == 1 and pieces[0].action == "put_text":
        return pieces[0].args[0]
    size = sum(t.size for t in each)
    lo, hi = sum(t.lo for t in each), sum(t.hi for t in each)
    if size > LONGEST_TEXT:
        if lo > LONGEST_TEXT or len(pieces) == 1:
            raise Refusal(
                f"this text could grow past {LONGEST_TEXT} bytes, the most that a chip sets aside",
                "draw or print it in parts, or limit its length with min() or a slice",
            )
        pieces, size = _check_size(f, pieces), LONGEST_TEXT
    t = Str(lo, min(hi, size), size, all(t.ascii for t in each))
    result = f.temporary(t)
    f.block.append(ir.Write(result, steps(f, pieces)))
    return result


def _check_size(f: Flow, pieces: list[Piece]) -> list[Piece]:
    """Stop unless `pieces` fit in LONGEST_TEXT bytes. Returns them as finished text."""
    parts = [build(f, [piece]) for piece in pieces]
    sizes = [
        integer(t.size + 1) if t.known else Expr("helper", Int(1, t.size + 1), (e,), "text_size")
        for e, t in zip(parts, (piece.type for piece in pieces))
    ]
    # Each size counts a closing zero.
    total = reduce(partial(numbers.arithmetic, f, "+"), sizes)
    f.check(compare(f, "<=", total, integer(LONGEST_TEXT + len(parts))), TOO_LONG)
    return [*get_pieces(e) for e in parts]


def show(f: Flow, pieces: list[Piece]) -> None:
    """Print."""
    f.note_side_effect("print()")
    if f.analysis.putc:
        calls.enter(f, f.analysis.putc, [slot.initial for slot in f.analysis.putc.parameters])
        f.block.append(ir.Write(None, steps(f, pieces)))


def padded(f: Flow, pieces: list[Piece], width: int, align: str, fill: str) -> list[Piece]:
    if width <= sum(piece.type.lo for piece in pieces):
        return pieces
    e = build(f, pieces)
    t = e.type
    assert isinstance(t, Str)
    if t.known:
        return get_pieces(literal(format(t.text, f"{fill}{align}{width}")))
    size = max(t.hi, width) if t.ascii and fill.isascii() else t.size + width * len(fill.encode())
    args = [e, integer(width), integer("<^>".index(align)), literal(fill)]
    return [
        Piece("put_padded", args, Str(width, max(t.hi, width), size, t.ascii and fill.isascii()))
    ]


def repeated(f: Flow, e: Expr, times: Expr) -> Expr:
    t = e.type
    assert isinstance(t, Str)
    lo, hi = (max(end, 0) for end in span(times))
    if t.known and lo == hi <= LONGEST_TEXT:
        return literal(t.text * lo)
    if t.size * hi > LONGEST_TEXT and t.built and t.size > MAX_REPEATED_SIZE:
        e, times = f.reusable(e), f.reusable(numbers.checked(f, times, ranges.I32, TOO_LONG))
        size = Expr("helper", Int(1, t.size + 1), (e,), "text_size")
        total = numbers.arithmetic(f, "*", numbers.arithmetic(f, "-", size, integer(1)), times)
        f.check(compare(f, "<=", total, integer(LONGEST_TEXT)), TOO_LONG)
        result = Str(0, LONGEST_TEXT, LONGEST_TEXT, t.ascii)
        return build(f, [Piece("put_repeated", [e, times], result)])
    if t.size * hi > LONGEST_TEXT:
        hi = MAX_REPEATED_SIZE // t.size or 1
        times = numbers.checked(f, times, (ranges.I32[0], hi), TOO_LONG)
    result = Str(t.lo * min(lo, hi), t.hi * hi, t.size * hi, t.ascii)
    return build(f, [Piece("put_repeated", [e, times], result)])


def length(e: Expr) -> Expr:
    t = e.type
    assert isinstance(t, Str)
    if t.raw:
        return Expr("helper", Int(t.lo + 1, t.size + 1), (e,), "text_size")
    return Expr("helper", Int(t.lo, t.hi), (e,), "text_length")


def find(f: Flow, e: Expr, part: Expr) -> Expr:
    part = objects.present(f, part)
    if not isinstance(e.type, Str) or not isinstance(part.type, Str):
        raise Refusal(f"only text can be in text, not {types.describe(part.type)}", "use str()")
    return Expr("helper", Int(-1, e.type.hi), (e, part), "text_find")


def character(f: Flow, e: Expr, at: Expr) -> Expr:
    t = e.type
    assert isinstance(t, Str)
    if t.raw:
        return Expr("byte", Int(0, 127 if t.ascii else 255), (e, at))
    if t.known and at.type.known:
        return literal(t.text[known(at)])
    if t.ascii:
        return f.copy(Expr("character", Str(1, 1, 1, True), (Expr("byte", Int(1, 127), (e, at)),)))
    return build(f, [Piece("put_part", [e, at, integer(1)], Str(1, 1, 4, False))])


def from_code(f: Flow, e: Expr) -> Expr:
    e = numbers.checked(f, e, (0, 0x10FFFF), "no such character")
    e = numbers.checked(f, e, (1, 0x10FFFF), "NUL in text")
    if span(e)[1] < 128:
        return f.copy(Expr("character", Str(1, 1, 1, True), (e,)))
    return build(f, [Piece("put_code", [e], Str(1, 1, 4, False))])


def cut(f: Flow, e: Expr, start: Expr, stop: Expr) -> Expr:
    t = e.type
    assert isinstance(t, Str)
    e = f.reusable(e)
    size = f.copy(length(e))

    def offset(bound: Expr, default: Expr) -> Expr:
        if bound.type is NONE:
            return default
        if isinstance(bound.type, types.Maybe):
            bound = f.reusable(bound)
            given = partial(offset, objects.some(bound), default)
            return f.copy(f.branch(objects.is_none(bound), lambda: default, given))
        bound = f.reusable(sequences.whole(f, bound, "a slice's end"))
        back = partial(
            numbers.arithmetic, f, "+", numbers.assumed(bound, (ranges.I32[0], -1)), size
        )
        return f.copy(
            f.branch(
                compare(f, "<", bound, integer(0)),
                lambda: numbers.extreme(f, ">", back(), integer(0)),
                lambda: numbers.extreme(f, "<", numbers.assumed(bound, ranges.U32), size),
            )
        )

    first = offset(start, integer(0))
    count = numbers.arithmetic(f, "-", offset(stop, size), first)
    most = max(span(count)[1], 0)
    if start.type.known and stop.type is NONE and (known(start) or 0) < 0:
        most = min(most, -known(start))
    result = Str(0, most, most if t.ascii else min(t.size, 4 * most), t.ascii)
    return build(f, [Piece("put_part", [e, first, count], result)])


def for_each_option(f: Flow, e: Expr, name: str, values: list[Any]) -> Expr | None:
    """A method of text that is one of some constants: call it on each now, and choose later."""
    assert isinstance(e.type, Str)
    try:
        results = [(literal(o), getattr(o, name)(*values)) for o in sorted(e.type.options)]
    except AttributeError, TypeError, ValueError:
        return None

    def choose(rest: list[tuple[Expr, Any]]) -> Expr:
        first = partial(objects.lift, f, rest[0][1], name)
        if len(rest) == 1:
            return first()
        return f.branch(comparisons.equal(f, e, rest[0][0]), first, partial(choose, rest[1:]))

    return choose(results) if all(isinstance(r, (int, str)) for _, r in results) else None
