"""Which documents and captures an index lacks, or holds and should not."""

import json
from collections.abc import Iterator

from kenning.model.scope import Omission, Scope
from kenning.model.stored import is_stored
from kenning.parse.knowledge import STORED
from kenning.store.index.reader import Reader
from kenning.store.journal.timeline import Timeline, kind_of
from kenning.sync.update import PathChange


def is_forbidden(scope: Scope, path: str | None) -> bool:
    """Whether policy denies the file that a text was read from. Merely being out of the graph does not."""
    return bool(path and scope.omits(path.lstrip("/")) in (Omission.DENIED, Omission.SECRET))


def stored_changes(reader: Reader, timeline: Timeline, scope: Scope, cut: int | None = None) -> dict[str, PathChange]:
    """What would bring an index to the documents and captures of a cut, or of now."""
    held = dict(reader.details(*STORED))
    changes = dict.fromkeys(held, PathChange(None))
    for path, version, details in _wanted(timeline, scope, cut):
        if held.get(path) == details and (file := reader.file(path)) and file.version == version:
            del changes[path]
        elif (content := timeline.intact(version)) is not None:
            changes[path] = PathChange(content, details=details)
    return changes


def _wanted(timeline: Timeline, scope: Scope, cut: int | None) -> Iterator[tuple[str, str, dict[str, object]]]:
    from kenning.model.provenance import Provenance

    for kind in STORED:
        for record in timeline.live(kind.value, up_to=cut):
            # A record from elsewhere could name a file of the work tree, and so pass for one.
            if record.version and is_stored(record.subject) and kind_of(record.subject) == kind.value:
                details = json.loads(record.details)
                if Provenance.is_spelt_by(details) and not is_forbidden(scope, details.get("path")):
                    yield record.subject, record.version, details
