"""Calls: which function is meant, with which arguments, and what it does to what is known."""

import ast
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.analysis import Variant
from breadcade.compiler.classes import ABSENT, find_override, look_up
from breadcade.compiler.infer import advice, builtin, loops, methods, objects, sequences, special
from breadcade.compiler.infer.flow import POISON, Flow, Scope, Unreachable, sound, usable
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal
from breadcade.compiler.snapshot import Globals, Kind
from breadcade.compiler.source import Source, source_of
from breadcade.compiler.types import BOOL, INT, NEVER, NONE, Int, Ref, Seq, Type, describe

Keywords = dict[str, Expr]

# What the annotations of native and exported functions mean.
DECLARED: dict[str, Type] = {
    "int": INT, "Long": INT, "bool": BOOL, "None": NONE, "float": types.Float(),
    "U8": Int(0, 0xFF), "U16": Int(0, 0xFFFF), "U32": Int(*ranges.U32),
}  # fmt: skip


def keep(f: Flow, key: object, value: Any) -> Any:
    """The same object on every pass, for one that the compiler makes up."""
    return f.analysis.made.setdefault(key, value)


def call(f: Flow, node: ast.Call) -> Expr:
    if isinstance(node.func, ast.Attribute):
        return _method(f, node, node.func)
    return _call_value(f, f.value(node.func), node)


def arguments(f: Flow, node: ast.Call, *earlier: Expr) -> tuple[list[Expr], Keywords]:
    """Evaluate them, and return the positional ones after `earlier`."""
    if any(keyword.arg is None for keyword in node.keywords):
        raise Refusal("`**` needs a dict that is made in play", "name each argument")
    args = sequences.evaluate_items(f, node.args, *earlier)
    values = f.values([keyword.value for keyword in node.keywords], *args)
    named = values[len(args) :]
    return values[: len(args)], {str(keyword.arg): e for keyword, e in zip(node.keywords, named)}


def _method(f: Flow, node: ast.Call, func: ast.Attribute) -> Expr:
    name = f.scope.mangle(func.attr)
    inner = func.value
    if isinstance(inner, ast.Call) and getattr(inner.func, "id", "") == "super":
        return _super(f, node, inner, name)
    receiver = f.evaluate(inner)
    if receiver is POISON:
        arguments(f, node)
        raise Refusal
    receiver = objects.present(f, receiver)
    t = receiver.type
    if isinstance(t, Ref):
        special.reject_overrides(receiver, "__getattribute__")
        found = [_method_of(f, kind.used(), name) for kind in t.kinds]
        if any(found):
            args, keywords = arguments(f, node, receiver)
            return send(f, args[0], name, args[1:], keywords)
        if not issubclass(t.kinds[0].cls, sequences.COLLECTIONS):
            return _call_value(f, objects.attribute(f, receiver, name), node)
    elif name == "__class__":
        return _call_value(f, objects.attribute(f, receiver, name), node)
    elif any(find_override(cls, name) is not ABSENT for cls in types.get_classes(t)):
        return _call_value_method(f, node, receiver, name)
    return methods.call_method(f, node, receiver, name)


def _call_value_method(f: Flow, node: ast.Call, receiver: Expr, name: str) -> Expr:
    """Call a method that a subclass of int, float or tuple defines."""
    found = {look_up(cls, name)[1] for cls in types.get_classes(receiver.type)}
    if not all(isinstance(method, FunctionType) or method is ABSENT for method in found):
        return _call_value(f, objects.attribute(f, receiver, name), node)
    (receiver, *args), keywords = arguments(f, node, receiver)

    def call_class(e: Expr, cls: type) -> Expr:
        method = look_up(cls, name)[1]
        if method is ABSENT:
            f.stop("unset attribute")
        if is_generated_or_standard(method):
            raise advice.for_method(describe(e.type), name)
        return invoke(f, method, [e, *args], keywords)

    return special.dispatch_class(f, receiver, call_class, lambda cls: look_up(cls, name)[1])


def _method_of(f: Flow, kind: Kind, name: str) -> Any:
    if kind.cls is Globals or issubclass(kind.cls, type):
        return None
    holder, found = look_up(kind.cls, name)
    if holder and isinstance(found, (FunctionType, staticmethod, classmethod)):
        replaced = objects.use(f, f.snapshot.thing(holder, holder.__name__).kind, name).written
        return None if replaced or objects.overridden(f, kind, name) else found
    return None


