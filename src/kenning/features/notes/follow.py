"""Finds where a lost symbol, file or folder went."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from os.path import splitext

from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.heirs import likely_heirs
from kenning.features.notes.past import OldBlock, old_block
from kenning.graph.lookup import candidates
from kenning.model.blocks import Block, Kind
from kenning.model.ids import all_folders, split_id
from kenning.parse.languages import language_of
from kenning.text.words import Vocabulary

_MAX_CANDIDATES = 8


@dataclass(frozen=True)
class Trail:
    """Where something went: surely to `successor`, or else perhaps to one of `candidates`."""

    successor: str | None = None
    candidates: tuple[str, ...] = ()
    is_edited: bool = False
    """Whether the successor was found only by its likeness."""


class Follower:
    """Follows by fingerprint, which leaves a block's name out, and for an edited block by likeness to its old text."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._library, self._snapshot = verdicts.library, verdicts.library.snapshot
        self._fingerprints = verdicts.assessor.fingerprints

    def follow(self, lost: str, confirmed: Collection[str]) -> Trail:
        """`confirmed` has the fingerprints that it was confirmed with, if any."""
        if lost.endswith("/") or any(each.startswith("folder") for each in confirmed):
            return self._folder(lost.rstrip("/") + "/", confirmed)
        path, separator, _ = split_id(lost)
        old = old_block(self._snapshot, path, lost, ())
        wanted = {*confirmed, *([old.fingerprint] if old else [])}
        same = self._matching(path, bool(separator), wanted, old) if wanted else []
        new = [block.id for block in same if not (old and old.stood_beside(block))]
        namesakes = self._namesakes(lost)
        kept_name = [each for each in new if each in namesakes]
        only = kept_name or new
        if len(only) == 1:
            return Trail(only[0])
        heir, alike = likely_heirs(self._snapshot, old) if old and not only else (None, [])
        if heir:
            return Trail(heir.id, is_edited=True)
        found = (*new, *(each.id for each in alike), *namesakes, *(each.id for each in same))
        return Trail(candidates=tuple(dict.fromkeys(found))[:_MAX_CANDIDATES])

    def _matching(self, path: str, inner: bool, wanted: set[str], old: OldBlock | None) -> list[Block]:
        ids = self._files_to_search(path, old if inner else None)
        if inner:
            blocks = (block for other in ids for block in self._snapshot.blocks_in(other))
            ids = [block.id for block in blocks if block.kind not in (Kind.FILE, Kind.CHUNK)]
        self._fingerprints.prepare(ids)
        return [self._snapshot.known(each) for each in ids if self._fingerprints.of(each) in wanted]

    def _files_to_search(self, path: str, old: OldBlock | None) -> list[str]:
        """The files of the same type. With the old text, only its own and those that have all the words of its code."""
        paths = self._by_suffix.get(splitext(path)[1], [])
        if old is None:
            return paths
        (tokens,) = language_of(old.block).essence(old.file.text, [old.block])
        present = set(Vocabulary().terms(old.text))
        words = {term for token in tokens if token.isidentifier() for term in Vocabulary().terms(token)} & present
        if not words:
            return paths
        having = set(self._snapshot.paths_with(words))
        return [each for each in paths if each in having or each == path]

    @cached_property
    def _by_suffix(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(self._library.versions.get, self._snapshot.paths()):
            found.setdefault(splitext(path)[1], []).append(path)
        return found

    def _namesakes(self, lost: str) -> list[str]:
        path, separator, rest = split_id(lost)
        name = rest.partition("(")[0].partition("~")[0].rpartition(".")[2] if separator else path.rpartition("/")[2]
        return [block.id for block in candidates(self._snapshot, name)] if name else []

    def _folder(self, lost: str, confirmed: Collection[str]) -> Trail:
        present = sorted(all_folders(self._library.versions))
        same = [each for each in present if confirmed and self._fingerprints.of(each) in confirmed]
        namesakes = [each for each in present if each.split("/")[-2] == lost.split("/")[-2]]
        only = [each for each in same if each in namesakes] or same
        if len(only) == 1:
            return Trail(only[0])
        return Trail(candidates=tuple(dict.fromkeys(same + namesakes))[:_MAX_CANDIDATES])
