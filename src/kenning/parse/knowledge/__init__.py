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

_DECISION_FOLDER = r"(^|/)\.?(adrs?|(architecture[-_])?decisions?([-_]records|[-_]log)?)/"
_TEST_DATA = r"(^|/)(tests?|test[-_]?data|(__)?fixtures(__)?)/"
_RULES = (
    r"(^|/)(AGENTS\.md|CLAUDE\.md|\.claude/rules/.+\.md|\.cursor/rules/.+\.mdc?"
    r"|\.github/(copilot-instructions|instructions/.+\.instructions)\.md)$"
)


def place_of(path: str) -> Place | None:
    """What a file declares, if its path tells."""
    if is_stored(path):
        return Place.DOCUMENT if path.startswith(DOCUMENT) else Place.CAPTURE
    lower = path.lower()
    if lower.endswith(".toml"):
        return next((place for place in RECORDS if lower.startswith(place.folder)), None)
    if not lower.endswith((".md", ".markdown", ".mdc")):
        return None
    if re.search(_RULES, path) and not lower.startswith(Place.NOTE.folder):
        return Place.RULES
    if lower.endswith(".mdc"):
        return None
    if lower.startswith(Place.NOTE.folder):
        return None if lower.endswith("/readme.md") else Place.NOTE
    return Place.DECISION_RECORD if is_in_decision_folder(path) and is_numbered(path) else None


def is_record(path: str) -> bool:
    """Whether a file is a link, confirmation or distinction, of this project or of one inside it."""
    return KNOWLEDGE in path and place_of(path[path.rindex(KNOWLEDGE) :]) in RECORDS


def is_in_decision_folder(path: str) -> bool:
    """Whether a file lies in a folder that is named for decision records, and that is no test's data."""
    found = re.search(_DECISION_FOLDER, path.lower())
    return found is not None and not re.search(_TEST_DATA, path.lower()[: found.start() + 1])


def is_numbered(path: str) -> bool:
    """Whether a file is named as a decision record is."""
    return bool(re.search(r"(^|/)(adr[-_]?)?\d+[-_][^/]+$", path.lower())) and "template" not in path.lower()
