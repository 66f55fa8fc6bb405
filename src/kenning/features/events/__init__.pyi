from .changes import (
    BlockChanged as BlockChanged,
    Degraded as Degraded,
    Dropped as Dropped,
    Event as Event,
    IndexComplete as IndexComplete,
    NoteStale as NoteStale,
)
from .watching import Watch as Watch, changes_in as changes_in
