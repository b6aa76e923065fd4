"""The table of places where a program can stop. A check in the code is only a number into it."""

from breadcade.compiler import ir
from breadcade.compiler.analysis import Variant
from breadcade.compiler.c import syntax
from breadcade.compiler.problems import Place

# In bytes; a longer message is cut short.
LONGEST_MESSAGE = 200


class Stops:
    """`variants` has callees before their callers."""

    def __init__(self, variants: list[Variant]) -> None:
        # Number 0 is kept for "no caller".
        self.sites: dict[tuple[Place, str, bool], int] = {}
        self.longest_cause = 0
        self.possible: set[Variant] = set()  # functions that may stop
        self.blamers: set[Variant] = set()  # the user's, that leave their line in `bc_caller`
        for variant in variants:
            if self.possible.intersection(variant.calls) or any(map(_stops, ir.walk(variant.body))):
                self.possible.add(variant)
            if not variant.library:
                for callee in variant.calls:
                    if callee in (self.possible if callee.library else self.blamers):
                        self.blamers.add(variant)

    def number(self, site: ir.Site, library: bool, more: int) -> int:
        self.longest_cause = max(self.longest_cause, len(site.cause.encode()) + more)
        return self.sites.setdefault((site.place, site.cause, library), len(self.sites) + 1)

    def caller(self, place: Place) -> int:
        return self.number(ir.Site(place, ""), False, 0)

    def table(self) -> str:
        if not self.sites:
            return ""
        places = {place for place, _, _ in self.sites}
        files = {place.path: place.file for place in sorted(places)}
        causes = [cause for _, cause, _ in self.sites]
        words = {
            word: number for number, word in enumerate(dict.fromkeys([*files.values(), *causes]))
        }
        # A place is its file's number, a bit for the library, and its line.
        library_bit = 1 << max(place.line for place in places).bit_length()
        rows = []
        for place, cause, library in self.sites:
            packed = (2 * words[files[place.path]] + library) * library_bit + place.line
            rows.append(f"{{{packed}, {words[cause]}}},")
        where = syntax.Integer(16 if len(files) * 2 * library_bit <= 0x10000 else 32, False)
        longest_place = max(len(f"{files[place.path]}:{place.line}: ".encode()) for place in places)
        return "\n".join([
            f"typedef {syntax.integer_for((0, len(self.sites)))} bc_site;",
            f"typedef {where} bc_where;",
            f"typedef {syntax.integer_for((0, len(words)))} bc_word;",
            f"#define BC_IN_LIBRARY {library_bit}u",
            f"#define BC_LINE_BITS {library_bit.bit_length()}",
            f"#define BC_MESSAGE_SIZE {longest_place + self.longest_cause + 1}",
            f"#define BC_LONGEST_MESSAGE {LONGEST_MESSAGE}",
            "static const uint8_t bc_words[] BC_FLASH =",
            *("    " + syntax.string(word + "\0") for word in words),
            "    ;",
            "static const struct { bc_where where; bc_word cause; } bc_sites[] BC_FLASH = {",
            "    {0, 0},",
            *("    " + " ".join(rows[at : at + 8]) for at in range(0, len(rows), 8)),
            "};",
            "static bc_site bc_caller;",
            "BC_FINAL void bc_stop(bc_site site) __attribute__((unused));",
        ])  # fmt: skip


def _stops(statement: ir.Statement) -> bool:
    if isinstance(statement, ir.Require):
        return not statement.needless
    steps = statement.steps if isinstance(statement, ir.Write) else [statement]
    return any(getattr(step, "site", None) for step in steps)
