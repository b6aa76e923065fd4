"""Methods of `str`, formats and conversions to text in the user's code."""

import ast
import re
from typing import Any, cast

from breadcade.chips.micropython.polyfills.codecs import get_code_limit
from breadcade.targets.micropython.passes import (
    ENUM_TEXT,
    FORMATTING,
    LOWERED,
    POLYFILLS,
    REPRESENTATION,
    UserCodePass,
)
from breadcade.targets.micropython.syntax import expression, get_string, walk

UNICODE = f"{POLYFILLS}.unicode"
ABSENT_METHODS = set(
    "capitalize casefold isalnum isascii isdecimal isidentifier isnumeric isprintable istitle"
    " rsplit swapcase title".split()
)
ASCII_ONLY_METHODS = set(
    "isalpha isdigit islower isspace isupper lower lstrip replace rstrip split splitlines strip"
    " upper".split()
)
# Methods of `str` that take another string.
TEXT_ARGUMENT_METHODS = set(
    "count endswith find index lstrip partition removeprefix removesuffix replace rfind"
    " rpartition rsplit rstrip split startswith strip".split()
)
# The fields that MicroPython's `str.format` gets right.
NATIVE_FIELD = re.compile(r"\{\{|\{\w*(:[<>^0]?([1-9]\d*)?[bdxX])?\}")
# MicroPython's `re` reads these as literal characters.
UNSUPPORTED_REGEX = re.compile(r"(?:^|[^\\])(?:\\\\)*(\{\d*,?\d+,?\}|\\[bBAZz1-9])")
CONVERTERS = {ord("r"): "to_repr", ord("a"): "to_ascii"}


