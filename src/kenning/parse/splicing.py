"""Puts a text into a file, in the file's indentation, line ends and encoding. Every other byte stays."""

import re
from collections.abc import Sequence
from enum import StrEnum

from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge.front_matter import Malformed, read_front_matter
from kenning.parse.languages import language_of
from kenning.parse.sniff import sniff
from kenning.parse.specs.choosing import spec_for
from kenning.parse.syntax import lines_of
from kenning.parse.tree_language import TreeLanguage
from kenning.text.differences import differences
from kenning.text.lines import line_end, split_lines

_INDENTED = DEFINITIONS | {Kind.KEY}
_SET_APART = CALLABLES | {Kind.CLASS, Kind.SECTION, Kind.CHUNK}
_LITERALS = ("string", "heredoc", "nowdoc", "text_block")
_CLOSER = r"\s*([})\]]+[;,]?|end)\s*"


class Where(StrEnum):
    """Where new text goes, as seen from a block."""

    AFTER = "after"
    BEFORE = "before"
    INSIDE = "inside"
    """At its end."""


def created(path: str, text: str) -> bytes:
    """The content of a new file."""
    ended = text if not text or text.endswith(("\n", "\r")) else text + (line_end(text) or "\n")
    return _encoded(ParsedFile(path, b""), ended)


def replaced(file: ParsedFile, block: Block, text: str) -> bytes:
    """A file with new text for one of its blocks. A note keeps its front matter unless the text has its own."""
    if block.kind in (Kind.FILE, Kind.NOTE):
        keeps_front = block.kind is Kind.NOTE and not text.lstrip().startswith("---")
        return spliced(file, _front_matter_lines(file) if keeps_front else 0, len(file.lines), split_lines(text))
    begin = block.start - 1 + _blanks(file.lines[block.start - 1 : file.last_filled(block) - 1])
    return spliced(file, begin, file.last_filled(block), _fitted(file, block, text, _indent_of(file, block)))


def inserted(file: ParsedFile, block: Block, text: str, where: Where) -> bytes:
    """A file with text added beside or in one of its blocks, set apart as the neighbours are."""
    if where is Where.INSIDE or block.kind in (Kind.FILE, Kind.NOTE):
        return _inserted_in(file, block, text, where)
    lines, gap = _fitted(file, block, text, _indent_of(file, block)), [""] * _usual_gap(file, block)
    at = block.start - 1 if where is Where.BEFORE else file.last_filled(block)
    return spliced(file, at, at, [*lines, *gap] if where is Where.BEFORE else [*gap, *lines])


def removed(file: ParsedFile, block: Block) -> bytes | None:
    """A file without one of its blocks, and without one of the two gaps around it."""
    if block.kind in (Kind.FILE, Kind.NOTE):
        return None
    begin, stop = block.start - 1, file.last_filled(block)
    before, after = _blanks(file.lines[:begin][::-1]), _blanks(file.lines[stop:])
    is_first, is_last = begin == before, stop + after == len(file.lines)
    if is_first or (not is_last and after < before and not re.fullmatch(_CLOSER, file.lines[stop + after])):
        return spliced(file, begin, stop + after, [])
    return spliced(file, begin - before, stop, [])


def problem_in(file: ParsedFile) -> str | None:
    """Why a content does not parse, if it does not."""
    return file.parsed.problem or language_of(file).strict_problem(file.text)


def _front_matter_lines(file: ParsedFile) -> int:
    try:
        return read_front_matter(split_lines(file.text)).end
    except Malformed as error:
        raise BadRequest(f"{file.path} cannot be read ({error}); give the text with its front matter") from error


def _inserted_in(file: ParsedFile, block: Block, text: str, where: Where) -> bytes:
    children = [each for each in file.blocks if each.parent == block.id and each.kind in _INDENTED]
    at = file.last_filled(block) if file.text.strip() else 0
    is_code, is_closed = block.kind in _INDENTED, at > block.start and re.fullmatch(_CLOSER, file.lines[at - 1])
    if where is Where.BEFORE:
        top = _front_matter_lines(file) if block.kind is Kind.NOTE else 0
        return spliced(file, top, top, [*_filled(text), ""] if at else _filled(text))
    if children and block.kind not in CALLABLES and (is_code or children[-1].kind is Kind.KEY):
        return inserted(file, children[-1], text, Where.AFTER)
    if not is_code:
        gap = max(1, _usual_gap(file, children[-1]) if children else 0) if at else 0
        return spliced(file, at, at, [*[""] * gap, *_filled(text)])
    if at == block.start:
        raise BadRequest(f"{block.id} is on one line, so nothing can go inside it; use `kenning draft write`")
    own = _indent_of(file, block)
    deeper = (indent for line in file.lines[block.start : at] if line.strip() and (indent := _indent(line)) > own)
    lines = _fitted(file, block, text, min(deeper, key=len, default=own + _unit(file.lines)))
    if is_closed and spec_for(file).closes_blocks:
        at -= 1
    return spliced(file, at, at, lines)


