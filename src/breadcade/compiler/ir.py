"""The typed form of a function, between Python and C.

Expressions are pure: they cannot fail and change nothing, so C may evaluate them in any order or
not at all. Every call, write and check is a statement, in the order that Python would do it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from breadcade.compiler.problems import Place
from breadcade.compiler.types import BOOL, NONE, Int, Type

if TYPE_CHECKING:
    from breadcade.compiler.analysis import Variant
    from breadcade.compiler.snapshot import Cell


@dataclass(slots=True, eq=False)
class Expr:
    """Whatever its `op`, an expression whose type is known is that constant.

    read            the variable `detail`
    load            the cell `detail` of an object, or of a sequence at an index
    view            its argument, seen as a narrower type
    tuple, item     a tuple of the arguments; item `detail` of one
    select          the second argument if the first holds, else the third
    + - * // % & | ^ << >> /    as in Python
    wrap            the operator `detail`, modulo the size of the type
    == != < <= > >= on numbers, or on addresses and object numbers
    and or not      on bools
    none            whether the argument is None
    class           whether the class of a number is among the classes `detail`
    tagged          its first argument, of the first class in `detail` whose test holds. The other
                    arguments are those tests; the last class has none
    kind            whether the argument is of the kind `detail`
    len, byte       of a sequence; of text at an offset
    character, raw  the text with this ASCII code; text as `utf8` sees it
    float, address  the argument as a float; where a buffer is
    helper          the pure function `detail` of the C run-time
    """

    op: str
    type: Type
    args: tuple[Expr, ...] = ()
    detail: Any = None
    # The variable or attribute that this is the value of, so that a test can narrow its type.
    about: Any = None
    # In a kernel, whether this is 32 bits wide.
    long: bool = False


def constant(t: Type) -> Expr:
    return Expr("constant", t)


def integer(value: int) -> Expr:
    return Expr("constant", Int(value, value))


def view(e: Expr, t: Type) -> Expr:
    return Expr("view", t, (e,), None, e.about, e.long)


def negation(e: Expr) -> Expr:
    assert isinstance(e.type, Int)
    if e.type.known:
        return FALSE if e.type.lo else TRUE
    return e.args[0] if e.op == "not" else Expr("not", BOOL, (e,))


TRUE, FALSE, NOTHING = constant(Int(1, 1, bool)), constant(Int(0, 0, bool)), constant(NONE)


@dataclass(frozen=True, slots=True)
class Site:
    """Where and why a program may stop."""

    place: Place
    cause: str


class Label:
    """The end of a `Block`."""


@dataclass(slots=True, eq=False)
class Assign:
    name: str
    value: Expr


@dataclass(slots=True, eq=False)
class Store:
    """`target` is as the arguments of a load."""

    cell: Cell
    target: tuple[Expr, ...]
    value: Expr


@dataclass(slots=True, eq=False)
class Call:
    result: str
    callee: Variant
    args: list[Expr]
    place: Place


@dataclass(slots=True, eq=False)
class Do:
    """A function of the C run-time that may stop at `site`, a register access, or native code."""

    result: Expr | None
    action: Any
    args: list[Expr]
    site: Site | None = None
    # Where it stops if its result leaves 32 bits, for a function with two causes.
    overflow_site: Site | None = None


@dataclass(slots=True, eq=False)
class Write:
    """Text made by these steps, in the variable `result` or else on the serial port."""

    result: Expr | None
    steps: list[Do]


@dataclass(slots=True, eq=False)
class If:
    test: Expr
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Loop:
    """Runs for ever, or with `count`, as `for counter in range(start, stop, step)`."""

    body: list[Statement]
    trips: int | None
    count: tuple[Expr, Expr, Expr, int] | None = None


@dataclass(slots=True, eq=False)
class Block:
    label: Label
    body: list[Statement]


@dataclass(slots=True, eq=False)
class Jump:
    label: Label


@dataclass(slots=True, eq=False)
class Return:
    value: Expr


@dataclass(slots=True, eq=False)
class Stop:
    """The message is the site's cause, and then what the steps write, in up to `size` bytes."""

    site: Site
    steps: list[Do] = field(default_factory=list)
    size: int = 0


@dataclass(slots=True, eq=False)
class Require:
    """Stop unless this variable, or this cell of `owner`, has been assigned."""

    what: str | Cell
    owner: Expr | None
    site: Site
    needless: bool = False


@dataclass(slots=True, eq=False)
class Line:
    """What one simple Python statement became. Its temporary variables end with it."""

    place: Place
    body: list[Statement]


Statement = (
    Assign | Store | Call | Do | Write | If | Loop | Block | Jump | Return | Stop | Require | Line
)


def walk(body: list[Statement]) -> Iterator[Statement]:
    """Every statement, however deeply nested, in order."""
    stack = body[::-1]
    while stack:
        statement = stack.pop()
        yield statement
        if isinstance(statement, If):
            stack += statement.otherwise[::-1] + statement.then[::-1]
        elif isinstance(statement, (Line, Loop, Block)):
            stack += statement.body[::-1]


def expressions(statement: Statement) -> list[Expr]:
    """Those that a statement itself evaluates."""
    match statement:
        case Assign() | Return():
            return [statement.value]
        case Store():
            return [*statement.target, statement.value]
        case Call() | Do():
            return statement.args
        case If():
            return [statement.test]
        case Write() | Stop():
            return [*step.args for step in statement.steps]
        case Loop() if statement.count:
            return list(statement.count[:3])
        case Require() if statement.owner:
            return [statement.owner]
    return []
