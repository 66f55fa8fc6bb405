"""The present fingerprint of anything that can be watched."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kenning.features.notes.as_text import WORDS
from kenning.features.notes.library import Library
from kenning.features.notes.substance import substance_fingerprint
from kenning.model.blocks import Block, Kind, primary
from kenning.model.ids import split_id
from kenning.model.names import qualified_name
from kenning.model.notes import ABSENT, PRESENT, Claim
from kenning.parse.fingerprints import fingerprint, fingerprints, unmended
from kenning.parse.specs.choosing import spec_for
from kenning.parse.surroundings import surroundings
from kenning.sync.store import build


def fingerprints_in(text: str, blocks: Sequence[Block], wanted: Sequence[Block]) -> list[str]:
    """The fingerprints of `wanted`, among a file's `blocks`. A file's is of its signatures, or else of its text."""
    inner = [block for block in wanted if block.kind is not Kind.FILE]
    found = dict(zip(inner, fingerprints(text, inner), strict=True))
    return [found.get(block) or _of_file(text, blocks) for block in wanted]


def _of_file(text: str, blocks: Sequence[Block]) -> str:
    declared = [block for block in primary(unmended(text, blocks)) if "::" in block.id and block.kind is not Kind.KEY]
    if not declared:
        return fingerprint(WORDS, text.split())
    # A variable's signature has its value, and a formatter may change any signature's spaces, quotes and brackets.
    spelt = ("" if each.kind is Kind.VARIABLE else "".join(filter(str.isalnum, each.signature)) for each in declared)
    return fingerprint("signatures1", sorted(map(" ".join, zip(map(qualified_name, declared), spelt, strict=True))))


class Fingerprints:
    """Fingerprints of one snapshot. A file is parsed again only when its version has changed."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._cache = library.snapshot.fingerprint_cache()
        self._found: dict[str, str] = {}
        self._around: dict[str, str] = {}

    def of(self, target: str) -> str:
        """The fingerprint of a block or a folder, by its id."""
        if target not in self._found:
            self.prepare([target])
        return self._found[target]

    def of_substance(self, path: str, claim: Claim) -> str:
        """The fingerprint of all of a file that a note on it watches."""
        version = self._library.versions.get(path)
        if not version:
            return self.of(path)
        numbers = list(filter(str.isdigit, claim.words))
        name, source = f"{path}:: {numbers}", self._source(path)  # No block has this id.
        found = self._cache.get(name, source)
        if not found:
            found = substance_fingerprint(self._library.snapshot.parsed_file(path), numbers)
            self._cache.add({name: (source, found)})
        return found

    def around(self, target: str) -> str:
        """The hash of the surroundings of some code or data. It is empty for all else."""
        self.of(target)
        return self._around.get(target, "")

    def prepare(self, targets: Iterable[str]) -> None:
        """Work out many fingerprints, parsing each file once."""
        missing: defaultdict[str, set[str]] = defaultdict(set)
        for target in (each for each in set(targets) if each not in self._found):
            path = self._path(target)
            version = self._library.versions.get(path)
            if target.endswith("/"):
                self._found[target] = self._of_folder(target)
            elif not version:
                self._found[target] = PRESENT if target in self._library.versions else ABSENT
            elif note := self._library.inner.note_file(target):
                self._found[target] = fingerprints_in(note.text, note.blocks, note.blocks[-1:])[0]
            elif cached := self._cache.get(target, self._source(path)):
                self._found[target], _, self._around[target] = cached.partition(" ")
            else:
                missing[path].add(target)
        if missing:
            self._cache.add({name: made for path in missing for name, made in self._work_out(path, missing[path])})

    def _work_out(self, path: str, targets: set[str]) -> Iterable[tuple[str, tuple[str, str]]]:
        snapshot = self._library.snapshot
        blocks = snapshot.blocks_in(path)
        wanted = [block for block in blocks if block.id in targets]
        found = dict(
            zip((each.id for each in wanted), fingerprints_in(snapshot.file_text(path), blocks, wanted), strict=True)
        )
        text, imports = snapshot.file_text(path), snapshot.imports(path)
        for block in wanted:
            if spec_for(block).family or block.kind is Kind.KEY:
                self._around[block.id] = surroundings(text, blocks, imports, block)
        for target in targets:
            self._found[target] = found.get(target, ABSENT)
            both = f"{self._found[target]} {self._around.get(target, '')}"
            yield target, (self._source(path), both)

    def _source(self, path: str) -> str:
        """All that a file's fingerprints depend on."""
        return f"{self._library.versions[path]}{self._library.snapshot.languages.get(path, '')}{build()}"

    def _path(self, target: str) -> str:
        if note := self._library.notes.get(target):
            return note.path
        return target if target in self._library.versions else split_id(target)[0]

    def _of_folder(self, folder: str) -> str:
        """Only its existence is watched. The names in it are hashed so that it can be found after a move."""
        if not self._library.exists(folder):
            return ABSENT
        return fingerprint("folder1", (path[len(folder) :] for path in self._library.snapshot.paths(folder, 50)))
