"""Keeping the order of `**keywords`, which MicroPython collects in a hash table.

The caller records the order of its keywords just before the call, and the callee sorts by it.
"""

import ast
from typing import Any

from breadcade.targets.micropython.differences import API_METHODS
from breadcade.targets.micropython.passes import DICTS, UserCodePass
from breadcade.targets.micropython.syntax import expression, get_last_name, own, statements


class KeywordOrderPass(UserCodePass):
    def visit_Module(self, node: ast.Module) -> Any:
        return self.generic_visit(node) if self.program.features.observes_keyword_order else node

    def may_collect_keywords(self, callee: ast.expr) -> bool:
        name, ref = get_last_name(callee), self.ref(callee)
        if name.startswith("_bc_") or str(ref).startswith("collections.OrderedDict"):
            return True
        if ref is not None:
            module = self.program.module(ref.module)
            return module is not None and not module.library
        return name not in API_METHODS or name in self.program.features.defined_names

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        names = [keyword.arg for keyword in node.keywords]
        if not names or not self.may_collect_keywords(node.func):
            return node
        if None in names:
            keys: list[ast.expr | None] = [ast.Constant(name) if name else None for name in names]
            values = [
                word.value if word.arg else self.call_polyfill(DICTS, "convert_to_dict", word.value)
                for word in node.keywords
            ]
            entries = ast.Dict(keys, values)
            node.keywords = [
                ast.keyword(None, self.call_polyfill(DICTS, "record_unpacked", entries))
            ]
        elif len(names) > 1:
            last, order = node.keywords[-1], expression(repr(tuple(names)))
            last.value = self.call_polyfill(DICTS, "record_keywords", order, last.value)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        self.generic_visit(node)
        if node.args.kwarg:
            name, sort = node.args.kwarg.arg, self.borrow(DICTS, "sort_keywords")
            node.body = expression(
                f"(lambda {name}: BODY)(SORT({name}))", BODY=node.body, SORT=sort
            )
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.generic_visit(node)
        signature = node.args
        if signature.kwarg is None:
            return node
        if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own(node.body)):
            # A generator's body starts later, when another call may have recorded its order.
            parameters = *signature.posonlyargs, *signature.args, *signature.kwonlyargs
            names = ", ".join(p.arg for p in (*parameters, signature.vararg, signature.kwarg) if p)
            node.body = statements(
                f"def _bc_generate({names}): BODY\nreturn _bc_generate({names})", BODY=node.body
            )
        sort = self.borrow(DICTS, "sort_keywords")
        node.body[:0] = statements("K = SORT(K)", K=signature.kwarg.arg, SORT=sort)
        return node
