"""Turning values into text: `str`, `repr`, format specifications, f-strings, `%` and `print`."""

import ast
import re
import string
from collections import namedtuple
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, StrEnum
from functools import partial
from types import FunctionType, NoneType
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.classes import look_up
from breadcade.compiler.infer import calls, numbers, objects, sequences, special, text
from breadcade.compiler.infer.flow import Flow, sound
from breadcade.compiler.infer.numbers import compare, known, span
from breadcade.compiler.infer.text import Piece, build, get_pieces, literal, padded
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import LONGEST_TEXT, NONE, Float, Int, Maybe, Ref, Seq, Str, Tup

SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>^]))?(?P<sign>[-+ ])?(?P<prefix>#)?(?P<zero>0)?(?P<width>\d+)?"
    r"(?P<comma>,)?(?:\.(?P<places>\d))?(?P<form>[bcdfosxX%])?"
)
PERCENT = re.compile(r"%([-+0 ]*)(\d*(?:\.\d+)?)(.?)")
LONGEST_SHOWN = 16
BASES = {"b": 2, "o": 8, "x": 16, "X": 16}
CONVERSIONS = {"s": "__str__", "r": "__repr__"}

# The flags of the C run-time's put_number.
ZEROS, UPPER, PLUS, SPACE, COMMAS, PREFIX, UNSIGNED = (1 << bit for bit in range(7))

# With an empty specification, these return `str(self)`.
DELEGATING_FORMATS = (object.__format__, int.__format__, float.__format__, str.__format__)
NAMED_TUPLE_REPR = namedtuple("Empty", "").__repr__.__code__


def _get_literal_pieces(words: str) -> list[Piece]:
    return get_pieces(literal(words))


def gather(f: Flow, nodes: Iterable[ast.expr]) -> list[list[Piece]]:
    """Evaluate these in order. An f-string is formatted, with no buffer; any other is deferred."""
    done: list[list[Piece]] = []
    refused = False
    for node in nodes:
        try:
            held = [piece.args for pieces in done for piece in pieces]
            done.append(f.keeping(held, _pieces, f, node))
        except Refusal as refusal:
            f.report(refusal)
            refused = True
    if refused:
        raise Refusal
    return done


def _pieces(f: Flow, node: ast.expr) -> list[Piece]:
    if isinstance(node, ast.JoinedStr):
        return [*resolve_deferred(f, pieces) for pieces in gather(f, node.values)]
    if not isinstance(node, ast.FormattedValue):
        return [Piece("later", [f.value(node)], Str.of(""))]
    e, *spec = map(sound, f.values([node.value, *filter(None, [node.format_spec])]))
    conversion = chr(node.conversion) if node.conversion != -1 else None
    return _format_field(f, e, conversion, constant_text(spec[0]) if spec else "")


def get_deferred(pieces: list[Piece]) -> Expr | None:
    return pieces[0].args[0] if pieces and pieces[0].action == "later" else None


def resolve_deferred(f: Flow, pieces: list[Piece]) -> list[Piece]:
    """Apply `str` to a value that `gather` deferred."""
    e = get_deferred(pieces)
    return render(f, e, "__str__") if e else pieces


def print_values(f: Flow, nodes: list[ast.expr], options: dict[str, ast.expr]) -> None:
    gathered = gather(f, [*nodes, *options.values()])
    given = dict(zip(options, gathered[len(nodes) :]))
    if flush := get_deferred(given.get("flush", [])):
        special.reject_overrides(flush, "__bool__", "__len__")
    separator = _get_separator(given.get("sep"), "sep", " ")
    queue: list[list[Piece]] = []
    for index, word in enumerate(gathered[: len(nodes)]):
        queue += [[replace(piece, args=[*piece.args]) for piece in separator * bool(index)], word]
    queue.append(_get_separator(given.get("end"), "end", "\n"))
    pending: list[Piece] = []
    for index, word in enumerate(queue):
        e = get_deferred(word)
        if e and pending and _may_call_override(e.type):
            # Its `__str__` may print or stop, after what Python has already written.
            text.show(f, pending)
            pending = []
        held = [piece.args for pieces in (pending, *queue[index + 1 :]) for piece in pieces]
        pending += f.keeping(held, resolve_deferred, f, word)
    text.show(f, pending)


def _get_separator(pieces: list[Piece] | None, name: str, default: str) -> list[Piece]:
    e = get_deferred(pieces) if pieces else None
    if pieces is None or (e and e.type is NONE):
        return _get_literal_pieces(default)
    if e and not isinstance(e.type, Str):
        raise Refusal(f"`{name}=` must always be text, or always None", "pass it text")
    return get_pieces(e) if e else pieces


