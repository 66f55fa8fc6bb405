"""Numbers of things, in English."""


def counted(count: int, noun: str, separator: str = "") -> str:
    """A number of things, with a separator between its thousands."""
    return f"{count:{separator}} {noun if count == 1 else noun + 's'}"
