"""A host: a language whose files hold code in another, its guest.

A host only transcribes that code. The guest reads the transcript, and all that it finds is moved back to the lines of
the real file.
"""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kenning.model.blocks import DEFINITIONS, Block, Lines
from kenning.parse.chains import Chain
from kenning.parse.chunks import CHUNK_SIZE, chunks
from kenning.parse.facts import Parsed
from kenning.parse.language import Language, Rebinding, Repository, nameless
from kenning.parse.outline import OutlineBuilder
from kenning.parse.transcript import Transcript
from kenning.text.lines import blanked, gaps

_LEAST_CHUNKED = CHUNK_SIZE // 4
"""A shorter stretch of markup between definitions stays part of the file's own text."""


class Host(Language):
    """Names are linked by the rules of its usual guest."""

    def __init__(self, guest: Language) -> None:
        self.guest = guest
        self.constructors, self.call_operator = guest.constructors, guest.call_operator
        self.element_methods, self.collection_methods = guest.element_methods, guest.collection_methods

    @abstractmethod
    def transcribe(self, text: str) -> Transcript:
        """The code in a text."""

    def parse(self, path: str, text: str) -> Parsed:
        transcript = self.transcribe(text)
        parsed = self.read(path, text, transcript)
        inner = _nested(parsed.blocks)
        inner += chunks(path, text, self.passages(text, transcript, inner))
        return replace(parsed, blocks=[parsed.blocks[0], *sorted(inner, key=lambda block: block.begin)])

    def passages(self, text: str, transcript: Transcript, blocks: Sequence[Block]) -> Iterable[tuple[int, int]]:
        """The stretches to cut into chunks: all of a file with no definition, or else its markup."""
        if not blocks:
            return [(0, len(text))]
        table = transcript.table
        scripts = ((table.line(begin), table.line(stop)) for begin, stop in transcript.scripts)
        taken = [*scripts, *((block.start, block.end) for block in blocks)]
        markup = gaps([(table.begin(first), table.stop(last)) for first, last in taken], len(text))
        return [(begin, stop) for begin, stop in markup if stop - begin >= _LEAST_CHUNKED]

    def read(self, path: str, text: str, transcript: Transcript) -> Parsed:
        """What the guest finds, at the host's lines. The file's block is first, and the others are in no order."""
        code, origin = transcript.code, transcript.origin
        parsed = transcript.guest.parse(path, code) if code.strip() else Parsed([])
        problem = parsed.problem and re.sub(r"(?<=line )\d+", lambda line: str(origin(int(line[0]))), parsed.problem)
        return replace(
            parsed,
            blocks=[*OutlineBuilder(path, text).finish(), *(_at_home(each, transcript) for each in parsed.blocks[1:])],
            references=[each._replace(line=origin(each.line)) for each in parsed.references],
            imports={name: sorted(set(map(origin, lines))) for name, lines in parsed.imports.items()},
            problem=transcript.problem or problem,
        )

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        transcript = self.transcribe(text)
        markup = blanked(text, [*transcript.scripts, *transcript.unsaid])
        guests = guest_blocks(blocks, transcript)
        found = transcript.guest.essence(transcript.code, list(guests.values())) if guests else ()
        code = dict(zip(guests, map(list, found), strict=True))
        for block in blocks:
            words = re.findall(r"\w+|[^\s\"']", markup[block.begin : block.stop])
            yield [*code.get(block.id, ()), *nameless(words, block.name if block.kind in DEFINITIONS else None)]

    def rebindings(self, path: str, text: str) -> Iterator[Rebinding]:
        transcript = self.transcribe(text)
        for each in transcript.guest.rebindings(path, transcript.code):
            yield each._replace(line=transcript.origin(each.line))

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return self.guest.locate(specifier, path, repository)

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        return self.guest.submodule(path, name, repository)

    def ambient(self, name: str, path: str, repository: Repository) -> Chain | None:
        return self.guest.ambient(name, path, repository)


def guest_blocks(blocks: Sequence[Block], transcript: Transcript) -> dict[str, Block]:
    """By id, those of a file's blocks that its guest knows, as they lie in the transcript."""
    wanted = {block.id for block in blocks}
    return {
        each.id: each for each in transcript.guest.parse(blocks[0].path, transcript.code).blocks if each.id in wanted
    }


def _at_home(block: Block, transcript: Transcript) -> Block:
    def moved(lines: Lines) -> Lines:
        first, last = map(transcript.origin, lines)
        return first, max(first, last)

    (start, end), table = moved((block.start, block.end)), transcript.table
    header, doc = (lines and moved(lines) for lines in (block.header, block.doc))
    return replace(block, start=start, end=end, begin=table.begin(start), stop=table.stop(end), header=header, doc=doc)


def _nested(blocks: list[Block]) -> list[Block]:
    """A file's other blocks in the order of the text, each within the one around it."""
    file, *inner = blocks
    placed: list[Block] = []
    top = file
    for block in sorted(inner, key=lambda each: (each.start, -each.end)):
        is_inside = top is not file and top.encloses(block)
        if is_inside and block.parent == file.id and block.size < top.size:  # As a script in a template's block is.
            holder = next(each for each in reversed(placed) if each.encloses(block) and each.size > block.size)
            block = replace(block, parent=holder.id)
        top = top if is_inside else block
        placed.append(block)
    return placed
