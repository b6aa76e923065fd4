"""Keys are bound by position, and labelled as the user's keyboard layout labels them."""

import string

import pygame

# The keycode that a US layout has at each letter's and digit's position.
US_KEYS = {
    getattr(pygame, f"KSCAN_{character.upper()}"): ord(character)
    for character in string.ascii_lowercase + string.digits
}
# Latin, Greek and Cyrillic. Keyboards for other scripts also carry the US labels.
LABELLED_KEYCODES = range(0x21, 0x460)
SCANCODE_COUNT = 512


def get_us_key(event: pygame.Event) -> int:
    """The keycode that a US layout gives to the key of `event`.

    Keys such as Esc and the arrows are the same in every layout, and follow the user's remapping.
    """
    if event.scancode in US_KEYS:
        return US_KEYS[event.scancode]
    return pygame.K_UNKNOWN if event.key in US_KEYS.values() else int(event.key)


def read_labels() -> dict[str, str]:
    """Map the US label of each letter and digit key to its label in the current layout."""
    # Indexing this by a keycode is pygame's only way to ask SDL for that keycode's scancode.
    scancodes = pygame.key.ScancodeWrapper(range(SCANCODE_COUNT))  # type: ignore[arg-type]
    return {
        chr(US_KEYS[scancode]).upper(): chr(keycode).upper()[0]
        for keycode in LABELLED_KEYCODES
        if (scancode := scancodes[keycode]) in US_KEYS
    }
