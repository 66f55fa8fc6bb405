"""Who last changed a definition, and why."""

from collections.abc import Iterator
from functools import lru_cache

from kenning.features.history import AtCut, Past, Succession, steps
from kenning.graph.change import FileChange
from kenning.graph.snapshot import Snapshot
from kenning.parse.file import ParsedFile

_RECENT_CUTS = 5
"""So many of a file's cuts are searched for a named writer's changes."""


class Credits:
    """Remembers each search through history until its file or the commit changes, as editors ask at every edit."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[object, dict[str, str]]] = {}

    def known(self, present: Snapshot, path: str) -> dict[str, str]:
        """The credits that have been found for a file's blocks, by id."""
        state = present.commit(), present.timeline.history(path)[:1]
        if path not in self._files or self._files[path][0] != state:
            self._files[path] = state, {}
        return self._files[path][1]

    def find(self, present: Snapshot, path: str, block_id: str) -> str:
        """A block's last change, on one line."""
        if block_id not in (known := self.known(present, path)):
            known[block_id] = next(changes(present, block_id), "not saved yet")
        return known[block_id]


def changes(present: Snapshot, block_id: str) -> Iterator[str]:
    """A line for each change to a block, newest first."""
    for step in _steps(present, block_id):
        occasion = step.at.occasion
        yield f"{step.change} {occasion.time.partition('T')[0]}{occasion.credit()}"


def lately_credited(present: Snapshot, path: str) -> set[str]:
    """The blocks of a file that a named writer, such as an agent with a draft, has lately changed."""
    past, found = Past(present), set[str]()
    for cut, _ in present.timeline.history(path)[:_RECENT_CUTS]:
        at = AtCut(past, past.timeline, cut)
        if at.occasion.writer and (new := at.surviving([path]).get(path)):
            old = at.before.surviving([path]).get(path)
            found |= _edited(path, old.text if old else "", new.text, new.stated)
    return found


def _steps(present: Snapshot, block_id: str) -> Iterator[Succession]:
    """Where the journal saw a change but not who made it, and git has it since, git says who."""
    past, block = Past(present), present.block(block_id)
    if not block:
        return
    seen = steps(past.now, block.path, block.id)
    last = next(seen, None)
    if not last:
        return
    if last.new and last.at.occasion.cut and not last.at.occasion.writer:
        head = past.at_commit("HEAD")
        if last.new.is_same_as(head.find(block.path, block.id)):
            yield from steps(head, block.path, block.id)
            return
    yield last
    yield from seen


@lru_cache(maxsize=32)
def _edited(path: str, old_text: str, new_text: str, stated: str) -> frozenset[str]:
    change = FileChange(*(ParsedFile.of_text(path, text, stated=stated) for text in (old_text, new_text)))
    return frozenset(block.id for block in change.changed)
