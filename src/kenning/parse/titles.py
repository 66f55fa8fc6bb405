"""The export keys under which notes are known."""

ALIAS = "note:"
"""Comes before a note's id, or an id that it had, in lower case."""
SOURCE = "source:"
"""Comes before the name or address of a document that a note was made from."""
TITLE = "title:"
"""Comes before a `title_key`."""


def title_key(title: str) -> str:
    """A title's word stems, so that "marginal rate" finds "Marginal rates"."""
    from kenning.text.words import Vocabulary  # A lookup needs only the prefixes above.

    return " ".join(Vocabulary().terms(title))
