"""A test card for a newly wired board. docs/troubleshooting.md says how to read it."""

from breadcade.games.selftest.game import SelfTest

__all__ = ["SelfTest"]
