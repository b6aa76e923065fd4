"""`breadcade wiring`: how to connect a board."""

import re
from pathlib import Path

from breadcade import boards, outputs
from breadcade.boards import wiring

SVG_SIGNATURE = re.compile(
    rb'<svg [^>]* font-family="Helvetica, Arial, sans-serif">\n<title>.*: wiring</title>\n<rect '
).match


def main(board: str, output: Path | None, force: bool) -> None:
    wired = boards.load(board)
    outputs.validate_output_path(output, "-o", force=force, suffix=".svg", signature=SVG_SIGNATURE)
    if output:
        outputs.write_atomically(output, wiring.svg(wired).encode())
    print(wiring.table(wired))
    if output:
        print(f"\nThe drawing is in {output}.")
