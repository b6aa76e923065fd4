"""The allow-list for calls of built-ins: the count, keywords and types of their arguments."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from breadcade.compiler.infer import numbers, objects, special
from breadcade.compiler.infer.flow import Flow, sound
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal
from breadcade.compiler.types import Float, Int, Str, describe

# Returns the argument as the action needs it, or None if its type is not supported.
Parameter = Callable[[Flow, Expr], Expr | None]


class Signature(NamedTuple):
    """A built-in with positional parameters, of which the last `optional_count` may be omitted."""

    action: Callable[..., Expr]
    parameters: tuple[Parameter, ...]
    optional_count: int = 0

    def check_arguments(
        self, f: Flow, node: ast.Call, args: list[Expr], keywords: dict[str, Expr]
    ) -> list[Expr]:
        """Return `args` as `action` needs them, or reject the call."""
        if keywords or not 0 <= len(self.parameters) - len(args) <= self.optional_count:
            raise describe_wrong_arguments(node)
        accepted = []
        for parameter, e in zip(self.parameters, args):
            value = parameter(f, sound(e))
            if value is None:
                why = f"`{ast.unparse(node.func)}()` cannot take {describe(e.type)} on a chip"
                raise Refusal(why, "convert the argument first, or call it in set-up")
            accepted.append(value)
        return accepted


def describe_wrong_arguments(node: ast.Call) -> Refusal:
    return Refusal(
        f"`{ast.unparse(node.func)}()` cannot take these arguments on a chip",
        "call it in its simplest form",
    )


def get_options(node: ast.Call, count: range, *allowed: str) -> dict[str, ast.expr]:
    """Check a call whose handler evaluates the arguments itself, and return its keywords."""
    options = {str(keyword.arg): keyword.value for keyword in node.keywords}
    starred = any(isinstance(arg, ast.Starred) for arg in node.args)
    if starred or len(node.args) not in count or options.keys() - set(allowed):
        raise describe_wrong_arguments(node)
    return options


def accept_any(f: Flow, e: Expr) -> Expr:
    """For an action that dispatches on the argument, and so rejects what it does not model."""
    return e


def accept_integer(f: Flow, e: Expr) -> Expr | None:
    """An int. Python uses the stored value of a subclass, whatever its `__index__` says."""
    e = objects.present(f, e)
    return numbers.to_int(f, e) if isinstance(e.type, Int) else None


def accept_number(f: Flow, e: Expr) -> Expr | None:
    e = objects.present(f, e)
    return e if numbers.is_number(e) else None


def accept_real(f: Flow, e: Expr) -> Expr | None:
    """A number that Python converts to a float, which calls `__float__` for an int subclass."""
    e = objects.present(f, e)
    if not numbers.is_number(e):
        return None
    if not isinstance(e.type, Float) or e.type.integer:
        special.reject_overrides(numbers.view_integer(e), "__float__")
    return e


def accept_text(f: Flow, e: Expr) -> Expr | None:
    e = objects.present(f, e)
    return e if isinstance(e.type, Str) else None
