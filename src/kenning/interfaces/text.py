"""The dense text that answers share: one item a line, with the cost of reading it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from kenning.model.errors import KenningError
from kenning.model.ids import split_id
from kenning.text.controls import one_line
from kenning.text.plurals import counted as counted

if TYPE_CHECKING:
    from kenning import Written
    from kenning.model.results import Item, Listing

T = TypeVar("T")
Placed = TypeVar("Placed", bound="Item")


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Identified = TypeVar("Identified", bound=_HasId)


def place(item: Item, known_path: str = "") -> str:
    """A block's id, lines and cost."""
    return f"{short_id(item.id, known_path)} {item.start}-{item.end} {item.tokens}t"


def short_id(block_id: str, known_path: str) -> str:
    """An id without its path, if that is the one that the reader has just seen. It then starts with `::` or `#`."""
    path, separator, rest = split_id(block_id)
    if path != known_path:
        return one_line(block_id)
    return one_line(separator + rest) or "(file)"


def by_file(items: Iterable[Placed], describe: Callable[[Placed], str]) -> Iterator[str]:
    """Each block's place and what `describe` adds, with a file's blocks together and its path said once.

    Files come in the order of their first blocks. A description that starts with a line feed stands below the place.
    """
    files: dict[str, list[Placed]] = {}
    for item in items:
        files.setdefault(item.path, []).append(item)
    for path, (first, *others) in files.items():
        yield _joined(place(first), describe(first))
        for item in others:
            yield _joined(" " + (short_id(path, path) if item.id == path else place(item, path)), describe(item))


def after_paths(items: Iterable[Identified]) -> Iterator[tuple[Identified, str]]:
    """Each item with the path of the one before it, for a listing that keeps its own order."""
    path = ""
    for item in items:
        yield item, path
        path = split_id(item.id)[0]


def _joined(start: str, description: str) -> str:
    return f"{start} {description}" if description[:1].strip() else start + description


def described(item: Item) -> str:
    """A block's place, with its signature or title."""
    return f"{place(item)} {one_line(item.signature)}".rstrip()


def cut(more: int) -> Iterator[str]:
    """The line that says what a limit cut."""
    if more:
        yield f"{more} more; raise --limit, or use --all"


def listed(line: Callable[[T], str], nothing: str) -> Callable[[Listing[T]], Iterator[str]]:
    """A renderer for a listing, from one for its items."""

    def render(listing: Listing[T]) -> Iterator[str]:
        yield from map(line, listing.items) if listing.items else [nothing]
        yield from cut(listing.more)

    return render


def written(done: Written) -> Iterator[str]:
    """What a write of knowledge did."""
    yield f"{done.id}: {' '.join(done.paths) or 'nothing to change'}"
    yield from (f"warning: {warning}" for warning in done.warnings)


def as_json(answer: object) -> str:
    """An answer as one JSON object."""
    import json

    return json.dumps(answer, default=_fields, ensure_ascii=False)


def _fields(answer: Any) -> dict[str, Any]:
    if isinstance(answer, KenningError):
        return {"error": answer.code, "message": str(answer), **answer.details}
    return {name.rstrip("_"): getattr(answer, name) for name in answer.__dataclass_fields__ if name[0] != "_"}
