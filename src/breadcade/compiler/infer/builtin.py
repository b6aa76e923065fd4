"""Python's built-in functions, and calls of classes."""

import ast
from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial, reduce
from types import ModuleType
from typing import Any, cast

from breadcade import portable
from breadcade.compiler import ir, ranges
from breadcade.compiler.classes import ABSENT, find_override, find_unhandled_override, look_up
from breadcade.compiler.infer import (
    advice,
    calls,
    comparisons,
    conditions,
    enums,
    formatting,
    library,
    loops,
    math_functions,
    numbers,
    objects,
    operators,
    patterns,
    sequences,
    signatures,
    special,
    text,
)
from breadcade.compiler.infer.flow import Flow, sound
from breadcade.compiler.infer.numbers import arithmetic, compare, helper, known, to_float, to_int
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import NO_HEAP, Refusal
from breadcade.compiler.snapshot import ITEMS, Globals
from breadcade.compiler.types import NONE, Float, Int, Maybe, Str, describe

Handler = Callable[[Flow, ast.Call], Expr]
HANDLERS: dict[int, Handler] = {}


def handler(value: Any) -> Handler | None:
    if not HANDLERS:
        _register()
    return HANDLERS.get(id(value))


def _call_signature(signature: signatures.Signature, f: Flow, node: ast.Call) -> Expr:
    return signature.action(f, *signature.check_arguments(f, node, *calls.arguments(f, node)))


def _consume(f: Flow, node: ast.expr, extras: list[ast.expr], reducer: Callable[..., Expr]) -> Expr:
    """Return `reducer(items, *extra_values)`, as for sum(). A list comprehension makes no list.

    Its items are then consumed as they are computed, which Python does only afterwards. That is
    rejected if the order could be observed.
    """
    if not isinstance(node, ast.ListComp):
        items = loops.iterable(f, node)
        return reducer(items, *(f.copy(sound(e)) for e in f.values(extras)))
    first_effect = len(f.side_effects)
    items = loops.iterable(f, ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node))
    call_count = len(f.calls)
    values = [f.copy(sound(e)) for e in f.values(extras)]
    # The names, as bits, whose writes would be seen out of turn. A call may read or write any.
    observed = -1 if len(f.calls) != call_count else _get_names_read(f, extras)

    def run(key: object, body: loops.Body) -> None:
        def consume_item(e: Expr) -> None:
            nonlocal observed
            call_count = len(f.calls)
            try:
                body(e)
            finally:
                observed |= -1 if len(f.calls) != call_count else 0

        items.run(key, consume_item)

    result = reducer(loops.Iterable(run), *values)
    f.variant.trusts |= observed
    assigned = [inner.target for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)]
    effects = *f.side_effects[first_effect:], _get_names_read(f, assigned) if extras else 0
    if any(written & observed for written in effects):
        why = f"the order of side effects here needs the whole list, and {NO_HEAP}"
        raise Refusal(why, "use a generator expression, or a `for` loop")
    return result


def _get_names_read(f: Flow, nodes: Iterable[ast.expr]) -> int:
    """Return the attributes, globals and items that `nodes` may read, as bits."""
    names = 0
    for node in (*ast.walk(outer) for outer in nodes):
        if isinstance(node, (ast.Attribute, ast.Name)):
            name = node.attr if isinstance(node, ast.Attribute) else node.id
            names |= f.analysis.bit(f.scope.mangle(name))
        elif isinstance(node, (ast.Subscript, ast.Call, ast.Compare)):
            names |= f.analysis.bit(ITEMS)
    return names


def _print(f: Flow, node: ast.Call) -> Expr:
    options = signatures.get_options(node, range(256), "sep", "end", "flush")
    formatting.print_values(f, node.args, options)
    return ir.NOTHING


