"""Snake as FPGA logic: the design, its board files, its build and its simulation."""
