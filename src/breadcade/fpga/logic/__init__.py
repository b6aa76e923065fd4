"""The design in Amaranth, free of any maker's primitives. `design.Snake` joins it up."""
