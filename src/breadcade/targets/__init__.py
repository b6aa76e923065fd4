"""Building and flashing, one module a target."""
