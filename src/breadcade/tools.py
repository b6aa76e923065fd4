"""Finding and running other people's programs: compilers, FPGA tools and flashers."""

import importlib.util
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from breadcade.errors import UserError

_INSTALL = {
    "avr-gcc": {
        "linux": "sudo apt install gcc-avr avr-libc",
        "darwin": "brew install osx-cross/avr/avr-gcc",
        "win32": "winget install ZakKemble.avr-gcc",
    },
    "avrdude": {
        "linux": "sudo apt install avrdude",
        "darwin": "brew install avrdude",
        "win32": "winget install AVRDudes.AVRDUDE",
    },
    "st-flash": {"linux": "sudo apt install stlink-tools", "darwin": "brew install stlink"},
    "picotool": {"linux": "sudo apt install picotool", "darwin": "brew install picotool"},
    "openFPGALoader": {
        "linux": "sudo apt install openfpgaloader",
        "darwin": "brew install openfpgaloader",
    },
}


def program(name: str) -> list[str]:
    """The command for a program on the PATH."""
    path = shutil.which(name)
    if path is None:
        command = _INSTALL[name].get(sys.platform, "install it, and add its folder to PATH")
        raise UserError(f"this board needs {name}, which is not installed: {command}")
    return [path]


def require(extra: str, *modules: str) -> None:
    """Refuse unless these, which come with one of our extras, are installed."""
    for name in modules:
        if importlib.util.find_spec(name) is None:
            raise UserError(
                f"this board needs {name}, which is not installed: in your clone of Breadcade, run"
                f' pip install ".[{extra}]"'
            )


def zig(*arguments: str) -> list[str]:
    require("firmware", "ziglang")
    # -P keeps a game called, say, random.py from standing in for the standard library.
    return [sys.executable, "-P", "-m", "ziglang", *arguments]


def run(name: str, command: Sequence[str], folder: Path, blame: str = "") -> str:
    """Return all that it printed. If it fails, the user sees its errors, or else its last words."""
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    if done.returncode:
        lines = done.stdout.splitlines()
        errors = [line for line in lines if re.search("error|undefined", line, re.I)] or lines
        raise UserError("\n    ".join([f"{name} failed{blame}:", *errors[-10:]]))
    return done.stdout


def compile_c(command: Sequence[str], folder: Path) -> None:
    blame = ", which is a fault in Breadcade or in the compiler's installation, not in your game"
    run("the C compiler", command, folder, blame)


def send(command: Sequence[str], folder: Path, remedy: str) -> None:
    """Run a flashing program, which shows its own progress."""
    if subprocess.run(command, cwd=folder, stdout=2).returncode:
        raise UserError(f"the board was not flashed: {remedy}")
