"""A whole program: analysed at once, and turned into C when that is asked for."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cached_property
from math import inf
from typing import Any

from breadcade.compiler import ir, types
from breadcade.compiler.analysis import Analysis, Variant
from breadcade.compiler.assigned import drop_needless_checks
from breadcade.compiler.bounds import Counter
from breadcade.compiler.c.stops import LONGEST_MESSAGE
from breadcade.compiler.c.storage import Datum
from breadcade.compiler.c.unit import Roots, Unit
from breadcade.compiler.infer import infer
from breadcade.compiler.infer.calls import DECLARED, readable
from breadcade.compiler.infer.formatting import prints_as_integer
from breadcade.compiler.problems import Place, Problem, Refusal, Refused, report_internal_errors
from breadcade.compiler.target import HOST, Entry, Target
from breadcade.compiler.types import INT, Int, Str, Type
from breadcade.recursion import raise_recursion_limit

Function = Callable[..., Any]


@contextmanager
def _room() -> Iterator[None]:
    """The analysis descends as deep as the program's calls, and makes no garbage worth finding."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with raise_recursion_limit(20_000):
            yield
    finally:
        if collecting:
            gc.enable()


class Program:
    """Read `c_source` before changing any object of the snapshot."""

    def __init__(self, analysis: Analysis, roots: Roots) -> None:
        self._analysis = analysis
        self._roots = roots
        self._variants = analysis.solve()

    @cached_property
    def _unit(self) -> Unit:
        source = self._roots.entries[0][1].source
        with _room(), report_internal_errors(Place(source.path, source.line)):
            drop_needless_checks(self._variants, self._roots.entries)
            return Unit(self._analysis, self._variants, self._roots)

    @property
    def c_source(self) -> str:
        return self._unit.source

    @property
    def data(self) -> list[Datum]:
        """The static objects in the C. The C compiler may yet drop some."""
        return self._unit.layout.data

    @property
    def functions(self) -> dict[str, str]:
        """The Python name of each C function that has one."""
        return {name: variant.function.__qualname__ for variant, name in self._unit.names.items()}

    @property
    def calls(self) -> dict[str, set[str]]:
        """What each C function calls, the run-time's included."""
        return self._unit.calls()

    def call_bound(
        self, root: Function, target: Function, text_argument: str | None = None
    ) -> int | None:
        """The most calls of `target` that one call of `root` makes; None if there is no telling.

        With `text_argument`, a call counts as the most bytes that this parameter has as text.
        """
        root, target = (getattr(function, "__func__", function) for function in (root, target))

        def weigh(call: ir.Call) -> float | None:
            if call.callee.function is not target:
                return None
            if text_argument is None:
                return 1
            return _text_size(call.args[call.callee.source.parameters.index(text_argument)].type)

        counter = Counter(weigh)
        with _room():
            most = max((counter.total(v) for v in self._variants if v.function is root), default=0)
        return None if most == inf else int(most)


def _text_size(t: Type) -> float:
    if isinstance(t, types.Maybe) or t is types.NONE:
        return max(len("None"), _text_size(t.some) if isinstance(t, types.Maybe) else 0)
    if isinstance(t, Int) and all(map(prints_as_integer, set(types.get_classes(t)) - {bool})):
        digit_count = max(len(str(t.lo)), len(str(t.hi)))
        return max(digit_count, len("False") if bool in types.get_classes(t) else 0)
    if isinstance(t, types.Ref):
        values = [thing.value for kind in t.kinds for thing in kind.root.things]
        steady: set[object] = {Enum.__str__, str.__str__}
        if {type(value).__str__ for value in values} <= steady:
            return max(len(str(value).encode()) for value in values)
    return t.size if isinstance(t, Str) else types.LONGEST_TEXT


def _root(analysis: Analysis, value: Function, given: list[Type] | None = None) -> Variant:
    plain: Any = getattr(value, "__func__", value)
    try:
        function, source = readable(plain)
    except Refusal as refusal:
        place = Place(plain.__code__.co_filename, plain.__code__.co_firstlineno)
        raise Refused([Problem(place, refusal.why, refusal.instead)]) from None
    args = []
    if plain is not value:
        owner = value.__self__  # type: ignore[attr-defined]
        args.append(analysis.snapshot.type_of(owner, type(owner).__name__))
    if given is None:
        names = source.parameters[len(args) :]
        given = [DECLARED.get(source.annotations.get(name, "int"), INT) for name in names]
    return analysis.root(function, source, args + given)


def compile_program(
    entries: Sequence[Entry],
    target: Target = HOST,
    putc: Callable[[int], object] | None = None,
    on_stop: Callable[[str], object] | None = None,
) -> Program:
    """Compile all that the entries reach, or raise Refused with every reason why not.

    `putc` is given each byte that is printed. `on_stop` is given the message of a run-time stop.
    """
    analysis = Analysis(target, infer)
    with _room():
        roots = Roots([(entry, _root(analysis, entry.function)) for entry in entries])
        for entry, variant in roots.entries:
            variant.interrupt |= entry.interrupt
        if putc:
            roots.putc = analysis.putc = _root(analysis, putc, [Int(0, 255)])
        if on_stop:
            message = Str(1, LONGEST_MESSAGE, LONGEST_MESSAGE, False)
            roots.on_stop = _root(analysis, on_stop, [message])
        return Program(analysis, roots)
