from breadcade.sim.window.keyboard import US_KEYS


def get_scancode(key):
    """The scancode of a letter or digit on a US keyboard, and 0 for any other key."""
    return next((scancode for scancode, us_key in US_KEYS.items() if us_key == key), 0)
