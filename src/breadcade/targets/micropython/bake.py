"""Pictures written as text are read at build time, which saves the board memory and seconds."""

import ast
import struct
import sys
from collections.abc import Callable
from typing import Any

from breadcade.engine.font import Font
from breadcade.engine.sound import Sound
from breadcade.engine.sprite import Sprite
from breadcade.targets.micropython.passes import Pass
from breadcade.targets.micropython.syntax import expression, names

BAKED = "breadcade.chips.micropython.baked"
READERS: dict[str, Callable[..., Sprite | Font]] = {
    "breadcade.engine.sprite.Sprite.from_art": Sprite.from_art,
    "breadcade.engine.font.Font.from_art": Font.from_art,
}


class Bake(Pass):
    def visit_Assign(self, node: ast.Assign) -> Any:
        """Our own modules do nothing else while they make these, so the result is all of it."""
        match node:
            case ast.Assign([ast.Name(name)], ast.Call()) if (
                self.module.library and not self.scopes and self.module.definition(name)
            ):
                made = getattr(sys.modules.get(self.module.name), name, None)
                if type(made) in (Sprite, Font, Sound):
                    node.value = self.built(made)
                    return node
        return self.generic_visit(node)

    def built(self, made: Any) -> ast.expr:
        parts: tuple[object, ...]
        if isinstance(made, Sound):
            tones = struct.pack(f"<{len(made.tones)}H", *made.tones)
            return expression(f"MAKE({tones!r})", MAKE=self.borrow(BAKED, "BakedSound"))
        if isinstance(made, Sprite):
            parts = made.width, made.height, made.inks
        else:
            parts = made.height, tuple(made.codes), tuple(made.starts), made.bits
        return expression(f"KIND{parts!r}", KIND=self.borrow(made.__module__, type(made).__name__))

    def visit_Call(self, node: ast.Call) -> Any:
        read = READERS.get(self.meaning(node.func))
        local = (self.ref(ast.Name(name)) is None for name in names(node.args))
        if read is None or node.keywords or any(local):
            return self.generic_visit(node)
        arguments = [self.literal(each) for each in node.args]
        if None in arguments:
            return self.generic_visit(node)
        try:
            return self.built(read(*arguments))
        except ValueError as error:
            raise self.module.refuse(node, str(error)) from None

    def literal(self, node: ast.expr | None) -> Any:
        if isinstance(node, ast.Dict):
            pairs = {self.literal(k): self.literal(v) for k, v in zip(node.keys, node.values)}
            return None if None in (*pairs, *pairs.values()) else pairs
        return self.program.evaluate(self.module, node) if node else None
