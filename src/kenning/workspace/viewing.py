"""What the web view needs of a workspace, beyond its public operations."""

from collections.abc import Iterable, Sequence

from kenning.features import notes, review
from kenning.features.notes import Covered, NoteDocument, Region
from kenning.features.review import Annotated, Bases, Review
from kenning.features.search import REASON_PHRASES
from kenning.graph import refs
from kenning.graph.refs import FarEnd
from kenning.workspace import Workspace

__all__ = [
    "REASON_PHRASES",
    "FarEnd",
    "NoteDocument",
    "annotated_draft",
    "annotated_review",
    "documents",
    "entries",
    "far_ends",
    "likely_bases",
    "parse_problem",
    "regions",
]


def annotated_review(
    workspace: Workspace, rev: str | None, staged: bool, limit: int | None
) -> tuple[Review, Annotated]:
    """A review, and its diff with the notes beside the lines."""
    return workspace._source.read(lambda snapshot: review.annotated_review(snapshot, rev, staged, limit))


def likely_bases(workspace: Workspace) -> Bases:
    """The last commit's parent, and the branch that the present one has most likely left."""
    return workspace._source.read(review.likely_bases)


def annotated_draft(workspace: Workspace, paths: Iterable[str], limit: int | None) -> Annotated:
    """The same diff for some files of the workspace's draft."""
    return workspace._source.read(lambda snapshot: review.annotated_draft(snapshot, paths, limit))


def parse_problem(workspace: Workspace, path: str) -> str | None:
    """Why a file does not parse, if it does not."""
    file = workspace._source.read(lambda snapshot: snapshot.file(path))
    return file.problem if file else None


def far_ends(workspace: Workspace, id: str, out: bool) -> list[FarEnd]:
    """All of a block's neighbours on one side."""
    return workspace._source.read(lambda snapshot: refs.far_ends(snapshot, id, out))


def documents(workspace: Workspace, ids: Iterable[str]) -> dict[str, NoteDocument]:
    """Those of some blocks that are notes, as a person reads them."""
    return workspace._source.read(lambda snapshot: notes.documents(snapshot, list(ids)))


def entries(workspace: Workspace, folder: str) -> list[Covered]:
    """The folders and files in a folder, with their notes."""
    return workspace._source.read(lambda snapshot: notes.entries(snapshot, folder))


def regions(workspace: Workspace, folder: str, parts: Sequence[str]) -> list[Region]:
    """A map of a folder's parts."""
    return workspace._source.read(lambda snapshot: notes.regions(snapshot, folder, parts))
