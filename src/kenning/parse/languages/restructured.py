"""reStructuredText: a section for each title, and a `ref` for each link, Sphinx label and page that it names."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from kenning.model.blocks import Block, Lines
from kenning.model.ids import folders, normal
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed, Reference
from kenning.parse.language import Repository
from kenning.parse.outline import OutlineBuilder
from kenning.parse.paths import joined
from kenning.parse.prose import Prose, block_at
from kenning.text.lines import split_lines

_RULE = re.compile(r"^([!-/:-@\[-`{-~])\1*+$", re.MULTILINE)
_SHORTEST_LOOSE_RULE = 4
"""From this length, docutils takes a rule that is shorter than its title."""
_LONGEST_TITLE = 1000
_INLINE = re.compile(r"``(.+?)``|(?::[\w:+-]{1,40}:)?`([^`<]*)(?:<([^`>]*)>)?`_{0,2}|\*{1,2}(\S[^*]*?)\*{1,2}")
_LABEL = re.compile(r"^\.\. _`?([^:`\n]+)`?:$", re.MULTILINE)
_ROLE = re.compile(r":(ref|doc|download):`(?:[^`<]*<)?([^`<>]+)>?`")
_HYPERLINK = re.compile(r"<([^\s<>`:#]+)(?:#[^\s<>`]*)?>`_")
_DIRECTIVE = re.compile(r"^[ \t]*+\.\. (toctree|(?:literal)?include|image|figure)::[ \t]*(\S*)", re.MULTILINE)
_COMMENT = re.compile(r"\.\.(?:$|\s++(?![_|\[]|[\w:.+-]+ ?::))")
_BULLET = re.compile(r"^\s*[-+*](?=\s)")
_CODE = re.compile(r"\.\. (?:code|code-block|sourcecode)::|(?!\.\. ).*::$")
_FURTHEST = 200
"""How many lines are searched for what a label is for, or what a line is indented under."""
_PAGE_SUFFIXES = (".rst", ".txt", ".md", ".rest")
_LABELS = "rst-label:"


class Restructured(Prose):
    """Found by scanning lines: a title and its rules start at the margin, which code and directives never do."""

    def parse(self, path: str, text: str) -> Parsed:
        outline, lines = OutlineBuilder(path, text), split_lines(text)
        rules = [outline.lines.line(rule.start()) for rule in _RULE.finditer(text)]
        sections = outline.add_sections(list(_headings(lines, rules)))
        blocks = outline.finish() if sections else chunked(path, text).blocks
        labels = [
            (_label(found[1]), chains.block(block_at(blocks, _labelled(lines, outline.lines.line(found.start())))))
            for found in _LABEL.finditer(text)
        ]
        links: dict[tuple[str, Chain], int] = {}
        is_quoted = cache(partial(_is_quoted, lines))
        for chain, line in _links(text, lines, outline):
            if not is_quoted(line):
                links.setdefault((block_at(blocks, line), chain), line)
        references = [Reference(src, "ref", chain, line) for (src, chain), line in links.items()]
        return Parsed(blocks, references=references, exports=labels)

    def shown(self, path: str, text: str) -> str:
        lines, line = text.split("\n"), 0
        while line < len(lines):
            first, code = line, lines[line].lstrip()
            line += 1
            if _COMMENT.match(code):
                line = _end_of_comment(lines, line)
                lines[first:line] = (" " * len(each) for each in lines[first:line])
            elif _opens_code(code):
                line = _end_of_block(lines, line)
        return "\n".join(lines)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        """A page or file. A path that starts with `/` starts at the folder of Sphinx's `conf.py`."""
        folder = posixpath.dirname(path)
        if specifier.startswith("/"):
            folder = next((each for each in folders(path) if repository.exists(each + "conf.py")), "")
        target = joined(folder, specifier.lstrip("/"))
        found = next(filter(repository.exists, (target, *(target + suffix for suffix in _PAGE_SUFFIXES))), None)
        return chains.block(found) if found else chains.FOREIGN

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        for block in blocks:
            lines = split_lines(text[block.begin : block.stop])
            yield _words(lines[block.header[1] - block.start + 1 :] if block.header else lines)


