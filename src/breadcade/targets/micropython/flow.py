"""Which enum members and containers can reach each expression of the user's code.

This is a flow-insensitive points-to analysis. Globals and attributes are identified by name
alone, so it errs towards reporting too much, which costs speed but changes no result.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from breadcade.targets.micropython.passes import Pass
from breadcade.targets.micropython.program import Module, Program, Ref
from breadcade.targets.micropython.syntax import get_last_name, own, walk

# A value is PLAIN, a Container, a function or class node, or the Ref of an enum for its members.
type Values = set[Any]
PLAIN = "a number or a string"

# Built-in functions and methods, by what they do with their arguments and their receiver.
STORES_ARGUMENT = set("add append appendleft heappush insert setdefault".split())
STORES_ITEMS = set("extend extendleft update".split())
RETURNS_ITEM = set("choice heappop max min next popleft".split())
RETURNS_COPY = set(
    "choices deque difference filter frozenset intersection iter keys list reversed sample"
    " set sorted tuple union".split()
)
RETURNS_DICT = set("OrderedDict _asdict dict fromkeys frozendict".split())
RETURNS_NEW_CONTAINER = set(
    "groups load loads partition rpartition rsplit split splitlines".split()
)


@dataclass(eq=False)
class Container:
    """The objects that one expression or class creates."""

    items: Values = field(default_factory=set)
    keys: Values = field(default_factory=set)
    fields: list[Values] = field(default_factory=list)  # a tuple's items, by index
    is_dict: bool = False


def get_containers(values: Values) -> list[Container]:
    return [value for value in values if isinstance(value, Container)]


def _get_items(values: Values) -> Values:
    return {*container.items for container in get_containers(values)}


def iterate_values(values: Values) -> Values:
    found = {*(one.keys if one.is_dict else one.items) for one in get_containers(values)}
    return found | (values & {PLAIN})


def find_nested(values: Values) -> Values:
    """Everything that the containers among `values` hold, at any depth."""
    nested: Values = set()
    pending = get_containers(values)
    while pending:
        container = pending.pop()
        new = (container.items | container.keys) - nested
        nested |= new
        pending += get_containers(new)
    return nested


def get_enums(values: Values) -> set[Ref]:
    return {value for value in values if isinstance(value, Ref)}


class _NodeCollector(Pass):
    """Lists nodes with children first, and resolves names while their scopes are known."""

    analysis: FlowAnalysis

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name | ast.arg):
            name = node.id if isinstance(node, ast.Name) else node.arg
            owners = [scope for scope, names in self.scopes if name in names]
            owners = [scope for scope in owners if not isinstance(scope, ast.ClassDef)]
            self.analysis.variables[node] = (owners[-1], name) if owners else name
        if ref := self.ref(ast.Name(node.name) if isinstance(node, ast.ClassDef) else node):
            enum = Ref(ref.module, ref.path[:1])
            if len(ref.path) <= 2 and self.program.enum_kind(enum):
                self.analysis.enum_refs[node] = ref
        super().visit(node)
        self.analysis.nodes.append(node)
        return node


class FlowAnalysis:
    """After construction, `values[node]` holds what the expression `node` can evaluate to."""

    def __init__(self, program: Program, modules: list[Module]) -> None:
        self.program = program
        self.nodes: list[ast.AST] = []
        self.variables: dict[ast.AST, Hashable] = {}
        self.enum_refs: dict[ast.AST, Ref] = {}
        self.values: dict[Hashable, Values] = defaultdict(set)
        self.containers: dict[Hashable, Container] = defaultdict(Container)
        self.exception = Container()  # stands for any that is caught
        self.methods: set[ast.AST] = set()
        for module in modules:
            collector = _NodeCollector(program, module, {})
            collector.analysis = self
            collector.visit(module.tree)
        self.has_changed = True
        while self.has_changed:
            self.has_changed = False
            for node in self.nodes:
                if isinstance(node, ast.expr):
                    self.add(self.values[node], self.evaluate(node))
                else:
                    self.execute(node)

    def add(self, target: Values, values: Values) -> None:
        if not values <= target:
            target |= values
            self.has_changed = True

    def join(self, nodes: Iterable[ast.AST | None]) -> Values:
        return {*self.values[node] for node in nodes}

    def make_container(self, key: Hashable, items: Values, keys: Values | None = None) -> Values:
        container = self.containers[key]
        container.is_dict = keys is not None
        self.add(container.items, items)
        self.add(container.keys, keys or set())
        return {container}

    def make_tuple(self, key: Hashable, fields: list[Values]) -> Values:
        container = self.containers[key]
        container.fields = container.fields or [set() for _ in fields]
        for target, values in zip(container.fields, fields):
            self.add(target, values)
        return self.make_container(key, {*values for values in fields})

    def assign(self, target: ast.AST, values: Values) -> None:
        match target:
            case ast.Name() | ast.arg():
                self.add(self.values[self.variables[target]], values)
            case ast.Attribute(_, name):
                self.add(self.values[name], values)
            case ast.Subscript(owner, index):
                for container in get_containers(self.values[owner]):
                    self.add(
                        container.items, iterate_values(values) if _is_slice(index) else values
                    )
                    self.add(container.keys, self.values[index] if container.is_dict else set())
            case ast.Starred(inner):
                self.assign(inner, self.make_container(target, values))
            case ast.Tuple(parts) | ast.List(parts):
                for value in values:
                    fields = getattr(value, "fields", [])
                    fields = (
                        fields
                        if len(fields) == len(parts)
                        else [iterate_values({value})] * len(parts)
                    )
                    for part, part_values in zip(parts, fields):
                        self.assign(part, set(part_values))

    def execute(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self.assign(target, self.values[value])
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.values[value])
            case ast.AugAssign(target, _, value):
                self.assign(target, self.combine(node, target, value))
                self.store_items(self.values[target], self.values[value])
            case ast.For(target, iterable) | ast.comprehension(target, iterable):
                self.assign(target, iterate_values(self.values[iterable]))
            case ast.alias(name, str(alias)):
                self.add(self.values[alias], self.values[name])
            case ast.Match(subject, cases):
                self.bind_captures(self.values[subject], cases)
            case ast.ExceptHandler(_, str(name), body):
                for part in walk(body):
                    if isinstance(part, ast.Name) and part.id == name:
                        self.assign(part, {self.exception})
            case ast.FunctionDef():
                self.define_function(node)
            case ast.ClassDef():
                self.define_class(node)

    def bind_captures(self, subject: Values, cases: list[ast.match_case]) -> None:
        values = subject | find_nested(subject)
        captures = {getattr(part, "name", None) for case in cases for part in own([case.pattern])}
        for node in own(cases):
            if isinstance(node, ast.Name) and node.id in captures:
                self.assign(node, values)

    def define_function(self, node: ast.FunctionDef) -> None:
        result = self.values[node, "result"]
        for part in own(node.body):
            match part:
                case ast.Return(value):
                    self.add(result, self.values[value])
                case ast.Yield(value):
                    self.add(result, self.make_container(node, self.values[value]))
                case ast.YieldFrom(value):
                    self.add(result, self.values[value])
        decorators = set(map(get_last_name, node.decorator_list))
        self.add(self.values[node.name], result if "property" in decorators else {node})
        if "setter" in decorators:
            self.assign(node.args.args[-1], self.values[node.name])
        self.bind_defaults(node.args)

    def bind_defaults(self, parameters: ast.arguments) -> None:
        positional = [*parameters.posonlyargs, *parameters.args]
        for parameter, default in (
            *zip(reversed(positional), reversed(parameters.defaults)),
            *zip(parameters.kwonlyargs, parameters.kw_defaults),
        ):
            self.assign(parameter, self.values[default])

    def list_members(self, node: ast.ClassDef, depth: int = 8) -> list[ast.stmt]:
        """The statements of a class and its ancestors, the most distant first."""
        parents = self.join(node.bases) if depth else set()
        classes = [parent for parent in parents if isinstance(parent, ast.ClassDef)]
        return [*self.list_members(parent, depth - 1) for parent in classes] + node.body

    def list_fields(self, node: ast.ClassDef) -> list[str]:
        fields = [one.target for one in self.list_members(node) if isinstance(one, ast.AnnAssign)]
        return list(dict.fromkeys(map(get_last_name, fields)))

    def define_class(self, node: ast.ClassDef) -> None:
        self.add(self.values[node.name], {node})
        instance = self.containers[node]
        if node.decorator_list or "NamedTuple" in map(get_last_name, node.bases):
            self.make_tuple(node, [self.values[name] for name in self.list_fields(node)])
        for method in self.list_members(node):
            if not isinstance(method, ast.FunctionDef):
                continue
            parameters = [*method.args.posonlyargs, *method.args.args]
            if parameters and "staticmethod" not in map(get_last_name, method.decorator_list):
                self.methods.add(method)
                self.assign(parameters[0], {self.enum_refs.get(node, instance)})
            result = self.values[method, "result"]
            if method.name in ("__getitem__", "__next__", "__iter__"):
                self.add(
                    instance.items, iterate_values(result) if method.name == "__iter__" else result
                )
            elif method.name == "__setitem__":
                self.assign(parameters[-1], instance.items)

    def combine(self, node: ast.BinOp | ast.AugAssign, left: ast.expr, right: ast.expr) -> Values:
        operands = self.join([left, right])
        flags = {ref for ref in get_enums(operands) if "Flag" in str(self.program.enum_kind(ref))}
        if flags and isinstance(node.op, ast.BitOr | ast.BitAnd | ast.BitXor):
            return flags
        containers: Values = set(get_containers(operands))
        if isinstance(node.op, ast.Mod):
            return {PLAIN}
        # `[member] * 3` is not a number, and an operand with no values yet may become a list.
        is_number = all(self.values[side] - containers for side in (left, right))
        return containers | ({PLAIN} if is_number else set())

    def evaluate(self, node: ast.expr) -> Values:
        if ref := self.enum_refs.get(node):
            enum = Ref(ref.module, ref.path[:1])
            if len(ref.path) == 1 or ref.path[1] == "__members__":
                return self.make_container(enum, {enum})
            return {enum} | self.values[ref.path[1]] - {PLAIN}
        match node:
            case ast.Constant(value):
                return set() if value is None else {PLAIN}
            case ast.Name():
                return self.values[self.variables[node]] | self.find_local_function(node)
            case ast.Attribute(_, "properties" | "__dict__" | "args" as name):
                return self.values[name] | self.make_container(name, {PLAIN}, {PLAIN})
            case ast.Attribute(_, name):
                is_defined = name in self.program.features.defined_names
                return self.values[name] | (set() if is_defined else {PLAIN})
            case ast.Starred(value):
                return iterate_values(self.values[value])
            case ast.Tuple(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                return self.make_tuple(node, [self.values[part] for part in parts])
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                return self.make_container(node, self.join(parts))
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                return self.make_container(node, self.values[item])
            case ast.Dict(keys, items):
                return self.make_dict(node, zip(keys, items))
            case ast.DictComp(key, item):
                return self.make_dict(node, [(key, item) if item else (None, key)])
            case ast.Subscript(owner, index):
                owners = self.values[owner]
                return owners if _is_slice(index) else _get_items(owners) | (owners & {PLAIN})
            case ast.BoolOp(_, parts):
                return self.join(parts)
            case ast.IfExp(_, body, orelse):
                return self.join([body, orelse])
            case ast.NamedExpr(target, value):
                self.assign(target, self.values[value])
                return self.values[value]
            case ast.BinOp(left, _, right):
                return self.combine(node, left, right)
            case ast.Lambda(parameters, body):
                self.bind_defaults(parameters)
                self.add(self.values[node, "result"], self.values[body])
                return {node}
            case ast.Call():
                return self.evaluate_call(node)
        return {PLAIN}

    def find_local_function(self, node: ast.Name) -> Values:
        """A nested `def` or `class` is recorded under its bare name."""
        return {one for one in self.values[node.id] if getattr(one, "name", None) == node.id}

    def make_dict(self, node: ast.AST, pairs: Iterable[tuple[Any, ast.expr]]) -> Values:
        result = self.make_container(node, set(), set())
        for key, item in pairs:
            if key is None:
                self.store_items(result, self.values[item])
            else:
                self.make_container(node, self.values[item], self.values[key])
        return result

    def store_items(self, targets: Values, sources: Values) -> None:
        for target in get_containers(targets):
            for source in get_containers(sources):
                if not target.is_dict:
                    self.add(target.items, iterate_values({source}))
                    continue
                pairs = _get_items(source.items)
                self.add(target.keys, source.keys if source.is_dict else pairs)
                self.add(target.items, source.items if source.is_dict else pairs)

    def evaluate_call(self, node: ast.Call) -> Values:
        if (ref := self.enum_refs.get(node.func)) and len(ref.path) == 1:
            return {ref}
        arguments = [self.values[argument] for argument in node.args]
        receiver = self.values[getattr(node.func, "value", None)]
        is_unbound = any(isinstance(value, ast.ClassDef) for value in receiver)
        result = self.call(self.values[node.func], arguments, node, is_unbound)
        builtin_result = self.call_builtin(node, receiver, arguments)
        is_defined = get_last_name(node.func) in self.program.features.defined_names
        return result | builtin_result - ({PLAIN} if is_defined else set())

    def call(
        self, callees: Values, arguments: list[Values], node: ast.Call, is_unbound: bool = False
    ) -> Values:
        result: Values = set()
        for callee in list(callees):
            if isinstance(callee, ast.ClassDef):
                result.add(self.containers[callee])
                members = self.list_members(callee)
                constructors = {one for one in members if getattr(one, "name", "") == "__init__"}
                self.call(constructors, arguments, node)
                named = [(keyword.arg, self.values[keyword.value]) for keyword in node.keywords]
                for name, values in [*zip(self.list_fields(callee), arguments), *named]:
                    self.add(self.values[name], set() if constructors else values)
                if not constructors and not self.containers[callee].fields:
                    self.store_items(result, {*values for values in arguments})
            elif isinstance(callee, ast.FunctionDef | ast.Lambda):
                self.bind_arguments(callee, arguments, node, int(callee in self.methods))
                if is_unbound:
                    self.bind_arguments(callee, arguments, node, 0)
                result |= self.values[callee, "result"]
        return result

    def bind_arguments(
        self, function: ast.FunctionDef | ast.Lambda, arguments: list[Values], node: ast.Call,
        skipped_count: int,
    ) -> None:  # fmt: skip
        signature = function.args
        positional = [*signature.posonlyargs, *signature.args][skipped_count:]
        everything = {*values for values in arguments}
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            arguments = [everything] * (len(positional) + 1)
        for parameter, values in zip(positional, arguments):
            self.assign(parameter, values)
        if signature.vararg:
            extra = {*values for values in arguments[len(positional) :]}
            self.assign(signature.vararg, self.make_container(signature.vararg, extra))
        for keyword in node.keywords:
            values = self.values[keyword.value]
            values = values if keyword.arg else _get_items(values)
            for parameter in *positional, *signature.kwonlyargs:
                if keyword.arg in (None, parameter.arg):
                    self.assign(parameter, values)
            if signature.kwarg:
                self.assign(signature.kwarg, self.make_container(signature.kwarg, values, {PLAIN}))

    def call_builtin(self, node: ast.Call, receiver: Values, arguments: list[Values]) -> Values:
        name = get_last_name(node.func)
        keywords = self.join(keyword.value for keyword in node.keywords)
        everything = {*values for values in arguments}
        first, last = (arguments[0], arguments[-1]) if arguments else (set(), set())
        # `console.choice(items)` and `min(items)` take the container as an argument.
        sources = set(get_containers(receiver)) | everything
        callbacks = {one for one in everything | keywords if isinstance(one, ast.AST)}
        mapped: Values = set()
        if name in ("filter", "map", "max", "min", "sort", "sorted", "field", "Pool"):
            mapped = self.call(callbacks, [iterate_values(sources)] * len(arguments or [0]), node)
        if name in STORES_ARGUMENT:
            for container in get_containers(first if name == "heappush" else receiver):
                self.add(container.items, last)
                self.add(container.keys, first if container.is_dict else set())
        elif name in STORES_ITEMS:
            self.store_items(receiver, everything)
        if name in ("get", "pop", "setdefault", "spawn"):
            defaults = last if len(arguments) > 1 else set()
            return _get_items(receiver) | defaults | (receiver & {PLAIN})
        if name in RETURNS_ITEM:
            direct = everything if len(arguments) > 1 else set()
            return iterate_values(sources) | direct | (keywords - callbacks)
        if name in ("cast", "copy", "_replace", "field"):
            fresh = self.make_container(node, set()) if name == "field" else set()
            return receiver | last | (keywords - callbacks - {PLAIN}) | mapped | fresh
        if name in RETURNS_DICT:
            keys = iterate_values(first) if name == "fromkeys" else {PLAIN} if keywords else set()
            items = last if name == "fromkeys" else keywords | _get_items(receiver)
            result = self.make_container(node, items, keys)
            self.store_items(result, first)
            return result
        if name in ("items", "popitem", "enumerate", "zip"):
            fields = [iterate_values(values) for values in arguments]
            if name != "zip":
                fields = (
                    [{PLAIN}, *fields[:1]]
                    if fields
                    else [iterate_values(receiver), _get_items(receiver)]
                )
            pair = self.make_tuple((node, "pair"), fields)
            return pair if name == "popitem" else self.make_container(node, pair)
        if name in RETURNS_COPY:
            return self.make_container(node, iterate_values(sources))
        if name in ("map", "Pool", "values"):
            return self.make_container(node, mapped | _get_items(receiver) or {PLAIN})
        if name in RETURNS_NEW_CONTAINER:
            nested = {self.containers[node]} if name in ("load", "loads") else set()
            return self.make_container(node, {PLAIN, *nested}) | {PLAIN}
        return {PLAIN}


def _is_slice(index: ast.expr) -> bool:
    return isinstance(index, ast.Slice)
