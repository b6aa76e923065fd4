"""Attributes of objects, classes and modules, and choosing by an object's kind."""

import builtins
import difflib
import inspect
from collections import namedtuple
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodType
from typing import Any, NoReturn

from breadcade.compiler import ir, ranges, types
from breadcade.compiler.classes import ABSENT, find_override, get_builtin_base, look_up
from breadcade.compiler.infer import calls, enums, sequences, special
from breadcade.compiler.infer.flow import POISON, Flow, Unreachable, sound, usable
from breadcade.compiler.infer.knowledge import Fact, of_kind
from breadcade.compiler.ir import Expr
from breadcade.compiler.problems import Refusal
from breadcade.compiler.snapshot import ITEMS, Cell, Globals, Kind
from breadcade.compiler.types import (
    BOOL,
    NEVER,
    NONE,
    Bad,
    Float,
    Int,
    Maybe,
    Ref,
    Str,
    Tup,
    describe,
)

ENUM_FIELDS = ("name", "value", "_name_", "_value_")
# The class of the descriptors that read a named tuple's fields.
TUPLE_GETTER = type(vars(namedtuple("Single", "item"))["item"])


def lift(f: Flow, value: Any, label: str) -> Expr:
    """An object from set-up as a constant."""
    return Expr("constant", usable(f.snapshot.type_of(value, label), label))


def is_none(e: Expr) -> Expr:
    if isinstance(e.type, Maybe):
        return Expr("none", BOOL, (e,))
    return ir.TRUE if e.type is NONE else ir.FALSE


def some(e: Expr) -> Expr:
    """The value, where it has been found not to be None."""
    return ir.view(e, e.type.some) if isinstance(e.type, Maybe) else e


def present(f: Flow, e: Expr) -> Expr:
    """The value, stopping the program if it is None."""
    if e.type is NONE:
        f.stop("value is None")
    if isinstance(e.type, Maybe) and not f.scope.kernel:
        e = f.reusable(e)
        f.check(ir.negation(is_none(e)), "value is None")
    return some(sound(e))


def dispatch(f: Flow, e: Expr, action: Callable[[Expr, Kind], Expr]) -> Expr:
    """Do the action for whichever kind the object is of."""
    t = e.type
    assert isinstance(t, Ref)
    kind = t.kinds[0].used()
    if len(t.kinds) == 1:
        return action(e, kind)
    e = f.reusable(e)
    return f.branch(
        Expr("kind", BOOL, (e,), kind),
        lambda: action(ir.view(e, of_kind(t, kind, True)), kind),
        lambda: dispatch(f, ir.view(e, of_kind(t, kind, False)), action),
    )


def use(f: Flow, kind: Kind, name: str) -> Cell:
    cell = kind.cell(name)
    cell.readers[f.variant] = None
    if f.variant.interrupt and not cell.interrupted:
        cell.interrupted = True
        _outdate(f, cell)
    return cell


def mark_written(f: Flow, cell: Cell) -> None:
    if not cell.written:
        cell.written = True
        _outdate(f, cell)


def _outdate(f: Flow, cell: Cell) -> None:
    for reader in cell.readers:
        f.analysis.outdate(reader)


def _identity(e: Expr) -> object:
    """Something that is the same wherever an expression is sure to be the same object."""
    assert isinstance(e.type, Ref)
    return e.type.exact or (e.about[1] if e.about and isinstance(e.about[0], str) else None)


def load(f: Flow, owner: Expr, kind: Kind, name: str) -> Expr:
    """An attribute that is stored, not computed."""
    assert isinstance(owner.type, Ref)
    cell, exact = use(f, kind, name), owner.type.exact
    if exact and not cell.written and (value := exact.attribute(name)) is not ABSENT:
        return lift(f, value, cell.label)
    cell.fill()
    identity = None if cell.interrupted else _identity(owner)
    fact = f.env.facts.get(cell)
    if fact and fact.owner is not identity:
        f.publish([cell])
        del f.env.facts[cell]
        fact = None
    t = fact.type if fact else cell.type
    if t is NEVER:
        _never_assigned(f, kind, name)
    usable(t, name)
    if cell.missing and (cell, identity) not in f.env.assigned and not f.scope.kernel:
        _note_assigned(f, cell, identity)
        owner = f.reusable(owner)
        cause = "unset variable" if kind.cls is Globals else "unset attribute"
        f.block.append(ir.Require(cell, owner, ir.Site(f.place, cause)))
    about = (cell, identity, f.effects) if identity else None
    long = isinstance(t, Int) and not ranges.within(t.span, f.word)
    return fetched(f, cell, Expr("load", t, (owner,), cell, about, long))


