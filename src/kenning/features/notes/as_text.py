"""Files that were once only text. What was confirmed of one then is judged as it was, until it is confirmed anew."""

from kenning.features.notes.substance import substance
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.ids import split_id
from kenning.model.notes import Confirmation
from kenning.parse.file import ParsedFile
from kenning.parse.fingerprints import fingerprint
from kenning.parse.languages import parse
from kenning.parse.specs import ONCE_TEXT, TEXT, spec_of

WORDS = "words1"
"""The scheme of a file that declares nothing."""


def was_text(snapshot: Snapshot, target: str) -> bool:
    """Whether an id lies in a file that is parsed now, and that an earlier Kenning did not parse."""
    path = split_id(target)[0]
    spec = snapshot.spec(path)
    return spec is not TEXT and (spec in ONCE_TEXT or spec_of(path) is TEXT) and snapshot.has_text(path)


def saw_text(confirmation: Confirmation, target: str) -> bool:
    """Whether a confirmation watches a file or a chunk by its words."""
    found = confirmation.contents.get(target) or confirmation.watched.get(target, "")
    return found.partition(":")[0] in (TEXT.scheme, WORDS)


def as_text(snapshot: Snapshot, path: str) -> ParsedFile:
    """A file with nothing but chunks."""
    text = snapshot.file_text(path)
    return ParsedFile.of_text(path, text, parse(path, text, TEXT.name).blocks)


def is_as_confirmed(confirmation: Confirmation, file: ParsedFile, block: Block, said: tuple[str, ...]) -> bool:
    """Whether such a file, or one of its chunks, has the words that it had. `said` are those of the note."""
    if block.id in confirmation.contents:
        return confirmation.contents[block.id] == fingerprint(TEXT.scheme, substance(file, said).text.split())
    scheme = TEXT.scheme if block.parent else WORDS
    return confirmation.watched[block.id] == fingerprint(scheme, file.text[block.begin : block.stop].split())
