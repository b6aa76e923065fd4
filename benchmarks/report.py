"""The tables of docs/performance.md, and the targets that their figures are held to."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def rewrite(page, name, text):
    """Replace what stands between <!-- name --> and <!-- end -->."""
    pattern = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    old = page.read_text(encoding="utf-8")
    new, found = re.subn(pattern, lambda match: match[1] + text + match[2], old, flags=re.DOTALL)
    assert found, f"{page} has no place for the table '{name}'"
    page.write_text(new, encoding="utf-8")


class Report:
    def __init__(self, writing):
        self.writing = writing
        self.missed = []

    def table(self, name, heading, rows):
        """Rows are printed as they are measured."""
        print(f"\n{name}: {', '.join(heading)}")
        kept = []
        for row in rows:
            print(*row, sep=" | ", flush=True)
            kept.append(row)
        if self.writing:
            rewrite(PAGE, name, table(heading, kept))

    def held(self, what, value, limit, form=".2f"):
        """The figure for a cell, which says so if it is over its target."""
        if value <= limit:
            return f"{value:{form}}"
        self.missed.append(f"{what}: {value:{form}}, and the target is {limit:{form}}")
        return f"**{value:{form}}** (target {limit:{form}})"


def size(count):
    return f"{count:,} B" if count < 10_000 else f"{count / 1024:.1f} KB"