def send(f: Flow, e: Expr, name: str, args: list[Expr], keywords: Keywords | None = None) -> Expr:
    """Call the method of this name that the object's class has."""

    def to(receiver: Expr, kind: Kind) -> Expr:
        found = _method_of(f, kind, name)
        if isinstance(found, FunctionType):
            return invoke(f, found, [receiver, *args], keywords)
        if not hasattr(kind.things[0].value, name) and not objects.overridden(f, kind, name):
            f.stop("unset attribute")
        return apply(f, objects.attribute(f, receiver, name), args, keywords)

    return objects.dispatch(f, e, to)


def _super(f: Flow, node: ast.Call, inner: ast.Call, name: str) -> Expr:
    receiver, found = inherited(f, inner, name)
    if isinstance(found, staticmethod):
        plain: Any = found.__func__
        return invoke(f, plain, *arguments(f, node))
    if found is object.__init__:
        return ir.NOTHING
    if isinstance(found, classmethod):
        found = found.__func__
        if not all(issubclass(cls, type) for cls in types.get_classes(receiver.type)):
            receiver = special.dispatch_class(f, receiver, lambda _, c: objects.lift(f, c, name))
    if not isinstance(found, FunctionType):
        raise Refusal(f"the base class has no method `{name}`", "check its name")
    return invoke(f, found, *arguments(f, node, receiver))


def inherited(f: Flow, node: ast.Call, name: str) -> tuple[Expr, Any]:
    """`self`, and what this call of `super` has by this name."""
    names = "__class__", *f.scope.source.parameters[:1]
    nodes = node.args or [ast.copy_location(ast.Name(each), node) for each in names]
    here, receiver = f.value(nodes[0]).type, f.value(nodes[-1])
    assert isinstance(here, Ref) and here.exact
    classes = list(types.get_classes(receiver.type))
    if isinstance(receiver.type, Ref):
        classes = [
            k.things[0].value if issubclass(k.cls, type) else k.cls for k in receiver.type.kinds
        ]
    if all(here.exact.value in cls.__mro__ for cls in classes):
        found = {look_up(cls, name, here.exact.value)[1] for cls in classes}
        if len(found) == 1:
            return receiver, found.pop()
    raise Refusal("`super()` could mean several classes here", "name the base class")


def _call_value(f: Flow, callee: Expr, node: ast.Call) -> Expr:
    callee = objects.present(f, callee)
    if isinstance(callee.type, Ref) and callee.type.exact:
        value = callee.type.exact.value
        if handler := builtin.handler(value):
            return handler(f, node)
        if not isinstance(value, (FunctionType, MethodType)) and not _get_call_method(type(value)):
            return builtin.other(f, node, value)
    args, keywords = arguments(f, node, callee)
    return apply(f, args[0], args[1:], keywords)


def _get_call_method(cls: type) -> FunctionType | None:
    method = find_override(cls, "__call__")
    return method if isinstance(method, FunctionType) and not issubclass(cls, type) else None


def apply(f: Flow, callee: Expr, args: list[Expr], keywords: Keywords | None = None) -> Expr:
    """Call a function, bound method or callable object that is held as a value."""
    callee = objects.present(f, callee)
    if not isinstance(callee.type, Ref):
        raise Refusal(f"{describe(callee.type)} cannot be called", "leave out the brackets")

    def one(e: Expr, kind: Kind) -> Expr:
        value = kind.things[0].value
        if isinstance(value, MethodType) and isinstance(value.__func__, FunctionType):
            receiver = objects.lift(f, value.__self__, type(value.__self__).__name__)
            return invoke(f, value.__func__, [receiver, *args], keywords)
        if isinstance(value, FunctionType):
            return invoke(f, value, args, keywords)
        if method := _get_call_method(kind.cls):
            return invoke(f, method, [e, *args], keywords)
        raise advice.for_call(value)

    return objects.dispatch(f, callee, one)


def is_generated_or_standard(function: Any) -> bool:
    """Whether `function` is in the standard library or has no source, and so is not compiled."""
    path: str = function.__code__.co_filename
    return path.startswith((_STANDARD_LIBRARY, "<")) and "-packages" not in path


def readable(function: FunctionType) -> tuple[FunctionType, Source]:
    # A desktop stand-in names the portable function that it replaces.
    function = function.__dict__.get("portable", function)
    path = function.__code__.co_filename
    library = path.startswith((_STANDARD_LIBRARY, "<frozen")) and "-packages" not in path
    if library or (function.__module__ or "").partition(".")[0] in ("numpy", "pygame", "PIL"):
        raise advice.for_call(function)
    source = source_of(function)
    if source is None:
        raise Refusal(
            f"`{function.__name__}` was made by a library such as dataclasses, and has no source",
            "write it out with `def`",
        )
    if function.__code__.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise Refusal("`async` functions cannot run on a chip", "keep its progress in attributes")
    return function, source


_STANDARD_LIBRARY = inspect.__file__.removesuffix("inspect.py")


