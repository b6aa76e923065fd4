"""CPython's Unicode tables, cut down to the characters and methods that a game can use.

chips/micropython/polyfills/config.py describes the formats.
"""

import functools
import sys
from collections.abc import Callable, Sequence

from breadcade.targets.micropython.features import Features

MAX_RUN_LENGTH = 255
# No character above this has a case.
CASED_LIMIT = 0x20000


def _is_cased(character: str) -> bool:
    return character.islower() or character.istitle()


def _is_case_ignorable(character: str) -> bool:
    """`lower` skips such a character when it decides whether a sigma ends a word."""
    is_skipped = f"A{character}Σ".lower().endswith("ς")
    return is_skipped and f"AΣ{character}".lower()[1] == "ς"


LOWERING_METHODS = "lower capitalize title swapcase"
# Each table, with the function that defines it and the methods of `str` that read it.
PROPERTIES: dict[str, tuple[Callable[[str], bool], str]] = {
    "ALPHA": (str.isalpha, "isalpha"),
    "ALNUM": (str.isalnum, "isalnum"),
    "DECIMAL": (str.isdecimal, "isdecimal"),
    "DIGIT": (str.isdigit, "isdigit"),
    "NUMERIC": (str.isnumeric, "isnumeric"),
    "SPACE": (str.isspace, "isspace strip lstrip rstrip split rsplit"),
    "PRINTABLE": (str.isprintable, "isprintable"),
    "UPPERCASE": (str.isupper, "isupper swapcase"),
    "LOWERCASE": (str.islower, "islower istitle swapcase"),
    "CASED": (_is_cased, f"isupper islower istitle {LOWERING_METHODS}"),
    "CASE_IGNORABLE": (_is_case_ignorable, LOWERING_METHODS),
    "IDENTIFIER_START": (str.isidentifier, "isidentifier"),
    "IDENTIFIER_PART": (lambda character: f"a{character}".isidentifier(), "isidentifier"),
}
MAPPINGS: dict[str, tuple[Callable[[str], str], str]] = {
    "TO_UPPER": (str.upper, "upper swapcase"),
    "TO_LOWER": (str.lower, LOWERING_METHODS),
    "TO_TITLE": (str.title, "capitalize title"),
    "TO_FOLDED": (str.casefold, "casefold"),
}


def build_tables(features: Features) -> dict[str, object]:
    """A table is empty if the game mentions no method that reads it."""
    used = features.mentioned_names | ({"isprintable"} if features.has_repr_polyfill else set())
    codes = _list_code_points(features)
    tables: dict[str, object] = {}
    for name, (_, methods) in PROPERTIES.items():
        tables[name] = _encode_property(name, codes if used & set(methods.split()) else ())
    for name, (_, methods) in MAPPINGS.items():
        tables[name] = _encode_mapping(name, codes if used & set(methods.split()) else ())
    return tables


def _list_code_points(features: Features) -> Sequence[int]:
    if features.has_arbitrary_text:
        return range(sys.maxunicode + 1)
    characters = features.special_characters | set(map(chr, range(128)))
    pending = list(characters)
    while pending:
        character = pending.pop()
        converted = {*convert(character) for convert, _ in MAPPINGS.values()}
        converted.update("ς" if character == "Σ" else "")
        pending += converted - characters
        characters |= converted
    return tuple(sorted(map(ord, characters)))


@functools.cache
def _encode_property(name: str, codes: Sequence[int]) -> bytes:
    has_property, _ = PROPERTIES[name]
    toggles: list[bytes] = []
    is_set = False
    for code in codes:
        if has_property(chr(code)) != is_set:
            is_set = not is_set
            toggles.append(code.to_bytes(3))
    return b"".join(toggles)


@functools.cache
def _encode_mapping(name: str, codes: Sequence[int]) -> tuple[bytes, str]:
    convert, _ = MAPPINGS[name]
    runs: list[list[int]] = []
    expansions = ""
    for code in codes[:CASED_LIMIT]:
        result = convert(chr(code))
        if len(result) > 1:
            expansions += f"\0{chr(code)}{result}"
        elif ord(result) != code and not (runs and _extend_run(runs[-1], code, ord(result))):
            runs.append([code, ord(result), 1, 1])
    encoded = [
        first.to_bytes(3) + target.to_bytes(3) + bytes(rest) for first, target, *rest in runs
    ]
    return b"".join(encoded), expansions and expansions + "\0"


def _extend_run(run: list[int], code: int, converted: int) -> bool:
    first, target, count, step = run
    step = min(code - first, 2) if count == 1 else step
    distance = count * step
    if (code, converted) != (first + distance, target + distance) or count == MAX_RUN_LENGTH:
        return False
    run[2:] = count + 1, step
    return True
