"""Compiling a rewritten module with mpy-cross, and giving it back the source's line numbers.

The file format is in MicroPython's docs/reference/mpyfiles.rst and py/persistentcode.c.
"""

import ast
import atexit
import functools
import io
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import mpy_cross  # type: ignore[import-untyped]

from breadcade.errors import UserError
from breadcade.targets.micropython.syntax import walk

# In the order of their numbers in a .mpy file's header, from 1.
ARCHITECTURES = (
    "x86 x64 armv6 armv6m armv7m armv7em armv7emsp armv7emdp xtensa xtensawin rv32imc".split()
)
# The release whose mpy-cross writes each revision of format 6; None is the current one.
COMPILERS = {1: "v1.20.0", 2: "v1.22.0", 3: None}
# A line of unparsed source on which no statement starts.
CONTINUATION_LINE = re.compile(r" *($|@|(else|except|finally)\b)")


class Abi(NamedTuple):
    """What machine code must match on a board. Bytecode is the same from MicroPython 1.19 on."""

    architecture: str
    revision: int

    @property
    def code(self) -> int:
        """As the low 16 bits of a board's `sys.implementation._mpy` give it."""
        return (ARCHITECTURES.index(self.architecture) + 1) << 10 | self.revision << 8 | 6

    @staticmethod
    def of(code: int) -> Abi | None:
        architecture, revision = code >> 10 & 0xF, code >> 8 & 3
        if 1 <= architecture <= len(ARCHITECTURES) and revision in COMPILERS:
            return Abi(ARCHITECTURES[architecture - 1], revision)
        return None


class Listing(NamedTuple):
    """Rewritten source, and for each of its lines the line of `file` that it came from."""

    source: str
    lines: list[int]
    file: str

    @staticmethod
    def of(tree: ast.Module, file: str) -> Listing:
        origins = []
        for node in walk([tree]):
            if isinstance(node, ast.stmt):
                origins.append(vars(node).setdefault("lineno", 0))
        source = ast.unparse(tree)
        # Each statement starts one line. Parsing `source` again would limit its nesting depth.
        remaining = iter(origins)
        lines = [1]
        for line in [*source.split("\n"), ""]:
            origin = 0 if CONTINUATION_LINE.match(line) else next(remaining)
            lines.append(origin or lines[-1])
        return Listing(source, lines, file)


def compile_module(listing: Listing, abi: Abi | None) -> bytes:
    source, lines, file = listing
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "in.py").write_text(source, encoding="utf-8")
        options = [f"-march={abi.architecture}"] if abi else []
        result = subprocess.run(
            [str(compiler(abi.revision if abi else max(COMPILERS))), *options]
            + ["-X", "heapsize=67108864", "-s", file, "-o", "out.mpy", "in.py"],
            cwd=folder, capture_output=True, encoding="utf-8", errors="replace",
        )  # fmt: skip
        if result.returncode:
            report = (result.stdout + result.stderr).strip()
            line = re.search(r"line (\d+)", report)
            place = f"{file}:{lines[int(line[1])]}" if line else file
            cause = report.rpartition("\n")[2]
            raise UserError(f"{place}: MicroPython cannot compile this ({cause})")
        return _Copy((folder / "out.mpy").read_bytes(), lines).file()


def get_source_name(data: bytes) -> str | None:
    """The source file that a .mpy file names as its first string; None for any other data."""
    if not data.startswith(b"M\x06"):
        return None
    reader = _Copy(data, None)
    reader.stream.seek(4)
    try:
        *_, size = (reader.number() for _ in range(3))
    except IndexError:
        return None
    return reader.stream.read(size >> 1).decode(errors="replace")


def graft(data: bytes, names: Sequence[str], code: Callable[[int], bytes]) -> bytes:
    """Add names to a file, and replace its viper code. `code` is told the first name's number."""
    return _Copy(data, None).file(names, code)


@functools.cache
def compiler(revision: int) -> Path:
    """Call this before starting threads: a program cannot run while a fork holds it open."""
    if COMPILERS[revision] is None:
        mpy_cross.fix_perms()
        return Path(mpy_cross.mpy_cross)
    # The older ones are installed without permission to run.
    (archived,) = Path(mpy_cross.__file__).parent.glob(f"archive/{COMPILERS[revision]}/mpy-cross*")
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(shutil.copy(archived, folder))
    copy.chmod(0o700)
    return copy


