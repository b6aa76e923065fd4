"""The `math` module."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from breadcade.compiler import ir, ranges
from breadcade.compiler.infer import calls, library, numbers, objects, sequences, special
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.infer.numbers import arithmetic, compare, helper, known, to_float
from breadcade.compiler.infer.signatures import (
    Signature,
    accept_any,
    accept_integer,
    accept_real,
)
from breadcade.compiler.ir import Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import Float, describe

DOMAIN = "math domain error"


def _math(name: str, lo: float | None, hi: float | None, f: Flow, *args: Expr) -> Expr:
    """A function of the C run-time, defined for a first argument from `lo` to `hi`, or NaN."""
    first = f.reusable(args[0])
    for op, limit in (("<=" if name == "log" else "<", lo), (">", hi)):
        if limit is not None:
            f.check(ir.negation(compare(f, op, first, ir.constant(Float(limit)))), DOMAIN)
    if all(e.type.known for e in args) and abs(known(first)) < 80:
        return ir.constant(Float(getattr(math, name)(*map(known, args))))
    return helper(name, first, *args[1:])


def _log(base: float, f: Flow, e: Expr, given: Expr | None = None) -> Expr:
    def log(e: Expr) -> Expr:
        return _math("log", 0.0, None, f, e)

    if given is None and base == math.e:
        return log(e)
    if given is None and base == 2:
        e = f.reusable(e)
        log(e)
        return helper("log2", e)
    return arithmetic(f, "/", log(e), log(given or ir.constant(Float(base))))


def _scaled(factor: float, f: Flow, e: Expr) -> Expr:
    return arithmetic(f, "*", e, ir.constant(Float(factor)))


def _isqrt(f: Flow, e: Expr) -> Expr:
    return calls.library(f, library.isqrt, numbers.checked(f, e, ranges.U32, DOMAIN))


def _compute_norm(f: Flow, *coordinates: Expr) -> Expr:
    if len(coordinates) < 2:
        return helper("fabs", coordinates[0]) if coordinates else ir.constant(Float(0.0))
    if len(coordinates) == 2:
        return _math("hypot", None, None, f, *coordinates)
    squares = [arithmetic(f, "**", to_float(e), integer(2)) for e in coordinates]
    return helper("sqrt", reduce(partial(arithmetic, f, "+"), squares))


def _dist(f: Flow, a: Expr, b: Expr) -> Expr:
    points = [special.view_as_builtin(objects.present(f, e)) for e in (a, b)]
    sizes = [known(sequences.length(f, point)) for point in points]
    dimension = next((size for size in sizes if size is not None), None)
    if dimension is None:
        why = "math.dist() needs points with a known number of coordinates on a chip"
        raise Refusal(why, "use math.hypot() on the differences")
    cause = "points differ in dimension"
    differences = []
    for pair in zip(*(sequences.unpack(f, point, dimension, cause) for point in points)):
        p, q = (accept_real(f, e) for e in pair)
        if p is None or q is None:
            raise Refusal("math.dist() needs points made of numbers", "pass tuples of numbers")
        differences.append(arithmetic(f, "-", p, q))
    return _compute_norm(f, *differences)


def _round_with(name: str, f: Flow, e: Expr) -> Expr:
    def round_builtin(number: Expr) -> Expr:
        if not numbers.is_number(number):
            why = f"math.{name}() needs a number, not {describe(number.type)}"
            raise Refusal(why, "pass it a number")
        return numbers.to_int(f, number, "" if name == "trunc" else name)

    return special.dispatch_method(f, objects.present(f, e), f"__{name}__", [], round_builtin)


def get_signatures() -> dict[Callable[..., Any], Signature]:
    one, two = (accept_real,), (accept_real, accept_real)
    signatures: dict[Callable[..., Any], Signature] = {
        math.pow: Signature(lambda f, a, b: arithmetic(f, "**", to_float(a), b), two),
        math.radians: Signature(partial(_scaled, math.pi / 180), one),
        math.degrees: Signature(partial(_scaled, 180 / math.pi), one),
        math.log: Signature(partial(_log, math.e), two, 1),
        math.log2: Signature(partial(_log, 2), one),
        math.log10: Signature(partial(_log, 10), one),
        math.sqrt: Signature(partial(_math, "sqrt", 0.0, None), one),
        math.hypot: Signature(_compute_norm, one * 4, 4),
        math.dist: Signature(_dist, (accept_any, accept_any)),
        math.isqrt: Signature(_isqrt, (accept_integer,)),
        math.gcd: Signature(
            lambda f, a, b: calls.library(f, library.gcd, a, b), (accept_integer, accept_integer)
        ),
    }
    for name in ("floor", "ceil", "trunc"):
        signatures[getattr(math, name)] = Signature(partial(_round_with, name), (accept_any,))
    for name in ("asin", "acos"):
        signatures[getattr(math, name)] = Signature(partial(_math, name, -1.0, 1.0), one)
    for name in ("sin", "cos", "tan", "atan", "exp", "fabs"):
        signatures[getattr(math, name)] = Signature(partial(_math, name, None, None), one)
    for name in ("atan2", "copysign"):
        signatures[getattr(math, name)] = Signature(partial(_math, name, None, None), two)
    return signatures
