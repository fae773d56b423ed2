"""The values that every layer speaks. No I/O, and no rule of who may do what."""