def _note_assigned(f: Flow, cell: Cell, identity: object) -> None:
    if identity and cell.missing:
        f.env.assigned |= {(cell, identity)}


def fetched(f: Flow, cell: Cell, e: Expr) -> Expr:
    """Take a copy at once if an interrupt, or a function that it is lent to, could change it."""
    built = any(isinstance(t, Str) and t.built for t in types.holds(e.type, Str))
    return f.copy(e) if built or (cell.interrupted and cell.written) else e


def _never_assigned(f: Flow, kind: Kind, name: str) -> NoReturn:
    if not f.analysis.settled:
        f.variant.waiting = True
        raise Unreachable
    value = kind.things[0].value
    near = difflib.get_close_matches(name, [*dir(value), *kind.cells.keys() - {name}], 1)
    guess = f"did you mean `{near[0]}`?" if near else ""
    if kind.cls is Globals:
        raise Refusal(
            f"`{name}` is not defined", guess or "import it, or define it at module level"
        )
    advice = guess or "give it a first value in set-up"
    raise Refusal(f"{kind.description} has no attribute `{name}`", advice)


def store(f: Flow, cell: Cell, target: tuple[Expr, ...], e: Expr) -> None:
    """Assign to an attribute or, with an index in `target`, to an item."""
    mark_written(f, cell.fill())
    try:
        _admit(cell, e)
    except Refusal as refusal:
        f.report(refusal)
        e = POISON
    # A place may have several leaves, and writing one must not move the next.
    target = tuple(f.copy(part) if _reads(part, cell) else part for part in target)
    f.block.append(ir.Store(cell, target, f.apart(e)))
    f.effects += 1
    identity = None if cell.interrupted or cell.name == ITEMS else _identity(target[0])
    fact = f.env.facts.get(cell)
    if fact and fact.owner is not identity:
        f.publish([cell])
        del f.env.facts[cell]
    if identity:
        f.env.facts[cell] = Fact(identity, e.type, e.type)
        _note_assigned(f, cell, identity)
    else:
        f.gives.append((cell, e.type))
    f.note_side_effect(cell.name)


def _reads(e: Expr, cell: Cell) -> bool:
    return (e.op == "load" and e.detail is cell) or any(_reads(arg, cell) for arg in e.args)


def _admit(cell: Cell, e: Expr) -> None:
    if any(isinstance(t, Tup) and t.cls is list for t in types.holds(e.type, Tup)):
        raise Refusal(
            "this makes a new list, and a chip has no heap to keep it in",
            "make the list in __init__ and assign its items here, or use a tuple",
        )
    for t in types.holds(cell.initial, Ref):
        special.reject_overrides(ir.constant(t), "__del__")
    new = types.without_none(e.type)
    if cell.first is NEVER:
        cell.first = new
    elif type(new) is not Int or type(cell.first) is not Int:
        both = types.join(cell.first, new)
        if isinstance(both, Bad) and not isinstance(cell.first, Bad):
            usable(both, cell.label + ("[...]" if cell.name == ITEMS else ""))


def variable(f: Flow, name: str) -> Expr:
    """A name that is not local: from an enclosing function, the module or the built-ins."""
    function = f.scope.function
    if function.__closure__ and name in function.__code__.co_freevars:
        cell = function.__closure__[function.__code__.co_freevars.index(name)]
        return lift(f, cell.cell_contents, name)
    module = f.snapshot.module(function.__globals__)
    kind = module.kinds[0]
    if name not in function.__globals__ and name in vars(builtins):
        if not use(f, kind, name).written:
            return lift(f, vars(builtins)[name], name)
    return load(f, ir.constant(module), kind, name)


