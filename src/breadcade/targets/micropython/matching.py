"""`match` statements, written out as `if`s."""

import ast
import re
from typing import Any

from breadcade.targets.micropython.passes import StatementPass
from breadcade.targets.micropython.syntax import Hole, expression, placed, statements

# These match their one positional pattern against the subject itself.
WHOLE = {
    f"builtins.{name}"
    for name in "bool bytearray bytes dict float frozenset int list set str tuple".split()
}
# `_is_sequence` marks a named tuple or a deque. A tuple of types would be built anew each time.
IS_SEQUENCE = (
    "isinstance(S, tuple) or isinstance(S, list) or isinstance(S, range) "
    " or hasattr(S, '_is_sequence') or type(S).__name__ in ('array', 'memoryview')"
)


class Matching(StatementPass):
    count = 0

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        self.count += 1
        name = f"_bc_subject{self.count}"
        chain: list[ast.stmt] = []
        for case in reversed(node.cases):
            tests = self.tests(case.pattern, expression(name))
            test = _all(tests + [case.guard] if case.guard else tests)
            chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
        return placed(statements("S = VALUE", S=name, VALUE=node.subject), node) + chain

    def code(self, template: str, **holes: Hole) -> ast.expr:
        used = re.findall(
            r"(?<![.'])\b(?:dict|getattr|hasattr|isinstance|len|list|range|tuple|type)\b", template
        )
        return expression(template, **holes, **{name: self.builtin(name) for name in used})

    def tests(self, pattern: ast.pattern, subject: ast.expr) -> list[ast.expr]:
        """Conditions that all hold if the pattern matches, and that bind its names."""
        match pattern:
            case ast.MatchValue(value):
                return [self.code("S == V", S=subject, V=value)]
            case ast.MatchSingleton(constant):
                return [self.code(f"S is {constant}", S=subject)]
            case ast.MatchOr(choices):
                return [ast.BoolOp(ast.Or(), [_all(self.tests(c, subject)) for c in choices])]
            case ast.MatchAs(inner, name):
                return (self.tests(inner, subject) if inner else []) + _capture(name, subject)
            case ast.MatchSequence(parts):
                return self.sequence(parts, subject)
            case ast.MatchMapping(keys, parts, rest):
                tests = [self.code("isinstance(S, dict) or hasattr(S, '_entries')", S=subject)]
                for key, part in zip(keys, parts):
                    tests.append(self.code("K in S", K=key, S=subject))
                    tests += self.tests(part, self.code("S[K]", K=key, S=subject))
                others = self.code(
                    "{k: v for k, v in S.items() if k not in K}",
                    S=subject, K=ast.Tuple(keys, ast.Load()),
                )  # fmt: skip
                return tests + _capture(rest, others)
            case ast.MatchClass(kind, parts, attributes, named):
                tests = [self.code("isinstance(S, C)", S=subject, C=kind)]
                for place, part in enumerate(parts):
                    field = self.code("getattr(S, C.__match_args__[I])", S=subject, C=kind, I=place)
                    tests += self.tests(part, subject if self.meaning(kind) in WHOLE else field)
                for attribute, part in zip(attributes, named):
                    tests.append(self.code(f"hasattr(S, {attribute!r})", S=subject))
                    tests += self.tests(part, ast.Attribute(subject, attribute, ast.Load()))
                return tests
        raise AssertionError(pattern)

    def sequence(self, parts: list[ast.pattern], subject: ast.expr) -> list[ast.expr]:
        starred = any(isinstance(part, ast.MatchStar) for part in parts)
        tests = [
            self.code(IS_SEQUENCE, S=subject),
            self.code(f"len(S) {'>=' if starred else '=='} {len(parts) - starred}", S=subject),
        ]  # fmt: skip
        back = 0
        for place, part in enumerate(parts):
            if isinstance(part, ast.MatchStar):
                back = len(parts)
                rest = self.code(f"list(S)[{place}:len(S) - {back - place - 1}]", S=subject)
                tests += _capture(part.name, rest)
            else:
                tests += self.tests(part, self.code("S[I]", S=subject, I=place - back))
        return tests


def _capture(name: str | None, value: ast.expr) -> list[ast.expr]:
    return [expression("(N := V) is N", N=name, V=value)] if name else []


def _all(tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.And(), tests) if len(tests) > 1 else (*tests, ast.Constant(True))[0]
