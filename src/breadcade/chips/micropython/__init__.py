"""The chip interface on stock MicroPython, and what rewritten code needs there."""

# Whether kernels are machine code. The build puts in the true value.
NATIVE = False