def _may_call_override(t: types.Type) -> bool:
    return any(
        isinstance(part, (Ref, Seq))
        or (isinstance(part, (Int, Float, Tup)) and types.has_custom_class(part))
        for part in types.holds(t, types.Type)
    )


def constant_text(e: Expr) -> str:
    if not isinstance(e.type, Str) or not e.type.known:
        raise Refusal("a format must be known at build time", "write its width as a constant")
    return e.type.text


def _format_field(f: Flow, e: Expr, conversion: str | None, spec: str) -> list[Piece]:
    if conversion and conversion not in CONVERSIONS:
        raise Refusal(f"`!{conversion}` is not available on a chip", "leave it out")
    if conversion:
        e = build(f, render(f, e, CONVERSIONS[conversion]))
    return render(f, e, "__format__", spec)


def _resolve_method(name: str, spec: str, cls: type) -> tuple[str, Any]:
    """Return the name and the method that end up producing the text for `cls.name`."""
    method = look_up(cls, name)[1]
    if name == "__format__" and not spec and method in (*DELEGATING_FORMATS, Enum.__format__):
        return _resolve_method("__str__", spec, cls)
    if name == "__str__" and method is object.__str__:
        return _resolve_method("__repr__", spec, cls)
    if name == "__format__" and method is float.__format__:
        return name, int.__format__
    return ("__repr__" if method is int.__repr__ else name), method


def prints_as_integer(cls: type) -> bool:
    return _resolve_method("__str__", "", cls)[1] is int.__repr__


def render(f: Flow, e: Expr, name: str, spec: str = "") -> list[Piece]:
    """Return the text of `e.name()`, where `name` is `__str__`, `__repr__` or `__format__`."""
    if spec and isinstance(e.type, Maybe) or spec and e.type is NONE:
        e = objects.present(f, e)

    def get_key(cls: type) -> object:
        method = _resolve_method(name, spec, cls)[1]
        return cls if isinstance(method, FunctionType) else method

    def render_class(value: Expr, cls: type) -> list[Piece]:
        return _apply_method(f, value, cls, *_resolve_method(name, spec, cls), spec)

    classes = types.get_classes(sound(e).type)
    if len(set(map(get_key, classes))) == 1:
        return render_class(e, classes[0])
    return get_pieces(special.dispatch_class(f, e, lambda *a: build(f, render_class(*a)), get_key))


def _apply_method(f: Flow, e: Expr, cls: type, name: str, method: Any, spec: str) -> list[Piece]:
    t = e.type
    if cls is NoneType:
        return _get_literal_pieces("None")
    if method is bool.__repr__:
        e = ir.view(e, Int(*span(e), bool))
        return get_pieces(f.branch(e, partial(literal, "True"), partial(literal, "False")))
    if method in (int.__repr__, float.__repr__, int.__format__) and numbers.is_number(e):
        return _number(f, e, spec)
    if method in (str.__str__, str.__format__) and (cls is str or issubclass(cls, StrEnum)):
        return _format_text(f, e if cls is str else objects.attribute(f, e, "_value_"), spec)
    if method is str.__repr__ and isinstance(t, Str):
        if t.options and (quoted := text.for_each_option(f, f.reusable(e), "__repr__", [])):
            return get_pieces(quoted)
        raise Refusal("text made in play cannot be shown in quotes", "write the quotes yourself")
    if method in (tuple.__repr__, list.__repr__) and isinstance(t, (Seq, Tup)):
        return _render_items(f, special.view_as_builtin(e), issubclass(cls, tuple))
    if isinstance(t, Tup) and getattr(method, "__code__", None) is NAMED_TUPLE_REPR:
        holder: Any = look_up(cls, "__repr__")[0]
        pieces, e = _get_literal_pieces(cls.__name__ + "("), f.copy(e)
        for index, field in enumerate(holder._fields):
            pieces += _get_literal_pieces(", " * bool(index) + field + "=")
            pieces += render(f, sequences.part(f, e, index), "__repr__")
        return pieces + _get_literal_pieces(")")
    if method is Enum.__format__:
        return _format_text(f, build(f, render(f, e, "__str__")), spec)
    if method is Enum.__str__ and isinstance(t, (Int, Ref)):
        member_name = objects.attribute(f, e, "_name_")
        return _get_literal_pieces(cls.__name__ + ".") + get_pieces(member_name)
    if isinstance(method, FunctionType) and not calls.is_generated_or_standard(method):
        args = [e, literal(spec)] if name == "__format__" else [e]
        result = special.call_override(f, cls, name, args)
        return get_pieces(special.require_result(f, name, str, result))
    raise Refusal(
        f"{types.describe(t)} cannot be shown {f'as `{spec}` ' if spec else ''}on a chip",
        "show its numbers or text one at a time",
    )


