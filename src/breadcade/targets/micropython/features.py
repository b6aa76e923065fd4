"""What the user's modules use, which decides the polyfills that a build needs."""

from dataclasses import dataclass, field


@dataclass
class Features:
    # Every name and attribute that the user's code reads, and those that it defines.
    mentioned_names: set[str] = field(default_factory=set)
    defined_names: set[str] = field(default_factory=set)
    # The characters in string literals on which MicroPython's `str` methods are wrong.
    special_characters: set[str] = field(default_factory=set)
    # Text is made from code points or read from outside, so it can hold any character.
    has_arbitrary_text: bool = False
    has_repr_polyfill: bool = False
    has_named_tuples: bool = False
    has_mapping_classes: bool = False
    has_str_subclasses: bool = False
    # A subclass of `int`, `float`, `str` or `tuple` that is not an enum.
    has_immutable_subclasses: bool = False
    has_number_subclasses: bool = False
    # A `%` pattern is stored for later use, so any `%` may be a format.
    has_stored_patterns: bool = False
    # The order of some function's `**keywords` can affect the result.
    observes_keyword_order: bool = False
    catches_attribute_error: bool = False

    @property
    def has_unicode(self) -> bool:
        return self.has_arbitrary_text or bool(self.special_characters)
