"""What changes the meaning of a definition, and is not in its fingerprint."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from kenning.model.blocks import Block, Kind, primary
from kenning.model.names import qualified_name
from kenning.parse.canonical import canonical
from kenning.parse.fingerprints import fingerprint, fingerprints
from kenning.parse.language import Language, Rebinding
from kenning.parse.languages import PARSER_FAILURES, language_of
from kenning.parse.specs.choosing import spec_for
from kenning.text.lines import split_lines


def surroundings(text: str, blocks: Sequence[Block], imports: Mapping[str, Sequence[int]], block: Block) -> str:
    """A hash of the comments that are code for one of a file's blocks, and of what else replaces or alters it."""
    blocks = blocks if block.secondary else primary(blocks)
    tokens = list(_directives(text, blocks, block))
    if block.kind is not Kind.FILE and "::" in block.id:
        tokens += _redefinitions(text, blocks, imports, block)
        for rebinding in _rebindings(language_of(block), block.path, text):
            if _affects(rebinding, blocks, block):
                tokens += rebinding.tokens()
    return fingerprint("around1", tokens)


def _directives(text: str, blocks: Sequence[Block], block: Block) -> Iterator[str]:
    spec = spec_for(block)
    edges = (each.stop if each.stop <= block.begin else each.begin for each in blocks if each.begin < block.begin)
    own = text[max(edges, default=0) : block.stop]
    for patterns, stretch in ((spec.file_directives, text), (spec.directives, own)):
        for pattern in patterns:
            for found in filter(None, re.findall(pattern, canonical(stretch), re.MULTILINE)):
                yield "".join(found.split())


def _redefinitions(
    text: str, blocks: Sequence[Block], imports: Mapping[str, Sequence[int]], block: Block
) -> Iterator[str]:
    holders = [each for each in blocks[1:] if each.encloses(block)] if spec_for(block).rebinds else []
    for holder in holders:
        if holder != block and _replacing(text, blocks, holder):
            yield "redefined"
    if holders and any(line > holders[0].end for line in imports.get(holders[0].name, ())):
        yield "imported"
    yield from fingerprints(text, _replacing(text, blocks, block))


def _replacing(text: str, blocks: Sequence[Block], block: Block) -> list[Block]:
    """The later blocks of the same name, less those of another document and the other accessors of a property."""
    name, separator = re.sub(r"~\d+$", "", block.id) + "~", spec_for(block).document_separator
    namesakes = (each for each in blocks if each.id.startswith(name) and each.id[len(name) :].isdigit())
    later = [each for each in namesakes if each.begin >= block.stop]
    if separator:
        later = [each for each in later if not re.search(separator, canonical(text[block.stop : each.begin]))]
    return [each for each in later if _accessor(text, each) in ("", _accessor(text, block))]


def _accessor(text: str, block: Block) -> str:
    """Which accessor of a property a block is, if it is one."""
    pattern = spec_for(block).accessor
    if not pattern or not block.header:
        return ""
    head = split_lines(text[block.begin : block.stop])[: block.header[1] - block.start + 1]
    found = re.search(pattern, "\n".join(head), re.MULTILINE)
    return found[1] if found else ""


@lru_cache(maxsize=1)  # The blocks of one file are asked for in a row.
def _rebindings(language: Language, path: str, text: str) -> list[Rebinding]:
    try:
        return list(language.rebindings(path, canonical(text)))
    except PARSER_FAILURES:
        return []


def _affects(rebinding: Rebinding, blocks: Sequence[Block], block: Block) -> bool:
    """Whether a statement outside a block names it, a part of it or what holds it."""
    if block.start <= rebinding.line <= block.end:
        return False
    name, target = qualified_name(block), rebinding.target
    if target and set(name.split(".")).isdisjoint(target.split(".")):
        return False
    owner = next(each for each in reversed(blocks) if each.start <= rebinding.line <= each.end)
    if not target:
        return rebinding.line > block.end and qualified_name(owner) in ("", name.rpartition(".")[0])
    if owner.kind is not Kind.CLASS and not owner.encloses(block):
        # In a function a bare name may be a local one. A statement that is a namesake is counted as that.
        return "." in target and target == name != qualified_name(owner)
    meanings = [target] if owner.kind is Kind.FILE or "." in target else []
    if owner.kind is not Kind.FILE:
        meanings.append(f"{qualified_name(owner)}.{target}")
    return any(f"{name}.".startswith(f"{each}.") or each.startswith(f"{name}.") for each in meanings)
