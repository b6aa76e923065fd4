"""How a kind of part is described: its driver, its model, its pins and its settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from breadcade.boards.values import Reader


class Use(Enum):
    BUS = auto()
    OUTPUT = auto()
    EDGES = auto()  # an input with a pull-up and an interrupt
    ANALOGUE = auto()


@dataclass(frozen=True)
class Lead:
    """A pin of a part."""

    use: Use
    label: str  # as printed on the module
    optional: bool = False
    count: int = 1  # more than one is written as a list; 0 is one or a list of any length
    button: str = ""  # a switch to ground that is this pad button; `Buttons` drives them all
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setting:
    read: Reader
    default: Any = None  # None leaves it to the kind's `complete`, or else to the driver


@dataclass(frozen=True)
class Kind:
    """`driver` is a class under breadcade.drivers, and `model` one under breadcade.sim.parts.

    The driver is given the chip, the bus if it has one, and its other pins and settings by
    name. The model is given whichever of those, and of `wires`, its constructor asks for.
    """

    table: str
    name: str
    title: str
    driver: str
    model: str
    leads: dict[str, Lead]
    settings: dict[str, Setting] = field(default_factory=dict)
    bus: str = ""
    # Fills in and checks the settings that depend on others, given the names of the wired pins.
    complete: Callable[[dict[str, Any], set[str]], None] | None = None
    # "3V3", "5V" or "logic", the chip's own; "" if it needs only ground, and None if not even that.
    supply: str | None = "logic"
    cautions: dict[float, str] = field(default_factory=dict)  # by the chip's voltage; 0 for any
