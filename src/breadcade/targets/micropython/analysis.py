"""Reading all of the user's modules to fill in `Program.features`."""

import ast
import re
from collections import defaultdict

from breadcade.targets.micropython.flow import FlowAnalysis
from breadcade.targets.micropython.observations import Observations
from breadcade.targets.micropython.passes import POLYFILLS
from breadcade.targets.micropython.program import Module, Program
from breadcade.targets.micropython.syntax import get_last_name, walk
from breadcade.targets.micropython.unicode_tables import build_tables

SPECIAL_CHARACTER = re.compile(r"[^ -~\t\n\r]")
CHARACTER_FORMAT = re.compile(r"%[-\d]*c(?![a-z])|:[^{}]*c\}")
# A conversion, or the start of one at the end of a literal. "100% fun" is more likely prose.
PERCENT_CONVERSION = re.compile(r"%(?! [a-z])(\(\w*\))?[-+ #\d*.]*[a-gi-orsuxXEFG]|%[-+\d.]+$")
TEXT_SOURCES = {"decode", "input", "json", "open", "stdin"}
KEYWORD_LOOKUPS = {"get", "pop", "setdefault"}
DICT_BUILDERS = {"dict", "frozendict", "OrderedDict", "update"}
IMMUTABLE_BASES = {"float", "int", "str", "tuple"}
BROAD_ERRORS = {"Exception", "BaseException"}
BUFFER_ERRORS = {"ValueError", "OverflowError", "ArithmeticError"}


def analyse_program(program: Program) -> None:
    """Call this before the passes copy any tree, since it also annotates nodes."""
    modules = [module for module in program.modules.values() if module and not module.library]
    if not modules:
        return
    features = program.features
    nodes = list(walk(module.tree for module in modules))
    assets = program.modules.get("breadcade.assets")
    _scan_names(program, nodes)
    _scan_strings(program, nodes)
    for node in walk([assets.tree] if assets else []):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            features.special_characters.update(SPECIAL_CHARACTER.findall(node.value))
    observations = Observations(FlowAnalysis(program, modules))
    program.observed_enums = observations.enums
    features.has_repr_polyfill = observations.shows_exception or (
        features.has_unicode and observations.calls_repr
    )
    features.has_str_subclasses |= program.has_str_members()
    features.observes_keyword_order = features.has_mapping_classes or any(
        _observes_keyword_order(node)
        for node in nodes
        if isinstance(node, ast.FunctionDef | ast.Lambda)
    )
    features.catches_attribute_error = bool(_find_try_bodies(nodes, {"AttributeError"}))
    _mark_guarded_nodes(nodes)
    program.add(_generate_config(program))


def _scan_names(program: Program, nodes: list[ast.AST]) -> None:
    features = program.features
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()) | ast.alias(name):
                features.mentioned_names.add(name)
            case ast.Name(name) | ast.Attribute(_, name) | ast.FunctionDef(name):
                features.defined_names.add(name)
            case ast.ImportFrom(str(name)):
                features.mentioned_names.add(name)
            case ast.ClassDef(bases=bases):
                base_names = {get_last_name(getattr(base, "value", base)) for base in bases}
                features.has_mapping_classes |= "dict" in base_names
                features.has_str_subclasses |= "str" in base_names
                if not any(name.endswith(("Enum", "Flag")) for name in base_names):
                    features.has_immutable_subclasses |= bool(base_names & IMMUTABLE_BASES)
                    features.has_number_subclasses |= bool(base_names & {"float", "int"})
    names = features.mentioned_names
    features.has_named_tuples = bool(names & {"NamedTuple", "namedtuple"})
    features.has_mapping_classes |= bool(names & {"frozendict", "OrderedDict"})
    features.has_arbitrary_text = bool(names & {"chr", *TEXT_SOURCES})


def _scan_strings(program: Program, nodes: list[ast.AST]) -> None:
    features = program.features
    docstrings: set[ast.AST] = set()
    not_stored: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Expr(ast.Constant() as docstring):
                docstrings.add(docstring)
            case ast.BinOp(left, ast.Mod()):
                not_stored.add(left)
            case ast.FormattedValue(format_spec=ast.JoinedStr([*_, ast.Constant(str(spec))])):
                features.has_arbitrary_text |= spec.endswith("c")
            case ast.Call(ast.Name("str"), [_, _, *_]):
                features.has_arbitrary_text = True
            case ast.Constant(str(text)) if node not in docstrings:
                features.special_characters.update(SPECIAL_CHARACTER.findall(text))
                features.has_arbitrary_text |= bool(CHARACTER_FORMAT.search(text))
                if node not in not_stored and PERCENT_CONVERSION.search(text):
                    features.has_stored_patterns = True


def _observes_keyword_order(function: ast.FunctionDef | ast.Lambda) -> bool:
    """Whether `function` does more with its `**keywords` than look up names and pass them on."""
    if function.args.kwarg is None:
        return False
    harmless: set[ast.AST] = set()
    for node in walk([function]):
        match node:
            case ast.Subscript(value) | ast.Compare(_, [ast.In() | ast.NotIn()], [value]):
                harmless.add(value)
            case ast.Attribute(value, name) if name in KEYWORD_LOOKUPS:
                harmless.add(value)
            case ast.Call(callee, _, keywords) if get_last_name(callee) not in DICT_BUILDERS:
                harmless.update(keyword.value for keyword in keywords if keyword.arg is None)
            case ast.Name(name) if name == function.args.kwarg.arg and node not in harmless:
                return True
    return False


def _find_try_bodies(nodes: list[ast.AST], error_names: set[str]) -> list[ast.AST]:
    """The statements whose `try` can catch one of `error_names`."""
    bodies: list[ast.AST] = []
    for node in nodes:
        for handler in node.handlers if isinstance(node, ast.Try) else ():
            caught = set(map(get_last_name, walk([handler.type]))) if handler.type else BROAD_ERRORS
            if caught & (error_names | BROAD_ERRORS):
                bodies += vars(node)["body"]
    return bodies


def _mark_guarded_nodes(nodes: list[ast.AST]) -> None:
    """Set `is_guarded` on the code whose ValueError or OverflowError can be caught.

    Anywhere else that error ends the game under CPython, so the board need not check for it.
    """
    definitions: dict[str, list[ast.AST]] = defaultdict(list)
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions["" if node.name.startswith("__") else node.name].append(node)
    pending = _find_try_bodies(nodes, BUFFER_ERRORS)
    while pending:
        for node in walk([pending.pop()]):
            vars(node)["is_guarded"] = True
            pending += definitions.pop(get_last_name(node), [])


def _generate_config(program: Program) -> Module:
    features = program.features
    values = build_tables(features) | {
        "HAS_REPR_POLYFILL": features.has_repr_polyfill,
        "HAS_NAMED_TUPLES": features.has_named_tuples,
        "HAS_INT_MEMBERS": program.has_int_members(),
        "HAS_STR_MEMBERS": program.has_str_members(),
        "HAS_MIXED_ORDERING": program.has_mixed_ordering(),
        "HAS_NUMBER_SUBCLASSES": features.has_number_subclasses,
        "SETS_ENUM_VALUE": "_value_" in features.defined_names,
        "HAS_STR_SUBCLASSES": features.has_str_subclasses,
        "HAS_MAPPING_CLASSES": features.has_mapping_classes,
        "CATCHES_ATTRIBUTE_ERROR": features.catches_attribute_error,
    }
    name = f"{POLYFILLS}.config"
    source = "".join(f"{key} = {value!r}\n" for key, value in values.items())
    return Module(name, source, name.replace(".", "/") + ".py")
