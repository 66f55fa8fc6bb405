"""What changes the meaning of a definition, and is not in its fingerprint."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kenning.model.blocks import Block, Kind
from kenning.parse.canonical import canonical
from kenning.parse.fingerprints import fingerprint, fingerprints
from kenning.parse.specs import spec_of


def surroundings(text: str, blocks: Sequence[Block], imports: Mapping[str, Sequence[int]], block: Block) -> str:
    """A hash of the comments that are code for one of a file's blocks, and of the later definitions of its name."""
    return fingerprint("around1", [*_directives(text, blocks, block), *_replacements(text, blocks, imports, block)])


def _directives(text: str, blocks: Sequence[Block], block: Block) -> Iterator[str]:
    spec = spec_of(block.path)
    edges = (each.stop if each.stop <= block.begin else each.begin for each in blocks if each.begin < block.begin)
    own = text[max(edges, default=0) : block.stop]
    for pattern, stretch in ((spec.file_directive, text), (spec.directive, own)):
        for found in re.finditer(pattern, canonical(stretch), re.MULTILINE) if pattern else ():
            yield "".join(found[0].split())


def _replacements(
    text: str, blocks: Sequence[Block], imports: Mapping[str, Sequence[int]], block: Block
) -> Iterator[str]:
    if block.kind is Kind.FILE or "::" not in block.id:
        return
    holders = [each for each in blocks[1:] if each.encloses(block)] if spec_of(block.path).rebinds else []
    for holder in holders:
        if holder != block and _later(blocks, holder):
            yield "redefined"
    if holders and any(line > holders[0].end for line in imports.get(holders[0].name, ())):
        yield "imported"
    yield from fingerprints(text, _later(blocks, block))


def _later(blocks: Sequence[Block], block: Block) -> list[Block]:
    name = re.sub(r"~\d+$", "", block.id) + "~"
    namesakes = (each for each in blocks if each.id.startswith(name) and each.id[len(name) :].isdigit())
    return [each for each in namesakes if each.begin >= block.stop]
