"""How Java's names are spelt as symbols and keys."""

from collections.abc import Iterable

from kenning.parse import chains

CONSTRUCTOR = "<init>"


def method(name: str) -> str:
    """A method's symbol, which no field or variable of its name hides."""
    return chains.tagged(name, "method")


def package_key(segments: Iterable[str]) -> str:
    """The key of a package, or of a class in it."""
    return ".".join(("java:", *segments))