def _fitted(file: ParsedFile, block: Block, text: str, indent: str) -> list[str]:
    lines = _filled(text)
    if block.kind not in _INDENTED:
        return lines
    given, literal = _indent(lines[0]), _in_literals(file, lines)
    bare = {at: line.removeprefix(given) for at, line in enumerate(lines) if line.strip() and at not in literal}
    theirs, ours = _unit(list(bare.values())), _unit(file.lines)
    is_in_place = bool(indent) and given == indent
    if theirs and ours and (theirs == "\t") != (ours == "\t") and not is_in_place:
        bare = {at: re.sub(f"^({theirs})+", lambda found: ours * found[0].count(theirs), bare[at]) for at in bare}
    elif given == indent:
        return lines
    return [indent + bare[at] if at in bare else line for at, line in enumerate(lines)]


def _in_literals(file: ParsedFile, lines: list[str]) -> set[int]:
    """The positions of the lines that start inside a string, whose value moving them would change."""
    if not isinstance(language := language_of(file), TreeLanguage):
        return set()
    inside: set[int] = set()
    pending = [language.tree(file.path, "\n".join(lines) + "\n")]
    while pending:
        node = pending.pop()
        first, last = lines_of(node)
        if node.is_named and any(word in node.type for word in _LITERALS) and node.type != "concatenated_string":
            is_doc_comment = node.parent is not None and node.parent.type in ("expression_statement", "block")
            inside.update(() if is_doc_comment else range(first, last))
        elif first < last:
            pending += node.children
    return inside


def _filled(text: str) -> list[str]:
    """The lines of a text, from the first that is not blank to the last."""
    lines = split_lines(text)
    if not text.strip():
        raise BadRequest("the text is empty; `kenning draft remove` takes a block out")
    return lines[_blanks(lines) : len(lines) - _blanks(lines[::-1])]


def _blanks(lines: Sequence[str]) -> int:
    return next((at for at, line in enumerate(lines) if line.strip()), len(lines))


def _usual_gap(file: ParsedFile, block: Block) -> int:
    """How many blank lines stand between a block and its siblings."""
    siblings = [each for each in file.blocks if each.parent == block.parent]
    at = siblings.index(block)
    if later := siblings[at + 1 : at + 2] or (siblings[at:] if at else []):
        gap = _blanks(file.lines[: later[0].start - 1][::-1])
        return max(gap, 1) if block.kind is Kind.SECTION else gap
    if block.kind not in _SET_APART:
        return 0
    return spec_for(file).top_level_gap if block.parent == file.path else 1


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_of(file: ParsedFile, block: Block) -> str:
    return _indent(file.lines[block.start - 1])


def _unit(lines: Sequence[str]) -> str:
    """One level of indentation. The stars of a block comment stand a space in, and do not count."""
    indents = (_indent(line) for line in lines if line.strip() and not line.lstrip().startswith("*"))
    first = next(filter(None, indents), "")
    return "\t" if first.startswith("\t") else first


def spliced(file: ParsedFile, begin: int, stop: int, new: list[str]) -> bytes:
    """A file with other lines in the place of those from `begin` up to `stop`, counted from 0."""
    end = line_end("".join(file.lines[begin : begin + 1])) or file.line_end
    lines = list(file.lines)
    # A line that stays keeps its own end, in a file that has several kinds.
    for a, b, c, d in reversed(list(differences(split_lines("".join(lines[begin:stop])), new))):
        lines[begin + a : begin + b] = (line + end for line in new[c:d])
    text = "".join(lines)
    if begin or stop < len(file.lines):
        seams = [len("".join(lines[:seam])) for seam in {begin, begin + len(new)}]
        text = language_of(file).joined(text, seams, "".join(file.lines), len("".join(file.lines[:stop])))
    return _encoded(file, text.removesuffix("\n").removesuffix("\r") if file.is_open else text)


def _encoded(file: ParsedFile, text: str) -> bytes:
    if file.decoded is None:
        raise BadRequest(f"{file.path} is not text; replace it in the folder that `kenning draft path` gives")
    if "\0" in text and "\0" not in file.text and sniff(file.path, text, file.language) is Omission.BINARY:
        raise BadRequest("the text has a NUL character, which would make the file binary")
    try:
        return file.decoded.encode(text)
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise BadRequest(f"{file.path} is in {file.decoded.encoding}, which has no {character}; escape it") from error
