"""The files that declare knowledge: notes, the records beside them, decision records and agents' rules."""

import re
from enum import StrEnum

from kenning.model.scope import KNOWLEDGE
from kenning.model.stored import DOCUMENT, is_stored


class Place(StrEnum):
    """What a file's path says that it declares. A record's value is its folder in `.knowledge/`."""

    NOTE = "entities"
    LINK = "links"
    CONFIRMATION = "confirmations"
    DISTINCTION = "distinct"
    DECISION_RECORD = "decision record"
    RULES = "rules"
    DOCUMENT = "document"
    CAPTURE = "capture"

    @property
    def folder(self) -> str:
        """Where Kenning writes such files."""
        return f"{KNOWLEDGE}{self}/"


RECORDS = (Place.LINK, Place.CONFIRMATION, Place.DISTINCTION)
NOTES = (Place.NOTE, Place.DECISION_RECORD, Place.RULES)
STORED = (Place.DOCUMENT, Place.CAPTURE)
PASSAGE_BEGIN, PASSAGE_END = "<!-- kenning:begin -->", "<!-- kenning:end -->"
"""The lines around what `init` adds to an agent's rules. That is about Kenning, so it is no part of the note."""

_DECISION_RECORD = r"(^|/)(adrs?|(architecture[-_])?decisions?([-_]records|[-_]log)?)/(.*/)?(adr[-_]?)?\d+[-_][^/]+$"


def place_of(path: str) -> Place | None:
    """What a file declares, if anything."""
    if is_stored(path):
        return Place.DOCUMENT if path.startswith(DOCUMENT) else Place.CAPTURE
    lower = path.lower()
    if lower.endswith(".toml"):
        return next((place for place in RECORDS if lower.startswith(place.folder)), None)
    if not lower.endswith((".md", ".markdown")):
        return None
    if lower.startswith(Place.NOTE.folder):
        return None if lower.endswith("/readme.md") else Place.NOTE
    if path.rpartition("/")[2] in ("AGENTS.md", "CLAUDE.md"):
        return Place.RULES
    return Place.DECISION_RECORD if re.search(_DECISION_RECORD, lower) and "template" not in lower else None
