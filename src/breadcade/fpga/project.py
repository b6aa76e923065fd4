"""The source files of a build: Verilog, pin constraints and a Lattice Diamond project."""

import re
from pathlib import Path

from amaranth.back import rtlil

from breadcade.fpga import yowasp
from breadcade.fpga.board import FpgaBoard
from breadcade.fpga.top import Top
from breadcade.outputs import Signature

MARK = "Written by breadcade build, which replaces it. Change the board file instead."

DIAMOND_PROJECT = """\
<?xml version="1.0" encoding="UTF-8"?>
<BaliProject version="3.2" title="top" device="{chip}" default_implementation="impl">
    <Options/>
    <Implementation title="impl" dir="impl" description="Snake" synthesis="synplify" \
default_strategy="Strategy">
        <Options def_top="top" top="top"/>
        <Source name="top.v" type="Verilog" type_short="Verilog">
            <Options top_module="top"/>
        </Source>
        <Source name="top.lpf" type="Logic Preference" type_short="LPF">
            <Options/>
        </Source>
    </Implementation>
    <Strategy name="Strategy" file="top.sty"/>
</BaliProject>
"""
DIAMOND_STRATEGY = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE strategy>
<Strategy version="1.0" predefined="0" description="" label="Strategy"/>
"""
SIGNATURES: dict[str, Signature] = {
    "top.v": lambda data: data.startswith(f"// {MARK}".encode()),
    "top.lpf": lambda data: data.startswith(f"# {MARK}".encode()),
    "top.ldf": re.compile(
        re.escape(DIAMOND_PROJECT.format(chip="CHIP")).replace("CHIP", '[^"]+').encode()
    ).fullmatch,
    "top.sty": lambda data: data == DIAMOND_STRATEGY.encode(),
}


def write(board: FpgaBoard, seed: int, folder: Path) -> None:
    top = Top(board, seed)
    design = rtlil.convert(top, ports=[top.clock, *top.ports.values()], emit_src=False)
    (folder / "top.il").write_text(design)
    yowasp.yosys(
        folder,
        "read_rtlil top.il",
        "proc -norom",
        "opt_clean",
        "memory_collect",
        "attrmap -remove src",
        "write_verilog top.v",
    )
    verilog = folder / "top.v"
    verilog.write_text(f"// {MARK}\n{verilog.read_text()}")
    (folder / "top.lpf").write_text(constraints(top))
    if board.chip.family == "xo2":
        (folder / "top.ldf").write_text(DIAMOND_PROJECT.format(chip=board.chip.name))
        (folder / "top.sty").write_text(DIAMOND_STRATEGY)


def constraints(top: Top) -> str:
    board = top.board
    lines = [
        f"# {MARK}",
        "BLOCK RESETPATHS;",
        "BLOCK ASYNCPATHS;",
        f'LOCATE COMP "clock" SITE "{board.pins["clock"]}";',
        'IOBUF PORT "clock" IO_TYPE=LVCMOS33 PULLMODE=NONE;',
        f'FREQUENCY PORT "clock" {board.settings["fpga.megahertz"]} MHz;',
    ]
    for site, pad in top.pads.pads.items():
        kind = "LVCMOS33D DRIVE=4" if pad.differential else "LVCMOS33"
        slew = " SLEWRATE=FAST" if "hdmi" in pad.name and not pad.differential else ""
        lines.append(f'LOCATE COMP "{pad.name}" SITE "{site}";')
        lines.append(f'IOBUF PORT "{pad.name}" IO_TYPE={kind} PULLMODE={pad.pull}{slew};')
    return "\n".join(lines) + "\n"
