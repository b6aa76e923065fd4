"""Turns one table of a board file, over those it inherits, into a Part."""

from typing import Any

from breadcade.boards.board import Part
from breadcade.boards.catalogue import KINDS, table_names
from breadcade.boards.chips import ChipSpec
from breadcade.boards.kinds import Kind, Lead
from breadcade.boards.values import Mistake, is_off, listed, suggest, word

ALIASES = dict.fromkeys(("baudrate", "frequency", "freq", "speed", "hz"), "hertz") | {
    "addr": "address",
    "rotate": "rotation",
}
PART_NAMES = {"lcd1602": "hd44780", "gy521": "mpu6050", "ky040": "encoder", "ky023": "joystick"}
SPI_ONLY = {"dc", "cs", "mosi", "din"}


def read_part(table: str, written: list[Any], spec: ChipSpec) -> Part | None:
    """`written` is the table in each file that has it, the base first."""
    kind = None
    values: dict[str, Any] = {}
    try:
        for layer in written:
            if is_off(layer):
                kind, values = None, {}
                continue
            if not isinstance(layer, dict):
                raise Mistake(f"this should be one table: [{table}], then its keys, a line each.")
            before, kind = kind, _kind(table, layer, kind)
            if before and before is not kind:
                # Another part in the same socket keeps the wiring and none of the settings.
                same = before.bus == kind.bus
                values = {key: pin for key, pin in values.items() if same and key in kind.leads}
            values |= _named(layer, kind)
        return _part(kind, values, spec) if kind else None
    except Mistake as mistake:
        raise Mistake(str(mistake), table, *mistake.where) from None


def _kind(table: str, layer: dict[str, Any], before: Kind | None) -> Kind:
    kinds = [kind for kind in KINDS if kind.table == table]
    names = list(dict.fromkeys(kind.name for kind in kinds))
    if "part" in layer:
        name = word(str(layer["part"])).replace("-", "")
        name = PART_NAMES.get(name, name)
        if name not in names:
            raise Mistake(f'there is no {table} part "{name}". {suggest(name, names)}', "part")
    elif before or len(names) == 1:
        name = before.name if before else names[0]
    else:
        quoted = listed(f'"{name}"' for name in names)
        raise Mistake(f"which part is it? Add part = {quoted}.")
    buses = {kind.bus: kind for kind in kinds if kind.name == name}
    if SPI_ONLY & set(layer):
        bus = "spi"
    elif before and (before.name == name or "sda" not in layer):
        bus = before.bus
    else:
        bus = "i2c"
    return buses.get(bus) or next(iter(buses.values()))


def _named(layer: dict[str, Any], kind: Kind) -> dict[str, Any]:
    """The layer's values under their proper names."""
    known = [*kind.leads, *kind.settings]
    aliases = ALIASES | {alias: key for key, lead in kind.leads.items() for alias in lead.aliases}
    values = {}
    for written, value in layer.items():
        key = written if written in known else aliases.get(written, written)
        if key == "part":
            continue
        if key in ("chip", "extends", "runtime", "description") or key in table_names():
            raise Mistake("this belongs at the top of the file, above the first table.", written)
        if key in ("width", "height") and "size" in known:
            raise Mistake('give both at once, as size = "128x64".', written)
        if key not in known:
            raise Mistake(f"the {kind.name} has no such key. {suggest(key, known)}", written)
        if key in values:
            raise Mistake(f"this is another name for {key}, which is given too. Keep one.", written)
        values[key] = value
    return values


def _part(kind: Kind, values: dict[str, Any], spec: ChipSpec) -> Part:
    pins = {}
    settings = {key: s.default for key, s in kind.settings.items() if s.default is not None}
    for key in [*kind.leads, *kind.settings]:
        try:
            if key in values and key in kind.settings:
                settings[key] = kind.settings[key].read(values[key])
            elif key in values and not is_off(values[key]):
                pins[key] = _pins(kind.leads[key], values[key], spec)
        except Mistake as mistake:
            raise Mistake(str(mistake), key) from None
    missing = [key for key, lead in kind.leads.items() if not lead.optional and key not in pins]
    if missing:
        raise Mistake(f"the {kind.name} needs a pin for {listed(missing, 'and')}.")
    if kind.complete:
        kind.complete(settings, set(pins))
    return Part(kind, pins, settings)


def _pins(lead: Lead, value: object, spec: ChipSpec) -> int | tuple[int, ...]:
    if lead.count > 1 and not (isinstance(value, list) and len(value) == lead.count):
        raise Mistake(f"this should be a list of {lead.count} pins, in square brackets.")
    if lead.count != 1 and isinstance(value, list):
        return tuple(spec.pin(each) for each in value)
    return spec.pin(value)
