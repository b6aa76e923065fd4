"""`format`, `str.format` and `%`.

MicroPython rounds halves upwards, counts widths in bytes, and ignores several options.
"""

import math
from typing import Any

from breadcade.chips.micropython.lowered import Row, plain
from breadcade.chips.micropython.polyfills import config
from breadcade.chips.micropython.polyfills.representation import to_ascii, to_repr, to_str
from breadcade.chips.micropython.polyfills.subclasses import unwrap_number

MANTISSA_BITS = 53


def _round_scaled(number: Any, places: int) -> int:
    """`number * 10**places`, rounded exactly, with ties to even."""
    numerator, denominator = number, 1
    if type(number) is float:
        fraction, exponent = math.frexp(number)
        numerator = int(math.ldexp(fraction, MANTISSA_BITS)) << max(exponent, 0)
        denominator <<= MANTISSA_BITS - min(exponent, 0)
    denominator *= 10 ** max(-places, 0)
    quotient, remainder = divmod(numerator * 10 ** max(places, 0), denominator)
    return int(quotient + (2 * remainder + (quotient & 1) > denominator))


def _format_fixed(number: Any, places: int) -> str:
    digits = str(_round_scaled(number, places))
    digits = "0" * (places + 1 - len(digits)) + digits
    point = len(digits) - places
    return digits[:point] + "." + digits[point:]


def _format_float(number: Any, code: str, precision: int, is_alternate: bool) -> str:
    """`number` is not negative, `code` is lower case, and `precision` is -1 if absent."""
    if type(number) is float and not (math.isfinite(number) and (code or precision >= 0)):
        text = str(number)
        return text.replace("e", ".e") if is_alternate and "." not in text else text
    precision = 6 if precision < 0 else precision
    suffix = ""
    if code in ("f", "%"):
        text = _format_fixed(number, precision)
    else:
        places = precision if code == "e" else max(precision - 1, 0)
        # An estimate that is never too high.
        exponent = (math.frexp(number)[1] - 1) * 30103 // 100000 - 1 if number else 0
        while len(digits := str(_round_scaled(number, places - exponent))) > places + 1:
            exponent += 1
        if code != "e" and -4 <= exponent < places + bool(code):
            text = _format_fixed(number, places - exponent)
        else:
            text = digits[0] + "." + digits[1:] + "0" * (places + 1 - len(digits))
            suffix = f"e{exponent:+03}"
        if code != "e" and not is_alternate:
            text = text.rstrip("0")
        if not code and not suffix and text[-1] == ".":
            text += "0"
    return (text if is_alternate else text.rstrip(".")) + suffix


def _count_digits(text: str, digits: str = "0123456789") -> int:
    count = 0
    while count < len(text) and text[count] in digits:
        count += 1
    return count


def _take_option(spec: str, options: str) -> tuple[str, str]:
    return (spec[0], spec[1:]) if spec and spec[0] in options else ("", spec)


def _take_number(spec: str) -> tuple[int, str]:
    count = _count_digits(spec)
    return int(spec[:count] or -1), spec[count:]


def _group_digits(digits: str, separator: str, size: int, width: int) -> str:
    """Zeros that pad `digits` to `width` are grouped too."""
    while len(digits) + (len(digits) - 1) // size < width:
        digits = "0" + digits
    ends = range((len(digits) - 1) % size + 1, len(digits) + 1, size)
    return separator.join([digits[max(end - size, 0) : end] for end in ends])


def _pad(prefix: str, text: str, fill: str, align: str, width: int) -> str:
    spare = width - len(prefix) - len(text)
    if align == "=":
        return prefix + fill * spare + text
    left = spare * "<^>".index(align) // 2
    return fill * left + prefix + text + fill * (spare - left)


def _convert(value: Any, conversion: str) -> str:
    if config.HAS_REPR_POLYFILL:
        return (to_str if conversion == "s" else to_repr if conversion == "r" else to_ascii)(value)
    return str(value) if conversion == "s" else repr(value)


