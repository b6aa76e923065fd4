"""What the build needs to know about a chip. Each has a module here that fills it in."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from breadcade.chips.bare import BareChip
from breadcade.compiler import Entry, Target
from breadcade.saves.entries import SaveRepository
from breadcade.targets.firmware.image import Image
from breadcade.targets.firmware.stack import Routine

FORMATS: Mapping[str, Callable[[Image], bytes]] = {
    ".hex": Image.intel_hex,
    ".bin": lambda image: image.binary,
    ".elf": lambda image: image.elf,
}


class Core(Protocol):
    """A processor and its C compiler."""

    @property
    def target(self) -> Target: ...

    @property
    def interrupt_bytes(self) -> int:
        """What taking an interrupt puts on the stack, besides the handler's frame."""

    def interrupt(self, number: int, handler: Callable[[], None]) -> Entry: ...

    def start_up(self, interrupts: list[int]) -> str:
        """C that calls `game_start`, then `game_wait` and `game_tick` in turn."""

    def link(self, source: Path) -> Image:
        """Compile and link, however large the result. The source's folder is scratch space."""

    def routines(self, image: Image, folder: Path) -> dict[str, Routine]:
        """The frame and the calls of every function that was linked."""


@dataclass(frozen=True)
class Platform:
    name: str
    chip: Callable[[], BareChip]
    core: Core
    # Bytes that a program may have: not those of a bootloader, or of the saves.
    flash: int
    ram: int
    # Puts an image on the board at a port, or finds the board. Returns the port, if it is serial.
    install: Callable[[Image, str | None], str | None]
    # On a small chip the draw list is as long as the game can need, or where there is no telling,
    # has these items and words of text. None leaves it as on the desktop.
    draw_list: tuple[int, int] | None = None
    formats: Mapping[str, Callable[[Image], bytes]] = field(default_factory=lambda: FORMATS)
    # Connects to the board at a port, or finds it, for `breadcade saves`.
    open_saves: Callable[[str | None], AbstractContextManager[SaveRepository]] | None = None
