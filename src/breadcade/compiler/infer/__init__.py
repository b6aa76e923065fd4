"""One pass over one function: from its syntax tree and the types known so far, to typed code.

The walk is an abstract interpreter. `flow` holds its state; the other modules each take one part
of the language, and call each other as the parts of a language do.
"""

from breadcade.compiler import ir, types
from breadcade.compiler.analysis import Analysis, Variant
from breadcade.compiler.infer import calls, expressions, statements
from breadcade.compiler.infer.flow import Flow
from breadcade.compiler.infer.knowledge import Binding


class _Walk(Flow):
    evaluate = expressions.evaluate
    execute = statements.execute


def infer(analysis: Analysis, variant: Variant) -> None:
    f = _Walk(analysis, variant)
    variant.spoilt = variant.waiting = False
    for name, slot in zip(variant.source.parameters, variant.parameters):
        declared = statements.as_declared(f, name, ir.constant(slot.type))
        f.env.names[name] = Binding(declared.type, object())

    def body() -> None:
        if "native" in variant.function.__dict__:
            args = [f.read(name) for name in variant.source.parameters]
            statements.leave(f, calls.invoke(f, variant.function, args))
        f.execute(variant.source.body)
        statements.leave(f, ir.NOTHING)

    variant.body = f.attempt(f.env, body)[0]
    variant.problems = f.problems
    variant.calls = {}
    for callee, place in f.calls:
        variant.calls.setdefault(callee, []).append(place)
    variant.gives = {}
    for slot, t in f.gives:
        variant.gives[slot] = types.join(variant.gives.get(slot, types.NEVER), t)
