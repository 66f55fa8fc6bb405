"""One version of a file. Whatever needs the blocks of a text that the index lacks gets them here."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from kenning.model.blocks import Block, Kind, primary
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.model.stored import DOCUMENT, is_stored
from kenning.parse.facts import Parsed
from kenning.parse.languages import parse
from kenning.parse.outline import OutlineBuilder
from kenning.parse.sniff import sniff
from kenning.parse.specs.choosing import chosen
from kenning.text.decoding import Decoded, decode
from kenning.text.lines import line_end, lines_with_ends, pieces, split_lines

_MAX_PARSED = 10_000_000
"""Characters: five times what is indexed by default. A longer text is one block, as its tree could fill memory."""


class ParsedFile:
    """A content, parsed when that is first needed. With no text it has only its own block, and if absent none."""

    def __init__(
        self, path: str, content: bytes | None = None, omission: Omission | None = None, stated: str = ""
    ) -> None:
        self.path = path
        self.stated = stated
        """The language that `.gitattributes` gives it."""
        self.content = content
        self.omission = omission
        """Why it has no content, though it exists."""

    @classmethod
    def admitted(cls, path: str, content: bytes | Omission, max_bytes: int, stated: str = "") -> "ParsedFile":
        """A content as the index would have it: left out if it is too large, binary, generated or a key."""
        if isinstance(content, Omission):
            return cls(path, omission=content)
        if len(content) > max_bytes:
            return cls(path, omission=Omission.OVERSIZED)
        file = cls(path, content, stated=stated)
        omission = sniff(path, file.text, file.language) if file.decoded else Omission.BINARY
        return cls(path, omission=omission) if omission else file

    @classmethod
    def of_text(cls, path: str, text: str, blocks: list[Block] | None = None, stated: str = "") -> "ParsedFile":
        """A text that is decoded already, as an editor's is, and perhaps parsed already, as the index's is."""
        file = cls(path, text.encode(errors="replace"), stated=blocks[0].language if blocks else stated)
        file.decoded = Decoded(text)
        if blocks is not None:
            file.blocks = blocks
        return file

    def holding(self, content: bytes | None) -> "ParsedFile":
        """Another version of the same file."""
        return parsed_file(self.path, content, self.stated)

    def with_text(self, text: str) -> "ParsedFile":
        """The same, from a text that is decoded already."""
        return ParsedFile.of_text(self.path, text, stated=self.stated)

    @cached_property
    def language(self) -> str:
        """Its language, if the path does not give it."""
        return chosen(self.path, self.content, self.stated) if self.content is not None else ""

    @cached_property
    def decoded(self) -> Decoded | None:
        """Its text and encoding, unless it has no text."""
        return None if self.content is None else decode(self.content)

    @property
    def text(self) -> str:
        """Its text, or nothing."""
        return self.decoded.text if self.decoded else ""

    @cached_property
    def parsed(self) -> Parsed:
        """What its language makes of it."""
        if self.decoded and len(self.text) <= _MAX_PARSED and not is_stored(self.path):
            return parse(self.path, self.text, self.language)
        return Parsed([self.whole] if self.content is not None or self.omission else [])

    @cached_property
    def blocks(self) -> list[Block]:
        """Its blocks in the order of the text, its own first."""
        return self.parsed.blocks

    @cached_property
    def by_id(self) -> dict[str, Block]:
        """Its blocks, by id."""
        return {block.id: block for block in self.blocks}

    @cached_property
    def whole(self) -> Block:
        """Its own block, which takes no parse."""
        (file,) = OutlineBuilder(self.path, self.text).finish()
        if is_stored(self.path):
            return replace(file, kind=Kind.DOCUMENT if self.path.startswith(DOCUMENT) else Kind.CAPTURE)
        return replace(file, language=self.language)

    def find(self, block_id: str) -> "Placed | None":
        """The block with this id, with its text."""
        block = self.whole if block_id == self.path else self.by_id.get(block_id)
        return Placed(block, self) if block else None

    def named(self) -> "list[Placed]":
        """The blocks that keep their identity through an edit, which chunks do not."""
        return [Placed(block, self) for block in self.blocks if block.kind is not Kind.CHUNK]

    def text_of(self, block_id: str) -> str | None:
        """A block's text, if it is there."""
        block = self.by_id.get(block_id)
        return self.text[block.begin : block.stop] if block else None

    def version_of(self, block_id: str) -> str | None:
        """A block's version, if it is there."""
        if self.content is not None and not self.decoded:
            return version_of(self.content)
        text = self.text_of(block_id)
        return None if text is None else version_of(text.encode())

    @cached_property
    def own_lines(self) -> defaultdict[str, list[str]]:
        """By id, the lines that lie in each block and in none inside it, less the blank ones."""
        own: defaultdict[str, list[str]] = defaultdict(list)
        for position, begin, stop in pieces(self.blocks) if self.blocks else ():
            own[self.blocks[position].id] += filter(str.strip, split_lines(self.text[begin:stop]))
        return own

    @cached_property
    def coarse(self) -> "ParsedFile":
        """The same file without its secondary blocks, whose lines go to the blocks around them."""
        return ParsedFile.of_text(self.path, self.text, primary(self.blocks))

    @cached_property
    def plain(self) -> str:
        """Its text with line feeds for line ends. Git may store other ones than it checks out."""
        return self.text.replace("\r\n", "\n")

    @cached_property
    def line_end(self) -> str:
        """How its first line ends."""
        return line_end(self.text) or "\n"

    @property
    def is_open(self) -> bool:
        """Whether its last line has no end."""
        return bool(self.text) and not self.text.endswith(("\n", "\r"))

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, each with an end, even the last."""
        return lines_with_ends(self.text + self.line_end if self.is_open else self.text)

    def last_filled(self, block: Block) -> int:
        """The last line of a block that is not blank."""
        numbers = range(min(block.end, len(self.lines)), block.start, -1)
        return next((number for number in numbers if self.lines[number - 1].strip()), block.start)


@dataclass(frozen=True)
class Placed:
    """A block, in the version of its file that has its text."""

    block: Block
    file: ParsedFile

    @property
    def text(self) -> str:
        """Its text, as its file had it."""
        return self.file.text[self.block.begin : self.block.stop]

    @property
    def version(self) -> str:
        """The hash of its text."""
        return version_of(self.text.encode())

    def is_same_as(self, other: "Placed | None") -> bool:
        """Whether another block has this text, whatever its line ends. A picture has only its bytes."""
        if other and not (self.file.text or other.file.text):
            return self.file.content == other.file.content
        return other is not None and self.text.replace("\r\n", "\n") == other.text.replace("\r\n", "\n")

    def body(self) -> str:
        """Its text after its declaration or heading, or all of it if there is no more."""
        lines, header = split_lines(self.text), self.block.header
        return "\n".join((lines[header[1] - self.block.start + 1 :] if header else None) or lines)


@lru_cache(maxsize=64)
def parsed_file(path: str, content: bytes | None, stated: str = "") -> ParsedFile:
    """A file that is parsed once, though one operation asks for the same few many times."""
    return ParsedFile(path, content, stated=stated)