def _extreme(op: str, f: Flow, node: ast.Call) -> Expr:
    if len(node.args) != 1:
        args, keywords = calls.arguments(f, node)
        if keywords or len(args) < 2:
            raise signatures.describe_wrong_arguments(node)
        if any(special.has_override(e, *special.COMPARISONS) for e in map(sound, args)):
            args = [f.copy(e) for e in args]
        else:
            args = [objects.present(f, e) for e in args]
        return reduce(partial(_better, f, op), args)
    options = signatures.get_options(node, range(1, 2), "key", "default")

    def select(items: loops.Iterable, *values: Expr) -> Expr:
        given = dict(zip(options, values))
        key = given.get("key", ir.NOTHING)
        if isinstance(key.type, Maybe):
            raise Refusal("`key=` must always be a function, or always None", "test it with `if`")
        if key.type is NONE:
            best = calls.library(f, library.least if op == "<" else library.greatest, items)
        else:
            way = library.least_by if op == "<" else library.greatest_by
            best = calls.library(f, way, items, key)
        return f.branch(
            objects.is_none(best),
            lambda: given.get("default") or f.stop("empty sequence"),
            lambda: sequences.part(f, objects.some(best), 0),
        )

    return _consume(f, node.args[0], list(options.values()), select)


def _better(f: Flow, op: str, best: Expr, other: Expr) -> Expr:
    if all(
        numbers.is_number(e) and not special.has_override(e, "__lt__", "__gt__")
        for e in (best, other)
    ):
        return numbers.extreme(f, op, best, other)
    best, other = f.copy(best), f.copy(other)
    return f.branch(comparisons.test_comparison(f, op, other, best), lambda: other, lambda: best)


def _get_start(node: ast.Call) -> list[ast.expr]:
    """Return the `start` argument of sum() or enumerate(), if there is one."""
    start = [*node.args[1:], *signatures.get_options(node, range(1, 3), "start").values()]
    if len(start) > 1:
        raise signatures.describe_wrong_arguments(node)
    return start


def _sum(f: Flow, node: ast.Call) -> Expr:
    def add(items: loops.Iterable, start: Expr | None = None) -> Expr:
        if start and isinstance(objects.some(start).type, Str):
            raise Refusal("sum() cannot add text", "use `+=` in a loop")
        return calls.library(f, library.total, items, start or integer(0))

    extras = _get_start(node)
    return _consume(f, node.args[0], extras, add)


def _quantifier(is_any: bool, f: Flow, node: ast.Call) -> Expr:
    signatures.get_options(node, range(1, 2))
    if isinstance(node.args[0], ast.ListComp):
        # Python computes every item of the list, even after the answer is known.
        way = library.any_of_list if is_any else library.all_of_list
    else:
        way = library.any_of if is_any else library.all_of
    return _consume(f, node.args[0], [], partial(calls.library, f, way))


def _enumerate(f: Flow, node: ast.Call) -> Expr:
    start = _get_start(node)
    items = loops.iterable(f, node.args[0])
    return loops.lazy(loops.enumerated(f, items, f.value(start[0]) if start else integer(0)))


def _zip(f: Flow, node: ast.Call) -> Expr:
    signatures.get_options(node, range(1, 256))
    return loops.lazy(loops.zipped(f, [loops.iterable(f, arg) for arg in node.args]))


def _reversed(f: Flow, node: ast.Call) -> Expr:
    signatures.get_options(node, range(1, 2))
    e = objects.present(f, loops.lazy_or_value(f, node.args[0]))
    if special.has_override(e, "__reversed__"):
        return loops.lazy(loops.iterate_override(f, e, "__reversed__"))
    special.reject_overrides(e, "__len__", "__getitem__", "__iter__")
    return loops.lazy(loops.backwards(f, loops.over(f, e)))


def _len(f: Flow, node: ast.Call) -> Expr:
    signatures.get_options(node, range(1, 2))
    e = loops.lazy_or_value(f, node.args[0])
    if e.op != "lazy":
        return sequences.length(f, e)
    if not e.detail.has_length:
        raise Refusal("a generator, zip, enumerate or reversed has no length", "count in a loop")
    return cast(Expr, e.detail.size())


def _cast(f: Flow, node: ast.Call) -> Expr:
    signatures.get_options(node, range(2, 3))
    return f.value(node.args[1])


def _require_number(name: str, e: Expr) -> Expr:
    if not numbers.is_number(e):
        raise Refusal(f"{name}() cannot take {describe(e.type)} on a chip", advice.IN_SET_UP)
    return e