def attribute(f: Flow, e: Expr, name: str) -> Expr:
    e = present(f, e)
    t = e.type
    if isinstance(t, Ref):
        # If some kinds have it, it is for the others to be kept away from here at run time.
        mixed = len(t.kinds) > 1 and any(
            hasattr(kind.cls, name) or overridden(f, kind, name) for kind in t.kinds
        )
        return dispatch(f, e, lambda owner, kind: _attribute(f, owner, kind, name, mixed))
    if isinstance(t, (Int, Float, Tup)):
        is_partial = any(hasattr(cls, name) or name in ENUM_FIELDS for cls in types.get_classes(t))
        read = partial(_get_value_attribute, f, name, is_partial)
        return special.dispatch_class(f, e, read)
    raise _describe_unavailable(e, name)


def _describe_unavailable(e: Expr, name: str) -> Refusal:
    why = f"`.{name}` of {describe(e.type)} is not available on a chip"
    return Refusal(why, "work it out in set-up")


def get_property_accessor(descriptor: Any, name: str) -> FunctionType | None:
    """Return the `fget` or `fset` of `descriptor`, if it is a property that only calls that."""
    if not isinstance(descriptor, property):
        return None
    hook = "__get__" if name == "fget" else "__set__"
    accessor = getattr(descriptor, name)
    is_plain = (
        isinstance(accessor, FunctionType) and find_override(type(descriptor), hook) is ABSENT
    )
    return accessor if is_plain else None


def _get_enum_field(cls: type, name: str) -> str | None:
    """Return "name" or "value" if the attribute `name` of `cls` is that of a plain enum member."""
    if issubclass(cls, Enum) and name in ENUM_FIELDS and look_up(cls, name)[0] in (Enum, None):
        return name.strip("_")
    return None


def _get_value_attribute(f: Flow, name: str, is_partial: bool, e: Expr, cls: type) -> Expr:
    """Return an attribute of a number or a tuple of the class `cls`."""
    holder, found = look_up(cls, name)
    if type(found) is TUPLE_GETTER:
        return sequences.part(f, e, found.__reduce__()[1][0])
    if getter := get_property_accessor(found, "fget"):
        return calls.invoke(f, getter, [e])
    if isinstance(e.type, Int) and (field := _get_enum_field(cls, name)):
        return enums.get_member_attribute(f, e, cls, field)
    if name == "__class__":
        return lift(f, cls, cls.__name__)
    if holder and isinstance(found, (staticmethod, classmethod)):
        return _class_attribute(f, cls, name)
    if holder is None and is_partial and cls in (int, bool, float) and e.op == "view":
        f.stop("unset attribute")
    raise _describe_unavailable(e, name)


def _attribute(f: Flow, owner: Expr, kind: Kind, name: str, mixed: bool) -> Expr:
    if kind.cls is Globals:
        return load(f, owner, kind, name)
    if find_override(kind.cls, "__getattribute__") is not ABSENT:
        raise Refusal("`__getattribute__` cannot run on a chip", "use plain attributes")
    if field := _get_enum_field(kind.cls, name):
        name = f"_{field}_"
    holder, found = look_up(kind.cls, name)
    if getter := get_property_accessor(found, "fget"):
        return calls.invoke(f, getter, [owner])
    if name == "__class__" and holder is object:
        return lift(f, kind.cls, kind.name)
    if issubclass(kind.cls, type) and (name == "__name__" or not inspect.isdatadescriptor(found)):
        return _class_attribute(f, kind.things[0].value, name)
    is_slot = isinstance(found, MemberDescriptorType) and not issubclass(kind.cls, type)
    if hasattr(found, "__get__") and inspect.isdatadescriptor(found) and not is_slot:
        why = f"`{kind.name}.{name}` cannot run on a chip"
        raise Refusal(why, "use a plain attribute or property")
    cell = use(f, kind, name)
    if look_up(kind.cls, "__getattr__")[0] and (holder is None or is_slot) and cell.fill().missing:
        raise Refusal("`__getattr__` cannot run on a chip", "use a plain attribute or property")
    if holder is None:
        if mixed and cell.fill().type is NEVER and cell not in f.env.facts:
            f.stop("unset attribute")
    elif not is_slot:
        shared = use(f, f.snapshot.thing(holder, holder.__name__).kind, name).written
        if shared or hasattr(found, "__get__"):
            if not overridden(f, kind, name):
                e = _class_attribute(f, kind.cls, name, owner)
                classes = type(found), *types.get_classes(e.type)
                if shared and any(hasattr(cls, "__get__") for cls in classes):
                    why = f"`{holder.__name__}.{name}` is a method, and is also assigned"
                    raise Refusal(why, "keep the function in an attribute of the object")
                return e
            if shared or any(thing.attribute(name, False) is ABSENT for thing in kind.things):
                raise Refusal(
                    f"`{name}` is assigned both on the class {holder.__name__} and on its objects",
                    "give the two different names",
                )
    return load(f, owner, kind, name)


