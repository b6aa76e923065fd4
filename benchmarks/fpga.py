"""Snake as logic: what the open tools report after placing and routing it."""

import tempfile
from pathlib import Path

from benchmarks.machines import presets
from breadcade.fpga import project, synthesis
from breadcade.fpga.board import parse

HEADING = [
    "Board", "Routed on", "LUT4s", "Flip-flops", "Block RAMs", "Pixel MHz", "HDMI MHz",
]  # fmt: skip


def row(board):
    fpga = parse(board.tables)
    with tempfile.TemporaryDirectory() as folder:
        project.write(fpga, 0, Path(folder))
        result = synthesis.implement(fpga.chip, Path(folder))
    return [
        board.name, result.routed_on, f"{result.lut4s:,} of {fpga.chip.lut4s:,}",
        str(result.flip_flops), str(result.block_rams),
        *(f"{clock.reached:.0f} (needs {clock.needed})" for clock in result.clocks.values()),
    ]  # fmt: skip


def measure(report, wanted):
    chosen = (board for board in presets() if board.runtime == "fpga" and wanted(board.name))
    report.table("fpga", HEADING, map(row, chosen))
