"""The Lattice chips that the design can be built for."""

import re
from dataclasses import dataclass

from breadcade.boards.values import Mistake

# The nextpnr on PyPI lacks the larger MachXO2s. This chip has the same logic cells and routing.
STAND_IN = "LCMXO3LF-6900C-5BG256C"

ECP5 = r"LFE5U-(12|25|45|85)F-([678])(BG256|BG381|BG554|BG756|MG285)[CI]"
MACHXO2 = r"LCMXO2-(1200|2000|4000|7000)HC-([456])(MG132|TG100|TG144|BG256|FTG256)[CI]"
PACKAGES = {"BG": "CABGA", "TG": "TQFP", "FTG": "FTBGA"}
LUT4S = {
    "12": 12144, "25": 24288, "45": 43848, "85": 83640,
    "1200": 1280, "2000": 2112, "4000": 4320, "7000": 6864,
}  # fmt: skip


@dataclass(frozen=True)
class Chip:
    name: str
    family: str  # as yosys has it
    size: str
    speed: str
    package: str  # as Project Trellis has it

    @property
    def lut4s(self) -> int:
        return LUT4S[self.size]


def find_chip(name: str) -> Chip:
    name = name.strip().upper()
    for family, pattern, tiny in (("ecp5", ECP5, "CSFBGA"), ("xo2", MACHXO2, "CSBGA")):
        if found := re.fullmatch(pattern, name):
            size, speed, package = found.groups()
            return Chip(name, family, size, speed, PACKAGES.get(package[:-3], tiny) + package[-3:])
    raise Mistake(
        f'"{name}" is not the full name of an ECP5 or a MachXO2, '
        'such as "LFE5U-85F-6BG381C" or "LCMXO2-4000HC-5MG132C".',
        "chip",
    )
