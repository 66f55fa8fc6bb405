"""`grep`: the lines that match a pattern, under the blocks that hold them.

Each file costs one pass of RE2 over its bytes. Only one with a line to show is decoded, or has its blocks looked up.
"""

import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice

from kenning.features.search.areas import Area, area_of
from kenning.features.search.filter import Filter
from kenning.features.search.quoting import SafeLines, quoted
from kenning.graph.lookup import as_folder, look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest, KenningWarning
from kenning.model.results import Item, Listing, NumberedLine, check_positive
from kenning.model.scope import KNOWLEDGE, PATH_ONLY, Omission, matches
from kenning.model.stored import is_stored
from kenning.parse.knowledge import Place
from kenning.store.index.rows import File
from kenning.text.decoding import text_of
from kenning.text.regex import Regex

_AREAS = (Area.SOURCE, Area.DATA, Area.TEST, Area.NOTES, Area.DOCS, Area.ASIDE)
"""In the order of the answer, so that a limit cuts what matters least."""
_MAX_COUNTED = 10_000
"""Of the lines that a limit cuts. To count all for a pattern such as `.` would take seconds."""
_NEED_NO_DECODING = ("ascii", "utf-8")
_UNREAD_TEXT = PATH_ONLY - {Omission.BINARY}
_CONFIRMATIONS = Place.CONFIRMATION.folder


@dataclass(frozen=True)
class Occurrence(Item):
    """A block with its own lines that match, and the lines that were asked for around them."""

    matches: tuple[NumberedLine, ...]
    context: tuple[NumberedLine, ...]


@dataclass(frozen=True)
class Occurrences(Listing[Occurrence]):
    """What `grep` found, source first. `more` counts lines, or files if only those were asked for."""

    more_files: int = 0
    """How many files have a match that the limit cut."""
    counted: bool = True
    """False if counting stopped, so that there are over `more` further lines."""
    unsearched: int = 0
    """How many files that are known by path only, such as generated ones, match or could not be looked into."""
    unsearched_paths: tuple[str, ...] = ()
    """The first of them."""


@dataclass(frozen=True)
class GrepRequest:
    """What to look for and where, and what to show of it."""

    pattern: str
    within: Sequence[str]
    globs: Sequence[str]
    kinds: Sequence[str]
    fixed: bool
    ignore_case: bool
    word: bool
    only_files: bool
    before: int
    after: int


def grep(snapshot: Snapshot, request: GrepRequest, limit: int | None) -> Occurrences:
    """Up to `limit` matching lines, or files."""
    check_positive("limit", limit)
    if min(request.before, request.after) < 0:
        raise BadRequest("-A and -B take a number of lines, which cannot be negative")
    regex = Regex(request.pattern, fixed=request.fixed, ignore_case=request.ignore_case, word=request.word)
    allowed = Filter.of(request.globs, request.kinds)
    places = _places(snapshot, request.within)
    files = [file for file in _files(snapshot, places) if _is_allowed(file.path, allowed.globs)]
    search = _Search(snapshot, regex, allowed.kinds, places)
    if allowed.globs and not files:
        warnings.warn(f"no file here fits --path {' '.join(request.globs)}, so none was searched", KenningWarning, 2)
    unread = sorted(file.path for file in files if file.omission in _UNREAD_TEXT and search.may_match(file))
    answer = partial(Occurrences, unsearched=len(unread), unsearched_paths=tuple(unread[:limit]))
    found = sorted((file for file in files if file.version and search.has_match(file)), key=_order)
    if request.only_files:
        wholes = (snapshot.item(snapshot.known(file.path)) for file in found[:limit])
        items = tuple(Occurrence(**vars(whole), matches=(), context=()) for whole in wholes)
        more = len(found) - len(items)
        return answer(items, more, more)

    lines = ((file.path, number) for file in found for number in search.lines_in(file))
    shown: dict[str, list[int]] = {}
    for path, number in islice(lines, limit):
        shown.setdefault(path, []).append(number)
    rest = [path for path, _ in islice(lines, _MAX_COUNTED + 1)]
    more_files = len({*rest[:1], *(file.path for file in found[len(shown) :])})
    items = tuple(each for path, numbers in shown.items() for each in search.occurrences(path, numbers, request))
    return answer(items, min(len(rest), _MAX_COUNTED), more_files, len(rest) <= _MAX_COUNTED)


