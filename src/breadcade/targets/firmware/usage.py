"""What a program takes of its chip's flash and RAM, and the refusal when that is too much."""

from collections import Counter
from dataclasses import dataclass

from breadcade.compiler import Datum
from breadcade.errors import UserError
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.platform import Platform
from breadcade.targets.firmware.program import Source

NAMED_USERS = 6
REMEDIES = {
    "flash": "Use smaller or fewer sprites, tunes and kinds of drawing, or a larger chip.",
    "RAM": "Shorten lists and pools, lower the game's max_items or max_text, or use a larger chip.",
}
GUESSED = (
    "\nThe build cannot tell how much one frame draws, and a frame that draws more stops the game."
    " Set the game's max_items and max_text to choose the room yourself."
)


@dataclass(frozen=True)
class Usage:
    """In bytes. `ram` includes `stack`, the deepest that it can go."""

    chip: str
    flash: int
    flash_limit: int
    ram: int
    ram_limit: int
    stack: int
    items: int
    guessed: bool

    def __str__(self) -> str:
        return (
            f"flash {_share(self.flash, self.flash_limit)}\n"
            f"RAM   {_share(self.ram, self.ram_limit)}, with {self.stack:,} of stack at worst"
            f" and room to draw {self.items} thing{'s' * (self.items != 1)} a frame"
        ) + GUESSED * self.guessed


class TooLarge(UserError):
    """The game is portable, but does not fit. `usage` is None if it was not worth linking."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage


def refuse_huge_data(source: Source, platform: Platform) -> None:
    """Before the C compiler meets an array that is larger than its addresses."""
    for memory, limit in ("flash", platform.flash), ("RAM", platform.ram):
        users: Counter[str] = Counter()
        for datum in source.program.data:
            if datum.in_flash == (memory == "flash"):
                users[_user(datum, source)] += datum.size
        # Sizes are the compiler's estimates, so what is near the limit is left to the linker.
        if users.total() > limit + limit // 2 or max(users.values(), default=0) > limit:
            needs = f"at least {users.total():,}"
            raise TooLarge(_refusal(platform.name, memory, needs, limit, users))


def refuse_if_over(usage: Usage, source: Source, image: Image) -> None:
    program = source.program
    data = {datum.c_name: datum for datum in program.data}
    flash: Counter[str] = Counter()
    ram = Counter({"the stack": usage.stack})
    for symbol in image.symbols:
        # The optimiser names its copies of a function f.isra.1 and so on.
        name = symbol.name.partition(".")[0]
        if name in data:
            (flash if data[name].in_flash else ram)[_user(data[name], source)] += symbol.size
        elif name in program.functions:
            flash[f"{program.functions[name]}()"] += symbol.size
        elif name.startswith("game_"):
            flash["the game loop, with the code that the C compiler merged into it"] += symbol.size
    refusals = [
        _refusal(usage.chip, memory, f"{needs:,}", limit, users)
        for memory, needs, limit, users in (
            ("flash", usage.flash, usage.flash_limit, flash),
            ("RAM", usage.ram, usage.ram_limit, ram),
        )
        if needs > limit
    ]
    if refusals:
        raise TooLarge("\n".join(refusals), usage)


def _user(datum: Datum, source: Source) -> str:
    """The engine's arrays go under the name of the setting that sizes them."""
    name, items = datum.python_name, source.runner.items
    if name in ("DrawList.text", "DrawList.old_text"):
        return f"room to draw {len(items.text)} letters a frame (max_text)"
    if name.startswith(("DrawList.", "Damage.")):
        return f"room to draw {items.capacity} things a frame (max_items)"
    return name


def _refusal(chip: str, memory: str, needs: str, limit: int, users: Counter[str]) -> str:
    return "\n".join([
        f"the game needs {needs} bytes of {memory}, and the {chip} has {limit:,}. Most goes to:",
        *(f"{size:>9,}  {name}" for name, size in users.most_common(NAMED_USERS)),
        REMEDIES[memory],
    ])  # fmt: skip


def _share(used: int, limit: int) -> str:
    return f"{used:>7,} of {limit:,} bytes ({used / limit:.0%})"
