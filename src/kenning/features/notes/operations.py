"""The `note` commands, as `Workspace.note`."""

from kenning.features.notes import identity
from kenning.features.notes.author import Author, Written
from kenning.features.notes.library import Library
from kenning.features.notes.listing import NoteItem, list_notes
from kenning.features.notes.similarity import Duplicate, duplicates
from kenning.features.notes.suggesting import Suggestion, suggest
from kenning.features.notes.wording import Wording
from kenning.graph.source import Source
from kenning.model.arguments import Several, each
from kenning.model.results import Listing


class Notes:
    """The notes of one workspace."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def new(
        self,
        type: str,
        name: str,
        *,
        anchor: Several = (),
        text: str | None = None,
        title: str | None = None,
        status: str | None = None,
        keyword: Several = (),
        quote: Several = (),
        forbid: Several = (),
        expect: Several = (),
        except_: Several = (),
        by: str = "model",
        origin: str = "user",
    ) -> Written:
        """Write the note `<type>-<name>`, and confirm what it anchors. `by` is `person` or `model`."""
        wording = Wording(title, text, status, *map(each, (keyword, anchor, quote, forbid, expect, except_)))
        return self._source.write(
            lambda snapshot: Author(snapshot).new(type, name, wording, by, origin), by, "note new"
        )

    def list(
        self,
        *,
        for_: Several = (),
        type: Several = (),
        freshness: Several = (),
        orphans: bool = False,
        limit: int | None = 50,
    ) -> Listing[NoteItem]:
        """The notes, or those that cover some paths or ids and their neighbours."""
        filters = each(for_), each(type), each(freshness)
        return self._source.read(lambda snapshot: list_notes(snapshot, *filters, orphans, limit))

    def edit(
        self,
        id: str,
        *,
        anchor: Several = (),
        unanchor: Several = (),
        text: str | None = None,
        title: str | None = None,
        status: str | None = None,
        keyword: Several = (),
        quote: Several = (),
        forbid: Several = (),
        expect: Several = (),
        except_: Several = (),
    ) -> Written:
        """Change some parts of a note, and keep every other byte."""
        wording = Wording(title, text, status, *map(each, (keyword, anchor, quote, forbid, expect, except_)))
        return self._source.write(
            lambda snapshot: Author(snapshot).edit(id, wording, each(unanchor)), reason="note edit"
        )

    def remove(self, id: str) -> Written:
        """Delete a note, its confirmations, and the links to it."""
        return self._source.write(lambda snapshot: identity.remove(Author(snapshot), id), reason="note remove")

    def suggest(self, *, limit: int | None = 20) -> Listing[Suggestion]:
        """Notes that commits and comments ask for, anchors that notes seem to lack, and busy code with no note."""
        return self._source.read(lambda snapshot: suggest(snapshot, limit))

    def duplicates(self, *, limit: int | None = 20) -> Listing[Duplicate]:
        """Pairs of notes whose titles are alike."""
        return self._source.read(lambda snapshot: duplicates(Library(snapshot), limit))

    def merge(self, id: str, into: str) -> Written:
        """Fold one note into another. Its id goes on working."""
        return self._source.write(lambda snapshot: identity.merge(Author(snapshot), id, into), reason="note merge")

    def distinct(self, a: str, b: str) -> Written:
        """Record that two notes are not duplicates."""
        return self._source.write(lambda snapshot: identity.distinct(Author(snapshot), a, b), reason="note distinct")