@dataclass(frozen=True)
class _Places:
    """The folders, and the files or blocks, to look in."""

    folders: tuple[str, ...]
    blocks: tuple[Block, ...]

    def spans(self, path: str) -> list[range] | None:
        """The lines of a file to look at, or `None` for all."""
        if path.startswith(self.folders):
            return None
        return [range(block.start, block.end + 1) for block in self.blocks if block.path == path]


def _places(snapshot: Snapshot, names: Sequence[str]) -> _Places:
    folders = {name: as_folder(snapshot, name) for name in names or ["."]}
    blocks = tuple(look_up(snapshot, name) for name, folder in folders.items() if folder is None)
    return _Places(tuple(folder for folder in folders.values() if folder is not None), blocks)


def _files(snapshot: Snapshot, places: _Places) -> list[File]:
    """Confirmations repeat every id that a note watches, so they count only in a folder of `.knowledge/`."""
    files = {
        file.path: file
        for folder in places.folders
        for file in snapshot.files(folder)
        if KNOWLEDGE in folder or _CONFIRMATIONS not in file.path
    }
    others = [block.path for block in places.blocks]
    if "" in places.folders:
        others += snapshot.stored_paths()
    files |= {file.path: file for file in map(snapshot.file, others) if file}
    return list(files.values())


def _is_allowed(path: str, globs: tuple[str, ...]) -> bool:
    """The last glob that fits a file or a folder above it decides. Globs that only leave out start from all files."""
    for glob in reversed(globs):
        if matches((glob.removeprefix("!"),), path):
            return not glob.startswith("!")
    return all(glob.startswith("!") for glob in globs)


def _order(file: File) -> tuple[bool, int, str]:
    return is_stored(file.path), _AREAS.index(area_of(file.path)), file.path


class _Search:
    """One pattern, on one file at a time."""

    def __init__(self, snapshot: Snapshot, regex: Regex, kinds: Sequence[Kind], places: _Places) -> None:
        self._snapshot, self._regex, self._kinds, self._places = snapshot, regex, kinds, places
        self._children = lru_cache(maxsize=64)(snapshot.children)

    def has_match(self, file: File) -> bool:
        return next(self.lines_in(file), None) is not None

    def may_match(self, file: File) -> bool:
        """For a file that is known by path only."""
        content = self._snapshot.unindexed_content(file)
        return content is None or any(self._regex.lines_in_utf8(content))

    def lines_in(self, file: File) -> Iterator[int]:
        """The numbers of the lines that match, and lie in the places and kinds of block that were asked for."""
        content = self._snapshot.file_content(file)
        if file.encoding in _NEED_NO_DECODING:
            numbers = self._regex.lines_in_utf8(content)
        else:
            numbers = self._regex.lines_in(text_of(content, file.encoding))
        spans = self._places.spans(file.path)
        if spans is not None:
            numbers = (number for number in numbers if any(number in span for span in spans))
        if self._kinds:
            numbers = (number for number in numbers if self._holder(file.path, number).kind in self._kinds)
        return numbers

    def occurrences(self, path: str, numbers: list[int], request: GrepRequest) -> list[Occurrence]:
        """Some matching lines by block, the file's own first. No line is given twice."""
        lines = SafeLines(self._snapshot, path)
        matched: dict[Block, list[NumberedLine]] = {}
        around: dict[Block, list[NumberedLine]] = {}
        done = 0
        for number, following in zip(numbers, [*numbers[1:], lines.count + 1], strict=True):
            block, line = self._holder(path, number), lines[number]
            matched.setdefault(block, []).append(quoted(number, line, self._regex.column_in(line)))
            first, done = max(number - request.before, done + 1), min(number + request.after, following - 1)
            near = (quoted(each, lines[each]) for each in range(first, done + 1) if each != number)
            around.setdefault(block, []).extend(near)
        return [
            Occurrence(**vars(self._snapshot.item(block)), matches=tuple(matched[block]), context=tuple(around[block]))
            for block in sorted(matched, key=lambda block: block.parent is not None)
        ]

    def _holder(self, path: str, line: int) -> Block:
        """The innermost block on a line. Where two share the line, it is the block that holds both."""
        block = self._snapshot.blocks_in(path)[0]
        while True:
            children = self._children(block)
            stop = bisect_right(children, line, key=lambda child: child.start)
            holding = [child for child in children[max(0, stop - 2) : stop] if child.end >= line]
            if len(holding) != 1:
                return block
            block = holding[0]
