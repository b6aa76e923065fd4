"""Display drivers."""
