"""Portable: the hardware interface, and one implementation of it for each chip."""
