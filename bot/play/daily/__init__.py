"""The daily deal: its game, the tries at it, and sharing a score."""
