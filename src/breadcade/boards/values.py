"""Readers for the kinds of value in a board file. Each returns the value or raises Mistake."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from breadcade.spelling import nearest

Reader = Callable[[Any], Any]

BUTTONS = {"up": 1, "down": 2, "left": 4, "right": 8, "a": 16, "b": 32, "start": 64}


class Mistake(Exception):
    """What is wrong with a value and how to fix it. `where` leads to it: table, then key."""

    def __init__(self, message: str, *where: str) -> None:
        super().__init__(message)
        self.where = where


def listed(names: Iterable[object], joint: str = "or") -> str:
    *rest, last = map(str, names)
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def suggest(word: str, names: Iterable[str]) -> str:
    names = list(names)
    close = nearest(word, names)
    return f'Did you mean "{close}"?' if close else f"Choose from {listed(names)}."


def shown(value: object) -> str:
    """The value as TOML would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f'"{value}"' if isinstance(value, str) else str(value)


def is_off(value: object) -> bool:
    """Whether this takes away a pin or a part."""
    return value is False or (isinstance(value, str) and value.strip().lower() == "none")


def word(value: object) -> str:
    if not isinstance(value, str):
        raise Mistake(f"{shown(value)} should be a name in quotes.")
    return value.strip().lower()


def whole(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*(\d{1,12}|0x[\da-f]{1,8})\s*", value, re.I):
        return int(value, 16 if "x" in value.lower() else 10)
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1 != 0:
        raise Mistake(f"{shown(value)} should be a whole number.")
    return int(value)


def between(low: int, high: int) -> Reader:
    def read(value: object) -> int:
        number = whole(value)
        if not low <= number <= high:
            raise Mistake(f"{number:,} is out of range. Use {low:,} to {high:,}.")
        return number

    return read


def one_of(*numbers: int) -> Reader:
    def read(value: object) -> int:
        if whole(value) not in numbers:
            raise Mistake(f"{shown(value)} should be {listed(numbers)}.")
        return whole(value)

    return read


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise Mistake(f"{shown(value)} should be true or false, without quotes.")
    return value


def pair(value: object) -> tuple[int, int]:
    """Two numbers, as [240, 135] or "240x135"."""
    numbers = re.split(r"[xX×*,]", value) if isinstance(value, str) else value
    if not isinstance(numbers, list) or len(numbers) != 2:
        raise Mistake(f'{shown(value)} should be two numbers, such as "240x135" or [2, 1].')
    return between(0, 320)(numbers[0]), between(0, 320)(numbers[1])


def address(*possible: int) -> Reader:
    """An I2C address. Modules often print it shifted left, with the read/write bit."""

    def read(value: object) -> int:
        number = whole(value)
        for meant in (number, number >> 1):
            if meant in possible:
                return meant
        if any(f"{meant:x}" == str(number) for meant in possible):
            raise Mistake(f"{number} is decimal. Addresses are hexadecimal: write 0x{number}.")
        choices = listed(f"0x{meant:02X}" for meant in possible)
        raise Mistake(f"this part cannot have the address 0x{number:02X}. Use {choices}.")

    return read


def remote_address(value: object) -> int:
    """Some tools print an ordinary NEC address with its complement above it, as 0xFF00."""
    number: int = between(0, 0xFFFF)(value)
    return number & 0xFF if number > 0xFF and (number >> 8 ^ number) & 0xFF == 0xFF else number


def button(value: object) -> int:
    name = word(value)
    if name not in BUTTONS:
        raise Mistake(f'the pad has no button "{name}". {suggest(name, BUTTONS)}')
    return BUTTONS[name]


def key_map(code: Reader, presets: dict[str, dict[str, Any]]) -> Reader:
    """A preset's name, or a table from buttons to keys, as (key's code, button) pairs."""

    def read(value: object) -> tuple[tuple[int, int], ...]:
        if not isinstance(value, dict):
            name = word(value)
            if name not in presets:
                raise Mistake(f'there is no key map "{name}". {suggest(name, presets)}')
            value = presets[name]
        buttons: dict[int, int] = {}
        for name, keys in value.items():
            for key in keys if isinstance(keys, list) else [keys]:
                if code(key) in buttons:
                    raise Mistake(f"the key {shown(key)} is used twice. Give {name} another.")
                buttons[code(key)] = button(name)
        if not buttons:
            raise Mistake("the key map is empty. Give at least one button a key.")
        return tuple(buttons.items())

    return read


def keypad_key(value: object) -> int:
    """A key's place on a 4x4 keypad, counted along the rows."""
    labels = list("123A456B789C*0#D")
    if str(value).upper() not in labels:
        raise Mistake(f"a keypad has no key {shown(value)}. Choose from {listed(labels)}.")
    return labels.index(str(value).upper())
