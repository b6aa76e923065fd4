"""Portable: one file a part, written against chips.base."""
