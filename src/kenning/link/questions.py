"""What the linker may ask about other files. Each question leaves a probe, by which the asker is found again.

`answers` gives every probe that a file has a say in, with what it says. When a file changes, the probes
whose answers differ name exactly the files to relink. Probes are 32-bit hashes: a collision only relinks in vain.
"""

import zlib
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import TypeVar

from kenning.link.memory import Memo, remembered
from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders
from kenning.parse.canonical import canonical
from kenning.parse.facts import Nature, Symbol
from kenning.parse.language import Language
from kenning.parse.languages import language_for
from kenning.parse.limits import PastLimit, time_limit
from kenning.parse.specs import Spec
from kenning.parse.specs.choosing import spec_named
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts

T = TypeVar("T")

Said = tuple[str, str, str, str]
"""The three parts of a `probe`, and an answer."""

_FILES_AT_HAND = 1000
"""How many files' symbols are kept unpacked. Keeping more takes memory and saves no time."""
_MAX_LINKS = 8
LINK_TARGET = "symbolic link"
"""The key under which a link exports the path that it names."""


def probe(sort: str, about: str, name: str = "") -> int:
    """The hash of a question."""
    return zlib.crc32(f"{sort}\0{about}\0{name}".encode())


def answers(reader: Reader, path: str) -> set[Said]:
    """Each question that a file has a say in, with what it says."""
    file, blocks = reader.file(path), reader.blocks_in(path)
    exports = {("export", key, "", chain) for key, chain in reader.exports_of(file.number)} if file else set()
    if not file or not blocks:
        return exports
    symbols = reader.symbols(path)
    return exports | {
        *(("exists", each, "", file.language if each == path else "") for each in (path, *folders(path))),
        ("text", path, "", file.identity),
        *(("symbol", path, name, repr((file.language, *symbol))) for name, symbol in symbols.items()),
        *(("name", each.name, "", f"{each.id}\0{each.kind}\0{_is_property(symbols, each)}") for each in blocks),
    }


def _is_property(symbols: dict[str, Symbol], block: Block) -> bool:
    symbol = symbols.get(block.id[len(block.path) + 2 :])
    return bool(symbol and symbol.nature == Nature.PROPERTY)


class Questions:
    """The index as the linker sees it. It is the `Repository` that languages are given."""

    def __init__(self, reader: Reader, texts: Texts) -> None:
        self._reader = reader
        self._texts = texts
        self._symbols = lru_cache(_FILES_AT_HAND)(reader.symbols)
        self._languages: dict[str, Language] = {}
        self.memory = Memo()

    def symbol(self, path: str, name: str) -> Symbol | None:
        """What a qualified name means in a file."""
        self.memory.asked.add(probe("symbol", path, name))
        return self._symbols(path).get(name)

    def spec(self, path: str) -> Spec:
        """The language of a file. It needs no probe, being part of what the file says of itself and its symbols."""
        return spec_named(self._reader.languages.get(path, ""), path)

    def language(self, path: str) -> Language:
        """The parser of a file."""
        return self._languages.get(path) or self._languages.setdefault(path, language_for(self.spec(path)))

    def own_symbols(self, path: str) -> dict[str, Symbol]:
        """All the symbols of the file that is being linked. They need no probes, since it is relinked if it changes."""
        return self._symbols(path)

    @remembered
    def exists(self, path: str) -> bool:
        """Whether there is such a file or, for a path that ends in `/`, such a folder."""
        path = self.real(path)
        self.memory.asked.add(probe("exists", path))
        first = self._reader.paths(path, limit=1)
        return bool(first) and (path.endswith("/") or first[0] == path)

    def home(self, path: str) -> str:
        """The folder of a path's repository. It needs no probe, since the index is rebuilt if those change."""
        inner = self._reader.repositories
        return next((folder for folder in folders(path + ".") if folder in inner), "") if inner else ""

    def real(self, path: str) -> str:
        """Where a path leads through the symbolic links that stay in the workspace. A ring of them leads nowhere."""
        targets = self._link_targets()
        for _ in range(_MAX_LINKS if targets else 0):
            link = next((each[:-1] for each in folders(path + "/.") if each[:-1] in targets), None)
            if link is None:
                break
            path = targets[link] + path[len(link) :]
        return path

    @remembered
    def _link_targets(self) -> dict[str, str]:
        return dict(self.exported(LINK_TARGET))

    def blocks_named(self, name: str, kinds: Collection[Kind], in_id: str = "") -> list[Block]:
        """The blocks of some kinds with a name, and a text in their ids. Only ids, kinds and paths may be relied on.

        They are not remembered, since those of a few everyday names would fill memory.
        """
        self.memory.asked.add(probe("name", name))
        return self._reader.blocks_spelt(name, kinds, in_id)

    @remembered
    def ids_named(self, name: str, *kinds: Kind) -> Collection[str]:
        """The ids of the blocks of some kinds that have a name, sorted."""
        self.memory.asked.add(probe("name", name))
        return dict.fromkeys(self._reader.ids_named(name, kinds))

    def is_property(self, namesake: Block) -> bool:
        """Whether naming one of `blocks_named` calls it. That question's probe covers this one."""
        return _is_property(self._symbols(namesake.path), namesake)

    def named(self, name: str) -> Sequence[str]:
        """The paths of the files with this base name."""
        return list(self.ids_named(name, Kind.FILE))

    @remembered
    def exported(self, key: str) -> Sequence[tuple[str, str]]:
        """Each file that exports something under `key`, with its chain."""
        self.memory.asked.add(probe("export", key))
        return self._reader.exported(key)

    @remembered
    def derived(self, work: Callable[["Questions", str], T], key: str) -> T:
        """What a language works out from the answers to other questions."""
        return work(self, key)

    @remembered
    def manifest(self, path: str, read: Callable[[str], T]) -> T | None:
        """`read` of a file's text, if there is one that it can read."""
        path = self.real(path)
        self.memory.asked.add(probe("text", path))
        try:
            text = self._texts.of_file(path)
            with time_limit(text):
                return read(canonical(text)) if text else None
        except (ValueError, RecursionError, PastLimit):
            return None