def _headings(lines: list[str], rules: list[int]) -> Iterator[tuple[int, str, Lines]]:
    """A style of rule has the level at which it first appears."""
    levels: dict[tuple[str, bool], int] = {}
    ruled, taken = set(rules), 0
    for under in rules:
        rule, title = lines[under - 1].rstrip(), lines[under - 2].rstrip()
        if under - 1 <= taken or under - 1 in ruled or not 0 < len(title) <= _LONGEST_TITLE:
            continue
        is_overlined = under - 2 > taken and lines[under - 3].rstrip() == rule
        first = under - 2 if is_overlined else under - 1
        stands_apart = first - 1 == taken or not lines[first - 2].strip() or lines[first - 2].startswith(".. ")
        is_long_enough = len(rule) >= min(len(title.strip()), _SHORTEST_LOOSE_RULE)
        if is_long_enough and (is_overlined or (stands_apart and not title[0].isspace())):
            taken = under
            yield levels.setdefault((rule[0], is_overlined), len(levels)), _plain(title), (first, under)


def _plain(title: str) -> str:
    return _INLINE.sub(lambda found: next(filter(None, found.groups()), "").strip(), title).strip()


def _label(name: str) -> str:
    return _LABELS + normal(" ".join(name.lower().split()))


def _labelled(lines: list[str], line: int) -> int:
    """The line that the label on `line` is for, which is a title's if one comes next."""
    ahead = enumerate(lines[line : line + _FURTHEST], line + 1)
    return next((number for number, text in ahead if text.strip() and not text.startswith(".. _")), line)


def _links(text: str, lines: list[str], outline: OutlineBuilder) -> Iterator[tuple[Chain, int]]:
    for found in _ROLE.finditer(text):
        chain = chains.space(_label(found[2])) if found[1] == "ref" else _page(found[2])
        yield chain, outline.lines.line(found.start())
    for found in _HYPERLINK.finditer(text):
        yield _page(found[1]), outline.lines.line(found.start())
    listed = 0
    for found in _DIRECTIVE.finditer(text):
        if (line := outline.lines.line(found.start())) <= listed:
            continue
        if found[1] != "toctree":
            yield _page(found[2]), line
            continue
        listed = _end_of_block(lines, line)
        for number in range(line + 1, listed + 1):
            if (entry := lines[number - 1].strip()) and not entry.startswith(":"):
                yield _page(entry.rpartition("<")[2].removesuffix(">")), number


def _page(name: str) -> Chain:
    return chains.module(normal(" ".join(name.split())))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_block(lines: list[str], line: int) -> int:
    """The last line of what is indented under `line`."""
    depth = _depth(lines[line - 1])
    while line < len(lines) and (not lines[line].strip() or _depth(lines[line]) > depth):
        line += 1
    return line


def _end_of_comment(lines: list[str], line: int) -> int:
    """The last line of the comment that starts on `line`. An empty one takes in nothing after a blank line."""
    is_empty = lines[line - 1].strip() == ".." and not any(lines[line : line + 1])
    return line if is_empty else _end_of_block(lines, line)


def _opens_code(text: str) -> bool:
    return bool(_CODE.match(text)) and not _BULLET.match(text)


def _is_quoted(lines: list[str], line: int) -> bool:
    """Whether a line is in a comment or in code, going by the lines under which it is indented."""
    depth = _depth(lines[line - 1])
    if _COMMENT.match(lines[line - 1], depth):
        return True
    for above in range(line - 2, max(line - _FURTHEST, -1), -1):
        if not depth:
            break
        if (text := lines[above].strip()) and _depth(lines[above]) < depth:
            if _COMMENT.match(text) or _opens_code(text):
                return True
            depth = _depth(lines[above])
    return False


def _words(lines: list[str]) -> Iterator[str]:
    """The words, less comments, rules and the choice of bullet. Code keeps its lines and how they are indented."""
    line = 0
    while line < len(lines):
        text, line = lines[line].strip(), line + 1
        if _COMMENT.match(text):
            line = _end_of_comment(lines, line)
        elif not _RULE.match(text) or text == "::":
            yield from _BULLET.sub("-", text).split()
            if _opens_code(text):
                end = _end_of_block(lines, line)
                code = [each.expandtabs() for each in lines[line:end] if each.strip()]
                margin = min(map(_depth, code), default=0)
                yield from (each[margin:].rstrip() for each in code)
                line = end


LANGUAGE = Restructured()