class StringPass(UserCodePass):
    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Load) and node.id in ("ascii", "format", "repr"):
            match self.meaning(node):
                case "builtins.format":
                    return self.borrow(FORMATTING, "format_value")
                case "builtins.ascii":
                    return self.borrow(REPRESENTATION, "to_ascii")
                case "builtins.repr" if self.program.features.has_repr_polyfill:
                    return self.borrow(REPRESENTATION, "to_repr")
        return node

    def convert_container(self, node: ast.expr) -> ast.expr:
        """`node` is about to be converted to text, which applies `repr` to a container's items."""
        is_container = getattr(node, "may_be_container", False)
        node = cast("ast.expr", self.visit(node))
        if not (is_container and self.program.features.has_repr_polyfill):
            return node
        if isinstance(node, ast.Starred):
            function = self.borrow(REPRESENTATION, "to_str")
            return ast.Starred(ast.Call(self.builtin("map"), [function, node.value]))
        return self.call_polyfill(REPRESENTATION, "to_str", node)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        features = self.program.features
        if node.conversion in CONVERTERS and features.has_repr_polyfill:
            converter = CONVERTERS[node.conversion]
            node.value = self.call_polyfill(REPRESENTATION, converter, self.visit(node.value))
            node.conversion = -1
        elif node.format_spec is None or node.conversion != -1:
            node.value = self.convert_container(node.value)
        else:
            node.value = self.visit(node.value)
        if node.format_spec:
            self.visit(node.format_spec)
            if node.conversion != -1:
                function = self.builtin("str" if node.conversion == ord("s") else "repr")
                node.value, node.conversion = ast.Call(function, [node.value]), -1
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """A method that is not called at once, as in `key=str.lower`."""
        is_unbound = self.meaning(node.value) == "builtins.str"
        self.generic_visit(node)
        if is_unbound:
            method = self.wrap_method(ast.Attribute(ast.Name("text"), node.attr), None)
            if not isinstance(getattr(method, "value", None), ast.Name):
                return expression("lambda text, *others: METHOD(*others)", METHOD=method)
        elif isinstance(node.ctx, ast.Load) and self.is_wrappable(node.value):
            if node.attr not in self.program.features.defined_names | {"title"}:
                return self.wrap_method(node, None)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        meaning = self.meaning(node.func)
        if meaning.startswith("re.") and node.args:
            self.check_regex(node.args[0])
        if meaning in ("builtins.str", "builtins.bytes") and len(node.args) > 1:
            name = "decode" if meaning == "builtins.str" else "encode"
            if get_string(node.args[1]).lower() not in ("utf-8", "utf8"):
                node.func, meaning = ast.Attribute(node.args.pop(0), name), ""
        elif meaning == "builtins.map" and self.meaning(node.args[0]) == "builtins.str":
            if self.program.features.has_repr_polyfill:
                node.args[0] = self.borrow(REPRESENTATION, "to_str")
        method = node.func
        is_method = isinstance(method, ast.Attribute) and not meaning.startswith("builtins.str.")
        if isinstance(method, ast.Attribute) and is_method:
            is_wrappable = self.is_wrappable(method.value)
            method.value = self.visit(method.value)
            node.func = self.wrap_method(method, node) if is_wrappable else method
        else:
            node.func = self.visit(method)
        is_converted = meaning in ("builtins.print", "builtins.str")
        is_converted |= getattr(method, "attr", "") in ("text", "text_width") and self.is_screen(
            method
        )
        if meaning == "builtins.print" and self.may_change_printed_container(node.args):
            # Evaluate every argument before any is converted, as `print` does.
            node.args = [ast.Starred(ast.Tuple(node.args, ast.Load()))]
            vars(node.args[0])["may_be_container"] = True
        node.args = list(map(self.convert_container if is_converted else self.visit, node.args))
        node.keywords = list(map(self.visit, node.keywords))
        if is_method and self.program.has_str_members():
            self.unwrap_members(node, vars(method)["attr"])
        return node

    def may_change_printed_container(self, arguments: list[ast.expr]) -> bool:
        """Whether a call among `arguments` follows a container, as in `items, items.pop()`."""
        return self.program.features.has_repr_polyfill and any(
            getattr(argument, "may_be_container", False)
            and any(isinstance(part, ast.Call) for part in walk(arguments[index + 1 :]))
            for index, argument in enumerate(arguments)
        )

    def is_screen(self, method: ast.expr) -> bool:
        return vars(method)["attr"] not in self.program.features.defined_names

    def unwrap_members(self, node: ast.Call, method_name: str) -> None:
        if method_name in self.program.features.defined_names:
            return
        for index, argument in enumerate(node.args):
            if isinstance(argument, ast.Constant | ast.Starred):
                continue
            if method_name == "join":
                node.args[index] = self.call_polyfill(ENUM_TEXT, "list_values", argument)
            elif method_name in TEXT_ARGUMENT_METHODS:
                node.args[index] = self.call_polyfill(LOWERED, "plain", argument)

    def wrap_method(self, method: ast.Attribute, call: ast.Call | None) -> ast.expr:
        features, name = self.program.features, method.attr
        if name in ("format", "format_map"):
            pattern = get_string(method.value)
            is_native = pattern and "{" not in NATIVE_FIELD.sub("", pattern) and name == "format"
            has_members = self.program.has_int_members()
            if not is_native or has_members or features.has_repr_polyfill:
                return self.call_polyfill(FORMATTING, f"bind_{name}", method.value)
        elif name in ABSENT_METHODS or (name in ASCII_ONLY_METHODS and call and call.keywords):
            method.value = self.call_polyfill(UNICODE, "wrap_unicode", method.value)
        elif name in ASCII_ONLY_METHODS and features.has_unicode:
            method.value = self.call_polyfill(UNICODE, "wrap_non_ascii", method.value)
        elif name in ("encode", "decode") and call and not self.is_native_codec(call, name):
            method.value = self.call_polyfill(f"{POLYFILLS}.codecs", "wrap_codec", method.value)
        return method

    def is_native_codec(self, call: ast.Call, name: str) -> bool:
        named = [keyword.value for keyword in call.keywords if keyword.arg == "encoding"]
        encodings = call.args[:1] + named
        if not encodings or not get_string(encodings[0]):
            return not call.args and not call.keywords
        try:
            limit = get_code_limit(get_string(encodings[0]))
        except LookupError as error:
            if name in self.program.features.defined_names:
                return False
            raise self.module.refuse(call, str(error)) from None
        return not limit and not call.keywords

    def check_regex(self, pattern: ast.expr) -> None:
        text = self.program.evaluate(self.module, pattern)
        without_classes = re.sub(r"(?<!\\)\[[^]]*\]", "x", text) if isinstance(text, str) else ""
        if found := UNSUPPORTED_REGEX.search(without_classes):
            message = f"MicroPython's re has no {found[1]}: write the pattern without it"
            raise self.module.refuse(pattern, message)
