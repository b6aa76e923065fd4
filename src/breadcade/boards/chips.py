"""What each chip calls its pins, and what each pin can do."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from breadcade.boards.values import Mistake, shown

# The bus unit behind each possible pair of pins: (SCK, MOSI) or (SDA, SCL).
Buses = dict[tuple[int, int], int]


@dataclass(frozen=True)
class ChipSpec:
    title: str
    runtimes: tuple[str, ...]  # the default first
    volts: float
    names: dict[int, str]
    prefix: str = ""  # a pattern for what else people write before a pin's number
    reserved: dict[int, str] = field(default_factory=dict)
    # None means any pin.
    spi: Buses | None = None
    i2c: Buses | None = None
    analogue: Collection[int] | None = None
    input_only: Collection[int] = ()
    inside: Collection[int] = ()  # not on the header of the usual board, so never suggested
    interrupt_line: Callable[[int], int] = int

    def pin(self, value: object) -> int:
        """The number that drivers know this pin by."""
        # A separator between digits stays, so that "2 3" is not read as pin 23.
        text = re.sub(r"(?<![\d\s_])[\s_]+", "", str(value).strip()).upper()
        by_name = {name: number for number, name in self.names.items()}
        number = by_name.get(text, by_name.get("P" + text))
        digits = self.prefix and re.fullmatch(rf"(?:{self.prefix})?([0-9]{{1,3}})", text)
        if number is None and digits and int(digits[1]) in self.names:
            number = int(digits[1])
        if number is None:
            raise Mistake(f"the {self.title} has no pin {shown(value)}. Use {self.span()}.")
        if number in self.reserved:
            raise Mistake(f"{self.names[number]} is {self.reserved[number]}. Use {self.span()}.")
        return number

    def span(self, pins: Iterable[int] | None = None) -> str:
        """Pins in words, such as "D2 to D13, A0 to A5"."""
        runs: list[list[int]] = []
        for pin in sorted(set(self.names if pins is None else pins) - set(self.reserved)):
            if runs and runs[-1][-1] == pin - 1 and self._port(pin) == self._port(pin - 1):
                runs[-1].append(pin)
            else:
                runs.append([pin])
        name = self.names
        return ", ".join(name[r[0]] + (f" to {name[r[-1]]}" if r[1:] else "") for r in runs)

    def _port(self, pin: int) -> str:
        return self.names[pin].rstrip("0123456789")


def _pico(title: str, *runtimes: str) -> ChipSpec:
    pins = range(30)
    return ChipSpec(
        title,
        runtimes,
        3.3,
        {n: f"GP{n}" for n in pins},
        prefix="GP|GPIO",
        spi={(a, b): a >> 3 & 1 for a in pins[2::4] for b in pins[3::4] if not (a ^ b) & 8},
        i2c={(a, b): a >> 1 & 1 for a in pins[0::2] for b in pins[1::2] if not (a ^ b) & 2},
        analogue=range(26, 30),
        inside=(23, 24, 25, 29),
    )


_SERIAL = "the serial port, which carries uploads and `print`"
_STM32 = {
    16 * port + n: f"P{'ABC'[port]}{n}"
    for port in range(3)
    for n in range(13 if port == 2 else 0, 16)
}

CHIPS = {
    "rp2040": _pico("RP2040", "micropython", "firmware"),
    "rp2350": _pico("RP2350", "micropython"),
    "atmega328p": ChipSpec(
        "ATmega328P",
        ("firmware",),
        5.0,
        {n: f"D{n}" if n < 14 else f"A{n - 14}" for n in range(20)},
        prefix="D",
        reserved={0: _SERIAL, 1: _SERIAL},
        spi={(13, 11): 0},
        i2c={(18, 19): 0},
        analogue=range(14, 20),
    ),
    "stm32f103": ChipSpec(
        "STM32F103",
        ("firmware",),
        3.3,
        _STM32,
        reserved={9: _SERIAL, 10: _SERIAL, 13: "the debug port", 14: "the debug port"},
        spi={(5, 7): 1, (19, 21): 1, (29, 31): 2},
        i2c={(23, 22): 1, (25, 24): 1, (27, 26): 2},
        analogue=(*range(8), 16, 17),
        inside=(18,),  # PB2 is the BOOT1 jumper
        interrupt_line=lambda pin: pin % 16,
    ),
    "esp32": ChipSpec(
        "ESP32",
        ("micropython",),
        3.3,
        {n: f"GPIO{n}" for n in range(40) if n not in (20, 24, 28, 29, 30, 31)},
        prefix="GPIO|GP|IO|G|D",
        reserved={1: _SERIAL, 3: _SERIAL} | dict.fromkeys(range(6, 12), "wired to the flash"),
        analogue=(0, 2, 4, 12, 13, 14, 15, 25, 26, 27, *range(32, 40)),
        input_only=range(34, 40),
    ),
    "micropython": ChipSpec(
        "MicroPython board",
        ("micropython",),
        3.3,
        {n: f"GPIO{n}" for n in range(128)},
        prefix="GPIO|GP|IO",
    ),
    "wasm": ChipSpec("browser", ("firmware",), 0, {}),
}

NICKNAMES = {
    "pico": "rp2040",
    "pico2": "rp2350",
    "uno": "atmega328p",
    "bluepill": "stm32f103",
    "stm32f103c8": "stm32f103",
    "stm32f103c8t6": "stm32f103",
}
