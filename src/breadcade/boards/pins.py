"""Checks a board's wiring against what its chip can do."""

from breadcade.boards.board import BUS_ARGUMENTS, Part
from breadcade.boards.chips import CHIPS, Buses, ChipSpec
from breadcade.boards.kinds import Use
from breadcade.boards.values import Mistake, listed

UNO_SS, UNO_MISO = 10, 12
STM32_PB5 = 21


def check(parts: dict[str, Part], spec: ChipSpec) -> None:
    units: dict[int, tuple[str, tuple[int, ...]]] = {}
    for table, part in parts.items():
        buses = {"spi": spec.spi, "i2c": spec.i2c}.get(part.bus)
        if buses:
            unit = _bus_unit(table, part, buses, spec)
            pair = part.bus_arguments()[:2]
            other, its = units.setdefault(unit, (table, pair)) if part.bus == "i2c" else ("", pair)
            if its != pair:
                raise Mistake(
                    f"these pins and the {other}'s belong to the same I2C unit, which can use only "
                    f"one pair. Share {spec.names[its[0]]} and {spec.names[its[1]]}.",
                    *(table, "sda", other, "sda"),
                )
    display = parts.get("display")
    remapped = display is not None and display.pins.get("mosi") == STM32_PB5
    if spec is CHIPS["stm32f103"] and remapped and 1 in units:
        # An erratum: once I2C1 is clocked, its alert signal takes PB5 from SPI1.
        other = units[1][0]
        raise Mistake(
            "these pins cannot be used while the display's mosi is PB5. Use PB11 and PB10.",
            *(other, "sda", "display", "mosi"),
        )
    _check_uses(parts, spec)
    _check_clashes(parts, spec)


def share_buses(parts: dict[str, Part]) -> None:
    """Parts on one I2C bus run at the slowest one's speed."""
    on_i2c = [part for part in parts.values() if part.bus == "i2c"]
    for part in on_i2c:
        mates = [other for other in on_i2c if other.pins["sda"] == part.pins["sda"]]
        part.settings["hertz"] = min(mate.settings["hertz"] for mate in mates)


def _bus_unit(table: str, part: Part, buses: Buses, spec: ChipSpec) -> int:
    keys = BUS_ARGUMENTS[part.bus][:2]
    pair = part.pins[keys[0]], part.pins[keys[1]]
    if pair in buses:
        return buses[pair]
    if pair[::-1] in buses:
        raise Mistake(
            f"{keys[0]} and {keys[1]} are the wrong way round for the {spec.title}. Swap them.",
            *(table, keys[0], table, keys[1]),
        )
    # Blame the pin that is on no bus at all, or else the second.
    wrong = 1 if any(possible[0] == pair[0] for possible in buses) else 0
    right = 1 - wrong
    fitting = [possible[wrong] for possible in buses if possible[right] == pair[right]]
    beside = f" when {keys[right]} is {spec.names[pair[right]]}" if fitting else ""
    choices = sorted(set(fitting or (possible[wrong] for possible in buses)) - set(spec.inside))
    raise Mistake(
        f"{spec.names[pair[wrong]]} cannot be {part.bus.upper()} {keys[wrong]} on the "
        f"{spec.title}{beside}. Use {listed(spec.names[pin] for pin in choices)}.",
        *(table, keys[wrong], table, keys[right]),
    )


def _check_uses(parts: dict[str, Part], spec: ChipSpec) -> None:
    uno_spi = spec is CHIPS["atmega328p"] and any(part.bus == "spi" for part in parts.values())
    for table, part in parts.items():
        for key, pin in part.wires():
            use = part.kind.leads[key].use
            if use is Use.ANALOGUE and spec.analogue is not None and pin not in spec.analogue:
                problem = (
                    f"cannot read a voltage. Use {spec.span(set(spec.analogue) - set(spec.inside))}"
                )
            elif use is not Use.ANALOGUE and pin in spec.input_only:
                problem = "has no output and no pull-up. Use another pin"
            elif uno_spi and pin == UNO_MISO and use is not Use.EDGES:
                problem = "is forced to be an input while SPI is on. Use another pin"
            elif uno_spi and pin == UNO_SS and (use is Use.EDGES or table == "keypad"):
                problem = "must stay an output while SPI is on. Use another pin"
            else:
                continue
            raise Mistake(f"{spec.names[pin]} {problem}.", table, key)


def _check_clashes(parts: dict[str, Part], spec: ChipSpec) -> None:
    users: dict[int, tuple[str, str]] = {}
    lines: dict[int, int] = {}
    taken = {pin for part in parts.values() for _, pin in part.wires()}
    for table, part in parts.items():
        for key, pin in part.wires():
            if pin in users and not _same_i2c(part, parts[users[pin][0]]):
                free = (
                    spec.span(set(spec.names) - taken - {*spec.input_only, *spec.inside}) or "none"
                )
                raise Mistake(
                    f"{spec.names[pin]} is used twice, by {'.'.join(users[pin])} and by "
                    f"{table}.{key}. Move one of them. Free pins: {free}.",
                    *(table, key, *users[pin]),
                )
            users[pin] = table, key
            if part.kind.leads[key].use is Use.EDGES:
                rival = lines.setdefault(spec.interrupt_line(pin), pin)
                if rival != pin:
                    raise Mistake(
                        f"{spec.names[pin]} and {spec.names[rival]} ({'.'.join(users[rival])}) "
                        "share one interrupt. Move one to a pin with another number.",
                        *(table, key, *users[rival]),
                    )


def _same_i2c(part: Part, other: Part) -> bool:
    shared = part.bus == other.bus == "i2c" and part is not other
    return shared and part.bus_arguments()[:2] == other.bus_arguments()[:2]
