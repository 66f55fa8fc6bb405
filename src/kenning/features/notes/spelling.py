"""The regular spelling of the words that a user gives to a write."""

import re
import unicodedata

from kenning.model.errors import BadRequest
from kenning.model.ids import normal
from kenning.model.notes import Confirmer
from kenning.parse.knowledge.relations import relation_name
from kenning.text.secrets import without_tokens

_LONGEST_NAME = 80
"""In bytes. With its type and folder, a note's path then leaves room in the 260 characters that Windows allows."""


def word(typed: str, what: str) -> str:
    """A type or a relation."""
    regular = relation_name(typed)
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", regular):
        raise BadRequest(f"a {what} is one word of letters, digits and underscores, not {typed[:100]!r}")
    return regular


def note_name(typed: str, kind: str) -> str:
    """What follows the type in a new note's id. It is safe as a file's name on any system."""
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in normal(typed.lower()))
    name = "-".join(spaced.split()).removeprefix(f"{kind}-".replace("_", "-"))
    if not name or len(name.encode()) > _LONGEST_NAME:
        raise BadRequest(
            f"a note's name needs a letter or digit, and at most {_LONGEST_NAME} bytes; --title can be longer"
        )
    return name


def line(text: str) -> str:
    """A title, a status or a keyword."""
    return normal(" ".join(text.split()))


def reason(text: str) -> str:
    """The value of `--why`, on one line. It is committed, so it is kept without any access token."""
    return without_tokens(line(text))


def confirmer(by: str) -> Confirmer:
    """The value of `--by`."""
    if by.lower() not in tuple(Confirmer):
        raise BadRequest(f"a confirmation is by a person or a model, not {by!r}")
    return Confirmer(by.lower())