def bind(
    f: Flow, function: FunctionType, source: Source, args: list[Expr], keywords: Keywords | None
) -> list[Expr]:
    """The value of each of the function's parameters."""
    code, names = function.__code__, source.parameters
    count = code.co_argcount
    if len(args) == count == len(names) and not keywords:
        return args
    given = dict(zip(names[:count], args))
    mistake = ""
    if code.co_flags & inspect.CO_VARARGS:
        given[names[-1]] = sequences.pack(args[count:])
    elif len(args) > count:
        mistake = "is given too many arguments"
    for name, e in (keywords or {}).items():
        if name in given or name not in names[code.co_posonlyargcount :]:
            mistake = f"cannot take `{name}=` here"
        given[name] = e
    defaults = dict(zip(names[:count][::-1], (function.__defaults__ or ())[::-1]))
    defaults |= function.__kwdefaults__ or {}
    for name in names:
        if name not in given and name in defaults:
            given[name] = objects.lift(f, defaults[name], name)
        elif name not in given:
            mistake = mistake or f"needs a value for `{name}`"
    if mistake:
        shown = ", ".join(name for name in names if name != "self")
        raise Refusal(
            f"`{function.__name__}` {mistake}", f"call it as {function.__name__}({shown})"
        )
    return [given[name] for name in names]


def invoke(
    f: Flow, function: FunctionType, args: list[Expr], keywords: Keywords | None = None
) -> Expr:
    function, source = readable(function)
    args = bind(f, function, source, args, keywords)
    if "native" in function.__dict__:
        return _native(f, function, source, args)
    if source.generator:
        return loops.lazy(loops.generator(f, function, source, args))
    if "kernel" in function.__dict__:
        # It checks nothing itself.
        args = [
            objects.present(f, e) if source.annotations.get(name) in ("int", "Long") else e
            for name, e in zip(source.parameters, args)
        ]
    if source.unused:
        args = [ir.NOTHING if n in source.unused else e for n, e in zip(source.parameters, args)]
    callee = f.analysis.variant(function, source, [arg.type for arg in args])
    t = enter(f, callee, [arg.type for arg in args])
    result = f.temporary(t)
    f.block.append(ir.Call(result.detail, callee, args, f.place))
    if t is NEVER:
        raise Unreachable
    if isinstance(t, Int):
        result.long = source.annotations.get("return") == "Long" or not ranges.within(
            t.span, f.word
        )
    if isinstance(t, types.Bad):
        usable(t, f"{function.__name__}()")
    return result


def enter(f: Flow, callee: Variant, args: list[Type]) -> Type:
    """Note a call, and forget what it may change. Returns the type of its result."""
    f.publish()
    f.gives += zip(callee.parameters, args)
    f.calls.append((callee, f.place))
    t = f.analysis.call(f.variant, callee, args)
    f.effects += 1
    f.side_effects.append(callee.writes)
    for cell in list(f.env.facts):
        bit = f.analysis.bit(cell.name)
        if bit & callee.writes:
            del f.env.facts[cell]
        else:
            f.variant.trusts |= bit
    return t


def _native(f: Flow, function: FunctionType, source: Source, args: list[Expr]) -> Expr:
    args = [objects.present(f, arg) for arg in args]
    for arg in args:
        if isinstance(arg.type, Seq):
            sequences.expose(f, arg)
    f.publish()
    f.env.facts.clear()
    f.effects += 1
    return f.do(function, args, DECLARED[source.annotations.get("return", "None")])


def inline(f: Flow, scope: Scope, args: list[Any]) -> Expr:
    """Run a function's body here, with an Expr or an Iterable for each parameter."""
    outer, line = f.scope, f.line
    f.count += 1
    scope.suffix = f"#{f.count}"
    key = "result" + scope.suffix
    for name, arg in zip(scope.source.parameters, args):
        if isinstance(arg, Expr):
            f.assign(name + scope.suffix, arg)
        else:
            scope.iterables[name] = arg

    def body(end: ir.Label) -> None:
        def finish(e: Expr) -> None:
            f.assign(key, e)
            f.jump(end)

        scope.on_return = finish
        f.scope = scope
        f.execute(scope.source.body)
        f.assign(key, ir.NOTHING)

    try:
        f.labelled(body)
    finally:
        f.scope, f.line = outer, line
    return f.read(key)


def library(f: Flow, function: Callable[..., Any], *args: Any) -> Expr:
    """Use one of the built-ins that are written in Python, in `library`."""
    assert isinstance(function, FunctionType)
    source = source_of(function)
    assert source
    checked = [sound(arg) if isinstance(arg, Expr) else arg for arg in args]
    return inline(f, Scope(function, source, source.locals, place=f.place), checked)
