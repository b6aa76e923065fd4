"""From typed code to C: storage for what is read, then expressions, functions and the file."""
