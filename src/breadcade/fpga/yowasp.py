"""The FPGA tools, as WebAssembly. They see files only by relative paths."""

import sys
from importlib import metadata
from pathlib import Path

from breadcade import tools


def command(tool: str) -> list[str]:
    """By its entry point, since pip's scripts are often not on the PATH."""
    (script,) = metadata.entry_points(group="console_scripts", name=f"yowasp-{tool}")
    return [sys.executable, "-c", f"import {script.module} as tool; tool.{script.attr}()"]


def yosys(folder: Path, *script: str) -> None:
    tools.run("yosys", [*command("yosys"), "-q", "-p", "; ".join(script)], folder)