def _abs(f: Flow, e: Expr) -> Expr:
    def apply_builtin(number: Expr) -> Expr:
        return numbers.absolute(f, _require_number("abs", number))

    return special.dispatch_method(f, objects.present(f, e), "__abs__", [], apply_builtin)


def _round(f: Flow, e: Expr, places: Expr = ir.NOTHING) -> Expr:
    args = [] if places.type is NONE else [places]
    builtin = partial(_round_builtin, f)
    return special.dispatch_method(f, objects.present(f, e), "__round__", args, builtin)


def _round_builtin(f: Flow, e: Expr, places: Expr | None = None) -> Expr:
    if places is None:
        return to_int(f, _require_number("round", e), "round")
    if not isinstance(places.type, Int) or not places.type.known or not -9 < known(places) < 9:
        why = "round() needs a constant number of places, from -8 to 8"
        raise Refusal(why, "multiply, round to a whole number, and divide")
    if isinstance(_require_number("round", e).type, Int):
        if known(places) >= 0:
            return to_int(f, e)
        return calls.library(f, library.round_to, to_int(f, e), integer(10 ** -known(places)))
    if e.type.known:
        return ir.constant(Float(round(known(e), known(places))))
    if isinstance(e.type, Float) and e.type.integer:
        return numbers.branch_on_integer(f, e, lambda number: _round_builtin(f, number, places))
    scale = ir.constant(Float(10.0 ** known(places)))
    return arithmetic(f, "/", helper("round", arithmetic(f, "*", e, scale)), scale)


def _float(f: Flow, e: Expr) -> Expr:
    def convert_builtin(value: Expr) -> Expr:
        if isinstance(value.type, Str) and value.type.known:
            return ir.constant(Float(float(value.type.text)))
        return to_float(_require_number("float", value))

    def check_result(result: Expr) -> Expr:
        return to_float(special.require_result(f, "__float__", float, result))

    e = objects.present(f, e)
    return special.dispatch_method(f, e, "__float__", [], convert_builtin, check_result)


def _int(f: Flow, e: Expr) -> Expr:
    def convert_builtin(value: Expr) -> Expr:
        if isinstance(value.type, Str) and value.type.ascii:
            result = f.temporary(Int(*ranges.I32))
            sites = (ir.Site(f.place, cause) for cause in ("not a number", numbers.OVERFLOW))
            f.block.append(ir.Do(result, "parse", [value], *sites))
            return result
        return to_int(f, _require_number("int", value))

    def check_result(result: Expr) -> Expr:
        return to_int(f, special.require_result(f, "__int__", int, result))

    e = objects.present(f, e)
    return special.dispatch_method(f, e, "__int__", [], convert_builtin, check_result)


def _ord(f: Flow, e: Expr) -> Expr:
    e = f.reusable(e)
    assert isinstance(e.type, Str)
    f.check(compare(f, "==", text.length(e), integer(1)), "not one character")
    if e.type.known:
        return integer(ord(e.type.text))
    if e.type.ascii:
        return Expr("byte", Int(1, 127), (e, integer(0)))
    return Expr("helper", Int(1, 0x10FFFF), (e,), "text_code")


def _type(f: Flow, e: Expr) -> Expr:
    def lift_class(_: Expr, cls: type) -> Expr:
        return objects.lift(f, ModuleType if cls is Globals else cls, cls.__name__)

    return special.dispatch_class(f, e, lift_class)


def _isinstance(f: Flow, e: Expr, classes: Expr) -> Expr:
    return f.outcome(patterns.instance_of(f, e, patterns.classes_of(f, classes)))


def _address(f: Flow, e: Expr) -> Expr:
    e = objects.present(f, e)
    sequences.expose(f, e)
    return Expr("address", Int(0, 2 * f.word[1] + 1), (e,), long=True)


def _render(name: str, f: Flow, e: Expr, spec: Expr | None = None) -> Expr:
    return text.build(
        f, formatting.render(f, e, name, formatting.constant_text(spec) if spec else "")
    )


