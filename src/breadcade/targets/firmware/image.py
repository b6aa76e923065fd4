"""A linked program: its bytes in flash, and its symbols."""

import io
from dataclasses import dataclass

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from intelhex import IntelHex


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size: int
    section: str
    is_data: bool


class Image:
    """`binary` belongs in flash at `origin`, and `ram` bytes are taken before any stack."""

    def __init__(self, elf: bytes) -> None:
        self.elf = elf
        self.file = file = ELFFile(io.BytesIO(elf))
        loaded = [part for part in file.iter_segments("PT_LOAD") if part["p_filesz"]]
        self.memory = IntelHex()
        for part in loaded:
            self.memory.puts(part["p_paddr"], part.data())
        self.origin: int = self.memory.minaddr()
        self.binary: bytes = self.memory.tobinstr()
        sections = list(file.iter_sections())
        self.ram: int = sum(
            section["sh_size"] for section in sections if section["sh_flags"] & SH_FLAGS.SHF_WRITE
        )
        table = file.get_section_by_name(".symtab")
        assert isinstance(table, SymbolTableSection)
        self.symbols = [
            Symbol(
                symbol.name,
                # A Thumb function's address has its low bit set.
                symbol["st_value"] & ~int(symbol["st_info"]["type"] == "STT_FUNC"),
                symbol["st_size"],
                sections[symbol["st_shndx"]].name,
                symbol["st_info"]["type"] == "STT_OBJECT",
            )
            for symbol in table.iter_symbols()
            if symbol.name and isinstance(symbol["st_shndx"], int)
        ]

    def address(self, name: str) -> int:
        return next(symbol.address for symbol in self.symbols if symbol.name == name)

    def section(self, name: str) -> tuple[int, bytes]:
        """Where a section runs, and its contents."""
        section = self.file.get_section_by_name(name)
        return (0, b"") if section is None else (section["sh_addr"], section.data())

    def intel_hex(self) -> bytes:
        text = io.StringIO()
        self.memory.write_hex_file(text)
        return text.getvalue().encode()
