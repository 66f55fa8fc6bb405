"""What the linker may ask about other files. Each question leaves a probe, by which the asker is found again.

`answers` gives every probe that a file has a say in, with a hash of what it says. When a file changes, the probes
whose answers differ name exactly the files to relink. Probes are 32-bit hashes: a collision only relinks in vain.
"""

import zlib
from collections.abc import Callable, Hashable, Sequence
from functools import cache, wraps
from typing import Any, Protocol, TypeVar, cast

from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders
from kenning.parse.facts import Symbol
from kenning.store.reader import Reader
from kenning.sync.texts import Texts

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

_MAX_DEPTH = 60
"""How deep one question may lead. Python's own stack allows about twice this."""


class Circular(Exception):
    """An answer depends on itself, or lies too deep. It is never remembered, so the order of asking cannot matter."""


def probe(*parts: str) -> int:
    """The hash of a question."""
    return zlib.crc32("\0".join(parts).encode())


def answers(reader: Reader, path: str) -> set[tuple[int, int]]:
    """Each probe that a file has a say in, with a hash of its answer."""
    file, blocks = reader.file(path), reader.blocks_in(path)
    if not file or not blocks:
        return set()
    return {
        *((probe("exists", each), 0) for each in (path, *folders(path))),
        (probe("text", path), hash(file.version)),
        *((probe("symbol", path, name), hash(repr(symbol))) for name, symbol in reader.symbols(path).items()),
        *((probe("export", key), hash(chain)) for key, chain in reader.exports_of(file.number)),
        *((probe("name", block.name.lower()), hash((block.id, block.kind, block.name))) for block in blocks),
    }


class _Asker(Protocol):
    @property
    def questions(self) -> "Questions": ...


def remembered(method: Method) -> Method:
    """Remember a method's results with the probes behind them, and leave those probes again on every later call."""

    @wraps(method)
    def recall(self: _Asker, *arguments: Hashable) -> Any:
        return self.questions.recall((method, *arguments), self)

    return cast(Method, recall)


class Questions:
    """The index as the linker sees it. It is the `Repository` that languages are given."""

    def __init__(self, reader: Reader, texts: Texts) -> None:
        self._reader = reader
        self._texts = texts
        self._symbols = cache(reader.symbols)
        self._asked: set[int] = set()
        self._memory: dict[tuple[Any, ...], tuple[Any, tuple[int, ...], int]] = {}
        self._open: set[tuple[Any, ...]] = set()
        self._deepest = 0
        self.questions = self

    def start(self) -> set[int]:
        """Begin a file. The set gathers the probes of all that is asked until the next one."""
        self._asked = set()
        return self._asked

    def recall(self, call: tuple[Any, ...], asker: object) -> Any:
        """The result of `call`, which is a method and its arguments."""
        depth = len(self._open)
        result, probes, height = self._memory.get(call) or self._work_out(call, asker, depth)
        self._asked.update(probes)
        if depth + height > self._deepest:
            self._deepest = depth + height
        if depth + height > _MAX_DEPTH:
            raise Circular
        return result

    def _work_out(self, call: tuple[Any, ...], asker: object, depth: int) -> tuple[Any, tuple[int, ...], int]:
        if call in self._open or depth >= _MAX_DEPTH:
            raise Circular
        outer, deepest = self._asked, self._deepest
        self._asked, self._deepest = set(), depth + 1
        self._open.add(call)
        try:
            result = call[0](asker, *call[1:])
            known = self._memory[call] = (result, tuple(self._asked), self._deepest - depth)
            return known
        except Circular:
            outer |= self._asked
            raise
        finally:
            self._open.remove(call)
            self._asked, self._deepest = outer, deepest

    def symbol(self, path: str, name: str) -> Symbol | None:
        """What a qualified name means in a file."""
        self._asked.add(probe("symbol", path, name))
        return self._symbols(path).get(name)

    def own_symbols(self, path: str) -> dict[str, Symbol]:
        """All the symbols of the file that is being linked. They need no probes, since it is relinked if it changes."""
        return self._symbols(path)

    @remembered
    def exists(self, path: str) -> bool:
        """Whether there is such a file or, for a path that ends in `/`, such a folder."""
        self._asked.add(probe("exists", path))
        first = self._reader.paths(path, limit=1)
        return bool(first) and (path.endswith("/") or first[0] == path)

    @remembered
    def blocks_named(self, name: str) -> Sequence[Block]:
        """The blocks with this name, in any case. Only their ids, kinds, names and paths may be relied on."""
        self._asked.add(probe("name", name.lower()))
        return self._reader.blocks_named(name)

    @remembered
    def named(self, name: str) -> Sequence[str]:
        """The paths of the files with this base name."""
        return [block.path for block in self.blocks_named(name) if block.kind is Kind.FILE and block.name == name]

    @remembered
    def exported(self, key: str) -> Sequence[tuple[str, str]]:
        """Each file that exports something under `key`, with its chain."""
        self._asked.add(probe("export", key))
        return self._reader.exported(key)

    @remembered
    def derived(self, work: Callable[["Questions", str], T], key: str) -> T:
        """What a language works out from the answers to other questions."""
        return work(self, key)

    @remembered
    def manifest(self, path: str, read: Callable[[str], T]) -> T | None:
        """`read` of a file's text, if there is one that it can read."""
        self._asked.add(probe("text", path))
        try:
            return read(text) if (text := self._texts.of_file(path)) else None
        except (ValueError, RecursionError):
            return None
