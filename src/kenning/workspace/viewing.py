"""What the web view needs of a workspace, beyond its public operations."""

from collections.abc import Iterable, Sequence

from kenning.features import notes, review
from kenning.features.notes import Covered, NoteDocument, Region
from kenning.features.review import Annotated, Review
from kenning.workspace import Workspace

__all__ = ["NoteDocument", "annotated_draft", "annotated_review", "documents", "entries", "regions"]


def annotated_review(
    workspace: Workspace, rev: str | None, staged: bool, limit: int | None
) -> tuple[Review, Annotated]:
    """A review, and its diff with the notes beside the lines."""
    return workspace._source.read(lambda snapshot: review.annotated_review(snapshot, rev, staged, limit))


def annotated_draft(workspace: Workspace, paths: Iterable[str], limit: int | None) -> Annotated:
    """The same diff for some files of the workspace's draft."""
    return workspace._source.read(lambda snapshot: review.annotated_draft(snapshot, paths, limit))


def documents(workspace: Workspace, ids: Iterable[str]) -> dict[str, NoteDocument]:
    """Those of some blocks that are notes, as a person reads them."""
    return workspace._source.read(lambda snapshot: notes.documents(snapshot, list(ids)))


def entries(workspace: Workspace, folder: str) -> list[Covered]:
    """The folders and files in a folder, with their notes."""
    return workspace._source.read(lambda snapshot: notes.entries(snapshot, folder))


def regions(workspace: Workspace, folder: str, parts: Sequence[str]) -> list[Region]:
    """A map of a folder's parts."""
    return workspace._source.read(lambda snapshot: notes.regions(snapshot, folder, parts))