def overridden(f: Flow, kind: Kind, name: str) -> bool:
    """Whether any object of the kind has an attribute of its own by this name."""
    cell = use(f, kind, name)
    if cell.own is None:
        cell.own = any(thing.attribute(name, False) is not ABSENT for thing in kind.things)
    return cell.written or cell.own


def _class_attribute(f: Flow, cls: type, name: str, instance: Expr | None = None) -> Expr:
    label = f"{cls.__name__}.{name}"
    if name == "__name__" or name in getattr(cls, "__members__", ()):
        return lift(f, getattr(cls, name), label)
    holder, found = look_up(cls, name)
    if type(found) in (staticmethod, classmethod):
        if holder and use(f, f.snapshot.thing(holder, holder.__name__).kind, name).written:
            raise Refusal(f"`{label}` is a method, and is also assigned", "use two names")
        return _lift_new_method(f, getattr(cls, name), label)
    if instance and isinstance(found, FunctionType):
        assert isinstance(instance.type, Ref)
        if instance.type.exact:
            return _lift_new_method(f, MethodType(found, instance.type.exact.value), label)
        raise Refusal(
            f"`{name}` without a call makes a new bound-method object",
            "call it here, or keep the object and call its method later",
        )
    if hasattr(found, "__get__") and not isinstance(found, FunctionType):
        raise Refusal(f"`{label}` cannot run on a chip", "use a plain attribute or property")
    thing = f.snapshot.thing(holder or cls, (holder or cls).__name__)
    return load(f, ir.constant(Ref((thing.kind,), thing)), thing.kind, name)


def _lift_new_method(f: Flow, value: Any, label: str) -> Expr:
    """Lift the result of an attribute read, which for a bound method is a new object each time."""
    if isinstance(value, MethodType):
        f.snapshot.thing(value, label).kind.mark_duplicated()
    return lift(f, value, label)


def set_attribute(f: Flow, e: Expr, name: str, value: Expr) -> None:
    e = present(f, e)
    if not isinstance(e.type, Ref):
        raise Refusal(f"{describe(e.type)} has no attributes to assign", "use an object of a class")
    if len(e.type.kinds) > 1:
        value = f.reusable(value)

    def assign(owner: Expr, kind: Kind) -> Expr:
        found = look_up(kind.cls, name)[1]
        setter = get_property_accessor(found, "fset")
        if setter and find_override(kind.cls, "__setattr__") is ABSENT:
            calls.invoke(f, setter, [owner, value])
            return ir.NOTHING
        if not _plainly_assignable(kind, name, found):
            raise Refusal(
                f"`{name}` of {kind.description} is read-only or assigned in a special way",
                "use a plain attribute, or a property with a setter",
            )
        if issubclass(kind.cls, type):
            holder = look_up(kind.things[0].value, name)[0]
            if holder and holder is not kind.things[0].value:
                raise Refusal(
                    f"`{name}` belongs to the base class {holder.__name__}",
                    f"assign to {holder.__name__}.{name}, or define it in {kind.name} too",
                )
        store(f, use(f, kind, name), (owner,), value)
        return ir.NOTHING

    dispatch(f, e, assign)


def _plainly_assignable(kind: Kind, name: str, found: Any) -> bool:
    if find_override(kind.cls, "__setattr__") is not ABSENT:
        return False
    if issubclass(kind.cls, type):
        # Special methods and descriptors are resolved at build time, so they cannot be replaced.
        cls = kind.things[0].value
        old = look_up(cls, name)[1]
        return not (
            name.startswith("__")
            or name in getattr(cls, "__members__", ())
            or get_builtin_base(cls) is cls
            or inspect.isdatadescriptor(found)
            or inspect.isdatadescriptor(old)
        )
    if isinstance(found, MemberDescriptorType):
        return get_builtin_base(found.__objclass__) is not found.__objclass__
    return not inspect.isdatadescriptor(found) and hasattr(kind.things[0].value, "__dict__")
