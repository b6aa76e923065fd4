"""The desktop window, on pygame-ce."""
