"""A file as it once was, parsed only when a question needs that."""

from dataclasses import dataclass, replace
from functools import cached_property

from kenning.model.blocks import Block, Kind
from kenning.model.ids import version_of
from kenning.model.scope import PATH_ONLY, Omission, Scope
from kenning.model.stored import DOCUMENT, is_stored
from kenning.parse.decoding import decode
from kenning.parse.languages import parse
from kenning.parse.lines import LineTable, split_lines
from kenning.parse.outline import Outline
from kenning.parse.sniff import sniff


@dataclass(frozen=True)
class Page:
    """One version of a file. `content` is `None`, and `text` empty, if it is known by path only."""

    path: str
    text: str = ""
    content: bytes | None = None
    is_filtered: bool = False
    """Whether git has it only in the form that a filter made, so that nothing can be said of its blocks."""

    @cached_property
    def blocks(self) -> list[Block]:
        """Its blocks, the file's own first."""
        return parse(self.path, self.text).blocks if self.text and not is_stored(self.path) else [self._whole]

    @cached_property
    def _whole(self) -> Block:
        (file,) = Outline(self.path, self.text).finish()
        stored = Kind.DOCUMENT if self.path.startswith(DOCUMENT) else Kind.CAPTURE
        return replace(file, kind=stored) if is_stored(self.path) else file

    @cached_property
    def plain(self) -> str:
        """Its text, with one kind of line end and a mark at each end, for comparing."""
        return "\0" + _plain(self.text) + "\0"

    def find(self, block_id: str) -> "Placed | None":
        """The block with this id."""
        if block_id == self.path:
            return Placed(self._whole, self)
        return next((Placed(block, self) for block in self.blocks if block.id == block_id), None)

    def named(self) -> "list[Placed]":
        """The blocks that keep their identity through an edit, which chunks do not."""
        return [Placed(block, self) for block in self.blocks if block.kind is not Kind.CHUNK]


@dataclass(frozen=True)
class Placed:
    """A block, on the page that has its text."""

    block: Block
    page: Page

    @property
    def text(self) -> str:
        """Its text, as its file had it."""
        return self.page.text[self.block.begin : self.block.stop]

    @property
    def version(self) -> str:
        """The hash of its text."""
        return version_of(self.text.encode())

    def is_same_as(self, other: "Placed | None") -> bool:
        """Whether another block has this text. Git may store other line ends than it checks out."""
        if other and not (self.page.text or other.page.text):  # A picture that was kept has only its bytes.
            return self.page.content == other.page.content
        return other is not None and _plain(self.text) == _plain(other.text)

    def is_unchanged_on(self, page: Page) -> bool:
        """Whether another version of its file has it as it is. Most edits are elsewhere, and then need no parse."""
        is_inner = self.block.parent and self.block.kind is not Kind.CHUNK
        if is_inner and all(each in page.plain for each in self._setting):
            return True
        return self.is_same_as(page.find(self.block.id))

    @cached_property
    def _setting(self) -> list[str]:
        """What fixes its id and its edges: its text out to the lines of code around it, and its parents' headers."""
        text, block = self.page.text, self.block
        before, after = text[: block.begin].rstrip(), text[block.stop :]
        begin, stop = before.rfind("\n"), text.find("\n", len(text) - len(after.lstrip()))
        around = ("\0" if begin < 0 else "") + text[max(begin, 0) : None if stop < 0 else stop + 1]
        lines = LineTable(text)
        parents = (each for each in self.page.blocks if each.parent and each != block and each.encloses(block))
        spans = (each.header or (each.start, each.start) for each in parents)
        headers = (text[lines.begin(first) : lines.stop(last)] for first, last in spans)
        return [_plain(each) for each in (around + ("\0" if stop < 0 else ""), *headers)]

    def body(self) -> str:
        """Its text after its declaration or heading, or all of it if there is no more."""
        lines, header = split_lines(self.text), self.block.header
        return "\n".join((lines[header[1] - self.block.start + 1 :] if header else None) or lines)


def page_of(path: str, content: bytes | Omission, scope: Scope) -> Page | None:
    """A file's content as today's scope would read it."""
    if isinstance(content, Omission):
        return Page(path, is_filtered=True)
    decoded = decode(content) if len(content) <= scope.max_file_bytes else None
    omission = sniff(path, decoded.text) if decoded else Omission.BINARY
    if decoded and not omission:
        return Page(path, decoded.text, content)
    return Page(path) if omission in PATH_ONLY else None


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")
