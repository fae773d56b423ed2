"""War itself. Standard library only: no clock, I/O or Discord."""
