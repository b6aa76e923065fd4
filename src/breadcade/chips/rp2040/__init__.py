"""The RP2040, over its registers. MicroPython borrows `spi`, so this file imports nothing."""