def _parse_spec(spec: str, sample: object) -> re.Match[str]:
    """Parse `spec`, which Python must accept for a value like `sample`."""
    parts = SPEC.fullmatch(spec)
    if parts is None or int(parts["width"] or 0) > LONGEST_TEXT:
        raise Refusal(
            f"the format `{spec}` is not available on a chip", "use one like 5d, 03, x or .2f"
        )
    try:
        format(sample, spec)
    except ValueError:
        noun = "text" if isinstance(sample, str) else "a number"
        why = f"the format `{spec}` does not suit {noun}"
        raise Refusal(why, "use one like 5d, 03, x, .2f or >8") from None
    return parts


def _format_text(f: Flow, e: Expr, spec: str) -> list[Piece]:
    parts = _parse_spec(spec, "")
    if parts["places"]:
        e = text.cut(f, e, ir.NOTHING, integer(int(parts["places"])))
    fill = parts["fill"] or parts["zero"] or " "
    return padded(f, get_pieces(e), int(parts["width"] or 0), parts["align"] or "<", fill)


def _render_items(f: Flow, e: Expr, is_tuple: bool) -> list[Piece]:
    size = sequences.length(f, e)
    if not size.type.known or known(size) > LONGEST_SHOWN:
        why = f"only a list or tuple of one length, up to {LONGEST_SHOWN}, can be shown whole"
        raise Refusal(why, "show its items in a loop")
    pieces = _get_literal_pieces("(" if is_tuple else "[")
    e = f.copy(e)
    for index in range(known(size)):
        pieces += _get_literal_pieces(", " if index else "")
        pieces += render(f, f.copy(sequences.part(f, e, index)), "__repr__")
    return pieces + _get_literal_pieces("]" if not is_tuple else ",)" if known(size) == 1 else ")")


def _number(f: Flow, e: Expr, spec: str) -> list[Piece]:
    t = e.type
    parts = _parse_spec(spec, 0) if isinstance(t, Int) or SPEC.fullmatch(spec) is None else None
    if parts is None and not spec.endswith(("f", "%")):
        raise Refusal(
            "showing a float needs a stated precision, since a chip's floats have 32 bits",
            'write it as f"{x:.2f}", or convert it with int() or round()',
        )
    parts = parts or _parse_spec(spec, 0.0)
    form, width = parts["form"] or "", int(parts["width"] or 0)
    is_real = form in ("f", "%")
    if is_real and isinstance(t, Int):
        special.reject_overrides(e, "__float__")
    if t.known and form != "c":
        return _get_literal_pieces(format(known(e), spec))
    zeros = parts["zero"] and not parts["align"]
    if parts["comma"] and zeros:
        raise Refusal(f"the format `{spec}` is not available on a chip", "leave out the 0 or the ,")
    fill, align = parts["fill"] or parts["zero"] or " ", parts["align"] or ">"
    # The run-time pads numbers itself in the two usual ways.
    own = width if (zeros or (fill, align) == (" ", ">")) and form != "c" else 0
    flags = {"+": PLUS, " ": SPACE}.get(parts["sign"], 0) | (UPPER if form == "X" else 0)
    for flag, wanted in ((ZEROS, zeros), (COMMAS, parts["comma"]), (PREFIX, parts["prefix"])):
        flags |= flag if wanted and (flag != PREFIX or form in BASES) else 0
    if form == "c":
        pieces = get_pieces(text.from_code(f, e))
    elif is_real:
        places = int(parts["places"] or 6)
        if parts["prefix"] and not places:
            raise Refusal(f"the format `{spec}` is not available on a chip", "leave out the #")
        suffix = "%" if form == "%" else ""
        scale = 100 if suffix else 1
        pieces = _format_real(f, e, scale, places, max(own - len(suffix), 0), flags)
        pieces += _get_literal_pieces(suffix)
    else:
        pieces = _integer(f, numbers.checked(f, e, numbers.STORABLE), form, own, flags)
    return pieces if own else padded(f, pieces, width, align, fill)


def _format_real(f: Flow, e: Expr, scale: int, places: int, width: int, flags: int) -> list[Piece]:
    """Format `e * scale` with `places` decimals."""
    whole = types.get_integer_type(e.type)
    if whole and not ranges.within((whole.lo * scale, whole.hi * scale), ranges.FLOAT_EXACT):
        if isinstance(e.type, Float):
            format_part = partial(_format_real, f, scale=scale, places=places, width=width)
            return get_pieces(
                numbers.branch_on_integer(f, e, lambda x: build(f, format_part(x, flags=flags)))
            )
        # A float would round this int.
        e = numbers.checked(f, numbers.arithmetic(f, "*", e, integer(scale)), numbers.STORABLE)
        decimals = "." * bool(places) + "0" * places
        digits = _integer(f, e, "d", max(width - len(decimals), 0), flags)
        return digits + _get_literal_pieces(decimals)
    e = numbers.to_float(e)
    if scale != 1:
        e = numbers.arithmetic(f, "*", e, integer(scale))
    size = max(width, 12 + places + 3 * bool(flags & COMMAS))
    args = [e, integer(places), integer(width), integer(flags)]
    return [Piece("put_float", args, Str(1, size, size, True), "number too large to show")]


