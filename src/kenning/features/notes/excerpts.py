"""Short forms of a note's claim and of other text, for answers. Each cut is marked."""

from kenning.graph.snapshot import Snapshot
from kenning.model.notes import Note
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens

_LONGEST_LINE = 200
_LONGEST_CLAIM = 500


def claim_of(snapshot: Snapshot, note: Note) -> str:
    """A note's prose on one line, or its title if it has no more."""
    lines = split_lines(without_tokens(snapshot.file_text(note.path)))
    prose = (lines[at - 1] for at in note.prose if at <= len(lines))
    claim = " ".join(word for line in prose if not line.startswith("# ") for word in line.split()) or note.title
    return claim if len(claim) <= _LONGEST_CLAIM else f"{claim[:_LONGEST_CLAIM]}... `kenning read {note.id}` has more"


def shortened(line: str) -> str:
    """A line of code or of a commit's message, without any access token in it."""
    shown = without_tokens(line)
    return shown if len(shown) <= _LONGEST_LINE else shown[:_LONGEST_LINE] + "..."
