"""Stored saves, as the PC reads and writes them: its own, a board's, and export files."""
