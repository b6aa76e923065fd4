"""Typed access to the fields of a parsed file, with errors that name the file and the field."""

import math
import re
import reprlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from breadcade.assets.files import refusal
from breadcade.assets.tiled.document import Colour, Point
from breadcade.errors import UserError

NUMBER_PATTERN = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
INTEGER_PATTERN = re.compile(r"\s*[-+]?\d{1,20}\s*", re.ASCII)
COLOUR_PATTERN = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})", re.IGNORECASE)
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Record:
    """A JSON object, or an XML element in the same layout. Any scalar may be given as a string.

    A getter whose `default` is None raises UserError if the field is absent.
    """

    fields: dict[str, Any]
    path: Path
    location: str = ""  # for errors, such as "layer 'walls', object 7"

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def make_error(self, message: str) -> UserError:
        return refusal(self.path, f"{self.location}: {message}" if self.location else message)

    def make_value_error(self, key: str, expected: str) -> UserError:
        return self.make_error(f"{key} must be {expected}, not {reprlib.repr(self.fields[key])}")

    def make_child(self, fields: object, label: str) -> Record:
        if not isinstance(fields, dict):
            raise self.make_error(f"{label} must be a JSON object, not {reprlib.repr(fields)}")
        return Record(fields, self.path, f"{self.location}, {label}" if self.location else label)

    def get_value(self, key: str, default: Any = None) -> Any:
        if key in self:
            return self.fields[key]
        # JavaScript exporters write NaN as null, which must not become a default.
        if key in self.fields and isinstance(default, int | float):
            raise self.make_error(f"{key} must have a value, not null")
        if default is None:
            raise self.make_error(f"the required field '{key}' is missing")
        return default

    def get_string(self, key: str, default: str | None = None) -> str:
        value = self.get_value(key, default)
        if not isinstance(value, str):
            raise self.make_value_error(key, "a string")
        return value

    def get_choice(self, key: str, *choices: str) -> str:
        """The first of `choices` is the default."""
        value = self.get_string(key, "") or choices[0]
        if value not in choices:
            raise self.make_value_error(key, f"one of {', '.join(filter(None, choices))}")
        return value

    def get_float(self, key: str, default: float | None = None) -> float:
        text = str(self.get_value(key, default))
        if not NUMBER_PATTERN.fullmatch(text) or not math.isfinite(float(text)):
            raise self.make_value_error(key, "a finite number")
        return float(text)

    def get_int(self, key: str, default: int | None = None, minimum: int | None = None) -> int:
        text = str(self.get_value(key, default))
        number = int(text) if INTEGER_PATTERN.fullmatch(text) else self.get_float(key, default)
        if number % 1:
            raise self.make_value_error(key, "an integer")
        if minimum is not None and number < minimum:
            raise self.make_value_error(key, f"at least {minimum}")
        return int(number)

    def get_bool(self, key: str, default: bool = False) -> bool:
        text = str(self.get_value(key, default)).lower()
        if text not in BOOLEANS:
            raise self.make_value_error(key, "true, false, 1 or 0")
        return BOOLEANS[text]

    def get_point(self, key_prefix: str = "", default: float = 0) -> Point:
        return Point(*(self.get_float(key_prefix + axis, default) for axis in "xy"))

    def get_colour(self, key: str) -> Colour | None:
        text = self.get_string(key, "")
        if not text:
            return None
        match = COLOUR_PATTERN.fullmatch(text)
        if not match:
            raise self.make_value_error(key, "a colour, as #RRGGBB or #AARRGGBB")
        return Colour(int(match[2], 16), int(match[1] or "ff", 16))

    def get_record(self, key: str) -> Record:
        """An absent field gives an empty record."""
        return self.make_child(self.fields.get(key) or {}, key)

    def get_records(self, key: str, noun: str) -> list[Record]:
        """The items of an array. Errors call each by `noun`, and its name, ID or index."""
        items = self.get_value(key, [])
        if not isinstance(items, list):
            raise self.make_value_error(key, "an array")
        records = []
        for index, item in enumerate(items):
            identifier = (
                (item.get("name") or item.get("id", index)) if type(item) is dict else index
            )
            label = str(identifier) if str(identifier).isdigit() else reprlib.repr(identifier)
            records.append(self.make_child(item, f"{noun} {label}"))
        return records
