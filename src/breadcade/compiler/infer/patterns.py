"""`isinstance` and the patterns of `match`."""

import ast
from abc import ABCMeta
from collections.abc import Sequence
from functools import partial
from types import ModuleType, UnionType

from breadcade.compiler.classes import ABSENT, find_override, look_up
from breadcade.compiler.infer import (
    comparisons,
    conditions,
    numbers,
    objects,
    sequences,
    special,
    statements,
)
from breadcade.compiler.infer.flow import Flow, Test, sound
from breadcade.compiler.ir import FALSE, TRUE, Expr, integer
from breadcade.compiler.problems import Refusal
from breadcade.compiler.snapshot import Globals, Kind
from breadcade.compiler.types import BOOL, Maybe, Ref, Seq, Tup, a_or_an, describe, get_classes


def instance_of(f: Flow, e: Expr, classes: tuple[type, ...]) -> Test:
    t = sound(e).type
    if isinstance(t, Maybe):
        e = f.reusable(e)
        rest = partial(instance_of, f, objects.some(e), classes)
        none = f.test(objects.is_none(e))
        return f.either(none, rest) if isinstance(None, classes) else f.both(~none, rest)
    if isinstance(t, Ref):
        matching = [kind.used() for kind in t.kinds if _is_kind_instance(kind.used(), classes)]
        if len(matching) == len(t.kinds):
            return f.test(TRUE)
        e = f.reusable(e)
        tests = [partial(f.test, Expr("kind", BOOL, (e,), kind)) for kind in matching]
        return conditions.test_any(f, tests)
    subclasses = tuple(cls for cls in get_classes(t) if issubclass(cls, classes))
    if isinstance(t, Seq) and 0 < len(subclasses) < len(get_classes(t)):
        raise _describe_ambiguous(classes[0])
    return f.test(numbers.test_class(e, subclasses))


def _is_kind_instance(kind: Kind, classes: tuple[type, ...]) -> bool:
    if kind.cls is Globals:
        return issubclass(ModuleType, classes)
    # A protocol or a `__class__` property can give each object of a class its own answer.
    is_uniform = all(type(cls) in (type, ABCMeta) for cls in classes)
    things = kind.things[:1] if is_uniform else kind.things
    outcomes = {isinstance(thing.value, classes) for thing in things}
    if len(outcomes) > 1 or find_override(kind.cls, "__class__") is not ABSENT:
        raise _describe_ambiguous(classes[0])
    return outcomes.pop()


def _describe_ambiguous(cls: type) -> Refusal:
    return Refusal(
        f"this is only sometimes {a_or_an(cls.__name__)}, and a chip cannot tell when",
        "keep to one type here",
    )


def classes_of(f: Flow, e: Expr) -> tuple[type, ...]:
    t = e.type
    if get_classes(t) == (tuple,):
        return tuple(*classes_of(f, item) for item in sequences.unpack(f, e))
    value = t.exact.value if isinstance(t, Ref) and t.exact else None
    classes = value.__args__ if isinstance(value, UnionType) else (value,)
    if not all(isinstance(cls, type) for cls in classes):
        raise Refusal(
            "the class must be known at build time", "name a class, or a tuple of classes"
        )
    for cls in classes:
        holder = look_up(type(cls), "__instancecheck__")[0]
        if holder and holder.__module__ not in ("builtins", "abc", "typing"):
            raise Refusal("`__instancecheck__` cannot run on a chip", "use a base class")
    return classes


def matches(f: Flow, e: Expr, pattern: ast.pattern) -> Test:
    match pattern:
        case ast.MatchValue():
            return comparisons.equal(f, e, f.value(pattern.value))
        case ast.MatchSingleton():
            return comparisons.identical(f, e, objects.lift(f, pattern.value, ""))
        case ast.MatchOr():
            return conditions.test_any(f, [partial(matches, f, e, p) for p in pattern.patterns])
        case ast.MatchAs():

            def capture() -> Test:
                if pattern.name:
                    statements.bind_name(f, pattern.name, e)
                return f.test(TRUE)

            inner = matches(f, e, pattern.pattern) if pattern.pattern else f.test(TRUE)
            return f.both(inner, capture)
        case ast.MatchSequence() if isinstance(e.type, Maybe):
            return f.both(~f.test(objects.is_none(e)), lambda: matches(f, objects.some(e), pattern))
        case ast.MatchSequence() if not any(isinstance(p, ast.MatchStar) for p in pattern.patterns):
            return _match_sequence(f, e, pattern.patterns)
        case ast.MatchClass() if not pattern.patterns and not pattern.kwd_patterns:
            return instance_of(f, e, classes_of(f, f.value(pattern.cls)))
    raise Refusal("this pattern is not available on a chip", "match on constants, or use `if`")


def _match_sequence(f: Flow, e: Expr, patterns: list[ast.pattern]) -> Test:
    outcomes = {
        issubclass(cls, Sequence) and not issubclass(cls, (str, bytes, bytearray))
        for cls in get_classes(e.type)
    }
    if True not in outcomes:
        return f.test(FALSE)
    if False in outcomes or not isinstance(e.type, (Seq, Tup)):
        why = f"a sequence pattern cannot match {describe(e.type)} on a chip"
        raise Refusal(why, "match a plain tuple or list")
    special.reject_overrides(e, "__len__", "__iter__", "__getitem__")
    size = numbers.compare(f, "==", sequences.length(f, e), integer(len(patterns)))

    def part(index: int, inner: ast.pattern) -> Test:
        return matches(f, f.copy(sequences.part(f, e, index)), inner)

    parts = [partial(part, *each) for each in enumerate(patterns)]
    return f.both(f.test(size), partial(conditions.test_all, f, parts))
