"""Portable: the loop, the pad, drawing, sound, random numbers and saves."""
