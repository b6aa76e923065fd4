"""Input drivers."""