def _get_formatted_value(value: Any) -> Any:
    """An IntEnum's member is formatted as its value, and an `(int, Enum)`'s as its name."""
    return value if plain(value) is value or str(value) != str(plain(value)) else plain(value)


def format_value(value: Any, spec: str = "") -> str:
    if not spec:
        if config.HAS_REPR_POLYFILL:
            return to_str(value)
        return str(value)
    if config.HAS_INT_MEMBERS:
        value = _get_formatted_value(value)
    if config.HAS_NUMBER_SUBCLASSES:
        value = unwrap_number(value)
    fill = ""
    if len(spec) > 1 and spec[1] in "<^>=":
        fill, spec = spec[0], spec[1:]
    align, spec = _take_option(spec, "<^>=")
    sign, spec = _take_option(spec, "+- ")
    positive_zero, spec = _take_option(spec, "z")
    alternate, spec = _take_option(spec, "#")
    zero, spec = _take_option(spec, "0")
    width, spec = _take_number(spec)
    separator, spec = _take_option(spec, ",_")
    precision, spec = _take_number(_take_option(spec, ".")[1])
    fraction_separator, code = _take_option(spec, ",_")
    fill = fill or zero or " "
    if code == "c":
        return _pad("", chr(value), fill, align or ">", width)
    if not isinstance(value, int | float | bool):
        if code not in ("", "s"):
            raise ValueError(f"unknown format code '{code}' for {type(value).__name__}")
        text = str(value)
        return _pad("", text if precision < 0 else text[:precision], fill, align or "<", width)

    align = align or ("=" if zero else ">")
    is_float = isinstance(value, float)
    is_negative = math.copysign(1, value) < 0 if is_float else value < 0
    prefix, group_size = "", 3
    if not is_float and code in ("b", "o", "x", "X"):
        text = ("{:" + code + "}").format(abs(value))
        prefix, group_size = alternate and "0" + code, 4
    elif not is_float and code in ("", "d", "n"):
        text = str(abs(value))
    elif code.lower() in ("", "e", "f", "g", "n", "%"):
        number = abs(value) * (100 if code == "%" else 1)
        text = _format_float(number, code.lower(), precision, bool(alternate))
        is_negative = is_negative and not (positive_zero and float(text) == 0)
        text = text.upper() if code.isupper() else text + "%" * (code == "%")
    else:
        raise ValueError(f"unknown format code '{code}' for {type(value).__name__}")
    prefix = ("-" if is_negative else sign.strip("-")) + prefix
    if fraction_separator and "." in text:
        start = text.index(".") + 1
        end = start + _count_digits(text[start:])
        groups = [text[index : min(index + 3, end)] for index in range(start, end, 3)]
        text = text[:start] + fraction_separator.join(groups) + text[end:]
    count = len(text) if group_size == 4 else _count_digits(text)
    if separator and count:
        padded = width - len(prefix) - len(text) + count if fill + align == "0=" else 0
        text = _group_digits(text[:count], separator, group_size, padded) + text[count:]
    return _pad(prefix, text, fill, align, width)


def prepare_field(value: Any, fill: str, align: str, width: int) -> Any:
    """A Template pads integers and strings itself, but would format a float as `g`."""
    if type(value) is int or type(value) is str or type(value) is bool:
        return value
    return _convert_field(value, fill, align, width)


def _convert_field(value: Any, fill: str, align: str, width: int) -> Any:
    if config.HAS_INT_MEMBERS:
        value = _get_formatted_value(value)
    if type(value) is not float:
        return value if type(value) is int else str(value)
    text = str(value)
    sign = "-" * (text[0] == "-")
    return _pad(sign, text[len(sign) :], fill, align, width)


def _look_up_field(field: str, arguments: Any, keywords: Any, next_index: list[int]) -> Any:
    name, *path = field.replace("[", ".[").split(".")
    if not name:
        name = str(next_index[0])
        next_index[0] += 1
    value = arguments[int(name)] if name.isdigit() else keywords[name]
    for step in path:
        key = step[1:-1]
        value = (
            value[int(key) if key.isdigit() else key] if step[0] == "[" else getattr(value, step)
        )
    return value


