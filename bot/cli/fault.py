"""A problem that the host can mend."""


class Fault(Exception):
    """Says what is wrong and what to do about it. It is printed with no traceback."""
