"""The simulator: the real drivers, over virtual wires, into models of the parts."""
