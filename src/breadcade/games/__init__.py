"""Portable: the bundled games, which use only the public API."""
