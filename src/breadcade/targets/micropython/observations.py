"""Where a program converts a value to text, or can tell an enum member from its plain value."""

import ast
import re

from breadcade.targets.micropython.flow import (
    PLAIN,
    FlowAnalysis,
    Values,
    find_nested,
    get_containers,
    get_enums,
    iterate_values,
)
from breadcade.targets.micropython.program import Ref
from breadcade.targets.micropython.syntax import get_last_name, get_string

STR_FUNCTIONS = {"format", "format_map", "print", "str", "text", "text_width"}
REPR_FUNCTIONS = {"ascii", "repr"}
ORDER_METHODS = {"__lt__", "__le__", "__gt__", "__ge__"}
REPR_CONVERSION = re.compile(r"![ra][:}]|%(\(\w*\))?[-\d.]*[ra]")


class Observations:
    """Also sets `may_be_container` on values converted to text, `may_be_enum` on `type(x)`, and
    `may_order_objects` on comparisons and calls of `min` and `max`.
    """

    def __init__(self, flow: FlowAnalysis) -> None:
        self.flow = flow
        # The enums whose members must stay objects.
        self.enums: set[Ref] = set()
        self.calls_repr = False
        self.shows_exception = False
        self.has_repr_pattern = any(REPR_CONVERSION.search(get_string(n)) for n in flow.nodes)
        self.class_lookups: dict[ast.AST, bool] = {}
        for node in flow.nodes:
            self.check_node(node)
        # All or none, so that `type(a) is type(b)` compares like with like.
        for node in self.class_lookups:
            vars(node)["may_be_enum"] = any(self.class_lookups.values())

    def observe_values(self, values: Values, is_repr: bool) -> None:
        self.calls_repr |= is_repr or bool(get_containers(values))
        self.shows_exception |= self.flow.exception in values | find_nested(values)
        self.enums |= get_enums(find_nested(values) | (values if is_repr else set()))

    def observe_text(self, node: ast.expr, is_repr: bool) -> None:
        vars(node)["may_be_container"] = bool(get_containers(self.flow.values[node]))
        self.observe_values(self.flow.values[node], is_repr)

    def observe_identity(self, left: Values, right: Values) -> None:
        enums = get_enums(left | right)
        if left and right and (PLAIN in left | right or len(enums) > 1):
            self.enums |= enums

    def may_be_ordered_object(self, values: Values) -> bool:
        """Whether `values` has a container, or an enum member that may define its own order."""
        defines_order = self.flow.program.features.defined_names & ORDER_METHODS
        return bool(get_containers(values) or (defines_order and get_enums(values)))

    def is_repr_pattern(self, pattern: ast.expr) -> bool:
        if isinstance(pattern, ast.Constant):
            return bool(REPR_CONVERSION.search(get_string(pattern)))
        return self.has_repr_pattern

    def check_node(self, node: ast.AST) -> None:
        values = self.flow.values
        match node:
            case ast.FormattedValue(value, conversion):
                self.observe_text(value, conversion in (ord("r"), ord("a")))
            case ast.BinOp(pattern, ast.Mod(), operand) | ast.AugAssign(
                pattern, ast.Mod(), operand
            ):
                for part in operand.elts if isinstance(operand, ast.Tuple) else [operand]:
                    self.observe_text(part, self.is_repr_pattern(pattern))
            case ast.Compare(left, operators, others):
                vars(node)["may_order_objects"] = all(
                    self.may_be_ordered_object(values[operand]) for operand in (left, *others)
                )
                for operator, one, other in zip(operators, [left, *others], others):
                    if isinstance(operator, ast.Is | ast.IsNot):
                        self.observe_identity(values[one], values[other])
            case ast.Attribute(value, "__class__") | ast.Call(ast.Name("type"), [value]):
                self.enums |= get_enums(values[value])
                self.class_lookups[node] = bool(get_enums(values[value]))
            case ast.Call(ast.Name("issubclass"), [subclass, _]):
                self.class_lookups.pop(subclass, None)  # it needs the real class
            case ast.Call(ast.Name("map"), [ast.Name("str" | "repr" as function), items]):
                self.observe_values(iterate_values(values[items]), function == "repr")
            case ast.Call(ast.Name("min" | "max"), [_, *_] as arguments):
                candidates = [values[argument] for argument in arguments]
                if len(arguments) == 1 and not isinstance(arguments[0], ast.Starred):
                    candidates = [iterate_values(candidates[0])]
                vars(node)["may_order_objects"] = all(map(self.may_be_ordered_object, candidates))
            case ast.Call(callee, arguments, keywords):
                name = get_last_name(callee)
                is_repr = name in REPR_FUNCTIONS
                if name.startswith("format") and isinstance(callee, ast.Attribute):
                    is_repr = self.is_repr_pattern(callee.value)
                if name in STR_FUNCTIONS | REPR_FUNCTIONS:
                    shown = [*arguments, *(keyword.value for keyword in keywords)]
                    for value in shown[:1] if name.startswith("text") else shown:
                        self.observe_text(value, is_repr)