def _integer(f: Flow, e: Expr, form: str, width: int, flags: int) -> list[Piece]:
    lo, hi = span(e)
    if lo < 0 and hi > ranges.I32[1]:
        e = f.reusable(e)

        def side(limits: ranges.Span) -> Expr:
            return build(f, _integer(f, numbers.assumed(e, limits), form, width, flags))

        negative = compare(f, "<", e, integer(0))
        return get_pieces(f.branch(negative, partial(side, (lo, -1)), partial(side, (0, hi))))
    marks = (("+", PLUS | SPACE), ("#", PREFIX), (",", COMMAS))
    unpadded = "".join(mark for mark, flag in marks if flags & flag) + form
    size = max(width, *(len(format(end, unpadded)) for end in (lo, hi)))
    flags |= UNSIGNED if hi > ranges.I32[1] else 0
    args = [e, integer(BASES.get(form, 10)), integer(width), integer(flags)]
    return [Piece("put_number", args, Str(max(width, 1), size, size, True))]


def format_integer(f: Flow, e: Expr, spec: str) -> Expr:
    """Return `hex(e)` and the like, which call no override."""
    return build(f, _number(f, e, spec))


def percent(f: Flow, template: Expr, values: Expr) -> Expr:
    """`template % values`."""
    if any(issubclass(cls, tuple) for cls in types.get_classes(values.type)):
        if not types.by_value(values.type):
            raise Refusal("`%` needs a tuple of known length on a chip", "use an f-string")
        args = sequences.unpack(f, special.view_as_builtin(values))
    else:
        args = [values]
    words, *rest = PERCENT.split(constant_text(template))
    pieces = _get_literal_pieces(words)
    for flags, size, form, words in zip(*[iter(rest)] * 4):
        if form == "%" and not flags + size:
            pieces += _get_literal_pieces("%")
        elif not args or not form or form not in "disrfxX" or ("." in size and form != "f"):
            raise Refusal("this `%` format is not available on a chip", "use an f-string")
        elif form in CONVERSIONS:
            shown = render(f, args.pop(0), CONVERSIONS[form])
            pieces += padded(f, shown, int(size or 0), "<" if "-" in flags else ">", " ")
        else:
            e = objects.present(f, args.pop(0))
            if not numbers.is_number(e):
                raise Refusal(f"`%{form}` needs a number, not {types.describe(e.type)}", "use `%s`")
            if form in "di" and isinstance(e.type, Float):
                special.reject_overrides(e, "__int__")
                e = numbers.to_int(f, e)
            sign = "+" if "+" in flags else " " if " " in flags else ""
            lead = f"<{sign}" if "-" in flags else sign + "0" * ("0" in flags)
            pieces += _number(f, e, lead + size + form.replace("i", "d"))
        pieces += _get_literal_pieces(words)
    if args:
        raise Refusal("this `%` format has too many values", "use an f-string")
    return build(f, pieces)


def braces(f: Flow, template: Expr, args: list[Expr], keywords: dict[str, Expr]) -> Expr:
    """`template.format(...)`."""
    named = keywords | {str(index): e for index, e in enumerate(args)}
    # One argument's `__str__` may assign what another was read from.
    if any(_may_call_override(e.type) for e in named.values()):
        named = {name: f.copy(e) for name, e in named.items()}
    fields = list(string.Formatter().parse(constant_text(template)))
    names = [name for _, name, _, _ in fields if name is not None]
    if "" in names and any(name.isdigit() for name in names):
        raise Refusal("`format` cannot mix `{}` with numbered fields", "number all fields, or none")
    pieces: list[Piece] = []
    next_index = 0
    for words, name, spec, conversion in fields:
        pieces += _get_literal_pieces(words)
        if name is not None:
            name, next_index = name or str(next_index), next_index + (not name)
            if name not in named or "{" in (spec or ""):
                raise Refusal("this `format` is not available on a chip", "use an f-string")
            pieces += _format_field(f, named[name], conversion, spec or "")
    return build(f, pieces)


def raw(f: Flow, e: Expr) -> Expr:
    """`utf8(e)`."""
    e = build(f, render(f, e, "__str__"))
    assert isinstance(e.type, Str)
    return Expr("raw", replace(e.type, raw=True), (e,))