def _register() -> None:
    function: Any
    handle: Any
    for function, handle in (
        (print, _print), (min, partial(_extreme, "<")), (max, partial(_extreme, ">")), (sum, _sum),
        (any, partial(_quantifier, True)), (all, partial(_quantifier, False)),
        (enumerate, _enumerate), (zip, _zip), (reversed, _reversed), (len, _len), (cast, _cast),
    ):  # fmt: skip
        HANDLERS[id(function)] = handle
    signature, anything = signatures.Signature, (signatures.accept_any,)
    one_integer = (signatures.accept_integer,)
    table: dict[Any, signatures.Signature] = {
        range: signature(lambda f, *args: loops.lazy(loops.range_of(f, [*args])), anything * 3, 2),
        bool: signature(lambda f, e: f.outcome(conditions.truth(f, e)), anything),
        isinstance: signature(_isinstance, anything * 2),
        type: signature(_type, anything),
        int: signature(_int, anything),
        float: signature(_float, anything),
        abs: signature(_abs, anything),
        round: signature(_round, anything * 2, 1),
        divmod: signature(operators.apply_divmod, anything * 2),
        pow: signature(lambda f, a, b: operators.apply_binary(f, ast.Pow, a, b), anything * 2),
        ord: signature(_ord, (signatures.accept_text,)),
        chr: signature(text.from_code, one_integer),
        str: signature(partial(_render, "__str__"), anything),
        repr: signature(partial(_render, "__repr__"), anything),
        format: signature(partial(_render, "__format__"), (*anything, signatures.accept_text), 1),
        hex: signature(partial(formatting.format_integer, spec="#x"), one_integer),
        bin: signature(partial(formatting.format_integer, spec="#b"), one_integer),
        oct: signature(partial(formatting.format_integer, spec="#o"), one_integer),
        portable.utf8: signature(formatting.raw, anything),
        portable.address: signature(_address, anything),
    }
    for function, each in (table | math_functions.get_signatures()).items():
        HANDLERS[id(function)] = partial(_call_signature, each)


def other(f: Flow, node: ast.Call, value: Any) -> Expr:
    """A call of a class, or of a function that is not written in Python."""
    if isinstance(value, type) and issubclass(value, Enum):
        signature = signatures.Signature(enums.look_up_member, (signatures.accept_any,))
        (e,) = signature.check_arguments(f, node, *calls.arguments(f, node))
        return enums.look_up_member(f, value, e)
    if isinstance(value, type) and _has_plain_constructor(value):
        if issubclass(value, tuple):
            return _create_named_tuple(f, node, value)
        convert = _int if issubclass(value, int) else _float
        e = _call_signature(signatures.Signature(convert, (signatures.accept_any,)), f, node)
        t = e.type
        return ir.view(
            e, Int(*t.span, value) if isinstance(t, Int) else Float(known(e), None, value)
        )
    refusal = advice.for_call(value)
    if isinstance(value, type) and value.__module__ != "builtins":
        f.report(refusal)
        calls.arguments(f, node)
    raise refusal


def _has_plain_constructor(cls: type) -> bool:
    """Whether calling `cls` only wraps its arguments as a named tuple, an int or a float."""
    holder = look_up(cls, "__new__")[0]
    if holder not in (int, float) and not (holder and "_make" in vars(holder)):
        return False
    if holder not in (int, float) and not calls.is_generated_or_standard(cls.__new__):
        return False
    overrides = find_override(cls, "__init__"), find_override(type(cls), "__call__")
    return overrides == (ABSENT, ABSENT) and find_unhandled_override(cls) is None


def _create_named_tuple(f: Flow, node: ast.Call, cls: Any) -> Expr:
    args, keywords = calls.arguments(f, node)
    fields = cls.__new__.__code__.co_varnames[1 : cls.__new__.__code__.co_argcount]
    given = dict(zip(fields, args))
    if len(args) > len(fields) or keywords.keys() - set(fields[len(args) :]):
        raise signatures.describe_wrong_arguments(node)
    given |= keywords
    for name, default in zip(fields[::-1], (cls.__new__.__defaults__ or ())[::-1]):
        if name not in given:
            given[name] = objects.lift(f, default, name)
    if len(given) < len(fields):
        raise signatures.describe_wrong_arguments(node)
    return sequences.pack([given[name] for name in fields], cls)
