"""Collects a file's blocks as a parser finds them, and gives them their ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from kenning.model.blocks import Block, Kind, Lines
from kenning.model.ids import normal, slug
from kenning.parse.facts import Parameters
from kenning.text import controls
from kenning.text.lines import LineTable
from kenning.text.secrets import without_tokens

_LONGEST_SIGNATURE = 200


@dataclass(eq=False, slots=True)
class OutlineEntry:
    """A block in the making. Its `id` is set when the outline is finished, since ties need the whole file."""

    kind: Kind
    name: str
    start: int
    end: int
    parent: "OutlineEntry | None" = None
    qualified: str = ""
    """The dotted name of a definition or key."""
    signature: str = ""
    header: Lines | None = None
    doc: Lines | None = None
    test: bool = False
    parameters: str | None = None
    """The parameter types, comma-separated, which tell overloads apart."""
    id: str = ""
    takes: Parameters | None = None
    """Lets a `chains.call` choose it, or pass it over."""
    secondary: bool = False


class OutlineBuilder:
    """The blocks of one file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = LineTable(text)
        self.file = OutlineEntry(Kind.FILE, path.rpartition("/")[2], 1, self.lines.count, id=path)
        self._entries: list[OutlineEntry] = []
        self._in_secondary = False

    def add(self, entry: OutlineEntry) -> OutlineEntry:
        """Add a block. Without a parent, it lies directly in the file."""
        entry.parent = entry.parent or self.file
        entry.end = max(entry.start, min(entry.end, self.lines.count))
        entry.secondary |= self._in_secondary
        self._entries.append(entry)
        return entry

    @property
    def entries(self) -> Sequence[OutlineEntry]:
        """Those so far, less the file's own."""
        return self._entries

    @contextmanager
    def secondary(self) -> Iterator[None]:
        """Make all the blocks that are added meanwhile secondary."""
        outer, self._in_secondary = self._in_secondary, True
        yield
        self._in_secondary = outer

    def add_sections(self, headings: list[tuple[int, str, Lines]]) -> list[OutlineEntry]:
        """Add a section for each `(level, title, heading's lines)`. It runs to the next heading that is no deeper."""
        enclosing: list[tuple[int, OutlineEntry]] = []
        sections = []
        for level, written, header in headings:
            title = without_tokens(written)
            while enclosing and enclosing[-1][0] >= level:
                enclosing.pop()[1].end = header[0] - 1
            parent = enclosing[-1][1] if enclosing else None
            section = OutlineEntry(
                Kind.SECTION, title, header[0], self.lines.count, parent, signature=title, header=header
            )
            enclosing.append((level, section))
            sections.append(self.add(section))
        return sections

    def finish(self) -> list[Block]:
        """The blocks, in the order that `Parsed` promises."""
        self._entries.sort(key=lambda entry: (entry.start, -entry.end))
        shared = Counter((entry.qualified, entry.secondary) for entry in self._entries)
        taken: set[str] = set()
        ties: Counter[str] = Counter()
        for entry in sorted(self._entries, key=lambda entry: entry.secondary):
            first, tie, ordinal = self._spelling(entry, overloaded=shared[entry.qualified, entry.secondary] > 1)
            entry.id = first
            while entry.id in taken:
                entry.id = f"{first}{tie}{ordinal + ties[first]}"
                ties[first] += 1
            taken.add(entry.id)
        return [self._block(entry) for entry in (self.file, *self._entries)]

    def _spelling(self, entry: OutlineEntry, overloaded: bool) -> tuple[str, str, int]:
        """The id without a tie, and the separator and number that the first tie adds."""
        if entry.kind is Kind.SECTION:
            return f"{self.path}#{slug(entry.name)}", "-", 1
        types = f"({''.join(entry.parameters.split())})" if overloaded and entry.parameters is not None else ""
        return f"{self.path}::{controls.one_line(normal(entry.qualified) + types)}", "~", 2

    def _block(self, entry: OutlineEntry) -> Block:
        return Block(
            entry.id,
            entry.kind,
            self.path,
            normal(entry.name),
            entry.start,
            entry.end,
            self.lines.begin(entry.start),
            self.lines.stop(entry.end),
            entry.parent.id if entry.parent else None,
            one_line(entry.signature),
            entry.header,
            entry.doc,
            entry.test,
            entry.secondary,
        )


def one_line(text: str) -> str:
    """A declaration with its line breaks taken out, and cut if it is long."""
    line = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return line if len(line) <= _LONGEST_SIGNATURE else line[: _LONGEST_SIGNATURE - 3] + "..."
