"""Facts about the game. The build generates this module, and drops each `if` on a false flag."""

# Text outside ASCII or an exception may reach `repr`, which MicroPython formats differently.
HAS_REPR_POLYFILL: bool = False
HAS_NAMED_TUPLES: bool = False
# An IntEnum or StrEnum whose members are objects rather than plain values.
HAS_INT_MEMBERS: bool = False
HAS_STR_MEMBERS: bool = False
# Those members, or a subclass of `str`: a key may equal a string without being one.
HAS_STR_SUBCLASSES: bool = False
# Enum members that are objects, or named tuples, may be ordered against plain values.
HAS_MIXED_ORDERING: bool = False
# A subclass of `int` or `float` that is not an enum.
HAS_NUMBER_SUBCLASSES: bool = False
# An enum's `__new__` or `__init__` assigns `_value_`.
SETS_ENUM_VALUE: bool = False
# `frozendict`, `OrderedDict` or a subclass of `dict`.
HAS_MAPPING_CLASSES: bool = False
# An `except` clause can catch the error from an assignment to a frozen field.
CATCHES_ATTRIBUTE_ERROR: bool = False

# Character properties: the sorted code points, 3 bytes each, at which the property toggles.
ALPHA: bytes = b""
ALNUM: bytes = b""
DECIMAL: bytes = b""
DIGIT: bytes = b""
NUMERIC: bytes = b""
SPACE: bytes = b""
PRINTABLE: bytes = b""
UPPERCASE: bytes = b""
LOWERCASE: bytes = b""
CASED: bytes = b""
CASE_IGNORABLE: bytes = b""
IDENTIFIER_START: bytes = b""
IDENTIFIER_PART: bytes = b""

# Case mappings: sorted runs of (first: 3 bytes, target: 3, count: 1, step: 1), and a string that
# holds "\0", a character and its replacement for each one that expands.
TO_UPPER: tuple[bytes, str] = b"", ""
TO_LOWER: tuple[bytes, str] = b"", ""
TO_TITLE: tuple[bytes, str] = b"", ""
TO_FOLDED: tuple[bytes, str] = b"", ""
