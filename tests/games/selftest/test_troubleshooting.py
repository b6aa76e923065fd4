import re
from pathlib import Path

from breadcade.boards.catalogue import KINDS

PAGE = Path(__file__).parents[3] / "docs" / "troubleshooting.md"


def test_every_line_that_the_page_says_to_change_is_one_that_a_board_file_takes():
    advised = []
    for row in PAGE.read_text(encoding="utf-8").splitlines():
        table = re.search(r"`\[(\w+)\]`", row)
        advised += [
            (table[1] if table else "display", key) for key in re.findall(r"`(\w+) = ", row)
        ]
    known = {(kind.table, key) for kind in KINDS for key in ["part", *kind.leads, *kind.settings]}
    assert len(advised) > 20 and set(advised) <= known