def _number(value: int) -> bytes:
    """Seven bits a byte, the highest first."""
    groups = [value >> shift & 0x7F for shift in range(0, value.bit_length() or 1, 7)]
    return bytes([group | 0x80 for group in groups[:0:-1]] + groups[:1])


class _Copy:
    """Copies a .mpy file, renumbering the table of lines at the head of each function."""

    def __init__(self, data: bytes, lines: list[int] | None) -> None:
        self.data = data
        self.lines = lines
        self.stream = io.BytesIO(data)

    def byte(self) -> int:
        return self.stream.read(1)[0]

    def number(self) -> int:
        value = 0
        while (byte := self.byte()) & 0x80:
            value = (value | byte & 0x7F) << 7
        return value | byte

    def since(self, start: int) -> bytes:
        return self.data[start : self.stream.tell()]

    def file(self, names: Sequence[str] = (), code: Callable[[int], bytes] | None = None) -> bytes:
        self.stream.seek(4)
        strings = self.number()
        start = self.stream.tell()
        constants = self.number()
        for _ in range(strings):
            size = self.number()
            if not size & 1:  # odd ones name a string that the firmware has
                self.stream.read((size >> 1) + 1)
        head = self.data[:4] + _number(strings + len(names)) + self.since(start)
        head += b"".join(_number(len(name) << 1) + name.encode() + b"\0" for name in names)
        start = self.stream.tell()
        for _ in range(constants):
            self.skip_constant()
        self.machine_code = code(strings) if code else b""
        return head + self.since(start) + self.function()

    def skip_constant(self) -> None:
        kind = self.byte()
        if kind == 10:  # a tuple
            for _ in range(self.number()):
                self.skip_constant()
        elif kind >= 5:  # str and bytes, which end in a zero; int, float and complex
            self.stream.read(self.number() + (kind < 7))

    def function(self) -> bytes:
        head = self.number()
        start, size, kind = self.stream.tell(), head >> 3, head & 3
        code = self.bytecode(start + size) if kind == 0 else self.stream.read(size)
        code = code if kind == 0 else self.machine_code or code
        start = self.stream.tell()
        for _ in range((0, 1, 1, 3)[kind]):  # what follows native, viper and assembly code
            self.number()
        children = self.number() if head & 4 else 0
        parts = [_number(len(code) << 3 | head & 7), code, self.since(start)]
        return b"".join(parts + [self.function() for _ in range(children)])

    def bytecode(self, end: int) -> bytes:
        # The signature and the two sizes are packed as py/bc.h describes.
        start = self.stream.tell()
        byte = self.byte()
        arguments, shift = byte & 3, 0
        keywords = 0
        while byte & 0x80:
            byte = self.byte()
            arguments |= (byte & 4) << shift
            keywords |= (byte >> 3 & 1) << shift
            shift += 1
        signature = self.since(start)
        info = cells = shift = 0
        byte = 0x80
        while byte & 0x80:
            byte = self.byte()
            info |= (byte >> 1 & 0x3F) << 6 * shift
            cells |= (byte & 1) << shift
            shift += 1
        start = self.stream.tell()
        for _ in range(1 + arguments + keywords):
            self.number()
        header = self.since(start) + self.line_table(start + info)
        info = len(header)
        sizes = bytearray()
        while info or cells:
            byte = (info & 0x3F) << 1 | cells & 1
            info, cells = info >> 6, cells >> 1
            sizes.append(byte | 0x80 if info or cells else byte)
        return signature + sizes + header + self.stream.read(end - self.stream.tell())

    def line_table(self, end: int) -> bytes:
        """Each entry skips some bytes of code and then some lines, which can only go up."""
        table = bytearray()
        line = written = 1
        code = 0
        while self.stream.tell() < end:
            byte = self.byte()
            code += byte & (0x0F if byte & 0x80 else 0x1F)
            step = (byte << 4 & 0x700 | self.byte()) if byte & 0x80 else byte >> 5
            line += step
            lines = (self.lines[line] if self.lines else line) - written if step else 0
            if lines <= 0:
                continue
            written += lines
            while code > (31 if lines <= 3 else 15):
                table.append(min(code, 31))
                code -= table[-1]
            while lines:
                step = min(lines, 0x7FF)
                short = [step << 5 | code]
                table.extend(short if step <= 3 else [0x80 | step >> 8 << 4 | code, step & 0xFF])
                code, lines = 0, lines - step
        return bytes(table)
