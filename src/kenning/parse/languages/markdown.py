"""Markdown: a section for each heading, and a `ref` for each link into the repository."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from kenning.model.blocks import Block
from kenning.parse import chains
from kenning.parse.commonmark import events, link_target, read_page
from kenning.parse.facts import Parsed, Reference
from kenning.parse.outline import OutlineBuilder
from kenning.parse.prose import Prose, block_at
from kenning.text.lines import LineTable

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_VERBATIM = ("CodeBlock", "MetadataBlock")
_MEANINGFUL = frozenset({"BlockQuote", "CodeBlock", "Heading", "Item", "Strikethrough", "TableCell"})
"""The markup whose extent counts in a fingerprint."""


def _sayings(text: str) -> Iterator[tuple[int, str]]:
    """What a page says, by line, however its markup is spelt. Only a comment starts with `<!--`."""
    lines, is_verbatim = LineTable(text.encode()), False
    for kind, value, span in events(text):
        line = lines.line(span["end"] - 1 if kind == "End" else span["start"])
        if kind in ("Start", "End"):
            tag = value if isinstance(value, str) else next(iter(value))
            is_verbatim = kind == "Start" and tag in _VERBATIM
            gap = " " if tag == "Paragraph" else ""
            yield line, f" <{kind}-{tag}> " if tag in _MEANINGFUL else gap
            if kind == "Start" and tag in ("Link", "Image"):
                yield line, f" <{value[tag]['dest_url']}> "
        elif kind in ("Html", "InlineHtml"):
            yield line, value
        else:
            words = _INDENT.sub(lambda indent: ">" * len(indent[0].expandtabs(4)), value) if is_verbatim else value
            yield line, words.replace("<", "&lt;")


def _without_comments(text: str) -> str:
    """`text` with its HTML comments blanked. What only looks like one, in code or after a backslash, stays."""
    data, parts, done = text.encode(), list[str](), 0
    for kind, value, span in events(text):
        if kind == "InlineHtml" or (kind, value) == ("Start", "HtmlBlock"):
            html = data[span["start"] : span["end"]].decode()
            parts += data[done : span["start"]].decode(), _COMMENT.sub(lambda found: re.sub(".", " ", found[0]), html)
            done = span["end"]
    return "".join(parts) + data[done:].decode()


class Markdown(Prose):
    """CommonMark, with GitHub's tables and wikilinks."""

    def parse(self, path: str, text: str) -> Parsed:
        page, outline = read_page(text), OutlineBuilder(path, text)
        outline.add_sections(page.headings)
        blocks = outline.finish()
        references = [
            Reference(
                block_at(blocks, line), "ref", chains.block("/" + target if address.startswith("/") else target), line
            )
            for address, line in page.links
            if (target := link_target(address, path))
        ]
        return Parsed(blocks, references=references)

    def shown(self, path: str, text: str) -> str:
        return _without_comments(text) if "<!--" in text else text

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        line = itemgetter(0)
        said = sorted(_sayings(text), key=line)
        for block in blocks:
            first = block.header[1] + 1 if block.header else block.start
            own = said[bisect_left(said, first, key=line) : bisect_right(said, block.end, key=line)]
            yield _COMMENT.sub(" ", "".join(words for _, words in own)).split()


LANGUAGE = Markdown()