def _format_fields(pattern: str, arguments: Any, keywords: Any, next_index: list[int]) -> str:
    parts = []
    while "{" in pattern:
        literal, _, pattern = pattern.partition("{")
        parts.append(literal.replace("}}", "}"))
        if pattern.startswith("{"):
            parts.append("{")
            pattern = pattern[1:]
            continue
        end = pattern.index("}")
        while pattern[:end].count("{") > pattern[:end].count("}"):
            end = pattern.index("}", end + 1)
        field, _, spec = pattern[:end].partition(":")
        field, _, conversion = field.partition("!")
        value = _look_up_field(field, arguments, keywords, next_index)
        value = _convert(value, conversion) if conversion else value
        parts.append(format_value(value, _format_fields(spec, arguments, keywords, next_index)))
        pattern = pattern[end + 1 :]
    return "".join(parts) + pattern.replace("}}", "}")


def bind_format(pattern: Any) -> Any:
    if type(pattern) is not str:
        return pattern.format
    return lambda *arguments, **keywords: _format_fields(pattern, arguments, keywords, [0])


def bind_format_map(pattern: Any) -> Any:
    if type(pattern) is not str:
        return pattern.format_map
    return lambda mapping: _format_fields(pattern, (), mapping, [0])


def _format_conversion(value: Any, flags: str, width: int, precision: int, code: str) -> str:
    align = "<" if "-" in flags or width < 0 else ">"
    width = abs(width)
    if code in "srac":
        text = chr(value) if code == "c" and type(value) is not str else value
        text = text if code == "c" else _convert(value, code)
        return _pad(
            "", text if precision < 0 or code == "c" else text[:precision], " ", align, width
        )
    options = ("+" if "+" in flags else " " * (" " in flags)) + "#" * ("#" in flags)
    fill, align = ("0", "=") if "0" in flags and align == ">" else (" ", align)
    if code in "eEfFgG":
        spec = f"{fill}{align}{options}{width or ''}.{6 if precision < 0 else precision}{code}"
        return format_value(value, spec)
    if type(value) is str:
        raise TypeError(f"%{code} format: a number is required, not str")
    code = code if code in "oxX" else "d"
    text = format_value(int(value), options + code)
    digits = format_value(abs(int(value)), code)
    prefix = text[: len(text) - len(digits)]
    return _pad(prefix, "0" * (precision - len(digits)) + digits, fill, align, width)


def apply_modulo(pattern: Any, operand: Any) -> Any:
    return _format_percent(pattern, operand) if type(pattern) is str else pattern % operand


def _format_percent(pattern: str, operand: Any) -> str:
    is_tuple = isinstance(operand, tuple)
    if config.HAS_NAMED_TUPLES:
        is_tuple = is_tuple or isinstance(operand, Row)
    values = list(operand) if is_tuple else [operand]
    parts = []
    while "%" in pattern:
        literal, _, pattern = pattern.partition("%")
        parts.append(literal)
        if pattern.startswith("%"):
            parts.append("%")
            pattern = pattern[1:]
            continue
        if pattern.startswith("("):
            key, _, pattern = pattern[1:].partition(")")
            values = [operand[key]]
        count = _count_digits(pattern, "-+ #0")
        flags, pattern = pattern[:count], pattern[count:]
        width, pattern = _take_size(pattern, values)
        precision = -1
        if pattern.startswith("."):
            precision, pattern = _take_size(pattern[1:], values)
        code, pattern = _take_option(_take_option(pattern, "hlL")[1], "sracdiuoxXeEfFgG")
        if not code:
            raise ValueError("unsupported format character")
        if not values:
            raise TypeError("not enough arguments for format string")
        parts.append(_format_conversion(values.pop(0), flags, width, precision, code))
    if values and not hasattr(operand, "keys"):
        raise TypeError("not all arguments converted during string formatting")
    return "".join(parts) + pattern


def _take_size(pattern: str, values: list[Any]) -> tuple[int, str]:
    if pattern.startswith("*"):
        return values.pop(0), pattern[1:]
    size, pattern = _take_number(pattern)
    return max(size, 0), pattern
